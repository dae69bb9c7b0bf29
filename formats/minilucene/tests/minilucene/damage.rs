use segspec_minilucene::{Options, Target, raw};
use segspec_runtime::{Codec, Files, Status};

use crate::{interpret, read_folder, sample, samples_folder, write_folder};

const DATA_FILES: [&str; 4] = ["terms.bin", "postings.bin", "stored.bin", "norms.bin"];

fn rules_and_files(files: &Files) -> Vec<(String, String)> {
    let folder = write_folder(files);
    let report = Target::recognize(folder.path()).unwrap().check(Options::default()).report;
    report.findings.into_iter().map(|it| (it.rule.id.into_owned(), it.file)).collect()
}

#[test]
fn each_damaged_case_is_refused_under_its_rule() {
    let json = std::fs::read(samples_folder().join("minilucene-damaged.json")).unwrap();
    let cases: Vec<serde_json::Value> = serde_json::from_slice(&json).unwrap();
    assert_eq!(cases.len(), 35);
    for case in cases {
        let files = case["files"].as_object().unwrap().iter();
        let files: Files = files
            .map(|(name, it)| (name.clone(), hex::decode(it.as_str().unwrap()).unwrap()))
            .collect();
        let interpreted = interpret("SegmentData", &files).report.findings;
        assert_eq!(
            interpreted.iter().map(|it| &*it.rule.id).collect::<Vec<_>>(),
            [case["rule"].as_str().unwrap()],
            "{}",
            case["name"]
        );
        let params = Default::default();
        assert_eq!(
            raw::SegmentData::decode(&files, &params).unwrap_err().finding(),
            interpreted.first()
        );
        assert_eq!(
            raw::SegmentData::validate(&files, &params).unwrap_err().finding(),
            interpreted.first()
        );
    }
}

#[test]
fn every_one_byte_change_and_every_cut_is_reported() {
    let folder = write_folder(&read_folder(&sample("two-documents").join("segments/seg_000001")));
    let target = Target::recognize(folder.path()).unwrap();
    for name in DATA_FILES {
        let path = folder.path().join(name);
        let sound = std::fs::read(&path).unwrap();
        let changes = (0..sound.len()).flat_map(|at| (1..=255).map(move |bits| (at, bits)));
        let changed = changes.map(|(at, bits): (usize, u8)| {
            [&sound[..at], &[sound[at] ^ bits], &sound[at + 1..]].concat()
        });
        let mut file = std::fs::File::options().write(true).open(&path).unwrap();
        for damaged in changed.chain((0..sound.len()).map(|length| sound[..length].to_vec())) {
            overwrite(&mut file, &damaged);
            let report = target.check(Options::default()).report;
            assert!(report.findings.iter().any(|it| it.file == name), "{name} as {damaged:02x?}");
        }
        overwrite(&mut file, &sound);
        assert_eq!(target.check(Options::default()).report.status(), Status::Sound);
    }
}

fn overwrite(file: &mut std::fs::File, contents: &[u8]) {
    use std::io::{Seek, Write};
    file.rewind().unwrap();
    file.write_all(contents).unwrap();
    file.set_len(contents.len() as u64).unwrap();
}

#[test]
fn a_check_goes_on_to_other_files_and_segments() {
    let mut files = read_folder(&sample("deletes"));
    files.get_mut("segments/seg_000001/stored.bin").unwrap().push(0);
    files.get_mut("segments/seg_000001/norms.bin").unwrap()[2] = 0xff;
    files.remove("segments/seg_000003/terms.bin");
    let expected = [
        ("file-length", "segments/seg_000001/stored.bin"),
        ("file-checksum", "segments/seg_000001/stored.bin"),
        ("file-checksum", "segments/seg_000001/norms.bin"),
        ("trailing-bytes", "segments/seg_000001/stored.bin"),
        ("utf8", "segments/seg_000001/norms.bin"),
        ("missing-file", "segments/seg_000003/terms.bin"),
    ];
    assert_eq!(
        rules_and_files(&files),
        expected.map(|(rule, file)| (rule.to_owned(), file.to_owned()))
    );

    files.get_mut("manifest.json").unwrap().pop();
    let found = rules_and_files(&files);
    assert_eq!((&*found[0].0, found.len()), ("manifest-json", expected.len() + 1));
}

#[test]
fn an_unknown_version_is_not_called_damage() {
    let mut files = read_folder(&sample("two-documents"));
    let meta = files.get_mut("segments/seg_000001/segment.json").unwrap();
    *meta = String::from_utf8_lossy(meta).replace("educational-v1", "educational-v2").into_bytes();
    files.insert("segments/seg_000001/terms.bin".into(), b"another layout".to_vec());
    let folder = write_folder(&files);
    for path in ["", "segments/seg_000001", "segments/seg_000001/terms.bin"] {
        let report =
            Target::recognize(&folder.path().join(path)).unwrap().check(Options::default()).report;
        assert_eq!(report.status(), Status::Unsupported, "{path}");
    }
}

#[test]
fn a_length_that_differs_from_the_frequencies_is_a_note() {
    let mut index = raw::Index::decode(&read_folder(&sample("two-documents")), &()).unwrap();
    index.segments[0].data.norms[0].lengths[1] += 1;
    let folder = write_folder(&raw::Index::encode(&index, &()).unwrap());
    let report = Target::recognize(folder.path()).unwrap().check(Options::default()).report;
    assert_eq!(report.status(), Status::Sound);
    let notes: Vec<_> =
        report.notes.iter().map(|it| (&*it.rule.id, it.path.to_string(), it.offset)).collect();
    assert_eq!(notes, [("norms-match-frequencies", "norms[0].lengths[1]".to_owned(), 8)]);
}

#[test]
fn one_file_is_held_to_what_lies_around_it() {
    let mut files = read_folder(&sample("deletes"));
    files.get_mut("segments/seg_000001/live_000002.bin").unwrap()[4] ^= 1;
    files.get_mut("segments/seg_000001/norms.bin").unwrap().push(0);
    let folder = write_folder(&files);
    let rules_in = |name: &str| {
        let target =
            Target::recognize(&folder.path().join("segments/seg_000001").join(name)).unwrap();
        target
            .check(Options::default())
            .report
            .findings
            .into_iter()
            .map(|it| it.rule.id)
            .collect::<Vec<_>>()
    };
    assert_eq!(rules_in("live_000002.bin"), ["file-checksum"]);
    assert_eq!(rules_in("norms.bin"), ["file-length", "file-checksum", "trailing-bytes"]);
    for sound in ["live_000001.bin", "stored.bin", "terms.bin", "postings.bin", "segment.json"] {
        assert_eq!(rules_in(sound), [""; 0], "{sound}");
    }
}
