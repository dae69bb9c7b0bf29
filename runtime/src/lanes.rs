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
/// The longest list, in bytes. Up to here, no window has more lanes than 32 bits can number.
const LONGEST: usize = 1 << 30;
/// The longest run that is checked with no loop. The buffer has that many lanes to spare.
const STRIDE: usize = 5;

/// For each length of a short run, a bit for each lane after its first.
static AFTER_THE_FIRST: [u8; STRIDE + 1] = [0, 0, 0b1, 0b11, 0b111, 0b1111];

/// A window onto some bytes, decoded. Lists that follow each other in them share it.
#[derive(Debug)]
pub struct Lanes<'a> {
    bytes: &'a [u8],
    level: Option<Level>,
    /// Where the window starts in `bytes`.
    start: usize,
    window: varints::Decoded,
    /// The offset and the lane at which the last list ended.
    next: (usize, usize),
}

/// What the tuned path makes of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It keeps every rule, and fills its input.
    Sound,
    /// It does not.
    Damaged,
    /// It has not been looked at: it is huge, has a padded varint or one of five bytes, or the
    /// processor has no vector instructions.
    Declined,
}

/// A place in the lanes of a list.
#[derive(Debug)]
pub struct Cursor<'l> {
    /// The lanes, and [`STRIDE`] more that mean nothing.
    padded: &'l [u32],
    /// Each item's place depends on the last one's count. An index keeps that chain shorter than
    /// a pointer does, since the load can scale it.
    next: u32,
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
            next: (0, 0),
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
        let mut last = self.follow(start, end);
        if let (None, Some(level)) = (last, self.level) {
            last = self.open(level, start, end);
        }
        let Some(mut last) = last else { return Verdict::Declined };
        let mut first = self.next.1 + 1;
        let mut left = self.window.lanes[first - 1];
        loop {
            let covered = self.start + self.window.covered;
            let mut cursor = Cursor {
                padded: &self.window.lanes[..last + STRIDE],
                next: first as u32,
                ran_out: false,
            };
            while left > 0 {
                let before = cursor.next;
                if item(&mut cursor).is_none() {
                    cursor.next = before;
                    break;
                }
                left -= 1;
            }
            if end <= covered || !cursor.ran_out {
                self.next = (end.min(covered), last);
                return if left == 0 && end <= covered && cursor.next as usize == last {
                    Verdict::Sound
                } else {
                    Verdict::Damaged
                };
            }
            self.slide(cursor.next as usize);
            (first, last) = (0, self.lanes_up_to(end));
        }
    }

    /// The lane after the list from `start` to `end`, if that follows the last one in the window.
    #[inline(always)]
    fn follow(&self, start: usize, end: usize) -> Option<usize> {
        let is_next =
            start == self.next.0 && start < end && end <= self.start + self.window.covered;
        is_next.then(|| self.window.lanes_ending_with(end - 1 - self.start))?
    }

    /// Moves the window to `start`, and gives the lane after the list's part of it, if the list
    /// up to `end` suits this path.
    #[inline(never)]
    fn open(&mut self, level: Level, start: usize, end: usize) -> Option<usize> {
        let Some(list @ [.., ..0x80]) = self.bytes.get(start..end).filter(|it| it.len() <= LONGEST)
        else {
            return None;
        };
        self.fill(start, WINDOW);
        self.follow(start, end).or_else(|| {
            (!self.window.met_misfit && varints::all_fit(level, list))
                .then(|| self.lanes_up_to(end))
        })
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
            (self.start, self.next) = (start, (start, 0));
            self.window.fill(level, &self.bytes[start..self.bytes.len().min(start + size)]);
        }
    }
}

/// Calls `walk` with `param`, from one place for each thing that it can be. The compiler then
/// makes a copy of the loop for each, and none has to test the parameter item by item.
#[inline(always)]
pub fn for_flag(param: Option<bool>, mut walk: impl FnMut(Option<bool>) -> Verdict) -> Verdict {
    match param {
        Some(true) => walk(Some(true)),
        Some(false) => walk(Some(false)),
        None => walk(None),
    }
}

/// Like [`for_flag`], for a parameter that is only told apart by whether it is known.
#[inline(always)]
pub fn for_known<T>(param: Option<T>, mut walk: impl FnMut(Option<T>) -> Verdict) -> Verdict {
    match param {
        Some(value) => walk(Some(value)),
        None => walk(None),
    }
}

/// Turns gaps into values that must increase. Lanes are too small for the sums to wrap.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rising {
    previous: u64,
    least_gap: u64,
}

impl Rising {
    /// The value that follows after `gap`, unless it is the last one again.
    #[inline(always)]
    pub fn value(&mut self, gap: u64) -> Option<u64> {
        self.previous += gap;
        (gap >= std::mem::replace(&mut self.least_gap, 1)).then_some(self.previous)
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
    fn take(&mut self, count: u32) -> Option<&'l [u32]> {
        let start = self.next as usize;
        let Some(taken) = self.padded.get(start..start + count as usize + STRIDE) else {
            self.ran_out = true;
            return None;
        };
        self.next += count;
        Some(taken)
    }

    /// Takes `N` integers.
    #[inline(always)]
    pub fn ints<const N: usize>(&mut self) -> Option<[u64; N]> {
        self.take(N as u32).map(|lanes| std::array::from_fn(|index| lanes[index].into()))
    }

    /// Takes an inner list of `count` integers.
    #[inline(always)]
    pub fn run(&mut self, count: u64) -> Option<Run<'l>> {
        self.take(count as u32).map(|padded| Run { padded })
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
        let zeros = varints::zeros(self.padded[1..].first_chunk()?);
        check::passes(zeros & u64::from(AFTER_THE_FIRST[count]) == 0)
    }
}
