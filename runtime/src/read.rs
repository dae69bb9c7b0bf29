//! The nom parsers that layouts are made of.
//!
//! Parsers of something with a count or a length in front take the parser of that prefix.

use crate::{Context, Fault, rule, simd};

/// What a parser gives: the rest of the input and a value, or a fault.
pub type Parsed<'a, T> = nom::IResult<&'a [u8], T, Fault>;

/// The most bytes that a list reserves on the word of its count alone.
const RESERVED_BYTES: usize = 1 << 20;

/// An unsigned LEB128 integer of up to 64 bits, in its shortest spelling.
///
/// ```
/// use segspec_runtime::read::uvarint;
/// assert_eq!(uvarint(&[0xac, 0x02, 0xff]), Ok((&[0xff][..], 300)));
/// ```
#[inline(always)]
pub fn uvarint(input: &[u8]) -> Parsed<'_, u64> {
    let mut rest = input;
    match take_uvarint(&mut rest) {
        Some(value) => Ok((rest, value)),
        None => Err(bad_uvarint(input).into()),
    }
}

/// Takes a [`uvarint`] off `bytes`, where nobody asks what is wrong with it.
#[inline(always)]
pub(crate) fn take_uvarint(bytes: &mut &[u8]) -> Option<u64> {
    let mut byte = *bytes.split_off_first()?;
    let (mut value, mut shift) = (u64::from(byte), 7);
    while byte >= 0x80 {
        byte = *bytes.split_off_first().filter(|&&it| it > 0 && (shift < 63 || it == 1))?;
        // Taking one off clears the bit that said there was more.
        value = value.wrapping_add(u64::from(byte - 1) << shift);
        shift += 7;
    }
    Some(value)
}

#[inline(always)]
fn leb128(input: &[u8]) -> (u64, usize) {
    let mut value = 0;
    for (index, &byte) in
        input.iter().enumerate().take_while(|&(index, &byte)| index < 9 || index == 9 && byte <= 1)
    {
        value |= u64::from(byte & 0x7f) << (7 * index);
        if byte < 0x80 {
            return (value, index + 1);
        }
    }
    (0, 0)
}

#[cold]
fn bad_uvarint(at: &[u8]) -> Fault {
    match (leb128(at), at.get(9)) {
        ((value, length @ 1..), _) => {
            rule::VARINT_MINIMAL.broken(at, format!("{value} is padded to {length} bytes"))
        }
        (_, Some(tenth)) => {
            rule::VARINT_OVERFLOW.broken(at, format!("the tenth byte of a varint is {tenth:#04x}"))
        }
        _ if at.is_empty() => rule::TRUNCATED.broken(at, "the input ends before a varint"),
        _ => rule::TRUNCATED.broken(at, "the input ends inside a varint"),
    }
}

/// Like [`uvarint`], in any spelling.
pub fn padded_uvarint(input: &[u8]) -> Parsed<'_, u64> {
    match leb128(input) {
        (_, 0) => Err(bad_uvarint(input).into()),
        (value, length) => Ok((&input[length..], value)),
    }
}

/// A prefix that announces so many `units` of at least a byte each.
#[inline(always)]
fn announced<'a>(
    input: &'a [u8],
    prefix: impl FnOnce(&'a [u8]) -> Parsed<'a, u64>,
    units: &str,
) -> Parsed<'a, usize> {
    let (rest, wanted) = prefix(input)?;
    match usize::try_from(wanted) {
        Ok(wanted) if wanted <= rest.len() => Ok((rest, wanted)),
        _ => Err(too_few_bytes(input, units, wanted, rest.len()).into()),
    }
}

#[cold]
fn too_few_bytes(at: &[u8], units: &str, wanted: u64, left: usize) -> Fault {
    let left = if left == 1 { "1 byte is".to_owned() } else { format!("{left} bytes are") };
    rule::TRUNCATED.broken(at, format!("the {units} is {wanted}, but only {left} left"))
}

/// The number of items in a list. It is refused at once if the input is too short to hold them.
#[inline(always)]
pub fn count<'a>(
    input: &'a [u8],
    prefix: impl FnOnce(&'a [u8]) -> Parsed<'a, u64>,
) -> Parsed<'a, usize> {
    announced(input, prefix, "count")
}

