use std::io::Read;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::{Printed, SEGMENT, copy_of, edit, sample, segspec};

fn build(documents: String) -> tempfile::TempDir {
    let index = tempfile::tempdir().unwrap();
    let mut build = segspec("build", "-");
    build.arg("--schema").arg(sample("deletes").join("schema.json")).arg("--out").arg(index.path());
    build.write_stdin(documents).assert().code(0);
    index
}

#[test]
fn tables_and_json_lines() {
    let index = build(
        r#"{"id": "A", "body": "the fox, the Fox, a dog"}"#.to_owned() + "\n{\"body\": \"foxes\"}",
    );
    let out = |command: &str, arguments: &[&str]| {
        segspec(command, index.path()).args(arguments).assert().code(0).out()
    };
    assert_eq!(
        out("terms", &["--prefix", "fox"]),
        "documents    tokens  field  term\n        1         2  body   fox\n        1         1  body   foxes\n"
    );
    assert_eq!(
        out("terms", &["id", "--json"]),
        "{\"field\":\"id\",\"term\":\"A\",\"documents\":1,\"tokens\":1}\n"
    );
    assert_eq!(
        out("postings", &["body", "fox"]),
        "   doc_id frequency  positions\n        0         2  1 3\n"
    );
    assert_eq!(out("postings", &["body", "cat"]), "");
    assert_eq!(
        out("docs", &["1", "--json"]),
        format!("{}\n", json!({ "doc_id": 1, "fields": { "body": "foxes" } }))
    );
    assert!(segspec("terms", index.path()).arg("bdy").assert().code(2).err().contains("\"body\""));
}

#[test]
fn deleted_documents_are_left_out() {
    let ids = |path| {
        let rows = segspec("docs", path).arg("--json").assert().code(0).out();
        rows.lines()
            .map(|row| {
                serde_json::from_str::<serde_json::Value>(row).unwrap()["doc_id"].as_u64().unwrap()
            })
            .collect::<Vec<_>>()
    };
    let (index, live) = (sample("deletes"), ids(sample("deletes")));
    let deleted = (0..301).find(|id| !live.contains(id)).unwrap();
    assert_eq!(live.len(), 297);
    assert!(
        segspec("docs", &index)
            .arg(deleted.to_string())
            .assert()
            .code(1)
            .err()
            .contains("is deleted")
    );
    assert_eq!(
        ids(index.join(SEGMENT)),
        live.into_iter().filter(|&id| id < 141).collect::<Vec<_>>()
    );
}

#[test]
fn what_is_read_is_verified() {
    let index = copy_of("two-documents");
    edit(&index.path().join(SEGMENT).join("stored.bin"), |bytes| bytes[12] ^= 1);
    assert!(
        segspec("docs", index.path()).assert().code(1).stdout("").err().contains("file-checksum")
    );
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let index = build(json!({ "id": "a\u{1b}[2J\u{7}\u{7f}\u{9b}\r\u{202e}" }).to_string());
    for arguments in
        [&["terms"][..], &["terms", "--json"], &["docs"], &["docs", "--json"], &["dump"]]
    {
        let printed =
            segspec(arguments[0], index.path()).args(&arguments[1..]).assert().code(0).out();
        assert!(
            printed.contains("[2J") && printed.chars().all(|c| c == '\n' || matches!(c, ' '..='~')),
            "{printed:?}"
        );
    }
}

#[test]
fn a_closed_pipe_ends_output_quietly() {
    let index = build((0..20_000).map(|id| format!("{{\"id\": \"{id}\"}}\n")).collect());
    for command in ["terms", "docs", "dump"] {
        let mut child = Command::new(env!("CARGO_BIN_EXE_segspec"));
        let mut child = child
            .arg(command)
            .arg(index.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}
