//! Lists of numbers that are packed closer than a byte apiece.
//!
//! ```
//! use segspec_runtime::packing::{self, Method};
//! use segspec_runtime::read::given;
//!
//! let (_, numbers) = packing::scan(&[0x21, 0x43, 0x65], given(2_u64), Method::LowFirst, &[Some(12)])?;
//! assert!(numbers.iter().eq([0x321, 0x654]));
//! # Ok::<(), segspec_runtime::Fault>(())
//! ```

mod layout;
mod varints;

use std::fmt;

pub use layout::{Layout, Method};

use crate::write::{Out, Written};
use crate::{Fault, Parsed, rule, simd};

/// The room after the last number with which [`Packed::unpack`] is fastest.
pub const SLACK: usize = 16;

/// Packed numbers that borrow their bytes.
#[derive(Clone, Copy)]
pub struct Packed<'a> {
    /// The input from the first number on. What follows the last lets loads take whole words.
    input: &'a [u8],
    len: usize,
    layout: Layout,
}

impl<'a> Packed<'a> {
    /// How many there are.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The bytes that they fill. Varints may fill more.
    #[inline(always)]
    pub fn bytes(&self) -> &'a [u8] {
        &self.input[..(self.len * usize::from(self.layout.width)).div_ceil(8)]
    }

    /// The number at `index`. It takes constant time, except among varints.
    #[inline(always)]
    pub fn get(&self, index: u64) -> Option<u64> {
        let index = usize::try_from(index).ok().filter(|&it| it < self.len)?;
        match self.layout.method {
            Method::LowFirst => Some(self.layout.low_first(self.input, index)),
            Method::HighFirst => Some(self.layout.high_first(self.input, index)),
            _ => self.find(index),
        }
    }

    #[inline(always)]
    fn groups(&self) -> Option<usize> {
        self.layout.method.groups(self.len)
    }

    fn find(&self, index: usize) -> Option<u64> {
        if let Some(groups) = self.groups() {
            return varints::numbers(self.input, groups).nth(index).map(u64::from);
        }
        let bit = |at: usize| u64::from(self.input[at / 8] >> (at % 8) & 1);
        Some(self.layout.bits_of(index, self.len).fold(0, |number, at| number << 1 | bit(at)))
    }

    /// The numbers, in order.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = u64> + Clone + use<'a> {
        let (all, mut varints) = (*self, self.groups().map(|it| varints::numbers(self.input, it)));
        (0..self.len).map(move |index| match &mut varints {
            Some(varints) => varints.next().map_or(0, u64::from),
            None => all.get(index as u64).unwrap_or_default(),
        })
    }

    /// Puts the low 32 bits of each number into `out`, which must have room for all. It may write
    /// over the [`SLACK`] after them.
    #[inline(always)]
    pub fn unpack(&self, out: &mut [u32]) {
        match self.groups() {
            Some(groups) => varints::unpack(self.input, groups, self.len, out),
            None => self.unpack_bits(&mut out[..self.len]),
        }
    }

    fn unpack_bits(&self, out: &mut [u32]) {
        if simd::unpack::takes(self.layout, self.len) {
            return simd::unpack::interleaved(simd::level(), self.layout, self.input, out);
        }
        out.iter_mut().zip(self.iter()).for_each(|(out, number)| *out = number as u32);
    }
}

impl fmt::Debug for Packed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// As many numbers as `count` says, packed by `method` with the values of its [settings](Method::settings).
#[inline(always)]
pub fn scan<'a, N: Into<u64>>(
    input: &'a [u8],
    count: impl FnOnce(&'a [u8]) -> Parsed<'a, N>,
    method: Method,
    settings: &[Option<u64>],
) -> Parsed<'a, Packed<'a>> {
    let (input, count) = count(input).map(|(rest, count)| (rest, count.into()))?;
    let layout = Layout::new(method, settings, count)
        .ok_or_else(|| unpackable(method, settings, count).pointing_at(input))?;
    let bits = count.saturating_mul(layout.width.into());
    if bits.div_ceil(8) > input.len() as u64 {
        return Err(too_short(input, count).into());
    }
    let size = match method.groups(count as usize) {
        Some(groups) => varints::measure(input, groups, count as usize)?,
        None => bits.div_ceil(8) as usize,
    };
    if !bits.is_multiple_of(8) && input[size - 1] & layout.spare_bits(bits) != 0 {
        let message = "bits are set after the last number";
        return Err(rule::PADDING.broken(&input[size - 1..], message).into());
    }
    Ok((&input[size..], Packed { input, len: count as usize, layout }))
}

/// Like [`scan`], with the numbers unpacked.
pub fn parse<'a, N: Into<u64>>(
    input: &'a [u8],
    count: impl FnOnce(&'a [u8]) -> Parsed<'a, N>,
    method: Method,
    settings: &[Option<u64>],
) -> Parsed<'a, Vec<u64>> {
    let (rest, numbers) = scan(input, count, method, settings)?;
    if method != Method::Interleaved {
        return Ok((rest, numbers.iter().collect()));
    }
    let mut lanes = vec![0; numbers.len];
    numbers.unpack(&mut lanes);
    Ok((rest, lanes.into_iter().map(u64::from).collect()))
}

/// Writes `numbers`, after their `count`.
pub fn write(
    out: &mut Out,
    count: impl FnOnce(&mut Vec<u8>, u64) -> Written,
    method: Method,
    settings: &[Option<u64>],
    numbers: &[u64],
) -> Written {
    let len = numbers.len();
    count(out, len as u64)?;
    let layout = Layout::new(method, settings, len as u64)
        .ok_or_else(|| unpackable(method, settings, len as u64))?;
    if let Some(&number) = numbers.iter().find(|&&it| it > layout.largest()) {
        return Err(crate::write::misfit(number.into(), layout.largest().count_ones() as usize));
    }
    if let Some(groups) = method.groups(len) {
        return varints::write(out, groups, numbers);
    }
    let start = out.len();
    out.resize(start + (len * usize::from(layout.width)).div_ceil(8), 0);
    for (index, number) in numbers.iter().enumerate() {
        for (at, shift) in layout.bits_of(index, len).zip((0..layout.width).rev()) {
            out[start + at / 8] |= ((number >> shift & 1) as u8) << (at % 8);
        }
    }
    Ok(())
}

#[cold]
fn unpackable(method: Method, settings: &[Option<u64>], count: u64) -> Fault {
    let shown = method.settings().iter().zip(settings).map(|((name, _), value)| match value {
        Some(value) => format!("{name} {value}"),
        None => format!("no {name}"),
    });
    let (name, shown) = (method.name(), shown.collect::<Vec<_>>().join(", "));
    rule::PACKING.refuses(format!("{count} numbers cannot be packed {name} with {shown}"))
}

#[cold]
fn too_short(at: &[u8], count: u64) -> Fault {
    rule::TRUNCATED.broken(at, format!("the input ends inside {count} packed numbers"))
}
