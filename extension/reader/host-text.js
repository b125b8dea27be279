// Puts the host's sentences into the reader's language. The host speaks only English, because the same
// sentences go into exports and snapshots, which never change with the language.
//
// A locale's host.json maps each English sentence to its translation. In the English, {n} is a number,
// {w} a word or an address, {t} any text, and {s} further sentences; in the translation they are $1, $2…
// A sentence that is not there, as from a newer host, stays English.
import { localeFile, number } from "./text.js";

/** @type {Record<string, string>} */
const PLACES = { n: "(\\d[\\d,]*(?:\\.\\d+)?)", w: "(\\S+?)", t: "([^]*?)", s: "([^]+)" };
const SPOKEN = new Set([
  "reason",
  "summary",
  "message",
  "problem",
  "fix",
  "title",
  "remark",
  "remarks",
  "hint",
]);
// These hold a sitemap's own text, under names that it may choose.
const QUOTED = new Set(["details", "values"]);

const sentences = Object.entries(/** @type {Record<string, string>} */ (await localeFile("host")))
  .map(([english, translation]) => {
    const parts = english.split(/\{([nwts])\}/);
    const source = parts.map((part, at) =>
      at % 2 ? PLACES[part] : part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"),
    );
    const kinds = parts.filter((_, at) => at % 2);
    const fixed = english.length - 3 * kinds.length;
    return { pattern: new RegExp(`${source.join("")}(?=,? |$)`, "y"), kinds, translation, fixed };
  })
  .sort((one, other) => other.fixed - one.fixed);

/**
 * @param {string} text
 * @param {number} start
 * @returns {[string, number]} the sentence there in the reader's language, and its length in `text`
 */
function sentenceAt(text, start) {
  for (const { pattern, kinds, translation } of sentences) {
    pattern.lastIndex = start;
    const found = pattern.exec(text);
    if (!found) continue;
    const filled = translation.replace(/\$(\d)/g, (_, place) => {
      const [value = "", kind] = [found[place], kinds[place - 1]];
      return kind === "n"
        ? number(Number(value.replaceAll(",", "")))
        : kind === "s"
          ? translate(value)
          : value;
    });
    return [filled, found[0].length];
  }
  const [unknown = ""] = /^,? |^.+?(?:\.(?= )|$)/s.exec(text.slice(start)) ?? [];
  return [unknown, unknown.length];
}

/**
 * @param {string} text
 * @returns {string}
 */
export function translate(text) {
  let translated = "";
  for (let start = 0; start < text.length; ) {
    const [sentence, length] = text[start] === " " ? [" ", 1] : sentenceAt(text, start);
    translated += sentence;
    start += length;
  }
  return translated;
}

/**
 * @template Value
 * @param {Value} value a message from the host
 * @param {string} [key]
 * @returns {Value}
 */
export function translateReply(value, key = "") {
  if (!sentences.length || QUOTED.has(key)) return value;
  if (typeof value === "string") return /** @type {Value} */ (SPOKEN.has(key) ? translate(value) : value);
  if (Array.isArray(value)) return /** @type {Value} */ (value.map((item) => translateReply(item, key)));
  if (value === null || typeof value !== "object") return value;
  const entries = Object.entries(value).map(([name, inner]) => [name, translateReply(inner, name)]);
  return /** @type {Value} */ (Object.fromEntries(entries));
}
