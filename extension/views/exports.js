// Export and copy: the rows shown, in the order shown, in the bytes that the command line writes.
import metadata from "../host/metadata.json" with { type: "json" };
import { receive } from "../host/transfer.js";
import { button, h, menu } from "../reader/dom.js";
import { notify, task } from "../reader/notices.js";
import { copy, save } from "../reader/saving.js";
import { counted, t, textFor } from "../reader/text.js";

/** @import { ExportRequest } from "../host/protocol.js" */
/** @import { Model } from "../reader/model.js" */

const ON_TOOLBAR = ["csv", "json"];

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
    const unit = what.items || model.comparison ? "rows" : "urls";
    const { result, content } = await receive(
      model.host,
      (onProgress) => model.host.call("export", { view: table.view, ...what }, { signal, onProgress }),
      (rows) => update(t(doing, counted(unit, rows)), what.items ? 0 : rows / table.shown),
    );
    signal.throwIfAborted();
    const confirmation = await deliver(content, counted(unit, result.rows), result.suffix);
    const caveats = [...result.remarks, ...(table.missing ? [t("incompleteExport", table.missing)] : [])];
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
  return menu(t("moreFormats"), () => {
    const { kind = "", items = [] } = model.table ?? {};
    /** @param {boolean} ofLines */
    const formats = (ofLines) =>
      Object.entries(metadata.formats)
        .filter(
          ([name, { kinds, lines }]) =>
            lines === ofLines && (kinds ?? [kind]).includes(kind) && !ON_TOOLBAR.includes(name),
        )
        .map(([name]) =>
          button(textFor("format", name), () =>
            exportRows(model, /** @type {ExportRequest["format"]} */ (name)),
          ),
        );
    return [
      ...formats(false),
      button(t("copyTable"), () => copyRows(model, "tsv")),
      h("hr"),
      ...formats(true),
      items.length > 0 && h("hr"),
      ...items.map((name) => button(textFor("items", name), () => exportRows(model, "csv", name))),
    ];
  });
}
