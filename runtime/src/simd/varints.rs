//! Decodes a run of varints at once, into 32-bit lanes.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x16, u8x16, u8x32, u8x64, u16x16, u32x4, u32x8};

/// The bytes that one bitmap word covers.
pub const BLOCK: usize = 64;
/// A varint that ends in some group of eight bytes starts at most this far before it.
pub(super) const LOOK_BACK: usize = 3;
/// The bytes that one block's loads touch.
const REACH: usize = BLOCK + 16;

/// A place in a group's 16 bytes that is masked to zero.
const ZERO: u8 = 15;

/// For the top bits of three earlier bytes and a group of eight: which bytes make up each varint
/// that ends in the group.
static SHUFFLES: [[u8; 32]; 1 << (LOOK_BACK + 8)] = {
    let mut table = [[ZERO; 32]; 1 << (LOOK_BACK + 8)];
    let mut continues = 0;
    while continues < table.len() {
        let (mut byte, mut start, mut lane) = (0, 0, 0);
        while byte < LOOK_BACK + 8 {
            if continues >> byte & 1 == 0 {
                let mut part = 0;
                while byte >= LOOK_BACK && part < 4 && start + part <= byte {
                    table[continues][lane * 4 + part] = (start + part) as u8;
                    part += 1;
                }
                (start, lane) = (byte + 1, if byte >= LOOK_BACK { lane + 1 } else { 0 });
            }
            byte += 1;
        }
        continues += 1;
    }
    table
};

/// The varints in some bytes.
#[derive(Debug, Default)]
pub struct Decoded {
    /// Their values, and then some slack.
    pub lanes: Vec<u32>,
    /// For each block: the varints that end before it, and a bit for each byte that ends one.
    pub blocks: Vec<(usize, u64)>,
    /// How many bytes are covered. They are whole varints, minimal and of at most four bytes.
    pub covered: usize,
    /// Whether a varint that is neither ended the run.
    pub met_misfit: bool,
    /// Room for a window that lies too near an end to be read in place.
    copy: Vec<u8>,
}

impl Decoded {
    /// Decodes the `window` of `all`, which starts with a varint.
    pub fn fill(&mut self, level: Level, all: &[u8], window: Range<usize>) {
        let (blocks, mut copy) = (window.len() / BLOCK + 1, std::mem::take(&mut self.copy));
        let (size, bytes) = (blocks * BLOCK + REACH, &all[window.clone()]);
        // Loads reach past both ends, into bytes that then count for nothing.
        let in_place = window.start.checked_sub(LOOK_BACK).and_then(|it| all.get(it..it + size));
        let padded = in_place.unwrap_or_else(|| {
            copy.resize(size, 0);
            copy[LOOK_BACK..][..bytes.len()].copy_from_slice(bytes);
            &copy
        });
        self.lanes.resize(self.lanes.len().max((blocks + 1) * BLOCK + 8), 0);
        self.blocks.clear();
        let misfit = dispatch!(level, simd => self.decode(simd, padded, blocks));
        let misfit = misfit.filter(|&at| at < bytes.len());
        self.copy = copy;
        self.met_misfit = misfit.is_some();
        self.covered = bytes[..misfit.unwrap_or(bytes.len())]
            .iter()
            .rposition(|&byte| byte < 0x80)
            .map_or(0, |last| last + 1);
    }

    /// Gives the place of a byte in the first misfit.
    #[inline(always)]
    fn decode<S: Simd>(&mut self, simd: S, padded: &[u8], blocks: usize) -> Option<usize> {
        let (mut count, mut earlier) = (0, 0);
        for (block, source) in padded.windows(REACH).step_by(BLOCK).take(blocks).enumerate() {
            let (continues, misfits) =
                classify(simd, &source[LOOK_BACK..LOOK_BACK + BLOCK], earlier);
            self.blocks.push((count, !continues));
            let target = &mut self.lanes[count..count + BLOCK + 8];
            for group in 0..BLOCK / 8 {
                let pattern = if group == 0 {
                    continues << LOOK_BACK | earlier >> (BLOCK - LOOK_BACK)
                } else {
                    continues >> (8 * group - LOOK_BACK)
                };
                let values = group_of(
                    simd,
                    u8x16::from_slice(simd, &source[8 * group..8 * group + 16]),
                    pattern,
                );
                let done = (!continues & ((1 << (8 * group)) - 1)).count_ones() as usize;
                values.store_slice(&mut target[done..done + 8]);
            }
            if misfits != 0 {
                return Some(block * BLOCK + misfits.trailing_zeros() as usize);
            }
            (count, earlier) = (count + continues.count_zeros() as usize, continues);
        }
        None
    }

    /// How many varints there are up to the byte at `offset`, if one ends with it.
    #[inline(always)]
    pub fn lanes_ending_with(&self, offset: usize) -> Option<usize> {
        let (before, ends) = *self.blocks.get(offset / BLOCK)?;
        let up_to = ends << (BLOCK - 1 - offset % BLOCK);
        (up_to.leading_zeros() == 0).then(|| before + up_to.count_ones() as usize)
    }

    /// Where the varint numbered `lane` starts.
    pub fn offset_of(&self, lane: usize) -> usize {
        let Some(last) = lane.checked_sub(1) else { return 0 };
        let block = self.blocks.partition_point(|&(before, _)| before <= last) - 1;
        let (before, ends) = self.blocks[block];
        block * BLOCK
            + (before..last).fold(ends, |ends, _| ends & (ends - 1)).trailing_zeros() as usize
            + 1
    }
}

