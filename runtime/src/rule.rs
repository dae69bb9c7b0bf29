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
pub static BUILT_IN: [&Rule; 8] = [
    &TRUNCATED,
    &TRAILING_BYTES,
    &VARINT_OVERFLOW,
    &VARINT_MINIMAL,
    &UTF8,
    &MISSING_FILE,
    &JSON,
    &VALUE_SHAPE,
];
