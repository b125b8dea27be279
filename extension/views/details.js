// One row in full. Images and videos are shown as their addresses: nothing remote is loaded.
import { button, fileName, fill, h, iconButton, link } from "../reader/dom.js";
import { complain } from "../reader/notices.js";
import { number, t } from "../reader/text.js";
import { findingItem } from "./findings.js";
import { severityLabel } from "./labels.js";

/** @import { RowDetails } from "../host/protocol.js" */
/** @import { Child } from "../reader/dom.js" */
/** @import { Model } from "../reader/model.js" */
/** @import { Key } from "../reader/text.js" */

/** @param {Array<[string, string | string[] | null]>} pairs */
function facts(pairs) {
  const rows = pairs.flatMap(([name, value]) =>
    value === null
      ? []
      : [h("dt", {}, name.replaceAll("_", " ")), h("dd", {}, link([value].flat().join(", ")))],
  );
  return h("dl", { className: "facts" }, ...rows);
}

/**
 * @param {Key} title
 * @param {number} count
 * @param {Child[]} content
 */
function part(title, count, ...content) {
  return (
    count > 0 &&
    h("section", {}, h("h3", {}, t(title), " ", h("span", { className: "count" }, number(count))), ...content)
  );
}

/**
 * @param {Model} model
 * @param {RowDetails} reply
 * @param {HTMLElement} findings
 */
function content(model, { details, shortened, rows }, findings) {
  const { loc, images, alternates, videos, news } = details;
  const places = rows.map(({ file, sitemap, line }) => {
    const show = button(
      t("atLine", fileName(sitemap), line),
      () => model.emit("source", { file, line, near: loc }),
      "finding place",
    );
    return Object.assign(show, { title: sitemap });
  });
  return [
    h("p", { className: "loc" }, link(loc)),
    facts([
      [t("column_lastmod"), details.lastmod],
      [t("column_changefreq"), details.changefreq],
      [t("column_priority"), details.priority],
    ]),
    h("section", {}, h("h3", {}, t("tabFindings")), findings),
    part("listedIn", rows.length, ...places),
    part("column_images", images.length, ...images.map((image) => facts(Object.entries(image)))),
    part(
      "column_alternates",
      alternates.length,
      facts(alternates.map(({ hreflang, href }) => [hreflang, href])),
    ),
    part("column_videos", videos.length, ...videos.map((video) => facts(Object.entries(video)))),
    part("news", news ? 1 : 0, facts(Object.entries(news ?? {}))),
    shortened && h("p", { className: "quiet" }, t("shortened")),
  ];
}

/** @param {Model} model */
export function detailsPanel(model) {
  const body = h("div");
  const panel = h("aside", {
    className: "panel details",
    ariaLabel: t("details"),
    hidden: true,
    tabIndex: 0,
  });
  let request = new AbortController();
  const close = () => {
    request.abort();
    // The keyboard goes back to where it came from.
    if (panel.contains(document.activeElement))
      document.querySelector(".table")?.querySelector("div")?.focus();
    panel.hidden = true;
  };
  fill(panel, h("h2", {}, t("details"), iconButton("×", t("close"), close)), body);

  /** @param {number} row */
  async function show(row) {
    request.abort();
    request = new AbortController();
    const { signal } = request;
    const reply = await model.host.call("details", { row }, { signal });
    if (signal.aborted) return;
    const findings = h(
      "div",
      {},
      h("p", { className: "quiet" }, t(model.loading ? "waitForLoad" : "checking")),
    );
    fill(body, ...content(model, reply, findings));
    panel.hidden = false;
    await model.loaded;
    await model.audit();
    const { rows } = await model.host.call("findings", { row }, { signal });
    const items = rows.map((finding) =>
      h(
        "div",
        {},
        severityLabel(finding.severity),
        " ",
        h("code", {}, finding.rule),
        findingItem(model, finding, false),
        h("p", { className: "quiet" }, finding.fix),
      ),
    );
    fill(findings, ...items, !rows.length && h("p", { className: "quiet" }, t("noRowFindings")));
  }

  model.on("details", (row) => show(row).catch(complain));
  model.on("moved", (row) => !panel.hidden && row !== null && show(row).catch(complain));
  model.on("table", () => (model.table?.listing || model.comparison) && close());
  addEventListener("keydown", (event) => event.key === "Escape" && close());
  return panel;
}