/// Bytes, after their length.
#[inline(always)]
pub fn bytes<'a>(
    input: &'a [u8],
    length: impl FnOnce(&'a [u8]) -> Parsed<'a, u64>,
) -> Parsed<'a, &'a [u8]> {
    let (input, length) = announced(input, length, "length")?;
    let (bytes, rest) = input.split_at(length);
    Ok((rest, bytes))
}

/// All that is left.
pub fn rest(input: &[u8]) -> Parsed<'_, &[u8]> {
    Ok((&input[input.len()..], input))
}

/// UTF-8 text, after its length in bytes.
#[inline(always)]
pub fn text<'a>(
    input: &'a [u8],
    length: impl FnOnce(&'a [u8]) -> Parsed<'a, u64>,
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
    pub fn text(
        &mut self,
        input: &'a [u8],
        length: impl FnOnce(&'a [u8]) -> Parsed<'a, u64>,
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

/// An owned copy of the text or bytes that were `parsed`.
#[inline(always)]
pub fn owned<'a, T: ToOwned + ?Sized>(parsed: Parsed<'a, &T>) -> Parsed<'a, T::Owned> {
    parsed.map(|(rest, value)| (rest, value.to_owned()))
}

/// Items, after their count.
#[inline(always)]
pub fn list<'a, T>(
    input: &'a [u8],
    prefix: impl FnOnce(&'a [u8]) -> Parsed<'a, u64>,
    mut item: impl FnMut(&'a [u8]) -> Parsed<'a, T>,
) -> Parsed<'a, Vec<T>> {
    let (mut input, count) = count(input, prefix)?;
    let mut items = Vec::with_capacity(count.min(RESERVED_BYTES / size_of::<T>().max(1)));
    for index in 0..count {
        let (rest, value) = item(input).item(index)?;
        items.push(value);
        input = rest;
    }
    Ok((input, items))
}

/// Runs `parser` over all of `input`.
#[inline(always)]
pub fn whole<'a, T>(
    input: &'a [u8],
    parser: impl FnOnce(&'a [u8]) -> Parsed<'a, T>,
) -> Result<T, Fault> {
    let (rest, value) = parser(input)?;
    if rest.is_empty() { Ok(value) } else { Err(trailing(rest)) }
}

#[cold]
fn trailing(rest: &[u8]) -> Fault {
    let message = match rest.len() {
        1 => "1 byte follows the value".to_owned(),
        count => format!("{count} bytes follow the value"),
    };
    rule::TRAILING_BYTES.broken(rest, message)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(hex: &str) -> Result<u64, String> {
        whole(&hex::decode(hex).unwrap(), uvarint).map_err(|fault| fault.rule().id.to_string())
    }

    #[test]
    fn varints_are_leb128() {
        assert_eq!(verdict("00"), Ok(0));
        assert_eq!(verdict("8001"), Ok(128));
        assert_eq!(verdict("e58e26"), Ok(624_485));
        assert_eq!(verdict("ffffffffffffffffff01"), Ok(u64::MAX));
    }

    #[test]
    fn each_bad_varint_names_its_rule() {
        for (hex, rule) in [
            ("", "truncated"),
            ("ff", "truncated"),
            ("8000", "varint-minimal"),
            ("ffffffffffffffffff00", "varint-minimal"),
            ("ffffffffffffffffff02", "varint-overflow"),
            ("8080808080808080808000", "varint-overflow"),
            ("0100", "trailing-bytes"),
        ] {
            assert_eq!(verdict(hex), Err(rule.to_owned()), "{hex}");
        }
    }

    #[test]
    fn a_fault_has_its_offset_and_path() {
        let input = [2, 1, b'a', 2, b'b', 0xff];
        let fault = whole(&input, |input| list(input, uvarint, |input| text(input, uvarint)));
        let finding = fault.unwrap_err().locate(&input);
        assert_eq!((finding.offset, finding.path.to_string()), (5, "[1]".to_owned()));
    }
}
