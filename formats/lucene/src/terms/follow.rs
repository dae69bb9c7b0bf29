//! All that is read on the way to one term, and of its postings.

use std::sync::Arc;

use segspec_runtime::{Error, Report};

use crate::folder::noted;
use crate::numbers::Seen;
use crate::postings::check::Checker;
use crate::reader::Reader;
use crate::survey::{Place, Recorder, Wanted};
use crate::{Index, Options, Target};

impl Index {
    /// Looks for a term in each segment. Gives the places that this reads, in that order: the
    /// nodes of the terms index, the block, the term's metadata and its postings.
    pub fn follow(
        target: &Target,
        options: Options,
        field: &str,
        term: &[u8],
    ) -> (Self, Report, Vec<Place>) {
        let recorder = Arc::new(Recorder::new(Wanted::places(|_| 0..usize::MAX), None));
        let (index, mut report) = Self::open_with(target, options, Some(recorder.clone()));
        let mut places = Vec::new();
        for segment in &index.segments {
            let followed = index.reader(segment).and_then(|it| follow(&it, &recorder, field, term));
            if noted(&mut report, followed) != Some(false) {
                places.append(&mut recorder.take().places);
            }
        }
        places.retain(|it| it.subject.field.is_some());
        (index, report, places)
    }
}

/// Gives whether the segment has the term.
fn follow(
    reader: &Reader<'_>,
    recorder: &Recorder,
    field: &str,
    term: &[u8],
) -> Result<bool, Error> {
    let Some(field) = reader.field(field) else { return Ok(false) };
    let (Some(terms), norms) = (reader.terms(field)?, reader.norms(field)?) else {
        return Ok(false);
    };
    recorder.take();
    reader.turn_to(Some(field));
    let mut cursor = terms.cursor();
    if !cursor.seek_exact(term)? {
        return Ok(false);
    }
    cursor.pass_earlier_terms()?;
    recorder.turn_to_term(Some(term));
    let seen = Seen::below(reader.documents.into());
    Checker::new(terms.format, Some(norms.as_ref()), &seen).check(&cursor.info()?)?;
    Ok(true)
}
