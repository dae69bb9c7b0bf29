//! Holds the fields of a segment to each other, and to those that it was written with.

use std::collections::BTreeMap;

use segspec_runtime::Error;

use crate::folder::broken;
use crate::raw::{DocValuesType, FieldInfo, rules};
use crate::reader::Stem;
use crate::{Segment, doc_values, names, terms, vectors};

pub fn check(segment: &Segment) -> Result<(), Error> {
    let (Some(latest), Some(path)) = (&segment.fields, segment.fields_path()) else {
        return Ok(());
    };
    let flags = || latest.fields.iter().map(|it| it.flags);
    if flags().filter(|it| it.marks_soft_deletes).count() > 1
        || flags().filter(|it| it.marks_parents).count() > 1
    {
        return Err(broken(&rules::FIELD_MARKS, &path, "two fields have the same mark"));
    }
    let stock = segment.written_by().map(|it| names::stock_codec(it.major, it.minor));
    let is_stock = segment.entry.as_ref().is_some_and(|it| stock == Some(&it.codec));
    let is_homeless = |it: &&FieldInfo| has_doc_values(it) && doc_values::stem_of(it).is_none();
    if let Some(field) = latest.fields.iter().find(is_homeless).filter(|_| is_stock) {
        let message = format!("it names no format for the doc values of {:?}", field.name);
        return Err(broken(&rules::FIELDS_AGREE, &path, message));
    }
    // Lucene goes by the first file for all but updated values.
    let by_number: BTreeMap<_, _> = latest.fields.iter().map(|it| (it.number, it)).collect();
    let is_kept = |it: &&FieldInfo| by_number.get(&it.number).is_some_and(|now| follows(now, it));
    match segment.first_fields.iter().flat_map(|it| &it.fields).find(|it| !is_kept(it)) {
        Some(field) => {
            let first = segment.path("fnm").unwrap_or_default();
            let message = format!("it differs from {first} on the field {:?}", field.name);
            Err(broken(&rules::FIELDS_AGREE, &path, message))
        }
        None => Ok(()),
    }
}

fn has_doc_values(field: &FieldInfo) -> bool {
    field.doc_values != DocValuesType::None
}

/// Whether updates of doc values can have made `first` into `latest`.
fn follows(latest: &FieldInfo, first: &FieldInfo) -> bool {
    let lasting = |it: &FieldInfo| {
        let values = (it.doc_values, it.skip_index.unwrap_or_default(), doc_values::stem_of(it));
        let stems: [Option<Stem>; 2] = [terms::stem_of(it), vectors::stem_of(it)];
        let rest = FieldInfo {
            doc_values: DocValuesType::None,
            skip_index: None,
            doc_values_generation: -1,
            attributes: Vec::new(),
            ..it.clone()
        };
        (rest, stems, has_doc_values(first).then_some(values))
    };
    lasting(latest) == lasting(first)
}
