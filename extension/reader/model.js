// The state of one open sitemap. Views change it through its methods and listen for its events.
import metadata from "../host/metadata.json" with { type: "json" };
import { complain } from "./notices.js";
import { PAGE } from "./row-cache.js";

/** @import { Host } from "../host/port.js" */
/** @import { Compared, Filters, Groups, Load, LoadState, Table } from "../host/protocol.js" */
/** @typedef {string} Tab the name of a view in workspace.js */
/** @typedef {Omit<Load, "id" | "type">} WhatToLoad */
/** @typedef {{ file: number, line: number, near?: string | null }} Place */

/**
 * @typedef {object} Events
 * @property {undefined} state the files, or whether they are loading
 * @property {undefined} filters
 * @property {{ stay: boolean, offset: number }} table
 * @property {Tab} tab
 * @property {Place} source
 * @property {number} details the id of a row
 * @property {number | null} moved the id of the row that the keyboard has reached
 * @property {string} rule
 * @property {string} compare the name of a snapshot to compare with
 */

export class Model {
  /** @type {Filters} */
  filters = {};
  /** @type {Table | null} */
  table = null;
  /** @type {AbortController | null} */
  loading = null;
  /** @type {Set<number>} the files ticked in an index */
  ticked = new Set();
  /** @type {WhatToLoad[]} what the user has asked for */
  loads = [];
  /** @type {Compared | null} while it is set, the table shows this comparison */
  comparison = null;
  /** Where the table is scrolled to, so that a refresh can bring those rows along. */
  firstRow = () => 0;
  /** Settles when no load is running or waiting. */
  loaded = Promise.resolve();
  #events = new EventTarget();
  /** @type {AbortController | null} */
  #query = null;
  #settled = Promise.resolve();
  #outdated = false;
  /** @type {{ revision: number, groups: Promise<Groups> } | null} */
  #audit = null;

  /**
   * @param {Host} host
   * @param {LoadState} state
   */
  constructor(host, state) {
    this.host = host;
    this.state = state;
    /** The table shows the source's own entries, not the pages of all files. */
    this.own = state.is_index && !state.snapshot;
  }

  /**
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {(detail: Events[Name]) => unknown} listener
   */
  on(name, listener) {
    this.#events.addEventListener(name, (event) => listener(/** @type {CustomEvent} */ (event).detail));
  }

  /**
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {Events[Name]} [detail]
   */
  emit(name, detail) {
    this.#events.dispatchEvent(new CustomEvent(name, { detail }));
  }

  /** Whether children have been asked for at all. A snapshot comes with its own. */
  get walked() {
    return this.loads.length > 0 || this.state.snapshot !== null;
  }

  /** Whether rows that belong in the table are missing from it. */
  get incomplete() {
    if (this.comparison) return !(this.comparison.old.complete && this.comparison.new.complete);
    const { root, gaps, unloaded, pending } = this.state;
    return this.own ? ["truncated", "failed"].includes(root.state) : gaps + unloaded + pending > 0;
  }

  /** @param {Filters} changes */
  filter(changes) {
    this.filters = { ...this.filters, ...changes };
    this.emit("filters");
    return this.refresh(false);
  }

  /**
   * Filter the pages of all files, whatever the table showed before.
   * @param {Filters} changes
   */
  filterPages(changes) {
    this.own = false;
    this.emit("state");
    return this.filter(changes);
  }

  /** @param {Compared | null} comparison */
  showChanges(comparison) {
    if (!comparison && !this.comparison) return;
    this.comparison = comparison;
    this.emit("state");
    this.filter({ change: null, sort: null });
  }

  showIndex() {
    this.own = true;
    this.emit("state");
    return this.clearFilters({ sort: null });
  }

  /** @param {Filters} [more] */
  clearFilters(more) {
    // Merging duplicates hides no address.
    const cleared = Object.keys(metadata.filters).filter((name) => name !== "unique");
    return this.filter({ ...Object.fromEntries(cleared.map((name) => [name, null])), ...more });
  }

  /**
   * Asks for the table anew. An older request is cancelled, and its reply ignored should it still come.
   * @param {boolean} stay
   */
  refresh(stay) {
    this.#query?.abort();
    const query = new AbortController();
    this.#query = query;
    this.#outdated = false;
    const offset = stay ? Math.max(this.firstRow() - 20, 0) : 0;
    const compared = this.comparison !== null;
    // A filter that does not apply waits for the table to which it does.
    const filters = {
      ...this.filters,
      ...(compared || this.own ? { rule: null, status: null, unique: false } : {}),
    };
    if (filters.sort === "times_listed" && !filters.unique) filters.sort = null;
    const request = { own: this.own, compared, filters, offset, limit: PAGE };
    this.#settled = this.host
      .call("view", request, { signal: query.signal })
      .then((table) => {
        if (query !== this.#query) return;
        this.table = table;
        this.emit("table", { stay, offset });
      })
      .catch(complain)
      .finally(() => {
        if (query !== this.#query) return;
        this.#query = null;
        if (this.#outdated) this.refresh(true);
      });
    return this.#settled;
  }

  /** The rows have changed: refresh, but never at the cost of what the user has just typed. */
  update() {
    if (this.#query) this.#outdated = true;
    else this.refresh(true);
  }

  /** The table for the filters as they are now, even if the last keystroke is still under way. */
  async currentTable() {
    // While files arrive, one refresh follows another, and any that began after the keystroke will do.
    for (let waits = 0; this.#query && (waits < 2 || !this.loading); waits++) await this.#settled;
    return this.table;
  }

  /** @param {LoadState} state */
  #take(state) {
    const changed = this.own || state.urls !== this.state.urls || !this.loading;
    this.state = state;
    this.emit("state");
    if (changed) this.update();
  }

  /**
   * One load runs at a time; a further one waits for it.
   * @param {WhatToLoad} [what] by default, all that is not loaded yet
   */
  load(what = {}) {
    this.loads.push(what);
    this.loaded = this.loaded.then(async () => {
      this.loading = new AbortController();
      this.emit("state");
      const state = await this.host
        .call("load", what, {
          signal: this.loading.signal,
          onProgress: (progress) => progress.event === "state" && this.#take(progress),
        })
        .catch(complain);
      this.loading = null;
      this.#take(state ?? this.state);
    });
    return this.loaded;
  }

  /** For work on all URLs: loads an index's children, unless the user has chosen among them. */
  whole() {
    return this.walked || !this.state.is_index ? this.loaded : this.load();
  }

  /** Audits the files loaded so far, once for each state of them. */
  audit() {
    const { revision } = this.state;
    if (this.#audit?.revision !== revision) {
      const groups = this.host.call("check", {});
      this.#audit = { revision, groups };
      groups.then(
        () => this.update(),
        () => {
          this.#audit = null;
        },
      );
    }
    return this.#audit.groups;
  }
}
