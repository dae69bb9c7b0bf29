//! Numbers of varying size: some groups of four after a byte with their sizes, then plain varints.
//!
//! The kernels take what is usual. These functions take the rest, and say what is wrong.

use crate::read::{take_uvarint, uvarint};
use crate::simd;
use crate::simd::short_lists::{self, group_sizes};
use crate::write::{self, Written};
use crate::{Fault, rule};

#[inline(always)]
fn lone(mut input: &[u8]) -> Option<(&[u8], u32)> {
    let number = take_uvarint(&mut input)?.try_into().ok()?;
    Some((input, number))
}

/// The bytes that `count` numbers take, if each has its shortest spelling.
#[inline(always)]
pub fn measure(input: &[u8], groups: usize, count: usize) -> Result<usize, Fault> {
    // A lone number is done before a kernel would have started.
    if count == 1
        && let Some((rest, _)) = lone(input)
    {
        return Ok(input.len() - rest.len());
    }
    if let Some(level) = simd::level_with_shuffles()
        && let Some(size) = short_lists::measure(level, input, groups, count)
    {
        return Ok(size);
    }
    measure_one_by_one(input, groups, count)
}

#[cold]
fn measure_one_by_one(input: &[u8], groups: usize, count: usize) -> Result<usize, Fault> {
    let mut rest = input;
    for _ in 0..groups {
        let [a, b, c, d] = group_sizes(rest.first().copied().unwrap_or_default());
        let Some(group) = rest.get(..1 + a + b + c + d) else {
            return Err(rule::TRUNCATED.broken(rest, "the input ends inside a group of varints"));
        };
        let ends = [(a, a), (b, a + b), (c, a + b + c), (d, a + b + c + d)];
        if ends.into_iter().any(|(size, end)| size > 1 && group[end] == 0) {
            return Err(rule::VARINT_MINIMAL.broken(rest, "a number of this group is padded"));
        }
        rest = &rest[group.len()..];
    }
    for _ in 4 * groups..count {
        rest = match uvarint(rest)? {
            (after, ..=0xffff_ffff) => after,
            (_, number) => {
                return Err(rule::PACKING.broken(rest, format!("{number} does not fit in 32 bits")));
            }
        };
    }
    Ok(input.len() - rest.len())
}

/// Unpacks `count` numbers that have been measured.
#[inline(always)]
pub fn unpack(input: &[u8], groups: usize, count: usize, out: &mut [u32]) {
    if count == 1
        && let Some((_, number)) = lone(input)
    {
        out[0] = number;
        return;
    }
    match simd::level_with_shuffles() {
        Some(level) if short_lists::unpack(level, input, groups, count, out).is_some() => {}
        _ => unpack_one_by_one(input, groups, &mut out[..count]),
    }
}

#[cold]
fn unpack_one_by_one(input: &[u8], groups: usize, out: &mut [u32]) {
    out.iter_mut().zip(numbers(input, groups)).for_each(|(out, number)| *out = number);
}

/// The numbers that have been measured, and then whatever follows them.
#[inline(always)]
pub fn numbers(mut input: &[u8], groups: usize) -> impl Iterator<Item = u32> + Clone {
    let mut sizes = [0; 4];
    (0..).map_while(move |index: usize| {
        if index >= 4 * groups {
            return take_uvarint(&mut input).map(|it| it as u32);
        } else if index.is_multiple_of(4) {
            sizes = group_sizes(*input.split_off_first()?);
        }
        let bytes = input.split_off(..sizes[index % 4])?;
        Some(bytes.iter().rfold(0, |number, &byte| number << 8 | u32::from(byte)))
    })
}

pub fn write(out: &mut Vec<u8>, groups: usize, numbers: &[u64]) -> Written {
    let (grouped, last) = numbers.split_at(4 * groups);
    for group in grouped.as_chunks::<4>().0 {
        let extra_bytes = group.map(|number| (number | 1).ilog2() as u8 / 8);
        out.push(extra_bytes.iter().fold(0, |head, extra| head << 2 | extra));
        for (number, extra) in group.iter().zip(extra_bytes) {
            out.extend(&number.to_le_bytes()[..=extra.into()]);
        }
    }
    last.iter().try_for_each(|&number| write::uvarint(out, number))
}

#[test]
fn the_kernels_equal_their_scalar_twins() {
    let (mut random, mut taken) = (fastrand::Rng::with_seed(1), 0);
    for round in 0..6000 {
        let (count, widest) = (random.usize(..70), [7, 14, 28, 32][round % 4]);
        let given = Vec::from_iter((0..count).map(|_| {
            let width = random.u32(..=widest);
            random.u64(..1 << width)
        }));
        let (groups, mut bytes) = (count / 4 * usize::from(random.bool()), Vec::new());
        write(&mut bytes, groups, &given).unwrap();
        bytes.extend((0..random.usize(..40)).map(|_| random.u8(..)));
        if round % 3 == 0 {
            bytes.insert(random.usize(..=bytes.len()), [0, 0x80, 0xff][random.usize(..3)]);
        }
        let twin = measure_one_by_one(&bytes, groups, count).ok();
        for level in simd::levels() {
            let size = short_lists::measure(level, &bytes, groups, count);
            assert!(size.is_none() || size == twin, "{count} in {bytes:02x?}");
            let mut out = vec![0; count + random.usize(..30)];
            if twin
                .and_then(|_| short_lists::unpack(level, &bytes, groups, count, &mut out))
                .is_some()
            {
                assert!(numbers(&bytes, groups).take(count).eq(out.drain(..count)), "{bytes:02x?}");
                taken += usize::from(size.is_some());
            }
        }
    }
    assert!(taken > 4000, "the kernels took only {taken} lists");
}
