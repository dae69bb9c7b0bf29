//! Against indexes that Lucene wrote, and what its API says of them.

use std::collections::BTreeSet;
use std::fs;
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};

use segspec_lucene::raw::{self, SortOrder};
use segspec_lucene::{Event, Index, Options, Segment, Target, Value};
use segspec_runtime::{Codec, Finding, Report, Status};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

fn samples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../samples/lucene")
}

/// The committed indexes, or those in the folder that `SEGSPEC_LUCENE_SAMPLES` names.
fn all_indexes() -> Vec<PathBuf> {
    let root = std::env::var_os("SEGSPEC_LUCENE_SAMPLES").map_or_else(samples, PathBuf::from);
    let indexes: Vec<_> =
        inside(&root).iter().flat_map(|it| inside(it)).filter(|it| it.is_dir()).collect();
    assert!(indexes.len() >= 27);
    indexes
}

fn inside(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten();
    entries.map(|it| it.unwrap().path()).collect::<BTreeSet<_>>().into_iter().collect()
}

fn expected(index: &Path) -> Json {
    serde_json::from_slice(&fs::read(index.with_extension("json")).unwrap()).unwrap()
}

fn copy_of(sample: &str) -> TempDir {
    let copy = tempfile::tempdir().unwrap();
    for file in inside(&samples().join(sample)) {
        fs::copy(&file, copy.path().join(file.file_name().unwrap())).unwrap();
    }
    copy
}

fn check(folder: &Path) -> (Index, Report) {
    Index::check(&Target::recognize(folder).unwrap(), Options::default())
}

fn faults(folder: &Path) -> Vec<Finding> {
    let report = check(folder).1;
    assert!(report.unreadable.is_empty(), "{report:?}");
    report.findings.into_iter().filter(|it| it.rule != raw::rules::NOT_DECODED).collect()
}

#[derive(Default)]
struct Salvage {
    /// For each id: the checksum that the oracle would give the document, if it was read.
    documents: Vec<Json>,
    unverified: usize,
    lost: Vec<Range<u64>>,
}

