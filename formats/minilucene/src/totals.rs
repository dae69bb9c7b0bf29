//! Totals what the checks pass over, in the same pass.

use std::collections::BTreeMap;

use segspec_runtime::{Finding, Folder, Fork, Step, functions};

use crate::{names, raw};

/// How much an index holds. Deleted documents count in every figure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// The committed segments.
    pub segments: u64,
    /// Their documents.
    pub documents: u64,
    /// Those of the documents that are deleted.
    pub deleted: u64,
    /// Their terms. One that occurs in several segments counts for each.
    pub terms: u64,
    /// Their postings.
    pub postings: u64,
    /// The sum of their term frequencies. It stops at 2^64 - 1.
    pub tokens: u64,
}

/// Counts, and compares each field's norms with its term frequencies.
///
/// To do that in constant memory, both sides are reduced to a sum weighted by document. Only if
/// the sums differ does a second pass look for the document.
#[derive(Debug, Default)]
pub struct Totals {
    pub counts: Counts,
    pub notes: Vec<Finding>,
    /// The weighted sum for the term being read.
    term_sum: u64,
    /// Where the last term's field lay. A repeat is mostly the same slice, which spares comparing.
    last_field: (usize, usize),
    /// The weighted sum for each field of the segment being read.
    field_sums: Vec<(String, u64)>,
}

/// `tokens`, times an odd number that is scattered by `doc_id`.
#[inline(always)]
fn weighted(doc_id: u64, tokens: u64) -> u64 {
    let spread = doc_id.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (spread ^ spread >> 29 | 1).wrapping_mul(tokens)
}

impl raw::Observer for Totals {
    #[inline(always)]
    fn on_posting(&mut self, posting: &raw::PostingView<'_>) {
        self.counts.tokens = self.counts.tokens.saturating_add(posting.term_frequency);
        self.term_sum =
            self.term_sum.wrapping_add(weighted(posting.doc_id, posting.term_frequency));
    }

    #[inline]
    fn on_term(&mut self, term: &raw::TermView<'_>) {
        self.counts.terms += 1;
        self.counts.postings += term.postings.len() as u64;
        let term_sum = std::mem::take(&mut self.term_sum);
        let slice = (term.field.as_ptr().addr(), term.field.len());
        let is_same_slice = std::mem::replace(&mut self.last_field, slice) == slice;
        match self.field_sums.last_mut() {
            Some((field, sum)) if is_same_slice || field == term.field => {
                *sum = sum.wrapping_add(term_sum)
            }
            _ => self.field_sums.push((term.field.to_owned(), term_sum)),
        }
    }

    fn on_segment_data(&mut self, folder: &Folder<'_>, data: &raw::SegmentDataView<'_>) {
        self.counts.segments += 1;
        self.counts.documents += data.stored.as_ref().map_or(0, |stored| stored.len() as u64);
        let sums: BTreeMap<String, u64> = self.field_sums.drain(..).collect();
        self.term_sum = 0;
        let (Some(norms), Some(_)) = (&data.norms, &data.terms) else { return };
        let differs = |norms: &raw::FieldNormsView<'_>| {
            let lengths =
                (0..).zip(&norms.lengths).map(|(doc_id, length)| weighted(doc_id, length));
            lengths.fold(0, u64::wrapping_add) != sums.get(norms.field).copied().unwrap_or_default()
        };
        let first = norms.iter().enumerate().find(|(_, norms)| differs(norms));
        self.notes.extend(
            first.and_then(|(index, norms)| first_wrong_length(folder, data, index, &norms)),
        );
    }

    fn on_segment(&mut self, _folder: &Folder<'_>, segment: &raw::SegmentView<'_>) {
        if let (Some(meta), None) = (&segment.meta, &segment.data.stored) {
            self.counts.documents = self.counts.documents.saturating_add(meta.max_doc);
        }
        if let Some(live_docs) = &segment.live_docs {
            self.counts.deleted +=
                live_docs.max_doc.saturating_sub(functions::count_ones(live_docs.bits));
        }
    }
}

fn first_wrong_length(
    folder: &Folder<'_>,
    data: &raw::SegmentDataView<'_>,
    index: usize,
    norms: &raw::FieldNormsView<'_>,
) -> Option<Finding> {
    let mut tokens = vec![0_u128; norms.lengths.len()];
    let terms = data.terms.iter().flatten().filter(|term| term.field == norms.field);
    for posting in terms.flat_map(|term| term.postings) {
        *tokens.get_mut(usize::try_from(posting.doc_id).ok()?)? +=
            u128::from(posting.term_frequency);
    }
    let (doc_id, length) =
        norms.lengths.iter().enumerate().find(|&(id, it)| tokens[id] != it.into())?;
    let mut before = norms.lengths.iter();
    before.by_ref().take(doc_id).for_each(drop);
    let message =
        format!("the length is {length}, but the term frequencies add up to {}", tokens[doc_id]);
    Some(Finding {
        offset: (before.rest().as_ptr().addr() - folder.read(names::NORMS).ok()?.as_ptr().addr())
            as u64,
        has_offset: true,
        path: [Step::field("norms"), Step::Item(index), Step::field("lengths"), Step::Item(doc_id)]
            .into_iter()
            .collect(),
        ..Finding::new(&raw::rules::NORMS_MATCH_FREQUENCIES, folder.path(names::NORMS), message)
    })
}

impl Fork for Totals {
    fn fork(&self) -> Self {
        Self::default()
    }

    fn join(&mut self, mut fork: Self) {
        let (all, more) = (&mut self.counts, fork.counts);
        all.segments += more.segments;
        all.documents = all.documents.saturating_add(more.documents);
        all.deleted += more.deleted;
        all.terms += more.terms;
        all.postings += more.postings;
        all.tokens = all.tokens.saturating_add(more.tokens);
        self.notes.append(&mut fork.notes);
    }
}
