// Totals, the site's sections, and a histogram of dates. A section or a bar filters the table.
import { button, fill, h } from "../reader/dom.js";
import { complain } from "../reader/notices.js";
import { counted, number, t } from "../reader/text.js";
import { sidePanel } from "./panel.js";

/** @import { Bar, Overview, Section } from "../host/protocol.js" */
/** @import { Model } from "../reader/model.js" */
/** @import { Key } from "../reader/text.js" */
/** @import { Frame } from "./frame.js" */

const SECTIONS_SHOWN = 50;
const SINGLES_SHOWN = 12;

/**
 * @param {Model} model
 * @param {Overview} overview
 */
function totals(model, overview) {
  /** @type {Array<[Key, number]>} */
  const optional = [
    ["column_images", overview.images],
    ["column_alternates", overview.alternates],
    ["column_videos", overview.videos],
    ["totalNews", overview.news],
  ];
  /** @type {Array<[Key, number]>} */
  const figures = [
    ["totalUrls", overview.urls],
    ["totalUnique", overview.unique_urls],
    ["totalUndated", overview.undated],
    ["totalFiles", model.state.files],
    ...optional.filter(([, value]) => value),
  ];
  const items = figures.map(([label, value]) =>
    h("div", {}, h("dt", {}, t(label)), h("dd", {}, number(value))),
  );
  return h("dl", { className: "totals" }, ...items);
}

/**
 * @param {Model} model
 * @param {Bar[]} bars
 */
function histogram(model, bars) {
  if (!bars.length) return h("p", { className: "quiet" }, t("noDates"));
  const tallest = Math.max(...bars.map((bar) => bar.urls));
  const columns = bars.map(({ label, since, until, urls }) => {
    const name = t("bar", label, counted("urls", urls));
    const column = button("", () => model.filterPages({ since, until }));
    column.style.setProperty("--share", urls ? `max(2px, ${(100 * urls) / tallest}%)` : "0");
    return Object.assign(column, { ariaLabel: name, title: name, disabled: !urls });
  });
  const axis = h(
    "div",
    { className: "axis quiet" },
    h("span", {}, bars[0]?.label),
    h("span", {}, bars.at(-1)?.label),
  );
  return h("div", {}, h("div", { className: "histogram" }, ...columns), axis);
}

/**
 * @param {Model} model
 * @param {string | null} parent
 * @param {number} whole
 * @returns {Promise<HTMLElement>}
 */
async function sectionList(model, parent, whole) {
  const { rows: largest, total } = await model.host.call("sections", { parent, limit: SECTIONS_SHOWN });
  // A long run of single pages would bury the sections.
  const rows = total > SINGLES_SHOWN ? largest.filter((section) => section.urls > 1) : largest;
  // A lone host is opened at once.
  const items = await Promise.all(
    rows.map((section) => sectionItem(model, section, whole, parent === null && total === 1)),
  );
  const rest = total > rows.length && h("li", { className: "quiet" }, t("moreSections", total - rows.length));
  return h("ul", { className: "sections" }, ...items, rest);
}

/**
 * @param {Model} model
 * @param {Section} section
 * @param {number} whole
 * @param {boolean} open
 */
async function sectionItem(model, { path, urls, has_sections }, whole, open) {
  const below = h("div");
  const toggle = h("button", {
    type: "button",
    className: "toggle",
    ariaLabel: t("expand", path),
    ariaExpanded: "false",
  });
  async function flip() {
    const opening = toggle.ariaExpanded === "false";
    toggle.ariaExpanded = String(opening);
    fill(below, opening && (await sectionList(model, path, whole)));
  }
  toggle.onclick = () => flip().catch(complain);
  if (open && has_sections) await flip();
  const name = path.slice(Math.max(path.lastIndexOf("/"), 0)) || "/";
  const choose = h(
    "button",
    {
      type: "button",
      className: "section",
      title: path,
      onclick: () => model.filterPages({ section: path }),
    },
    h("span", {}, name),
    h("span", { className: "count" }, number(urls)),
  );
  choose.style.setProperty("--share", `${(100 * urls) / whole}%`);
  return h("li", {}, has_sections ? toggle : h("span"), choose, below);
}

/**
 * @param {Model} model
 * @param {Frame} frame
 */
export function install(model, frame) {
  sidePanel(model, frame, "overview", async () => {
    const [{ overview }, sections] = await Promise.all([
      model.host.call("overview", {}),
      sectionList(model, null, model.state.urls),
    ]);
    return [
      totals(model, overview),
      h("h2", {}, t("dates")),
      histogram(model, overview.dates),
      h("h2", {}, t("sections")),
      sections,
    ];
  });
}
