// "Is this page in the sitemap, and in which file?", for the page on which the toolbar button was pressed.
import { button, fill, h } from "../reader/dom.js";
import { complain } from "../reader/notices.js";
import { t } from "../reader/text.js";
import { banner } from "./banners.js";

/** @import { Model } from "../reader/model.js" */

/**
 * @param {Model} model
 * @param {string} page
 */
async function answer(model, page) {
  await model.load();
  const { rows } = await model.host.call("lookup", { url: page });
  const exact = new Set(rows.filter((row) => row.exact).map((row) => row.sitemap));
  if (exact.size) return t("lookUpYes", [...exact].join(", "));
  if (rows[0]) return t("lookUpNear", rows[0].sitemap, rows[0].loc);
  return model.state.gaps ? t("lookUpUnknown", model.state.summary) : t("lookUpNo");
}

/**
 * @param {Model} model
 * @param {string} page
 */
export function lookUpBar(model, page) {
  const result = h("strong", { ariaLive: "polite" });
  const ask = button(
    t("lookUp"),
    () => answer(model, page).then((text) => fill(result, text), complain),
    "small",
  );
  return banner("note", t("cameFrom", page), ask, result);
}
