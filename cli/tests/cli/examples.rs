//! The example specs, on files that other programs wrote.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::{Value, json};

use crate::{Printed, segspec, workspace};

fn by_example(command: &str, format: &str, path: &Path) -> Command {
    let mut segspec = segspec(command, path);
    segspec
        .arg("--spec")
        .arg(workspace().join("spec/examples").join(format).with_extension("yaml"));
    segspec
}

fn sample(format: &str, name: &str) -> PathBuf {
    workspace().join("samples").join(format).join(name)
}

/// The value of a sample, which must be sound and encode back to the same bytes.
fn value(format: &str, name: &str) -> Value {
    let (path, folder) = (sample(format, name), tempfile::tempdir().unwrap());
    by_example("check", format, &path).assert().success();
    let dump = by_example("dump", format, &path).assert().success();
    let copy = folder.path().join(name);
    by_example("encode", format, Path::new("-"))
        .arg("--out")
        .arg(&copy)
        .write_stdin(dump.out())
        .assert()
        .success();
    assert_eq!(fs::read(copy).unwrap(), fs::read(path).unwrap());
    dump.json()
}

/// The exit code and the first finding, with the byte at `offset` of a sample changed.
fn damaged(format: &str, name: &str, offset: usize) -> (Option<i32>, Value) {
    let (mut bytes, file) =
        (fs::read(sample(format, name)).unwrap(), tempfile::NamedTempFile::new().unwrap());
    bytes[offset] ^= 1;
    fs::write(&file, bytes).unwrap();
    let outcome = by_example("check", format, file.path()).arg("--json").assert();
    (outcome.get_output().status.code(), outcome.json()["findings"][0].clone())
}

/// The figures are those that ImageMagick's `identify` gives.
#[test]
fn png() {
    for (name, width, height, depth, colours, interlace) in [
        ("truecolour.png", 5, 3, 8, "truecolour", "none"),
        ("indexed.png", 9, 2, 8, "indexed", "none"),
        ("interlaced-grey.png", 7, 7, 16, "greyscale", "adam7"),
    ] {
        assert_eq!(
            value("png", name)["chunks"][0]["data"]["header"],
            json!({ "width": width, "height": height, "bit_depth": depth, "colour_type": colours, "interlace": interlace })
        );
    }
    let (code, finding) = damaged("png", "indexed.png", 19);
    assert_eq!(
        (code, &finding["rule"], &finding["offset"]),
        (Some(1), &json!("crc-matches"), &json!(29))
    );
    assert_eq!(finding["path"], "chunks[0].crc");
}

#[test]
fn git_pack_index() {
    let format = "git-pack-index";
    assert_eq!(value(format, "empty.idx")["names"], json!([]));
    for name in ["small.idx", "large.idx"] {
        let index = value(format, name);
        let objects = index["names"].as_array().unwrap().iter().enumerate().map(|(at, name)| {
            let stored = index["offsets"][at].as_u64().unwrap() as usize;
            let offset = stored
                .checked_sub(1 << 31)
                .map_or(&index["offsets"][at], |it| &index["large_offsets"][it]);
            format!(
                "{offset} {} ({:08x})\n",
                name.as_str().unwrap(),
                index["crcs"][at].as_u64().unwrap()
            )
        });
        assert_eq!(
            objects.collect::<String>(),
            fs::read_to_string(sample(format, "objects.txt")).unwrap()
        );
        assert_eq!(index["large_offsets"] == json!([]), name == "small.idx");
    }
    assert_eq!(damaged(format, "small.idx", 7).0, Some(3));
    assert_eq!(damaged(format, "small.idx", 8 + 1024).1["rule"], "names-match-fanout");
    assert_eq!(damaged(format, "small.idx", 8 + 1024 + 19).1["rule"], "checksum-matches");
}
