//! What a reader of the manual must know of the language. Each part appears only if it is used.

use segspec_language::model::{
    Check, Expr, ExprKind, Function, Int, JsonScalar, Medium, Shape, Spec, TypeDef,
};
use segspec_runtime::json::Escape;

pub const LEVELS: &str = "A reader refuses whatever breaks a `required` rule. It refuses a \
    `canonical` fault too, though some readers tolerate those. `unsupported` means another version \
    or format, which it cannot read. A `note` fails nothing.";

const VALUES: &str = "**Values.** The fields of a type follow each other with nothing between \
    them. A type's value, as vectors give it, is an object with one key for each field; a type \
    that only names a list or a primitive has that as its value. Counts, lengths and offsets in \
    front of something are no part of the value. In a value, an integer beyond 2^53 - 1 is a \
    decimal string, and raw bytes are lower-case hex.";

const RULES: &str = "**Rules.** Expressions use exact unsigned integers; one that overflows, \
    divides by zero or looks up a missing key breaks its rule. A rule that reads a null value, or \
    an optional parameter that was not given, is skipped, unless it asks `present(...)`. \
    `ceil_div` divides and rounds up. `len` counts the items of a list or map, or the bytes of \
    text. `list.field` is that field of every item; `count` counts those that are true. `value` is \
    the whole value, `item` is one item, and `key` is its key. Text sorts by code point, and \
    compound keys compare part by part.";

const UVARINT: &str = "**uvarint** is an unsigned integer of up to 64 bits in LEB128: seven \
    bits a byte, lowest first, with the top bit set on every byte but the last. 300 is `ac 02`.";

const GAPS: &str = "**Gaps.** Where a list stores gaps, the first item has its own value and \
    each later one the difference from the item before. The value, and every rule, has the sums.";

const MINIMAL: &str = "**Minimal JSON** is how a writer spells a JSON text: keys sorted by \
    code point, no spaces, and no final newline. It escapes `\"` and `\\` with a backslash, uses \
    `\\b`, `\\f`, `\\n`, `\\r` and `\\t`, and writes the other characters below U+0020 as \
    `\\u00xx` in lower-case hex. Nothing else is escaped. The text is UTF-8, with no byte order \
    mark.";

const ASCII: &str = "**ASCII JSON** is minimal JSON with everything from U+007F up escaped as \
    well, as lower-case `\\uxxxx` with surrogate pairs. Keys sort before they are escaped. \
    `ascii_json(x)` is `x` in this spelling. A writer writes every key, with `null` where there is \
    no value.";

const ANY_SPELLING: &str = "**Reading JSON.** Unless a rule demands the written spelling, a \
    reader takes any spacing, key order and escapes, and of two equal keys the last. The text is \
    UTF-8 with no byte order mark, and has no `NaN`. No key, and no string that a field takes, has \
    a lone surrogate. An integer field has no fraction, exponent or sign, and is at most 2^64 - \
    1.";

const NUMBERS: &str = "**Numbers** in JSON are finite, and are spelled as Python spells them. \
    An integer stays one. Any other number has the shortest digits that identify its 64-bit float, \
    with a fraction, or below 1e-4 and from 1e16 with an exponent of at least two digits: `2`, \
    `2.0`, `1e-05`, `1e+16`. In a value, a number is a string with this spelling.";

const FILES: &str = "**Files.** A value fills its file or slice exactly. Other files in a \
    folder are ignored. In a name, `{n:6}` is the number `n`, padded with zeros to at least six \
    digits; if `n` is null or not given, there is no such file and the field is null. `file(name)` \
    is a file's bytes.";

const SHA256: &str = "**`sha256`** gives 64 lower-case hex digits.";

const BITS: &str = "**`bit_length`** is one more than the number of the highest set bit, or 0. \
    Bit 0 is the lowest bit of the first byte.";

pub fn that_apply(spec: &Spec) -> impl Iterator<Item = String> {
    let has_shape = |test: &dyn Fn(&Shape) -> bool| spec.shapes().any(test);
    let texts = || spec.types.iter().filter_map(|def| def.json.as_ref());
    let calls = |function| {
        let mut exprs = spec
            .types
            .iter()
            .flat_map(TypeDef::all_checks)
            .flat_map(Check::exprs)
            .flat_map(Expr::descendants);
        exprs.any(|expr| matches!(expr.kind, ExprKind::Call(called, _) if called == function))
    };
    let has_ascii = texts().any(|text| text.escape == Escape::Ascii) || calls(Function::AsciiJson);
    let parts = [
        (VALUES, true),
        (RULES, !spec.rules.is_empty()),
        (UVARINT, spec.ints().any(|int| int == Int::Uvarint)),
        (GAPS, has_shape(&|shape| matches!(shape, Shape::List(list) if list.delta.is_some()))),
        (MINIMAL, texts().next().is_some() || has_ascii),
        (ASCII, has_ascii),
        (ANY_SPELLING, texts().any(|text| text.canonical.is_none())),
        (NUMBERS, has_shape(&|shape| matches!(shape, Shape::Json(JsonScalar::Number)))),
        (FILES, spec.types.iter().any(|def| def.medium == Medium::Files)),
        (SHA256, calls(Function::Sha256)),
        (BITS, calls(Function::BitLength)),
    ];
    parts.into_iter().filter(|&(_, applies)| applies).map(|(text, _)| text.to_owned())
}
