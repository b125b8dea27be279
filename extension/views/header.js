// The top bar: the real address, "View original", and the menu.
import { autoOpens, setAutoOpen } from "../opening/settings.js";
import { button, fill, h, isWebAddress } from "../reader/dom.js";
import { notify } from "../reader/notices.js";
import { copy } from "../reader/saving.js";
import { t } from "../reader/text.js";
import { exportRows } from "./exports.js";

/** @import { Target } from "../opening/approval.js" */
/** @import { Model } from "../reader/model.js" */
/** @import { Local } from "./start.js" */

/**
 * @param {string} label
 * @param {boolean | Promise<boolean>} checked
 * @param {(checked: boolean) => unknown} onChange
 */
export function checkbox(label, checked, onChange) {
  const box = h("input", { type: "checkbox", onchange: () => void onChange(box.checked) });
  Promise.resolve(checked).then((value) => {
    box.checked = value;
  });
  return h("label", { className: "switch" }, box, label);
}

export function autoOpenSwitch() {
  return checkbox(t("autoOpen"), autoOpens(), setAutoOpen);
}

/** @param {Model} model */
function tableItems(model) {
  const has = (/** @type {string} */ column) => model.table?.columns.includes(column);
  return [
    button(t("exportTsv"), () => exportRows(model, "tsv")),
    button(t("exportTxt"), () => exportRows(model, "txt")),
    button(t("exportJsonl"), () => exportRows(model, "jsonl")),
    has("images") && button(t("exportImages"), () => exportRows(model, "csv", "images")),
    has("videos") && button(t("exportVideos"), () => exportRows(model, "csv", "videos")),
    has("alternates") && button(t("exportAlternates"), () => exportRows(model, "csv", "alternates")),
    h("hr"),
    checkbox(t("uniqueOnly"), model.filters.unique ?? false, (unique) => model.filter({ unique })),
  ];
}

/** @param {Model | undefined} model */
function menu(model) {
  const list = h("div", { popover: "auto", className: "menu" });
  list.onbeforetoggle = (event) => {
    const another = button(t("openAnother"), () => location.assign(location.pathname));
    if (event.newState === "open")
      fill(list, ...(model ? tableItems(model) : []), autoOpenSwitch(), h("hr"), another);
  };
  list.onclick = (event) => {
    if (event.target instanceof HTMLButtonElement) list.hidePopover();
  };
  return [h("button", { type: "button", className: "more", popoverTargetElement: list }, t("more")), list];
}

/** @param {string} url */
async function viewOriginal(url) {
  await chrome.runtime.sendMessage({ type: "original" });
  location.assign(url);
}

/**
 * @param {Target | Local | null} source
 * @param {Model} [model]
 */
export function header(source, model) {
  const logo = h("img", { src: "icons/32.png", alt: "", width: 20, height: 20 });
  const brand = h("span", { className: "brand" }, logo, h("span", {}, t("appName")));
  if (!source) return h("header", {}, brand);
  const url = "url" in source ? source.url : null;
  const original = url && (isWebAddress(url) ? url : model?.state.root.final_url);
  return h(
    "header",
    {},
    brand,
    h("span", { className: "address", title: t("address") }, "url" in source ? source.url : source.label),
    url && button(t("copyAddress"), () => copy(url).then(() => notify(t("addressCopied")))),
    original && button(t("viewOriginal"), () => viewOriginal(original)),
    ...menu(model),
  );
}
