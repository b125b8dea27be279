// Hands text to the clipboard, and files to the downloads.
import { h } from "./dom.js";

/** @param {string} text */
export async function copy(text) {
  // The clipboard API fails once the tab has lost focus, as it may during a long copy. This does not.
  const give = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", give);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", give);
  if (!copied) await navigator.clipboard.writeText(text);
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
