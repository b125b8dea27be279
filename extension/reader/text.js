// Every string on the page comes from the locale files.
import metadata from "../host/metadata.json" with { type: "json" };

/** @typedef {import("../host/protocol.js").TextKey} Key */
/** @typedef {{ [K in Key]: K extends `${infer Stem}_one` ? Stem : never }[Key]} PluralKey */

const FOLDERS = new Map([
  ["fr", "fr"],
  ["ru", "ru"],
  ["zh-Hans", "zh_CN"],
]);

/** @param {string} tag */
function folderOf(tag) {
  const { language, script } = new Intl.Locale(tag).maximize();
  return FOLDERS.get(language) ?? FOLDERS.get(`${language}-${script}`);
}

// The language of the browser's own menus, or else the first one that the user prefers for pages.
export const LANGUAGE = [chrome.i18n.getUILanguage(), navigator.language].find(folderOf) ?? "en";

/**
 * @param {string} name
 * @returns {Promise<any>} the file of that name in a language's folder; by default, nothing for English
 */
export async function localeFile(name, folder = folderOf(LANGUAGE)) {
  return folder
    ? (await import(`../locales/${folder}/${name}.json`, { with: { type: "json" } })).default
    : {};
}

const files = metadata.texts.flatMap((name) => [localeFile(name, "en"), localeFile(name)]);
/** @type {Record<string, { message: string }>} */
const messages = Object.assign({}, ...(await Promise.all(files)));
const times = new Intl.DateTimeFormat(LANGUAGE === "en" ? undefined : LANGUAGE, {
  dateStyle: "medium",
  timeStyle: "medium",
});
const numbers = new Intl.NumberFormat(LANGUAGE);
export const plurals = new Intl.PluralRules(LANGUAGE);

/** @param {number} value */
export function number(value) {
  return numbers.format(value);
}

/** @param {string} instant in ISO 8601 */
export function time(instant) {
  return times.format(new Date(instant));
}

/**
 * @param {Key} key
 * @param {Array<string | number>} values
 */
export function t(key, ...values) {
  return (messages[key]?.message ?? key).replace(/\$(\d)/g, (_, place) => {
    const value = values[place - 1] ?? "";
    return typeof value === "number" ? number(value) : value;
  });
}

/**
 * @param {string} family
 * @param {string} name
 */
export function hasText(family, name) {
  return `${family}_${name}` in messages;
}

/**
 * The texts for all that the host may name in one family, such as each kind of change.
 * @param {string} family
 */
export function textsOf(family) {
  return Object.entries(messages).flatMap(([key, { message }]) =>
    key.startsWith(`${family}_`) ? message : [],
  );
}

/**
 * The text for something that the host names, such as a column. Without one, its name serves.
 * @param {string} family
 * @param {string} name
 * @param {Array<string | number>} values
 */
export function textFor(family, name, ...values) {
  const key = `${family}_${name}`;
  return key in messages ? t(/** @type {Key} */ (key), ...values) : [name, ...values].join(": ");
}

/**
 * The last value decides the plural form.
 * @param {PluralKey} stem
 * @param {number[]} values
 */
export function counted(stem, ...values) {
  const form = `${stem}_${plurals.select(values.at(-1) ?? 0)}`;
  return t(form in messages ? /** @type {Key} */ (form) : `${stem}_other`, ...values);
}

/**
 * Counts the rows of a kind of table, in its own unit if it has one.
 * @param {"shown" | "amount"} family
 * @param {string} kind
 * @param {number[]} values
 */
export function countedFor(family, kind, ...values) {
  const unit = hasText(family, `${kind}_other`) ? kind : "rows";
  return counted(/** @type {PluralKey} */ (`${family}_${unit}`), ...values);
}
