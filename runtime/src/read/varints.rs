//! Integers of varying length.

use crate::{Fault, Parsed, rule};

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
    match leb128(at) {
        (_, 0) => unfinished_or_too_long(at),
        (value, length) => {
            rule::VARINT_MINIMAL.broken(at, format!("{value} is padded to {length} bytes"))
        }
    }
}

#[cold]
fn unfinished_or_too_long(at: &[u8]) -> Fault {
    match at.get(9) {
        Some(tenth) => {
            rule::VARINT_OVERFLOW.broken(at, format!("the tenth byte of a varint is {tenth:#04x}"))
        }
        None if at.is_empty() => rule::TRUNCATED.broken(at, "the input ends before a varint"),
        None => rule::TRUNCATED.broken(at, "the input ends inside a varint"),
    }
}

/// Like [`uvarint`], in any spelling.
pub fn padded_uvarint(input: &[u8]) -> Parsed<'_, u64> {
    match leb128(input) {
        (_, 0) => Err(bad_uvarint(input).into()),
        (value, length) => Ok((&input[length..], value)),
    }
}

/// A signed integer in zigzag order (0, -1, 1, -2), as a [`uvarint`].
#[inline(always)]
pub fn svarint(input: &[u8]) -> Parsed<'_, i64> {
    uvarint(input).map(|(rest, zigzag)| (rest, from_zigzag(zigzag)))
}

/// The integer at the place `zigzag` in the order 0, -1, 1, -2.
#[inline(always)]
pub fn from_zigzag(zigzag: u64) -> i64 {
    (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64)
}

/// A signed LEB128 integer of up to 64 bits, in its shortest spelling.
#[inline]
pub fn sleb128(input: &[u8]) -> Parsed<'_, i64> {
    let (rest, value) = padded_sleb128(input)?;
    let spelling = &input[..input.len() - rest.len()];
    match *spelling {
        [.., 0x80..0xc0, 0] | [.., 0xc0..=0xff, 0x7f] => {
            let message = format!("{value} is padded to {} bytes", spelling.len());
            Err(rule::VARINT_MINIMAL.broken(input, message).into())
        }
        _ => Ok((rest, value)),
    }
}

/// Like [`sleb128`], in any spelling.
pub fn padded_sleb128(input: &[u8]) -> Parsed<'_, i64> {
    let mut value = 0_i128;
    for (index, &byte) in input.iter().take(10).enumerate() {
        value |= i128::from(byte & 0x7f) << (7 * index);
        if byte < 0x80 {
            let negative = i128::from(byte >> 6) << (7 * index + 7);
            let Ok(value) = i64::try_from(value - negative) else { break };
            return Ok((&input[index + 1..], value));
        }
    }
    Err(unfinished_or_too_long(input).into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::whole;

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

    /// The signed examples of the DWARF standard and of Protocol Buffers, and both extremes.
    #[test]
    fn signed_varints_are_spelled_as_their_standards_say() {
        let signed = |hex, parser: fn(&[u8]) -> Parsed<'_, i64>| {
            whole(&hex::decode(hex).unwrap(), parser).map_err(|it| it.rule().id.to_string())
        };
        for (hex, value) in [
            ("02", 2),
            ("7e", -2),
            ("ff00", 127),
            ("817f", -127),
            ("807f", -128),
            ("ff7e", -129),
            ("ffffffffffffffffff00", i64::MAX),
            ("8080808080808080807f", i64::MIN),
        ] {
            let mut written = Vec::new();
            crate::write::sleb128(&mut written, value).unwrap();
            assert_eq!((signed(hex, sleb128), hex::encode(written)), (Ok(value), hex.to_owned()));
        }
        assert_eq!(signed("ff7f", sleb128), Err("varint-minimal".into()));
        assert_eq!(signed("80808080808080808001", sleb128), Err("varint-overflow".into()));
        assert_eq!(signed("03", svarint), Ok(-2));
        assert_eq!(signed("feffffff0f", svarint), Ok(0x7fff_ffff));
    }
}
