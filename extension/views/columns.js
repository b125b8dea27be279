// The columns of the main table: those of pages, of a comparison, and of an index's children.
import { goTo } from "../opening/approval.js";
import { button, fileName, h, isWebAddress, link } from "../reader/dom.js";
import { counted, number, t } from "../reader/text.js";
import { changeLabel, remedy, severityMark, stateLabel } from "./labels.js";

/** @import { TableRow } from "../host/protocol.js" */
/** @import { Column } from "../reader/grid.js" */
/** @import { Model } from "../reader/model.js" */
/** @import { Key } from "../reader/text.js" */

/**
 * @param {string} key
 * @param {Key} label
 * @param {number} width
 * @param {Column<TableRow>["draw"]} draw
 * @param {Partial<Column<TableRow>>} [more]
 * @returns {Column<TableRow>}
 */
function column(key, label, width, draw, more = {}) {
  return { key, label: t(label), width, draw, sortable: true, ...more };
}

/** @param {number} count */
const unlessNone = (count) => (count ? number(count) : "");
const NUMERIC = { className: "numeric" };

/** @param {TableRow} row */
const address = (row) => [row.mark && severityMark(row.mark), row.clipped ? `${row.loc}…` : link(row.loc)];
const lastmod = column("lastmod", "columnLastmod", 205, (row) => row.lastmod);

/** @param {TableRow} row */
function status({ status }) {
  if (status === null) return h("span", { className: "quiet" }, t("notChecked"));
  const tone = status.startsWith("2") ? "fine" : status.startsWith("3") ? "warning" : "error";
  return h("span", { className: `sign ${tone}` }, status.replace(/^failed/, t("stateFailed")));
}

/**
 * A link that leaves out the origin where it is the page's own.
 * @param {string} url
 * @param {string} page
 */
function relative(url, page) {
  const origin = URL.parse(page)?.origin;
  const shown = url.startsWith(`${origin}/`) ? url.slice(origin?.length) : url;
  return Object.assign(link(url), { textContent: shown, title: url });
}

/** @param {string[]} urls */
function fileNames(urls) {
  return h("span", { title: urls.join("\n") }, urls.map(fileName).join(", "));
}

export const PAGE_COLUMNS = [
  column("loc", "columnLoc", 400, address, { grow: 3 }),
  column("times_listed", "columnTimes", 105, (row) => number(row.times_listed ?? 1), NUMERIC),
  column("status", "columnStatus", 110, status),
  column("redirect", "columnRedirect", 150, (row) => row.redirect && relative(row.redirect, row.loc), {
    grow: 1,
  }),
  column("noindex", "columnNoindex", 80, (row) => row.noindex !== null && t(row.noindex ? "yes" : "no")),
  column(
    "canonical",
    "columnCanonical",
    150,
    ({ canonical, loc }) => (canonical === loc ? t("sameAddress") : canonical && relative(canonical, loc)),
    { grow: 1 },
  ),
  lastmod,
  column("changefreq", "columnChangefreq", 145, (row) => row.changefreq),
  column("priority", "columnPriority", 78, (row) => row.priority, NUMERIC),
  column("images", "columnImages", 78, (row) => unlessNone(row.images), NUMERIC),
  column("alternates", "columnAlternates", 96, (row) => unlessNone(row.alternates), NUMERIC),
  column("videos", "columnVideos", 76, (row) => unlessNone(row.videos), NUMERIC),
  column("sitemap", "columnSitemap", 175, ({ sitemap, sitemaps }) => fileNames(sitemaps ?? [sitemap ?? ""]), {
    grow: 1,
  }),
];

/**
 * The old value and the new, or the one that there is.
 * @param {string} field
 * @param {Key} label
 * @param {number} width
 */
function oldAndNew(field, label, width) {
  /** @param {TableRow} row */
  const draw = ({ change, values }) => {
    const [before, after] = ["old", "new"].map((side) => values?.[`${side}_${field}`] ?? "");
    const shown = (value = "") =>
      field === "sitemap" ? fileNames([value]) : value === "0" && field !== "priority" ? "" : value;
    if (change !== "changed" || before === after)
      return h("span", { className: "quiet" }, shown(after || before));
    // Two whole timestamps would not fit, and where the days differ they say enough.
    const days = [before, after].map((value = "") => /^\d{4}-\d\d-\d\d/.exec(value)?.[0] ?? value);
    const [from, to] = field === "lastmod" && days[0] !== days[1] ? days : [before, after];
    return h(
      "span",
      { title: `${before} → ${after}` },
      shown(from) || "–",
      " → ",
      h("strong", {}, shown(to) || "–"),
    );
  };
  return column(`new_${field}`, label, width, draw, field === "lastmod" ? { grow: 2 } : {});
}

export const CHANGE_COLUMNS = [
  column("change", "columnChange", 205, ({ change }) => change && changeLabel(change)),
  column("loc", "columnLoc", 330, address, { grow: 3 }),
  oldAndNew("lastmod", "columnLastmod", 205),
  oldAndNew("changefreq", "columnChangefreq", 145),
  oldAndNew("priority", "columnPriority", 90),
  oldAndNew("images", "columnImages", 78),
  oldAndNew("alternates", "columnAlternates", 96),
  oldAndNew("videos", "columnVideos", 76),
  oldAndNew("sitemap", "columnSitemap", 175),
];

/** @param {Model} model */
export function childColumns(model) {
  /** @param {TableRow} row */
  const tick = ({ child, loc }) => {
    if (!child || child.state === "skipped" || model.state.snapshot) return null;
    const box = h("input", {
      type: "checkbox",
      checked: model.ticked.has(child.id),
      ariaLabel: t("tick", loc),
    });
    box.onchange = () => {
      model.ticked[box.checked ? "add" : "delete"](child.id);
      model.emit("state");
    };
    return box;
  };
  /** @param {TableRow} row */
  const entries = ({ child }) =>
    child?.kind && counted(child.kind === "index" ? "sitemaps" : "urls", child.entries);
  /** @param {TableRow} row */
  const actions = ({ child }) => {
    if (!child) return null;
    const opens = child.state !== "skipped" && isWebAddress(child.url);
    return [
      opens && button(t("open"), () => goTo({ url: child.url, site: false }), "small"),
      remedy(model, child),
    ];
  };
  const fixed = { sortable: false };
  return [
    column("tick", "columnTick", 36, tick, { ...fixed, bare: true }),
    column("loc", "columnLoc", 320, address, { grow: 1 }),
    lastmod,
    column("state", "columnState", 110, ({ child }) => child && stateLabel(child), fixed),
    column("entries", "columnEntries", 110, entries, { ...fixed, ...NUMERIC }),
    column("action", "columnAction", 160, actions, { ...fixed, bare: true }),
    column("reason", "columnReason", 200, ({ child }) => child?.reason, {
      ...fixed,
      grow: 1,
      className: "quiet",
    }),
  ];
}
