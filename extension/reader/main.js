// The reader's way in: from an address, a file or pasted text to the right screen.
import { Host, HostError } from "../host/port.js";
import { upload } from "../host/transfer.js";
import { takeApproval, withoutCredentials } from "../opening/approval.js";
import { header } from "../views/header.js";
import { askScreen, failedScreen, loadingScreen, troubleScreen } from "../views/screens.js";
import { acceptDrops, startScreen } from "../views/start.js";
import { workspace } from "../views/workspace.js";
import { fileName, fill, h } from "./dom.js";
import { Model } from "./model.js";
import { notices } from "./notices.js";
import { resume } from "./resume.js";
import { LANGUAGE, t } from "./text.js";

/** @import { Target } from "../opening/approval.js" */
/** @import { Local } from "../views/start.js" */

/** @type {Host | null} */
let host = null;

/**
 * @param {Target | Local | null} source
 * @param {HTMLElement} content
 * @param {Model} [model]
 */
function show(source, content, model) {
  const name = source && ("url" in source ? fileName(source.url) : source.label);
  document.title = name ? t("title", name) : t("appName");
  fill(document.body, header(source, model), h("main", {}, content), notices);
}

/** @param {Target | Local} source */
async function read(source) {
  host?.close();
  fill(notices);
  const retry = () => read(source);
  const own = new Host((trouble, said) => show(source, troubleScreen(trouble, said, retry)));
  host = own;
  const controller = new AbortController();
  const { signal } = controller;
  show(
    source,
    loadingScreen(source, () => controller.abort()),
  );
  try {
    await own.greet();
    if ("content" in source) await upload(own, source.content, signal);
    const what = "url" in source ? { url: source.url, site: source.site } : { name: source.name };
    const state = await own.call("open", { ...what, relay: true }, { signal });
    if (state.root.kind === null) {
      show(source, failedScreen(source, state.root.reason ?? "", state.root.cause, retry));
      return;
    }
    const model = new Model(own, state);
    show(source, workspace(model, "url" in source ? source.page : undefined), model);
    await ("url" in source ? resume(model) : model.refresh(false));
  } catch (error) {
    if (error instanceof HostError) {
      if (error.code !== "gone") show(source, failedScreen(source, error.message, error.code, retry));
    } else {
      const reason = "label" in source ? t("fileUnreadable", source.label) : String(error);
      show(source, failedScreen(source, reason, null, retry));
    }
  }
}

/** @param {Local} source */
function readLocal(source) {
  // A reload then leads to the start page, not to an address that is no longer shown.
  history.replaceState(null, "", location.pathname);
  return read(source);
}

document.documentElement.lang = LANGUAGE;
acceptDrops(readLocal);
// A page from the back-forward cache has lost its port.
addEventListener("pageshow", (event) => event.persisted && location.reload());

const url = withoutCredentials(new URLSearchParams(location.search).get("url") ?? "");
const approved = url && (await takeApproval(url));
if (approved) read({ url: approved.url, site: approved.site, page: approved.page });
else if (!url) show(null, startScreen(readLocal));
else {
  const confirm = () => {
    history.replaceState({ url }, "");
    location.reload();
  };
  show(null, askScreen(url, confirm));
}
