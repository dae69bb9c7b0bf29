//! UTF-8 text.

use super::frames::{announced, bytes};
use crate::{Fault, Parsed, rule, simd};

/// As many bytes of text as `length` says.
#[inline(always)]
pub fn text<'a, N: Into<u64>>(
    input: &'a [u8],
    length: impl FnOnce(&'a [u8]) -> Parsed<'a, N>,
) -> Parsed<'a, &'a str> {
    let (input, length) = announced(input, length, "length")?;
    let (bytes, rest) = input.split_at(length);
    Ok((rest, simd::text::short_ascii(input, length).map_or_else(|| utf8(bytes), Ok)?))
}

/// Reads the leading key of a sorted list, which mostly repeats that of the item before.
#[derive(Clone, Copy, Debug, Default)]
pub struct Repeating<'a> {
    previous: Option<&'a str>,
    /// Whether the last text differed from the one before. If not, all that follows from it alone
    /// is as it was.
    pub is_new: bool,
}

impl<'a> Repeating<'a> {
    /// Like [`text`], but a repeat is the very slice that came before, and is not checked again.
    #[inline(always)]
    pub fn text<N: Into<u64>>(
        &mut self,
        input: &'a [u8],
        length: impl FnOnce(&'a [u8]) -> Parsed<'a, N>,
    ) -> Parsed<'a, &'a str> {
        let (rest, bytes) = bytes(input, length)?;
        let repeat = self.previous.filter(|previous| previous.as_bytes() == bytes);
        self.is_new = repeat.is_none();
        Ok((rest, *self.previous.insert(repeat.map_or_else(|| utf8(bytes), Ok)?)))
    }
}

/// Something that follows from a [`Repeating`] key.
#[derive(Clone, Copy, Debug, Default)]
pub struct Memo<T>(T);

impl<T: Copy> Memo<T> {
    /// The value, which is worked out again if the key `is_new`.
    #[inline(always)]
    pub fn get(&mut self, is_new: bool, work_out: impl FnOnce() -> T) -> T {
        if is_new {
            self.0 = work_out();
        }
        self.0
    }
}

/// `bytes` as text.
#[inline]
pub fn utf8(bytes: &[u8]) -> Result<&str, Fault> {
    simdutf8::basic::from_utf8(bytes).map_err(|_| not_utf8(bytes))
}

#[cold]
fn not_utf8(bytes: &[u8]) -> Fault {
    let at = &bytes[str::from_utf8(bytes).err().map_or(0, |error| error.valid_up_to())..];
    rule::UTF8.broken(
        at,
        format!("no character starts with the bytes {}", hex::encode(&at[..at.len().min(4)])),
    )
}

/// The bytes of a `frame`, as text.
#[inline]
pub fn as_text<'a>(frame: Parsed<'a, &'a [u8]>) -> Parsed<'a, &'a str> {
    let (rest, bytes) = frame?;
    Ok((rest, utf8(bytes)?))
}
