//! The tuned path for lists that are made only of varints.
//!
//! A kernel decodes a window of the input into 32-bit lanes, with no branch for each varint.
//! Generated code then walks the lanes, and hops over an inner list instead of decoding it. The same
//! code walks the bytes themselves where lanes would not pay. This path only ever says yes or no. On
//! no, the plain parser runs again and places the fault.

mod cursor;

use std::cell::Cell;

pub use cursor::{Cursor, Run};
use fearless_simd::Level;

use self::cursor::STRIDE;
use crate::Parsed;
use crate::simd::{self, varints};

/// The bytes that are decoded at a time. Their lanes stay in the first-level cache.
/// A fuzzer's inputs are short, and must reach the end of a window too.
const WINDOW: usize = if cfg!(fuzzing) { 16 } else { 4096 };
/// The shortest list, in bytes, that repays finding its lanes.
const SHORTEST: usize = if cfg!(fuzzing) { 4 } else { 16 };
/// The longest list, in bytes. Up to here, no window has more lanes than 32 bits can number.
const LONGEST: usize = 1 << 30;

/// A window onto some bytes, decoded. Lists that follow each other in them share it.
#[derive(Debug)]
pub struct Lanes<'a> {
    bytes: &'a [u8],
    level: Option<Level>,
    /// The shortest list to look for lanes for.
    shortest: usize,
    /// Where the window starts in `bytes`.
    start: usize,
    window: varints::Decoded,
}

/// A count and that many items, ready to be walked.
#[derive(Debug)]
#[allow(missing_docs, reason = "generated code only calls `items`")]
pub enum Walk<'l, 'a> {
    Bytes(&'l [u8]),
    /// The lanes from `first` up to `last`, and those of later windows up to the offset `end`.
    Lanes {
        lanes: &'l mut Lanes<'a>,
        first: usize,
        last: usize,
        end: usize,
    },
}

impl<'a> Lanes<'a> {
    /// Ready for lists that lie in `bytes`.
    #[inline]
    pub fn over(bytes: &'a [u8]) -> Self {
        let level = (bytes.len() >= WINDOW).then(simd::level_with_shuffles).flatten();
        let shortest = level.map_or(usize::MAX, |_| SHORTEST);
        Self { bytes, level, shortest, start: 0, window: varints::Decoded::default() }
    }

    /// Has `walk` go through the list that fills `input`. Gives its length if it is sound.
    #[inline(always)]
    pub fn walk(
        &mut self,
        input: &[u8],
        walk: impl FnOnce(Walk<'_, 'a>) -> Option<usize>,
    ) -> Option<usize> {
        if input.len() >= self.shortest {
            self.walk_long(input, walk)
        } else {
            walk(Walk::Bytes(input))
        }
    }

    /// A function of its own, so that its loops and those over short lists each get the registers.
    #[inline(never)]
    fn walk_long(
        &mut self,
        input: &[u8],
        walk: impl FnOnce(Walk<'_, 'a>) -> Option<usize>,
    ) -> Option<usize> {
        let start = input.as_ptr().addr().wrapping_sub(self.bytes.as_ptr().addr());
        let end = start.wrapping_add(input.len());
        match self.level.and_then(|level| self.find(level, start, end)) {
            Some((first, last)) => walk(Walk::Lanes { lanes: self, first, last, end }),
            None => walk(Walk::Bytes(input)),
        }
    }

    /// The first lane of the list from `start` to `end`, and the one after its part of the window.
    /// There are none if it is huge, or has a padded varint or one of five bytes.
    #[inline(always)]
    fn find(&mut self, level: Level, start: usize, end: usize) -> Option<(usize, usize)> {
        if start > self.start && end <= self.start + self.window.covered {
            let lanes_before = |offset| self.window.lanes_ending_with(offset - self.start - 1);
            return lanes_before(start).zip(lanes_before(end));
        }
        self.open(level, start, end).map(|last| (0, last))
    }

