// Looks at the first bytes of an address, where the page itself shows nothing useful.
import { withoutCredentials } from "./approval.js";

const ENOUGH = 16_384;
const ROOT = /<(?:[\w.-]+:)?(?:url[-_]?set|sitemap[-_]?index)[\s>/]/i;
const SOMETHING_ELSE = /<(?:rss|feed|svg|xsl:\w+|!doctype html)[\s>]/i;

/**
 * @param {ReadableStream<Uint8Array<ArrayBuffer>>} stream
 * @returns {Promise<Uint8Array<ArrayBuffer>>} as much as arrives before an error or the limit
 */
async function beginning(stream) {
  const reader = stream.getReader();
  const bytes = new Uint8Array(ENOUGH);
  let size = 0;
  while (size < ENOUGH) {
    const chunk = (await reader.read().catch(() => null))?.value?.subarray(0, ENOUGH - size);
    if (!chunk) break;
    bytes.set(chunk, size);
    size += chunk.length;
  }
  reader.cancel().catch(() => {});
  return bytes.slice(0, size);
}

/** @param {string} url */
export async function isSitemap(url) {
  const options = /** @type {const} */ ({ credentials: "include", redirect: "manual" });
  const signal = AbortSignal.timeout(20_000);
  const response = await fetch(withoutCredentials(url), { ...options, signal }).catch(() => null);
  if (!response?.body) return false;
  let bytes = await beginning(response.body);
  for (let layer = 0; layer < 5 && bytes[0] === 0x1f && bytes[1] === 0x8b; layer++) {
    // In small pieces: an error discards what its own piece had yielded.
    const zipped = bytes;
    let sent = 0;
    const pieces = new ReadableStream({
      pull(controller) {
        if (sent >= zipped.length) return controller.close();
        controller.enqueue(zipped.subarray(sent, sent + 64));
        sent += 64;
      },
    });
    bytes = await beginning(pieces.pipeThrough(new DecompressionStream("gzip")));
  }
  // Dropping NUL bytes reads UTF-16 well enough to find a tag.
  const text = new TextDecoder().decode(bytes.filter(Boolean)).replace(/<!--.*?-->/gs, "");
  const root = text.search(ROOT);
  if (root >= 0) return !SOMETHING_ELSE.test(text.slice(0, root));
  return /sitemap/i.test(url) && /^\W*https?:\/\//.test(text);
}
