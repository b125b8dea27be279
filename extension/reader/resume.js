// Filters, sort, view and loaded children survive a reload and Back: they live in the history entry.

/** @import { Filters } from "../host/protocol.js" */
/** @import { Model, Tab, WhatToLoad } from "./model.js" */
/** @typedef {{ filters: Filters, tab: Tab, own: boolean, loads: WhatToLoad[] }} Kept */

/** @param {Model} model */
function remember(model) {
  /** @type {Tab} */
  let tab = history.state?.view?.tab ?? "table";
  const keep = () => {
    // Status results and comparisons are not kept, so neither is what filters or sorts them.
    const { status, change, sort, ...filters } = model.filters;
    const lasting = !model.comparison && !["status", "redirect", "noindex", "canonical"].includes(sort ?? "");
    const loads = model.loads.filter((load) => !load.retry);
    /** @type {Kept} */
    const view = { filters: { ...filters, sort: lasting ? sort : null }, tab, own: model.own, loads };
    if (JSON.stringify(view) !== JSON.stringify(history.state?.view))
      history.replaceState({ ...history.state, view }, "");
  };
  model.on("filters", keep);
  model.on("state", keep);
  model.on("tab", (shown) => {
    tab = shown;
    keep();
  });
}

/**
 * Shows the first table, as it was left if this is a return to the page.
 * @param {Model} model
 */
export async function resume(model) {
  /** @type {Kept | undefined} */
  const kept = history.state?.view;
  remember(model);
  if (!kept) return model.refresh(false);
  const { rule, ...filters } = kept.filters;
  model.own = kept.own && model.state.is_index;
  for (const load of model.state.is_index ? kept.loads : []) model.load(load);
  model.emit("state");
  model.emit("tab", kept.tab);
  await model.filter(filters);
  if (!rule) return;
  await model.loaded;
  await model.audit();
  await model.filter({ rule });
  model.emit("rule", String(rule));
}
