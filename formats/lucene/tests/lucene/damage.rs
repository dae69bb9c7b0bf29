//! What `check` says of damaged indexes, and of those that it does not wholly know.

use std::fs;
use std::path::Path;

use segspec_lucene::{Index, Options, Target, raw};
use segspec_runtime::{Codec, Status};

use crate::{check, copy_of, faults, inside, reseal, samples};

#[test]
fn damage_is_reported_against_its_file_and_no_other() {
    let mut random = fastrand::Rng::with_seed(1);
    for (sample, other) in [("9.9.2", "9.12.3"), ("10.6.0", "10.5.1")] {
        for kind in ["plain", "compound", "values"] {
            let copy = copy_of(&format!("{sample}/{kind}"));
            for file in inside(copy.path()) {
                let (name, sound) =
                    (file.file_name().unwrap().to_str().unwrap(), fs::read(&file).unwrap());
                let mut versions = vec![Some(Vec::new()), Some(vec![0; sound.len()])];
                for _ in 0..2 {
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
fn the_files_of_a_plugin_are_named_and_are_no_damage() {
    let copy = copy_of("10.6.0/plain");
    let path = copy.path().join("_0.si");
    let mut info = raw::SegmentInfo::decode(&fs::read(&path).unwrap(), &()).unwrap();
    info.files.retain(|it| !it.starts_with("_0.fd"));
    info.files.push("_0_165_vector.faiss".to_owned());
    info.attributes.clear();
    fs::write(path, raw::SegmentInfo::encode(&info, &()).unwrap()).unwrap();
    edit(copy.path(), "segments_1", |bytes| replace(bytes, b"Lucene104", b"Elastic90"));
    let headless = raw::SealedFile { body: b"graph".to_vec(), ..Default::default() };
    fs::write(
        copy.path().join("_0_165_vector.faiss"),
        raw::SealedFile::encode(&headless, &()).unwrap(),
    )
    .unwrap();
    let report = check(copy.path()).report;
    assert_eq!(report.status(), Status::Unsupported);
    for format in ["a plugin's .faiss file", "a plugin's stored fields"] {
        assert!(report.findings.iter().any(|it| it.message == format), "{report:?}");
    }
}

/// Changes the file whose name ends in `ending`, and mends its checksum.
fn edit(index: &Path, ending: &str, change: impl FnOnce(&mut Vec<u8>)) {
    let path = inside(index).into_iter().find(|it| it.to_str().unwrap().ends_with(ending)).unwrap();
    let mut bytes = fs::read(&path).unwrap();
    change(&mut bytes);
    reseal(&mut bytes);
    fs::write(path, bytes).unwrap();
}

fn replace(bytes: &mut [u8], old: &[u8], new: &[u8]) {
    let at = bytes.windows(old.len()).position(|it| it == old).unwrap();
    bytes[at..at + new.len()].copy_from_slice(new);
}

/// The postings of the tutorial are those of "brown" and then "the", each the bytes 03 03.
#[test]
fn a_finding_names_the_field_the_term_the_block_and_the_offset() {
    let copy = copy_of("10.6.0/tutorial");
    let mut end = 0;
    edit(copy.path(), ".doc", |bytes| {
        end = bytes.len() - 16;
        bytes[end - 1] = 1;
    });
    let [only] = &faults(copy.path())[..] else { panic!() };
    assert_eq!(
        (&*only.rule.id, &*only.file, only.offset),
        ("documents-increase", "_0_Lucene104_0.doc", end as u64 - 2)
    );
    assert_eq!(only.message, r#"field "body": term "the": block 0: document 0 is listed twice"#);
}

#[test]
fn a_term_is_named_even_where_the_checksum_fails() {
    let copy = copy_of("9.12.3/tutorial");
    let path = copy.path().join("_0_Lucene912_0.tim");
    let mut bytes = fs::read(&path).unwrap();
    replace(&mut bytes, b"dogfox", b"foxdog");
    fs::write(path, bytes).unwrap();
    let [checksum, order] = &faults(copy.path())[..] else { panic!() };
    assert_eq!((&*checksum.rule.id, &*order.rule.id), ("checksum-matches", "terms-sorted"));
    assert!(order.message.ends_with(r#""dog" follows "fox""#), "{order}");
}

#[test]
fn an_unknown_format_keeps_no_other_from_being_checked() {
    let copy = copy_of("10.6.0/plain");
    edit(copy.path(), ".doc", |bytes| replace(bytes, b"Lucene104P", b"Vendor812P"));
    let checked = check(copy.path());
    assert_eq!(
        (checked.report.status(), checked.counts.points, checked.counts.terms),
        (Status::Unsupported, 45, 0)
    );
    assert_eq!(checked.report.findings[0].message, "Vendor812PostingsWriterDoc version 0");
}

#[test]
fn a_codec_may_have_any_name_but_a_misspelled_one() {
    for (name, status) in [(b"Elastic90", Status::Sound), (b"Lucene107", Status::Unsupported)] {
        let copy = copy_of("10.6.0/tutorial");
        edit(copy.path(), "segments_1", |bytes| replace(bytes, b"Lucene104", name));
        assert_eq!(check(copy.path()).report.status(), status);
    }
}

/// The last field of `.fnm` ends in its vector encoding and its similarity.
#[test]
fn a_value_that_the_segments_release_lacks_is_damage_to_every_reader() {
    let copy = copy_of("10.6.0/tutorial");
    edit(copy.path(), ".fnm", |bytes| *bytes.iter_mut().nth_back(17).unwrap() = 9);
    let (_, opened) = Index::open(&Target::recognize(copy.path()).unwrap(), Options::default());
    for report in [opened, check(copy.path()).report] {
        let [only] = &report.findings[..] else { panic!("{report:?}") };
        assert_eq!((&*only.rule.id, &*only.file), ("segment-agrees", "_0.fnm"));
    }
}

/// The tutorial's one chunk starts with its first document, 00, and its flags, 0a.
#[test]
fn a_count_past_a_limit_is_damage_if_the_index_of_chunks_says_so() {
    let copy = copy_of("10.6.0/tutorial");
    edit(copy.path(), ".fdt", |bytes| {
        assert_eq!(bytes[54..56], [0x00, 0x0a]);
        // 70,000 documents, each with no values and no bytes.
        bytes[55..62].copy_from_slice(&[0xc0, 0x8b, 0x11, 0, 0, 0, 0]);
    });
    let [only] = &faults(copy.path())[..] else { panic!() };
    assert_eq!((&*only.rule.id, only.offset), ("chunks-as-indexed", 54));
}

#[test]
fn documents_say_why_their_soft_deletes_are_unknown() {
    let copy = copy_of("10.6.0/compound");
    let marks = "_1_1_Lucene90_0.dvm";
    fs::remove_file(copy.path().join(marks)).unwrap();
    let target = Target::recognize(copy.path()).unwrap();
    let (index, mut report) = Index::open(&target, Options::default());
    index.documents(&mut report);
    let [only] = &report.findings[..] else { panic!("{report:?}") };
    assert_eq!((&*only.rule.id, &*only.file), ("missing-file", marks));
}
