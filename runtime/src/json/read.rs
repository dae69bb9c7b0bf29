//! Reads JSON one level at a time, so that every value keeps its place in the file.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Escape, Number, ToJson};
use crate::{Context, Fault, Level, Rule, Show, read, rule};

/// Marks a fault until the text around it says which rule a lone surrogate breaks.
static LONE_SURROGATE: Rule = Rule::new("lone-surrogate", Level::Required, "");

/// How one type's JSON text is spelled, and what its faults are called.
#[derive(Clone, Copy, Debug)]
pub struct Text<'r> {
    /// What writers escape.
    pub escape: Escape,
    /// The rule that malformed JSON breaks, or JSON of another shape.
    pub well_formed: &'r Rule,
    /// The rule that any spelling but the written one breaks, if there is one.
    pub canonical: Option<&'r Rule>,
}

impl Text<'_> {
    /// Reads all of `bytes` as one JSON value, through `shape`.
    pub fn read<'a, T: ToJson>(
        &self,
        bytes: &'a [u8],
        shape: impl FnOnce(Raw<'a>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let value = self.read_any_spelling(bytes, shape)?;
        self.check_spelling(bytes, &value)?;
        Ok(value)
    }

    /// The first half of [`Text::read`].
    pub fn read_any_spelling<'a, T>(
        &self,
        bytes: &'a [u8],
        shape: impl FnOnce(Raw<'a>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        Raw::parse(read::utf8(bytes)?).and_then(shape).map_fault(|fault| {
            if fault.rule().id == rule::JSON.id {
                fault.under(self.well_formed)
            } else if *fault.rule() == LONE_SURROGATE {
                fault.under(self.canonical.unwrap_or(self.well_formed))
            } else {
                fault
            }
        })
    }

    /// The second half of [`Text::read`].
    pub fn check_spelling(&self, bytes: &[u8], value: &impl ToJson) -> Result<(), Fault> {
        let Some(rule) = self.canonical else { return Ok(()) };
        let mut written = Vec::with_capacity(bytes.len());
        super::write(&mut written, self.escape, value);
        if written == bytes {
            return Ok(());
        }
        let same = bytes.iter().zip(&written).take_while(|(a, b)| a == b).count();
        let start =
            |text: &[u8]| String::from_utf8_lossy(&text[same..text.len().min(same + 24)]).show();
        let message = format!("it has {} where a writer puts {}", start(bytes), start(&written));
        Err(rule.broken(&bytes[same..], message))
    }
}

/// A well-formed JSON value that has not been looked into.
#[derive(Clone, Copy, Debug)]
pub struct Raw<'a>(&'a str);

impl<'a> Raw<'a> {
    fn parse(text: &'a str) -> Result<Self, Fault> {
        if text.starts_with('\u{feff}') {
            return Err(rule::JSON.broken(text.as_bytes(), "it starts with a byte order mark"));
        }
        serde_json::from_str(text).map(Self::new).map_err(|error| {
            let lines_before = text.split_inclusive('\n').take(error.line().saturating_sub(1));
            let offset = lines_before.map(str::len).sum::<usize>() + error.column().max(1) - 1;
            rule::JSON.broken(&text.as_bytes()[offset.min(text.len())..], error.to_string())
        })
    }

    /// All of `text`, if it is JSON.
    pub fn well_formed(text: &'a [u8]) -> Option<Self> {
        Self::parse(read::utf8(text).ok()?).ok()
    }

    /// The entries of an object with their keys, or the items of an array, as they are stored.
    pub fn parts(self) -> Vec<(Option<String>, Self)> {
        if let Ok(entries) = self.entries() {
            let key = |key: Self| key.string().unwrap_or_else(|_| key.0.to_owned());
            return entries.into_iter().map(|(name, value)| (Some(key(name)), value)).collect();
        }
        self.array(|item| Ok((None, item))).unwrap_or_default()
    }

    fn new(value: &'a RawValue) -> Self {
        Self(value.get())
    }

