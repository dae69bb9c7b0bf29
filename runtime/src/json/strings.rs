//! Objects of strings in their one minimal spelling, verified in a single scan with no tree.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};

use crate::Fault;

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

/// The place of the first quote, backslash or control character.
pub(super) fn next_special(bytes: &[u8]) -> Option<usize> {
    bytes.iter().position(|byte| matches!(byte, b'"' | b'\\' | ..0x20))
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

/// Splits a string off the start of `text`, and gives what stood between its quotes.
fn split_string(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('"')?;
    let mut end = 0;
    loop {
        end += next_special(&text.as_bytes()[end..])?;
        if text.as_bytes()[end] == b'"' {
            return Some((&text[..end], &text[end + 1..]));
        }
        end += minimal_escape(&text.as_bytes()[end..])?.1;
    }
}

fn unescape(mut escaped: &str) -> Cow<'_, str> {
    let mut text = String::new();
    while let Some(start) = next_special(escaped.as_bytes())
        && let Some((byte, length)) = minimal_escape(&escaped.as_bytes()[start..])
    {
        text.reserve(escaped.len());
        text.push_str(&escaped[..start]);
        text.push(byte.into());
        escaped = &escaped[start + length..];
    }
    if text.is_empty() { escaped.into() } else { (text + escaped).into() }
}

/// Splits `"key":"value"` off the start of `text`, leaving both escaped.
fn split_entry(text: &str) -> Option<((&str, &str), &str)> {
    let (key, rest) = split_string(text)?;
    let (value, rest) = split_string(rest.strip_prefix(':')?)?;
    Some(((key, value), rest))
}

/// A view of a JSON object of strings, in the spelling of [`Escape::Minimal`](super::Escape).
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Strings<'a>(&'a str);

impl<'a> Strings<'a> {
    /// A view of `bytes`, if they are such an object and each key passes `check`.
    /// Only a key with an escape in it costs an allocation.
    pub fn scan(bytes: &'a [u8], mut check: impl FnMut(&str) -> Result<(), Fault>) -> Option<Self> {
        let text = simdutf8::basic::from_utf8(bytes).ok()?;
        let mut rest = text.strip_prefix('{')?.strip_suffix('}')?;
        let mut previous: Option<Cow<'_, str>> = None;
        while !rest.is_empty() {
            if previous.is_some() {
                rest = rest.strip_prefix(',')?;
            }
            let ((key, _), after) = split_entry(rest)?;
            let key = unescape(key);
            if previous.is_some_and(|previous| previous >= key) || check(&key).is_err() {
                return None;
            }
            (previous, rest) = (Some(key), after);
        }
        Some(Self(text))
    }

    /// A view of text that the plain reader has accepted.
    pub fn trusted(bytes: &'a [u8]) -> Result<Self, Fault> {
        crate::read::utf8(bytes).map(Self)
    }

    /// The JSON text.
    pub fn as_json(&self) -> &'a str {
        self.0
    }

    /// The keys and values, in the order of the keys.
    pub fn iter(&self) -> impl Iterator<Item = (Cow<'a, str>, Cow<'a, str>)> + use<'a> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let ((key, value), after) = split_entry(rest.get(1..)?)?;
            rest = after;
            Some((unescape(key), unescape(value)))
        })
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
                let scanned = Strings::scan(&text, |_| Ok(())).map(|view| view.to_map());
                assert_eq!(scanned, by_round_trip(&text), "{}", text.escape_ascii());
            }
        }
    }
}
