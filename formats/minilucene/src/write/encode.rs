//! From the JSON that `dump` prints back to files.

use std::fmt;
use std::path::Path;

use segspec_runtime::{Codec, Depth, Files, Selection};
use serde::de::{self, DeserializeOwned, Deserializer, IgnoredAny, MapAccess, SeqAccess};

use super::transaction::{Transaction, parent};
use super::{DiskStep, WriterOptions};
use crate::{Committed, Error, Part, names, raw};

/// Writes the value in `json` to `out`, which must not exist or be an empty folder.
///
/// The value's shape says what it is: an index, a segment, the data files or one file. All that
/// can be derived is worked out afresh. If a rule is broken, nothing is written.
pub fn encode(json: &[u8], out: &Path, options: WriterOptions) -> Result<(), Error> {
    let name = out.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let part = part_of(json, name)?;
    let (folder, files) = match &part {
        Part::File(kind) => (parent(out), encode_file(json, kind, name)?),
        Part::Index => (out, encoded::<raw::Index>(json, &())?),
        Part::Data => (out, encoded::<raw::SegmentData>(json, &Default::default())?),
        Part::Segment => {
            let Committed { live_docs_generation, segment } = parse(json)?;
            let generation = names::generation(name, names::segment);
            let params = raw::SegmentParams { generation, live_docs_generation, fields: None };
            (out, consumed::<raw::Segment>(segment, &params)?)
        }
    };
    let mut taken =
        files.keys().map(|name| folder.join(name)).filter(|path| path.symlink_metadata().is_ok());
    let is_occupied =
        folder == out && out.read_dir().map_or(out.exists(), |mut it| it.next().is_some());
    if let Some(path) = is_occupied.then(|| out.to_owned()).or_else(|| taken.next()) {
        return Err(Error::Exists { path, what: "is already there, and is never overwritten" });
    }
    publish(&files, folder, &Transaction::begin(options))
}

/// Writes each file before any that names it, so a crash leaves nothing that looks whole.
fn publish(files: &Files, folder: &Path, transaction: &Transaction) -> Result<(), Error> {
    let mut files: Vec<_> = files.iter().collect();
    let order = [names::SEGMENT_META, names::SCHEMA, names::MANIFEST];
    files.sort_by_key(|(path, _)| order.iter().position(|name| *name == names::file_name(path)));
    for (name, contents) in files {
        let path = folder.join(name);
        transaction.ensure_folder(parent(&path))?;
        transaction.write(&path, contents)?;
        if name.ends_with(".json") {
            transaction.run(DiskStep::SyncFolder(parent(&path)))?;
        }
    }
    transaction.run_and_keep(DiskStep::SyncFolder(folder))
}

fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T, Error> {
    // Keeping track of the path takes time, so only a second reading does.
    serde_json::from_slice(json).map_err(|error| {
        let traced = serde_path_to_error::deserialize::<_, T>(
            &mut serde_json::Deserializer::from_slice(json),
        );
        Error::Value(traced.err().map_or(error.to_string(), |traced| traced.to_string()))
    })
}

/// A value of `C`, which is read through its spec's spelling and not serde's own.
struct Spelled<C: Codec>(C::Value);

impl<'de, C: Codec> de::Deserialize<'de> for Spelled<C> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        C::deserialize_value(from).map(Self)
    }
}

fn encoded<C: Codec<Value: Send + 'static>>(
    json: &[u8],
    params: &C::Params,
) -> Result<C::Output, Error> {
    consumed::<C>(parse::<Spelled<C>>(json)?.0, params)
}

fn consumed<C: Codec<Value: Send + 'static>>(
    value: C::Value,
    params: &C::Params,
) -> Result<C::Output, Error> {
    let output = C::encode(&value, params)?;
    super::discard(value);
    Ok(output)
}

