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
fn check_describes_a_shard_and_leaves_it_as_it_is() {
    let (shard, index) = shard("compound");
    let shown = segspec("check", &shard).assert().success().out();
    for line in [
        "segments_2: written by Lucene 10.6.0",
        "segment _0: 70 documents, 4 deleted, codec Lucene104",
        "field place: points in 2 dimensions",
        "sound (3 segments, 200 documents",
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

#[test]
fn a_format_of_a_vendor_is_named_and_keeps_no_other_from_being_read() {
    let (_shard, index) = shard("tutorial");
    let norms = index.join("_0.nvm");
    let value = segspec("dump", &norms).assert().out().replace("Lucene90NormsMetadata", "Acme");
    let mut value: Value = serde_json::from_str(&value).unwrap();
    let header = json!({"type": "Header", "value": value["header"].take()});
    let seal = json!({"type": "Seal", "value": {"footer": {}, "checksum": 0}});
    fs::remove_file(&norms).unwrap();
    let parts = json!({"parts": [header, seal]}).to_string();
    segspec("encode", "-").arg("--out").arg(&norms).write_stdin(parts).assert().success();
    let shown = segspec("check", &index).assert().code(3).out();
    assert!(shown.contains("Acme version 0"), "{shown}");
    assert!(segspec("terms", &index).assert().success().out().contains("brown"));
}

#[test]
fn every_file_is_encoded_from_its_dump() {
    for sample in ["9.9.2/tutorial", "9.9.2/compound", "10.6.0/tutorial", "10.6.0/values"] {
        let (index, out) =
            (workspace().join("samples/lucene").join(sample), tempfile::tempdir().unwrap());
        for (name, bytes) in files_in(&index).into_iter().filter(|it| it.1.len() < 20_000) {
            let value = segspec("dump", index.join(&name)).assert().success().out();
            let again = out.path().join(&name);
            segspec("encode", "-").arg("--out").arg(&again).write_stdin(value).assert().success();
            assert!(fs::read(again).unwrap() == bytes, "{sample}: {name}");
        }
    }
}

fn lines(text: String) -> Vec<Value> {
    text.lines().map(|it| serde_json::from_str(it).unwrap()).collect()
}

// The tutorial's documents are "the quick brown fox" and "the lazy brown dog".
#[test]
fn terms_and_postings_are_listed() {
    let listed = |command, rest: &[&str]| {
        lines(
            segspec(command, sample("tutorial")).args(rest).arg("--json").assert().success().out(),
        )
    };
    let terms = Vec::from_iter(listed("terms", &[]).iter().map(|it| it["term"].clone()));
    assert_eq!(terms, ["brown", "dog", "fox", "lazy", "quick", "the"]);
    assert_eq!(
        listed("terms", &["body", "--prefix", "t"]),
        [json!({"field": "body", "term": "the", "documents": 2, "tokens": 2})]
    );
    let dog = [json!({"doc_id": 1, "term_frequency": 1, "positions": [3]})];
    assert_eq!(listed("postings", &["body", "dog"]), dog);
    assert_eq!(listed("postings", &["body", "646f67", "--hex"]), dog);
    let deleted = segspec("postings", sample("compound")).args(["id", "d63", "--json"]).assert();
    assert_eq!(deleted.out(), "");
}

#[test]
fn explain_follows_a_term_from_the_index_to_its_positions() {
    let follow = |term| {
        segspec("explain", sample("tutorial")).args(["--json", "--term", "body", term]).assert()
    };
    let spans = lines(follow("brown").success().out());
    let mut files = Vec::from_iter(spans.iter().map(|it| it["file"].as_str().unwrap()));
    files.dedup();
    assert_eq!(files, ["tip", "tim", "doc", "pos"].map(|it| format!("_0_Lucene104_0.{it}")));
    assert!(follow("cat").failure().err().contains("no segment has that term"));
}

#[test]
fn docs_shows_doc_values_vectors_and_soft_deletions() {
    let row =
        segspec("docs", sample("compound")).args(["80", "--values", "--json"]).assert().json();
    assert_eq!(row["soft_deleted"], true);
    assert_eq!(row["doc_values"], json!({"gone": [1], "rank": [80]}));
    assert_eq!(row["vectors"], json!({"vector": [80.0, 1.0, 2.0]}));
}

#[test]
fn stats_account_for_each_byte_of_an_index() {
    for index in [sample("values"), sample("sorted"), crate::sample("two-documents")] {
        let stats = segspec("stats", &index).arg("--json").assert().success().json();
        let structures = stats["structures"].as_object().unwrap();
        let total: u64 = structures.values().map(|it| it.as_u64().unwrap()).sum();
        assert_eq!(total, files_in(&index).values().map(|it| it.len() as u64).sum::<u64>());
        assert!(!structures.contains_key("not decoded"), "{stats}");
    }
    let stats = segspec("stats", sample("plain")).arg("--json").assert().json();
    let stored = ["fdt", "fdx"].map(|it| sample("plain").join(format!("_0.{it}")));
    let on_disk: u64 = stored.iter().map(|it| it.metadata().unwrap().len()).sum();
    // Headers and footers count as metadata.
    assert!(
        (on_disk - 200..on_disk).contains(&stats["structures"]["stored fields"].as_u64().unwrap())
    );
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("sizes.html");
    segspec("stats", sample("tutorial")).arg("--html").arg(&page).assert().success();
    assert!(fs::read_to_string(page).unwrap().contains("postings: lucene104, positions, trie"));
}
