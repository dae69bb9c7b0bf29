// Elements, and lists so long that only the rows in sight exist.

const ROW_HEIGHT = 22;

/**
 * Text goes in as text, whatever it holds.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {string} className
 * @param {...(Node | string)} contents
 * @returns {HTMLElementTagNameMap[T]}
 */
export function element(tag, className, ...contents) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...contents);
  return made;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * The number in the `data-` attribute `name` of the nearest element that has one.
 * @param {Event} event
 * @param {string} name
 */
export function numberUnder({ target }, name) {
  const value = target instanceof Element ? target.closest(`[data-${name}]`)?.getAttribute(`data-${name}`) : null;
  return value ? Number(value) : undefined;
}

export class Rows {
  /**
   * @param {HTMLElement} viewport
   * @param {() => number} count
   * @param {(index: number) => HTMLElement} makeRow
   */
  constructor(viewport, count, makeRow) {
    this.viewport = viewport;
    this.count = count;
    this.makeRow = makeRow;
    this.holder = viewport.appendChild(element("div", "rows"));
    viewport.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(viewport);
  }

  get perPage() {
    return Math.floor(this.viewport.clientHeight / ROW_HEIGHT);
  }

  draw() {
    this.holder.style.height = `${this.count() * ROW_HEIGHT}px`;
    const first = Math.max(Math.floor(this.viewport.scrollTop / ROW_HEIGHT) - 4, 0);
    const length = Math.min(this.perPage + 10, this.count() - first);
    this.holder.replaceChildren(...Array.from({ length }, (_, step) => {
      const row = this.makeRow(first + step);
      row.style.top = `${(first + step) * ROW_HEIGHT}px`;
      return row;
    }));
  }

  /** Draws the rows, with the one at `index` in sight. @param {number} index */
  reveal(index) {
    this.holder.style.height = `${this.count() * ROW_HEIGHT}px`;
    const { scrollTop, clientHeight } = this.viewport;
    const top = index * ROW_HEIGHT;
    const nearest = Math.min(Math.max(scrollTop, top + 5 * ROW_HEIGHT - clientHeight), top - ROW_HEIGHT);
    // A step scrolls as little as it can, and a jump lands with room round it.
    this.viewport.scrollTop = Math.abs(nearest - scrollTop) > 2 * ROW_HEIGHT ? top - clientHeight / 3 : nearest;
    this.draw();
  }
}