/// The varints that end in the eight `bytes` after the first three. The `pattern` has their top bits.
#[inline(always)]
pub(super) fn group_of<S: Simd>(simd: S, bytes: u8x16<S>, pattern: u64) -> u32x8<S> {
    let low_bits = u8x32::from_fn(simd, |index| if index % 16 < LOOK_BACK + 8 { 0x7f } else { 0 });
    let weights = i16x16::from_fn(simd, |index| if index % 2 == 0 { 1 } else { 1 << 14 });
    let shuffle = u8x32::load_array_ref(simd, &SHUFFLES[pattern as usize % SHUFFLES.len()]);
    let bytes = u8x32::block_splat(bytes) & low_bits;
    // Closes the gap after each seven bits: first within pairs, and then between them.
    let pairs: u16x16<S> = bytes.swizzle_dyn_within_blocks(shuffle).bitcast();
    let pairs: i16x16<S> = (pairs - (pairs >> 8 << 7)).bitcast();
    simd.pairwise_dot_product_i16x16(pairs, weights).bitcast()
}

/// Which bytes of a block are continued, and which show a varint to be too long or padded.
#[inline(always)]
fn classify<S: Simd>(simd: S, block: &[u8], earlier: u64) -> (u64, u64) {
    let bytes = u8x64::from_slice(simd, block);
    let (continues, zeros) = (bytes.simd_ge(0x80).to_bitmask(), bytes.simd_eq(0).to_bitmask());
    (continues, misfits(continues, zeros, earlier))
}

/// The bytes that show a varint to be too long or padded, given those that are continued here and in
/// the `earlier` block.
#[inline(always)]
pub(super) fn misfits(continues: u64, zeros: u64, earlier: u64) -> u64 {
    let follows = |distance: usize| continues << distance | earlier >> (BLOCK - distance);
    follows(1) & (zeros | continues & follows(2) & follows(3))
}

/// Whether all varints in `bytes` are minimal and have at most four bytes.
pub fn all_fit(level: Level, bytes: &[u8]) -> bool {
    #[inline(always)]
    fn scan<S: Simd>(simd: S, bytes: &[u8]) -> bool {
        let ((blocks, tail), mut last) = (bytes.as_chunks::<BLOCK>(), [1; BLOCK]);
        last[..tail.len()].copy_from_slice(tail);
        let (mut earlier, mut any_misfit) = (0, 0);
        for block in blocks.iter().chain([&last]) {
            let (continues, misfits) = classify(simd, block, earlier);
            (earlier, any_misfit) = (continues, any_misfit | misfits);
        }
        any_misfit == 0
    }
    dispatch!(level, simd => scan(simd, bytes))
}

/// A bit for each of `lanes` that is zero.
#[inline(always)]
pub fn zeros(lanes: &[u32; 4]) -> u64 {
    dispatch!(Level::baseline(), simd => u32x4::load_array_ref(simd, lanes).simd_eq(0).to_bitmask())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The scalar twin: each varint's offset and value, up to the first that does not fit.
    fn one_by_one(bytes: &[u8]) -> (Vec<(usize, u32)>, usize) {
        let (mut found, mut rest) = (Vec::new(), bytes);
        while let Ok((after, value @ ..0x1000_0000)) = crate::read::uvarint(rest) {
            found.push((bytes.len() - rest.len(), value as u32));
            rest = after;
        }
        (found, bytes.len() - rest.len())
    }

    #[test]
    fn the_kernels_equal_their_scalar_twin() {
        let (mut random, mut decoded) = (fastrand::Rng::with_seed(1), Decoded::default());
        for round in 0..4000 {
            let mut bytes = Vec::new();
            for _ in 0..random.usize(..150) {
                let bits = random.u32(0..if round % 4 == 0 { 30 } else { 29 });
                crate::write::uvarint(&mut bytes, random.u64(..1 << bits)).unwrap();
            }
            if round % 3 == 0 {
                bytes.insert(random.usize(..=bytes.len()), [0, 0x80, 0xff][random.usize(..3)]);
            }
            let lanes: [u32; 4] = std::array::from_fn(|_| random.u32(..2) << random.u32(..32));
            assert_eq!(
                zeros(&lanes),
                (0..4).filter(|&at| lanes[at] == 0).map(|at| 1 << at).sum::<u64>()
            );
            let (expected, covered) = one_by_one(&bytes);
            for level in super::super::levels() {
                let margin = vec![random.u8(..); [0, 2, 200][round % 5 % 3]];
                let window = margin.len()..margin.len() + bytes.len();
                decoded.fill(level, &[&margin[..], &bytes, &margin].concat(), window);
                assert_eq!(decoded.covered, covered, "{bytes:02x?}");
                for (lane, &(offset, value)) in expected.iter().enumerate() {
                    assert_eq!((decoded.lanes[lane], decoded.offset_of(lane)), (value, offset));
                }
                let ends = (0..covered).filter_map(|offset| decoded.lanes_ending_with(offset));
                assert!(ends.eq(1..=expected.len()));
                if bytes.last().is_none_or(|&last| last < 0x80) {
                    assert_eq!(
                        [all_fit(level, &bytes), !decoded.met_misfit],
                        [covered == bytes.len(); 2]
                    );
                }
            }
        }
    }
}
