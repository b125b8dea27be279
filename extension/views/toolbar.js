// The two filters and the three buttons, and chips for the filters that other views set.
import { button, checkbox, fill, h } from "../reader/dom.js";
import { t, textFor } from "../reader/text.js";
import { copyRows, exportRows, formatsMenu } from "./exports.js";
import { statusControls } from "./status.js";

/** @import { Filters } from "../host/protocol.js" */
/** @import { Model } from "../reader/model.js" */

// These have a control of their own.
const WITHOUT_CHIP = ["contains", "since", "status", "unique", "sort", "descending"];

/** @param {Model} model */
export function toolbar(model) {
  const label = t("filterUrls");
  const text = h("input", {
    type: "text",
    className: "filter",
    ariaLabel: label,
    placeholder: label,
    spellcheck: false,
  });
  const since = h("input", { type: "date", max: "9999-12-31" });
  text.oninput = () => model.filter({ contains: text.value.toWellFormed() });
  text.onkeydown = (event) => {
    if (event.key === "Escape") model.filter({ contains: "" });
  };
  since.oninput = () => model.filter({ since: since.value || null });
  model.on("filters", () => {
    // Setting a value that is already there would disturb typing.
    const [contains, day] = [String(model.filters.contains ?? ""), model.filters.since ?? ""];
    if (text.value.toWellFormed() !== contains) text.value = contains;
    if (since.value !== day) since.value = day;
  });
  const copy = button(t("copyUrls"), () => copyRows(model, "txt"));
  text.ariaKeyShortcuts = "/ Control+F";
  copy.ariaKeyShortcuts = "Alt+C";
  document.onkeydown = (event) => {
    if (document.querySelector("dialog[open]")) return;
    const typing = event.target instanceof HTMLInputElement && event.target.type !== "checkbox";
    const command = event.ctrlKey || event.metaKey;
    // The browser's own search would see only the rows on screen. Pressed again, it opens all the same.
    const find = command && event.code === "KeyF" && event.target !== text;
    if (find || (event.key === "/" && !typing)) text.select();
    else if (event.altKey && !command && event.code === "KeyC") copy.click();
    else return;
    event.preventDefault();
    if (event.code !== "KeyC") text.focus();
  };
  return h(
    "div",
    { className: "toolbar" },
    text,
    h("label", {}, t("modifiedSince"), since),
    h(
      "div",
      { className: "exports" },
      button(t("exportCsv"), () => exportRows(model, "csv")),
      button(t("exportJson"), () => exportRows(model, "json")),
      copy,
      ...formatsMenu(model),
    ),
  );
}

/** @param {Model} model */
export function chips(model) {
  const list = h("div", { className: "chips" });
  /**
   * @param {string} label
   * @param {Filters} without
   */
  const chip = (label, without) =>
    Object.assign(
      button(label, () => model.filter(without), "chip"),
      { ariaLabel: t("removeFilter", label) },
    );
  model.on("filters", () => {
    const shown = Object.entries(model.filters).flatMap(([name, value]) => {
      if (WITHOUT_CHIP.includes(name) || value === null || (name === "rule" && model.comparison)) return [];
      const label = name === "change" ? textFor(name, String(value)) : textFor("chip", name, String(value));
      return chip(label, name === "until" ? { until: null, since: null } : { [name]: null });
    });
    fill(list, ...shown);
  });
  const merge = checkbox(t("merge"), false, (unique) => model.filter({ unique }));
  merge.title = t("mergeHint");
  model.on("table", () => {
    merge.hidden = model.table?.listing !== false || model.comparison !== null;
    Object.assign(merge.control ?? {}, { checked: model.filters.unique ?? false });
  });
  return h("div", { className: "extras" }, list, merge, ...statusControls(model));
}
