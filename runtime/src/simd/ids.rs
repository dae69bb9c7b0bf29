//! Blocks of rising ids or positions: made from gaps or from a bit set, and searched.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i32x4, i32x8, u8x32, u32x4, u32x8};

/// The ids that [`count_below`] looks at, and that [`set_bits`] needs to spare.
pub const WINDOW: usize = 16;

/// For each byte, the places of its set bits.
pub(super) static PLACES: [[u32; 8]; 256] = {
    let (mut table, mut byte) = ([[0; 8]; 256], 0_usize);
    while byte < 256 {
        let (mut left, mut number) = (byte, 0);
        while left > 0 {
            table[byte][number] = left.trailing_zeros();
            (left, number) = (left & (left - 1), number + 1);
        }
        byte += 1;
    }
    table
};

/// Turns `gaps` into the sums that they make with `start`, which wrap. Gives the least and the
/// greatest gap.
#[inline]
pub fn running_sums(gaps: &mut [u32], start: u32) -> (u32, u32) {
    sums(super::level(), gaps, start)
}

#[inline(always)]
fn sums_one_by_one(gaps: &mut [u32], mut sum: u32) -> (u32, u32) {
    gaps.iter_mut().fold((u32::MAX, 0), |(least, greatest), slot| {
        let gap = *slot;
        sum = sum.wrapping_add(gap);
        *slot = sum;
        (least.min(gap), greatest.max(gap))
    })
}

fn sums(level: Level, gaps: &mut [u32], start: u32) -> (u32, u32) {
    #[inline(always)]
    fn kernel<S: Simd>(simd: S, gaps: &mut [u32], start: u32) -> (u32, u32) {
        let [mut least, mut greatest, mut before] =
            [u32::MAX, 0, start].map(|it| u32x8::splat(simd, it));
        let (zeros, (vectors, last)) = (greatest, gaps.as_chunks_mut());
        for slots in &mut *vectors {
            let gaps = u32x8::load_array_ref(simd, slots);
            (least, greatest) = (least.min(gaps), greatest.max(gaps));
            let pairs = gaps + zeros.slide_within_blocks::<3>(gaps);
            let halves = pairs + zeros.slide_within_blocks::<2>(pairs);
            let totals = last_of_each_half(halves);
            (before + halves + zeros.slide::<4>(totals)).store_array(slots);
            before += totals + totals.rotate_elements_right::<4>();
        }
        let (low, high) = sums_one_by_one(last, vectors.last().map_or(start, |it| it[7]));
        (least.reduce_min().min(low), greatest.reduce_max().max(high))
    }
    dispatch!(level, simd => kernel(simd, gaps, start))
}

/// The bit that no gap for [`sums_by_run`] may have.
pub const RESTART: u32 = 1 << 31;

/// Turns `count` of `gaps` into their sums, which wrap, and start anew for each of `runs`. It needs
/// room for 7 more. Gives a bound on the sums.
#[inline(always)]
pub fn sums_by_run(gaps: &mut [u32], runs: &[u32], count: usize) -> u32 {
    restarting_sums(super::level(), gaps, runs, count)
}

#[inline(always)]
fn restarting_sums(level: Level, gaps: &mut [u32], runs: &[u32], count: usize) -> u32 {
    #[inline(always)]
    fn kernel<S: Simd>(simd: S, gaps: &mut [u32], runs: &[u32]) -> u32 {
        let (mut first, Some(last)) = (0, gaps.len().checked_sub(1)) else { return 0 };
        for &run in runs {
            gaps[first.min(last)] |= RESTART;
            first += run as usize;
        }
        let [zeros, mut before, mut greatest] = [u32x8::splat(simd, 0); 3];
        for slots in gaps.as_chunks_mut().0 {
            let gaps = u32x8::load_array_ref(simd, slots);
            let mut restarts: u32x8<S> = (gaps.bitcast::<i32x8<S>>() >> 31).bitcast();
            let mut sums = gaps & !RESTART;
            sums += zeros.slide_within_blocks::<3>(sums) & !restarts;
            restarts |= zeros.slide_within_blocks::<3>(restarts);
            sums += zeros.slide_within_blocks::<2>(sums) & !restarts;
            restarts |= zeros.slide_within_blocks::<2>(restarts);
            sums += zeros.slide::<4>(last_of_each_half(sums)) & !restarts;
            restarts |= zeros.slide::<4>(last_of_each_half(restarts));
            sums += before & !restarts;
            sums.store_array(slots);
            let high = last_of_each_half(sums).split().1;
            (before, greatest) = (high.combine(high), greatest.max(sums));
        }
        greatest.reduce_max()
    }
    dispatch!(level, simd => kernel(simd, &mut gaps[..count.next_multiple_of(8)], runs))
}

