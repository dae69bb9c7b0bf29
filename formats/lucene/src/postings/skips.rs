//! Skip entries: the state that a reader has after some blocks.

use super::format::{Features, Format};
use crate::input::{Input, Outcome, read};
use crate::raw::{self, rules::SKIPS_MATCH};
use crate::terms::TermInfo;

/// The blocks that a `GroupSkip` covers.
pub const GROUP: usize = 32;
/// The entries that one on the next level of a skip list covers.
const FAN_OUT: u32 = 8;

/// Where a reader stands between two blocks of documents.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct State {
    pub last_document: i64,
    /// In `.doc`, `.pos` and `.pay`. The last two are those of the block of the next position.
    pub offsets: [u64; 3],
    pub used_positions: u64,
    pub used_payload_bytes: u64,
}

/// The latest entry of one level.
#[derive(Clone, Copy)]
pub struct Skip<'a> {
    pub state: State,
    /// Where it starts.
    pub at: Input<'a>,
    pub impacts: Option<Input<'a>>,
}

fn long(number: &raw::ShortNumberView) -> u64 {
    number.high.unwrap_or(0) << 15 | u64::from(number.head.low)
}

impl<'a> Skip<'a> {
    /// What the first entry counts from.
    pub fn before(term: &TermInfo, last_document: i64, at: Input<'a>) -> Self {
        Self {
            state: State { last_document, offsets: term.offsets, ..State::default() },
            at,
            impacts: None,
        }
    }

    #[inline]
    fn pass(&mut self, gap: u64, end: u64) {
        self.state.last_document = self.state.last_document.saturating_add_unsigned(gap);
        self.state.offsets[0] = end;
    }

    /// Takes the entry before a block. Unless `wants_details`, only its document and end are read.
    #[inline(always)]
    pub fn read_block(
        &mut self,
        input: &mut Input<'a>,
        features: Features,
        wants_details: bool,
    ) -> Outcome<()> {
        let (at, skip) = (*input, read!(input, BlockSkip)?);
        self.pass(long(&skip.gap), input.offset().saturating_add(long(&skip.size)));
        // The size counts from after its own varint.
        let own_size = u64::from((skip.skip_size | 1).ilog2() / 7 + 1);
        let blocks_at = (at.offset() + own_size).saturating_add(skip.skip_size);
        let mut details = input.take(blocks_at.wrapping_sub(input.offset()))?;
        if wants_details {
            self.at = at;
            self.impacts = features.has_frequencies.then(|| details.counted()).transpose()?;
            self.read_positions(details, features)?;
        }
        Ok(())
    }

    /// Takes the entry before a group of blocks.
    pub fn read_group(&mut self, input: &mut Input<'a>, features: Features) -> Outcome<()> {
        self.at = *input;
        let skip = read!(input, GroupSkip)?;
        self.pass(skip.gap, input.offset().saturating_add(skip.size));
        if !features.has_frequencies {
            return Ok(());
        }
        let sizes = read!(input, GroupSizes)?;
        let mut details = input.take(u64::from(sizes.skip_size).wrapping_sub(2))?;
        self.impacts = Some(details.take(sizes.impacts_size.into())?);
        self.read_positions(details, features)
    }

    #[inline]
    fn read_positions(&mut self, mut details: Input<'a>, features: Features) -> Outcome<()> {
        if features.has_positions {
            let skip = read!(details, PositionSkip(features.has_extras))?;
            self.pass_positions(
                skip.positions_gap,
                skip.extras_gap,
                skip.used_positions.into(),
                skip.used_payload_bytes,
            );
        }
        details.finish()
    }

    fn pass_positions(
        &mut self,
        gap: u64,
        extras_gap: Option<u64>,
        used: u64,
        used_bytes: Option<u64>,
    ) {
        let State { offsets: [_, positions, extras], used_positions, used_payload_bytes, .. } =
            &mut self.state;
        *positions = positions.saturating_add(gap);
        *extras = extras.saturating_add(extras_gap.unwrap_or(0));
        (*used_positions, *used_payload_bytes) = (used, used_bytes.unwrap_or(0));
    }
}

