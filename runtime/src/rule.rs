//! Rules, and the ones that are built into the language.

use std::borrow::Cow;

use crate::Fault;

/// What it means to break a rule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    /// The data is damaged.
    #[default]
    Required,
    /// No conforming writer produces these bytes, though some readers tolerate them.
    Canonical,
    /// The data may be sound, but it is in a format or version that the spec does not describe.
    Unsupported,
    /// Worth telling; it fails nothing.
    Note,
}

impl Level {
    /// Every level.
    pub const ALL: [Self; 4] = [Self::Required, Self::Canonical, Self::Unsupported, Self::Note];

    /// The level as a spec spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Required => "required",
            Self::Canonical => "canonical",
            Self::Unsupported => "unsupported",
            Self::Note => "note",
        }
    }
}

/// A named invariant of a format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// The name in the spec, such as `keys-sorted`.
    pub id: Cow<'static, str>,
    /// What it means to break it.
    pub level: Level,
    /// What it demands, and why.
    pub doc: Cow<'static, str>,
}

impl Rule {
    /// A rule known at compile time.
    pub const fn new(id: &'static str, level: Level, doc: &'static str) -> Self {
        Self { id: Cow::Borrowed(id), level, doc: Cow::Borrowed(doc) }
    }

    /// This rule is broken by the bytes that start at `at`.
    #[cold]
    pub fn broken(&self, at: &[u8], message: impl Into<String>) -> Fault {
        Fault::new(self, message.into()).pointing_at(at)
    }

    /// This rule is broken by a value, or by a file as a whole.
    #[cold]
    pub fn refuses(&self, message: impl Into<String>) -> Fault {
        Fault::new(self, message.into())
    }

    /// This rule's `condition` is false, given the named `operands`.
    #[cold]
    pub fn unmet(&self, at: &[u8], condition: &str, operands: &[(&str, String)]) -> Fault {
        let operands: Vec<String> =
            operands.iter().map(|(name, value)| format!("{name} is {value}")).collect();
        let message = match operands.as_slice() {
            [] => format!("expected {condition}"),
            operands => format!("expected {condition}, but {}", operands.join(" and ")),
        };
        self.broken(at, message)
    }
}

/// The input ends too early.
pub static TRUNCATED: Rule = Rule::new(
    "truncated",
    Level::Required,
    "The input holds everything that its counts and lengths announce.",
);

/// The input goes on after its value.
pub static TRAILING_BYTES: Rule = Rule::new(
    "trailing-bytes",
    Level::Required,
    "A value fills its file or slice: nothing follows it.",
);

/// A varint does not fit its integer.
pub static VARINT_OVERFLOW: Rule = Rule::new(
    "varint-overflow",
    Level::Required,
    "A varint fits in 64 bits: it has at most ten bytes, and the tenth is at most 1.",
);

/// A varint has a shorter spelling.
pub static VARINT_MINIMAL: Rule = Rule::new(
    "varint-minimal",
    Level::Canonical,
    "A varint has no shorter spelling: its last byte is zero only if it is the only one.",
);

/// Text is not UTF-8.
pub static UTF8: Rule = Rule::new(
    "utf8",
    Level::Required,
    "Text is strict UTF-8: no surrogates, no overlong forms and nothing above U+10FFFF.",
);

/// Fixed bytes are not there.
pub static MAGIC: Rule = Rule::new(
    "magic",
    Level::Required,
    "A magic value has exactly the bytes that the format gives.",
);

/// An enum or a switch has no such value.
pub static UNKNOWN_VALUE: Rule = Rule::new(
    "unknown-value",
    Level::Required,
    "An enum has one of its named values, and a switch has a case for its value.",
);

/// A bit that no field has is set.
pub static RESERVED_BITS: Rule =
    Rule::new("reserved-bits", Level::Required, "The bits that belong to no field are zero.");

/// Padding is not zero.
pub static PADDING: Rule =
    Rule::new("padding", Level::Canonical, "The bytes or bits that pad to an alignment are zero.");

/// Numbers cannot be packed as their layout says.
pub static PACKING: Rule = Rule::new(
    "packing",
    Level::Required,
    "Packed numbers have from 1 to 64 bits, fit their lanes, and fill whole words. Group varints have at most 32 bits.",
);

/// An expression that the layout needs fails.
pub static NO_VALUE: Rule = Rule::new(
    "no-value",
    Level::Required,
    "A count, size, offset, condition or argument has a value: it does not overflow, fall below zero, divide by zero or read something absent.",
);

/// An item takes no bytes.
pub static EMPTY_ITEM: Rule = Rule::new(
    "empty-item",
    Level::Required,
    "Each item of a list takes at least one byte, so that no count can ask for more work than its input is long.",
);

/// Offsets lead to the same bytes.
pub static OVERLAP: Rule = Rule::new(
    "overlap",
    Level::Required,
    "What an offset leads to lies in its heap, and shares no byte with anything else there.",
);

/// A type contains itself too often.
pub static TOO_DEEP: Rule = Rule::new(
    "too-deep",
    Level::Required,
    "A type that contains itself nests no deeper than the format allows.",
);

/// A compressed stream is malformed.
pub static COMPRESSION: Rule = Rule::new(
    "compression",
    Level::Required,
    "A compressed stream is well-formed, and matches its checksum if it has one.",
);

/// A compressed stream holds more than will be read.
pub static INFLATE_LIMIT: Rule = Rule::new(
    "inflate-limit",
    Level::Unsupported,
    "A compressed stream holds no more than its limit. A larger one may be sound, but is not read.",
);

/// A file is not there.
pub static MISSING_FILE: Rule =
    Rule::new("missing-file", Level::Required, "Every file that the format calls for exists.");

/// JSON is malformed, in a type that gives that no name of its own.
pub static JSON: Rule =
    Rule::new("json", Level::Required, "JSON is well-formed and has the declared keys and types.");

/// A writer was given a value that no bytes could stand for.
pub static VALUE_SHAPE: Rule = Rule::new(
    "value-shape",
    Level::Required,
    "The parts of a value agree on what there is to write.",
);

/// Every rule that is built into the language.
pub static BUILT_IN: [&Rule; 19] = [
    &TRUNCATED,
    &TRAILING_BYTES,
    &VARINT_OVERFLOW,
    &VARINT_MINIMAL,
    &UTF8,
    &MAGIC,
    &UNKNOWN_VALUE,
    &RESERVED_BITS,
    &PADDING,
    &PACKING,
    &NO_VALUE,
    &EMPTY_ITEM,
    &OVERLAP,
    &TOO_DEEP,
    &COMPRESSION,
    &INFLATE_LIMIT,
    &MISSING_FILE,
    &JSON,
    &VALUE_SHAPE,
];
