// The status check. It starts only from its dialog, where the user sees the limit first.
import { ask, button, h } from "../reader/dom.js";
import { notify, task } from "../reader/notices.js";
import { counted, t } from "../reader/text.js";

/** @import { Filters, Table } from "../host/protocol.js" */
/** @import { Model } from "../reader/model.js" */
/** @import { Key } from "../reader/text.js" */

const DEFAULT_LIMIT = 100;
/** @type {Array<[NonNullable<Filters["status"]> | null, Key]>} */
const CHOICES = [
  [null, "statusAny"],
  ["problem", "statusProblem"],
  ["ok", "statusOk"],
  ["redirect", "statusRedirect"],
  ["error", "statusError"],
  ["noindex", "statusNoindex"],
  ["canonical", "statusCanonical"],
  ["checked", "statusChecked"],
  ["unchecked", "statusUnchecked"],
];

/**
 * @param {Model} model
 * @param {number} limit
 * @param {boolean} sample
 */
function check(model, limit, sample) {
  return task(t("checking"), async (signal, update) => {
    const table = await model.currentTable();
    if (!table) return;
    const { summary } = await model.host.call(
      "status",
      { view: table.view, limit, sample },
      {
        signal,
        onProgress: (step) =>
          step.event === "count" &&
          update(t("statusProgress", step.done, step.total), step.done / step.total),
      },
    );
    const { checked, not_checked, off_site } = summary;
    const parts = [
      t("statusDone", counted("urls", checked)),
      not_checked && t("statusRest", counted("urls", not_checked)),
      off_site && t("statusOffSite", counted("urls", off_site)),
    ];
    await model.refresh(true);
    notify(parts.filter(Boolean).join(" "));
  });
}

/**
 * @param {Model} model
 * @param {Table} table
 */
function offer(model, table) {
  const limit = h("input", {
    type: "number",
    min: "1",
    max: "100000",
    required: true,
    value: String(DEFAULT_LIMIT),
  });
  const sample = h("input", { type: "radio", name: "which" });
  ask(
    { title: t("statusTitle"), confirm: t("statusStart"), cancel: t("cancel") },
    () => check(model, limit.valueAsNumber, sample.checked),
    h("p", {}, t("statusLead")),
    h(
      "p",
      {},
      h("label", {}, t("statusLimit"), " ", limit),
      " ",
      t("statusOf", counted("urls", table.shown)),
    ),
    h(
      "label",
      { className: "switch" },
      h("input", { type: "radio", name: "which", checked: true }),
      t("statusFirst"),
    ),
    h("label", { className: "switch" }, sample, t("statusSample")),
  );
}

/** @param {Model} model */
export function statusControls(model) {
  const start = button(t("checkStatus"), () => model.table && offer(model, model.table), "small");
  const filter = h(
    "select",
    { ariaLabel: t("statusFilter"), hidden: true },
    ...CHOICES.map(([, label]) => h("option", {}, t(label))),
  );
  filter.onchange = () => model.filter({ status: CHOICES[filter.selectedIndex]?.[0] });
  model.on("table", () => {
    start.hidden = model.table?.listing !== false || model.comparison !== null;
    start.disabled = !model.table?.shown;
    filter.hidden = !model.table?.columns.includes("status");
    filter.selectedIndex = CHOICES.findIndex(([status]) => status === (model.filters.status ?? null));
  });
  return [filter, start];
}
