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

/**
 * @param {string} label
 * @param {boolean | Promise<boolean>} checked
 * @param {(checked: boolean) => unknown} onChange
 */
export function checkbox(label, checked, onChange) {
  const box = h("input", { type: "checkbox", onchange: () => void onChange(box.checked) });
  Promise.resolve(checked).then((value) => {
    box.checked = value;
  });
  return h("label", { className: "switch" }, box, label);
}

/**
 * A button and the list that drops down from it.
 * @param {string} label
 * @param {() => Child[]} items asked for each time that it opens
 */
export function menu(label, items) {
  const list = h("div", { popover: "auto", className: "menu" });
  const opener = h("button", { type: "button", className: "more", popoverTargetElement: list }, label);
  list.onbeforetoggle = (event) => {
    if (event.newState !== "open") return;
    const { bottom, right } = opener.getBoundingClientRect();
    list.style.inset = `${bottom + 4}px ${Math.max(Math.min(innerWidth - right, innerWidth - 320), 4)}px auto auto`;
    list.style.maxHeight = `${innerHeight - bottom - 12}px`;
    fill(list, ...items());
  };
  list.onclick = (event) => {
    if (event.target instanceof HTMLButtonElement) list.hidePopover();
  };
  return [opener, list];
}

/**
 * @param {() => unknown} submit
 * @param {Child[]} children
 */
export function form(submit, ...children) {
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    submit();
  };
  return h("form", { onsubmit }, ...children);
}

/**
 * A modal form that closes when it is submitted or cancelled.
 * @param {{ title: string, confirm: string, cancel: string }} labels
 * @param {() => unknown} submit
 * @param {Child[]} content
 */
export function ask({ title, confirm, cancel }, submit, ...content) {
  const dialog = h("dialog", { ariaLabel: title, onclose: () => dialog.remove() });
  const close = () => dialog.close();
  const actions = h(
    "div",
    { className: "actions" },
    h("button", { className: "primary" }, confirm),
    button(cancel, close),
  );
  const accept = () => {
    close();
    submit();
  };
  document.body.append(fill(dialog, form(accept, h("h2", {}, title), ...content, actions)));
  dialog.showModal();
}
