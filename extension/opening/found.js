// Answers a page that detect.js takes for a sitemap.
import { approve } from "./approval.js";
import { letThrough, wantsOriginal } from "./original.js";
import { autoOpens } from "./settings.js";
import { isSitemap } from "./sniff.js";

/** @typedef {{ type: "found", sure: boolean, revisit: boolean, stopped: boolean, download: boolean }} Found */
/** @typedef {{ reader?: string, reload?: boolean }} Verdict */

/** @type {Map<string, number[]>} */
const reloads = new Map();

/**
 * Should a pass ever fail to work, the page must not reload for ever.
 * @param {string} key
 */
function reloadsTooOften(key) {
  const recent = [...(reloads.get(key) ?? []), Date.now()].filter((time) => Date.now() - time < 5000);
  reloads.set(key, recent);
  return recent.length > 4;
}

/**
 * @param {Found} found
 * @param {number} tab
 * @param {string} url
 * @returns {Promise<Verdict>}
 */
export async function onFound(found, tab, url) {
  const [original, automatic] = await Promise.all([wantsOriginal(tab, url, found.revisit), autoOpens()]);
  if (!original && automatic && (found.sure || (await isSitemap(url)))) {
    return { reader: await approve(tab, { url, site: false }) };
  }
  if (!found.stopped || reloadsTooOften(`${tab} ${url}`)) return {};
  await letThrough(tab, found.download);
  return { reload: true };
}
