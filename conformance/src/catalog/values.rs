//! Valid values that careless code gets wrong. Each has a name, and a sentence for its vector.

use segspec_language::interpret::Value;
use segspec_language::model::Width;

use super::Spread::{self, Everywhere, Once};

pub const INTEGERS: [(&str, u64, Spread); 12] = [
    ("zero", 0, Everywhere),
    ("127", 127, Once),
    ("128", 128, Everywhere),
    ("16383", 16_383, Once),
    ("16384", 16_384, Once),
    ("2-to-the-31", 1 << 31, Once),
    ("2-to-the-32", 1 << 32, Everywhere),
    ("2-to-the-53-minus-1", (1 << 53) - 1, Once),
    ("2-to-the-53-plus-1", (1 << 53) + 1, Everywhere),
    ("2-to-the-63-minus-1", (1 << 63) - 1, Once),
    ("2-to-the-63", 1 << 63, Everywhere),
    ("largest", u64::MAX, Everywhere),
];

/// The edges of an integer that is not a `uvarint`.
pub fn edges(width: Width) -> Vec<(&'static str, i128)> {
    let edges = [
        ("zero", 0),
        ("largest", width.largest()),
        ("least", width.least()),
        ("minus-one", -1),
        ("every-byte-different", 0x0102_0304_0506_0708 >> 64_u32.saturating_sub(width.bits)),
        ("2-to-the-53-plus-1", (1 << 53) + 1),
        ("64", 64),
        ("minus-65", -65),
    ];
    edges.into_iter().filter(|&(_, it)| width.holds(it)).collect()
}

/// Floats, each with its bits at 32 and at 64.
pub const FLOATS: [(&str, u32, u64); 7] = [
    ("one-tenth", 0x3dcc_cccd, 0x3fb9_9999_9999_999a),
    ("minus-zero", 1 << 31, 1 << 63),
    ("smallest-subnormal", 1, 1),
    ("largest", 0x7f7f_ffff, 0x7fef_ffff_ffff_ffff),
    ("minus-infinity", 0xff80_0000, 0xfff0 << 48),
    ("nan", 0x7fc0_0000, 0x7ff8 << 48),
    ("nan-with-payload", 0x7fc0_0001, 0x7ff8 << 48 | 1),
];

pub fn float((_, single, double): (&str, u32, u64), bits: u32) -> Value {
    Value::Float(if bits == 32 { single.into() } else { double }, bits)
}

const LONG: &str = "................................................................\
                    ...............................................................é";

pub const TEXTS: [(&str, &str, &str, Spread); 10] = [
    ("empty", "", "is empty", Everywhere),
    ("nul", "a\0b", "has a NUL in it", Everywhere),
    ("leading-bom", "\u{feff}a", "starts with U+FEFF, which is part of it", Everywhere),
    ("astral", "😀", "is one code point, two UTF-16 units and four bytes", Everywhere),
    ("untouched", " Ae\u{301}\r\n", "must not be trimmed, folded or normalized", Everywhere),
    ("long", LONG, "has 129 bytes in 128 characters", Everywhere),
    ("latin-1", "é", "is one code point below U+0100, in two bytes", Once),
    ("replacement", "\u{fffd}", "is U+FFFD, which is a character like any other", Once),
    (
        "utf8-boundaries",
        "\u{7f}\u{80}\u{7ff}\u{800}\u{d7ff}\u{e000}\u{fffe}\u{ffff}\u{10000}\u{10ffff}",
        "has the first and last code point of each length in UTF-8",
        Once,
    ),
    ("proto", "__proto__", "is a name that JavaScript objects treat specially", Once),
];

/// Text that JSON must escape, or that some libraries escape though they need not.
pub const JSON_TEXTS: [(&str, &str, &str, Spread); 9] = [
    ("quote-and-backslash", "\"\\", "needs both escapes, and ends in a backslash", Everywhere),
    ("short-escapes", "\u{8}\u{c}\n\r\t", "has the five controls that have a short escape", Once),
    ("controls", "\u{b}\u{1f}", "has controls with no short escape; their hex is lower-case", Once),
    ("slash", "/", "is a slash, which is not escaped", Once),
    ("html", "<>&'=+`", "has what some libraries escape for HTML", Once),
    ("delete", "\u{7f}", "is U+007F", Once),
    ("c1-controls", "\u{80}\u{85}\u{9f}\u{ad}", "has controls above ASCII", Once),
    ("line-separators", "\u{2028}\u{2029}", "is U+2028 and U+2029", Once),
    ("looks-escaped", "\\u0041\",\"", "only looks like an escape and the end of a string", Once),
];

/// Two texts in code point order. Some other order has each of the first [`OTHER_ORDERS`] pairs
/// the other way round, and takes each of the rest as equal.
pub const TEXT_PAIRS: [(&str, &str, &str, &str); 11] = [
    ("utf16-order", "\u{ff5e}", "😀", "U+1F600 precedes U+FF5E only in UTF-16."),
    ("case-order", "B", "a", "Capitals come before small letters."),
    ("numeric-order", "10", "9", "Digits compare as text."),
    ("length-order", "aa", "b", "Length does not come first."),
    ("signed-bytes", "z", "é", "Bytes are unsigned, and no locale applies."),
    ("prefix", "a", "a b", "A prefix comes first, whatever follows it."),
    ("escaped-order", "\n", "A", "Texts compare as they are, not as they are escaped."),
    ("case-twins", "A", "a", "Keys that differ only in case are different."),
    ("empty-first", "", "a", "The empty text comes first."),
    ("after-nul", "a\0a", "a\0b", "A NUL does not end a text."),
    ("normal-forms", "e\u{301}", "é", "Texts are not normalized."),
];
pub const OTHER_ORDERS: usize = 7;

/// Two keys of two texts each, in order.
pub const COMPOUND_PAIRS: [(&str, [&str; 2], [&str; 2], &str); 5] = [
    ("joined", ["a", "z"], ["ab", "a"], "The parts of a key compare one by one, not joined."),
    ("joined-with-separator", ["a", "b"], ["a\0", "a"], "No separator makes joining safe."),
    ("joined-alike", ["a", "bc"], ["ab", "c"], "These keys differ, though their letters do not."),
    ("first-part-decides", ["a", "b"], ["b", "a"], "The second part counts only on a tie."),
    ("second-part-repeats", ["a", "a"], ["b", "a"], "The second part alone may repeat."),
];

/// Two integers in order.
pub const INTEGER_PAIRS: [(&str, u64, u64, &str); 6] = [
    ("adjacent", 0, 1, "The keys are as close as they can be."),
    ("numeric-order", 9, 10, "Integers do not compare as text."),
    ("across-2-to-the-32", (1 << 32) - 1, 1 << 32, "32 bits cannot hold the higher."),
    ("across-2-to-the-53", 1 << 53, (1 << 53) + 1, "A double cannot tell them apart."),
    ("across-2-to-the-63", (1 << 63) - 1, 1 << 63, "The higher is negative as a signed integer."),
    ("up-to-largest", 1, u64::MAX, "The higher is 2^64 - 1."),
];

/// Numbers whose written spelling is easy to miss.
pub const NUMBERS: [(&str, &str); 8] = [
    ("integer", "2"),
    ("whole-float", "2.0"),
    ("shortest-digits", "0.30000000000000004"),
    ("last-without-exponent", "0.0001"),
    ("small-exponent", "1e-05"),
    ("largest-without-exponent", "9999999999999998.0"),
    ("large-exponent", "1e+16"),
    ("long-exponent", "1.5e+300"),
];
