// The bytes of one file at a time, and what the page leaves out of it.

import { contains, data, files, shortName, spanAt } from "./model.js";
import { Rows, byId, element, numberUnder } from "./widgets.js";

/** @import { Part, StoredFile } from "./model.js" */
/** @import { Actions } from "./main.js" */

const ROW_BYTES = 16;

/** @type {(number: number, digits: number) => string} */
export const inHex = (number, digits) => number.toString(16).padStart(digits, "0");

/** @type {(number: number) => string} */
const grouped = (number) => number.toLocaleString("en");

export class Bytes {
  /** @type {StoredFile | undefined} */
  file = files[0];
  cursor = 0;
  /** @type {Part | undefined} */
  selected;

  /** @param {Actions} actions */
  constructor(actions) {
    this.actions = actions;
    const pane = byId("bytes");
    this.rows = new Rows(pane, () => Math.ceil((this.file?.bytes.length ?? 0) / ROW_BYTES), (index) => this.row(index));
    const isShared = (/** @type {StoredFile} */ file) => files.some((it) => it !== file && shortName(it) === shortName(file));
    this.tabs = files.map((file) => {
      const isFaulty = data.findings.some((it) => it.file === file.name);
      const tab = element("button", isFaulty ? "faulty" : "", isShared(file) ? file.name : shortName(file));
      tab.addEventListener("click", () => actions.point(file, file.start));
      return byId("files").appendChild(tab);
    });
    pane.addEventListener("click", (event) => this.point(numberUnder(event, "offset")));
    pane.addEventListener("keydown", (event) => this.press(event));
    pane.addEventListener("mouseover", (event) => actions.hover(this.partAt(numberUnder(event, "offset"))));
    pane.addEventListener("mouseleave", () => actions.hover(undefined));
  }

  /** @param {number | undefined} offset */
  partAt(offset) {
    return this.file && offset !== undefined ? spanAt(this.file, offset)?.part : undefined;
  }

  /** @param {number | undefined} offset */
  point(offset) {
    if (this.file && offset !== undefined) this.actions.point(this.file, offset);
  }

  /** @param {number} index */
  row(index) {
    const file = /** @type {StoredFile} */ (this.file);
    const [start, bytes] = [file.start + index * ROW_BYTES, file.bytes.slice(index * ROW_BYTES, (index + 1) * ROW_BYTES)];
    /** @type {(form: string, step: number, text: string) => HTMLElement} */
    const cell = (form, step, text) => {
      const [offset, span] = [start + step, spanAt(file, start + step)];
      const made = element("span", `cell ${form} ${span?.kind ?? "unread"}`, text);
      made.classList.toggle("first", span?.offset === offset);
      made.classList.toggle("chosen", contains(this.selected, span?.part));
      made.classList.toggle("cursor", offset === this.cursor);
      made.classList.toggle("faulty", data.findings.some((it) => it.file === file.name && it.offset === offset));
      made.dataset.offset = String(offset);
      return made;
    };
    const pairs = bytes.map((byte, step) => cell("pair", step, inHex(byte, 2)));
    const gaps = Array.from({ length: ROW_BYTES - bytes.length }, () => element("span", "cell pair"));
    const letters = bytes.map((byte, step) => cell("letter", step, byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : "\u00b7"));
    return element("div", "row", element("span", "address", inHex(start, 8)), ...pairs, ...gaps, element("span", "letters", ...letters));
  }

  /**
   * Goes to `offset` of `file`, and highlights the bytes of `part`.
   * @param {StoredFile} file
   * @param {number} offset
   * @param {Part | undefined} part
   */
  show(file, offset, part) {
    [this.file, this.cursor, this.selected] = [file, offset, part];
    this.tabs.forEach((tab, index) => (tab.ariaPressed = String(files[index] === file)));
    this.tabs[files.indexOf(file)].scrollIntoView({ block: "nearest", inline: "nearest" });
    this.rows.reveal(Math.floor((offset - file.start) / ROW_BYTES));
    this.sayWhatIsLeftOut(file);
  }

  /** @param {StoredFile} file */
  sayWhatIsLeftOut({ start, bytes, size, command }) {
    const isPartial = bytes.length < size;
    const part = `This page has bytes ${grouped(start)} to ${grouped(start + bytes.length - 1)} of ${grouped(size)}. `;
    const cut = "It is full, and leaves out what is read after the last of its parts. ";
    const advice = ["For other bytes: ", element("code", "", `${command} --at OFFSET --html OUT`)];
    byId("left-out").replaceChildren(...(isPartial || data.isCutShort ? [isPartial ? part : "", data.isCutShort ? cut : "", ...advice] : []));
  }

  /** @param {Part | undefined} part */
  mark(part) {
    for (const cell of this.rows.holder.querySelectorAll("[data-offset]")) {
      cell.classList.toggle("hovered", contains(part, this.partAt(Number(cell.getAttribute("data-offset")))));
    }
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const page = ROW_BYTES * this.rows.perPage;
    /** @type {Record<string, number | undefined>} */
    const steps = {
      ArrowLeft: -1, ArrowRight: 1, ArrowUp: -ROW_BYTES, ArrowDown: ROW_BYTES,
      PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity,
    };
    const [step, part] = [steps[event.key], this.partAt(this.cursor)];
    if (event.key === "Enter" && part) return this.actions.follow(part);
    if (!step || !this.file || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const { start, bytes } = this.file;
    this.point(Math.max(Math.min(this.cursor + step, start + bytes.length - 1), start));
  }
}
