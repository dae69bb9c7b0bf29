// All that is known of what is selected.

import { inHex } from "./bytes.js";
import { ancestry, pathOf, shortName } from "./model.js";
import { saying } from "./tree.js";
import { byId, element } from "./widgets.js";

/** @import { Finding, Part, Span } from "./model.js" */

/**
 * Text from the spec, with its code spans.
 * @param {string} text
 */
function paragraph(text) {
  return element("p", "", ...text.split("`").map((piece, index) => (index % 2 ? element("code", "", piece) : piece)));
}

/** @param {Finding} finding */
function fault({ rule, message, doc }) {
  return [element("p", "", element("span", "rule", rule), message), paragraph(doc)];
}

/**
 * @param {Span} span
 * @param {() => void} follow
 */
function spanRow(span, follow) {
  const { file, offset, length, target } = span;
  const said = target ? element("button", "", saying(span)) : saying(span);
  if (target) said.addEventListener("click", follow);
  const [place, size] = length > 0 ? [`${shortName(file)} ${inHex(offset, 8)}`, `${length} byte${length === 1 ? "" : "s"}`] : ["", ""];
  return element("tr", "", element("td", "", place), element("td", "", size), element("td", "", said));
}

/**
 * @param {Part} part
 * @param {() => void} follow
 */
export function describePart(part, follow) {
  // An item says little of itself, so the list speaks for it.
  const docs = ancestry(part).slice(0, part.name.startsWith("[") ? 2 : 1).find((it) => it.docs.length > 0)?.docs ?? [];
  byId("details").replaceChildren(
    element("h2", "", pathOf(part), element("span", "place", part.type)),
    ...part.findings.flatMap(fault),
    ...docs.map(paragraph),
    element("table", "", ...part.spans.slice(0, 50).map((span) => spanRow(span, follow))),
  );
}

/**
 * For a place that no part has.
 * @param {string} heading
 * @param {string} reason
 * @param {Finding[]} findings
 */
export function describeGap(heading, reason, findings) {
  byId("details").replaceChildren(element("h2", "", heading), ...findings.flatMap(fault), paragraph(reason));
}
