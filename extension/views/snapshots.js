// Saving a snapshot, and the list of those that are saved: in a panel, and on the start page.
import { Host } from "../host/port.js";
import { goTo, SAVED } from "../opening/approval.js";
import { ask, button, fill, form, h } from "../reader/dom.js";
import { complain, notify, task } from "../reader/notices.js";
import { counted, t, time } from "../reader/text.js";
import { panelElement } from "./panel.js";

/** @import { SavedSnapshot, Snapshots } from "../host/protocol.js" */
/** @import { Model } from "../reader/model.js" */
/** @typedef {(request?: Omit<Snapshots, "id" | "type">) => unknown} Change */

/**
 * @param {SavedSnapshot} snapshot
 * @param {Change} change
 * @param {((name: string) => void) | undefined} compare
 */
function item({ name, source, retrieved_at, urls, complete, problem }, change, compare) {
  const cancel = t("cancel");
  const rename = () => {
    const field = h("input", { required: true, value: name });
    ask(
      { title: t("renameTitle"), confirm: t("rename"), cancel },
      () => change({ action: "rename", name, new_name: field.value.trim() }),
      h("div", { className: "stack" }, h("label", {}, t("newName"), field)),
    );
  };
  const remove = () =>
    ask(
      { title: t("deleteTitle"), confirm: t("delete"), cancel },
      () => change({ action: "delete", name }),
      h("p", {}, t("deleteLead", name)),
    );
  const facts = [retrieved_at && time(retrieved_at), counted("urls", urls), !complete && t("incomplete")];
  return h(
    "li",
    { className: "snapshot" },
    h("strong", {}, name),
    h("span", { className: "quiet" }, problem ?? source),
    !problem && h("span", { className: "quiet" }, facts.filter(Boolean).join(" · ")),
    h(
      "div",
      { className: "actions", role: "group", ariaLabel: name },
      !problem && button(t("open"), () => goTo({ url: SAVED + name }), "small"),
      !problem && compare && button(t("compareWithThis"), () => compare(name), "small"),
      button(t("rename"), rename, "small"),
      button(t("delete"), remove, "small"),
    ),
  );
}

/**
 * @param {Host} host
 * @param {(name: string) => void} [compare]
 */
function snapshotList(host, compare) {
  const element = h("section", { hidden: true });
  /** @type {Change} */
  const change = (request = {}) =>
    host.call("snapshots", request).then(({ rows }) => {
      const items = rows.map((snapshot) => item(snapshot, change, compare));
      element.hidden = !rows.length;
      fill(element, h("h2", {}, t("savedSnapshots")), h("ul", { className: "snapshots" }, ...items));
    }, complain);
  return { element, change };
}

/** For the start page. Trouble with the host is told once there is something to read. */
export function savedSnapshots() {
  const host = new Host(() => {});
  const { element, change } = snapshotList(host);
  host.greet().then(async () => {
    if (host.greeting?.capabilities.includes("snapshots")) await change();
    if (element.hidden) host.close();
  });
  return element;
}

/** @param {Model} model */
export function snapshotsPanel(model) {
  const { element, change } = snapshotList(model.host, (name) => model.emit("compare", name));
  const name = h("input", { placeholder: t("snapshotNameHint") });
  const save = () =>
    task(t("saving"), async (signal, update) => {
      await model.whole();
      const saved = await model.host.call(
        "snapshot",
        { name: name.value.trim() || null },
        {
          signal,
          onProgress: (step) => step.event === "count" && update(t("saving"), step.done / step.total),
        },
      );
      const { urls, gaps, unloaded, summary } = model.state;
      const done = t("snapshotSaved", saved.name, counted("urls", urls));
      if (gaps + unloaded) notify(`${done} ${t("incompleteExport", summary)}`, "warning");
      else notify(done);
      name.value = "";
      await change();
    });
  const saving = form(
    save,
    h("label", {}, t("snapshotName"), name),
    h("button", { className: "primary" }, t("saveSnapshot")),
  );
  model.on("tab", (tab) => tab === "snapshots" && change());
  return panelElement(
    t("tabSnapshots"),
    h("p", { className: "quiet" }, t("snapshotLead")),
    Object.assign(saving, { className: "stack" }),
    element,
  );
}
