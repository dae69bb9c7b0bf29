// The structure, as a tree.

import { ancestry, contains, root } from "./model.js";
import { Rows, byId, element, numberUnder } from "./widgets.js";

/** @import { Part, Span } from "./model.js" */
/** @import { Actions } from "./main.js" */

/** @type {(part: Part) => Span | undefined} */
const mainSpan = ({ spans }) => spans.findLast((it) => !["length", "terminator", "offset"].includes(it.kind));

/**
 * A line about a part that is folded, from the first things in it.
 * @param {Part} part
 */
function preview({ children }) {
  const said = children.slice(0, 6).map((child) => {
    const span = child.children.length > 0 ? undefined : mainSpan(child);
    const needsName = !child.name.startsWith("[") && !["text", "bytes"].includes(span?.kind ?? "");
    return span?.kind !== "count" && span && (needsName ? `${child.name} ${span.said}` : span.said);
  });
  return said.filter(Boolean).join(", ") + (children.length > 6 && said.some(Boolean) ? ", \u2026" : "");
}

/**
 * What `span` says, as a link if it leads somewhere.
 * @param {Span} span
 */
export function saying({ kind, said, target }) {
  return element("span", `said ${kind}${target ? " link" : ""}`, said);
}

export class Tree {
  /** @type {Part[]} */
  shown = [];
  selected = root;

  /** @param {Actions} actions */
  constructor(actions) {
    this.actions = actions;
    this.element = byId("tree");
    this.rows = new Rows(this.element, () => this.shown.length, (index) => this.row(index));
    this.element.addEventListener("click", (event) => this.click(event));
    this.element.addEventListener("keydown", (event) => this.press(event));
    this.element.addEventListener("mouseover", (event) => actions.hover(this.shown[numberUnder(event, "row") ?? -1]));
    this.element.addEventListener("mouseleave", () => actions.hover(undefined));
  }

  /** @param {number} index */
  row(index) {
    const part = this.shown[index];
    const spans = [mainSpan(part), part.spans.find((span) => span.target)].filter((it) => it !== undefined);
    const summary = part.label || (part.isOpen ? "" : preview(part));
    const row = element(
      "div",
      `row${part.isFaulty ? " faulty" : ""}`,
      element("span", "fold"),
      element("span", "name", part.name),
      ...spans.map(saying),
      ...part.findings.map(({ rule }) => element("span", "rule", rule)),
      element("span", "said", summary),
    );
    Object.assign(row, { id: `part${part.id}`, role: "treeitem", ariaLevel: part.depth + 1, ariaSelected: part === this.selected });
    if (part.children.length > 0) row.ariaExpanded = String(part.isOpen);
    row.dataset.row = String(index);
    row.style.setProperty("--depth", String(part.depth));
    return row;
  }

  /** Selects `part`, and unfolds the way to it. @param {Part} part */
  show(part) {
    ancestry(part).slice(1).forEach((it) => (it.isOpen = true));
    /** @type {(it: Part) => Part[]} */
    const unfolded = (it) => [it, ...(it.isOpen ? it.children.flatMap(unfolded) : [])];
    [this.shown, this.selected] = [unfolded(root), part];
    this.rows.reveal(this.shown.indexOf(part));
    this.element.setAttribute("aria-activedescendant", `part${part.id}`);
  }

  /** Marks the innermost row that has `part` in it. @param {Part | undefined} part */
  mark(part) {
    const index = this.shown.findLastIndex((it) => contains(it, part));
    for (const row of this.rows.holder.children) row.classList.toggle("hovered", row.getAttribute("data-row") === String(index));
  }

  /** @param {MouseEvent} event */
  click(event) {
    const part = this.shown[numberUnder(event, "row") ?? -1];
    const isOn = (/** @type {string} */ selector) => event.target instanceof Element && event.target.matches(selector);
    if (!part) return;
    if (isOn(".link")) return this.actions.follow(part);
    part.isOpen = isOn(".fold") || part === this.selected ? !part.isOpen : true;
    this.actions.choose(part);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const [part, index, page] = [this.selected, this.shown.indexOf(this.selected), this.rows.perPage];
    /** @type {(row: number) => void} */
    const go = (row) => this.actions.choose(this.shown[Math.min(Math.max(row, 0), this.shown.length - 1)]);
    /** @type {(isOpen: boolean) => void} */
    const fold = (isOpen) => {
      part.isOpen = isOpen;
      this.actions.choose(part);
    };
    const isOpen = part.isOpen && part.children.length > 0;
    /** @type {Record<string, (() => void) | undefined>} */
    const keys = {
      ArrowDown: () => go(index + 1),
      ArrowUp: () => go(index - 1),
      PageDown: () => go(index + page),
      PageUp: () => go(index - page),
      Home: () => go(0),
      End: () => go(Infinity),
      ArrowRight: () => (isOpen ? go(index + 1) : fold(true)),
      ArrowLeft: () => (isOpen ? fold(false) : this.actions.choose(part.parent ?? part)),
      Enter: () => (part.spans.some((span) => span.target) ? this.actions.follow(part) : fold(!isOpen)),
    };
    if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    keys[event.key]?.();
  }
}
