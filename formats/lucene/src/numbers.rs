//! Rising sequences, and sets of bits.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use segspec_runtime::packing::Packed;

use crate::input::{Input, Outcome, read};
use crate::raw;

/// A rising sequence, any number of which can be read by itself.
pub struct Sequence<'a> {
    count: u64,
    shift: u64,
    blocks: Vec<(i64, f32, Option<Packed<'a>>)>,
}

impl<'a> Sequence<'a> {
    /// The sequence of `count` numbers that `blocks` describe, and whose data fills `data`.
    pub fn new(
        mut data: Input<'a>,
        blocks: &[raw::MonotonicBlock],
        shift: u64,
        count: u64,
    ) -> Outcome<Self> {
        let start = data.offset();
        let blocks = blocks.iter().zip(0..).map(|(block, number): (_, u64)| {
            let (count, width) =
                ((count - (number << shift)).min(1 << shift), u64::from(block.width));
            let offset = data.offset() - start;
            data.expect(&raw::rules::FILES_AGREE, "the offset of a block", block.offset, offset)?;
            let above_line = (width > 0).then(|| read!(data, Direct(count, width))).transpose()?;
            Ok((block.first, block.slope, above_line.map(|it| it.numbers)))
        });
        let blocks = blocks.collect::<Outcome<_>>()?;
        data.finish().map(|()| Self { count, shift, blocks })
    }

    pub fn at(file: &Input<'a>, addresses: &raw::Addresses, count: u64) -> Outcome<Self> {
        let data = file.range(addresses.offset, addresses.length)?;
        Self::new(data, &addresses.blocks, addresses.shift, count)
    }

    /// The number at `index`, or if there is none, one that nothing can be reached by.
    #[inline]
    pub fn get(&self, index: u64) -> u64 {
        if index >= self.count {
            return u64::MAX;
        }
        let ((first, slope, above_line), place) =
            (&self.blocks[(index >> self.shift) as usize], index & ((1 << self.shift) - 1));
        let on_line = first.wrapping_add((slope * place as f32) as i64);
        on_line.wrapping_add_unsigned(above_line.and_then(|it| it.get(place)).unwrap_or(0)) as u64
    }
}

/// The places of the set bits of `words`, counted from the least significant of the first.
#[inline]
pub fn set_bits(words: impl Iterator<Item = u64>) -> impl Iterator<Item = u32> {
    words.zip((0..).step_by(64)).flat_map(|(mut word, start): (u64, u32)| {
        (0..word.count_ones()).map(move |_| {
            let place = word.trailing_zeros();
            word &= word - 1;
            start + place
        })
    })
}

/// Which numbers below a limit have been met, on any thread.
pub struct Seen(Vec<AtomicU64>);

impl Seen {
    pub fn below(limit: u64) -> Self {
        Self((0..limit.div_ceil(64)).map(|_| AtomicU64::new(0)).collect())
    }

    #[inline(always)]
    pub fn insert(&self, number: u64) {
        if !self.contains(number) {
            self.0[(number / 64) as usize].fetch_or(1 << (number % 64), Relaxed);
        }
    }

    #[inline(always)]
    pub fn contains(&self, number: u64) -> bool {
        self.0[(number / 64) as usize].load(Relaxed) >> (number % 64) & 1 == 1
    }

    pub fn count(&self) -> u64 {
        self.0.iter().map(|word| u64::from(word.load(Relaxed).count_ones())).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        set_bits(self.0.iter().map(|word| word.load(Relaxed)))
    }
}
