//! The commands, on indexes that Lucene wrote.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Printed, edit, files_in, segspec, workspace};

fn sample(kind: &str) -> PathBuf {
    workspace().join("samples/lucene/10.6.0").join(kind)
}

/// A shard's folder, with a copy of a sample as its `index`.
fn shard(kind: &str) -> (TempDir, PathBuf) {
    let shard = tempfile::tempdir().unwrap();
    let index = shard.path().join("index");
    fs::create_dir(&index).unwrap();
    files_in(sample(kind)).iter().for_each(|(name, it)| fs::write(index.join(name), it).unwrap());
    (shard, index)
}

#[test]
fn check_describes_a_shard_and_names_what_it_does_not_decode() {
    let (shard, index) = shard("compound");
    let shown = segspec("check", &shard).assert().code(3).out();
    for line in [
        "segments_2: written by Lucene 10.6.0",
        "segment _0: 70 documents, 4 deleted, codec Lucene104",
        "field place: points in 2 dimensions",
        "Lucene90NormsData version 0",
    ] {
        assert!(shown.contains(line), "{shown}");
    }
    let quick = segspec("check", &shard).args(["--quick", "--json"]).assert().code(0).json();
    assert_eq!(
        (&quick["counts"]["documents"], &quick["counts"]["deleted"]),
        (&json!(200), &json!(5))
    );
    assert_eq!(files_in(index), files_in(sample("compound")));
}

#[test]
fn a_commit_can_be_edited_and_a_file_in_a_compound_file_shown() {
    let (_shard, index) = shard("compound");
    let (commit, folder) = (index.join("segments_2"), tempfile::tempdir().unwrap());
    let mut value = segspec("dump", &commit).assert().success().json();
    let encode = |value: &Value, out| {
        segspec("encode", "-")
            .arg("--out")
            .arg(out)
            .write_stdin(value.to_string())
            .assert()
            .success()
    };
    encode(&value, folder.path().join("segments_2"));
    assert_eq!(fs::read(folder.path().join("segments_2")).unwrap(), fs::read(&commit).unwrap());

    (value["user_data"], value["header"]["suffix"]) =
        (json!([{"key": "a", "value": "b"}]), json!("3"));
    encode(&value, index.join("segments_3"));
    let shown = segspec("check", &index).arg("--quick").assert().success().out();
    assert!(shown.starts_with("segments_3:"), "{shown}");

    let fields = index.join("_0.cfs/_0.fnm");
    assert_eq!(segspec("dump", &fields).assert().success().json()["fields"][0]["name"], "id");
    let shown = segspec("explain", &fields).args(["--at", "5"]).assert().success().out();
    assert!(shown.contains("header.codec"), "{shown}");
}

#[test]
fn docs_prints_a_source_as_json_and_skips_what_is_deleted() {
    let row = segspec("docs", sample("compound")).args(["80", "--json"]).assert().success().out();
    assert_eq!(row.lines().count(), 1);
    let row: Value = serde_json::from_str(&row).unwrap();
    assert_eq!(
        (&row["fields"]["id"], &row["fields"]["_source"]),
        (&json!(["d80"]), &json!([{"id": 80}]))
    );
    assert!(
        segspec("docs", sample("compound")).arg("63").assert().code(1).err().contains("deleted")
    );
    assert_eq!(
        segspec("docs", sample("compound")).arg("--json").assert().success().out().lines().count(),
        195
    );
}

#[test]
fn only_salvage_prints_from_a_damaged_index() {
    let (_shard, index) = shard("plain");
    edit(&index.join("_0.fdt"), |bytes| bytes[54..100].fill(0xff));
    assert_eq!(segspec("docs", &index).assert().code(1).out(), "");
    let saved = segspec("docs", &index).args(["--salvage", "--json"]).assert().code(1);
    assert!(saved.err().contains("lost: documents 0 to 150\n"), "{}", saved.err());
    assert_eq!(saved.out().matches("\"unverified\":true").count(), 450 - 151);
}

#[test]
fn a_name_alone_makes_nothing_a_file_of_lucene() {
    segspec("check", sample("plain").join("_9.si")).assert().code(2);
    let (value, folder) = (
        segspec("dump", crate::sample("two-documents")).assert().out(),
        tempfile::tempdir().unwrap(),
    );
    let out = folder.path().join("segments_new");
    segspec("encode", "-").arg("--out").arg(&out).write_stdin(value).assert().success();
    segspec("check", out).assert().success();
}
