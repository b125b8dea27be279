// A side panel about all loaded files: filled when it is first shown, and again when the files change.
import { fill, h } from "../reader/dom.js";
import { complain } from "../reader/notices.js";
import { t } from "../reader/text.js";

/** @import { Child } from "../reader/dom.js" */
/** @import { Model, Tab } from "../reader/model.js" */

/**
 * @param {string} label
 * @param {Child[]} children
 */
export function panelElement(label, ...children) {
  // It may scroll, which must work by keyboard too.
  return h("aside", { className: "panel", ariaLabel: label, tabIndex: 0 }, ...children);
}

/**
 * @param {Model} model
 * @param {Tab} tab
 * @param {string} label
 * @param {() => Promise<Child[]>} content
 */
export function sidePanel(model, tab, label, content) {
  const panel = panelElement(label);
  let shown = false;
  let revision = -1;
  async function refresh() {
    if (!shown || revision === model.state.revision) return;
    if (model.loading) {
      revision = -1;
      fill(panel, h("p", { className: "quiet" }, t("waitForLoad")));
      return;
    }
    const mine = model.state.revision;
    revision = mine;
    fill(panel, h("p", { className: "quiet" }, t("checking")), h("progress", { ariaLabel: t("checking") }));
    try {
      const children = await content();
      const partial = model.state.is_index && !model.walked && h("p", { className: "quiet" }, t("onlyIndex"));
      if (revision === mine) fill(panel, partial, ...children);
    } catch (error) {
      revision = -1;
      fill(panel);
      complain(error);
    }
  }
  model.on("tab", (name) => {
    shown = name === tab;
    refresh();
  });
  model.on("state", refresh);
  return panel;
}
