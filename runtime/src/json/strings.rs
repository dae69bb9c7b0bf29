//! Objects of strings in their one minimal spelling, verified in a single scan with no tree.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};

use crate::Fault;
use crate::check::passes;
use crate::simd;
use crate::simd::json::next_special;

#[rustfmt::skip]
const CONTROL_ESCAPES: [&str; 32] = [
    r"\u0000", r"\u0001", r"\u0002", r"\u0003", r"\u0004", r"\u0005", r"\u0006", r"\u0007",
    r"\b",     r"\t",     r"\n",     r"\u000b", r"\f",     r"\r",     r"\u000e", r"\u000f",
    r"\u0010", r"\u0011", r"\u0012", r"\u0013", r"\u0014", r"\u0015", r"\u0016", r"\u0017",
    r"\u0018", r"\u0019", r"\u001a", r"\u001b", r"\u001c", r"\u001d", r"\u001e", r"\u001f",
];

/// The escape of a byte that [`next_special`] stopped at.
pub(super) fn escape_of(special: u8) -> &'static str {
    match special {
        b'"' => r#"\""#,
        b'\\' => r"\\",
        control => CONTROL_ESCAPES[usize::from(control)],
    }
}

/// The character that `text` starts by escaping, and the escape's length, if a writer would
/// have put it that way.
fn minimal_escape(text: &[u8]) -> Option<(u8, usize)> {
    let byte = match *text {
        [b'\\', byte @ (b'"' | b'\\'), ..] => return Some((byte, 2)),
        [b'\\', b'n', ..] => return Some((b'\n', 2)),
        _ => CONTROL_ESCAPES.iter().position(|escape| text.starts_with(escape.as_bytes()))?,
    };
    Some((byte as u8, CONTROL_ESCAPES[byte].len()))
}

/// Takes a string off `text`, which starts just inside its quotes. It copies only if it must.
fn take_string<'a>(text: &mut &'a str) -> Option<Cow<'a, str>> {
    let mut unescaped = String::new();
    loop {
        let (plain, rest) = text.split_at(next_special(text.as_bytes())?);
        if let Some(rest) = rest.strip_prefix('"') {
            *text = rest;
            return Some(if unescaped.is_empty() {
                plain.into()
            } else {
                (unescaped + plain).into()
            });
        }
        let (byte, length) = minimal_escape(rest.as_bytes())?;
        // The rest of the object bounds the string. The cap keeps many short ones from each taking that.
        unescaped.reserve(if unescaped.is_empty() {
            text.len().min(plain.len() + 1024)
        } else {
            0
        });
        unescaped.push_str(plain);
        unescaped.push(byte.into());
        *text = &rest[length..];
    }
}

/// A view of a JSON object of strings, in the spelling of [`Escape::Minimal`](super::Escape).
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Strings<'a>(&'a [u8]);

/// The most keys of one object that are remembered.
const MOST_KNOWN: usize = 16;

/// The keys of the object before. Those of a list mostly repeat, and are then not checked again.
#[derive(Debug, Default)]
pub struct KnownKeys<'a> {
    /// Each key with its punctuation, from `{"` or `,"` to `":"`. It holds only after the one before.
    openings: [&'a [u8]; MOST_KNOWN],
    count: usize,
}

/// The key in the `opening` of an entry.
fn key_in(opening: &[u8]) -> Option<Cow<'_, str>> {
    take_string(&mut str::from_utf8(opening.get(2..)?).ok()?)
}

/// The length of the string that `text` starts inside, if it is spelled as a writer would.
#[inline(always)]
fn string_length(text: &[u8], from: usize) -> Option<usize> {
    simd::json::short_ascii_string(text, from).or_else(|| long_string_length(&text[from..]))
}

#[inline(never)]
fn long_string_length(text: &[u8]) -> Option<usize> {
    let (length, is_ascii) =
        simd::json::string_end(simd::level(), text, |at| minimal_escape(&text[at..]).is_some())?;
    (is_ascii || simdutf8::basic::from_utf8(&text[..length]).is_ok()).then_some(length)
}

