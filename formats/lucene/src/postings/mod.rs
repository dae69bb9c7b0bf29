//! The documents that hold a term.

mod advance;
pub mod blocks;
pub(crate) mod check;
pub(crate) mod format;
mod impacts;
mod positions;
mod skips;

pub(crate) use positions::LAST_POSITION;
pub use positions::Occurrence;

use segspec_runtime::Finding;
use segspec_runtime::simd::ids::WINDOW;

use self::blocks::{LARGEST, Numbers, total};
use self::format::Format;
use self::positions::Positions;
use self::skips::{Skip, SkipList};
use crate::input::{Input, Outcome, read};
use crate::raw::{GapBlockView, rules};
use crate::terms::TermInfo;

/// How much of the postings is wanted. Each adds to the one before, and takes more time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// The ids.
    Documents,
    /// How often the term occurs in each.
    Frequencies,
    /// Where it does.
    Positions,
    /// With offsets and payloads.
    Everything,
}

/// Some consecutive postings of a term.
#[derive(Clone, Copy, Debug)]
pub struct PostingsBlock<'b> {
    /// The ids.
    pub documents: &'b [u32],
    /// How often the term occurs in each.
    pub frequencies: &'b [u32],
    /// The positions in each, end to end, if they are kept and wanted.
    pub positions: &'b [u32],
}

/// A cursor over the postings of one term after another. Deleted documents are among them.
pub struct Postings<'a> {
    format: Format<'a>,
    wants_frequencies: bool,
    wants_positions: bool,
    wants_skip_details: bool,
    term: TermInfo,
    input: Input<'a>,
    /// Where the current block starts.
    block_at: u64,
    /// Those of the block, and then some that are above any target.
    documents: Numbers,
    frequencies: [u32; LARGEST],
    /// The places in a tail whose frequency is stored, and room for those.
    repeated: [u8; LARGEST],
    scratch: Numbers,
    len: usize,
    next: usize,
    /// The documents of the block whose positions have been read, or are known to be behind.
    accounted: usize,
    /// The documents of the blocks that are still to come, and the one before them.
    left: u32,
    last: i64,
    /// The current block and the document before it, while that is a bit set that is only searched.
    /// `documents` then has just the one that was found.
    searched: Option<(GapBlockView<'a>, i64)>,
    block_skip: Skip<'a>,
    group_skip: Skip<'a>,
    skip_list: SkipList<'a>,
    positions: Positions<'a>,
    block_positions: Vec<u32>,
}

impl<'a> Postings<'a> {
    pub(crate) fn new(format: Format<'a>, detail: Detail) -> Self {
        let (term, input, features) =
            (TermInfo::default(), format.files.bodies[0], format.features);
        Self {
            format,
            wants_frequencies: detail >= Detail::Frequencies && features.has_frequencies,
            wants_positions: detail >= Detail::Positions && features.has_positions,
            wants_skip_details: detail == Detail::Everything
                || detail == Detail::Positions && features.has_positions,
            term,
            input,
            block_at: 0,
            documents: [0; _],
            frequencies: [1; _],
            repeated: [0; _],
            scratch: [0; _],
            len: 0,
            next: 0,
            accounted: 0,
            left: 0,
            last: -1,
            searched: None,
            block_skip: Skip::before(&term, -1, input),
            group_skip: Skip::before(&term, -1, input),
            skip_list: SkipList::default(),
            positions: Positions::new(&format, detail == Detail::Everything),
            block_positions: Vec::new(),
        }
    }

    /// Goes to before the first document of `term`, which must be one of this field.
    #[inline(always)]
    pub fn start(&mut self, term: &TermInfo) -> Outcome<()> {
        self.input = self.format.files.bodies[0].at(term.offsets[0])?;
        (self.term, self.left, self.last) = (*term, term.documents, -1);
        (self.len, self.next, self.accounted, self.searched) = (0, 0, 0, None);
        if term.documents as usize >= self.format.block {
            self.block_skip = Skip::before(term, -1, self.input);
            self.group_skip = self.block_skip;
            self.skip_list.levels.clear();
        }
        if self.wants_positions { self.positions.start(term) } else { Ok(()) }
    }

    /// Goes to the next document.
    #[inline(always)]
    pub fn next_document(&mut self) -> Outcome<Option<u32>> {
        if self.next == self.len && !self.load(0)? {
            return Ok(None);
        }
        self.next += 1;
        Ok(Some(self.documents[(self.next - 1) % LARGEST]))
    }

