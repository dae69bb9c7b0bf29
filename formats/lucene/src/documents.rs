//! The live documents of an index, as far as they can be read.

use std::borrow::Cow;
use std::ops::{ControlFlow, Range};

use segspec_runtime::{Report, Unreadable};

use crate::folder::noted;
use crate::stored::Store;
use crate::{DocValues, Index, Segment, Value};

/// The stored values of a live document. As for Lucene, one that is softly deleted counts as live.
#[derive(Debug)]
pub struct Document<'a> {
    /// Its place in the index, deleted documents included.
    pub id: u64,
    /// The place of its segment in the index, and its id there.
    pub origin: (usize, u32),
    /// Whether it is marked as deleted, as OpenSearch and Elasticsearch do it.
    pub is_softly_deleted: bool,
    /// Whether checksums vouch for its values, for their names, and that it is live.
    pub is_verified: bool,
    /// Each value after its field's name. A field whose name is lost is `#` and its number.
    pub values: Vec<(Cow<'a, str>, Value<'a>)>,
}

/// What a walk over documents meets.
#[derive(Debug)]
pub enum Event<'a> {
    /// A document that could be read.
    Document(Document<'a>),
    /// The ids of some that could not, deleted ones included.
    Lost(Range<u64>),
    /// A segment of which not even the size is known. The ids after it are too low by that.
    LostSegment(&'a str),
}

/// The stored documents of an index, whose checksums have been looked at.
pub struct Documents<'a> {
    index: &'a Index,
    stores: Vec<(&'a Segment, Option<Store<'a>>)>,
    /// For each segment, its soft deletes if it has any, unless they cannot be read.
    marks: Vec<Option<Option<DocValues<'a>>>>,
}

impl Index {
    /// Verifies the checksums of the stored documents. What is wrong goes into `report`.
    pub fn documents(&self, report: &mut Report) -> Documents<'_> {
        let stores = self.segments.iter().map(|it| (it, Store::open(&self.folder, it, report)));
        let stores = stores.collect();
        let marks = self.segments.iter().map(|segment| match &segment.entry {
            Some(entry) if entry.soft_deleted == 0 => Some(None),
            _ => {
                let marks = self.reader(segment).and_then(|it| it.soft_deletes());
                // Lost metadata has been reported against its own file.
                if segment.fields.is_some() && segment.info.is_some() {
                    noted(report, marks)
                } else {
                    marks.ok()
                }
            }
        });
        Documents { index: self, stores, marks: marks.collect() }
    }
}

impl Documents<'_> {
    fn sizes(&self) -> impl Iterator<Item = Option<u64>> {
        self.stores
            .iter()
            .map(|(segment, store)| segment.documents().or_else(|| store.as_ref()?.documents))
    }

    /// The number of documents, deleted ones included.
    pub fn max_doc(&self) -> u64 {
        self.sizes().flatten().sum()
    }

    /// Visits the live documents with these `ids`, in order. The cause of the first loss in each
    /// segment goes into `report`.
    pub fn walk<B>(
        &self,
        ids: Range<u64>,
        report: &mut Report,
        mut visit: impl FnMut(Event<'_>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut base = 0;
        for (number, ((segment, store), size)) in self.stores.iter().zip(self.sizes()).enumerate() {
            let marks = &self.marks[number];
            let (wanted, mut reached) =
                (ids.start.saturating_sub(base)..ids.end.saturating_sub(base), 0);
            let mut has_cause = false;
            match (store, size) {
                (_, Some(size)) if wanted.is_empty() || wanted.start >= size => {}
                (None, Some(size)) => visit(Event::Lost(base..base + size))?,
                (None, None) => visit(Event::LostSegment(&segment.name))?,
                (Some(store), _) => store.walk(wanted, &mut |outcome| match outcome {
                    Ok((id, values)) => {
                        reached = id + 1;
                        let is_verified = store.is_verified
                            && segment.knows_deletions
                            && segment.fields.is_some()
                            && marks.is_some();
                        let is_softly_deleted = marks.iter().flatten().any(|it| it.has(id as u32));
                        let document = Document {
                            id: base + id,
                            origin: (number, id as u32),
                            is_softly_deleted,
                            is_verified,
                            values,
                        };
                        if segment.is_live(id) {
                            visit(Event::Document(document))
                        } else {
                            ControlFlow::Continue(())
                        }
                    }
                    Err(loss) => {
                        if !std::mem::replace(&mut has_cause, true) {
                            report.add_once((*loss.cause).into());
                        }
                        match loss.ids {
                            ids if ids.is_empty() => ControlFlow::Continue(()),
                            ids => visit(Event::Lost(base + ids.start..base + ids.end)),
                        }
                    }
                })?,
            }
            base += size.unwrap_or(reached);
        }
        ControlFlow::Continue(())
    }

    /// Checks that no writer has changed what was read, and so caused what `report` holds.
    pub fn confirm_unchanged(&self, report: &Report) -> Result<(), Unreadable> {
        self.index.confirm_unchanged(report)
    }
}
