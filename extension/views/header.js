// The top bar: the real address, "View original", and the menu.
import { SAVED } from "../opening/approval.js";
import { autoOpens, setAutoOpen } from "../opening/settings.js";
import { button, checkbox, h, isWebAddress, menu } from "../reader/dom.js";
import { notify } from "../reader/notices.js";
import { copy } from "../reader/saving.js";
import { t } from "../reader/text.js";

/** @import { Target } from "../opening/approval.js" */
/** @import { Model } from "../reader/model.js" */
/** @import { Local } from "./start.js" */

export function autoOpenSwitch() {
  return checkbox(t("autoOpen"), autoOpens(), setAutoOpen);
}

function mainMenu() {
  return menu(t("menu"), () => [
    button(t("openAnother"), () => location.assign(location.pathname)),
    autoOpenSwitch(),
    h("hr"),
    h("p", { className: "quiet" }, t("shortcuts")),
  ]);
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
  const brand = h(model ? "h1" : "span", { className: "brand" }, logo, h("span", {}, t("appName")));
  if (!source) return h("header", {}, brand);
  const { snapshot, root, source: taken } = model?.state ?? {};
  const url = "url" in source && !source.url.startsWith(SAVED) ? source.url : null;
  const original = url && (isWebAddress(url) ? url : root?.final_url);
  const label = "url" in source ? source.url : source.label;
  return h(
    "header",
    {},
    brand,
    h(
      "span",
      { className: "address", title: t("address") },
      snapshot ? t("snapshotOf", snapshot, taken ?? "") : label,
    ),
    url && button(t("copyAddress"), () => copy(url).then(() => notify(t("addressCopied")))),
    original && button(t("viewOriginal"), () => viewOriginal(original)),
    ...mainMenu(),
  );
}
