//! Holds the postings of a term to its statistics, and its skip data to its postings.

use super::blocks::LARGEST;
use super::format::Format;
use super::impacts::Frontier;
use super::skips::{GROUP, State, expect_state};
use super::{Detail, LAST_POSITION, Postings};
use crate::input::{Outcome, about};
use crate::norms::Norms;
use crate::numbers::Seen;
use crate::raw::rules;
use crate::terms::TermInfo;

/// The most levels that skip data has.
const LEVELS: usize = 10;

pub struct Checker<'c, 'a> {
    postings: Postings<'a>,
    /// Unless they are known to be unreadable, in which case impacts go unchecked.
    norms: Option<Option<&'c Norms<'a>>>,
    seen: &'c Seen,
    /// What the next skip entry of each level must have.
    frontiers: [Frontier; LEVELS],
    /// The greatest number and size of the impacts of a block, and of a group.
    pub most_impacts: [[u32; 2]; 2],
}

impl<'c, 'a> Checker<'c, 'a> {
    pub fn new(format: Format<'a>, norms: Option<Option<&'c Norms<'a>>>, seen: &'c Seen) -> Self {
        let postings = Postings::new(format, Detail::Everything);
        Self {
            postings,
            norms,
            seen,
            frontiers: Default::default(),
            most_impacts: Default::default(),
        }
    }

    /// Gives the offsets at which the postings of `term` end.
    #[inline(always)]
    pub fn check(&mut self, term: &TermInfo) -> Outcome<[u64; 3]> {
        self.postings.start(term)?;
        let mut end = term.offsets[0];
        // Half the words of a text occur once, and such a one has nothing to add up or to skip.
        if term.tokens == 1 {
            self.each_occurrence().map_err(|it| about("block 0", it))?;
        } else {
            end = self.blocks()?;
        }
        let Postings { positions, format, .. } = &self.postings;
        let features = format.features;
        if !features.has_positions {
            return Ok([end, term.offsets[1], term.offsets[2]]);
        }
        positions.finish()?;
        let [positions, extras] = positions.ends();
        Ok([end, positions, if features.has_extras { extras } else { term.offsets[2] }])
    }

    #[inline(always)]
    fn each_occurrence(&mut self) -> Outcome<()> {
        while let Some(document) = self.postings.next_document()? {
            self.seen.insert(document.into());
            self.postings.occurrences(|_| {})?;
        }
        Ok(())
    }

    /// Gives the offset at which they end in `.doc`.
    fn blocks(&mut self) -> Outcome<u64> {
        let (format, term) = (&self.postings.format, self.postings.term);
        let has_skip_list = format.has_skip_lists() && term.documents as usize > format.block;
        if term.documents as usize >= format.block {
            self.frontiers.iter_mut().for_each(Frontier::clear);
        }
        if has_skip_list {
            self.postings.skip_list.open(&self.postings.format, &term)?;
        }
        let (mut tokens, mut has_large_positions, mut number) = (0, false, 0);
        while self.postings.left > 0 {
            let checked = self.block(number, term.tokens - tokens, &mut has_large_positions);
            tokens += checked.map_err(|it| about(format!("block {number}"), it))?;
            number += 1;
        }
        if tokens != term.tokens {
            let message = format!("it has {tokens} tokens, and not {}", term.tokens);
            let at = self.postings.input_at(self.postings.block_at);
            return Err(at.broken(&rules::FREQUENCIES_MATCH, message));
        }
        let end =
            if has_skip_list { self.end_of_skip_list()? } else { self.postings.input.offset() };
        if has_large_positions {
            self.postings.start(&term)?;
            self.each_occurrence()?;
        }
        Ok(end)
    }

    /// Checks the next block, which may have up to `most` tokens. Gives how many it has.
    #[inline]
    fn block(&mut self, number: u32, most: u64, has_large_positions: &mut bool) -> Outcome<u64> {
        self.postings.load(0)?;
        let Postings { documents, frequencies, len, accounted, positions, format, .. } =
            &mut self.postings;
        let (documents, frequencies) = (&documents[..*len], &frequencies[..*len]);
        let (mut tokens, mut are_in_range) = (0, true);
        for (&document, &frequency) in documents.iter().zip(frequencies) {
            self.seen.insert(document.into());
            tokens += u64::from(frequency);
            are_in_range &= frequency as i32 > 0;
        }
        if tokens > most || !are_in_range {
            let message =
                format!("it has {tokens} tokens of the {most} that are left, or a frequency of 0");
            return Err(self
                .postings
                .input_at(self.postings.block_at)
                .broken(&rules::FREQUENCIES_MATCH, message));
        }
        if format.features.has_positions {
            // If all the gaps of a block add up to little, so do those of each document.
            *has_large_positions |= positions.pass(tokens, true)? > LAST_POSITION;
            *accounted = *len;
        }
        if *len == format.block {
            self.skip_entries(number + 1)?;
        }
        Ok(tokens)
    }

    /// Checks the entries that lead to the end of the block that makes so many `blocks`.
    fn skip_entries(&mut self, blocks: u32) -> Outcome<()> {
        let Postings {
            documents,
            frequencies,
            len,
            format,
            skip_list,
            last,
            term,
            input,
            positions,
            block_skip,
            group_skip,
            ..
        } = &mut self.postings;
        let (features, [lowest, higher @ ..]) = (format.features, &mut self.frontiers);
        let mut state = State { last_document: *last, offsets: term.offsets, ..State::default() };
        state.offsets[0] = input.offset();
        if features.has_positions {
            positions.describe(&mut state);
        }
        if features.has_frequencies || format.has_skip_lists() {
            let mut norms = [1; LARGEST];
            self.norms.flatten().into_iter().for_each(|it| it.fill(&documents[..*len], &mut norms));
            lowest.set(&frequencies[..*len], &norms);
            let levels = if format.has_skip_lists() { skip_list.levels.len() } else { 2 };
            higher.iter_mut().take(levels.saturating_sub(1)).for_each(|it| it.merge(lowest));
        }
        let mut verify = |level: usize, skip: &super::Skip<'_>| {
            expect_state(skip, state)?;
            if let Some(impacts) = skip.impacts.filter(|_| self.norms.is_some()) {
                let (found, most) =
                    (self.frontiers[level].expect(impacts)?, &mut self.most_impacts[level.min(1)]);
                *most = [most[0].max(found[0]), most[1].max(found[1])];
            }
            self.frontiers[level].clear();
            Outcome::Ok(())
        };
        if !format.has_skip_lists() {
            verify(0, block_skip)?;
            return if (blocks as usize).is_multiple_of(GROUP) {
                verify(1, group_skip)
            } else {
                Ok(())
            };
        }
        let (mut below, has_entries) = (0, blocks <= skip_list.blocks);
        let due = skip_list
            .levels
            .iter_mut()
            .take_while(|it| has_entries && blocks.is_multiple_of(it.span));
        for (number, level) in due.enumerate() {
            level.step(features)?;
            verify(number, &level.skip)?;
            level.skip.at.expect(
                &rules::SKIPS_MATCH,
                "its place in the level below",
                level.below,
                below,
            )?;
            below = level.impacts_end;
        }
        Ok(())
    }

    fn end_of_skip_list(&self) -> Outcome<u64> {
        let Postings { input, skip_list, term, .. } = &self.postings;
        input.expect(
            &rules::POSTINGS_TILE,
            "the size of its blocks",
            term.skip_list,
            input.offset() - term.offsets[0],
        )?;
        skip_list.levels[1..].iter().try_for_each(|level| level.rest.finish())?;
        Ok(skip_list.levels[0].rest.offset())
    }
}
