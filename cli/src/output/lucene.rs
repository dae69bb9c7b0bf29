//! A Lucene index and its documents, for people and for programs.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use anyhow::Result;
use segspec_lucene::raw::{self, DocValuesType, IndexOptions};
use segspec_lucene::{DocValue, Document, Index, Row, Segment, Value, Vector};
use segspec_runtime::serde_with::SerializeAs;
use segspec_runtime::serde_with::ser::SerializeAsWrap;
use segspec_runtime::wire;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Value as Json, json};

use super::{json, plural, printable};

/// Which Lucene wrote the index, a line for each segment, and the fields.
pub fn overview(index: &Index) -> String {
    let mut lines = Vec::new();
    if let Some((file, raw::Commit { written_by, created_by, .. })) = &index.commit {
        let raw::Release { major, minor, bugfix } = written_by;
        lines.push(format!("{file}: written by Lucene {major}.{minor}.{bugfix}, in an index that Lucene {created_by} created"));
    }
    lines.extend(index.segments.iter().map(segment));
    let mut fields: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for field in index.segments.iter().flat_map(|it| &it.fields).flat_map(|it| &it.fields) {
        fields.entry(&field.name).or_default().extend(features(field));
    }
    lines.extend(fields.into_iter().map(|(name, features)| match features.is_empty() {
        true => format!("  field {name}: stored only"),
        false => format!("  field {name}: {}", Vec::from_iter(features).join(", ")),
    }));
    lines.iter().map(|line| format!("{}\n", printable(line))).collect()
}

fn segment(Segment { name, entry, info, .. }: &Segment) -> String {
    let mut facts = Vec::new();
    facts.push(
        info.as_ref()
            .map_or("size unknown".to_owned(), |it| plural(it.documents.into(), "documents")),
    );
    if let Some(entry) = entry {
        let deletions = [(entry.deleted, "deleted"), (entry.soft_deleted, "softly deleted")];
        facts.extend(
            deletions.iter().filter(|it| it.0 > 0).map(|(count, how)| format!("{count} {how}")),
        );
        facts.push(format!("codec {}", entry.codec));
    }
    if let Some(info) = info {
        let raw::SegmentRelease { major, minor, bugfix } = info.written_by;
        facts.push(format!("Lucene {major}.{minor}.{bugfix}"));
        facts.extend((info.is_compound == raw::Answer::Yes).then(|| "compound".to_owned()));
        facts.extend((!info.sort.is_empty()).then(|| "sorted".to_owned()));
    }
    format!("  segment {name}: {}", facts.join(", "))
}

fn features(field: &raw::FieldInfo) -> impl Iterator<Item = String> {
    let named = |name: &str| name.replace('_', " ");
    let features = [
        (
            field.index_options != IndexOptions::None,
            format!("indexed with {}", named(field.index_options.name())),
        ),
        (field.flags.has_term_vectors, "term vectors".to_owned()),
        (
            field.doc_values != DocValuesType::None,
            format!("{} doc values", named(field.doc_values.name())),
        ),
        (
            field.point_dimensions > 0,
            format!("points in {}", plural(field.point_dimensions, "dimensions")),
        ),
        (
            field.vector_dimensions > 0,
            format!("vectors in {}", plural(field.vector_dimensions, "dimensions")),
        ),
    ];
    features.into_iter().filter(|it| it.0).map(|it| it.1)
}

/// A stored value, after its field's name.
struct Shown<'a>(&'a str, Value<'a>);

impl Shown<'_> {
    /// The original document, as Elasticsearch and OpenSearch keep it, if that is JSON.
    fn source(&self) -> Option<&RawValue> {
        match self {
            Self("_source", Value::Binary(bytes)) => serde_json::from_slice(bytes).ok(),
            _ => None,
        }
    }
}

impl Serialize for Shown<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self.source(), self.1) {
            (Some(source), _) => source.serialize(serializer),
            (_, Value::Text(text)) => text.serialize(serializer),
            (_, Value::Binary(bytes)) => hex::encode(bytes).serialize(serializer),
            (_, Value::Int(number)) => number.serialize(serializer),
            (_, Value::Long(number)) => wire::Int::serialize_as(&number, serializer),
            (_, Value::Float(number)) => wire::Float::serialize_as(&number, serializer),
            (_, Value::Double(number)) => wire::Float::serialize_as(&number, serializer),
        }
    }
}

/// Bytes are text if they can be, since the index does not say which they are.
fn doc_value(value: &DocValue<'_>) -> Json {
    match value {
        DocValue::Number(number) => json!(SerializeAsWrap::<_, wire::Int>::new(number)),
        DocValue::Bytes(bytes) => {
            str::from_utf8(bytes).map_or_else(|_| json!({ "hex": hex::encode(bytes) }), Json::from)
        }
    }
}

struct ShownVector<'a>(&'a Vector);

impl Serialize for ShownVector<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Vector::Floats(floats) => Vec::<wire::Float>::serialize_as(floats, serializer),
            Vector::Bytes(bytes) => bytes.serialize(serializer),
        }
    }
}

#[derive(Serialize)]
struct Line<'a> {
    doc_id: u64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unverified: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    soft_deleted: bool,
    fields: BTreeMap<&'a str, Vec<Shown<'a>>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    doc_values: BTreeMap<&'a str, Vec<Json>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    vectors: BTreeMap<&'a str, ShownVector<'a>>,
}

pub fn write_json(out: &mut impl Write, document: &Document<'_>, row: &Row<'_>) -> Result<()> {
    let mut fields: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (name, value) in &document.values {
        fields.entry(&**name).or_default().push(Shown(name, *value));
    }
    let line = Line {
        doc_id: document.id,
        unverified: !document.is_verified,
        soft_deleted: document.is_softly_deleted,
        fields,
        doc_values: row
            .doc_values
            .iter()
            .map(|(name, all)| (*name, all.iter().map(doc_value).collect()))
            .collect(),
        vectors: row.vectors.iter().map(|(name, it)| (*name, ShownVector(it))).collect(),
    };
    json::write_line(out, &line)
}

pub fn write_rows(out: &mut impl Write, document: &Document<'_>, row: &Row<'_>) -> Result<()> {
    let mark = match (document.is_verified, document.is_softly_deleted) {
        (_, true) => "x",
        (false, _) => "?",
        _ => "",
    };
    let id = document.id;
    if document.values.is_empty() && row.doc_values.is_empty() && row.vectors.is_empty() {
        writeln!(out, "{id:>9}{mark}")?;
    }
    for (name, value) in &document.values {
        write!(out, "{id:>9}{mark:1} {:12} ", printable(name))?;
        match value {
            Value::Text(text) => writeln!(out, "{}", printable(text))?,
            _ => json::write_line(out, &Shown(name, *value))?,
        }
    }
    for (name, values) in &row.doc_values {
        write!(out, "{id:>9}{mark:1} {:12} doc values ", printable(name))?;
        json::write_line(out, &Vec::from_iter(values.iter().map(doc_value)))?;
    }
    for (name, vector) in &row.vectors {
        write!(out, "{id:>9}{mark:1} {:12} vector ", printable(name))?;
        json::write_line(out, &ShownVector(vector))?;
    }
    Ok(())
}
