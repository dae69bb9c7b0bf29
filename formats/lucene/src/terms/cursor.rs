//! Goes from term to term, and seeks by way of the index.

use super::block::Block;
use super::index::Found;
use super::{LONGEST, Shown, TermInfo, Terms};
use crate::input::Outcome;
use crate::raw::rules;

/// The blocks of one prefix, part of the way through them.
pub(super) struct Frame<'t> {
    pub block: Block<'t>,
    pub prefix: usize,
    /// Where the first of them starts.
    pub first: u64,
    next: usize,
    /// The blocks of longer prefixes lie between this and `first`, and its own end by `limit`.
    /// So no block is read twice, whatever the pointers say.
    floor: u64,
    limit: u64,
}

/// What a step has come to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Step {
    Term,
    Block,
    End,
}

/// A place among the terms of a field.
pub struct Cursor<'t> {
    terms: &'t Terms<'t>,
    /// The first `depth` are in use. After a seek, those of shorter prefixes are left out.
    frames: Vec<Frame<'t>>,
    depth: usize,
    is_fresh: bool,
    term: Vec<u8>,
    found: Found,
}

impl<'t> Cursor<'t> {
    pub(super) fn new(terms: &'t Terms<'t>) -> Self {
        Self {
            terms,
            frames: Vec::new(),
            depth: 0,
            is_fresh: true,
            term: Vec::new(),
            found: Found::default(),
        }
    }

    /// The term that it stands at.
    #[inline]
    pub fn term(&self) -> &[u8] {
        &self.term
    }

    /// What the dictionary says of that term. If it stands at none, that has no documents.
    #[inline(always)]
    pub fn info(&mut self) -> Outcome<TermInfo> {
        let Some(Frame { block, next: next @ 1.., .. }) = self.frames[..self.depth].last_mut()
        else {
            return Ok(TermInfo::default());
        };
        block.info(block.entries[*next - 1].terms, &self.terms.format)
    }

    /// Reads what the block says of the terms before this one, which its own gaps count from.
    pub(super) fn pass_earlier_terms(&mut self) -> Outcome<()> {
        let Frame { block, next, .. } = &mut self.frames[self.depth - 1];
        block.info(block.entries[*next - 1].terms - 1, &self.terms.format).map(drop)
    }

    /// Goes to the next term.
    #[inline(always)]
    pub fn next_term(&mut self) -> Outcome<Option<&[u8]>> {
        loop {
            match self.step() {
                Ok(Step::Term) => return Ok(Some(&self.term)),
                Ok(Step::Block) => {}
                outcome => return self.stop(outcome).map(|_| None),
            }
        }
    }

    /// Goes to the first term that is `target` or above.
    pub fn seek_ceil(&mut self, target: &[u8]) -> Outcome<Option<&[u8]>> {
        let outcome =
            self.terms.index.find(target, &mut self.found).and_then(|()| self.enter_found(target));
        if outcome.is_ok() { self.next_term() } else { self.stop(outcome).map(|()| None) }
    }

    /// Goes to `target` if that is a term, and otherwise to the end.
    pub fn seek_exact(&mut self, target: &[u8]) -> Outcome<bool> {
        match self.find_exact(target) {
            Ok(true) => Ok(true),
            outcome => self.stop(outcome),
        }
    }

    fn stop<T>(&mut self, outcome: T) -> T {
        (self.depth, self.is_fresh) = (0, false);
        outcome
    }

    fn find_exact(&mut self, target: &[u8]) -> Outcome<bool> {
        let Terms { summary, index, .. } = self.terms;
        if target < &summary.first[..] || target > &summary.last[..] {
            return Ok(false);
        }
        index.find(target, &mut self.found)?;
        if !self.found.floor_of(target).has_terms {
            return Ok(false);
        }
        self.enter_found(target)?;
        let Frame { block, prefix, next, .. } = self.frame();
        let entry = block.entries.get(*next).filter(|it| it.distance.is_none());
        Ok(entry.is_some_and(|it| block.suffix(it) == &target[*prefix..])
            && self.step()? == Step::Term)
    }

