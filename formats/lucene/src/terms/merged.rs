//! The terms of a field in all segments, without the deleted documents.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::sync::Arc;

use segspec_runtime::Error;

use super::{TermInfo, Terms};
use crate::input::Outcome;
use crate::postings::{Detail, Postings};
use crate::{Reader, Segment};

/// A term, and what live documents have of it.
#[derive(Debug, Default)]
pub struct LiveTerm {
    /// The term.
    pub term: Vec<u8>,
    /// The documents that hold it.
    pub documents: u64,
    /// How often they do.
    pub tokens: u64,
}

/// The terms of one field in each segment that has any, with the index's id of its first document.
pub struct FieldOfIndex<'a>(Vec<(Arc<Terms<'a>>, &'a Segment, u64)>);

impl LiveTerm {
    fn add(
        &mut self,
        info: &TermInfo,
        segment: &Segment,
        postings: &mut Postings<'_>,
    ) -> Outcome<()> {
        if segment.entry.as_ref().is_some_and(|it| it.deleted == 0) {
            self.documents += u64::from(info.documents);
            self.tokens = self.tokens.saturating_add(info.tokens);
            return Ok(());
        }
        postings.start(info)?;
        while let Some(document) = postings.next_document()? {
            if segment.is_live(document.into()) {
                self.documents += 1;
                self.tokens = self.tokens.saturating_add(postings.frequency().into());
            }
        }
        Ok(())
    }
}

impl<'a> FieldOfIndex<'a> {
    /// The field with this `name`, given [the `readers`](crate::Index::readers) of all segments. It
    /// verifies the checksums of its files.
    pub fn new(readers: &[Reader<'a>], name: &str) -> Result<Self, Error> {
        let (mut parts, mut base) = (Vec::new(), 0);
        for reader in readers {
            let terms = reader.field(name).map_or(Ok(None), |it| reader.terms(it))?;
            parts.extend(terms.map(|terms| (terms, reader.segment, base)));
            base += u64::from(reader.documents());
        }
        Ok(Self(parts))
    }

    /// Visits the terms that start with `prefix` and that a live document holds, in order.
    pub fn terms<E: From<Error>>(
        &self,
        prefix: &[u8],
        mut visit: impl FnMut(&LiveTerm) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut readers: Vec<_> = self
            .0
            .iter()
            .map(|it| (it.0.cursor(), it.0.postings(Detail::Frequencies), it.1))
            .collect();
        let mut upcoming = BinaryHeap::new();
        for (number, (cursor, ..)) in readers.iter_mut().enumerate() {
            let first = cursor.seek_ceil(prefix).map_err(Error::from)?;
            upcoming.extend(first.map(|it| Reverse((it.to_vec(), number))));
        }
        let mut live = LiveTerm::default();
        while let Some(Reverse((term, _))) = upcoming.peek().filter(|it| it.0.0.starts_with(prefix))
        {
            term.clone_into(&mut live.term);
            (live.documents, live.tokens) = (0, 0);
            while let Some(mut next) = upcoming.peek_mut().filter(|it| it.0.0 == live.term) {
                let (cursor, postings, segment) = &mut readers[next.0.1];
                cursor
                    .info()
                    .and_then(|info| live.add(&info, segment, postings))
                    .map_err(Error::from)?;
                match cursor.next_term().map_err(Error::from)? {
                    Some(term) => term.clone_into(&mut next.0.0),
                    None => drop(PeekMut::pop(next)),
                }
            }
            if live.documents > 0 {
                visit(&live)?;
            }
        }
        Ok(())
    }

    /// Visits each live document that holds `term`, with its id in the index.
    pub fn postings<E: From<Error>>(
        &self,
        term: &[u8],
        mut visit: impl FnMut(u64, &mut Postings<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        for (terms, segment, base) in &self.0 {
            let (mut cursor, mut postings) = (terms.cursor(), terms.postings(Detail::Everything));
            if !cursor.seek_exact(term).map_err(Error::from)? {
                continue;
            }
            cursor.info().and_then(|info| postings.start(&info)).map_err(Error::from)?;
            while let Some(document) = postings.next_document().map_err(Error::from)? {
                if segment.is_live(document.into()) {
                    visit(base + u64::from(document), &mut postings)?;
                }
            }
        }
        Ok(())
    }
}
