// Scrolling through any number of rows. Elements stop at about 16 million pixels, so beyond that the
// scrollbar is scaled, while the wheel still moves by rows.
import { h } from "./dom.js";

const MAX_SCROLL = 8_000_000;

export class Scroller {
  /** Pixels from the first row, as if all rows were laid out. */
  offset = 0;
  spacer = h("div");
  #range = 0;
  #expected = 0;
  #element;
  #onMove;

  /**
   * @param {HTMLElement} element
   * @param {() => void} onMove
   */
  constructor(element, onMove) {
    this.#element = element;
    this.#onMove = onMove;
    element.addEventListener("scroll", () => this.#follow());
    element.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  /** @param {number} range how far the rows can move */
  resize(range) {
    this.#range = Math.max(range, 0);
    this.spacer.style.height = `${Math.min(this.#range, MAX_SCROLL)}px`;
    this.moveTo(this.offset);
  }

  /** @param {number} offset */
  moveTo(offset) {
    this.offset = Math.min(Math.max(offset, 0), this.#range);
    this.#element.scrollTop = this.offset / this.#scale;
    this.#expected = this.#element.scrollTop;
    this.#onMove();
  }

  get #scale() {
    return Math.max(this.#range / MAX_SCROLL, 1);
  }

  #follow() {
    const { scrollTop, scrollHeight, clientHeight } = this.#element;
    // A hidden element forgets its position, and moveTo's own scroll event is rounded.
    if (scrollTop === this.#expected || !clientHeight) return;
    this.#expected = scrollTop;
    const atEnd = scrollTop >= scrollHeight - clientHeight - 1;
    this.offset = atEnd ? this.#range : Math.min(scrollTop * this.#scale, this.#range);
    this.#onMove();
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    if (this.#scale === 1 || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    this.#element.scrollLeft += event.deltaX;
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PAGE ? this.#element.clientHeight : 1;
    this.moveTo(this.offset + event.deltaY * unit);
  }
}
