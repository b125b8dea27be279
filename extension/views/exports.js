// Export and copy: the rows shown, in the order shown, in the bytes that the command line writes.
import { receive } from "../host/transfer.js";
import { notify, task } from "../reader/notices.js";
import { copy, save } from "../reader/saving.js";
import { counted, t } from "../reader/text.js";

/** @import { ExportRequest } from "../host/protocol.js" */
/** @import { Model } from "../reader/model.js" */

/**
 * @param {Model} model
 * @param {"exporting" | "copying"} doing
 * @param {Pick<ExportRequest, "format" | "items">} what
 * @param {(content: Blob, amount: string) => Promise<string>} deliver gives the confirmation
 */
function transfer(model, doing, what, deliver) {
  return task(t(doing, ""), async (signal, update) => {
    const table = await model.currentTable();
    if (!table) return;
    const gaps =
      model.incomplete || table.total < (model.own ? 0 : model.state.urls) ? model.state.summary : null;
    const unit = what.items ? "rows" : "urls";
    const { result, content } = await receive(
      model.host,
      (onProgress) => model.host.call("export", { view: table.view, ...what }, { signal, onProgress }),
      (rows) => update(t(doing, counted(unit, rows)), what.items ? 0 : rows / table.shown),
    );
    signal.throwIfAborted();
    const confirmation = await deliver(content, counted(unit, result.rows));
    if (gaps) notify(`${confirmation} ${t("incompleteExport", gaps)}`, "warning");
    else notify(confirmation);
  });
}

/**
 * @param {Model} model
 * @param {ExportRequest["format"]} format
 * @param {ExportRequest["items"]} [items]
 */
export function exportRows(model, format, items) {
  const name = `${model.state.name}${items ? `-${items}` : ""}.${format}`;
  return transfer(model, "exporting", { format, items }, async (content, amount) => {
    save(content, name);
    return t("exported", amount, name);
  });
}

/** @param {Model} model */
export function copyUrls(model) {
  return transfer(model, "copying", { format: "txt" }, async (content, amount) => {
    // Past the longest string that the browser can make, the text comes back empty.
    const text = await content.text().catch(() => "");
    if (content.size && !text) throw new Error(t("copyFailed"));
    await copy(text);
    return t("copied", amount);
  });
}
