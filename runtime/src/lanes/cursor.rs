//! What generated code takes the integers of an item from: lanes, or bytes.
//!
//! An item's code is inlined once for each, so neither pays for telling them apart.

use std::cell::Cell;

use crate::check;
use crate::read::take_uvarint;
use crate::simd::varints;
use crate::view::{List, Uvarints};

/// The longest run that is checked with no loop. Lanes come with that many to spare.
pub(super) const STRIDE: usize = 5;

/// For each length of a short run, a bit for each lane after its first.
const AFTER_THE_FIRST: [u8; STRIDE + 1] = [0, 0, 0b1, 0b11, 0b111, 0b1111];

/// A place in a list.
#[derive(Debug)]
pub struct Cursor<'l> {
    is_decoded: bool,
    bytes: &'l [u8],
    /// The lanes, and [`STRIDE`] more that mean nothing.
    padded: &'l [u32],
    /// Each item's place depends on the last one's count. An index keeps that chain shorter than
    /// a pointer does, since the load can scale it.
    lane: u32,
    /// Set when an item asks for more lanes than there are.
    ran_out: Option<&'l Cell<bool>>,
}

/// An inner list.
#[derive(Clone, Copy, Debug)]
pub enum Run<'l> {
    /// Its lanes and a few more that mean nothing, and the number of its own.
    Lanes(&'l [u32], usize),
    /// Its bytes, and their number of varints.
    Bytes(&'l [u8], usize),
}

/// Out of line, so that the flag takes no register in a loop that seldom sets it.
#[cold]
#[inline(never)]
fn raise(flag: &Cell<bool>) {
    flag.set(true);
}

impl<'l> Cursor<'l> {
    #[inline(always)]
    pub(super) fn in_lanes(padded: &'l [u32], lane: usize, ran_out: &'l Cell<bool>) -> Self {
        Self { is_decoded: true, bytes: &[], padded, lane: lane as u32, ran_out: Some(ran_out) }
    }

    #[inline(always)]
    pub(super) fn in_bytes(bytes: &'l [u8]) -> Self {
        Self { is_decoded: false, bytes, padded: &[], lane: 0, ran_out: None }
    }

    #[inline(always)]
    pub(super) fn lane(&self) -> usize {
        self.lane as usize
    }

    #[inline(always)]
    pub(super) fn is_at_end(&self) -> bool {
        self.bytes.is_empty()
    }

    /// Takes `count` lanes, and gives them with their padding.
    #[inline(always)]
    fn take(&mut self, count: u32) -> Option<&'l [u32]> {
        let (start, size) = (self.lane(), count as usize + STRIDE);
        if start + size > self.padded.len() {
            raise(self.ran_out?);
            return None;
        }
        self.lane += count;
        Some(&self.padded[start..start + size])
    }

    /// Takes `N` integers.
    #[inline(always)]
    pub fn ints<const N: usize>(&mut self) -> Option<[u64; N]> {
        if self.is_decoded {
            return self.take(N as u32).map(|lanes| std::array::from_fn(|at| lanes[at].into()));
        }
        let mut ints = [0; N];
        for int in &mut ints {
            *int = take_uvarint(&mut self.bytes)?;
        }
        Some(ints)
    }

    /// Takes an inner list of `count` integers.
    #[inline(always)]
    pub fn run(&mut self, count: u64) -> Option<Run<'l>> {
        self.run_of(count, |first, _| Some(first))
    }

    /// Takes an inner list of `count` gaps, whose sums must increase.
    #[inline(always)]
    pub fn rising_run(&mut self, count: u64) -> Option<Run<'l>> {
        let run = self.run_of(count, |sum, gap| sum.checked_add(gap).filter(|_| gap > 0))?;
        let Run::Lanes(padded, count) = run else { return Some(run) };
        // Fewer than 2^30 gaps below 2^28 cannot wrap, so only a zero after the first would do harm.

        if count > STRIDE {
            return check::passes(!padded[1..count].contains(&0)).map(|()| run);
        }
        // Most runs are short and of uneven length, so this looks at a fixed number of lanes.
        let zeros = varints::zeros(padded[1..].first_chunk()?);
        check::passes(zeros & u64::from(AFTER_THE_FIRST[count]) == 0).map(|()| run)
    }

    /// Integers that are decoded here go through `fold`, which may refuse them.
    #[inline(always)]
    fn run_of(&mut self, count: u64, fold: impl Fn(u64, u64) -> Option<u64>) -> Option<Run<'l>> {
        if self.is_decoded {
            return self.take(count as u32).map(|padded| Run::Lanes(padded, count as usize));
        }
        let start = self.bytes;
        if count > 0 {
            let mut folded = take_uvarint(&mut self.bytes)?;
            for _ in 1..count {
                folded = fold(folded, take_uvarint(&mut self.bytes)?)?;
            }
        }
        Some(Run::Bytes(start, count as usize))
    }
}

impl<'l> Run<'l> {
    /// A view of the list.
    #[inline(always)]
    pub fn view<const GAPS: bool>(self) -> List<'l, Uvarints<'l, GAPS>> {
        match self {
            Self::Lanes(padded, len) => Uvarints::bare_list(&padded[..len], &[], len),
            Self::Bytes(bytes, len) => Uvarints::bare_list(&[], bytes, len),
        }
    }
}