#[inline(always)]
fn last_of_each_half<S: Simd>(numbers: u32x8<S>) -> u32x8<S> {
    let places = u8x32::from_fn(numbers.simd, |index| 12 + index as u8 % 4);
    numbers.bitcast::<u8x32<S>>().swizzle_dyn_within_blocks(places).bitcast()
}

/// Fills `out` with the places of the set bits of `bytes`, where the least significant of the first
/// is at `start`. Gives their number, unless they leave less than a [`WINDOW`] of `out` to spare.
#[inline]
pub fn set_bits(bytes: &[u8], start: u32, out: &mut [u32]) -> Option<usize> {
    places(super::level(), bytes, start, out)
}

fn places(level: Level, bytes: &[u8], start: u32, out: &mut [u32]) -> Option<usize> {
    #[inline(always)]
    fn kernel<S: Simd>(simd: S, bytes: &[u8], start: u32, out: &mut [u32]) -> Option<usize> {
        let (mut start, mut count) = (u32x8::splat(simd, start), 0);
        for &byte in bytes {
            let places = u32x8::load_array_ref(simd, &PLACES[usize::from(byte)]) + start;
            places.store_array(out.get_mut(count..)?.first_chunk_mut()?);
            (start, count) = (start + 8, count + byte.count_ones() as usize);
        }
        Some(count).filter(|count| count + WINDOW <= out.len())
    }
    dispatch!(level, simd => kernel(simd, bytes, start, out))
}

/// How many of these rising `ids` are below `target`. No number may be above `i32::MAX`.
#[inline(always)]
pub fn count_below(ids: &[u32; WINDOW], target: u32) -> usize {
    let below = dispatch!(Level::baseline(), simd => {
        // Narrowing keeps the sign of each difference.
        let [a, b, c, d] = [0, 4, 8, 12].map(|at| {
            (u32x4::from_slice(simd, &ids[at..at + 4]) - target).bitcast::<i32x4<_>>()
        });
        a.saturating_narrow(b).saturating_narrow(c.saturating_narrow(d)).simd_lt(0).to_bitmask()
    });
    below.trailing_ones() as usize
}

#[test]
fn the_kernels_equal_their_scalar_twins() {
    let mut random = fastrand::Rng::with_seed(1);
    for (length, level) in (0..70).flat_map(|length| super::levels().map(move |it| (length, it))) {
        let (gaps, start) = (
            Vec::from_iter((0..length).map(|_| random.u32(..) >> (length % 32))),
            random.u32(..99),
        );
        let (mut ours, mut twin) = (gaps.clone(), gaps.clone());
        assert_eq!(
            (sums(level, &mut ours, start), &ours),
            (sums_one_by_one(&mut twin, start), &twin)
        );

        let (bytes, mut out) = (Vec::from_iter(gaps.iter().map(|&it| it as u8)), [0; 128 + WINDOW]);
        let twin = (0..length * 8)
            .filter(|&it| crate::functions::bit(&bytes, it.into()))
            .map(|it| it + start);
        let twin = Some(Vec::from_iter(twin)).filter(|it| it.len() <= 128);
        assert_eq!(places(level, &bytes, start, &mut out).map(|count| out[..count].to_vec()), twin);

        let runs = Vec::from_iter((0..length).map(|_| random.u32(1..2 + length % 11)));
        let count = runs.iter().sum::<u32>() as usize;
        let mut ours =
            Vec::from_iter((0..count + 7).map(|_| random.u32(..RESTART) >> (length % 32)));
        let mut twin = ours[..count].to_vec();
        runs.iter().fold(&mut twin[..], |rest, &run| {
            let (own, rest) = rest.split_at_mut(run as usize);
            sums_one_by_one(own, 0);
            rest
        });
        let bound = restarting_sums(level, &mut ours, &runs, count);
        assert!(ours[..count] == twin && twin.iter().all(|&it| it <= bound), "{runs:?}");

        let ids = std::array::from_fn(|place| place as u32 * 4);
        assert_eq!(count_below(&ids, length), ids.iter().filter(|&&id| id < length).count());
    }
}
