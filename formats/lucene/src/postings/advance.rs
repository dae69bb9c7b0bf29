//! Goes to a target: past blocks by their skip entries, and then within the block that has it.

use segspec_runtime::simd::ids::{WINDOW, count_below};

use super::Postings;
use super::blocks::{self, LARGEST};
use super::skips::{GROUP, State};
use crate::input::Outcome;
use crate::raw::{GapBlockView, rules};

/// So many ids ahead, it is faster to search a bit set than to decode it.
const FAR: u32 = 64;

impl Postings<'_> {
    /// Goes on to the first later document that is `target` or above, by way of the skip data.
    #[inline(always)]
    pub fn advance(&mut self, target: u32) -> Outcome<Option<u32>> {
        while self.next == self.len || self.last < target.into() {
            if !self.load(target)? {
                return Ok(None);
            }
        }
        let is_short = target <= self.documents[self.next] + WINDOW as u32;
        self.next = match self.documents[self.next..].first_chunk() {
            // For a short way, this has half the latency of vectors.
            Some(near) if is_short && near[3] >= target => {
                self.next + near[..3].iter().filter(|&&it| it < target).count()
            }
            Some(near) if near[WINDOW - 1] >= target => self.next + count_below(near, target),
            _ => {
                let windows = self.documents.as_chunks::<WINDOW>().0;
                let passed = windows[..self.len / WINDOW]
                    .iter()
                    .filter(|it| it[WINDOW - 1] < target)
                    .count();
                passed * WINDOW + count_below(&windows[passed], target)
            }
        };
        self.next += 1;
        Ok(Some(self.documents[(self.next - 1) % LARGEST]))
    }

    /// Whether a bit set that has `target` should only be searched.
    #[inline(always)]
    pub(super) fn is_far(&self, target: u32) -> bool {
        let current = self.next.checked_sub(1).map_or(0, |it| self.documents[it % LARGEST]);
        target.saturating_sub(current) > FAR
            && !self.wants_frequencies
            && !self.format.has_skip_lists()
    }

    /// Finds `target` in `block` without decoding it, if that is a bit set.
    #[inline(always)]
    pub(super) fn search(&mut self, block: &GapBlockView<'_>, before: i64, target: u32) -> bool {
        let found = blocks::search_bit_set(block, before, target);
        let Some(found) = found.filter(|&it| it <= self.block_skip.state.last_document) else {
            return false;
        };
        self.documents[..=WINDOW].fill(i32::MAX as u32);
        (self.documents[0], self.len, self.next) = (found as u32, 1, 0);
        true
    }

    /// Goes on in the bit set that was searched, if `target` can be in it.
    pub(super) fn search_on(&mut self, target: u32) -> Outcome<bool> {
        let (current, size) = (self.documents[0], self.format.block);
        let is_inside = self.last >= target.max(current + 1).into();
        let Some((block, before)) = self.searched.take().filter(|_| is_inside) else {
            return Ok(false);
        };
        if self.is_far(target) && self.search(&block, before, target) {
            self.searched = Some((block, before));
            return Ok(true);
        }
        let last = blocks::decode_documents(&block, size, before, &mut self.documents);
        self.left += size as u32;
        self.accept(self.block_at, size, last)?;
        self.next = self.documents[..size].partition_point(|&it| it <= current);
        Ok(self.next < size)
    }

    /// Passes the full blocks that end before `target`, and the skip entries before the next.
    pub(super) fn skip_to(&mut self, target: u32) -> Outcome<()> {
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
    pub(super) fn jump(&mut self, passed: u32, state: State) -> Outcome<()> {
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
