// Hands text to the clipboard, and files to the downloads.
import { h } from "./dom.js";
import { t } from "./text.js";

// Just under the longest string that the browser can make.
const MAX_COPIED_BYTES = 500_000_000;

/** @param {string} text */
function copyWithoutFocus(text) {
  const give = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", give);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", give);
  if (!copied) throw new Error(t("copyFailed"));
}

/** @param {string | Blob} text a Blob is decoded away from the page's thread, which a long list would hold up */
export async function copy(text) {
  const content = new Blob([text], { type: "text/plain" });
  if (content.size > MAX_COPIED_BYTES) throw new Error(t("copyFailed"));
  // The clipboard API refuses a tab that has lost the focus, as it may during a long copy.
  await navigator.clipboard
    .write([new ClipboardItem({ [content.type]: content })])
    .catch(async () => copyWithoutFocus(await content.text()));
}

/**
 * @param {Blob} content
 * @param {string} name
 */
export function save(content, name) {
  const href = URL.createObjectURL(content.slice(0, content.size, "application/octet-stream"));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
