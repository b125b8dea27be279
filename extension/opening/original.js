// Rules for one navigation of one tab, mostly to let it through as the server sent it: for "View original"
// and for false matches.

/**
 * @typedef {object} Pass
 * @property {string} [url] where the original is being viewed
 * @property {number} [asked] when "View original" was pressed, until the page has reported
 * @property {boolean} [download] the next response is a download that was held up by mistake
 */

const PATIENCE_MS = 30_000;

/**
 * @param {number} tab
 * @returns {Promise<Pass>}
 */
async function read(tab) {
  const key = `original:${tab}`;
  return /** @type {Pass | undefined} */ ((await chrome.storage.session.get(key))[key]) ?? {};
}

/**
 * @param {number} tab
 * @param {Pass} changes
 */
async function write(tab, changes) {
  await chrome.storage.session.set({ [`original:${tab}`]: { ...(await read(tab)), ...changes } });
}

/**
 * @param {number} tab
 * @param {chrome.declarativeNetRequest.RuleAction} action
 * @param {boolean} download
 */
async function onNextResponse(tab, action, download) {
  await write(tab, { download });
  await chrome.declarativeNetRequest.updateSessionRules({
    removeRuleIds: [tab],
    addRules: [
      { id: tab, priority: 100, action, condition: { tabIds: [tab], resourceTypes: ["main_frame"] } },
    ],
  });
}

/**
 * @param {number} tab
 * @param {boolean} download
 */
export function letThrough(tab, download) {
  return onNextResponse(tab, { type: "allow" }, download);
}

/**
 * Loads the tab again as text, which detect.js can see. No script runs in XML that is broken from its
 * start, and `tabs.update` would trap the Back button.
 * @param {number} tab
 */
export async function reloadAsText(tab) {
  const asText = /** @type {const} */ ({
    header: "content-type",
    operation: "set",
    value: "text/x-sitemap-lens",
  });
  await write(tab, { url: "" });
  await onNextResponse(tab, { type: "modifyHeaders", responseHeaders: [asText] }, false);
  await chrome.tabs.reload(tab);
}

/** @param {number} tab */
export async function showOriginal(tab) {
  await write(tab, { asked: Date.now() });
  await letThrough(tab, false);
}

/**
 * @param {number} tab
 * @param {string} url
 * @param {boolean} revisit
 */
export async function wantsOriginal(tab, url, revisit) {
  const pass = await read(tab);
  const wanted = Date.now() - (pass.asked ?? 0) < PATIENCE_MS || (revisit && pass.url === url);
  if (wanted || pass.url) await write(tab, { asked: 0, url: wanted ? url : "" });
  return wanted;
}

/**
 * Call when a response arrives in the tab.
 * @param {number} tab
 * @param {string} url
 * @returns {Promise<boolean>} whether a rule for this tab applied to it
 */
export async function usePass(tab, url) {
  if ((await chrome.declarativeNetRequest.getSessionRules()).every((rule) => rule.id !== tab)) return false;
  await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds: [tab] });
  const pass = await read(tab);
  // A download or a styled page never reports, and its request must not count for a later visit.
  setTimeout(async () => {
    if (pass.asked && (await read(tab)).asked === pass.asked) await write(tab, { asked: 0, url });
  }, 1000);
  if (pass.download) setTimeout(() => leaveBlankPage(tab, url), 300);
  return true;
}

/**
 * @param {number} tab
 * @param {string} url
 */
async function leaveBlankPage(tab, url) {
  const [blank] = await chrome.scripting
    .executeScript({
      target: { tabId: tab },
      func: () => {
        if (!document.contentType.endsWith("-download")) return false;
        history.back();
        return history.length === 1;
      },
    })
    .catch(() => []);
  if (blank?.result && (await chrome.tabs.get(tab)).url === url)
    await chrome.tabs.update(tab, { url: "about:blank" });
}

/** @param {number} tab */
export async function forget(tab) {
  await chrome.storage.session.remove([`original:${tab}`, `approved:${tab}`]);
  await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds: [tab] });
}
