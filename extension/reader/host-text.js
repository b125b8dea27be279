// Words the host's messages in the reader's language. The host sends each as English text and, under
// `coded`, as a code with parameters; base/messages.py explains the templates. What has no translation,
// as from a newer host or an old snapshot, stays English.
import metadata from "../host/metadata.json" with { type: "json" };
import { localeFile, number, plurals } from "./text.js";

/** @typedef {{ code: string, params: Record<string, any> }} Coded */

/** @type {Record<string, Record<string, string>>} */
const catalogues = Object.fromEntries(
  await Promise.all(metadata.catalogues.map(async (name) => [name, await localeFile(`host/${name}`)])),
);

/**
 * @param {Coded | string | number | null} value
 * @returns {string}
 */
function word(value) {
  if (typeof value === "number") return number(value);
  if (!value || typeof value === "string") return value ?? "";
  const { code, params } = value;
  if (code === "joined") return params.parts.map(word).join(params.separator);
  const dot = code.lastIndexOf(".");
  const template = catalogues[code.slice(0, dot)]?.[code.slice(dot + 1)];
  if (template === undefined) throw new RangeError(code);
  return template.replace(/\{(\w+)(?:\|([^{}]*))?\}/g, (_, name, forms) => {
    if (forms === undefined) return word(params[name]);
    const place = ["one", "few"].indexOf(plurals.select(params[name]));
    return forms.split("|").at(place);
  });
}

/**
 * @template Value
 * @param {Value} value a message from the host, which is changed in place
 */
export function translateReply(value) {
  if (value === null || typeof value !== "object") return value;
  const fields = /** @type {Record<string, any>} */ (value);
  for (const [name, inner] of Object.entries(fields)) if (name !== "coded") translateReply(inner);
  // A sitemap's own tag may have this name too, but holds only text.
  if (fields.coded?.constructor !== Object) return value;
  for (const [name, coded] of Object.entries(fields.coded)) {
    try {
      fields[name] = Array.isArray(coded) ? coded.map(word) : word(coded);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
    }
  }
  return value;
}
