//! What a reader of the manual must know of the language. Each part appears only if it is used.

use segspec_language::model::{
    Aggregate, Expr, ExprKind, Function, Int, JsonScalar, Medium, Shape, Spec, Ty, TypeDef, Var,
};
use segspec_runtime::json::Escape;
use segspec_runtime::packing::Method;

pub const LEVELS: &str = "A reader refuses whatever breaks a `required` rule. It refuses a \
    `canonical` fault too, though some readers tolerate those. `unsupported` means another version \
    or format, which it cannot read. A `note` fails nothing.";

const VALUES: &str = "**Values.** The fields of a type follow each other with nothing between \
    them. A type's value, as vectors give it, is an object with one key for each field; a type \
    that only names a list or a primitive has that as its value. Counts, lengths and offsets in \
    front of something are no part of the value. In a value, an integer beyond 2^53 - 1 is a \
    decimal string, and raw bytes are lower-case hex.";

const LOW_FIRST: &str = "**Packed low-first.** Each number takes `width` bits, its least \
    significant first. They fill each byte from its least significant bit, and zeros fill the last.";

const HIGH_FIRST: &str = "**Packed high-first.** Each number takes `width` bits, its most \
    significant first. They fill little-endian words of `word` bits from the top. Zeros fill the \
    last byte.";

const INTERLEAVED: &str = "**Packed interleaved.** Numbers of `width` bits fill little-endian \
    words of `word` bits. A word is cut into lanes: of 8 bits if `width` is at most `narrow`, else \
    of 16 if it is at most `medium`, else of 32. The numbers are cut into as many equal runs, the \
    first for the top lane. A run puts a number at the top of its lane in each word in turn, then \
    one below that, and so on while whole ones fit. The others fill the bits that are left, from \
    word to word, most significant first.";

const VARINT: &str = "**Packed varint.** Each number is a `uvarint` of at most 32 bits.";

const GROUP_VARINT: &str = "**Packed group-varint.** Four numbers follow a byte that has two bits \
    for each, from the top: its size in bytes, less one. Each is little-endian, in as few bytes as \
    it can be. The last numbers, if fewer than four, are `uvarint`s. All fit in 32 bits.";

const RULES: &str = "**Rules.** Expressions use exact unsigned integers; one that overflows, \
    divides by zero or looks up a missing key breaks its rule. A rule that reads a null value, or \
    an optional parameter that was not given, is skipped, unless it asks `present(...)`. \
    `ceil_div` divides and rounds up. `len` counts the items of a list or map, or the bytes of \
    text. `list.field` is that field of every item; `count` counts those that are true. `value` is \
    the whole value, `item` is one item, and `key` is its key. Text sorts by code point, and \
    compound keys compare part by part.";

const UVARINT: &str = "**uvarint** is an unsigned integer of up to 64 bits in LEB128: seven \
    bits a byte, lowest first, with the top bit set on every byte but the last. 300 is `ac 02`.";

const SVARINT: &str = "**svarint** is a signed integer of up to 64 bits: its place in the order \
    0, -1, 1, -2, stored as a uvarint is.";

const SLEB128: &str = "**sleb128** is a signed integer of up to 64 bits in LEB128: seven bits a \
    byte of its two's complement, lowest first, with the top bit set on every byte but the last.";

const FIXED: &str = "**Fixed integers** are named by their sign, bits and byte order. `u32be` is \
    unsigned, with the most significant byte first; `i16le` is in two's complement, with that last. \
    An expression with a signed operand has 128 signed bits, and its division rounds towards zero.";

const FLOATS: &str = "**Floats** are those of IEEE 754, named as integers are. In a value, one \
    that is finite is a JSON number, and any other is its bits in hex, most significant first.";

const NAMES: &str = "**Enums and cases.** In a value, an enum is its name. A case is an object \
    whose one key is the case's name, or just that name if the case holds nothing.";

const PACKED: &str = "**Bits** count from 0, the least significant of their integer.";

const HIDDEN: &str = "**Magic values, padding and heaps** are no part of the value.";

const LAYOUT: &str = "**Layout from fields.** A field that is there only under a condition is \
    null otherwise. A field that gives another's count, size or offset is part of the value.";

const HEAP: &str = "**Offsets** count from the start of the nearest type around them that ends in \
    a heap, and lead into that heap. A writer puts values there end to end, in the order in which it \
    finishes them, so each comes after all that it leads to.";