    /// The value's bytes in the file.
    pub fn at(self) -> &'a [u8] {
        self.0.as_bytes()
    }

    fn is_not(self, expected: &str) -> Fault {
        let found = match self.at().first() {
            Some(b'{') => "an object",
            Some(b'[') => "an array",
            Some(b'"') => "a string",
            _ => &self.0[..self.0.len().min(40)],
        };
        rule::JSON.broken(self.at(), format!("expected {expected}, found {found}"))
    }

    /// An integer from 0 to 2^64 - 1.
    pub fn uint(self) -> Result<u64, Fault> {
        self.0.parse().map_err(|_| self.is_not("an integer from 0 to 2^64 - 1"))
    }

    /// `true` or `false`.
    pub fn bool(self) -> Result<bool, Fault> {
        self.0.parse().map_err(|_| self.is_not("true or false"))
    }

    /// Any finite number.
    pub fn number(self) -> Result<Number, Fault> {
        self.0.parse().map_err(|_| self.is_not("a finite number"))
    }

    /// A string.
    pub fn string(self) -> Result<String, Fault> {
        if !self.0.starts_with('"') {
            return Err(self.is_not("a string"));
        }
        // The syntax has been checked, which leaves one way to fail.
        serde_json::from_str(self.0)
            .map_err(|_| LONE_SURROGATE.broken(self.at(), "the string has a lone surrogate"))
    }

    /// `null`, or what `shape` reads.
    pub fn nullable<T>(
        self,
        shape: impl FnOnce(Self) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        if self.0 == "null" { Ok(None) } else { shape(self).map(Some) }
    }

    /// An array of what `item` reads.
    pub fn array<T>(self, mut item: impl FnMut(Self) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        let items: Vec<&RawValue> =
            serde_json::from_str(self.0).map_err(|_| self.is_not("an array"))?;
        let items = items.into_iter().enumerate();
        items.map(|(index, value)| item(Self::new(value)).item(index)).collect()
    }

    /// An object with any keys, whose values `item` reads in the order of their keys.
    pub fn map<T>(
        self,
        mut item: impl FnMut(&str, Self) -> Result<T, Fault>,
    ) -> Result<BTreeMap<String, T>, Fault> {
        let entries = self.object()?.entries.into_iter();
        entries.map(|(key, raw)| item(&key, raw).key(&key).map(|value| (key, value))).collect()
    }

    /// This object, unless a key occurs twice in it.
    pub fn without_repeats(self) -> Result<Self, Fault> {
        let mut seen = BTreeSet::new();
        for (key, _) in self.entries()? {
            if let Some(name) = seen.replace(key.string()?) {
                return Err(rule::JSON.broken(key.at(), format!("{} occurs twice", name.show())));
            }
        }
        Ok(self)
    }

    fn entries(self) -> Result<Vec<(Self, Self)>, Fault> {
        let entries = serde_json::Deserializer::from_str(self.0).deserialize_map(Entries);
        entries.map_err(|_| self.is_not("an object"))
    }

    /// Whether this is an object.
    pub fn is_object(self) -> bool {
        self.0.starts_with('{')
    }

    /// An object with known keys. Of two entries with one key, the last counts.
    pub fn object(self) -> Result<Object<'a>, Fault> {
        let entries = self.entries()?.into_iter().map(|(key, value)| Ok((key.string()?, value)));
        Ok(Object { whole: self, entries: entries.collect::<Result<_, Fault>>()? })
    }
}

struct Entries;

impl<'a> Visitor<'a> for Entries {
    type Value = Vec<(Raw<'a>, Raw<'a>)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let mut entries = Vec::new();
        while let Some((key, value)) = map.next_entry()? {
            entries.push((Raw::new(key), Raw::new(value)));
        }
        Ok(entries)
    }
}

/// The entries of an object that have not been taken yet.
#[derive(Debug)]
pub struct Object<'a> {
    whole: Raw<'a>,
    entries: BTreeMap<String, Raw<'a>>,
}

impl<'a> Object<'a> {
    /// Reads the value of `key` through `shape`, and gives its bytes as well.
    pub fn take<T>(
        &mut self,
        key: &str,
        shape: impl FnOnce(Raw<'a>) -> Result<T, Fault>,
    ) -> Result<(&'a [u8], T), Fault> {
        let Some(raw) = self.entries.remove(key) else {
            let message = format!("the key {} is missing", key.show());
            return Err(rule::JSON.broken(self.whole.at(), message));
        };
        Ok((raw.at(), shape(raw).key(key)?))
    }

    /// Like [`Object::take`], but a missing key counts as `null`.
    pub fn take_or_null<T: Default>(
        &mut self,
        key: &str,
        shape: impl FnOnce(Raw<'a>) -> Result<T, Fault>,
    ) -> Result<(&'a [u8], T), Fault> {
        if self.entries.contains_key(key) {
            self.take(key, shape)
        } else {
            Ok((self.whole.at(), T::default()))
        }
    }

    /// Checks that every entry has been taken.
    pub fn no_other_keys(&self) -> Result<(), Fault> {
        match self.entries.first_key_value() {
            Some((key, raw)) => {
                Err(rule::JSON.broken(raw.at(), format!("the key {} is unknown", key.show())))
            }
            None => Ok(()),
        }
    }
}
