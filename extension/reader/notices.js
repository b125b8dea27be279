// Confirmations, errors and running tasks, in a corner of the page.
import { isQuiet } from "../host/port.js";
import { button, fill, h, iconButton } from "./dom.js";
import { t } from "./text.js";

const SHOWN_MS = 8000;
export const notices = h("div", { className: "notices", ariaLive: "polite" });

/**
 * @param {string} message
 * @param {"done" | "warning" | "error"} [tone] only what is simply done goes away by itself
 */
export function notify(message, tone = "done") {
  for (const old of notices.querySelectorAll(".notice:not(.task)")) old.remove();
  const notice = h("div", { className: `notice ${tone}` });
  notices.append(
    fill(
      notice,
      h("span", {}, message),
      iconButton("×", t("dismiss"), () => notice.remove()),
    ),
  );
  if (tone === "done") setTimeout(() => notice.remove(), SHOWN_MS);
}

/** @param {unknown} error */
export function complain(error) {
  if (!isQuiet(error)) notify(error instanceof Error ? error.message : String(error), "error");
}

/**
 * Runs work that shows its progress and can be cancelled.
 * @param {string} label
 * @param {(signal: AbortSignal, update: (label: string, share?: number) => void) => Promise<void>} work
 */
export async function task(label, work) {
  const controller = new AbortController();
  const [text, bar] = [h("span", {}, label), h("progress", { ariaLabel: label })];
  const cancel = button(t("cancel"), () => controller.abort());
  const notice = h("div", { className: "notice task", ariaLive: "off" }, text, bar, cancel);
  notices.append(notice);
  try {
    await work(controller.signal, (label, share) => {
      text.textContent = label;
      if (share) bar.value = share;
    });
  } catch (error) {
    if (controller.signal.aborted) notify(t("cancelled"));
    else complain(error);
  } finally {
    notice.remove();
  }
}
