//! The terms of all segments, merged.

use std::cmp::Reverse;
use std::collections::binary_heap::PeekMut;
use std::collections::{BTreeSet, BinaryHeap};
use std::sync::Arc;

use segspec_runtime::Lanes;
use segspec_runtime::view::Items;

use super::landmarks::Landmarks;
use super::{Numbering, Segment};
use crate::raw::{
    Observer, PostingList, PostingListView, PostingView, SegmentDataTermsSkimmer, TermView,
};

/// The terms of an index, in order of field and then term.
pub struct Dictionary<'a> {
    /// In order. Only these have terms.
    fields: Arc<[&'a str]>,
    postings_files: Vec<&'a [u8]>,
    segments: Vec<(Landmarks<'a, SegmentDataTermsSkimmer<'a>>, Numbering<'a>)>,
}

/// One term, in all the segments that have it.
#[derive(Clone, Debug)]
pub struct Term<'a> {
    /// The field that it was found in.
    pub field: &'a str,
    /// The term.
    pub term: &'a str,
    first: (PostingListView<'a>, Numbering<'a>),
    /// Most terms are in one segment, and then this allocates nothing.
    others: Vec<(PostingListView<'a>, Numbering<'a>)>,
}

/// The terms from some point on. One whose documents are all deleted is left out.
pub struct Terms<'a> {
    fields: Arc<[&'a str]>,
    cursors: Vec<Cursor<'a>>,
    /// The next key of each cursor that has one, with the cursor's place.
    upcoming: BinaryHeap<Reverse<(MergeKey<'a>, usize)>>,
}

struct Cursor<'a> {
    next: Option<TermView<'a>>,
    rest: Items<'a, SegmentDataTermsSkimmer<'a>>,
    numbering: Numbering<'a>,
}

/// A field and a term in their order, in a form that mostly compares as two integers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MergeKey<'a> {
    field_rank: usize,
    /// The first 15 bytes of the term, padded with zeros, and how many of those are its own.
    head: u128,
    tail: Option<&'a [u8]>,
}

impl<'a> MergeKey<'a> {
    fn new(field_rank: usize, term: &'a str) -> Self {
        let ((head, tail), mut padded) = (term.as_bytes().split_at(term.len().min(15)), [0; 16]);
        padded[..head.len()].copy_from_slice(head);
        padded[15] = head.len() as u8;
        let tail = Some(tail).filter(|tail| !tail.is_empty());
        Self { field_rank, head: u128::from_be_bytes(padded), tail }
    }
}

impl<'a> Dictionary<'a> {
    pub(super) fn new(segments: Vec<Segment<'a>>) -> Self {
        let norms = segments.iter().flat_map(|it| it.data.norms.iter().flatten());
        Self {
            postings_files: segments.iter().map(|it| it.postings_file).collect(),
            fields: BTreeSet::from_iter(norms.map(|norms| norms.field)).into_iter().collect(),
            segments: segments
                .iter()
                .filter_map(|it| Some((Landmarks::new(it.data.terms?), it.numbering)))
                .collect(),
        }
    }

