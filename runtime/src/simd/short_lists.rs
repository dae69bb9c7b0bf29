//! Measures and unpacks groups of varints and the plain ones after them, 16 bytes at a time.
//!
//! Most such lists are short, so what counts is that no branch depends on the size of a number. The
//! kernels give up on a fault, on a plain varint of five bytes, and near the end of their room.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u32x4};

use super::ids::PLACES;
use super::varints::{LOOK_BACK, group_of, misfits};
use crate::packing::SLACK;

/// The sizes of the four numbers that follow `head`.
pub const fn group_sizes(head: u8) -> [usize; 4] {
    let head = head as usize;
    [(head >> 6) + 1, (head >> 4 & 3) + 1, (head >> 2 & 3) + 1, (head & 3) + 1]
}

/// What the head of a group says of the 16 bytes after it.
#[derive(Clone, Copy)]
struct Group {
    /// Where each byte of each number lies, or beyond them all.
    shuffle: [u8; 16],
    /// A bit for the last byte of each number that has several.
    tops: u16,
}

static GROUPS: [Group; 256] = {
    let mut table = [Group { shuffle: [0xff; 16], tops: 0 }; 256];
    let (mut slot, mut place) = (0, 0);
    while slot < 256 * 16 {
        let (group, number, byte) = (&mut table[slot / 16], slot / 4 % 4, slot % 4);
        let size = group_sizes((slot / 16) as u8)[number];
        if byte < size {
            group.shuffle[slot % 16] = place;
            group.tops |= ((byte > 0 && byte + 1 == size) as u16) << place;
            place += 1;
        }
        slot += 1;
        place *= (slot % 16 > 0) as u8;
    }
    table
};

#[inline(always)]
fn take_group<S: Simd>(simd: S, rest: &mut &[u8]) -> Option<(&'static Group, u8x16<S>)> {
    let [head, bytes @ ..] = rest.first_chunk::<17>()?;
    let group = &GROUPS[usize::from(*head)];
    // The next group waits for this, and counting takes less time than the table would.
    *rest = rest.get(5 + (head.count_ones() + (head & 0xaa).count_ones()) as usize..)?;
    Some((group, u8x16::load_array_ref(simd, bytes)))
}

/// Sixteen bytes that start with a varint.
struct Window<S: Simd> {
    bytes: u8x16<S>,
    /// A bit for each byte that ends a varint.
    ends: u32,
    /// A bit for each that shows one to be padded, or longer than four bytes.
    misfits: u32,
}

impl<S: Simd> Window<S> {
    #[inline(always)]
    fn at(simd: S, input: &[u8]) -> Option<Self> {
        let bytes = u8x16::load_array_ref(simd, input.first_chunk()?);
        let (continues, zeros) = (bytes.simd_ge(0x80).to_bitmask(), bytes.simd_eq(0).to_bitmask());
        let misfits = misfits(continues, zeros, 0) as u32;
        Some(Self { bytes, ends: (!continues as u16).into(), misfits })
    }

    /// The bytes of all its whole varints, and how many they are.
    #[inline(always)]
    fn whole(&self) -> Option<(usize, usize)> {
        let size = self.ends.checked_ilog2().filter(|_| self.misfits == 0)? + 1;
        Some((size as usize, self.ends.count_ones() as usize))
    }

    /// The bytes of its first `count` varints.
    #[inline(always)]
    fn size_of(&self, count: usize) -> Option<usize> {
        let [low, high, ..] = self.ends.to_le_bytes();
        let late = count.wrapping_sub(low.count_ones() as usize + 1);
        let (ends, number, start) =
            select_unpredictable(late < 8, (high, late, 9), (low, count - 1, 1));
        let size = start + PLACES[usize::from(ends)][number % 8];
        (self.misfits.trailing_zeros() >= size).then_some(size as usize)
    }

    #[inline(always)]
    fn holds(&self, count: usize) -> bool {
        count <= self.ends.count_ones() as usize
    }
}

/// The bytes that `count` numbers take, of which the first are in so many `groups`.
#[inline(always)]
pub fn measure(level: Level, input: &[u8], groups: usize, count: usize) -> Option<usize> {
    #[inline(always)]
    fn kernel<S: Simd>(simd: S, input: &[u8], groups: usize, mut left: usize) -> Option<usize> {
        let (mut rest, mut padded) = (input, 0);
        for _ in 0..groups {
            let (group, bytes) = take_group(simd, &mut rest)?;
            padded |= bytes.simd_eq(0).to_bitmask() & u64::from(group.tops);
        }
        while left > 0 {
            let window = Window::at(simd, rest)?;
            let (size, count) =
                if window.holds(left) { (window.size_of(left)?, left) } else { window.whole()? };
            (rest, left) = (rest.get(size..)?, left - count);
        }
        (padded == 0).then_some(input.len() - rest.len())
    }
    dispatch!(level, simd => kernel(simd, input, groups, count - 4 * groups))
}

/// Puts them into `out`, and may write over the [`SLACK`] after them.
#[inline(always)]
pub fn unpack(
    level: Level,
    input: &[u8],
    groups: usize,
    count: usize,
    out: &mut [u32],
) -> Option<()> {
    #[inline(always)]
    fn kernel<S: Simd>(
        simd: S,
        mut rest: &[u8],
        groups: usize,
        count: usize,
        out: &mut [u32],
    ) -> Option<()> {
        for slots in out.as_chunks_mut().0.get_mut(..groups)? {
            let (group, bytes) = take_group(simd, &mut rest)?;
            let shuffle = u8x16::load_array_ref(simd, &group.shuffle);
            bytes.swizzle_dyn_precise(shuffle).bitcast::<u32x4<S>>().store_array(slots);
        }
        let mut done = 4 * groups;
        while done < count {
            let (window, slots) = (Window::at(simd, rest)?, out.get_mut(done..done + SLACK)?);
            let (continues, early) = (u64::from(!window.ends), (window.ends as u8).count_ones());
            let first = window.bytes.shift_elements_right::<LOOK_BACK>(0);
            group_of(simd, first, continues << LOOK_BACK).store_slice(&mut slots[..8]);
            let second = window.bytes.shift_elements_left::<{ 8 - LOOK_BACK }>(0);
            group_of(simd, second, continues >> (8 - LOOK_BACK))
                .store_slice(&mut slots[early as usize..][..8]);
            if window.holds(count - done) {
                return window.size_of(count - done).map(drop);
            }
            let (size, count) = window.whole()?;
            (rest, done) = (rest.get(size..)?, done + count);
        }
        Some(())
    }
    dispatch!(level, simd => kernel(simd, input, groups, count, out))
}