fn salvage(folder: &Path) -> Salvage {
    let (index, mut report) = Index::open(&Target::recognize(folder).unwrap(), Options::default());
    let documents = index.documents(&mut report);
    let mut found = Salvage::default();
    let _ = documents.walk(0..u64::MAX, &mut report, |event| {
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
        .resize(found.documents.len().max(documents.max_doc().min(1 << 16) as usize), Json::Null);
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

fn object(attributes: &[raw::Attribute]) -> Json {
    attributes.iter().map(|it| (it.key.clone(), it.value.clone())).collect()
}

fn described(segment: &Segment) -> Json {
    let (entry, info) = (segment.entry.as_ref().unwrap(), segment.info.as_ref().unwrap());
    let sort = info.sort.iter().map(|key| match &key.order {
        SortOrder::Value(it) => &it.field,
        SortOrder::Numbers(it) => &it.field,
        SortOrder::Terms(it) => &it.field,
        SortOrder::Binary(it) => &it.field,
    });
    let fields = segment.fields.as_ref().unwrap().fields.iter().map(|it| {
        json!({
            "name": it.name, "number": it.number, "indexOptions": it.index_options as u8,
            "docValues": it.doc_values, "docValuesGeneration": it.doc_values_generation,
            "omitsNorms": it.flags.omits_norms, "hasPayloads": it.flags.has_payloads,
            "marksSoftDeletes": it.flags.marks_soft_deletes, "pointDimensions": it.point_dimensions,
            "vectorDimensions": it.vector_dimensions, "attributes": object(&it.attributes),
        })
    });
    json!({
        "name": entry.name, "codec": entry.codec, "documents": info.documents,
        "deleted": entry.deleted, "softDeleted": entry.soft_deleted,
        "files": Vec::from_iter(segment.files.iter().filter(|it| !it.contains('/'))),
        "sort": Vec::from_iter(sort), "fields": Vec::from_iter(fields),
    })
}

/// Gives `bytes` the checksum that they should end in.
fn reseal(bytes: &mut [u8]) {
    let (covered, checksum) = bytes.split_at_mut(bytes.len() - 8);
    checksum.copy_from_slice(&u64::from(crc32fast::hash(covered)).to_be_bytes());
}

#[test]
fn every_version_reads_as_lucene_reads_it() {
    for folder in all_indexes() {
        assert_eq!(faults(&folder), [], "{folder:?}");
        let (index, salvaged) = (check(&folder).0, salvage(&folder));
        let commit = &index.commit.as_ref().unwrap().1;
        let raw::Release { major, minor, bugfix } = commit.written_by;
        let ours = json!({
            "lucene": format!("{major}.{minor}.{bugfix}"), "userData": object(&commit.user_data),
            "segments": Vec::from_iter(index.segments.iter().map(described)), "documents": salvaged.documents,
        });
        assert_eq!(ours, expected(&folder), "{folder:?}");
        assert_eq!((salvaged.unverified, salvaged.lost.len()), (0, 0));
    }
}

#[test]
fn metadata_is_written_back_byte_for_byte() {
    fn again<T: for<'a> Codec<Input<'a> = &'a [u8], Params = (), Output = Vec<u8>>>(
        bytes: &[u8],
    ) -> Vec<u8> {
        T::encode(&T::decode(bytes, &()).unwrap(), &()).unwrap()
    }
    for file in all_indexes().iter().flat_map(|it| inside(it)) {
        let bytes = fs::read(&file).unwrap();
        let again = match file.extension().and_then(|it| it.to_str()) {
            None => again::<raw::Commit>,
            Some("si") => again::<raw::SegmentInfo>,
            Some("fnm") => again::<raw::FieldInfos>,
            Some("cfe") => again::<raw::CompoundEntries>,
            Some("liv") => again::<raw::LiveDocs>,
            Some("fdm") => again::<raw::StoredMeta>,
            Some(_) => again::<raw::CodecFile>,
        };
        assert!(again(&bytes) == bytes, "{file:?}");
    }
}

#[test]
fn damage_is_reported_against_its_file_and_no_other() {
    let mut random = fastrand::Rng::with_seed(1);
    for (sample, other) in [("9.9.2", "9.12.3"), ("10.6.0", "10.5.1")] {
        for kind in ["plain", "compound"] {
            let copy = copy_of(&format!("{sample}/{kind}"));
            for file in inside(copy.path()) {
                let (name, sound) =
                    (file.file_name().unwrap().to_str().unwrap(), fs::read(&file).unwrap());
                let mut versions = vec![Some(Vec::new()), Some(vec![0; sound.len()])];
                for _ in 0..6 {
                    let mut flipped = sound.clone();
                    flipped[random.usize(..sound.len())] ^= 1 << random.u8(..8);
                    versions.extend([
                        Some(flipped),
                        Some(sound[..random.usize(..sound.len())].to_vec()),
                    ]);
                }
                // Without one of two commits, or with another index's, this is another index.
                if !name.starts_with("segments") {
                    versions.push(None);
                    versions.extend(
                        fs::read(samples().join(other).join(kind).join(name)).ok().map(Some),
                    );
                }
                for version in versions {
                    version
                        .map_or_else(|| fs::remove_file(&file), |it| fs::write(&file, it))
                        .unwrap();
                    let faults = faults(copy.path());
                    assert!(faults.iter().any(|it| it.file == name), "{name}: {faults:?}");
                    assert!(
                        faults.iter().all(|it| Path::new(&it.file).starts_with(name)),
                        "{name}: {faults:?}"
                    );
                }
                fs::write(&file, sound).unwrap();
            }
        }
    }
}

#[test]
fn a_file_in_a_compound_file_is_named_and_so_are_zeros() {
    let copy = copy_of("10.6.0/compound");
    let entries =
        raw::CompoundEntries::decode(&fs::read(copy.path().join("_1.cfe")).unwrap(), &()).unwrap();
    let start = entries.entries.iter().find(|it| it.name == ".fdt").unwrap().offset as usize;
    let mut bytes = fs::read(copy.path().join("_1.cfs")).unwrap();
    bytes[start + 99..start + 701].fill(1);
    bytes[start + 100..start + 700].fill(0);
    fs::write(copy.path().join("_1.cfs"), bytes).unwrap();
    let faults = faults(copy.path());
    assert_eq!([&*faults[0].file, &*faults[1].file], ["_1.cfs", "_1.cfs/_1.fdt"]);
    assert!(faults[1].message.ends_with("bytes 100 to 699 are all zeros"), "{faults:?}");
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
            assert_eq!(check(copy.path()).1.status(), Status::Damaged);
        }
    }
}

