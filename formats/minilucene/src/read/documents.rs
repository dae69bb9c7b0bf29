//! The stored documents of all segments.

use segspec_runtime::json::Strings;

use super::landmarks::Landmarks;
use super::{Numbering, Segment};
use crate::raw::StoredSkimmer;

/// The stored documents of an index. Ids count through its segments, deleted documents included.
///
/// ```
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
/// let index = segspec_minilucene::Index::open("samples/minilucene/deletes/index")?;
/// let documents = index.documents()?;
/// assert_eq!((documents.max_doc(), documents.iter().count()), (301, 297));
/// # Ok::<(), segspec_minilucene::Error>(())
/// ```
pub struct Documents<'a> {
    segments: Vec<(Landmarks<'a, StoredSkimmer>, Numbering<'a>)>,
}

impl<'a> Documents<'a> {
    pub(super) fn new(segments: Vec<Segment<'a>>) -> Self {
        Self {
            segments: segments
                .iter()
                .filter_map(|it| Some((Landmarks::new(it.data.stored?), it.numbering)))
                .collect(),
        }
    }

    /// One more than the highest id.
    pub fn max_doc(&self) -> u64 {
        self.segments
            .last()
            .map_or(0, |(stored, numbering)| numbering.first_id + stored.list.len() as u64)
    }

    /// The stored values of the document `id`, unless it is deleted or there is none.
    ///
    /// The first call for a segment passes over its documents once. Later ones take constant time.
    pub fn get(&self, id: u64) -> Option<Strings<'a>> {
        let (stored, numbering) =
            self.segments[..self.segments.partition_point(|(_, it)| it.first_id <= id)].last()?;
        let local_id = id - numbering.first_id;
        numbering.live_id(local_id).and_then(|_| stored.get(usize::try_from(local_id).ok()?))
    }

    /// The live documents and their ids, in order.
    pub fn iter(&self) -> impl Iterator<Item = (u64, Strings<'a>)> {
        self.segments.iter().flat_map(|(stored, numbering)| {
            (0..)
                .zip(&stored.list)
                .filter_map(|(local_id, document)| Some((numbering.live_id(local_id)?, document)))
        })
    }
}
