//! What has a fixed size: numbers, packed bits, enums, magic values and padding.

use super::{in_bytes, left};
use crate::fixed::{for_each_float, for_each_integer};
use crate::{ByteOrder, Fault, Parsed, Rule, Show, rule};

/// The next `size` bytes, which hold `what`.
#[inline(always)]
fn take<'a>(input: &'a [u8], size: usize, what: &str) -> Parsed<'a, &'a [u8]> {
    let (bytes, rest) = input.split_at_checked(size).ok_or_else(|| too_short(input, size, what))?;
    Ok((rest, bytes))
}

#[cold]
fn too_short(at: &[u8], size: usize, what: &str) -> Fault {
    rule::TRUNCATED.broken(at, format!("{what} takes {}, but {}", in_bytes(size), left(at.len())))
}

/// An integer of `size` bytes, up to eight.
#[inline(always)]
pub fn integer(input: &[u8], size: usize, order: ByteOrder, is_signed: bool) -> Parsed<'_, i128> {
    let ((rest, bytes), mut word) = (take(input, size, "the number")?, [0; 8]);
    let at_the_top = match order {
        ByteOrder::Big => {
            word[..size].copy_from_slice(bytes);
            u64::from_be_bytes(word)
        }
        ByteOrder::Little => {
            word[8 - size..].copy_from_slice(bytes);
            u64::from_le_bytes(word)
        }
    };
    let spare = 64 - 8 * size;
    Ok((
        rest,
        if is_signed { (at_the_top as i64 >> spare).into() } else { (at_the_top >> spare).into() },
    ))
}

macro_rules! integer {
    ($name:ident, $rust:ident, $size:literal, $order:ident) => {
        #[doc = concat!("The integer `", stringify!($name), "`.")]
        #[inline(always)]
        pub fn $name(input: &[u8]) -> Parsed<'_, $rust> {
            let (rest, value) = integer(input, $size, ByteOrder::$order, $rust::MIN != 0)?;
            Ok((rest, value as $rust))
        }
    };
}

macro_rules! float {
    ($name:ident, $rust:ident, $bits:ident) => {
        #[doc = concat!("The IEEE 754 float `", stringify!($name), "`.")]
        #[inline(always)]
        pub fn $name(input: &[u8]) -> Parsed<'_, $rust> {
            $bits(input).map(|(rest, bits)| (rest, $rust::from_bits(bits)))
        }
    };
}

for_each_integer!(integer);
for_each_float!(float);

/// An integer in which only the bits of `mask` may be set.
#[inline(always)]
pub fn packed<'a, N: Into<u64>>(
    input: &'a [u8],
    integer: impl FnOnce(&'a [u8]) -> Parsed<'a, N>,
    mask: u64,
) -> Parsed<'a, u64> {
    let (rest, word) = integer(input)?;
    match word.into() {
        word if word & !mask == 0 => Ok((rest, word)),
        word => Err(reserved(input, word & !mask).into()),
    }
}

/// The bits of `word` from `low` up to `high`.
#[inline(always)]
pub fn bits(word: u64, low: u32, high: u32) -> u64 {
    word << (63 - high) >> (63 - high + low)
}

#[cold]
fn reserved(at: &[u8], bits: u64) -> Fault {
    let message = format!("bit {} is set, but belongs to no field", bits.trailing_zeros());
    rule::RESERVED_BITS.broken(at, message)
}

/// The value that an enum called `name` has for a number. Any other number breaks `rule`.
#[inline(always)]
pub fn named<'a, N: Into<i128>, T>(
    input: &'a [u8],
    integer: impl FnOnce(&'a [u8]) -> Parsed<'a, N>,
    (name, rule): (&str, &Rule),
    value_of: impl FnOnce(i128) -> Option<T>,
) -> Parsed<'a, T> {
    let (rest, number) = integer(input)?;
    let number = number.into();
    let unknown = || rule.broken(input, format!("{number} is none of the values of {name}"));
    Ok((rest, value_of(number).ok_or_else(unknown)?))
}

/// The fault of a switch called `name`, which has no case for `value`.
#[cold]
pub fn no_case<T>(at: &[u8], (name, rule): (&str, &Rule), value: impl Show) -> Parsed<'static, T> {
    Err(rule.broken(at, format!("{name} has no case for {}", value.show())).into())
}

/// Exactly the bytes `expected`. Any others break `rule`, even if there are too few.
#[inline(always)]
pub fn magic<'a>(input: &'a [u8], expected: &[u8], rule: &Rule) -> Parsed<'a, ()> {
    input.strip_prefix(expected).map_or_else(|| bad_magic(input, expected, rule), |it| Ok((it, ())))
}

#[cold]
fn bad_magic<'a>(at: &'a [u8], expected: &[u8], rule: &Rule) -> Parsed<'a, ()> {
    let found = &at[..at.len().min(expected.len())];
    let Some(same) = found.iter().zip(expected).position(|(a, b)| a != b) else {
        return Err(too_short(at, expected.len(), "the magic value").into());
    };
    let message = format!("expected {}, found {}", expected.show(), found.show());
    Err(rule.broken(&at[same..], message).into())
}

/// How many bytes pad `offset` to a multiple of `alignment`. One of 0 asks for none.
#[inline(always)]
pub fn padding_size(offset: usize, alignment: u64) -> usize {
    let over = (offset as u64).checked_rem(alignment).filter(|&over| over > 0);
    over.map_or(0, |over| usize::try_from(alignment - over).unwrap_or(usize::MAX))
}

/// The zeros up to a multiple of `alignment` bytes from `start`.
#[inline]
pub fn padding<'a>(
    input: &'a [u8],
    start: &[u8],
    alignment: impl FnOnce(&'a [u8]) -> Parsed<'a, u64>,
) -> Parsed<'a, ()> {
    let size = padding_size(start.len() - input.len(), alignment(input)?.1);
    let (rest, bytes) = take(input, size, "the padding")?;
    match bytes.iter().position(|&byte| byte != 0) {
        None => Ok((rest, ())),
        Some(at) => {
            let message = format!("the padding has the byte {:#04x}", bytes[at]);
            Err(rule::PADDING.broken(&bytes[at..], message).into())
        }
    }
}

#[test]
fn numbers_have_their_byte_order_and_sign() {
    let bytes = [0xfe, 0x01, 0x80, 0x3f, 0, 0, 0, 0];
    assert_eq!((u8(&bytes).unwrap().1, i8(&bytes).unwrap().1), (254, -2));
    assert_eq!((u16be(&bytes).unwrap().1, u16le(&bytes).unwrap().1), (0xfe01, 0x01fe));
    assert_eq!((i24be(&bytes).unwrap().1, i24le(&bytes).unwrap().1), (-130_688, -8_388_098));
    assert_eq!(i64be(&bytes).unwrap().1, i64::from_be_bytes(bytes));
    assert_eq!(f32le(&[0, 0, 0xc0, 0xbf]).unwrap().1, -1.5);
    assert_eq!(f64be(&[0x3f, 0xf8, 0, 0, 0, 0, 0, 0]).unwrap().1, 1.5);
}
