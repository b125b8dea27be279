// Fetches for the host with the user's session. The host has put the address to its site policy, and
// gets each redirect back to do the same. Cookies and passwords never cross the port.
import { toBase64 } from "./bytes.js";

/** @import { Host } from "./port.js" */
/** @import { FetchMessage } from "./protocol.js" */
/** @typedef {{ status: number, headers: Record<string, string> }} Head */

const HEADERS = /^(location|content-type|retry-after|link|x-robots-tag|cf-mitigated|x-amzn-waf-action)$/i;

/** @param {Iterable<[string, string]>} headers */
function relayable(headers) {
  return Object.fromEntries([...headers].filter(([name]) => HEADERS.test(name)));
}

/**
 * `fetch` hides where a redirect that it does not follow leads; webRequest shows it.
 * @param {string} url
 * @returns {{ seen: Promise<Head>, stop: () => void }}
 */
function watchRedirect(url) {
  const { promise: seen, resolve } = /** @type {PromiseWithResolvers<Head>} */ (Promise.withResolvers());
  /** @param {chrome.webRequest.OnBeforeRedirectDetails | chrome.webRequest.OnHeadersReceivedDetails} details */
  const listener = (details) => {
    if (details.url !== url || details.initiator !== location.origin) return undefined;
    const headers = relayable((details.responseHeaders ?? []).map(({ name, value }) => [name, value ?? ""]));
    // The browser's own redirects, as from http to https, have no headers.
    if ("redirectUrl" in details) resolve({ status: 307, headers: { location: details.redirectUrl } });
    else if (details.statusCode >= 300 && details.statusCode < 400)
      resolve({ status: details.statusCode, headers });
    return undefined;
  };
  const { onHeadersReceived, onBeforeRedirect } = chrome.webRequest;
  const filter = { urls: ["http://*/*", "https://*/*"] };
  onHeadersReceived.addListener(listener, filter, ["responseHeaders"]);
  onBeforeRedirect.addListener(listener, filter);
  return {
    seen,
    stop() {
      onHeadersReceived.removeListener(listener);
      onBeforeRedirect.removeListener(listener);
    },
  };
}

/**
 * @param {Host} host
 * @param {FetchMessage} message
 */
export async function relay(host, { fetch: number, url, timeout }) {
  const controller = new AbortController();
  const { signal } = controller;
  const aborted = new Promise((_, reject) => signal.addEventListener("abort", reject));
  aborted.catch(() => {});
  // A login prompt would otherwise hang the request.
  const expire = () => setTimeout(() => controller.abort(), timeout * 1000);
  let timer = expire();
  const redirect = watchRedirect(new URL(url).href);
  try {
    // A round trip to the browser, after which the listeners are sure to be in place.
    await chrome.runtime.getPlatformInfo();
    const response = await fetch(url, {
      credentials: "include",
      redirect: "manual",
      cache: "no-store",
      signal,
    });
    const head = /** @type {Head} */ (
      response.type === "opaqueredirect"
        ? await Promise.race([redirect.seen, aborted])
        : { status: response.status, headers: relayable(response.headers) }
    );
    let { wanted } = await host.call("relay", { fetch: number, ...head });
    const body = response.body?.getReader();
    while (wanted && body) {
      clearTimeout(timer);
      timer = expire();
      const { value } = await body.read();
      if (!value) break;
      ({ wanted } = await host.call("relay", { fetch: number, data: toBase64(value) }));
    }
    await host.call("relay", { fetch: number, end: "complete" });
  } catch {
    await host.call("relay", { fetch: number, end: signal.aborted ? "timeout" : "failed" });
  } finally {
    clearTimeout(timer);
    redirect.stop();
    controller.abort();
  }
}
