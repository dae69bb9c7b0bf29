use segspec_language::interpret::{Typed, Writer};
use segspec_minilucene::{Counts, Options, Target, raw};
use segspec_runtime::{Codec, Data, Status};

use crate::{SPEC, all_samples, interpret, read_folder, sample};

#[test]
fn every_sample_is_sound() {
    for index in all_samples() {
        let report = Target::recognize(&index).unwrap().check(Options::default()).report;
        assert_eq!(report.status(), Status::Sound, "{index:?}: {report:?}");
        assert!(report.notes.iter().all(|note| note.rule.id == "unreferenced-file"), "{report:?}");
    }
}

#[test]
fn counts_are_those_of_the_reference_reader() {
    let counts = Target::recognize(&sample("deletes")).unwrap().check(Options::default()).counts;
    assert_eq!(
        counts,
        Counts {
            segments: 4,
            documents: 301,
            deleted: 4,
            terms: 1403,
            postings: 3966,
            tokens: 4665
        }
    );
}

#[test]
fn every_file_encodes_back_to_its_bytes() {
    for index in all_samples() {
        let mut unseen = read_folder(&index);
        let all = unseen.clone();
        let mut tick_off = |prefix: &str, written: segspec_runtime::Files| {
            for (name, contents) in written {
                let path = format!("{prefix}{name}");
                assert_eq!(contents, all[&path], "{path} of {index:?}");
                unseen.remove(&path);
            }
        };
        tick_off("", raw::Index::encode(&raw::Index::decode(&all, &()).unwrap(), &()).unwrap());
        // The segments and live-docs files that no manifest names any more.
        for folder in all.keys().filter_map(|path| path.strip_suffix("segment.json")) {
            let files = read_folder(&index.join(folder));
            for live_docs_generation in [None, Some(1)] {
                let params = raw::SegmentParams { live_docs_generation, ..Default::default() };
                if live_docs_generation.is_none() || files.contains_key("live_000001.bin") {
                    let segment = raw::Segment::decode(&files, &params).unwrap();
                    tick_off(folder, raw::Segment::encode(&segment, &params).unwrap());
                }
            }
        }
        assert_eq!(unseen.into_keys().collect::<Vec<_>>(), [""; 0]);
    }
}

#[test]
fn value_view_and_interpreter_agree() {
    let ty = SPEC.type_named("Index").unwrap();
    for files in all_samples().iter().map(|index| read_folder(index)) {
        let (owned, view) =
            (raw::Index::decode(&files, &()).unwrap(), raw::Index::validate(&files, &()).unwrap());
        let value = interpret("Index", &files).value;
        let json = serde_json::to_string(&owned).unwrap();
        assert_eq!(serde_json::to_string(&view).unwrap(), json);
        assert_eq!(
            serde_json::to_string(&Typed { spec: &SPEC, ty: &SPEC[ty].ty, value: &value }).unwrap(),
            json
        );
        let written = Writer::new(&SPEC).write(ty, &[], &value).unwrap();
        assert_eq!(written, Data::Files(raw::Index::encode(&owned, &()).unwrap()));
    }
}

#[test]
fn the_writer_derives_numbers_and_refuses_broken_rules() {
    let files = read_folder(&sample("two-documents"));
    let mut index = raw::Index::decode(&files, &()).unwrap();
    index.segments[0].meta.max_doc = 99;
    index.segments[0].meta.files = raw::FileRecords::default();
    index.manifest.schema_fingerprint.clear();
    assert_eq!(raw::Index::encode(&index, &()).unwrap(), files);

    index.segments[0].data.terms[1].postings[0].doc_id = 2;
    let error = raw::Index::encode(&index, &()).unwrap_err();
    let finding = error.finding().unwrap();
    assert_eq!(finding.rule.id, "doc-id-in-segment");
    assert_eq!(finding.full_path().to_string(), "segments[0].data.terms[1].postings[0].doc_id");
}

#[test]
fn parsers_compose_with_nom() {
    use segspec_runtime::nom::{Parser, bytes::tag, multi::many1, sequence::preceded};
    let mut texts = preceded(tag(&b"MAGIC"[..]), many1(raw::Text::parse));
    assert_eq!(
        texts.parse_complete(b"MAGIC\x01a\x02bc\x09").unwrap(),
        (&[9][..], vec!["a".into(), "bc".into()])
    );
}