    #[inline(never)]
    fn open(&mut self, level: Level, start: usize, end: usize) -> Option<usize> {
        let Some(list @ [.., ..0x80]) = self.bytes.get(start..end).filter(|it| it.len() <= LONGEST)
        else {
            return None;
        };
        self.fill(start, WINDOW);
        let fits = list.len() <= self.window.covered
            || !self.window.met_misfit && varints::all_fit(level, list);
        fits.then(|| self.lanes_up_to(end))
    }

    /// The lanes of the window that lie before the offset `end`, where a varint ends.
    fn lanes_up_to(&self, end: usize) -> usize {
        let last_byte = (end - self.start).min(self.window.covered).checked_sub(1);
        last_byte.and_then(|it| self.window.lanes_ending_with(it)).unwrap_or_default()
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
            self.window.fill(level, self.bytes, start..self.bytes.len().min(start + size));
        }
    }
}

impl Walk<'_, '_> {
    /// The number of items, if they fill the list and each passes `item`.
    ///
    /// `item` takes all its integers before it does anything else. If the window ends first, it is
    /// called again for the same item.
    #[inline(always)]
    pub fn items(self, mut item: impl FnMut(&mut Cursor<'_>) -> Option<()>) -> Option<usize> {
        let (lanes, mut next, mut last, end) = match self {
            Self::Lanes { lanes, first, last, end } => (lanes, first + 1, last, end),
            Self::Bytes(input) => {
                let mut cursor = Cursor::in_bytes(input);
                let [count] = cursor.ints()?;
                for _ in 0..count {
                    item(&mut cursor)?;
                }
                return cursor.is_at_end().then_some(count as usize);
            }
        };
        let count = lanes.window.lanes[next - 1];
        let mut left = count;
        loop {
            let ran_out = Cell::new(false);
            let mut cursor = Cursor::in_lanes(&lanes.window.lanes[..last + STRIDE], next, &ran_out);
            while left > 0 && item(&mut cursor).is_some() {
                (left, next) = (left - 1, cursor.lane());
            }
            let is_all_there = end <= lanes.start + lanes.window.covered;
            if is_all_there || !ran_out.get() {
                return (left == 0 && is_all_there && next == last).then_some(count as usize);
            }
            lanes.slide(next);
            (next, last) = (0, lanes.lanes_up_to(end));
        }
    }
}

/// Calls `walk` with `param`, from one place for each thing that it can be. The compiler then
/// makes a copy of the loop for each, and none has to test the parameter item by item.
#[inline(always)]
pub fn for_flag<R>(param: Option<bool>, walk: impl FnOnce(Option<bool>) -> R) -> R {
    match param {
        Some(true) => walk(Some(true)),
        Some(false) => walk(Some(false)),
        None => walk(None),
    }
}

/// Like [`for_flag`], for a parameter that is only told apart by whether it is known.
#[inline(always)]
pub fn for_known<T, R>(param: Option<T>, walk: impl FnOnce(Option<T>) -> R) -> R {
    match param {
        Some(value) => walk(Some(value)),
        None => walk(None),
    }
}

/// Turns gaps into values that must increase.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rising {
    previous: u64,
    least_gap: u64,
}

impl Rising {
    /// The value that follows after `gap`, unless it is the last one again, or wraps.
    #[inline(always)]
    pub fn value(&mut self, gap: u64) -> Option<u64> {
        self.previous = self.previous.checked_add(gap)?;
        (gap >= std::mem::replace(&mut self.least_gap, 1)).then_some(self.previous)
    }
}

/// What the plain parser has made of a list that the tuned path refused, and so must be a fault.
#[cold]
pub fn confirmed<T>(parsed: Parsed<'_, T>) -> Parsed<'_, T> {
    debug_assert!(!matches!(parsed, Ok(([], _))), "the tuned path has refused a sound list");
    parsed
}