impl<'a> KnownKeys<'a> {
    /// Verifies the opening of the entry numbered `index`, which `text` starts with.
    #[inline(never)]
    fn learn(
        &mut self,
        index: usize,
        text: &'a [u8],
        previous: &[u8],
        check: &mut dyn FnMut(&str) -> Result<(), Fault>,
    ) -> Option<&'a [u8]> {
        passes(text.starts_with(if index == 0 { b"{\"" } else { b",\"" }))?;
        let opening = text.get(..string_length(text, 2)? + 5).filter(|it| it.ends_with(b":\""))?;
        let key = key_in(opening)?;
        passes(key_in(previous).is_none_or(|previous| previous < key) && check(&key).is_ok())?;
        if let Some(slot) = self.openings.get_mut(index) {
            (*slot, self.count) = (opening, index + 1);
        }
        Some(opening)
    }
}

impl<'a> Strings<'a> {
    /// A view of `text`, if it is such an object and each key that is not `known` passes `check`.
    /// Only a key with an escape in it costs an allocation.
    #[inline]
    pub fn scan(
        text: &'a [u8],
        known: &mut KnownKeys<'a>,
        mut check: impl FnMut(&str) -> Result<(), Fault>,
    ) -> Option<Self> {
        let (mut done, mut index, mut opening) = (0, 0, &[][..]);
        while done + 2 < text.len() {
            let rest = &text[done..];
            opening = match known.openings[..known.count].get(index) {
                Some(same) if rest.starts_with(same) => same,
                _ => known.learn(index, rest, opening, &mut check)?,
            };
            done += opening.len();
            (done, index) = (done + string_length(text, done)? + 1, index + 1);
        }
        matches!((index, &text[done..]), (0, b"{}") | (1.., b"}")).then_some(Self(text))
    }

    /// A view of text that is known to be sound.
    pub fn trusted(text: &'a [u8]) -> Self {
        Self(text)
    }

    /// The JSON text.
    pub fn as_json(&self) -> &'a str {
        simdutf8::basic::from_utf8(self.0).unwrap_or_default()
    }

    /// The keys and values, in the order of the keys.
    pub fn iter(&self) -> impl Iterator<Item = (Cow<'a, str>, Cow<'a, str>)> + use<'a> {
        let mut rest = self.as_json();
        // Each string comes after one byte of punctuation and its own quote.
        let mut next = move || {
            rest = rest.get(2..)?;
            take_string(&mut rest)
        };
        std::iter::from_fn(move || Some((next()?, next()?)))
    }

    /// The value under `key`.
    pub fn get(&self, key: &str) -> Option<Cow<'a, str>> {
        self.iter().find(|(candidate, _)| candidate == key).map(|(_, value)| value)
    }

    /// An owned copy.
    pub fn to_map(&self) -> BTreeMap<String, String> {
        let mut map = BTreeMap::new();
        map.extend(self.iter().map(|(key, value)| (key.into_owned(), value.into_owned())));
        map
    }
}

impl fmt::Debug for Strings<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl Serialize for Strings<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The definition: serde_json reads it as an object of strings, and writes it back the same.
    fn by_round_trip(text: &[u8]) -> Option<BTreeMap<String, String>> {
        let map: BTreeMap<String, String> = serde_json::from_slice(text).ok()?;
        (serde_json::to_vec(&map).unwrap() == text).then_some(map)
    }

    #[test]
    fn agrees_with_serde_json_on_every_one_byte_edit() {
        let sound = r#"{"\n":"\u001f\\\"é","\"":"","a":"\b\\n"}"#.as_bytes();
        assert!(by_round_trip(sound).is_some());
        for place in 0..sound.len() {
            let (before, after) = sound.split_at(place);
            let edits = (0..=255).flat_map(|byte| {
                [[before, &[byte], &after[1..]].concat(), [before, &[byte], after].concat()]
            });
            for text in edits.chain([before.to_vec(), [before, &after[1..]].concat()]) {
                for earlier in [b"{}", sound] {
                    let known = &mut KnownKeys::default();
                    Strings::scan(earlier, known, |_| Ok(())).unwrap();
                    let scanned = Strings::scan(&text, known, |_| Ok(())).map(|view| view.to_map());
                    assert_eq!(scanned, by_round_trip(&text), "{}", text.escape_ascii());
                }
            }
        }
    }
}
