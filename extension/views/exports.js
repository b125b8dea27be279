// Export and copy: the rows shown, in the order shown, in the bytes that the command line writes.
import { receive } from "../host/transfer.js";
import { button, h, menu } from "../reader/dom.js";
import { notify, task } from "../reader/notices.js";
import { copy, save } from "../reader/saving.js";
import { counted, t } from "../reader/text.js";

/** @import { ExportRequest, Table } from "../host/protocol.js" */
/** @import { Model } from "../reader/model.js" */

/**
 * @param {Model} model
 * @param {Table} table
 */
function missing({ comparison, incomplete, own, state }, table) {
  if (comparison) return [comparison.old, comparison.new].find((side) => !side.complete)?.summary;
  return incomplete || table.total < (own ? 0 : state.urls) ? state.summary : undefined;
}

/**
 * @param {Model} model
 * @param {"exporting" | "copying"} doing
 * @param {Pick<ExportRequest, "format" | "items">} what
 * @param {(content: Blob, amount: string, suffix: string) => Promise<string>} deliver gives the confirmation
 */
function transfer(model, doing, what, deliver) {
  return task(t(doing, ""), async (signal, update) => {
    const table = await model.currentTable();
    if (!table) return;
    const gaps = missing(model, table);
    const unit = what.items || model.comparison ? "rows" : "urls";
    const { result, content } = await receive(
      model.host,
      (onProgress) => model.host.call("export", { view: table.view, ...what }, { signal, onProgress }),
      (rows) => update(t(doing, counted(unit, rows)), what.items ? 0 : rows / table.shown),
    );
    signal.throwIfAborted();
    const confirmation = await deliver(content, counted(unit, result.rows), result.suffix);
    const caveats = [...result.remarks, ...(gaps ? [t("incompleteExport", gaps)] : [])];
    notify([confirmation, ...caveats].join(" "), caveats.length ? "warning" : "done");
  });
}

/**
 * @param {Model} model
 * @param {ExportRequest["format"]} format
 * @param {ExportRequest["items"]} [items]
 */
export function exportRows(model, format, items) {
  const stem = [model.state.name, items ?? (model.comparison && "changes")].filter(Boolean).join("-");
  return transfer(model, "exporting", { format, items }, async (content, amount, suffix) => {
    const name = `${stem}.${suffix}`;
    save(content, name);
    return t("exported", amount, name);
  });
}

/**
 * @param {Model} model
 * @param {"txt" | "tsv"} format
 */
export function copyRows(model, format) {
  return transfer(model, "copying", { format }, async (content, amount) => {
    // Past the longest string that the browser can make, the text comes back empty.
    const text = await content.text().catch(() => "");
    if (content.size && !text) throw new Error(t("copyFailed"));
    await copy(text);
    return t("copied", amount);
  });
}

/** @param {Model} model */
export function formatsMenu(model) {
  const has = (/** @type {string} */ column) => model.table?.columns.includes(column);
  return menu(t("moreFormats"), () => [
    button(t("exportXlsx"), () => exportRows(model, "xlsx")),
    button(t("copyTable"), () => copyRows(model, "tsv")),
    has("change")
      ? button(t("exportRedirects"), () => exportRows(model, "csv", "redirects"))
      : button(t("exportXml"), () => exportRows(model, "xml")),
    h("hr"),
    button(t("exportTxt"), () => exportRows(model, "txt")),
    button(t("exportTsv"), () => exportRows(model, "tsv")),
    button(t("exportJsonl"), () => exportRows(model, "jsonl")),
    button(t("exportParquet"), () => exportRows(model, "parquet")),
    (has("images") || has("videos") || has("alternates")) && h("hr"),
    has("images") && button(t("exportImages"), () => exportRows(model, "csv", "images")),
    has("videos") && button(t("exportVideos"), () => exportRows(model, "csv", "videos")),
    has("alternates") && button(t("exportAlternates"), () => exportRows(model, "csv", "alternates")),
  ]);
}
