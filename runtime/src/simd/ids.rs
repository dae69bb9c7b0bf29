//! Blocks of rising ids: made from gaps or from a bit set, and searched.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i32x4, u32x4, u32x8};

/// The ids that [`count_below`] looks at, and that [`set_bits`] needs to spare.
pub const WINDOW: usize = 16;

/// For each byte, the places of its set bits.
static PLACES: [[u32; 8]; 256] = {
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
    // A few take less time than the choice of instructions would.
    if gaps.len() < WINDOW {
        sums_one_by_one(gaps, start)
    } else {
        sums(super::level(), gaps, start)
    }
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
    fn kernel<S: Simd>(simd: S, gaps: &mut [u32], mut sum: u32) -> (u32, u32) {
        let [mut least, mut greatest] = [u32::MAX, 0].map(|it| u32x4::splat(simd, it));
        let (vectors, last) = gaps.as_chunks_mut();
        for slots in vectors {
            let gaps = u32x4::load_array_ref(simd, slots);
            (least, greatest) = (least.min(gaps), greatest.max(gaps));
            let pairs = gaps + gaps.shift_elements_right::<1>(0);
            let all = pairs + pairs.shift_elements_right::<2>(0);
            (all + sum).store_array(slots);
            sum = sum.wrapping_add(all[3]);
        }
        let (low, high) = sums_one_by_one(last, sum);
        (
            least.as_slice().iter().copied().fold(low, u32::min),
            greatest.as_slice().iter().copied().fold(high, u32::max),
        )
    }
    dispatch!(level, simd => kernel(simd, gaps, start))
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

/// How many of these rising `ids` are below `target`. None may be above `i32::MAX`.
#[inline(always)]
pub fn count_below(ids: &[u32; WINDOW], target: u32) -> usize {
    let below = dispatch!(Level::baseline(), simd => {
        ids.as_chunks().0.iter().rev().fold(0, |below, ids| {
            let ids: i32x4<_> = u32x4::load_array_ref(simd, ids).bitcast();
            below << 4 | ids.simd_lt(target as i32).to_bitmask()
        })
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

        let ids = std::array::from_fn(|place| place as u32 * 4);
        assert_eq!(count_below(&ids, length), ids.iter().filter(|&&id| id < length).count());
    }
}
