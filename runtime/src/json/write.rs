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

    /// Writes text that has no quote, backslash or control character.
    #[inline]
    fn plain(&mut self, text: &str) {
        if self.escape == Escape::Minimal {
            return self.literal(text);
        }
        for unit in text.encode_utf16() {
            match u8::try_from(unit) {
                Ok(byte @ ..0x7f) => self.out.push(byte),
                _ => self.literal(&format!("\\u{unit:04x}")),
            }
        }
    }
}

impl ToJson for str {
    fn to_json(&self, out: &mut Writer<'_>) {
        out.out.push(b'"');
        let mut rest = self;
        while let Some(special) = next_special(rest.as_bytes()) {
            out.plain(&rest[..special]);
            match escape_of(rest.as_bytes()[special]).as_bytes() {
                &[backslash, letter] => out.out.extend([backslash, letter]),
                long => out.out.extend_from_slice(long),
            }
            rest = &rest[special + 1..];
        }
        out.plain(rest);
        out.out.push(b'"');
    }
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
