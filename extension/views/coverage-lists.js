// The dialogs in which a list is chosen: its files or pasted addresses, and its column of addresses.
import { ask, h } from "../reader/dom.js";
import { dropTarget } from "../reader/drops.js";
import { t } from "../reader/text.js";

/** @param {(files: File[]) => unknown} add */
export function askForLists(add) {
  /** @param {File[]} files */
  const take = (files) => {
    chooser.closest("dialog")?.close();
    add(files);
  };
  const chooser = h("input", {
    type: "file",
    multiple: true,
    onchange: () => take([...(chooser.files ?? [])]),
  });
  const pasted = h("textarea", {
    rows: 6,
    required: true,
    spellcheck: false,
    placeholder: "https://example.com/page\n/another-page",
  });
  const fields = h(
    "div",
    { className: "stack" },
    h("div", { className: "quiet" }, t("coverageLead")),
    h("label", {}, t("coverageFile"), chooser),
    h("label", {}, t("coveragePaste"), pasted),
  );
  ask(
    { title: t("coverageAdd"), confirm: t("coverageAddPasted"), cancel: t("cancel") },
    () => add([new File([pasted.value], t("coveragePasted"))]),
    fields,
  );
  dropTarget(fields.closest("dialog") ?? fields, take);
}

/**
 * @param {string} problem why there is a choice
 * @param {string[]} columns
 * @param {(column: string) => unknown} choose
 */
export function askForColumn(problem, columns, choose) {
  const choice = h("select", {}, ...columns.map((value) => h("option", { value }, value)));
  ask(
    { title: t("coverageAdd"), confirm: t("coverageUseColumn"), cancel: t("cancel") },
    () => choose(choice.value),
    h("div", { className: "stack" }, h("div", {}, problem), h("label", {}, t("coverageColumn"), choice)),
  );
}
