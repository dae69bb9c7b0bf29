// What the page is about, from the data that comes with it.

/**
 * @typedef {object} Finding
 * @property {string} rule
 * @property {string} message
 * @property {string} doc
 * @property {string} file
 * @property {number | null} offset
 * @property {string} path
 * @property {string} place
 * @property {Part} [part]
 *
 * @typedef {[file: string, offset: number]} Place
 *
 * @typedef {object} Data
 * @property {string} title
 * @property {string} format
 * @property {string} status
 * @property {Place | null} chosen
 * @property {boolean} isCutShort
 * @property {{name: string, size: number, start: number, hex: string, command: string}[]} files
 * @property {Finding[]} findings
 * @property {[type: string, docs: string[]][]} notes
 * @property {[parent: number | null, name: string, note: number, label: string][]} nodes
 * @property {[part: number | null, file: number, offset: number, length: number, kind: string, said: string, target: Place | null][]} spans
 *
 * @typedef {object} StoredFile
 * @property {string} name
 * @property {number} size
 * @property {number} start The offset of the first byte that the page has.
 * @property {number[]} bytes
 * @property {(Span | undefined)[]} owners The span of each of those bytes.
 * @property {string} command
 *
 * @typedef {object} Span
 * @property {Part} part
 * @property {StoredFile} file
 * @property {number} offset
 * @property {number} length
 * @property {string} kind
 * @property {string} said
 * @property {Place | null} target
 *
 * @typedef {object} Part A value, or a part of one.
 * @property {number} id Parts are numbered in reading order, so those inside one follow it.
 * @property {number} lastId
 * @property {number} depth
 * @property {Part | undefined} parent
 * @property {Part[]} children
 * @property {string} name
 * @property {string} label
 * @property {string} type
 * @property {string[]} docs
 * @property {Span[]} spans
 * @property {Finding[]} findings
 * @property {boolean} isFaulty Whether there is a finding anywhere in it.
 * @property {boolean} isOpen
 */

/** @type {Data} */
export const data = JSON.parse(document.getElementById("data")?.textContent ?? "");

/** @type {(id: number, parent: Part | undefined, name: string) => Part} */
const newPart = (id, parent, name) => ({
  id, lastId: id, depth: parent ? parent.depth + 1 : 0, parent, children: [], name, label: "",
  type: "", docs: [], spans: [], findings: [], isFaulty: false, isOpen: false,
});

/** @type {StoredFile[]} */
export const files = data.files.map(({ hex, ...file }) => ({
  ...file,
  bytes: (hex.match(/../g) ?? []).map((pair) => parseInt(pair, 16)),
  owners: [],
}));

export const root = newPart(-1, undefined, data.title.split("/").findLast(Boolean) ?? data.title);

/** @type {Part[]} */
const parts = [];
for (const [parentId, name, note, label] of data.nodes) {
  const parent = parts[parentId ?? -1] ?? root;
  const [type, docs] = data.notes[note];
  const part = { ...newPart(parts.length, parent, name), label, type, docs };
  parts.push(part);
  parent.children.push(part);
  ancestry(part).forEach((it) => (it.lastId = part.id));
}

for (const [partId, fileNumber, offset, length, kind, said, target] of data.spans) {
  const [part, file] = [parts[partId ?? -1] ?? root, files[fileNumber]];
  const span = { part, file, offset, length, kind, said, target };
  part.spans.push(span);
  const end = Math.min(offset + length - file.start, file.bytes.length);
  for (let index = Math.max(offset - file.start, 0); index < end; index++) file.owners[index] = span;
}

for (const finding of data.findings) {
  const file = fileNamed(finding.file);
  const owner = finding.offset === null ? undefined : file && spanAt(file, finding.offset)?.part;
  if (!owner) continue;
  // A rule on a whole item points at its first byte, which belongs to its first field.
  finding.part = ancestry(owner).find((it) => finding.path && pathOf(it).endsWith(finding.path)) ?? owner;
  finding.part.findings.push(finding);
  ancestry(finding.part).forEach((it) => (it.isFaulty = true));
}

/**
 * `part`, and then each that it lies in.
 * @param {Part} part
 * @returns {Part[]}
 */
export function ancestry(part) {
  return part.parent ? [part, ...ancestry(part.parent)] : [part];
}

/** @param {string} name */
export function fileNamed(name) {
  return files.find((file) => file.name === name);
}

/**
 * @param {StoredFile} file
 * @param {number} offset
 */
export function spanAt(file, offset) {
  return file.owners[offset - file.start];
}

/** @type {(whole: Part | undefined, part: Part | undefined) => boolean} */
export const contains = (whole, part) => !!whole && !!part && whole.id <= part.id && part.id <= whole.lastId;

/** @param {Part} part */
export function pathOf(part) {
  const steps = ancestry(part).reverse().slice(1).map(({ name }) => (name.startsWith("[") ? name : `.${name}`));
  return steps.join("").replace(/^\./, "") || part.name;
}

/**
 * The first span in `part`. One with no bytes of its own, such as a bit field, takes its parent's.
 * @param {Part} part
 * @returns {Span | undefined}
 */
export function firstSpan(part) {
  const own = part.spans.find((span) => span.length > 0 && span.kind !== "terminator");
  if (own) return own;
  if (part.children.length > 0) return firstSpan(part.children[0]);
  return ancestry(part).flatMap((it) => it.spans).find((span) => span.length > 0) ?? part.spans[0];
}

/** @type {(file: {name: string}) => string} */
export const shortName = ({ name }) => name.split("/").at(-1) ?? name;
