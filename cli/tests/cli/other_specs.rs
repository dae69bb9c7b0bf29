//! `--spec`.

use std::fs;

use assert_cmd::Command;
use tempfile::TempDir;

use crate::{Printed, all_samples, files_in, segspec, workspace};

const SPEC: &str = "
format: pairs
types:
  Pair: { params: [limit], list: u8, count: 2, rules: { low: { each: item < limit, doc: Low. } } }
  Stream: { compressed: zlib, limit: 1000, bytes: rest }
  Tree: { max-depth: 100, fields: [{ children: { list: Tree, count: u8 } }] }
";

/// `segspec COMMAND input --spec spec.yaml --type TYPE`, in a folder of its own.
fn run(command: &str, ty: &str, input: impl AsRef<[u8]>) -> (Command, TempDir) {
    let (folder, mut segspec) = (tempfile::tempdir().unwrap(), segspec(command, "input"));
    fs::write(folder.path().join("spec.yaml"), SPEC).unwrap();
    fs::write(folder.path().join("input"), input).unwrap();
    segspec.current_dir(&folder).args(["--spec", "spec.yaml"]).args(ty.split_whitespace());
    (segspec, folder)
}

#[test]
fn the_spec_of_v1_gives_what_its_generated_code_does() {
    let spec = workspace().join("spec/minilucene-v1.yaml");
    for index in all_samples().iter().map(|it| it.join("index")) {
        let (folder, built_in) =
            (tempfile::tempdir().unwrap(), segspec("dump", &index).assert().success().out());
        segspec("check", &index).arg("--spec").arg(&spec).assert().success();
        segspec("dump", &index)
            .arg("--spec")
            .arg(&spec)
            .assert()
            .success()
            .stdout(built_in.clone());
        let out = folder.path().join("copy");
        segspec("encode", "-")
            .arg("--spec")
            .arg(&spec)
            .arg("--out")
            .arg(&out)
            .write_stdin(built_in)
            .assert()
            .success();
        let (written, original) = (files_in(out), files_in(index));
        assert!(written.len() >= 2 && written.iter().all(|(name, bytes)| original[name] == *bytes));
    }
}

#[test]
fn it_says_what_it_must_be_told() {
    for (options, says) in [
        ("", "--type: Pair, Stream, Tree"),
        ("--type Pear", "those are Pair"),
        ("--type Pair", "--param limit=VALUE"),
        ("--type Pair --param limit=x", "--param limit"),
        ("--type Pair --param size=1", "no parameter `size`"),
    ] {
        let (mut check, _folder) = run("check", options, [1, 2]);
        let error = check.assert().code(2).err();
        assert!(error.contains(says), "{error}");
    }
}

#[test]
fn a_finding_has_its_file_and_bytes() {
    let (mut check, _folder) = run("check", "--type pair --param limit=5", [1, 7]);
    let shown = check.assert().code(1).out();
    assert!(shown.contains("--> input, offset 1, [1]") && shown.contains("01 07"), "{shown}");
    let (mut dump, _folder) = run("dump", "--type pair --param limit=5", [1, 7]);
    assert!(dump.assert().code(1).stdout("").err().contains("error[low]"));
}

#[test]
fn encode_refuses_what_it_would_lose_or_overwrite() {
    for (json, says) in [
        (r#"{"children": [], "children": []}"#, "occurs twice"),
        (r#"{"children": [], "more": 1}"#, "unknown field"),
        (&format!("{}{}", r#"{"children":["#.repeat(101), "]}".repeat(101)), "too-deep"),
        (&"[".repeat(100_000), "recursion limit"),
    ] {
        let (mut encode, folder) = run("encode", "--type Tree --out out", json);
        let error = encode.assert().code(1).err();
        assert!(error.contains(says) && !folder.path().join("out").exists(), "{error}");
    }
    let (mut encode, _folder) = run("encode", "--type Tree --out spec.yaml", r#"{"children": []}"#);
    assert!(encode.assert().code(2).err().contains("never overwritten"));
}

#[test]
fn bombs_are_refused_at_once() {
    let (mut check, _folder) = run("check", "--type Tree", vec![1; 10_000_000]);
    assert!(check.assert().code(1).out().contains("error[too-deep]"));
    let mut stream = Vec::new();
    segspec_runtime::compression::Method::Zlib.deflate(&mut stream, &vec![0; 10_000_000], 1);
    let (mut check, _folder) = run("check", "--type Stream", stream);
    assert!(check.assert().code(3).out().contains("more than 1000 bytes"));
}