    /// The indexed fields, in order. An index with no segment has none.
    pub fn fields(&self) -> impl Iterator<Item = &'a str> {
        self.fields.iter().copied()
    }

    /// All terms.
    pub fn terms(&self) -> Terms<'a> {
        self.seek("", "")
    }

    /// The terms from `(field, term)` on, or from where it would be.
    ///
    /// The first seek passes over the dictionary once. Later ones take logarithmic time.
    pub fn seek(&self, field: &str, term: &str) -> Terms<'a> {
        let cursors = self.segments.iter().map(|(terms, numbering)| {
            let mut rest = terms.seek(|it| (it.field, it.term) < (field, term));
            Cursor { next: rest.next(), rest, numbering: *numbering }
        });
        let cursors: Vec<_> = cursors.collect();
        let upcoming = cursors.iter().enumerate().filter_map(|(index, cursor)| {
            let next = cursor.next.as_ref()?;
            Some(Reverse((MergeKey::new(rank(&self.fields, next.field), next.term), index)))
        });
        Terms { fields: self.fields.clone(), upcoming: upcoming.collect(), cursors }
    }

    /// Calls `visit` with the field, the term and each posting in a live document, a segment at a
    /// time. For reading many postings, this is several times faster than the iterators.
    #[inline]
    pub fn for_each_posting(&self, mut visit: impl FnMut(&'a str, &'a str, &PostingView<'_>)) {
        for ((terms, numbering), postings_file) in self.segments.iter().zip(&self.postings_files) {
            let lanes = &mut Lanes::over(postings_file);
            for TermView { field, term, postings, .. } in &terms.list {
                let mut observer = LiveOnly {
                    numbering: *numbering,
                    visit: |posting: &PostingView<'_>| visit(field, term, posting),
                };
                // It has been verified, so this cannot fail.
                let _ = PostingList::scan_whole(postings.bytes(), lanes, None, None, &mut observer);
            }
        }
    }

    /// The term, if a live document holds it.
    pub fn get(&self, field: &str, term: &str) -> Option<Term<'a>> {
        let found = self.seek(field, term).next_even_if_deleted()?;
        ((found.field, found.term) == (field, term) && found.is_live()).then_some(found)
    }
}

/// Passes on the postings of live documents, with the index's ids.
struct LiveOnly<'a, F> {
    numbering: Numbering<'a>,
    visit: F,
}

impl<F: FnMut(&PostingView<'_>)> Observer for LiveOnly<'_, F> {
    #[inline(always)]
    fn on_posting(&mut self, posting: &PostingView<'_>) {
        if let Some(doc_id) = self.numbering.live_id(posting.doc_id) {
            (self.visit)(&PostingView { doc_id, ..posting.clone() });
        }
    }
}

impl<'a> Terms<'a> {
    /// Takes the least of the cursors' terms, and moves that cursor on.
    #[inline]
    fn take_least(&mut self) -> Option<(TermView<'a>, Numbering<'a>)> {
        let mut least = self.upcoming.peek_mut()?;
        let (field_rank, cursor) = (least.0.0.field_rank, &mut self.cursors[least.0.1]);
        let taken = std::mem::replace(&mut cursor.next, cursor.rest.next())?;
        match &cursor.next {
            Some(next) if next.field == taken.field => {
                least.0.0 = MergeKey::new(field_rank, next.term)
            }
            Some(next) => least.0.0 = MergeKey::new(rank(&self.fields, next.field), next.term),
            None => drop(PeekMut::pop(least)),
        }
        Some((taken, cursor.numbering))
    }

    fn next_even_if_deleted(&mut self) -> Option<Term<'a>> {
        let Reverse((key, _)) = *self.upcoming.peek()?;
        let (TermView { field, term, postings, .. }, numbering) = self.take_least()?;
        let mut found = Term { field, term, first: (postings, numbering), others: Vec::new() };
        while self.upcoming.peek().is_some_and(|Reverse((next, _))| *next == key) {
            found.others.extend(self.take_least().map(|(it, numbering)| (it.postings, numbering)));
        }
        Some(found)
    }
}

fn rank(fields: &[&str], field: &str) -> usize {
    fields.partition_point(|other| *other < field)
}

impl<'a> Iterator for Terms<'a> {
    type Item = Term<'a>;

    fn next(&mut self) -> Option<Term<'a>> {
        std::iter::from_fn(|| self.next_even_if_deleted()).find(Term::is_live)
    }
}

impl<'a> Term<'a> {
    fn lists(&self) -> impl Iterator<Item = &(PostingListView<'a>, Numbering<'a>)> {
        [&self.first].into_iter().chain(&self.others)
    }

    fn is_live(&self) -> bool {
        self.lists().any(|(list, numbering)| numbering.live_docs.is_none() && !list.is_empty())
            || self.postings().next().is_some()
    }

    /// Its postings in live documents, with the index's ids, in order. This never allocates.
    #[inline]
    pub fn postings(&self) -> impl Iterator<Item = PostingView<'a>> {
        self.lists().flat_map(|(list, numbering)| {
            list.iter().filter_map(|posting| {
                Some(PostingView { doc_id: numbering.live_id(posting.doc_id)?, ..posting })
            })
        })
    }
}
