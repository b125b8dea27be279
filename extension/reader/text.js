// Every string on the page comes from the locale file.
import messages from "../locales/en/messages.json" with { type: "json" };

/** @typedef {keyof typeof messages} Key */
/** @typedef {{ [K in Key]: K extends `${infer Stem}_one` ? Stem : never }[Key]} PluralKey */

const LANGUAGE = "en";
const numbers = new Intl.NumberFormat(LANGUAGE);
const plurals = new Intl.PluralRules(LANGUAGE);

/** @param {number} value */
export function number(value) {
  return numbers.format(value);
}

/**
 * @param {Key} key
 * @param {Array<string | number>} values
 */
export function t(key, ...values) {
  return messages[key].message.replace(/\$(\d)/g, (_, place) => {
    const value = values[place - 1] ?? "";
    return typeof value === "number" ? number(value) : value;
  });
}

/**
 * The last value decides between singular and plural.
 * @param {PluralKey} stem
 * @param {number[]} values
 */
export function counted(stem, ...values) {
  return t(`${stem}_${plurals.select(values.at(-1) ?? 0) === "one" ? "one" : "other"}`, ...values);
}
