// Says what is missing from the table, what was repaired, and what the browser fetched.
import { button, fill, h } from "../reader/dom.js";
import { counted, t, time } from "../reader/text.js";

/** @import { Child } from "../reader/dom.js" */
/** @import { Model } from "../reader/model.js" */

/**
 * @param {"warning" | "note"} tone
 * @param {string} text
 * @param {Child[]} actions
 */
export function banner(tone, text, ...actions) {
  return h(
    "div",
    { className: `banner ${tone}` },
    h("span", { className: `sign ${tone}` }),
    h("span", {}, text),
    ...actions,
  );
}

/** @param {Model} model */
function mismatch({ host }) {
  const [ours, theirs = ours] = [chrome.runtime.getManifest().version, host.greeting?.version];
  const order = ours.localeCompare(theirs, "en", { numeric: true });
  return order !== 0 && banner("note", t(order > 0 ? "hostOlder" : "hostNewer", ours, theirs));
}

/** @param {Model} model */
export function banners(model) {
  const list = h("div", { className: "banners", ariaLive: "polite" });
  model.on("state", () => {
    const { root, summary, gaps, unloaded, retryable, repaired, remarks, via_browser, blocked_hosts, files } =
      model.state;
    const { snapshot } = model.state;
    const settled = !model.loading;
    const rootIsGap = root.state === "truncated" || root.state === "failed";
    const hasGaps = settled && (rootIsGap || (model.walked && gaps + unloaded > 0));
    const showFiles = () => button(t("showFiles"), () => model.emit("tab", "files"), "small");
    const showRepairs = () => {
      model.emit("tab", "findings");
      model.emit("rule", "malformed-xml");
    };
    const [host] = blocked_hosts;
    // With one file, its own words say more than a count.
    const single = files === 1 ? root.reason : null;
    fill(
      list,
      mismatch(model),
      snapshot !== null && root.fetched_at && banner("note", t("snapshotTaken", time(root.fetched_at))),
      hasGaps &&
        banner(
          "warning",
          rootIsGap ? `${summary}. ${root.reason}` : summary,
          rootIsGap && !snapshot && root.final_url && button(t("retry"), () => location.reload(), "small"),
          !rootIsGap && retryable > 0 && button(t("retry"), () => model.load({ retry: true }), "small"),
          unloaded > 0 && button(t("loadRest"), () => model.load(), "small"),
          host &&
            !model.own &&
            button(t("allowNamed", host), () => model.load({ allow_host: host }), "small"),
          showFiles(),
        ),
      settled &&
        repaired > 0 &&
        !(single && rootIsGap) &&
        banner(
          "note",
          single ?? counted("repaired", repaired),
          button(t("showRepairs"), showRepairs, "small"),
        ),
      settled &&
        remarks > 0 &&
        (remarks === 1 && root.state === "read" && root.reason
          ? banner("note", root.reason)
          : banner("note", counted("remarks", remarks), showFiles())),
      via_browser > 0 && banner("note", counted("viaBrowser", via_browser)),
    );
  });
  return list;
}