const STORED: &str = "**`bytes(a, b)`** is the stored form of the fields from `a` to `b`, and \
    `size(a, b)` its length; with one field, of that alone. `offset(a)` counts the bytes before `a` \
    in its type.";

const INDEXES: &str = "**Items** count from 0, in `list[n]` and as `index`. The bytes of text and of raw bytes count alike.";

const MAX: &str = "**`max`** of a list is its highest item, or 0 if it has none.";

const CHECKSUMS: &str = "**Checksums.** `crc32` is that of zlib and PNG, `crc32c` has \
    Castagnoli's polynomial, and `adler32` is zlib's. `sha1` and `sha256` give raw bytes where \
    they stand beside bytes, and otherwise lower-case hex.";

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
    let has_type = |test: &dyn Fn(&TypeDef) -> bool| spec.types.iter().any(test);
    let has_int = |test: &dyn Fn(Int) -> bool| spec.ints().any(test);
    let has_expr =
        |test: &dyn Fn(&Expr) -> bool| spec.types.iter().flat_map(TypeDef::exprs).any(test);
    let calls = |function| {
        has_expr(&|it| matches!(it.kind, ExprKind::Call(called, _) if called == function))
    };
    let is_hex_sha256 = |expr: &Expr| {
        matches!(expr.kind, ExprKind::Call(Function::Sha256, _)) && expr.ty == Ty::Text
    };
    let has_checksums = has_expr(&|it| {
        matches!(it.kind, ExprKind::Call(called, _) if called.is_checksum()) && !is_hex_sha256(it)
    });
    let packs = |method| has_shape(&|it| it.packing().is_some_and(|it| it.method == method));
    let has_ascii = texts().any(|text| text.escape == Escape::Ascii) || calls(Function::AsciiJson);
    let parts = [
        (VALUES, true),
        (RULES, !spec.rules.is_empty()),
        (UVARINT, has_int(&|int| matches!(int, Int::Uvarint | Int::Svarint))),
        (SVARINT, has_int(&|int| int == Int::Svarint)),
        (SLEB128, has_int(&|int| int == Int::Sleb128)),
        (FIXED, has_int(&|int| int != Int::Uvarint) || has_type(&|def| def.traits.has_float)),
        (FLOATS, has_type(&|def| def.traits.has_float)),
        (NAMES, has_type(&|def| def.switch.is_some() || def.as_enum().is_some())),
        (PACKED, has_type(&|def| def.word.is_some())),
        (
            HIDDEN,
            has_type(&|def| def.switch.is_none() && def.fields.iter().any(|it| it.is_hidden())),
        ),
        (
            LAYOUT,
            has_shape(&|shape| {
                shape.formula().is_some_and(|it| it.vars().any(|var| matches!(var, Var::Field(_))))
            }),
        ),
        (HEAP, has_type(&|def| def.traits.points_out || def.ends_in_heap())),
        (STORED, has_expr(&|it| it.reads_stored())),
        (
            INDEXES,
            has_expr(&|it| matches!(it.kind, ExprKind::Element(..) | ExprKind::Var(Var::Index))),
        ),
        (MAX, has_expr(&|it| matches!(it.kind, ExprKind::Aggregate(Aggregate::Max, _)))),
        (CHECKSUMS, has_checksums),
        (LOW_FIRST, packs(Method::LowFirst)),
        (HIGH_FIRST, packs(Method::HighFirst)),
        (INTERLEAVED, packs(Method::Interleaved)),
        (GROUP_VARINT, packs(Method::GroupVarint)),
        (VARINT, packs(Method::Varint)),
        (GAPS, has_shape(&|shape| matches!(shape, Shape::List(list) if list.delta.is_some()))),
        (MINIMAL, texts().next().is_some() || has_ascii),
        (ASCII, has_ascii),
        (ANY_SPELLING, texts().any(|text| text.canonical.is_none())),
        (NUMBERS, has_shape(&|shape| matches!(shape, Shape::Json(JsonScalar::Number)))),
        (FILES, spec.types.iter().any(|def| def.medium == Medium::Files)),
        (SHA256, calls(Function::Sha256) && !has_checksums),
        (BITS, calls(Function::BitLength)),
    ];
    parts.into_iter().filter(|&(_, applies)| applies).map(|(text, _)| text.to_owned())
}
