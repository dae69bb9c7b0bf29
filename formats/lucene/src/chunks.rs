//! Where each chunk of stored documents or of term vectors starts.

use std::fmt;

use rayon::prelude::*;

use crate::check::Progress;
use crate::input::{Input, Outcome};
use crate::limits::{self, MOST_ITEMS};
use crate::numbers::Sequence;
use crate::raw::{self, rules::CHUNKS_AS_INDEXED};

/// The start of a chunk, or the end of the last.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Boundary {
    pub document: u64,
    pub offset: u64,
}

impl fmt::Debug for Boundary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "document {} at offset {}", self.document, self.offset)
    }
}

/// The documents that a chunk should have. Without an index, only the first is known.
#[derive(Clone, Copy)]
pub struct Expected {
    pub first: u64,
    pub end: Option<u64>,
}

impl Expected {
    /// Tests what the head `at` that place says, before memory is taken for so many `documents`.
    pub fn admit(self, at: &Input<'_>, first: u64, documents: u64) -> Outcome<()> {
        at.expect(&CHUNKS_AS_INDEXED, "its first document", first, self.first)?;
        let end = first.saturating_add(documents);
        at.expect(&CHUNKS_AS_INDEXED, "the document after it", self.end.unwrap_or(end), end)?;
        limits::admit(at, documents, "documents", MOST_ITEMS)
    }
}

pub struct Boundaries<'a> {
    pub chunks: u64,
    first_documents: Sequence<'a>,
    offsets: Sequence<'a>,
    index: Input<'a>,
}

impl<'a> Boundaries<'a> {
    /// Those that `meta` and the body of the `index` file give for a segment of `documents`.
    pub fn new(meta: &raw::ChunkIndex, index: Input<'a>, documents: u64) -> Outcome<Self> {
        let (shift, count) = (meta.shift.into(), meta.boundaries.into());
        index.expect(&CHUNKS_AS_INDEXED, "the start of its footer", meta.index_end, index.end())?;
        let mut offsets = index.at(meta.first_documents_at)?;
        let first_documents = offsets.take(meta.offsets_at - meta.first_documents_at)?;
        let this = Self {
            chunks: meta.chunks,
            first_documents: Sequence::new(first_documents, &meta.first_documents, shift, count)?,
            offsets: Sequence::new(offsets, &meta.offsets, shift, count)?,
            index,
        };
        let stated = Boundary { document: meta.documents.into(), offset: meta.data_end };
        index.expect(&CHUNKS_AS_INDEXED, "the number of documents", stated.document, documents)?;
        index.expect(&CHUNKS_AS_INDEXED, "the last boundary", stated, this.get(meta.chunks))?;
        Ok(this)
    }

    pub fn get(&self, number: u64) -> Boundary {
        Boundary { document: self.first_documents.get(number), offset: self.offsets.get(number) }
    }

    /// Demands that the chunks start and end where the body of their `data` file does.
    pub fn fill(&self, data: &Input<'_>) -> Outcome<()> {
        let (first, last) = (self.get(0), self.get(self.chunks));
        let start = Boundary { document: 0, offset: data.offset() };
        self.index.expect(&CHUNKS_AS_INDEXED, "the first boundary", first, start)?;
        self.index.expect(&CHUNKS_AS_INDEXED, "the end of the data", last.offset, data.end())
    }

    /// Has `read` take the chunk with this `number` off `data`. It gives the number of documents.
    pub fn chunk(
        &self,
        number: u64,
        data: &Input<'a>,
        read: impl FnOnce(&mut Input<'a>, Expected) -> Outcome<u64>,
    ) -> Outcome<u64> {
        let (Boundary { document, offset }, next) = (self.get(number), self.get(number + 1));
        let start = data.at(offset)?;
        let mut input = start;
        let documents = read(&mut input, Expected { first: document, end: Some(next.document) })?;
        let end = Boundary { document: document + documents, offset: input.offset() };
        start.expect(&CHUNKS_AS_INDEXED, "what follows this chunk", next, end)?;
        Ok(end.offset - offset)
    }

    /// Reads every chunk, on all cores. Each thread has its own `S`.
    pub fn check_each<S: Default>(
        &self,
        data: &Input<'a>,
        progress: &Progress<'_>,
        read: impl Fn(&mut S, &mut Input<'a>, Expected) -> Outcome<u64> + Sync,
    ) -> Outcome<()> {
        self.fill(data)?;
        let outcomes = (0..self.chunks).into_par_iter().map_init(S::default, |state, number| {
            let size = self.chunk(number, data, |input, expected| read(state, input, expected));
            size.map(|size| progress.advance(size))
        });
        outcomes.find_first(Result::is_err).unwrap_or(Ok(()))
    }
}
