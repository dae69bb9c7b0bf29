//! The positions of a term, with their offsets and payloads.

use segspec_runtime::simd::ids::{RESTART, sums_by_run};

use super::blocks::{LARGEST, Numbers, decode_patched, total};
use super::format::{Features, Format};
use super::skips::State;
use crate::input::{Input, Outcome, read};
use crate::raw::{Generation, rules};
use crate::terms::TermInfo;

/// The highest position that Lucene takes.
pub const LAST_POSITION: u64 = i32::MAX as u64 - 128;

/// One place where a term occurs in a document.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Occurrence<'a> {
    /// The number of the token.
    pub position: u32,
    /// Where it starts and ends in the text, if that is kept and was asked for.
    pub offsets: Option<(u32, u32)>,
    /// Its payload, which is empty unless it has one and that was asked for.
    pub payload: &'a [u8],
}

pub struct Positions<'a> {
    /// The bodies of `.pos` and `.pay`.
    files: [Input<'a>; 2],
    generation: Generation,
    block: usize,
    features: Features,
    wants_extras: bool,
    /// What is left of those, and where the current block starts in them.
    rest: [Input<'a>; 2],
    block_at: [u64; 2],
    tail_at: Option<u64>,
    /// The positions of the tail, until it has been read.
    tail: usize,
    gaps: Numbers,
    payload_sizes: [u32; LARGEST],
    start_gaps: [u32; LARGEST],
    lengths: [u32; LARGEST],
    payloads: Vec<u8>,
    len: usize,
    next: usize,
    next_payload: usize,
    /// The positions to pass before the next that is wanted.
    pub behind: u64,
}

/// `gap.min(RESTART - 1)`, in a form that is fast in any vector instructions.
#[inline(always)]
fn saturated(gap: u32) -> u32 {
    (gap | (gap as i32 >> 31) as u32) & !RESTART
}

impl<'a> Positions<'a> {
    pub fn new(format: &Format<'a>, wants_extras: bool) -> Self {
        let [_, files @ ..] = format.files.bodies;
        Self {
            files,
            generation: format.generation,
            block: format.block,
            features: format.features,
            wants_extras: wants_extras && format.features.has_extras,
            rest: files,
            block_at: [0; 2],
            tail_at: None,
            tail: 0,
            gaps: [0; _],
            payload_sizes: [0; _],
            start_gaps: [0; _],
            lengths: [0; _],
            payloads: Vec::new(),
            len: 0,
            next: 0,
            next_payload: 0,
            behind: 0,
        }
    }

    #[inline(always)]
    pub fn start(&mut self, term: &TermInfo) -> Outcome<()> {
        let has_tail_at = term.tokens != self.block as u64;
        self.tail_at = has_tail_at.then(|| term.offsets[1].saturating_add(term.position_tail));
        self.jump(term, &State { offsets: term.offsets, ..State::default() })
    }

    #[inline(always)]
    pub fn jump(&mut self, term: &TermInfo, state: &State) -> Outcome<()> {
        self.rest[0] = self.files[0].at(state.offsets[1])?;
        if self.wants_extras {
            self.rest[1] = self.files[1].at(state.offsets[2])?;
        }
        self.tail = term.tokens as usize & (self.block - 1);
        (self.len, self.next, self.behind) = (0, 0, state.used_positions);
        Ok(())
    }

    fn is_at_tail(&self) -> bool {
        self.tail_at.is_some_and(|at| self.rest[0].offset() >= at)
    }

    /// Reads the next block. Unless it `is_wanted`, a full one is only passed.
    #[inline(always)]
    fn load(&mut self, is_wanted: bool) -> Outcome<()> {
        self.block_at = self.rest.each_ref().map(Input::offset);
        (self.next, self.next_payload) = (0, 0);
        if self.is_at_tail() { self.load_tail() } else { self.load_block(is_wanted) }
    }

    fn load_block(&mut self, is_wanted: bool) -> Outcome<()> {
        self.len = self.block;
        let ([positions, extras], generation, size) = (&mut self.rest, self.generation, self.block);
        let block = |input: &mut Input<'_>, out: &mut [u32]| {
            let block = read!(input, PatchedBlock(generation))?;
            is_wanted.then(|| decode_patched(&block, &mut out[..size]));
            Outcome::Ok(())
        };
        block(positions, &mut self.gaps)?;
        if self.wants_extras && self.features.has_payloads {
            block(extras, &mut self.payload_sizes)?;
            let (at, payloads) = (*extras, read!(extras, Blob)?);
            if is_wanted {
                let (stated, found) = (total(&self.payload_sizes[..size]), payloads.len() as u64);
                at.expect(&rules::POSITIONS_IN_RANGE, "the size of these payloads", stated, found)?;
                payloads.clone_into(&mut self.payloads);
            }
        }
        if self.wants_extras && self.features.has_offsets {
            block(extras, &mut self.start_gaps)?;
            block(extras, &mut self.lengths)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn load_tail(&mut self) -> Outcome<()> {
        let (input, has_extras) = (&mut self.rest[0], self.features.has_extras);
        self.len = std::mem::take(&mut self.tail);
        if self.len == 0 || self.tail_at != Some(input.offset()) {
            return Err(
                input.broken(&rules::FREQUENCIES_MATCH, "the term's last positions are not here")
            );
        }
        if has_extras {
            return self.load_tail_with_extras();
        }
        read!(input, Varints(self.len as u64))?.unpack(&mut self.gaps);
        Ok(())
    }

    fn load_tail_with_extras(&mut self) -> Outcome<()> {
        let (input, Features { has_payloads, has_offsets, .. }) =
            (&mut self.rest[0], self.features);
        let clamped = |number: u64| number.min(u32::MAX.into()) as u32;
        let (mut payload_size, mut length) = (0, 0);
        self.payloads.clear();
        for index in 0..self.len {
            let it = read!(input, TailPosition(has_payloads, has_offsets, payload_size))?;
            let payload = it.payload.or(it.same_size_payload).unwrap_or_default();
            (payload_size, length) = (payload.len() as u64, it.length.unwrap_or(length));
            self.gaps[index] = it.flagged.map_or(clamped(it.gap.unwrap_or(0)), |it| it.gap);
            self.payload_sizes[index] = clamped(payload_size);
            (self.start_gaps[index], self.lengths[index]) =
                (it.start.map_or(0, |it| it.gap), clamped(length));
            self.payloads.extend_from_slice(payload);
        }
        Ok(())
    }

    /// Passes `count` positions. With `is_wanted`, it gives a bound on them and their offsets.
    #[inline]
    pub fn pass(&mut self, mut count: u64, is_wanted: bool) -> Outcome<u64> {
        let mut bound = 0;
        while count > 0 {
            if self.next == self.len {
                self.load(is_wanted || count < self.block as u64)?;
            }
            let passed = self.next..self.next + count.min((self.len - self.next) as u64) as usize;
            (self.next, count) = (passed.end, count - passed.len() as u64);
            if is_wanted {
                bound += total(&self.gaps[passed.clone()]);
            }
            if self.wants_extras {
                self.next_payload += total(&self.payload_sizes[passed.clone()]) as usize;
                bound += total(&self.start_gaps[passed.clone()]) + total(&self.lengths[passed]);
            }
        }
        Ok(bound)
    }

    #[inline(always)]
    fn catch_up(&mut self) -> Outcome<()> {
        if self.behind > 0 {
            let behind = std::mem::take(&mut self.behind);
            self.pass(behind, false)?;
        }
        Ok(())
    }

    /// The positions in documents that have these `frequencies`. They are put into `room`.
    #[inline(always)]
    pub fn read_all<'r>(
        &mut self,
        frequencies: &[u32],
        room: &'r mut Vec<u32>,
    ) -> Outcome<&'r [u32]> {
        if let [1] = frequencies {
            room.resize(room.len().max(1), 0);
            return self.visit(1, |it| room[0] = it.position).map(|()| &room[..1]);
        }
        self.read_several(frequencies, room)
    }

    fn read_several<'r>(
        &mut self,
        frequencies: &[u32],
        room: &'r mut Vec<u32>,
    ) -> Outcome<&'r [u32]> {
        self.catch_up()?;
        let (count, mut done) = (total(frequencies) as usize, 0);
        while done < count {
            if self.next == self.len {
                self.load(true)?;
            }
            // It grows only as positions turn out to be there.
            if room.len() < done + self.gaps.len() {
                room.resize(done + self.gaps.len(), 0);
            }
            let passed = (self.len - self.next).min(count - done);
            let gaps = self.gaps[self.next..].as_chunks::<8>().0.iter().take(passed.div_ceil(8));
            for (slots, gaps) in room[done..].as_chunks_mut().0.iter_mut().zip(gaps) {
                *slots = gaps.map(saturated);
            }
            if self.wants_extras {
                self.next_payload += total(&self.payload_sizes[self.next..][..passed]) as usize;
            }
            (self.next, done) = (self.next + passed, done + passed);
        }
        // Where each document has one position, that is its gap.
        let bound = if count == frequencies.len() {
            u32::MAX
        } else {
            sums_by_run(room, frequencies, count)
        };
        let positions = &room[..count];
        let is_too_high = |position: &&u32| u64::from(**position) > LAST_POSITION;
        match is_too_high(&&bound).then(|| positions.iter().find(is_too_high)).flatten() {
            Some(&position) => Err(self.out_of_range(position.into(), 0)),
            None => Ok(positions),
        }
    }

    /// Visits the `count` occurrences of one document.
    #[inline(always)]
    pub fn visit(&mut self, count: u32, mut visit: impl FnMut(Occurrence<'_>)) -> Outcome<()> {
        self.catch_up()?;
        let (mut position, mut start) = (0, 0);
        for _ in 0..count {
            if self.next == self.len {
                self.load(true)?;
            }
            let index = self.next % LARGEST;
            self.next += 1;
            position += u64::from(self.gaps[index]);
            let (mut end, mut offsets, mut payload) = (0, None, &[][..]);
            if self.wants_extras {
                start += u64::from(self.start_gaps[index]);
                end = start + u64::from(self.lengths[index]);
                offsets = self.features.has_offsets.then_some((start as u32, end as u32));
                payload = &self.payloads[self.next_payload..][..self.payload_sizes[index] as usize];
                self.next_payload += payload.len();
            }
            if position > LAST_POSITION || end > i32::MAX as u64 {
                return Err(self.out_of_range(position, end));
            }
            visit(Occurrence { position: position as u32, offsets, payload });
        }
        Ok(())
    }

    #[cold]
    fn out_of_range(&self, position: u64, end: u64) -> Box<segspec_runtime::Finding> {
        let is_in_extras = position <= LAST_POSITION && self.len == self.block;
        let file = usize::from(is_in_extras);
        let at = self.files[file].at(self.block_at[file]).unwrap_or(self.files[file]);
        at.broken(
            &rules::POSITIONS_IN_RANGE,
            format!("a token has position {position}, and ends at offset {end}"),
        )
    }

    /// Fills in what a skip entry must say of where this stands.
    pub fn describe(&self, state: &mut State) {
        let is_between_blocks = self.next == self.block || self.len == 0;
        let offsets = if is_between_blocks { self.ends() } else { self.block_at };
        let files = self.features.files();
        state.offsets[1..files].copy_from_slice(&offsets[..files - 1]);
        if !is_between_blocks {
            (state.used_positions, state.used_payload_bytes) =
                (self.next as u64, self.next_payload as u64);
        }
    }

    pub fn ends(&self) -> [u64; 2] {
        self.rest.each_ref().map(Input::offset)
    }

    /// Demands that all the term's positions have been passed.
    #[inline]
    pub fn finish(&self) -> Outcome<()> {
        let tail_at = if self.len < self.block { self.block_at[0] } else { self.rest[0].offset() };
        let (stated, found) =
            ((self.tail_at.unwrap_or(tail_at), 0), (tail_at, self.tail + self.len - self.next));
        self.rest[0].expect(
            &rules::POSTINGS_TILE,
            "where the last positions start, and how many are unread,",
            stated,
            found,
        )
    }
}
