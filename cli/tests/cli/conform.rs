//! The ports here are shell scripts that answer by rote.
#![cfg(unix)]

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use assert_cmd::assert::Assert;

use crate::Printed;

const VECTORS: &str = r#"{"vectors": [
  {"name": "one", "subject": "uvarint", "expect": "accept", "comment": "One.", "bytes": "01", "value": 1},
  {"name": "padded", "subject": "uvarint", "expect": "reject", "rule": "varint-minimal", "level": "canonical",
   "comment": "<Padded>", "bytes": "8100"},
  {"name": "empty", "subject": "text", "expect": "reject", "rule": "truncated", "level": "required", "comment": "", "bytes": ""}
]}"#;

/// A port that only decodes varints. It does `on_padded` for the invalid one, and gives 1 for any other.
fn port(on_padded: &str) -> String {
    format!(
        r#"reply() {{ printf '{{"id":%s,%s}}\n' "$id" "$1"; }}
        while read -r line; do
            id=${{line#*\"id\":}}; id=${{id%%,*}}
            case $line in
                *hello*) reply '"subjects":{{"uvarint":["decode"]}}' ;;
                *'"8100"'*) {on_padded} ;;
                *) reply '"value":"1"' ;;
            esac
        done"#
    )
}

const REFUSE: &str = r#"reply '"error":"padded"'"#;
const ACCEPT: &str = r#"reply '"value":1'"#;

fn conform_in(folder: &Path, options: &[&str], port: &str) -> Assert {
    fs::write(folder.join("vectors.json"), VECTORS).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_segspec"));
    command
        .current_dir(folder)
        .args(["conform", "--vectors", "."])
        .args(options)
        .args(["--", "sh", "-c", port])
        .assert()
}

fn conform(options: &[&str], port: &str) -> Assert {
    conform_in(tempfile::tempdir().unwrap().path(), options, port)
}

#[test]
fn skips_are_counted() {
    assert!(conform(&[], &port(REFUSE)).code(0).out().ends_with("2 passed, 0 failed, 2 skipped\n"));
}

#[test]
fn a_failure_explains_the_rule_and_shows_the_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let printed = conform_in(folder.path(), &["--junit", "out.xml"], &port(ACCEPT)).code(1).out();
    for part in [
        "FAILED padded decode",
        "it accepted this",
        "00000000  81 00",
        "A varint has no shorter spelling",
    ] {
        assert!(printed.contains(part), "{printed}");
    }
    let xml = fs::read_to_string(folder.path().join("out.xml")).unwrap();
    assert!(xml.contains(r#"tests="4" failures="1""#) && xml.contains("&lt;Padded&gt;"), "{xml}");
}

#[test]
fn a_crash_or_a_time_out_is_no_rejection() {
    let crashed = conform(
        &["--fuzz", "1", "--seed", "1", "--subject", "uvarint"],
        &port("echo ouch >&2; exit 1"),
    )
    .code(1)
    .out();
    assert!(crashed.contains("it crashed\n  ouch"), "{crashed}");
    assert_eq!(crashed.matches("it crashed").count(), 1, "it is started again: {crashed}");
    assert!(conform(&["--timeout", "0.5"], &port(":")).code(1).out().contains("did not reply"));
    assert!(conform(&[], &port("echo debugging")).code(1).out().contains("not JSON"));
}

#[test]
fn filters_choose_vectors() {
    conform(&["--level", "required"], &port(ACCEPT)).code(0);
    assert!(
        conform(&["--rule", "varint-minimal"], &port(ACCEPT))
            .code(1)
            .out()
            .contains("0 passed, 1 failed")
    );
    assert!(
        conform(&["--subject", "text"], &port(ACCEPT)).code(2).err().contains("nothing was tested")
    );
    assert!(
        conform(&["--subject", "texts"], &port(ACCEPT))
            .code(2)
            .err()
            .contains("no subject `texts`")
    );
}

#[test]
fn known_failures_are_strict_both_ways() {
    let folder = tempfile::tempdir().unwrap();
    let run = |list: &str, port: &str| {
        fs::write(folder.path().join("known"), list).unwrap();
        conform_in(folder.path(), &["--known-failures", "known"], port)
    };
    let list = "\u{feff}# tolerated\r\n\r\npadded decode\r\n";
    assert!(run(list, &port(ACCEPT)).code(0).out().contains("1 known failure"));
    assert!(run(list, &port(REFUSE)).code(1).out().contains("listed as a known failure"));
    assert!(
        run("\ngone decode", &port(REFUSE)).code(2).err().contains("line 2: there is no trial")
    );
}

#[test]
fn fuzzing_shrinks_what_it_finds() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_segspec"));
    let command =
        command.args(["conform", "--no-vectors", "--fuzz", "100", "--seed", "1", "--", "sh", "-c"]);
    let printed = command.arg(port(REFUSE)).assert().code(1).out();
    assert!(printed.contains(r#""bytes":"00""#) || printed.contains(r#""bytes":"""#), "{printed}");
}

#[test]
fn a_port_that_cannot_start_is_no_failure_of_its_code() {
    assert!(conform(&[], "echo no such module >&2").code(2).err().contains("no such module"));
}

#[test]
fn a_time_out_ends_all_that_the_port_has_started() {
    let folder = tempfile::tempdir().unwrap();
    conform_in(folder.path(), &["--timeout", "0.5"], &port("(sleep 1; touch outlived) & wait"))
        .code(1);
    std::thread::sleep(std::time::Duration::from_millis(1500));
    assert!(!folder.path().join("outlived").exists());
}
