// Before and after: choose two sources, and the table shows how they differ.
import { upload } from "../host/transfer.js";
import { SAVED } from "../opening/approval.js";
import { checkbox, fill, form, h } from "../reader/dom.js";
import { complain, task } from "../reader/notices.js";
import { counted, number, t, time } from "../reader/text.js";
import { wordLabel } from "./labels.js";
import { panelElement } from "./panel.js";

/** @import { Compared, SavedSnapshot, Side, SourceChoice } from "../host/protocol.js" */
/** @import { Model } from "../reader/model.js" */

const CHANGES = /** @type {const} */ (["added", "absent", "changed", "unknown"]);

/**
 * @param {Model} model
 * @param {"old" | "new"} side
 */
function chooser(model, side) {
  const kind = h("select");
  const address = h("input", {
    ariaLabel: t(`address_${side}`),
    placeholder: t("startExample"),
    spellcheck: false,
  });
  const file = h("input", { type: "file", ariaLabel: t(`file_${side}`) });
  const reveal = () => {
    for (const [value, field] of Object.entries({ address, file })) {
      field.required = kind.value === value;
      field.hidden = !field.required;
    }
  };
  kind.onchange = reveal;
  return {
    fields: [h("label", {}, t(`side_${side}`), kind), address, file],
    /**
     * @param {SavedSnapshot[]} snapshots
     * @param {string} fallback
     * @param {boolean} insist on the fallback, whatever was chosen before
     */
    offer(snapshots, fallback, insist) {
      const before = kind.value;
      const saved = snapshots.map(({ name }) => [SAVED + name, t("snapshotNamed", name)]);
      const choices = [
        ["own", t("thisSitemap")],
        ...saved,
        ["address", t("anAddress")],
        ["file", t("aFile")],
      ];
      fill(kind, ...choices.map(([value, label]) => h("option", { value }, label)));
      kind.value = !insist && choices.some(([value]) => value === before) ? before : fallback;
      address.value ||= model.state.snapshot && side === "new" ? model.state.source : "";
      reveal();
    },
    /**
     * @param {AbortSignal} signal
     * @returns {Promise<SourceChoice | null>}
     */
    async which(signal) {
      if (kind.value === "own") return model.whole().then(() => null);
      const [chosen, slot] = [file.files?.[0], /** @type {0 | 1} */ (side === "old" ? 0 : 1)];
      if (kind.value !== "file" || !chosen)
        return { url: kind.value === "address" ? address.value.trim() : kind.value };
      await upload(model.host, chosen, signal, slot);
      return { name: chosen.name, slot };
    },
  };
}

/**
 * @param {string} label
 * @param {Side} side
 */
function sideFacts(label, { source, retrieved_at, urls, complete, summary }) {
  const gaps = !complete && h("div", {}, h("span", { className: "sign warning" }), summary);
  const when = retrieved_at ? t("retrieved", time(retrieved_at)) : t("retrievedUnknown");
  const facts = h("div", { className: "quiet" }, `${when} · ${counted("urls", urls)}`);
  return [h("dt", {}, label), h("dd", {}, source, facts, gaps)];
}

/**
 * @param {Model} model
 * @param {Compared} result
 */
function outcome(model, result) {
  const kinds = CHANGES.map((change) =>
    h(
      "button",
      {
        type: "button",
        className: "section",
        onclick: () => model.filter({ change: model.filters.change === change ? null : change }),
      },
      wordLabel("change", change),
      h("span", { className: "count" }, number(result.counts[change] ?? 0)),
    ),
  );
  const hosts = Object.entries(result.hosts).map(([old, mapped]) => t("hostMapped", old, mapped));
  const fields = result.compared.length
    ? t("fieldsCompared", result.compared.join(", "))
    : t("onlyAddresses");
  return [
    h("h2", {}, t("differences")),
    ...kinds,
    h(
      "dl",
      { className: "facts" },
      ...sideFacts(t("side_old"), result.old),
      ...sideFacts(t("side_new"), result.new),
    ),
    h("p", { className: "quiet" }, [t("matchingRule"), ...hosts, fields].join(" ")),
    !(result.old.complete && result.new.complete) && h("p", { className: "quiet" }, t("unknownLead")),
  ];
}

/** @param {Model} model */
export function comparePanel(model) {
  const [old, fresh] = [chooser(model, "old"), chooser(model, "new")];
  const hosts = h("input", { placeholder: "staging.example.com=example.com", spellcheck: false });
  const results = h("div", { ariaLive: "polite" });
  let strict = false;
  /** @type {Compared | null} */
  let result = null;

  const run = () =>
    task(t("comparing"), async (signal, update) => {
      const sides = { old: await old.which(signal), new: await fresh.which(signal) };
      const map_hosts = hosts.value
        .replace(/\s*=\s*/g, "=")
        .split(/[\s,;]+/)
        .filter(Boolean);
      result = await model.host.call(
        "compare",
        { ...sides, map_hosts, strict, relay: true },
        {
          signal,
          onProgress: (step) => step.event === "count" && update(t("comparing"), step.done / step.total),
        },
      );
      fill(results, ...outcome(model, result));
      if (!panel.hidden) model.showChanges(result);
    });

  /** @param {string} [chosen] the snapshot to take as the old side */
  async function offer(chosen) {
    const { snapshot, source } = model.state;
    const usable = (await model.host.call("snapshots", {})).rows.filter((each) => !each.problem);
    const earlier = chosen ?? usable.find((each) => each.source === source)?.name;
    const isOld = snapshot !== null && !chosen;
    old.offer(usable, isOld ? "own" : earlier ? SAVED + earlier : "file", Boolean(chosen));
    fresh.offer(usable, isOld ? "address" : "own", Boolean(chosen));
  }

  const options = h(
    "details",
    {},
    h("summary", {}, t("compareOptions")),
    h("label", {}, t("mapHosts"), hosts),
    checkbox(t("strict"), false, (checked) => {
      strict = checked;
    }),
  );
  const choice = form(
    run,
    ...old.fields,
    ...fresh.fields,
    options,
    h("button", { className: "primary" }, t("compare")),
  );
  const panel = panelElement(t("tabCompare"), Object.assign(choice, { className: "stack" }), results);
  model.on("tab", (tab) => {
    if (tab === "compare") offer().catch(complain);
    model.showChanges(tab === "compare" ? result : null);
  });
  model.on("compare", (name) => {
    model.emit("tab", "compare");
    offer(name).then(run, complain);
  });
  return panel;
}
