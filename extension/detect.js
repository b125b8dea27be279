// Runs at the start of every page, so an ordinary page must leave after one or two comparisons.
(() => {
  const type = document.contentType;
  if (type === "text/html" && document.doctype) return;

  const ENOUGH = 16_384;
  const ROOT_NAME = /^(?:[\w.-]+:)?(?:url[-_]?set|sitemap[-_]?index)$/i;
  /** @param {string} text */
  const firstElement = (text) =>
    /^\s*<([\w:.-]+)/.exec(text.replace(/<!--.*?-->|<[?!][^>]*>/gs, ""))?.[1] ?? "";
  // rules.json gives these types to likely sitemaps, so that they are neither downloaded nor styled.
  const rewritten = type.startsWith("text/x-sitemap-lens");
  const entry = /** @type {PerformanceNavigationTiming | undefined} */ (
    performance.getEntriesByType("navigation")[0]
  );
  /** Tells opening/missed.js that there is nothing left for it to do. */
  const settle = () => Object.assign(globalThis, { sitemapLensSettled: true });
  // The mark of a form's answer (rules.json) and of "View original" (opening/passes.js).
  if (entry?.serverTiming?.some(({ name }) => name === "sitemap-lens-off")) return void settle();

  /**
   * @param {boolean} sure whether the content is known to be a sitemap
   * @param {string} [start]
   */
  async function report(sure, start = "") {
    settle();
    // Chrome's XML view can freeze the tab before an answer comes.
    window.stop();
    /** @type {import("./opening/found.js").Found} */
    const found = { sure, start, download: type.endsWith("-download") };
    /** @type {import("./opening/found.js").Verdict} */
    const verdict = await chrome.runtime.sendMessage(found);
    if (verdict.reader) location.replace(verdict.reader);
    else if (verdict.reload) location.reload();
    else document.documentElement.hidden = false;
  }

  /** @param {(ended: boolean) => boolean} decided is asked as the document grows, until it says yes */
  function watch(decided) {
    const observer = new MutationObserver(() => look(false));
    const atEnd = () => look(true);
    /** @param {boolean} ended */
    function look(ended) {
      if (!decided(ended) && !ended) return;
      observer.disconnect();
      document.removeEventListener("DOMContentLoaded", atEnd);
    }
    observer.observe(document, { childList: true, subtree: true, characterData: true });
    document.addEventListener("DOMContentLoaded", atEnd);
  }

  if (document instanceof XMLDocument) {
    if (ROOT_NAME.test(document.documentElement?.localName ?? "")) report(true);
  } else if (type === "text/html") {
    watch(() => {
      const elements = [...(document.body?.children ?? [])];
      const found = elements.some((element) => ROOT_NAME.test(element.localName));
      if (found) report(true);
      return found || elements.length > 100 || document.title !== "";
    });
  } else if (rewritten || type === "text/plain") {
    if (rewritten) document.documentElement.hidden = true;
    watch((ended) => {
      const start = (document.querySelector("pre")?.firstChild?.nodeValue ?? "").slice(0, ENOUGH);
      if (start.length < ENOUGH && !ended) return false;
      const named = /sitemap[^/.]*(\.xml|\.txt)?(\?|$)/i.test(location.href);
      const sure = ROOT_NAME.test(firstElement(start)) || (named && /^\s*https?:\/\//.test(start));
      if (sure || rewritten || (named && /<(urlset|sitemapindex)\s/.test(start))) report(sure, start);
      return true;
    });
  }
})();
