//! `segspec explain`. `tests/page/` has the page.

use std::fs;

use serde_json::{Value, json};

use crate::{Printed, SEGMENT, copy_of, edit, sample, segspec, workspace};

/// The terms of this sample are brown, dog, fox, lazy and quick, and "brown" is in both documents.
fn explain(file: &str, options: &str) -> assert_cmd::assert::Assert {
    segspec("explain", sample("two-documents").join(SEGMENT).join(file))
        .args(options.split_whitespace())
        .assert()
}

fn lines(json: &str) -> Vec<Value> {
    json.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_listing_nests_and_shows_gaps_and_where_offsets_lead() {
    let expected = r#"                                   terms
0000000e  04                         [1] field                  length 4
0000000f  62 6f 64 79                                           "body"
00000013  03                             term                   length 3
00000014  64 6f 67                                              "dog"
00000017  09                             postings               offset 9 → postings.bin at 0x9
00000018  05                                                    length 5
"#;
    assert_eq!(explain("terms.bin", "--path terms[1]").success().out(), expected);
    let postings = explain("", "--path data.terms[0].postings[1] --json").success().out();
    assert_eq!(
        lines(&postings)[0],
        json!({ "file": "postings.bin", "offset": 5, "length": 1, "path": "data.terms[0].postings[1].doc_id", "role": "value", "gap": 1, "value": 1 })
    );
}

#[test]
fn at_names_one_byte() {
    let shown = explain("terms.bin", "--at 0x15").success().out();
    assert!(
        shown.starts_with("Offset 21 (0x15) is byte 2 of 3 in terms[1].term: \"dog\"\n   = "),
        "{shown}"
    );
    let shown = explain("postings.bin", "--at 10").success().out();
    assert!(shown.contains(r#"[1] "body" "dog""#) && shown.contains("^^"), "{shown}");
    let spans = lines(&explain("segment.json", "--at 3 --json").success().out());
    assert_eq!(
        (spans.len(), &spans[0]["path"], &spans[0]["json"]),
        (1, &json!("meta.codec"), &json!("\"educational-v1\""))
    );
}

#[test]
fn what_is_not_there_is_an_error() {
    for (file, options, says) in [
        ("terms.bin", "--at 61", "no part of terms.bin lies at offset 61"),
        ("terms.bin", "--path terms[5]", "no bytes at the path terms[5]"),
        ("terms.bin", "--path terms[", "expected a path"),
        ("", "--at 0", "--at needs one file"),
        ("", "--file other.bin", "no part of the format"),
    ] {
        let error = explain(file, options).code(2).err();
        assert!(error.contains(says), "{error}");
    }
    let index = copy_of("two-documents");
    segspec("explain", &index).arg("--html").arg(index.path().join("schema.json")).assert().code(2);
    segspec("check", &index).assert().success();
}

#[test]
fn colour_is_for_terminals_and_text_is_escaped() {
    let index = copy_of("two-documents");
    let terms = index.path().join(SEGMENT).join("terms.bin");
    edit(&terms, |bytes| bytes[7..11].copy_from_slice(b"\x1b[2J"));
    let run = |variables: &[(&str, &str)]| {
        segspec("explain", &terms).envs(variables.iter().copied()).assert().out()
    };
    assert!(run(&[("CLICOLOR_FORCE", "1")]).contains("\x1b[32m\"\\u{1b}[2Jn\""));
    assert!(
        !run(&[]).contains('\x1b')
            && !run(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]).contains('\x1b')
    );
}

#[test]
fn a_damaged_file_is_listed_up_to_its_fault() {
    let index = copy_of("two-documents");
    let terms = index.path().join(SEGMENT).join("terms.bin");
    edit(&terms, |bytes| bytes[0x1f] = b'a');
    let shown = segspec("explain", &terms).assert().code(1).out();
    assert!(
        shown.contains("[2] field                  length 4\n          ^^ terms-sorted\n"),
        "{shown}"
    );
    assert!(
        shown.contains("\"aox\"")
            && !shown.contains("\"lazy\"")
            && shown.contains("error[terms-sorted]"),
        "{shown}"
    );
    assert!(
        segspec("explain", &terms)
            .args(["--at", "0x2a"])
            .assert()
            .code(1)
            .out()
            .contains("\"lazy\"")
    );
}

#[cfg(unix)]
#[test]
fn the_command_that_check_prints_shows_its_finding() {
    let spec = workspace().join("spec/minilucene-v1.yaml");
    let mut commands = 0;
    for name in [
        "terms.bin",
        "postings.bin",
        "stored.bin",
        "norms.bin",
        "segment.json",
        "../../manifest.json",
    ] {
        for damage in 0..3 {
            let (copy, parent) = (copy_of("two-documents"), tempfile::tempdir().unwrap());
            let index = parent.path().join("it's $here");
            fs::rename(copy.keep(), &index).unwrap();
            let file = index.join(SEGMENT).join(name);
            match damage {
                0 => edit(&file, |bytes| bytes[1] ^= 0x40),
                1 => edit(&file, |bytes| bytes.truncate(bytes.len() - 1)),
                _ => fs::remove_file(file).unwrap(),
            }
            let by_spec = segspec("check", &index).arg("--spec").arg(&spec).assert().out();
            let data_only = segspec("check", index.join(SEGMENT)).arg("--data-only").assert().out();
            let shown = segspec("check", &index).assert().code(1).out() + &by_spec + &data_only;
            for finding in shown.split("error[").skip(1) {
                let (rule, command) = (
                    finding.split(']').next().unwrap(),
                    finding.split("= see: segspec").nth(1).unwrap(),
                );
                let command = format!(
                    "'{}'{}",
                    env!("CARGO_BIN_EXE_segspec"),
                    command.lines().next().unwrap()
                );
                let explained =
                    assert_cmd::Command::new("sh").args(["-c", &command]).assert().code(1).out();
                assert!(explained.contains(&format!("error[{rule}]")), "{command}\n{explained}");
                commands += 1;
            }
        }
    }
    assert!(commands > 50, "{commands}");
}

#[test]
fn it_sees_into_bits_heaps_and_streams() {
    let explain = |spec: &str, ty: &str, bytes: &[u8]| {
        let (spec, file) = (
            workspace().join("codegen/consumer/specs").join(spec),
            tempfile::NamedTempFile::new().unwrap(),
        );
        fs::write(&file, bytes).unwrap();
        lines(
            &segspec("explain", &file)
                .arg("--spec")
                .arg(spec)
                .args(["--type", ty, "--json"])
                .assert()
                .success()
                .out(),
        )
    };
    let values = |spans: Vec<Value>| spans.iter().map(|it| it["value"].clone()).collect::<Value>();
    assert_eq!(
        values(explain("bit-fields.yaml", "Flags", &[0xa0, 0x05])),
        json!([0xa005, true, "small", 5])
    );
    let heap = explain("offsets.yaml", "Sparse", &[2, 0xff, 0, 9]);
    assert_eq!(
        (&heap[0]["leads_to"]["offset"], &heap[1]["value"], &heap[2]["role"]),
        (&json!(2), &json!(9), &json!("unused"))
    );
    let stream = explain("streams.yaml", "Framed", &[5, 0, 0, 0, 0x4b, 0x4c, 0x84, 0x01, 0x00]);
    assert_eq!(
        (&stream[1]["role"], &stream[2]["stream"], &stream[2]["value"]),
        (&json!("compressed"), &json!(4), &json!("aaaaaaaaaa"))
    );
}
