// Lays out an open sitemap: toolbar, notices about gaps, tabs, the views, and the status line.
import { h } from "../reader/dom.js";
import { counted, t } from "../reader/text.js";
import { banners } from "./banners.js";
import { childrenBar } from "./children.js";
import { comparePanel } from "./compare.js";
import { detailsPanel } from "./details.js";
import { filesView } from "./files.js";
import { findingsPanel } from "./findings.js";
import { lookUpBar } from "./look-up.js";
import { overviewPanel } from "./overview.js";
import { snapshotsPanel } from "./snapshots.js";
import { sourceView } from "./source.js";
import { tableView } from "./table.js";
import { chips, toolbar } from "./toolbar.js";

/** @import { Model, Tab } from "../reader/model.js" */
/** @import { Key } from "../reader/text.js" */

/** @type {Array<[Tab, Key]>} */
const TABS = [
  ["table", "tabTable"],
  ["findings", "tabFindings"],
  ["overview", "tabOverview"],
  ["files", "tabFiles"],
  ["source", "tabSource"],
  ["snapshots", "tabSnapshots"],
  ["compare", "tabCompare"],
];

/** @param {Model} model */
function tabList(model) {
  const tabs = TABS.map(([name, label], place) => {
    const tab = h(
      "button",
      { type: "button", role: "tab", onclick: () => model.emit("tab", name) },
      t(label),
    );
    tab.onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      const next = step && tabs.at((place + step) % tabs.length);
      if (!next) return;
      next.focus();
      next.click();
    };
    model.on("tab", (shown) =>
      Object.assign(tab, { ariaSelected: String(shown === name), tabIndex: shown === name ? 0 : -1 }),
    );
    return tab;
  });
  return h("div", { role: "tablist", ariaLabel: t("views") }, ...tabs);
}

/** @param {Model} model */
function statusLine(model) {
  const line = h("span", { role: "status" });
  const draw = () => {
    const { table } = model;
    if (!table) return;
    const unit = table.listing
      ? "shownSitemaps"
      : table.columns.includes("change")
        ? "shownChanges"
        : "shownUrls";
    const parts = [counted(unit, table.shown, table.total)];
    if (table.undated) parts.push(t("undatedHidden", table.undated));
    line.textContent = parts.join(" · ");
  };
  const caveat = h("span", { className: "caveat" });
  const qualify = () => {
    caveat.textContent = model.incomplete ? t(model.loading ? "stillLoading" : "incomplete") : "";
  };
  model.on("table", draw);
  model.on("state", qualify);
  return h("footer", {}, line, caveat);
}

/**
 * @param {Model} model
 * @param {string | undefined} page the page on which the toolbar button was pressed
 */
export function workspace(model, page) {
  const table = tableView(model);
  const extras = chips(model);
  const details = h("div", { className: "beside" }, detailsPanel(model));
  // Findings and the overview stand beside the table, since they filter it.
  const views = {
    findings: findingsPanel(model),
    overview: overviewPanel(model),
    snapshots: snapshotsPanel(model),
    compare: comparePanel(model),
    files: filesView(model),
    source: sourceView(model),
  };
  const stage = h(
    "div",
    { className: "stage", role: "tabpanel" },
    views.findings,
    views.overview,
    views.snapshots,
    views.compare,
    table,
    details,
    views.files,
    views.source,
  );
  model.on("tab", (shown) => {
    stage.ariaLabel = t(TABS.find(([name]) => name === shown)?.[1] ?? "tabTable");
    for (const [name, view] of Object.entries(views)) view.hidden = name !== shown;
    table.hidden = details.hidden = extras.hidden = shown === "files" || shown === "source";
  });
  const element = h(
    "div",
    { className: "workspace" },
    toolbar(model),
    h("div", { className: "messages" }, childrenBar(model), page && lookUpBar(model, page), banners(model)),
    h("nav", {}, tabList(model), extras),
    stage,
    statusLine(model),
  );
  model.emit("tab", "table");
  model.emit("state");
  return element;
}
