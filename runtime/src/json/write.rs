//! Writes JSON with sorted keys and no spaces.

use std::collections::BTreeMap;

use super::Number;
use super::strings::escape_of;
use crate::simd::json::next_special;

/// Which characters a writer escapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Escape {
    /// `"`, `\` and those below U+0020, in the short form where there is one.
    Minimal,
    /// Those, and all from U+007F up, with surrogate pairs.
    Ascii,
}

/// A value that can be written as JSON.
pub trait ToJson {
    /// Writes the value.
    fn to_json(&self, out: &mut Writer<'_>);
}

/// Appends `value` to `out`.
pub fn write(out: &mut Vec<u8>, escape: Escape, value: &(impl ToJson + ?Sized)) {
    value.to_json(&mut Writer { out, escape });
}

/// Where a [`ToJson`] value goes.
#[derive(Debug)]
pub struct Writer<'a> {
    out: &'a mut Vec<u8>,
    escape: Escape,
}

impl Writer<'_> {
    /// Writes an object. Its `entries` come in the order of their keys.
    pub fn object<'e>(&mut self, entries: impl IntoIterator<Item = (&'e str, &'e dyn ToJson)>) {
        self.delimited(*b"{}", entries, |out, (key, value)| {
            key.to_json(out);
            out.out.push(b':');
            value.to_json(out);
        });
    }

    /// Writes an object with known keys.
    pub fn record(&mut self, sorted_fields: &[(&str, &dyn ToJson)]) {
        self.object(sorted_fields.iter().copied());
    }

    /// Writes `text` as it stands.
    pub fn literal(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    fn delimited<T>(
        &mut self,
        [open, close]: [u8; 2],
        items: impl IntoIterator<Item = T>,
        write: impl Fn(&mut Self, T),
    ) {
        self.out.push(open);
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.out.push(b',');
            }
            write(self, item);
        }
        self.out.push(close);
    }
}

/// JSON `text` with escapes for all that is not ASCII, and for DEL.
pub fn ascii(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for unit in text.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ ..0x7f) => escaped.push(byte.into()),
            _ => escaped += &format!("\\u{unit:04x}"),
        }
    }
    escaped
}

impl ToJson for str {
    fn to_json(&self, out: &mut Writer<'_>) {
        let Writer { out, escape } = out;
        if *escape == Escape::Ascii && self.bytes().any(|byte| byte >= 0x7f) {
            let mut minimal = Vec::new();
            quote(&mut minimal, self);
            return out.extend(ascii(&String::from_utf8_lossy(&minimal)).bytes());
        }
        quote(out, self);
    }
}

/// Appends `text` as a JSON string with minimal escapes.
#[inline]
fn quote(out: &mut Vec<u8>, text: &str) {
    out.push(b'"');
    let mut rest = text.as_bytes();
    while !rest.is_empty() {
        // Copying a whole block and taking some back costs less than a copy of uneven length.
        let plain = match rest.first_chunk::<32>() {
            Some(block) => {
                let plain = next_special(block).unwrap_or(block.len());
                out.extend_from_slice(block);
                out.truncate(out.len() - block.len() + plain);
                if plain == block.len() {
                    rest = &rest[plain..];
                    continue;
                }
                plain
            }
            None => {
                let plain = next_special(rest).unwrap_or(rest.len());
                out.extend_from_slice(&rest[..plain]);
                plain
            }
        };
        let [special, after @ ..] = &rest[plain..] else { break };
        match escape_of(*special).as_bytes() {
            &[backslash, letter] => out.extend([backslash, letter]),
            long => out.extend_from_slice(long),
        }
        rest = after;
    }
    out.push(b'"');
}

impl ToJson for String {
    fn to_json(&self, out: &mut Writer<'_>) {
        self.as_str().to_json(out);
    }
}

impl ToJson for u64 {
    fn to_json(&self, out: &mut Writer<'_>) {
        out.literal(&self.to_string());
    }
}

impl ToJson for bool {
    fn to_json(&self, out: &mut Writer<'_>) {
        out.literal(&self.to_string());
    }
}

impl ToJson for Number {
    fn to_json(&self, out: &mut Writer<'_>) {
        out.literal(self.as_str());
    }
}

impl<T: ToJson + ?Sized> ToJson for &T {
    fn to_json(&self, out: &mut Writer<'_>) {
        (**self).to_json(out);
    }
}

impl<T: ToJson> ToJson for Option<T> {
    fn to_json(&self, out: &mut Writer<'_>) {
        match self {
            Some(value) => value.to_json(out),
            None => out.literal("null"),
        }
    }
}

impl<T: ToJson> ToJson for [T] {
    fn to_json(&self, out: &mut Writer<'_>) {
        out.delimited(*b"[]", self, |out, item| item.to_json(out));
    }
}

impl<T: ToJson> ToJson for Vec<T> {
    fn to_json(&self, out: &mut Writer<'_>) {
        self.as_slice().to_json(out);
    }
}

impl<T: ToJson> ToJson for BTreeMap<String, T> {
    fn to_json(&self, out: &mut Writer<'_>) {
        out.object(self.iter().map(|(key, value)| (key.as_str(), value as &dyn ToJson)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(escape: Escape, text: &str) -> String {
        let mut out = Vec::new();
        write(&mut out, escape, text);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn minimal_escapes_are_those_of_serde_json() {
        let text: String = ('\0'..='\u{ff}').chain(['\u{2028}', '😀']).collect();
        assert_eq!(written(Escape::Minimal, &text), serde_json::to_string(&text).unwrap());
    }

    #[test]
    fn ascii_escapes_from_delete_up() {
        assert_eq!(written(Escape::Ascii, "~\u{7f}é😀/\n"), r#""~\u007f\u00e9\ud83d\ude00/\n""#);
    }
}
