//! The doc values and vectors of a segment, document by document.

use segspec_runtime::Report;

use crate::folder::noted;
use crate::input::Outcome;
use crate::reader::Reader;
use crate::{DocValue, DocValues, Vector, Vectors};

/// Those of every field that has any.
#[derive(Default)]
pub struct Columns<'a> {
    doc_values: Vec<(&'a str, DocValues<'a>)>,
    vectors: Vec<(&'a str, Vectors<'a>)>,
}

/// What one document has of them, after the names of the fields.
#[derive(Debug, Default)]
pub struct Row<'a> {
    /// Its doc values.
    pub doc_values: Vec<(&'a str, Vec<DocValue<'a>>)>,
    /// Its vectors.
    pub vectors: Vec<(&'a str, Vector)>,
}

impl<'a> Reader<'a> {
    /// All doc values and vectors that can be read. What keeps others from that goes into `report`.
    pub fn columns(&self, report: &mut Report) -> Columns<'a> {
        let mut columns = Columns::default();
        for field in self.fields() {
            columns.doc_values.extend(
                noted(report, self.doc_values(field)).flatten().map(|it| (&*field.name, it)),
            );
            columns
                .vectors
                .extend(noted(report, self.vectors(field)).flatten().map(|it| (&*field.name, it)));
        }
        columns
    }
}

impl<'a> Columns<'a> {
    /// What the document with this id in the segment has.
    pub fn row(&self, document: u32) -> Outcome<Row<'a>> {
        let mut row = Row::default();
        for (name, values) in self.doc_values.iter().filter(|it| it.1.has(document)) {
            row.doc_values.push((name, values.get(document).collect::<Outcome<_>>()?));
        }
        for (name, vectors) in &self.vectors {
            row.vectors.extend(vectors.get(document)?.map(|it| (*name, it)));
        }
        Ok(row)
    }
}
