use serde_json::json;

use crate::{Printed, SEGMENT, copy_of, edit, sample, segspec};

#[test]
fn an_index_holds_its_segments_and_a_segment_its_files() {
    let index = sample("two-documents");
    let dump = |path: &str| segspec("dump", index.join(path)).assert().code(0).json();
    let (whole, segment) = (dump(""), dump(SEGMENT));
    assert_eq!(whole["segments"], json!([segment]));
    assert_eq!(whole["manifest"], dump("manifest.json"));
    for (file, key) in [("stored.bin", "stored"), ("norms.bin", "norms"), ("terms.bin", "terms")] {
        assert_eq!(dump(&format!("{SEGMENT}/{file}")), segment["data"][key]);
    }
    let documents = std::fs::read_to_string(index.join("../documents.jsonl")).unwrap();
    let documents: Vec<serde_json::Value> =
        documents.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    assert_eq!(segment["data"]["stored"], json!(documents));
}

#[test]
fn damage_is_shown_and_nothing_is_dumped() {
    let index = copy_of("two-documents");
    edit(&index.path().join(SEGMENT).join("norms.bin"), |bytes| bytes[8] ^= 1);
    let printed = segspec("dump", index.path()).assert().code(1).stdout("");
    assert!(printed.err().contains("file-checksum"));
}

/// The command waits on a full pipe while its file is cut, so the order of events is certain.
#[cfg(unix)]
#[test]
fn a_file_that_shrinks_gives_exit_2_and_no_signal() {
    use std::io::Read;
    use std::process::{Command, Stdio};

    let folder = tempfile::tempdir().unwrap();
    let (path, document) = (folder.path().join("stored.bin"), b"\x09{\"a\":\"b\"}");
    let stored = [&[0x80, 0x80, 0x10][..], &document.repeat(1 << 18)].concat();
    for length in [0, stored.len() as u64 - 1] {
        std::fs::write(&path, &stored).unwrap();
        let mut dump = Command::new(env!("CARGO_BIN_EXE_segspec"));
        let mut dump = dump
            .arg("dump")
            .arg(&path)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        dump.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        std::fs::File::options().write(true).open(&path).unwrap().set_len(length).unwrap();
        let output = dump.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("while it was being read"));
    }
}