/// The file `name`, which is like the file `kind` of an index.
fn encode_file(json: &[u8], kind: &str, name: &str) -> Result<Files, Error> {
    let bytes = match kind {
        names::SCHEMA => encoded::<raw::Schema>(json, &())?,
        names::MANIFEST => encoded::<raw::Manifest>(json, &Default::default())?,
        names::SEGMENT_META => encoded::<raw::SegmentMeta>(json, &Default::default())?,
        names::STORED => encoded::<raw::Stored>(json, &Default::default())?,
        names::NORMS => {
            let norms: Vec<raw::FieldNorms> = parse(json)?;
            let max_doc = norms.first().map_or(0, |first| first.lengths.len() as u64);
            raw::Norms::encode(&norms, &raw::NormsParams { max_doc, fields: None })?
        }
        names::TERMS | names::POSTINGS if [names::TERMS, names::POSTINGS].contains(&name) => {
            return encode_dictionary(json);
        }
        names::TERMS | names::POSTINGS => {
            return Err(Error::Value("terms make two files, so the output is a terms.bin, and postings.bin goes beside it".into()));
        }
        _ => {
            let live_docs: raw::LiveDocs = parse(json)?;
            raw::LiveDocs::encode(
                &live_docs,
                &raw::LiveDocsParams { documents: live_docs.max_doc },
            )?
        }
    };
    Ok([(name.to_owned(), bytes)].into())
}

/// The terms and postings, under the rules that need no other file.
fn encode_dictionary(json: &[u8]) -> Result<Files, Error> {
    let (data, params) =
        (raw::SegmentData { terms: parse(json)?, ..Default::default() }, Default::default());
    let mut files = raw::SegmentData::draft(&data, &params)?.output;
    files.retain(|name, _| [names::TERMS, names::POSTINGS].contains(&name.as_str()));
    let depth = |name: &str| if files.contains_key(name) { Depth::Full } else { Depth::Skip };
    raw::SegmentData::validate(&Selection { source: &files, depth }, &params)?;
    Ok(files)
}

/// What `json` is the value of, judged by its first telling key. A list goes by the `name` that
/// it is to have, or else by its first item.
fn part_of(json: &[u8], name: &str) -> Result<Part, Error> {
    let is_list = json.trim_ascii_start().starts_with(b"[");
    if is_list && names::DATA_FILES.contains(&name) {
        return Ok(Part::File(name.to_owned()));
    }
    let mut part = None;
    // The reading is given up at the first telling key, so its error counts only if there is none.
    let outcome = serde_json::Deserializer::from_slice(json)
        .deserialize_any(Glance { part: &mut part, is_item: false });
    match (part, outcome) {
        (Some(part), _) => Ok(part),
        (None, Ok(())) => Err(Error::Value(
            "this is not what `segspec dump` prints for any part of an index".into(),
        )),
        (None, Err(error)) => Err(Error::Value(error.to_string())),
    }
}

struct Glance<'p> {
    part: &'p mut Option<Part>,
    is_item: bool,
}

impl<'de> de::Visitor<'de> for Glance<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object or an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        *self.part = Some(Part::File(names::STORED.to_owned()));
        items.next_element_seed(Glance { is_item: true, ..self }).map(drop)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let file = |name: &str| Some(Part::File(name.to_owned()));
        while let Some(key) = entries.next_key::<String>()? {
            let part = match (self.is_item, key.as_str()) {
                // A stored document may have these keys too, but only with strings.
                (true, "lengths" | "postings")
                    if !entries.next_value::<serde_json::Value>()?.is_array() =>
                {
                    continue;
                }
                (true, "lengths") => file(names::NORMS),
                (true, "postings") => file(names::TERMS),
                (false, "schema" | "manifest") => Some(Part::Index),
                (false, "meta" | "data") => Some(Part::Segment),
                (false, "stored" | "norms" | "terms") => Some(Part::Data),
                (false, "fields") => file(names::SCHEMA),
                (false, "commit_generation") => file(names::MANIFEST),
                (false, "magic") => file(names::SEGMENT_META),
                (false, "bits") => file(&names::live_docs(1)),
                _ => entries.next_value::<IgnoredAny>().map(|_| None)?,
            };
            if part.is_some() {
                *self.part = part;
                break;
            }
        }
        Ok(())
    }
}

impl<'de> de::DeserializeSeed<'de> for Glance<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_map(self)
    }
}
