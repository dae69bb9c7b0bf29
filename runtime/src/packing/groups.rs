//! Group varints: four numbers after a byte with their sizes, and the last few as plain varints.

use crate::read::{take_uvarint, uvarint};
use crate::write::{self, Written};
use crate::{Fault, rule};

#[inline(always)]
fn sizes(head: u8) -> [usize; 4] {
    [6, 4, 2, 0].map(|shift| usize::from(head >> shift & 3) + 1)
}

/// The bytes that `count` numbers take, if each has its shortest spelling.
#[inline]
pub fn measure(input: &[u8], count: usize) -> Result<usize, Fault> {
    let mut rest = input;
    for _ in 0..count / 4 {
        let [a, b, c, d] = sizes(rest.first().copied().unwrap_or_default());
        let Some(group) = rest.get(..1 + a + b + c + d) else {
            return Err(rule::TRUNCATED.broken(rest, "the input ends inside a group of varints"));
        };
        let is_padded = |size: usize, end: usize| (size > 1) & (group[end] == 0);
        if is_padded(a, a)
            | is_padded(b, a + b)
            | is_padded(c, a + b + c)
            | is_padded(d, a + b + c + d)
        {
            return Err(rule::VARINT_MINIMAL.broken(rest, "a number of this group is padded"));
        }
        rest = &rest[group.len()..];
    }
    for _ in 0..count % 4 {
        rest = match uvarint(rest)? {
            (after, ..=0xffff_ffff) => after,
            (_, number) => return Err(too_large(rest, number)),
        };
    }
    Ok(input.len() - rest.len())
}

#[cold]
fn too_large(at: &[u8], number: u64) -> Fault {
    rule::PACKING.broken(at, format!("{number} does not fit in 32 bits"))
}

/// Takes a group that has been measured.
#[inline(always)]
fn take_group(input: &mut &[u8]) -> [u32; 4] {
    let sizes = sizes(input[0]);
    *input = &input[1..];
    sizes.map(|size| {
        let number = match input.first_chunk() {
            Some(word) => u32::from_le_bytes(*word) & u32::MAX >> (32 - 8 * size),
            None => input[..size].iter().rfold(0, |number, &byte| number << 8 | u32::from(byte)),
        };
        *input = &input[size..];
        number
    })
}

#[inline]
pub fn unpack(mut input: &[u8], out: &mut [u32]) {
    let (groups, last) = out.as_chunks_mut();
    groups.iter_mut().for_each(|group| *group = take_group(&mut input));
    last.fill_with(|| take_uvarint(&mut input).unwrap_or_default() as u32);
}

#[inline(always)]
pub fn numbers(mut input: &[u8], count: usize) -> impl Iterator<Item = u32> + Clone {
    let mut group = [0; 4];
    (0..count).map(move |index| match index % 4 {
        _ if index >= count / 4 * 4 => take_uvarint(&mut input).unwrap_or_default() as u32,
        0 => {
            group = take_group(&mut input);
            group[0]
        }
        place => group[place],
    })
}

pub fn write(out: &mut Vec<u8>, numbers: &[u64]) -> Written {
    let (groups, last) = numbers.as_chunks::<4>();
    for group in groups {
        let extra_bytes = group.map(|number| (number | 1).ilog2() as u8 / 8);
        out.push(extra_bytes.iter().fold(0, |head, extra| head << 2 | extra));
        for (number, extra) in group.iter().zip(extra_bytes) {
            out.extend(&number.to_le_bytes()[..=extra.into()]);
        }
    }
    last.iter().try_for_each(|&number| write::uvarint(out, number))
}
