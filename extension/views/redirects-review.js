// Decisions about the map. The host keeps them; this sends them in order and moves on to the next row.
import { upload } from "../host/transfer.js";
import { complain, notify, task } from "../reader/notices.js";
import { counted, t } from "../reader/text.js";

/** @import { DecideRedirects, MapChanged } from "../host/protocol.js" */
/** @import { Model } from "../reader/model.js" */
/** @import { Frame } from "./frame.js" */

export class Review {
  /** @type {string[]} those of most old and new addresses, which need not be shown */
  origins = [];
  #queue = Promise.resolve();
  #model;
  #frame;

  /**
   * @param {Model} model
   * @param {Frame} frame
   */
  constructor(model, frame) {
    this.#model = model;
    this.#frame = frame;
  }

  /**
   * A key that is pressed early waits its turn, and so applies to the row that is selected by then.
   * @param {(row: number | undefined) => Promise<MapChanged | false>} send
   * @param {boolean} advance
   */
  #change(send, advance) {
    const run = async () => {
      const grid = this.#frame.grid;
      const [row, index] = [grid?.selected?.id, grid?.selectedIndex ?? 0];
      if (this.#model.kind !== "redirects" || !(await send(row))) return;
      await this.#model.refresh(true);
      // Under a filter the decided row has left, and the next one stands in its place.
      if (grid?.selectedIndex === index) grid.moveTo(index + Number(advance && grid.selected?.id === row));
    };
    this.#queue = this.#queue.then(run).catch(complain);
    return this.#queue;
  }

  /** @param {number | string} target the place of a candidate, or an address */
  choose(target) {
    return this.#change(async (row) => {
      const reply = row !== undefined && (await this.#model.host.call("choose_redirect", { row, target }));
      return reply && reply.rows > 0 && reply;
    }, true);
  }

  /** @param {"accept" | "gone" | "reset"} action for the selected row */
  decide(action) {
    return this.#change(
      async (row) => row !== undefined && this.#model.host.call("decide_redirects", { action, row }),
      action !== "reset",
    );
  }

  /** @param {Omit<DecideRedirects, "id" | "type">} request */
  async #several(request) {
    const reply = await this.#model.host.call("decide_redirects", request);
    notify(counted(request.action === "undo" ? "redirectsUndone" : "redirectsChanged", reply.rows));
    return reply;
  }

  acceptPattern() {
    return this.#change(async (like) => like !== undefined && this.#several({ action: "accept", like }), false);
  }

  /** @param {"accept" | "gone" | "reset"} action for every row that the filters show */
  decideShown(action) {
    return this.#change(async () => this.#several({ action, view: (await this.#model.currentTable())?.view }), false);
  }

  undo() {
    return this.#change(() => this.#several({ action: "undo" }), false);
  }

  /** @param {File} file the map, as a spreadsheet has saved it */
  merge(file) {
    const { host } = this.#model;
    return task(t("redirectsOpening"), async (work) => {
      await upload(host, file, work.signal);
      const { rows, notes } = await host.call("merge_redirects", { name: file.name }, work);
      await this.#model.refresh(true);
      notify([counted("redirectsChanged", rows), ...notes].join(" "), notes.length ? "warning" : "done");
    });
  }
}
