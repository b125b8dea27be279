// From what the user has set to the filters of one request.
import metadata from "../host/metadata.json" with { type: "json" };

/** @import { Filters, Table } from "../host/protocol.js" */
/** @typedef {Filters & { text?: string | null, pattern?: boolean | null }} Asked `text` is the one box */
/** @typedef {Pick<Table, "fields" | "columns">} Shape */

/** @type {Record<string, { needs: string }>} */
export const FILTERS = metadata.filters;
// An index's entries are files, so nothing that is said of pages applies to them.
const LISTING_FIELDS = ["loc", "day"];

/** @param {Table} table */
export function shapeOf({ listing, fields, columns }) {
  return { fields: listing ? LISTING_FIELDS : fields, columns };
}

/** @param {unknown} value */
export function isSet(value) {
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

/**
 * Each word must be in the address, and each `!word` must not.
 * @param {Asked} asked
 * @returns {Record<string, string[]>}
 */
function searchOf({ text, pattern }) {
  if (pattern) return { matches: text ? [text] : [] };
  const words = text?.match(/\S+/g) ?? [];
  const excludes = (/** @type {string} */ word) => /^!./.test(word);
  return {
    contains: words.filter((word) => !excludes(word)),
    exclude: words.filter(excludes).map((word) => word.slice(1)),
  };
}

/**
 * A filter or an order that does not apply to this table waits for one to which it does.
 * @param {Asked} asked
 * @param {Shape} shape
 * @returns {Filters}
 */
export function filtersFor(asked, { fields, columns }) {
  /** @type {Filters} */
  const filters = Object.fromEntries(
    Object.entries({ ...asked, ...searchOf(asked) }).filter(
      ([name, value]) => isSet(value) && fields.includes(FILTERS[name]?.needs ?? ""),
    ),
  );
  const { sort, descending } = asked;
  const sorts = sort === "times_listed" ? filters.unique : sort && columns.includes(sort);
  return sorts ? { ...filters, sort, descending } : filters;
}
