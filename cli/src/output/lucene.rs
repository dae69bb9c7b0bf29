//! A Lucene index and its documents, for people and for programs.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use anyhow::Result;
use segspec_lucene::raw::{self, DocValuesType, IndexOptions};
use segspec_lucene::{Document, Index, Segment, Value};
use segspec_runtime::serde_with::SerializeAs;
use segspec_runtime::wire;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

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
    let named = |name: serde_json::Result<serde_json::Value>| {
        name.unwrap_or_default().as_str().unwrap_or_default().replace('_', " ")
    };
    let features = [
        (
            field.index_options != IndexOptions::None,
            format!("indexed with {}", named(serde_json::to_value(field.index_options))),
        ),
        (field.flags.has_term_vectors, "term vectors".to_owned()),
        (
            field.doc_values != DocValuesType::None,
            format!("{} doc values", named(serde_json::to_value(field.doc_values))),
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

#[derive(Serialize)]
struct Row<'a> {
    doc_id: u64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unverified: bool,
    fields: BTreeMap<&'a str, Vec<Shown<'a>>>,
}

pub fn write_json(out: &mut impl Write, document: &Document<'_>) -> Result<()> {
    let mut fields: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (name, value) in &document.values {
        fields.entry(&**name).or_default().push(Shown(name, *value));
    }
    json::write_line(out, &Row { doc_id: document.id, unverified: !document.is_verified, fields })
}

pub fn write_rows(
    out: &mut impl Write,
    Document { id, is_verified, values }: &Document<'_>,
) -> Result<()> {
    let mark = if *is_verified { ' ' } else { '?' };
    if values.is_empty() {
        writeln!(out, "{id:>9}{}", mark.to_string().trim_end())?;
    }
    for (name, value) in values {
        write!(out, "{id:>9}{mark} {:12} ", printable(name))?;
        match value {
            Value::Text(text) => writeln!(out, "{}", printable(text))?,
            _ => json::write_line(out, &Shown(name, *value))?,
        }
    }
    Ok(())
}
