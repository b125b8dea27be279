// The few pages of rows around what is on screen. Its size does not depend on the number of rows.

/**
 * @template Row
 * @typedef {object} RowSource
 * @property {number} total
 * @property {(offset: number, limit: number) => Promise<Row[]>} fetch may give fewer rows than asked for
 * @property {{ offset: number, rows: Row[] }} [known]
 */

export const PAGE = 100;
const KEPT_ROWS = 20 * PAGE;

/** @template Row */
export class RowCache {
  /** @type {Map<number, Row>} */
  #rows = new Map();
  #wanted = { first: 0, after: 0 };
  #fetching = false;
  #source;
  #onArrival;
  #onError;

  /**
   * @param {RowSource<Row>} source
   * @param {() => void} onArrival
   * @param {(error: unknown) => void} onError
   */
  constructor(source, onArrival, onError) {
    this.#source = source;
    this.#onArrival = onArrival;
    this.#onError = onError;
    this.total = source.total;
    if (source.known) this.#store(source.known.offset, source.known.rows);
  }

  /** @param {number} index */
  get(index) {
    return this.#rows.get(index);
  }

  /**
   * One request at a time, for whatever is on screen by then: dragging the scrollbar queues nothing.
   * @param {number} first
   * @param {number} after
   */
  async want(first, after) {
    this.#wanted = { first, after };
    if (this.#fetching) return;
    this.#fetching = true;
    try {
      for (let missing = this.#missing(); missing !== null; missing = this.#missing()) {
        const page = missing - (missing % PAGE);
        const offset = this.#rows.has(page) ? missing : page;
        const rows = await this.#source.fetch(offset, PAGE);
        if (!rows.length) break;
        this.#store(offset, rows);
        this.#onArrival();
      }
    } catch (error) {
      this.#onError(error);
    } finally {
      this.#fetching = false;
    }
  }

  #missing() {
    const { first, after } = this.#wanted;
    // The rows on screen first, then a few on either side.
    for (const [from, to] of /** @type {const} */ ([
      [first, after + 20],
      [first - 20, first],
    ])) {
      for (let index = Math.max(from, 0); index < Math.min(to, this.total); index++) {
        if (!this.#rows.has(index)) return index;
      }
    }
    return null;
  }

  /**
   * @param {number} offset
   * @param {Row[]} rows
   */
  #store(offset, rows) {
    for (const [place, row] of rows.entries()) this.#rows.set(offset + place, row);
    for (const index of this.#rows.keys()) {
      if (this.#rows.size <= KEPT_ROWS) break;
      this.#rows.delete(index);
    }
  }
}
