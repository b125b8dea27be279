// The main table, and what it says when it has no rows.
import { goTo } from "../opening/approval.js";
import { button, fill, h, isWebAddress } from "../reader/dom.js";
import { Grid } from "../reader/grid.js";
import { t } from "../reader/text.js";
import { childColumns, columnsOf } from "./columns.js";

/** @import { Table, TableRow } from "../host/protocol.js" */
/** @import { Model } from "../reader/model.js" */

/**
 * @param {Model} model
 * @param {Table} table
 */
function whyEmpty(model, table) {
  if (table.total) return [h("p", {}, t("noMatch")), button(t("clearFilters"), () => model.clearFilters())];
  if (model.comparison) return [h("p", {}, t("noChanges"))];
  if (model.loading) return [h("p", {}, t("noRowsYet"))];
  return [h("p", {}, t(model.state.is_index || model.incomplete ? "noRowsRead" : "noRows"))];
}

/** @param {Model} model */
export function tableView(model) {
  /** @type {Grid<TableRow>} */
  const grid = new Grid({
    label: t("rowsLabel"),
    text: (row) => row.loc,
    onSort(key) {
      // Ascending, descending, and back to the order of the file.
      const { sort, descending } = model.filters;
      model.filter({
        sort: sort === key && descending ? null : key,
        descending: sort === key && !descending,
      });
    },
    onChoose({ id, child, change }) {
      if (!child && !change) model.emit("details", id);
    },
    onEnter({ id, child, change }) {
      if (change) return;
      if (!child) model.emit("details", id);
      else if (child.state !== "skipped" && isWebAddress(child.url)) goTo({ url: child.url, site: false });
    },
    onMove: (row) => model.emit("moved", row.child ? null : row.id),
  });
  const empty = h("div", { className: "empty", hidden: true });
  const children = childColumns(model);
  let drawn = { layout: "", columns: children };
  model.firstRow = () => grid.firstRow;
  model.on("table", ({ stay, offset }) => {
    const { table, host } = model;
    if (!table) return;
    // The grid keeps its header, and the focus in it, while it is given the same columns.
    const layout = JSON.stringify(table.layout);
    if (layout !== drawn.layout)
      drawn = { layout, columns: columnsOf(table.layout, table.kind === "changes") };
    grid.setColumns(table.listing ? children : drawn.columns, model.filters);
    const fetch = async (/** @type {number} */ offset, /** @type {number} */ limit) =>
      (await host.call("rows", { view: table.view, offset, limit })).rows;
    grid.show({ total: table.shown, fetch, known: { offset, rows: table.rows } }, stay);
    empty.hidden = table.shown > 0;
    fill(empty, ...(table.shown ? [] : whyEmpty(model, table)));
  });
  return h("div", { className: "table" }, grid.element, empty);
}
