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

use segspec_runtime::simd::ids::{self, WINDOW};
use segspec_runtime::{Codec, Error};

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

/// Room for the numbers of a block, and for vectors that run over.
pub type Numbers = [u32; LARGEST + WINDOW];

#[inline(always)]
pub(crate) fn total(numbers: &[u32]) -> u64 {
    numbers.iter().map(|&it| u64::from(it)).sum()
}

/// Turns `gaps` into the documents that follow `last`. Gives the last of them, unless a gap is 0.
/// In Lucene99, the first gap of a term is `from_zero`.
#[inline]
pub(crate) fn add_gaps(gaps: &mut [u32], last: i64, from_zero: bool) -> Option<i64> {
    if from_zero && last < 0 {
        gaps[0] = gaps[0].saturating_add(1);
    }
    let (least, greatest) = ids::running_sums(gaps, last as u32);
    let total = match greatest {
        // So many gaps cannot add up to 2^32.
        ..0x100_0000 => i64::from(gaps.last()?.wrapping_sub(last as u32)),
        _ => [last as u32]
            .iter()
            .chain(&*gaps)
            .zip(&*gaps)
            .map(|(a, b)| i64::from(b.wrapping_sub(*a)))
            .sum(),
    };
    (least > 0).then_some(last + total)
}

/// Puts the `size` documents of `block` into `out`, given the `last` one before them. Gives the
/// last of these, unless one is listed twice or a bit set has another number of them.
#[inline]
pub fn decode_documents(
    block: &GapBlockView<'_>,
    size: usize,
    last: i64,
    out: &mut Numbers,
) -> Option<i64> {
    let gaps = gaps_of(block);
    if let Some(words) = gaps.bit_set {
        let count = ids::set_bits(words.bytes(), (last + 1) as u32, out)?;
        return (count == size).then(|| out[size - 1].into());
    }
    match gaps.gaps {
        Some(gaps) => gaps.unpack(out),
        None => out[..size].fill(1),
    }
    add_gaps(&mut out[..size], last, matches!(block, GapBlockView::Lucene99(_)))
}

/// The first document from `target` on in a block that follows `last`, if that is a bit set.
#[inline(always)]
pub(crate) fn search_bit_set(block: &GapBlockView<'_>, last: i64, target: u32) -> Option<i64> {
    let (words, place) =
        (gaps_of(block).bit_set?, u64::try_from(i64::from(target) - last - 1).ok()?);
    let (mut number, mut word) = (place / 64, words.get(place / 64)? & u64::MAX << (place % 64));
    while word == 0 {
        (number, word) = (number + 1, words.get(number + 1)?);
    }
    Some(last + 1 + number as i64 * 64 + i64::from(word.trailing_zeros()))
}

#[inline(always)]
fn gaps_of<'b, 'a>(block: &'b GapBlockView<'a>) -> &'b raw::GapsView<'a> {
    let (GapBlockView::Lucene99(gaps)
    | GapBlockView::Lucene912(gaps)
    | GapBlockView::Lucene101(gaps)
    | GapBlockView::Lucene104(gaps)) = block;
    gaps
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
