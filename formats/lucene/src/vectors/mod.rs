//! Vectors as they were given, their quantized copies, and their graph.

mod graph;
mod quantized;

use std::collections::BTreeMap;

pub use graph::Graph;
pub use quantized::Quantized;
use segspec_runtime::Error;

use crate::check::{Counts, Tally};
use crate::document_set::DocumentSet;
use crate::entries::Entries;
use crate::folder::broken;
use crate::input::{Input, Outcome, read};
use crate::numbers::Sequence;
use crate::raw::{self, FieldInfo, VectorEncoding, VectorsLayout, rules};
use crate::reader::{Reader, Stem};

/// Each kind of metadata file, and the file that it describes.
const FILES: [(&str, &str); 4] =
    [("vemf", "vec"), ("vemq", "veq"), ("vemb", "veb"), ("vem", "vex")];

/// The vector of a document.
#[derive(Clone, Debug, PartialEq)]
pub enum Vector {
    /// One of floats.
    Floats(Vec<f32>),
    /// One of signed bytes.
    Bytes(Vec<i8>),
}

/// The greatest magnitude among `parts`, or what is no number if one is.
fn magnitude(parts: impl Iterator<Item = f32>) -> f32 {
    f32::from_bits(parts.map(|it| it.abs().to_bits()).max().unwrap_or(0))
}

/// A row of one size for each document of a set.
struct Rows<'a> {
    set: DocumentSet<'a>,
    data: Input<'a>,
    size: u64,
}

impl<'a> Rows<'a> {
    fn open(
        file: &Input<'a>,
        data: &raw::VectorData,
        (count, size): (u64, u64),
        documents: &raw::VectorDocuments,
        in_segment: u32,
    ) -> Outcome<Self> {
        let set = DocumentSet::open(file, &documents.set, count, in_segment)?;
        let data = file.range(data.offset, data.length)?;
        data.expect(
            &rules::VECTORS_AGREE,
            "the size of the vectors",
            data.bytes().len() as u64,
            count * size,
        )?;
        if let Some(addresses) = &documents.by_ordinal {
            let by_ordinal = Sequence::at(file, addresses, count)?;
            if !set
                .iter()
                .zip(0..)
                .all(|(document, ordinal)| by_ordinal.get(ordinal) == u64::from(document))
            {
                let message = "the documents by ordinal are not those of the set";
                return Err(file.at(addresses.offset)?.broken(&rules::VECTORS_AGREE, message));
            }
        }
        Ok(Self { set, data, size })
    }

    fn get(&self, ordinal: u32) -> Outcome<Input<'a>> {
        self.data.range(self.data.offset() + u64::from(ordinal) * self.size, self.size)
    }
}

/// The vectors of one field in one segment. An ordinal is a place among its documents.
pub struct Vectors<'a> {
    field: &'a FieldInfo,
    rows: Rows<'a>,
    /// Their quantized copies, if the field's format has those.
    pub quantized: Option<Quantized<'a>>,
    /// Their graph, if it has one.
    pub graph: Option<Graph<'a>>,
}

/// What each metadata file says of a field, with the version and the body of its data file.
pub(crate) type Layouts<'a> = Vec<(VectorsLayout, u32, Input<'a>)>;

impl<'a> Vectors<'a> {
    fn open(field: &'a FieldInfo, layouts: &Layouts<'a>, documents: u32) -> Outcome<Self> {
        let (mut rows, mut quantized, mut graph) = (None, None, None);
        for (layout, version, file) in layouts {
            let dimensions = match layout {
                VectorsLayout::Flat(it) => it.dimensions,
                VectorsLayout::Graph(it) => it.dimensions,
                VectorsLayout::Scalar(it) => it.dimensions,
                VectorsLayout::Binary(it) | VectorsLayout::Centered(it) => it.dimensions,
            };
            file.expect(
                &rules::FIELDS_AGREE,
                "the number of dimensions",
                dimensions,
                field.vector_dimensions,
            )?;
            match layout {
                VectorsLayout::Flat(it) => {
                    let size = dimensions
                        * if field.vector_encoding == VectorEncoding::Byte { 1 } else { 4 };
                    rows = Some(Rows::open(
                        file,
                        &it.data,
                        (it.count.into(), size),
                        &it.documents,
                        documents,
                    )?);
                }
                VectorsLayout::Graph(it) => graph = Some(Graph::open(file, it, *version)?),
                _ => quantized = Quantized::open(file, layout, documents)?,
            }
        }
        let lacking = || {
            layouts[0].2.broken(&rules::FIELDS_AGREE, "the field has no vectors as they were given")
        };
        Ok(Self { field, rows: rows.ok_or_else(lacking)?, quantized, graph })
    }

    /// The documents that have a vector, in the order of their ordinals.
    pub fn documents(&self) -> impl Iterator<Item = u32> {
        self.rows.set.iter()
    }

