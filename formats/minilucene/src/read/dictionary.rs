//! The terms of all segments, merged.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use segspec_runtime::Lanes;
use segspec_runtime::view::Items;

use super::landmarks::Landmarks;
use super::{Numbering, Segment};
use crate::raw::{
    Observer, PostingList, PostingListView, PostingView, SegmentDataTermsSkimmer, TermView,
};

/// The terms of an index, in order of field and then term.
pub struct Dictionary<'a> {
    fields: BTreeSet<&'a str>,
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
    cursors: Vec<Cursor<'a>>,
    /// The next key of each cursor that has one, with the cursor's place.
    upcoming: BinaryHeap<Reverse<(&'a str, &'a str, usize)>>,
}

struct Cursor<'a> {
    rest: Items<'a, SegmentDataTermsSkimmer<'a>>,
    postings: Option<PostingListView<'a>>,
    numbering: Numbering<'a>,
}

impl<'a> Dictionary<'a> {
    pub(super) fn new(segments: Vec<Segment<'a>>) -> Self {
        let norms = segments.iter().flat_map(|it| it.data.norms.iter().flatten());
        Self {
            postings_files: segments.iter().map(|it| it.postings_file).collect(),
            fields: norms.map(|norms| norms.field).collect(),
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
        let cursors = self.segments.iter().map(|(terms, numbering)| Cursor {
            rest: terms.seek(|it| (it.field, it.term) < (field, term)),
            postings: None,
            numbering: *numbering,
        });
        let mut terms = Terms { cursors: cursors.collect(), upcoming: BinaryHeap::new() };
        for index in 0..terms.cursors.len() {
            terms.advance(index);
        }
        terms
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
    /// Moves a cursor on, and gives the postings of the term that it leaves.
    fn advance(&mut self, index: usize) -> Option<(PostingListView<'a>, Numbering<'a>)> {
        let cursor = &mut self.cursors[index];
        let next = cursor.rest.next();
        self.upcoming.extend(next.as_ref().map(|it| Reverse((it.field, it.term, index))));
        Some((
            std::mem::replace(&mut cursor.postings, next.map(|it| it.postings))?,
            cursor.numbering,
        ))
    }

    fn next_even_if_deleted(&mut self) -> Option<Term<'a>> {
        let Reverse((field, term, index)) = self.upcoming.pop()?;
        let mut found = Term { field, term, first: self.advance(index)?, others: Vec::new() };
        while let Some(&Reverse((_, _, index))) =
            self.upcoming.peek().filter(|it| (it.0.0, it.0.1) == (field, term))
        {
            self.upcoming.pop();
            found.others.extend(self.advance(index));
        }
        Some(found)
    }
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
