// An index's bar: load its children, watch them arrive, and see all their URLs as one table.
import { button, h } from "../reader/dom.js";
import { counted, t } from "../reader/text.js";

/** @import { Model } from "../reader/model.js" */

/** @param {Model} model */
export function childrenBar(model) {
  if (!model.state.is_index) return null;
  const loadAll = button(t("loadAll"), () => model.load());
  const loadTicked = button("", () => model.load({ files: [...model.ticked] }), "primary");
  const showAll = button(t("showAll"), () => {
    model.whole();
    model.filterPages({});
    model.emit("tab", "table");
  });
  const back = button(t("showChildren"), () => {
    model.showIndex();
    model.emit("tab", "table");
  });
  const cancel = button(t("cancel"), () => model.loading?.abort());
  const progress = h("progress", { ariaLabel: t("loadProgress") });
  const text = h("span", { className: "quiet" });
  const bar = h("div", { className: "bar" }, loadAll, loadTicked, showAll, back, progress, text, cancel);
  model.on("state", () => {
    const { loading, own, walked, ticked } = model;
    const { files, unloaded, pending, urls, root, summary } = model.state;
    const [done, known] = [files - unloaded - pending, files - unloaded];
    loadAll.disabled = loading !== null;
    loadAll.className = walked || ticked.size ? "" : "primary";
    loadAll.hidden = !own || model.state.snapshot !== null;
    loadTicked.hidden = !ticked.size || !own || loading !== null;
    loadTicked.textContent = t("loadTicked", ticked.size);
    showAll.hidden = !own;
    showAll.className = walked ? "primary" : "";
    back.hidden = own;
    bar.hidden = model.comparison !== null;
    cancel.hidden = progress.hidden = !loading;
    progress.value = done / Math.max(known, 1);
    if (loading) text.textContent = t("loadingChildren", done, known, counted("urls", urls));
    else if (walked) text.textContent = model.state.gaps + unloaded ? "" : summary;
    else text.textContent = t(root.kind === "robots" ? "siteHint" : "indexHint");
  });
  return bar;
}