/// One level of a skip list.
#[derive(Clone, Copy)]
pub struct Level<'a> {
    /// The blocks that an entry covers.
    pub span: u32,
    /// The blocks that the entries so far cover.
    pub passed: u32,
    pub skip: Skip<'a>,
    /// Where the latest entry's impacts end, in this level and in the one below.
    pub impacts_end: u64,
    pub below: u64,
    all: Input<'a>,
    pub rest: Input<'a>,
}

impl Level<'_> {
    pub fn step(&mut self, features: Features) -> Outcome<()> {
        let Features { has_positions, has_payloads, has_extras, .. } = features;
        self.skip.at = self.rest;
        let entry = read!(self.rest, ListSkip(has_positions, has_payloads, has_extras))?;
        self.skip.pass(entry.gap, self.skip.state.offsets[0].saturating_add(entry.documents_gap));
        if let Some((gap, used)) = entry.positions_gap.zip(entry.used_positions) {
            self.skip.pass_positions(gap, entry.extras_gap, used, entry.used_payload_bytes);
        }
        self.skip.impacts = Some(self.rest.counted()?);
        self.passed += self.span;
        self.end_entry()
    }

    fn end_entry(&mut self) -> Outcome<()> {
        self.impacts_end = self.rest.offset() - self.all.offset();
        if self.span > 1 {
            self.below = read!(self.rest, Count)?;
        }
        Ok(())
    }
}

/// The skip entries that follow a term's postings in Lucene99.
#[derive(Default)]
pub struct SkipList<'a> {
    /// From the lowest. There are none until the list is opened.
    pub levels: Vec<Level<'a>>,
    /// For each, the last document of its next entry, once that has been looked at.
    ahead: Vec<i64>,
    /// The blocks that have entries.
    pub blocks: u32,
}

impl<'a> SkipList<'a> {
    pub fn open(&mut self, format: &Format<'a>, term: &TermInfo) -> Outcome<()> {
        let mut input = format.files.bodies[0].at(term.offsets[0].saturating_add(term.skip_list))?;
        self.blocks = (term.documents - 1) / format.block as u32;
        for number in (0..=self.blocks.ilog(FAN_OUT)).rev() {
            let all = if number > 0 { input.counted()? } else { input };
            let (span, skip) = (FAN_OUT.pow(number), Skip::before(term, 0, all));
            self.levels.insert(
                0,
                Level { span, passed: 0, skip, impacts_end: 0, below: 0, all, rest: all },
            );
        }
        self.ahead = vec![-1; self.levels.len()];
        Ok(())
    }

    /// Passes all blocks that end before `target`. Gives their number, and the state after them.
    pub fn skip_to(&mut self, target: u32, features: Features) -> Outcome<(u32, State)> {
        let is_due = |ahead: &&i64| **ahead < target.into();
        let due = self.ahead.iter().take_while(is_due).count();
        for number in (0..due).rev() {
            let (upper, level) = (self.levels.get(number + 1).copied(), &mut self.levels[number]);
            if let Some(upper) = upper.filter(|it| it.passed > level.passed) {
                (level.passed, level.skip) = (upper.passed, upper.skip);
                level.rest = level.all.at(level.all.offset().saturating_add(upper.below))?;
                level.end_entry()?;
            }
            self.ahead[number] = i64::MAX;
            while level.passed + level.span <= self.blocks {
                let mut next = *level;
                next.step(features)?;
                if next.skip.state.last_document >= target.into() {
                    self.ahead[number] = next.skip.state.last_document;
                    break;
                }
                *level = next;
            }
        }
        Ok((self.levels[0].passed, self.levels[0].skip.state))
    }
}

/// Demands that `skip` leads to where a reader is `found` to be.
pub fn expect_state(skip: &Skip<'_>, found: State) -> Outcome<()> {
    skip.at.expect(&SKIPS_MATCH, "the state after this skip entry", skip.state, found)
}
