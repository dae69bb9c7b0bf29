use std::fs;
use std::path::Path;

use assert_cmd::Command;

use crate::{Printed, all_samples, copy_of, files_in, sample, segspec};

/// `segspec build -`, with `documents` as its input.
fn build(documents: impl Into<Vec<u8>>, out: &Path) -> Command {
    let mut command = segspec("build", "-");
    command.arg("--out").arg(out).write_stdin(documents);
    command
}

#[test]
fn each_sample_comes_out_byte_for_byte() {
    let buildable: Vec<_> =
        all_samples().into_iter().filter(|it| it.join("documents.jsonl").exists()).collect();
    assert_eq!(buildable.len(), 5);
    for sample in buildable {
        let out = tempfile::tempdir().unwrap();
        let mut build = segspec("build", sample.join("documents.jsonl"));
        build
            .arg("--schema")
            .arg(sample.join("schema.json"))
            .arg("--out")
            .arg(out.path().join("a/b"))
            .assert()
            .code(0);
        assert_eq!(files_in(out.path().join("a/b")), files_in(sample.join("index")), "{sample:?}");
    }
}

#[test]
fn files_as_people_save_them_give_the_same_index() {
    let clean = fs::read_to_string(sample("two-documents").join("../documents.jsonl")).unwrap();
    let untidy = format!("\u{feff}\r\n{}  \t\r\n", clean.replace('\n', "\r\n\r\n"));
    let in_utf16 = untidy.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for documents in [untidy.into_bytes(), in_utf16, clean.trim_end().into()] {
        let folder = tempfile::tempdir().unwrap();
        let (schema, out) = (folder.path().join("schema.json"), folder.path().join("index"));
        fs::write(&schema, "\u{feff}{\"body\": \"text\"}\r\n").unwrap();
        build(documents, &out).arg("--schema").arg(schema).assert().code(0);
        assert_eq!(files_in(out), files_in(sample("two-documents")));
    }
}

#[test]
fn a_bad_line_is_named_and_changes_nothing() {
    let index = copy_of("two-documents");
    for (line, says) in [
        (&br#"{"body": 7}"#[..], "the field \"body\" is 7"),
        (br#"{"bdy": "x"}"#, "the field \"bdy\" is not in the schema"),
        (br#"{"body": "x", "body": "y"}"#, "the field \"body\" occurs twice"),
        (br#"{"body": "\ud800"}"#, "in the field \"body\""),
        (b"{\"body\": \"\xff\"}", "in the field \"body\""),
        (br#"["x"]"#, "expected one JSON object"),
    ] {
        let documents = [b"{\"body\": \"fine\"}\n\n", line].concat();
        let printed = build(documents.clone(), index.path()).arg("--append").assert().code(1).err();
        assert!(printed.contains(&format!("line 3: {says}")), "{printed}");
        build(documents, &index.path().join("new"))
            .arg("--schema")
            .arg(index.path().join("schema.json"))
            .assert()
            .code(1);
        assert!(!index.path().join("new").exists());
        assert_eq!(files_in(index.path()), files_in(sample("two-documents")));
    }
}

#[test]
fn a_bad_schema_is_named_by_line_and_field() {
    let folder = tempfile::tempdir().unwrap();
    let schema = folder.path().join("schema.json");
    for (text, says) in [
        ("{\n\"id\": \"keywrod\"}", "line 2, id: expected \"keyword\""),
        ("{}", "schema-has-fields"),
        (r#"{"id": "keyword", "id": "text"}"#, "line 1: \"id\" occurs twice"),
    ] {
        fs::write(&schema, text).unwrap();
        let printed = build("", &folder.path().join("index"))
            .arg("--schema")
            .arg(&schema)
            .assert()
            .code(2)
            .err();
        assert!(printed.contains(says), "{printed}");
    }
}

#[test]
fn an_index_is_added_to_and_never_overwritten() {
    let index = copy_of("two-documents");
    let with_schema = |name: &str| {
        let mut command = build("{\"body\": \"zebra\"}", index.path());
        command.arg("--schema").arg(sample(name).join("schema.json"));
        command
    };
    assert!(with_schema("two-documents").assert().code(2).err().contains("--append"));
    assert!(with_schema("unicode").arg("--append").assert().code(2).err().contains("differs"));
    assert_eq!(files_in(index.path()), files_in(sample("two-documents")));

    with_schema("two-documents").arg("--append").assert().code(0);
    let found =
        segspec("postings", index.path()).args(["body", "zebra", "--json"]).assert().code(0).json();
    assert_eq!(found["doc_id"], 2);
    assert_eq!(
        segspec("check", index.path()).arg("--json").assert().code(0).json()["notes"],
        serde_json::json!([])
    );

    fs::remove_file(index.path().join("manifest.json")).unwrap();
    assert!(with_schema("two-documents").assert().code(2).err().contains("is not empty"));
}

#[test]
fn a_lock_from_a_crash_gets_advice() {
    let index = copy_of("two-documents");
    fs::write(index.path().join(".writer.lock"), "{\"pid\":4242}").unwrap();
    let printed = build("", index.path()).arg("--append").assert().code(2).err();
    assert!(
        printed.contains("process 4242")
            && printed.contains("delete ")
            && printed.contains(".writer.lock"),
        "{printed}"
    );
    assert!(index.path().join(".writer.lock").exists());
}

#[cfg(unix)]
#[test]
fn ctrl_c_releases_the_lock() {
    use std::process::{Command, Stdio};

    let index = copy_of("two-documents");
    let mut build = Command::new(env!("CARGO_BIN_EXE_segspec"));
    let mut build = build
        .args(["build", "-", "--append", "--out"])
        .arg(index.path())
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let _keeps_it_waiting = build.stdin.take();
    while !index.path().join(".writer.lock").exists() {
        assert_eq!(build.try_wait().unwrap(), None);
        std::thread::yield_now();
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", build.id())]).status().unwrap();
    assert_eq!(build.wait().unwrap().code(), Some(130));
    assert_eq!(files_in(index.path()), files_in(sample("two-documents")));
}
