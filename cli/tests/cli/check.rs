use std::fs;

use serde_json::json;

use crate::{Printed, SEGMENT, copy_of, edit, sample, segspec};

#[test]
fn a_sound_index_gives_its_counts() {
    let printed = segspec("check", sample("two-documents")).arg("--json").assert().code(0);
    let counts = json!({ "segments": 1, "documents": 2, "deleted": 0, "terms": 5, "postings": 6, "tokens": 6 });
    assert_eq!(
        printed.json(),
        json!({ "status": "sound", "counts": counts, "findings": [], "notes": [] })
    );
}

#[test]
fn a_finding_shows_rule_place_values_and_bytes() {
    let index = copy_of("two-documents");
    edit(&index.path().join(SEGMENT).join("postings.bin"), |bytes| bytes[1] = 7);
    let printed = segspec("check", index.path()).assert().code(1).out();
    let expected = "\
error[doc-id-in-segment]: expected doc_id < max_doc, but doc_id is 7 and max_doc is 2
  --> segments/seg_000001/postings.bin, offset 1, terms[0].postings[0].doc_id
   | 00000000  02 07 01";
    assert!(printed.contains("error[file-checksum]") && printed.contains(expected), "{printed}");
    assert!(printed.contains("\n   |              ^^\n"), "{printed}");
}

#[test]
fn quick_stops_at_checksums() {
    let index = copy_of("two-documents");
    edit(&index.path().join(SEGMENT).join("terms.bin"), |bytes| bytes[0] = 99);
    let report = segspec("check", index.path()).args(["--quick", "--json"]).assert().code(1).json();
    assert_eq!(report["findings"].as_array().unwrap().len(), 1);
    assert_eq!(
        (&report["counts"]["documents"], &report["counts"]["terms"]),
        (&json!(2), &json!(null))
    );
}

#[test]
fn data_only_needs_no_metadata() {
    let index = copy_of("two-documents");
    let segment = index.path().join(SEGMENT);
    fs::remove_file(segment.join("segment.json")).unwrap();
    segspec("check", &segment).arg("--data-only").assert().code(0);
    assert!(segspec("check", &segment).assert().code(1).out().contains("missing-file"));
}

#[test]
fn leftovers_are_notes() {
    let index = copy_of("merged-with-orphans");
    fs::write(index.path().join(".writer.lock"), "{\"pid\":1}").unwrap();
    fs::write(index.path().join("\x1b[2J"), "").unwrap_or_default();
    let printed = segspec("check", index.path()).assert().code(0).out();
    assert!(
        printed.contains(".writer.lock: a writer is open")
            && printed.contains("seg_000001: a segment"),
        "{printed}"
    );
    assert!(!printed.contains('\x1b'));
}

#[test]
fn an_unknown_version_exits_3() {
    let index = copy_of("two-documents");
    fs::write(index.path().join("manifest.json"), r#"{"format_version":2}"#).unwrap();
    assert_eq!(
        segspec("check", index.path()).arg("--json").assert().code(3).json()["status"],
        "unsupported"
    );
}

#[test]
fn what_is_no_index_exits_2() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("manifest.json"), r#"{"name":"a web app"}"#).unwrap();
    let shown = segspec("check", folder.path()).assert().code(2).err();
    assert!(shown.contains("is not a MiniLucene index") && shown.contains("Nor is it a Lucene"));
    assert!(
        segspec("check", folder.path().join("nothing"))
            .assert()
            .code(2)
            .err()
            .contains("cannot read")
    );
}

#[test]
fn an_unreadable_file_exits_2() {
    let index = copy_of("two-documents");
    let norms = index.path().join(SEGMENT).join("norms.bin");
    fs::remove_file(&norms).unwrap();
    fs::create_dir(&norms).unwrap();
    let printed = segspec("check", index.path()).assert().code(2);
    assert!(printed.err().contains("cannot read segments/seg_000001/norms.bin"));
    assert!(!printed.out().contains("sound"));
}

#[test]
fn an_empty_file_is_cut_short() {
    let index = copy_of("two-documents");
    fs::write(index.path().join(SEGMENT).join("stored.bin"), "").unwrap();
    let printed = segspec("check", index.path()).assert().code(1).out();
    assert!(
        printed.contains("error[truncated]") && printed.contains("the file ends here"),
        "{printed}"
    );
}