    /// The vector of `document`, if it has one.
    pub fn get(&self, document: u32) -> Outcome<Option<Vector>> {
        let Some(ordinal) = self.rows.set.place_of(document) else { return Ok(None) };
        let (mut row, dimensions) = (self.rows.get(ordinal)?, self.field.vector_dimensions);
        Ok(Some(match self.field.vector_encoding {
            VectorEncoding::Byte => {
                Vector::Bytes(read!(row, Run(dimensions))?.iter().map(|&it| it as i8).collect())
            }
            VectorEncoding::Float32 => {
                Vector::Floats(read!(row, FloatVector(dimensions))?.iter().collect())
            }
        }))
    }

    fn check(&self) -> Outcome<()> {
        let (Rows { set, data, .. }, dimensions) = (&self.rows, self.field.vector_dimensions);
        let (mut input, is_cosine) =
            (*data, self.field.vector_similarity == raw::Similarity::Cosine);
        self.quantized.iter().try_for_each(|it| it.check(set))?;
        for ordinal in 0..set.count() {
            if self.field.vector_encoding == VectorEncoding::Byte {
                read!(input, Run(dimensions))?;
                continue;
            }
            let (at, greatest) = (input, magnitude(read!(input, FloatVector(dimensions))?.iter()));
            if !greatest.is_finite() {
                let message = format!("vector {ordinal} is not finite");
                return Err(at.broken(&rules::VECTORS_FINITE, message));
            }
            self.quantized
                .iter()
                .try_for_each(|it| it.check_scale(ordinal, greatest, is_cosine))?;
        }
        self.graph.as_ref().map_or(Ok(()), |graph| graph.check(set.count()))
    }
}

/// The files that hold the vectors of `field`.
pub(crate) fn stem_of(field: &FieldInfo) -> Option<Stem> {
    Stem::of(field, "PerFieldKnnVectorsFormat").filter(|_| field.vector_dimensions > 0)
}

fn open<'a>(reader: &Reader<'a>, stem: &Stem) -> Result<Entries<'a, Layouts<'a>>, Error> {
    reader.expect_stock(stem, "vemf")?;
    let is_here = |field: &FieldInfo| stem_of(field).as_ref() == Some(stem);
    // A format's name says if it has a graph or is quantized, but a plugin's may not.
    let is_called_for = |meta: &str| match meta {
        "vemf" => true,
        "vem" => stem.suffix.starts_with("Lucene") && stem.suffix.contains("Hnsw"),
        _ => false,
    };
    let mut fields: BTreeMap<u64, (&FieldInfo, Layouts<'_>)> = BTreeMap::new();
    for (meta, data) in FILES
        .into_iter()
        .filter(|it| is_called_for(it.0) || reader.has(stem, it.0) || reader.has(stem, it.1))
    {
        let (path, raw::VectorsMeta { header, fields: entries, .. }) =
            reader.metadata::<raw::VectorsMeta>(stem, meta)?;
        let codec = header.codec.replace("Meta", if data == "vex" { "Index" } else { "Data" });
        let file = reader.data(stem, data, (&codec, header.version))?;
        let entries =
            reader.paired(&path, entries.into_iter().map(|it| (it.field.into(), it)), is_here)?;
        // Only floats are quantized.
        let is_quantized = matches!(meta, "vemq" | "vemb");
        reader.complete(&path, &entries, |it| {
            is_here(it) && !(is_quantized && it.vector_encoding == VectorEncoding::Byte)
        })?;
        for (field, entry) in entries {
            if (entry.encoding, entry.similarity)
                != (field.vector_encoding.number().into(), field.vector_similarity.number().into())
            {
                return Err(broken(
                    &rules::FIELDS_AGREE,
                    &path,
                    format!("{:?} has another encoding or similarity", field.name),
                ));
            }
            fields.entry(field.number).or_insert((field, Vec::new())).1.push((
                entry.layout,
                header.version,
                file,
            ));
        }
    }
    Ok(fields.into_values().collect())
}

impl<'a> Reader<'a> {
    /// The vectors of `field`, if it has any.
    pub fn vectors(&self, field: &FieldInfo) -> Result<Option<Vectors<'a>>, Error> {
        let Some((stem, field)) = stem_of(field).zip(self.numbered(field.number, |_| true)) else {
            return Ok(None);
        };
        let layouts = self.known.vectors.entry(&stem, field, || open(self, &stem))?;
        Ok(layouts.map(|it| Vectors::open(field, &it, self.documents)).transpose()?)
    }
}

pub(crate) fn check(reader: &Reader<'_>, stem: &Stem) -> Result<Tally, Error> {
    Ok(Tally::of_fields(reader, &open(reader, stem)?, |field, layouts| {
        let vectors = Vectors::open(field, layouts, reader.documents)?;
        vectors.rows.data.file().note_encoding(|| {
            let quantized = vectors
                .quantized
                .as_ref()
                .map(|it| format!(", quantized to {} bits", it.bits))
                .unwrap_or_default();
            let graph =
                vectors.graph.as_ref().filter(|it| it.levels() > 0).map_or("", |_| ", graph");
            let (encoding, set) = (field.vector_encoding.name(), vectors.rows.set.describe());
            format!("vectors: {} of {encoding}, {set}{quantized}{graph}", field.vector_dimensions)
        });
        vectors.check()?;
        Ok(Counts { vectors: vectors.rows.set.count().into(), ..Counts::default() })
    }))
}