#[test]
fn rules_hold_where_checksums_have_been_mended() {
    let (mut random, mut broken) = (fastrand::Rng::with_seed(2), BTreeSet::new());
    for (sample, files) in [
        ("10.6.0/plain", "segments_1 _0.si _0.fnm _0.fdm _0.fdx _0.fdt"),
        ("9.12.3/compound", "segments_2 _0.cfe _0_2.liv _0.cfs"),
    ] {
        let copy = copy_of(sample);
        for file in files.split(' ').map(|it| copy.path().join(it)) {
            let sound = fs::read(&file).unwrap();
            for _ in 0..120 {
                let mut bytes = sound.clone();
                bytes[random.usize(..sound.len())] ^= 1 << random.u8(..8);
                reseal(&mut bytes);
                fs::write(&file, bytes).unwrap();
                broken.extend(faults(copy.path()).into_iter().map(|it| it.rule.id));
                salvage(copy.path());
            }
            fs::write(&file, sound).unwrap();
        }
    }
    let by_the_walk = "chunks-as-indexed compression entries-apart file-name header-suffix \
        known-format live-docs-match segment-id";
    for rule in by_the_walk.split(' ') {
        assert!(broken.contains(rule), "{rule}: {broken:?}");
    }
}

#[test]
fn a_listed_name_never_leads_outside_the_folder() {
    let (copy, stray) = (copy_of("10.6.0/plain"), "_0.x/../../secret.si");
    let path = copy.path().join("_0.si");
    let mut info = raw::SegmentInfo::decode(&fs::read(&path).unwrap(), &()).unwrap();
    info.files.push(stray.to_owned());
    fs::write(path, raw::SegmentInfo::encode(&info, &()).unwrap()).unwrap();
    let [only] = &faults(copy.path())[..] else { panic!() };
    assert_eq!((&*only.rule.id, &*only.file), ("file-name", "_0.si"));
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

#[test]
fn the_files_of_a_plugin_are_named_and_are_no_damage() {
    let copy = copy_of("10.6.0/plain");
    let path = copy.path().join("_0.si");
    let mut info = raw::SegmentInfo::decode(&fs::read(&path).unwrap(), &()).unwrap();
    info.files.retain(|it| !it.starts_with("_0.fd"));
    info.files.push("_0_165_vector.faiss".to_owned());
    info.attributes.clear();
    fs::write(path, raw::SegmentInfo::encode(&info, &()).unwrap()).unwrap();
    let headless = raw::SealedFile { body: b"graph".to_vec(), ..Default::default() };
    fs::write(
        copy.path().join("_0_165_vector.faiss"),
        raw::SealedFile::encode(&headless, &()).unwrap(),
    )
    .unwrap();
    let report = check(copy.path()).1;
    assert_eq!(report.status(), Status::Unsupported);
    for format in ["a plugin's .faiss file", "a plugin's stored fields"] {
        assert!(report.findings.iter().any(|it| it.message == format), "{report:?}");
    }
}

/// As `IndexWriter.addIndexes` does: it renames the files, and copies their bytes as they are.
#[test]
fn a_segment_from_another_index_goes_by_its_new_name() {
    let copy = copy_of("10.6.0/plain");
    for file in inside(copy.path()) {
        if let Some(rest) = file.file_name().unwrap().to_str().unwrap().strip_prefix("_0") {
            fs::rename(&file, file.with_file_name(format!("_1a{rest}"))).unwrap();
        }
    }
    let path = copy.path().join("segments_1");
    let mut commit = raw::Commit::decode(&fs::read(&path).unwrap(), &()).unwrap();
    commit.segments[0].name = "_1a".to_owned();
    fs::write(path, raw::Commit::encode(&commit, &()).unwrap()).unwrap();
    assert_eq!(faults(copy.path()), []);
    assert_eq!(
        json!(salvage(copy.path()).documents),
        expected(&samples().join("10.6.0/plain"))["documents"]
    );
}
