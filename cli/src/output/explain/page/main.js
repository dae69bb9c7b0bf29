// Joins the panes: what is chosen in one is shown in all.

import { Bytes } from "./bytes.js";
import { describeGap, describePart } from "./details.js";
import { data, fileNamed, files, firstSpan, root, spanAt } from "./model.js";
import { Tree } from "./tree.js";
import { byId, element } from "./widgets.js";

/** @import { Finding, Part, Place, StoredFile } from "./model.js" */

/**
 * @typedef {object} Actions
 * @property {(part: Part) => void} choose Selects a part, and goes to its first byte.
 * @property {(file: StoredFile, offset: number, part?: Part) => void} point Goes to a byte, and selects its part.
 * @property {(part: Part) => void} follow Goes to where the offset in a part leads.
 * @property {(part: Part | undefined) => void} hover
 */

/** @type {Actions} */
const actions = {
  choose(part) {
    const span = firstSpan(part);
    tree.show(part);
    // A bit field has no bytes of its own, so those of its word light up.
    const lit = span && span.part.depth < part.depth ? span.part : part;
    if (span) hexPane.show(span.file, Math.max(span.offset, span.file.start), lit);
    describePart(part, () => actions.follow(part));
  },
  point(file, offset, part = spanAt(file, offset)?.part) {
    hexPane.show(file, offset, part);
    if (!part) return explainGap([file.name, offset]);
    tree.show(part);
    describePart(part, () => actions.follow(part));
  },
  follow(part) {
    const target = part.spans.find((span) => span.target)?.target;
    part.isOpen ||= !!target;
    if (target) goTo(target);
  },
  hover(part) {
    tree.mark(part);
    hexPane.mark(part);
  },
};

const tree = new Tree(actions);
const hexPane = new Bytes(actions);

/** @param {Place} place */
function goTo([name, offset]) {
  const file = fileNamed(name);
  if (file && offset >= file.start && offset <= file.start + file.bytes.length) actions.point(file, offset);
  else explainGap([name, offset]);
}

/** @param {Place} place */
function explainGap([name, offset]) {
  const file = fileNamed(name);
  const findings = data.findings.filter((it) => it.file === name && it.offset === offset);
  let reason = `This page leaves it out. See it with \`${file?.command ?? `segspec explain ${name}`} --at ${offset}\`.`;
  if (file && offset >= file.size) reason = `The file ends after ${file.size} bytes.`;
  else if (findings.length > 0) reason = "Reading stops here.";
  describeGap(`${name}, offset ${offset}`, reason, findings);
}

/** @param {Finding} finding */
function showFinding(finding) {
  const file = fileNamed(finding.file);
  if (file && finding.part && finding.offset !== null) {
    finding.part.isOpen = true;
    return actions.point(file, finding.offset, finding.part);
  }
  if (finding.offset !== null) return goTo([finding.file, finding.offset]);
  if (file) hexPane.show(file, file.start, undefined);
  describeGap(finding.place, "", [finding]);
}

document.title = `${data.title} \u00b7 segspec`;
byId("title").textContent = data.title;
byId("format").textContent = data.format;
Object.assign(byId("status"), { textContent: data.status, className: data.status });
for (const finding of data.findings) {
  const { rule, message, place } = finding;
  const button = element("button", "", element("span", "rule", rule), element("span", "place", place), element("span", "message", message));
  button.addEventListener("click", () => showFinding(finding));
  byId("findings").append(element("li", "", button));
}
byId("go").addEventListener("submit", (event) => {
  event.preventDefault();
  if (hexPane.file) goTo([hexPane.file.name, Number(/** @type {HTMLInputElement} */ (byId("offset")).value)]);
});

// It opens down to the first lists, and shows the byte that was asked about or the first fault.
/** @type {(part: Part) => void} */
const unfold = (part) => {
  part.isOpen = part.depth < 3 && (part.children.length <= 6 || part.parent?.children.length === 1);
  if (part.isOpen && !part.children[0]?.name.startsWith("[")) part.children.forEach(unfold);
};
unfold(root);
root.isOpen = true;
actions.choose(root.children[0] ?? root);
const firstFault = data.findings.find((it) => it.offset !== null) ?? data.findings[0];
if (data.chosen) goTo(data.chosen);
else if (firstFault) showFinding(firstFault);
else if (files.length === 0) describeGap(data.title, "It has no bytes.", []);
tree.element.focus({ focusVisible: false });
