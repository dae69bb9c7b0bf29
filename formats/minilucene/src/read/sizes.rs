//! Where the bytes of an index go.

use std::collections::BTreeMap;

use segspec_runtime::{Sizes, Source};

use super::{Index, Segment};
use crate::{Error, names};

/// What one field has in one segment.
#[derive(Default)]
struct FieldSizes {
    terms: usize,
    postings: usize,
    positions: usize,
    norms: usize,
    has_positions: bool,
}

fn by_field<'a>(segment: &Segment<'a>) -> BTreeMap<&'a str, FieldSizes> {
    let mut fields: BTreeMap<_, FieldSizes> = BTreeMap::new();
    for mut terms in segment.data.terms.iter().map(|it| it.iter()) {
        while let (before, Some(term)) = (terms.rest().len(), terms.next()) {
            let field = fields.entry(term.field).or_default();
            field.terms += before - terms.rest().len();
            field.postings += term.postings.bytes().len();
            for posting in &term.postings {
                field.positions += posting.positions.bytes().len();
                field.has_positions |= !posting.positions.is_empty();
            }
        }
    }
    for mut norms in segment.data.norms.iter().map(|it| it.iter()) {
        while let (before, Some(own)) = (norms.rest().len(), norms.next()) {
            fields.entry(own.field).or_default().norms += before - norms.rest().len();
        }
    }
    fields
}

impl Index {
    /// The bytes of the files that are in use, by field and by structure. All are verified.
    pub fn sizes(&self) -> Result<Sizes, Error> {
        let (mut sizes, mut placed) = (Sizes::default(), 0);
        for segment in self.segments(&self.everything)? {
            for (name, it) in by_field(&segment) {
                let parts = [
                    ("terms", it.terms),
                    ("postings", it.postings - it.positions),
                    ("positions", it.positions),
                    ("norms", it.norms),
                ];
                parts
                    .iter()
                    .for_each(|(structure, bytes)| sizes.add(Some(name), structure, *bytes as u64));
                placed += it.terms + it.postings + it.norms;
                let positions =
                    if it.has_positions { "with positions" } else { "without positions" };
                let encoding =
                    (it.terms > 0).then(|| format!("postings: varint gaps, {positions}"));
                sizes.encodings.entry(name.to_owned()).or_default().extend(encoding);
            }
        }
        let (directory, mut others) = (&self.everything.directory, 0);
        for path in directory.opened() {
            let bytes = directory.read(&path).map_or(0, <[u8]>::len);
            match names::file_name(&path) {
                names::STORED => sizes.add(None, "stored fields", bytes as u64),
                name if name.starts_with("live_") => sizes.add(None, "deletions", bytes as u64),
                _ => others += bytes,
            }
        }
        sizes.add(None, "metadata", others.saturating_sub(placed) as u64);
        Ok(sizes)
    }
}
