//! The tuned path for lists that are made only of varints.
//!
//! A kernel decodes a window of the input into 32-bit lanes, with no branch for each varint.
//! Generated code then walks the lanes, and hops over an inner list instead of decoding it. This
//! path only ever says yes or no. On no, the plain parser runs again and places the fault.

use fearless_simd::Level;

use crate::simd::{self, varints};
use crate::view::{List, Uvarints};
use crate::{Parsed, check};

/// The bytes that are decoded at a time. Their lanes stay in the first-level cache.
/// A fuzzer's inputs are short, and must reach the end of a window too.
const WINDOW: usize = if cfg!(fuzzing) { 16 } else { 4096 };
/// The lanes that one comparison covers. The buffer has that many to spare.
const STRIDE: usize = 8;

/// A window onto some bytes, decoded. Lists that follow each other in them share it.
#[derive(Debug)]
pub struct Lanes<'a> {
    bytes: &'a [u8],
    level: Option<Level>,
    /// Where the window starts in `bytes`.
    start: usize,
    window: varints::Decoded,
}

/// What the tuned path makes of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It keeps every rule, and fills its input.
    Sound,
    /// It does not.
    Damaged,
    /// It has not been looked at: it has a varint of more than four bytes or a padded one, or the
    /// processor has no vector instructions.
    Declined,
}

/// The lanes of a list that have not been walked yet.
#[derive(Debug)]
pub struct Cursor<'l> {
    /// The lanes, and [`STRIDE`] more that mean nothing.
    padded: &'l [u32],
    ran_out: bool,
}

/// The lanes of an inner list.
#[derive(Clone, Copy, Debug)]
pub struct Run<'l> {
    /// The lanes, and [`STRIDE`] more that mean nothing.
    padded: &'l [u32],
}

impl<'a> Lanes<'a> {
    /// Ready for lists that lie in `bytes`.
    pub fn over(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            level: simd::level_with_shuffles(),
            start: 0,
            window: varints::Decoded::default(),
        }
    }

    /// Walks a count and that many items, which must fill `input`.
    ///
    /// `item` takes all its lanes before it does anything else. If the window ends first, it is
    /// called again for the same item.
    #[inline(always)]
    pub fn list(
        &mut self,
        input: &[u8],
        mut item: impl FnMut(&mut Cursor<'_>) -> Option<()>,
    ) -> Verdict {
        let start = input.as_ptr().addr().wrapping_sub(self.bytes.as_ptr().addr());
        let end = start.wrapping_add(input.len());
        if !self.has(start, end) && !self.open(start, end) {
            return Verdict::Declined;
        }
        let mut first = self.window.rank(start - self.start) + 1;
        let mut left = self.window.lanes[first - 1];
        loop {
            let covered = self.start + self.window.covered;
            let last = self.window.rank(end.min(covered) - self.start);
            let mut cursor =
                Cursor { padded: &self.window.lanes[first..last + STRIDE], ran_out: false };
            while left > 0 {
                let before = cursor.padded;
                if item(&mut cursor).is_none() {
                    cursor.padded = before;
                    break;
                }
                left -= 1;
            }
            if end <= covered || !cursor.ran_out {
                return if left == 0 && end <= covered && cursor.padded.len() == STRIDE {
                    Verdict::Sound
                } else {
                    Verdict::Damaged
                };
            }
            self.slide(last + STRIDE - cursor.padded.len());
            first = 0;
        }
    }

    /// Whether the window holds all from `start` to `end`, as one or more whole varints.
    #[inline(always)]
    fn has(&self, start: usize, end: usize) -> bool {
        let is_boundary = |offset: usize| offset == self.start || self.bytes[offset - 1] < 0x80;
        self.start <= start
            && start < end
            && end <= self.start + self.window.covered
            && is_boundary(start)
            && is_boundary(end)
    }

    /// Moves the window to `start`, and says whether the list up to `end` suits this path.
    #[inline(never)]
    fn open(&mut self, start: usize, end: usize) -> bool {
        let (Some(level), Some(list @ [.., ..0x80])) = (self.level, self.bytes.get(start..end))
        else {
            return false;
        };
        self.fill(start, WINDOW);
        self.has(start, end) || !self.window.met_misfit && varints::all_fit(level, list)
    }

    /// Moves the window on to the lane `next`. If it is there already, an item needs a larger one.
    #[inline(never)]
    fn slide(&mut self, next: usize) {
        let offset = self.window.offset_of(next);
        self.fill(self.start + offset, WINDOW.max(2 * (self.window.covered - offset)));
    }

    fn fill(&mut self, start: usize, size: usize) {
        if let Some(level) = self.level {
            self.start = start;
            self.window.fill(level, &self.bytes[start..self.bytes.len().min(start + size)]);
        }
    }
}

/// What the plain parser has made of a list that was [`Verdict::Damaged`], and so must be a fault.
#[cold]
pub fn confirmed<T>(parsed: Parsed<'_, T>) -> Parsed<'_, T> {
    debug_assert!(!matches!(parsed, Ok(([], _))), "the tuned path has refused a sound list");
    parsed
}

impl<'l> Cursor<'l> {
    /// Takes `count` lanes, and gives them with their padding.
    #[inline(always)]
    fn take(&mut self, count: usize) -> Option<&'l [u32]> {
        let Some(taken) = self.padded.get(..count + STRIDE) else {
            self.ran_out = true;
            return None;
        };
        self.padded = &self.padded[count..];
        Some(taken)
    }

    /// Takes `N` integers.
    #[inline(always)]
    pub fn ints<const N: usize>(&mut self) -> Option<[u64; N]> {
        self.take(N).map(|lanes| std::array::from_fn(|index| lanes[index].into()))
    }

    /// Takes an inner list of `count` integers.
    #[inline(always)]
    pub fn run(&mut self, count: u64) -> Option<Run<'l>> {
        self.take(count as usize).map(|padded| Run { padded })
    }
}

impl<'l> Run<'l> {
    #[inline(always)]
    fn lanes(&self) -> &'l [u32] {
        &self.padded[..self.padded.len() - STRIDE]
    }

    /// A view of the list.
    #[inline(always)]
    pub fn view<const GAPS: bool>(&self) -> List<'l, Uvarints<'l, GAPS>> {
        Uvarints::of_lanes(self.lanes())
    }

    /// Passes if the lanes, taken as gaps, give values that increase. Fewer than 2^28 gaps below
    /// 2^28 cannot wrap, so only a zero after the first would do harm.
    #[inline(always)]
    pub fn increases(&self) -> Option<()> {
        let count = self.lanes().len();
        if count > STRIDE {
            return check::passes(!self.lanes()[1..].contains(&0));
        }
        // Most runs are short and of uneven length, so this looks at a fixed number of lanes.
        let zeros = simd::varints::zeros(self.padded.first_chunk()?);
        check::passes((zeros & !1 | 1 << STRIDE).trailing_zeros() as usize >= count)
    }
}
