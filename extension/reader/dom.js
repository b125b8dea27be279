// Builds elements. Text only ever becomes text nodes and attribute values, never markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "style" | "innerHTML" | "outerHTML">>} [properties]
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties = {}, ...children) {
  return fill(Object.assign(document.createElement(tag), properties), ...children);
}

/**
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const present = children.filter((child) => typeof child === "string" || child instanceof Node);
  if (present.length || parent.firstChild) parent.replaceChildren(...present);
  return parent;
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {string} [className]
 */
export function button(label, onclick, className = "") {
  return h("button", { type: "button", className, onclick: () => void onclick() }, label);
}

/**
 * @param {string} symbol
 * @param {string} label
 * @param {() => unknown} onclick
 */
export function iconButton(symbol, label, onclick) {
  return Object.assign(button(symbol, onclick, "icon"), { ariaLabel: label, title: label });
}

/** @param {string | null} url */
export function isWebAddress(url) {
  return url !== null && /^https?:\/\//i.test(url);
}

/**
 * A link for http and https; anything else stays text.
 * @param {string} url
 */
export function link(url) {
  if (!isWebAddress(url)) return h("span", {}, url);
  return h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, url);
}

/**
 * The part of a file's address that tells it from the other files of its site.
 * @param {string} url
 */
export function fileName(url) {
  return url.replace(/^https?:\/\/[^/]+\/(?=.)/i, "");
}
