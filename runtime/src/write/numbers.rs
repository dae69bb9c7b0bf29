//! Integers, floats and bits.

use super::Written;
use crate::fixed::{for_each_float, for_each_integer};
use crate::{ByteOrder, Fault, rule};

/// An unsigned LEB128 integer, in its shortest spelling.
///
/// ```
/// let mut out = Vec::new();
/// segspec_runtime::write::uvarint(&mut out, 300).unwrap();
/// assert_eq!(out, [0xac, 0x02]);
/// ```
#[inline(always)]
pub fn uvarint(out: &mut Vec<u8>, mut value: u64) -> Written {
    if value < 1 << 14 {
        // One byte and two are both common, and a branch between them would often be mispredicted.
        let is_long = u64::from(value >= 0x80);
        let length = out.len() + 1 + is_long as usize;
        out.extend(((value + (value & !0x7f) + (is_long << 7)) as u16).to_le_bytes());
        out.truncate(length);
        return Ok(());
    }
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
    Ok(())
}

/// A signed integer in zigzag order, as a [`uvarint`].
#[inline(always)]
pub fn svarint(out: &mut Vec<u8>, value: i64) -> Written {
    uvarint(out, (value << 1 ^ value >> 63) as u64)
}

/// A signed LEB128 integer, in its shortest spelling.
#[inline]
pub fn sleb128(out: &mut Vec<u8>, mut value: i64) -> Written {
    while !(-64..64).contains(&value) {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8 & 0x7f);
    Ok(())
}

/// The fault of a `value` that is too large or too small for so many `bits`.
#[cold]
pub fn misfit(value: i128, bits: usize) -> Fault {
    rule::VALUE_SHAPE.refuses(format!("{value} does not fit in {bits} bits"))
}

/// An integer of `size` bytes, up to eight.
#[inline(always)]
pub fn integer(
    out: &mut Vec<u8>,
    value: i128,
    size: usize,
    order: ByteOrder,
    is_signed: bool,
) -> Written {
    let least = if is_signed { -1 << (8 * size - 1) } else { 0 };
    if !(least..least + (1 << (8 * size))).contains(&value) {
        return Err(misfit(value, 8 * size));
    }
    match order {
        ByteOrder::Big => out.extend_from_slice(&(value as u64).to_be_bytes()[8 - size..]),
        ByteOrder::Little => out.extend_from_slice(&(value as u64).to_le_bytes()[..size]),
    }
    Ok(())
}

macro_rules! integer {
    ($name:ident, $rust:ident, $size:literal, $order:ident) => {
        #[doc = concat!("The integer `", stringify!($name), "`, if `value` fits.")]
        #[inline(always)]
        pub fn $name(out: &mut Vec<u8>, value: impl Into<i128>) -> Written {
            integer(out, value.into(), $size, ByteOrder::$order, $rust::MIN != 0)
        }
    };
}

macro_rules! float {
    ($name:ident, $rust:ident, $bits:ident) => {
        #[doc = concat!("The IEEE 754 float `", stringify!($name), "`.")]
        #[inline(always)]
        pub fn $name(out: &mut Vec<u8>, value: $rust) -> Written {
            $bits(out, value.to_bits())
        }
    };
}

for_each_integer!(integer);
for_each_float!(float);

/// `value`, moved up to the bits from `low` to `high` of a word, if it fits there.
#[inline(always)]
pub fn bits(value: impl Into<u64>, low: u32, high: u32) -> Result<u64, Fault> {
    match value.into() {
        value if value >> (high - low) <= 1 => Ok(value << low),
        value => Err(misfit(value.into(), (high - low + 1) as usize)),
    }
}