    /// Goes to the end of the next block, and gives all of it. This is the fastest way to read
    /// everything, since nothing branches on each document.
    #[inline(always)]
    pub fn next_block(&mut self) -> Outcome<Option<PostingsBlock<'_>>> {
        self.searched = None;
        if !self.load(0)? {
            return Ok(None);
        }
        (self.next, self.accounted) = (self.len, self.len);
        let (documents, frequencies) = (&self.documents[..self.len], &self.frequencies[..self.len]);
        let positions = match self.wants_positions {
            true => self.positions.read_all(frequencies, &mut self.block_positions)?,
            false => &[],
        };
        Ok(Some(PostingsBlock { documents, frequencies, positions }))
    }

    /// How often the term occurs in the current document. It is 1 unless that is kept and wanted.
    #[inline(always)]
    pub fn frequency(&self) -> u32 {
        self.frequencies[self.next.wrapping_sub(1) % LARGEST]
    }

    /// Visits the occurrences in the current document, if they are kept, wanted and not yet visited.
    #[inline(always)]
    pub fn occurrences(&mut self, visit: impl FnMut(Occurrence<'_>)) -> Outcome<()> {
        if !self.wants_positions || self.accounted >= self.next {
            return Ok(());
        }
        if self.accounted + 1 < self.next {
            self.account_for(self.next - 1);
        }
        self.accounted = self.next;
        self.positions.visit(self.frequency(), visit)
    }

    fn account_for(&mut self, documents: usize) {
        self.positions.behind += total(&self.frequencies[self.accounted..documents]);
        self.accounted = documents;
    }

    /// Reads the first block that may have `target`, if there is one.
    #[inline(always)]
    fn load(&mut self, target: u32) -> Outcome<bool> {
        if self.left == 0 && self.searched.is_none() {
            (self.len, self.next, self.accounted) = (0, 0, 0);
            return Ok(false);
        } else if self.term.documents > 1 {
            return self.load_stored(target);
        }
        self.documents[0] = self.term.only_document;
        self.frequencies[0] = if self.wants_frequencies { self.term.tokens as u32 } else { 1 };
        self.accept(self.input.offset(), 1, Some(self.term.only_document.into()))
    }

    fn load_stored(&mut self, target: u32) -> Outcome<bool> {
        if self.searched.is_some() && self.search_on(target)? {
            return Ok(true);
        }
        if self.wants_positions && self.accounted < self.len {
            self.account_for(self.len);
        }
        let is_far = self.is_far(target);
        (self.len, self.next, self.accounted) = (0, 0, 0);
        if self.left as usize >= self.format.block {
            self.skip_to(target)?;
        }
        let (at, count) = (self.input.offset(), self.format.block.min(self.left as usize));
        let last = match count {
            0 => return Ok(false),
            _ if count == self.format.block => return self.load_block(is_far.then_some(target)),
            _ => self.read_tail(count)?,
        };
        self.accept(at, count, last)
    }

    /// Makes the `count` documents that were read `at` that offset the current block.
    #[inline(always)]
    fn accept(&mut self, at: u64, count: usize, last: Option<i64>) -> Outcome<bool> {
        let Some(last) = last.filter(|&it| it < self.format.documents.into()) else {
            return Err(self.out_of_order(at, count, last));
        };
        self.documents[count..][..WINDOW].fill(i32::MAX as u32);
        (self.block_at, self.len, self.last) = (at, count, last);
        self.left -= count as u32;
        Ok(true)
    }

    #[cold]
    fn out_of_order(&self, at: u64, count: usize, last: Option<i64>) -> Box<Finding> {
        let ids = || [self.last as u32].into_iter().chain(self.documents[..count].iter().copied());
        let message = match (last, ids().zip(ids().skip(1)).find(|(a, b)| a == b)) {
            (Some(last), _) => {
                format!("document {last} is listed, but the segment has {}", self.format.documents)
            }
            (_, Some((id, _))) => format!("document {id} is listed twice"),
            _ => format!("this bit set does not have {count} documents"),
        };
        self.input_at(at).broken(&rules::DOCUMENTS_INCREASE, message)
    }

    #[cold]
    fn input_at(&self, offset: u64) -> Input<'a> {
        let file = self.format.files.bodies[0];
        file.at(offset).unwrap_or(file)
    }

    /// If a `far` target is all that is wanted of it, a bit set is only searched.
    fn load_block(&mut self, far: Option<u32>) -> Outcome<bool> {
        let Format { generation, block: size, features, .. } = self.format;
        let (at, block) = (self.input.offset(), read!(self.input, GapBlock(generation))?);
        let before = self.last;
        if far.is_some_and(|target| self.search(&block, before, target)) {
            (self.block_at, self.searched) = (at, Some((block, before)));
            return self.jump(size as u32, self.block_skip.state).map(|()| true);
        }
        let last = blocks::decode_documents(&block, size, before, &mut self.documents);
        if self.wants_frequencies {
            let frequencies = read!(self.input, PatchedBlock(generation))?;
            blocks::decode_patched(&frequencies, &mut self.frequencies[..size]);
        } else if !self.format.has_skip_lists() && features.has_frequencies {
            self.input = self.input.at(self.block_skip.state.offsets[0])?;
        } else if features.has_frequencies {
            read!(self.input, PatchedBlock(generation))?;
        }
        self.accept(at, size, last)
    }

    fn read_tail(&mut self, count: usize) -> Outcome<Option<i64>> {
        read!(self.input, Grouped(count as u64))?.unpack(&mut self.documents);
        let from_zero = self.format.has_skip_lists();
        if !self.wants_frequencies {
            let (gaps, shift) =
                (&mut self.documents[..count], u32::from(self.format.features.has_frequencies));
            gaps.iter_mut().for_each(|code| *code >>= shift);
            return Ok(blocks::add_gaps(gaps, self.last, from_zero));
        }
        // One loop does it all, since most tails are so short that ending a loop is what costs.
        let (mut last, mut are_distinct, mut repeats) = (self.last, true, 0);
        let mut document = last + i64::from(from_zero && last < 0);
        for (place, (slot, frequency)) in
            self.documents[..count].iter_mut().zip(&mut self.frequencies).enumerate()
        {
            (*frequency, self.repeated[repeats % LARGEST]) = (1, place as u8);
            repeats += 1 - *slot as usize % 2;
            document += i64::from(*slot / 2);
            are_distinct &= document > last;
            (*slot, last) = (document as u32, document);
        }
        if repeats > 0 {
            read!(self.input, Varints(repeats as u64))?.unpack(&mut self.scratch);
            for (&place, &frequency) in self.repeated[..repeats].iter().zip(&self.scratch) {
                self.frequencies[usize::from(place)] = frequency;
            }
        }
        Ok(are_distinct.then_some(last))
    }
}
