// Catches the sitemaps that no content script sees and no rule names: XML with a stylesheet or a broken
// start, at addresses that do not say "sitemap".
import { reloadAsText, usePass } from "./original.js";
import { autoOpens } from "./settings.js";
import { isSitemap } from "./sniff.js";

const GRACE_MS = 300;

/** @type {Map<number, number>} when each tab's content script last reported */
const seen = new Map();

/** @param {number} tab */
export function noteSeen(tab) {
  seen.set(tab, Date.now());
}

/** @param {chrome.webRequest.OnResponseStartedDetails} response */
export async function onResponse({
  tabId,
  url,
  method,
  statusCode,
  responseHeaders,
  timeStamp,
  documentLifecycle,
}) {
  if (tabId < 0 || documentLifecycle === "prerender" || (await usePass(tabId, url))) return;
  /** @param {string} name */
  const header = (name) => responseHeaders?.find((h) => h.name.toLowerCase() === name)?.value ?? "";
  // A download's link may work only once, so it is never looked at again.
  const download = /^\s*attachment/i.test(header("content-disposition"));
  const likely = /^(text|application)\/xml/i.test(header("content-type")) && !download;
  if (!likely || method !== "GET" || statusCode !== 200 || !(await autoOpens())) return;
  await new Promise((resolve) => setTimeout(resolve, GRACE_MS));
  if ((seen.get(tabId) ?? 0) >= timeStamp - 50 || !(await isSitemap(url))) return;
  await replace(tabId, url).catch(() => {});
}

/**
 * @param {number} tab
 * @param {string} url
 */
async function replace(tab, url) {
  if ((await chrome.tabs.get(tab)).url === url) await reloadAsText(tab);
}

/** `sitemap-lens open` starts the browser on an address, which may load before the extension does. */
export async function catchUp() {
  if (!(await autoOpens())) return;
  for (const { id, url } of await chrome.tabs.query({ active: true, url: ["http://*/*", "https://*/*"] })) {
    const likely = id !== undefined && url && !seen.has(id) && /sitemap|\.xml/i.test(url);
    if (likely && (await isSitemap(url))) await replace(id, url).catch(() => {});
  }
}
