//! The blocks that postings are made of, read and written as Lucene does.
//!
//! ```
//! use segspec_lucene::blocks;
//! use segspec_lucene::raw::Generation;
//!
//! let mut frequencies = [1; 256];
//! frequencies[9] = 200;
//! assert_eq!(blocks::encode_patched(Generation::Lucene104, &frequencies)?.len(), 35);
//! # Ok::<(), segspec_runtime::Error>(())
//! ```

use segspec_runtime::{Codec, Error};

use crate::numbers::set_bits;
use crate::raw::{self, GapBlock, GapBlockView, Generation, PatchedBlock, PatchedBlockView};

/// The numbers in the largest block of any generation.
pub const LARGEST: usize = 256;

/// The most numbers of a block that are patched, and the most bits that a patch adds.
const PATCHES: (usize, u32) = (7, 8);

/// The numbers in a block of this `generation`.
pub fn size(generation: Generation) -> usize {
    if generation == Generation::Lucene104 { LARGEST } else { 128 }
}

/// Fills `out` with the numbers of `block`.
#[inline]
pub fn decode_patched(block: &PatchedBlockView<'_>, out: &mut [u32]) {
    let (PatchedBlockView::Lucene99(block)
    | PatchedBlockView::Lucene101(block)
    | PatchedBlockView::Lucene104(block)) = block;
    match block.numbers {
        Some(numbers) => numbers.unpack(out),
        None => out.fill(block.each.unwrap_or_default() as u32),
    }
    for patch in &block.patches {
        out[usize::from(patch.place)] |= u32::from(patch.high) << block.token.width;
    }
}

/// What [`decode_documents`] has filled in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decoded {
    /// The gap before each document.
    Gaps,
    /// For each document, how many ids lie between it and the block before.
    Distances,
}

/// Fills `out` from `block`, unless that is a bit set with another number of documents.
#[inline]
pub fn decode_documents(block: &GapBlockView<'_>, out: &mut [u32]) -> Option<Decoded> {
    let (GapBlockView::Lucene99(block)
    | GapBlockView::Lucene912(block)
    | GapBlockView::Lucene101(block)
    | GapBlockView::Lucene104(block)) = block;
    let Some(words) = block.bit_set else {
        match block.gaps {
            Some(gaps) => gaps.unpack(out),
            None => out.fill(1),
        }
        return Some(Decoded::Gaps);
    };
    let count: u32 = words.iter().map(u64::count_ones).sum();
    (count as usize == out.len()).then(|| {
        set_bits(words.iter()).enumerate().for_each(|(place, distance)| out[place] = distance);
        Decoded::Distances
    })
}

fn width_of(number: u32) -> u32 {
    (number | 1).ilog2() + 1
}

/// A block of frequencies, positions, offsets or payload sizes.
pub fn encode_patched(generation: Generation, numbers: &[u32]) -> Result<Vec<u8>, Error> {
    let mut widths: Vec<u32> = numbers.iter().copied().map(width_of).collect();
    widths.sort_unstable_by(|a, b| b.cmp(a));
    let [widest, unpatched] = [0, PATCHES.0].map(|rank| widths.get(rank).copied().unwrap_or(1));
    let width = unpatched.max(widest.saturating_sub(PATCHES.1));
    let low: Vec<u64> = numbers.iter().map(|&it| u64::from(it) & ((1 << width) - 1)).collect();
    let each = low
        .first()
        .copied()
        .filter(|first| widest <= PATCHES.1 && low.iter().all(|it| it == first));
    let stored_width = if each.is_some() { 0 } else { width };
    let patches = numbers.iter().zip(0..=u8::MAX).filter(|it| width_of(*it.0) > width);
    let patches: Vec<_> = patches
        .map(|(number, place)| raw::Patch {
            place,
            high: (number >> width << (width - stored_width)) as u8,
        })
        .collect();
    let token = raw::PatchToken { width: stored_width as u8, patches: patches.len() as u8 };
    let block = raw::Patched { token, each, numbers: each.is_none().then_some(low), patches };
    let block = match generation {
        Generation::Lucene99 | Generation::Lucene912 => PatchedBlock::Lucene99(block),
        Generation::Lucene101 | Generation::Lucene103 => PatchedBlock::Lucene101(block),
        Generation::Lucene104 => PatchedBlock::Lucene104(block),
    };
    PatchedBlock::encode(&block, &raw::PatchedBlockParams { generation })
}

/// A block of the `gaps` between documents. Lucene has had bit sets since 10.2.
pub fn encode_gaps(
    generation: Generation,
    gaps: &[u32],
    has_bit_sets: bool,
) -> Result<Vec<u8>, Error> {
    let width = width_of(gaps.iter().fold(0, |all, gap| all | gap));
    let (range, count) = (gaps.iter().map(|&it| u64::from(it)).sum::<u64>(), gaps.len() as u64);
    let mut block = raw::Gaps::default();
    if gaps.iter().all(|&gap| gap == 1) {
    } else if has_bit_sets && !gaps.contains(&0) && range < u64::from((width + 1).min(32)) * count {
        let (mut words, mut place) = (vec![0; range.div_ceil(64) as usize], 0);
        for &gap in gaps {
            place += gap as usize;
            words[(place - 1) / 64] |= 1 << ((place - 1) % 64);
        }
        (block.width, block.bit_set) = ((words.len() as u8).wrapping_neg(), Some(words));
    } else {
        (block.width, block.gaps) = (width as u8, Some(gaps.iter().map(|&it| it.into()).collect()));
    }
    let block = match generation {
        Generation::Lucene99 => GapBlock::Lucene99(block),
        Generation::Lucene912 => GapBlock::Lucene912(block),
        Generation::Lucene101 | Generation::Lucene103 => GapBlock::Lucene101(block),
        Generation::Lucene104 => GapBlock::Lucene104(block),
    };
    GapBlock::encode(&block, &raw::GapBlockParams { generation })
}
