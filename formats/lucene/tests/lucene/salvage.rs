//! What is left of the documents of a damaged index.

use std::collections::BTreeSet;
use std::fs;
use std::ops::{ControlFlow, Range};
use std::path::Path;

use segspec_lucene::{Event, Index, Options, Target, Value, raw};
use segspec_runtime::{Codec, Status};
use serde_json::{Value as Json, json};

use crate::{check, copy_of, expected, faults, samples};

/// The documents that the oracle lists.
const LISTED: u64 = 1000;

#[derive(Default)]
pub struct Salvage {
    /// For each id: the checksum that the oracle would give the document, if it was read.
    pub documents: Vec<Json>,
    pub unverified: usize,
    pub lost: Vec<Range<u64>>,
}

pub fn salvage(folder: &Path) -> Salvage {
    let (index, mut report) = Index::open(&Target::recognize(folder).unwrap(), Options::default());
    let documents = index.documents(&mut report);
    let mut found = Salvage::default();
    let _ = documents.walk(0..LISTED, &mut report, |event| {
        match event {
            Event::Document(document) => {
                let lines: String = document
                    .values
                    .iter()
                    .map(|(name, it)| format!("{name} {}\n", spelling(it)))
                    .collect();
                found.documents.resize(document.id as usize, Json::Null);
                found.documents.push(crc32fast::hash(lines.as_bytes()).into());
                found.unverified += usize::from(!document.is_verified);
            }
            Event::Lost(ids) => found.lost.push(ids),
            Event::LostSegment(_) => found.lost.push(0..0),
        }
        ControlFlow::<()>::Continue(())
    });
    found
        .documents
        .resize(found.documents.len().max(documents.max_doc().min(LISTED) as usize), Json::Null);
    found
}

fn spelling(value: &Value<'_>) -> String {
    match value {
        Value::Text(text) => format!("text {text}"),
        Value::Binary(bytes) => format!("binary {}", hex::encode(bytes)),
        Value::Int(number) => format!("int {number}"),
        Value::Long(number) => format!("long {number}"),
        Value::Float(number) => format!("float {:x}", number.to_bits()),
        Value::Double(number) => format!("double {:x}", number.to_bits()),
    }
}

/// The oracle's large documents end the chunks of `plain` after documents 150, 301 and 302.
#[test]
fn a_destroyed_chunk_costs_its_documents_and_no_others() {
    let (copy, sample) = (copy_of("10.6.0/plain"), samples().join("10.6.0/plain"));
    let (sound, mut losses) = (fs::read(sample.join("_0.fdt")).unwrap(), BTreeSet::new());
    for start in (54..sound.len() - 80).step_by(150) {
        let mut bytes = sound.clone();
        bytes[start..start + 64].fill(0xff);
        fs::write(copy.path().join("_0.fdt"), bytes).unwrap();
        let (salvaged, sound) = (salvage(copy.path()), expected(&sample));
        let changed = (0..450).filter(|&id| salvaged.documents[id] != sound["documents"][id]);
        let chunks: BTreeSet<_> =
            changed.map(|id| [151, 302, 303].partition_point(|&it| it <= id)).collect();
        // The damage may cross into the next chunk.
        assert!(chunks.last().zip(chunks.first()).is_none_or(|(last, first)| last - first <= 1));
        assert_eq!(
            salvaged.unverified,
            salvaged.documents.iter().filter(|it| !it.is_null()).count()
        );
        if let [Range { start, end }] = salvaged.lost[..]
            && chunks.len() == 1
            && end - start > 1
        {
            losses.insert((start, end));
        }
    }
    assert_eq!(losses, [(0, 151), (151, 302), (303, 450)].into());
}

#[test]
fn documents_outlive_any_one_other_file() {
    for (sample, files) in
        [("9.12.3/plain", "segments_1 _0.si _0.fdm _0.fdx"), ("10.4.0/compound", "_0.si _2.si")]
    {
        for file in files.split(' ') {
            let copy = copy_of(sample);
            fs::remove_file(copy.path().join(file)).unwrap();
            assert_eq!(
                json!(salvage(copy.path()).documents),
                expected(&samples().join(sample))["documents"],
                "{file}"
            );
            assert_eq!(check(copy.path()).report.status(), Status::Damaged);
        }
    }
}

#[test]
fn a_value_of_no_field_costs_its_document() {
    let copy = copy_of("10.6.0/plain");
    let path = copy.path().join("_0.fnm");
    let mut infos = raw::FieldInfos::decode(&fs::read(&path).unwrap(), &()).unwrap();
    infos.fields.retain(|it| it.name != "padding");
    fs::write(path, raw::FieldInfos::encode(&infos, &()).unwrap()).unwrap();
    let [only] = &faults(copy.path())[..] else { panic!() };
    assert_eq!((&*only.rule.id, &*only.file), ("stored-field-known", "_0.fdt"));
    assert_eq!(salvage(copy.path()).lost, [150..151, 300..301, 301..302, 302..303]);
}