    pub(super) fn frame(&self) -> &Frame<'t> {
        &self.frames[self.depth - 1]
    }

    /// Makes the block that has been found the only frame, and goes to before where `key` belongs.
    fn enter_found(&mut self, key: &[u8]) -> Outcome<()> {
        (self.depth, self.is_fresh) = (0, false);
        self.term.clear();
        self.term.extend_from_slice(&key[..self.found.length]);
        self.push(self.found.floors[0].offset, 0, u64::MAX);
        self.load(self.found.floor_of(key).offset)?;
        let Frame { block, prefix, next, .. } = &mut self.frames[0];
        *next = block.entries.partition_point(|it| block.suffix(it) < &key[*prefix..]);
        Ok(())
    }

    fn push(&mut self, first: u64, floor: u64, limit: u64) {
        if self.frames.len() == self.depth {
            let block = Block::new(self.terms.blocks);
            self.frames.push(Frame { block, prefix: 0, first, next: 0, floor, limit });
        }
        let frame = &mut self.frames[self.depth];
        (frame.prefix, frame.first, frame.floor, frame.limit) =
            (self.term.len(), first, floor, limit);
        self.depth += 1;
    }

    fn load(&mut self, offset: u64) -> Outcome<Step> {
        let Frame { block, next, limit, .. } = &mut self.frames[self.depth - 1];
        *next = 0;
        block.load(self.terms.blocks.at(offset)?)?;
        match block.end <= *limit {
            true => Ok(Step::Block),
            false => Err(block
                .at
                .broken(&rules::BLOCKS_TILE, "it runs into the block that points to it")),
        }
    }

    #[inline(always)]
    pub(super) fn step(&mut self) -> Outcome<Step> {
        if let Some(Frame { block, prefix, next, .. }) = self.frames[..self.depth].last_mut()
            && let Some(entry) = block.entries.get(*next).filter(|it| it.distance.is_none())
        {
            self.term.truncate(*prefix);
            block.append_suffix(entry, &mut self.term);
            *next += 1;
            return Ok(Step::Term);
        }
        self.turn()
    }

    /// A step that leaves the current block, if there is one.
    fn turn(&mut self) -> Outcome<Step> {
        loop {
            let Some(frame) = self.frames[..self.depth].last_mut() else {
                if !self.is_fresh {
                    return Ok(Step::End);
                }
                self.terms.index.find(&[], &mut self.found)?;
                return self.enter_found(&[]).map(|()| Step::Block);
            };
            let (Frame { block, prefix, first, floor, .. }, next) = (&*frame, frame.next);
            self.term.truncate(*prefix);
            let Some(entry) = block.entries.get(next) else {
                let end = block.end;
                if !block.is_last {
                    return self.load(end);
                }
                self.leave(end)?;
                continue;
            };
            let Some(distance) = entry.distance else { return self.step() };
            block.append_suffix(entry, &mut self.term);
            let (child, floor, limit) = (block.at.offset().wrapping_sub(distance), *floor, *first);
            if !(floor..limit).contains(&child) || self.term.len() > LONGEST {
                let message = format!(
                    "the prefix {} does not lead to a new block before this",
                    Shown(&self.term)
                );
                return Err(block.at.broken(&rules::BLOCKS_TILE, message));
            }
            frame.next += 1;
            self.push(child, floor, limit);
            return self.load(child);
        }
    }

    /// Goes on after the prefix in `term`, whose blocks `end` there.
    fn leave(&mut self, end: u64) -> Outcome<()> {
        self.depth -= 1;
        if self.depth == 0 && !self.term.is_empty() {
            let prefix = self.term.clone();
            self.terms.index.find(&prefix[..prefix.len() - 1], &mut self.found)?;
            self.enter_found(&prefix)?;
            let Frame { block, prefix: shared, next, .. } = &mut self.frames[0];
            let entry = block.entries.get(*next).filter(|it| it.distance.is_some());
            if entry.is_none_or(|it| block.suffix(it) != &prefix[*shared..]) {
                let message =
                    format!("it lacks the prefix {}, which the index has", Shown(&prefix));
                return Err(block.at.broken(&rules::TERMS_INDEXED, message));
            }
            *next += 1;
        }
        self.frames[..self.depth].last_mut().into_iter().for_each(|parent| parent.floor = end);
        Ok(())
    }
}
