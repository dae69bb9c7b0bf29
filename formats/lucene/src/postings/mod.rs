//! The documents that hold a term.

pub mod blocks;
pub(crate) mod check;
pub(crate) mod format;
mod impacts;
mod positions;
mod skips;

use std::hint::select_unpredictable;

pub(crate) use positions::LAST_POSITION;
pub use positions::Occurrence;

use segspec_runtime::Finding;
use segspec_runtime::simd::ids::{WINDOW, count_below};

use self::blocks::{Documents, LARGEST};
use self::format::Format;
use self::positions::Positions;
use self::skips::{GROUP, Skip, SkipList, State};
use crate::input::{Input, Outcome, read};
use crate::raw::rules;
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
    documents: Documents,
    frequencies: [u32; LARGEST],
    len: usize,
    next: usize,
    /// The documents of the block whose positions have been read, or are known to be behind.
    accounted: usize,
    /// The documents of the blocks that are still to come, and the one before them.
    left: u32,
    last: i64,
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
            len: 0,
            next: 0,
            accounted: 0,
            left: 0,
            last: -1,
            block_skip: Skip::before(&term, -1, input),
            group_skip: Skip::before(&term, -1, input),
            skip_list: SkipList::default(),
            positions: Positions::new(&format, detail == Detail::Everything),
            block_positions: Vec::new(),
        }
    }

    /// Goes to before the first document of `term`, which must be one of this field.
    #[inline]
    pub fn start(&mut self, term: &TermInfo) -> Outcome<()> {
        self.input = self.format.files.bodies[0].at(term.offsets[0])?;
        (self.term, self.left, self.last) = (*term, term.documents, -1);
        (self.len, self.next, self.accounted) = (0, 0, 0);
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

    /// Goes on to the first later document that is `target` or above, by way of the skip data.
    #[inline(always)]
    pub fn advance(&mut self, target: u32) -> Outcome<Option<u32>> {
        while self.next == self.len || self.last < target.into() {
            if !self.load(target)? {
                return Ok(None);
            }
        }
        while let Some(near) = self.documents[self.next..].first_chunk() {
            // For a short way, this has half the latency of vectors.
            if near[3] >= target {
                self.next += near[..3].iter().filter(|&&it| it < target).count();
                break;
            } else if near[WINDOW - 1] >= target {
                self.next += count_below(near, target);
                break;
            }
            self.next += WINDOW;
        }
        self.next += 1;
        Ok(Some(self.documents[(self.next - 1) % LARGEST]))
    }

    /// Goes to the end of the next block, and gives all of it. This is the fastest way to read
    /// everything, since nothing branches on each document.
    #[inline]
    pub fn next_block(&mut self) -> Outcome<Option<PostingsBlock<'_>>> {
        if !self.load(0)? {
            return Ok(None);
        }
        (self.next, self.accounted) = (self.len, self.len);
        let (documents, frequencies) = (&self.documents[..self.len], &self.frequencies[..self.len]);
        if self.wants_positions {
            self.positions.read_all(frequencies, &mut self.block_positions)?;
        }
        Ok(Some(PostingsBlock { documents, frequencies, positions: &self.block_positions }))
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
        let unread = &self.frequencies[self.accounted..documents];
        self.positions.behind += unread.iter().map(|&it| u64::from(it)).sum::<u64>();
        self.accounted = documents;
    }

    /// Reads the first block that may have `target`, if there is one.
    fn load(&mut self, target: u32) -> Outcome<bool> {
        if self.wants_positions {
            self.account_for(self.len);
        }
        (self.len, self.next, self.accounted) = (0, 0, 0);
        if self.left as usize >= self.format.block {
            self.skip_to(target)?;
        }
        let (at, count) = (self.input.offset(), self.format.block.min(self.left as usize));
        let last = match count {
            0 => return Ok(false),
            _ if self.term.documents == 1 => {
                self.documents[0] = self.term.only_document;
                self.frequencies[0] =
                    if self.wants_frequencies { self.term.tokens as u32 } else { 1 };
                Some(self.term.only_document.into())
            }
            _ if count == self.format.block => self.read_block()?,
            _ => self.read_tail(count)?,
        };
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

    fn read_block(&mut self) -> Outcome<Option<i64>> {
        let Format { generation, block: size, features, .. } = self.format;
        let block = read!(self.input, GapBlock(generation))?;
        let last = blocks::decode_documents(&block, size, self.last, &mut self.documents);
        if self.wants_frequencies {
            blocks::decode_patched(
                &read!(self.input, PatchedBlock(generation))?,
                &mut self.frequencies[..size],
            );
        } else if !self.format.has_skip_lists() && features.has_frequencies {
            self.input = self.input.at(self.block_skip.state.offsets[0])?;
        } else if features.has_frequencies {
            read!(self.input, PatchedBlock(generation))?;
        }
        Ok(last)
    }

    fn read_tail(&mut self, count: usize) -> Outcome<Option<i64>> {
        let codes = &mut self.documents[..count];
        read!(self.input, Grouped(count as u64))?.unpack(codes);
        if self.wants_frequencies {
            let (repeated, frequencies) =
                (codes.iter().map(|code| 1 - code % 2).sum::<u32>(), &mut self.frequencies);
            read!(self.input, Varints(u64::from(repeated)))?.unpack(frequencies);
            // Each moves to a place that is no earlier, so none is overwritten before it has moved.
            let mut left = repeated as usize;
            for (place, code) in codes.iter().enumerate().rev() {
                left -= 1 - *code as usize % 2;
                frequencies[place % LARGEST] =
                    select_unpredictable(code % 2 == 0, frequencies[left % LARGEST], 1);
            }
        }
        if self.format.features.has_frequencies {
            codes.iter_mut().for_each(|code| *code /= 2);
        }
        blocks::count_from_minus_one(self.format.has_skip_lists(), self.last, &mut self.documents);
        Ok(blocks::add_gaps(&mut self.documents[..count], self.last))
    }

    /// Passes the full blocks that end before `target`, and the skip entries before the next.
    fn skip_to(&mut self, target: u32) -> Outcome<()> {
        let (size, features) = (self.format.block as u32, self.format.features);
        if self.format.has_skip_lists() {
            if self.left > size && i64::from(target) > self.last + i64::from(size) {
                if self.skip_list.levels.is_empty() {
                    self.skip_list.open(&self.format, &self.term)?;
                }
                let (blocks, state) = self.skip_list.skip_to(target, features)?;
                if let Some(passed @ 1..) =
                    self.left.checked_sub(self.term.documents - blocks * size)
                {
                    self.jump(passed, state)?;
                }
            }
            return Ok(());
        }
        let group = GROUP as u32 * size;
        while self.left >= size {
            let done = self.term.documents - self.left;
            let rest_of_group = group - (done & (group - 1));
            if self.left >= rest_of_group {
                if rest_of_group == group {
                    self.group_skip.read_group(&mut self.input, features)?;
                }
                if self.group_skip.state.last_document < target.into() {
                    self.block_skip.state = self.group_skip.state;
                    self.jump(rest_of_group, self.group_skip.state)?;
                    continue;
                }
            }
            self.block_skip.read_block(&mut self.input, features, self.wants_skip_details)?;
            if self.block_skip.state.last_document >= target.into() {
                break;
            }
            self.jump(size, self.block_skip.state)?;
        }
        Ok(())
    }

    #[inline]
    fn jump(&mut self, passed: u32, state: State) -> Outcome<()> {
        if state.last_document <= self.last || state.last_document >= self.format.documents.into() {
            let message = format!(
                "a skip entry leads from document {} to {}",
                self.last, state.last_document
            );
            return Err(self.input.broken(&rules::SKIPS_MATCH, message));
        }
        self.input = self.input.at(state.offsets[0])?;
        (self.left, self.last) = (self.left - passed, state.last_document);
        if self.wants_positions { self.positions.jump(&self.term, &state) } else { Ok(()) }
    }
}
