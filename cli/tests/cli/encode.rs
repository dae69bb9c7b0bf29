use std::path::Path;

use assert_cmd::assert::Assert;
use serde_json::{Value, json};

use crate::{Printed, SEGMENT, all_samples, files_in, sample, segspec};

fn encode(value: &Value, out: &Path) -> Assert {
    segspec("encode", "-").arg("--out").arg(out).write_stdin(value.to_string()).assert()
}

fn dump(path: impl AsRef<Path>) -> Value {
    segspec("dump", path).assert().code(0).json()
}

fn live_docs_in_force(segment: &Path) -> Option<String> {
    let manifest = std::fs::read(segment.join("../../manifest.json")).unwrap();
    let manifest: Value = serde_json::from_slice(&manifest).unwrap();
    let is_own = |entry: &&Value| {
        segment.ends_with(format!("seg_{:06}", entry["segment_generation"].as_u64().unwrap()))
    };
    let entry = manifest["segments"].as_array().unwrap().iter().find(is_own)?;
    Some(format!("live_{:06}.bin", entry["live_docs_generation"].as_u64()?))
}

#[test]
fn dump_then_encode_reproduces_every_segment() {
    let segments = all_samples()
        .into_iter()
        .flat_map(|it| it.join("index/segments").read_dir().into_iter().flatten());
    let segments: Vec<_> = segments.map(|entry| entry.unwrap().path()).collect();
    assert_eq!(segments.len(), 16);
    for segment in segments {
        let (out, mut expected) = (tempfile::tempdir().unwrap(), files_in(&segment));
        encode(&dump(&segment), out.path()).code(0);
        let in_force = live_docs_in_force(&segment);
        expected.retain(|name, _| !name.starts_with("live_") || Some(name) == in_force.as_ref());
        assert!(files_in(out.path()) == expected, "{segment:?}");
    }
}

#[test]
fn and_an_index_and_each_kind_of_file() {
    let (index, out) = (sample("deletes"), tempfile::tempdir().unwrap());
    let mut expected = files_in(&index);
    encode(&dump(&index), &out.path().join("index")).code(0);
    expected.remove("segments/seg_000001/live_000001.bin");
    assert_eq!(files_in(out.path().join("index")), expected);

    for (number, name) in expected
        .keys()
        .enumerate()
        .filter(|(_, name)| !name.contains('/') || name.starts_with(SEGMENT))
    {
        let is_pair = name.ends_with("terms.bin") || name.ends_with("postings.bin");
        let copy =
            out.path().join(number.to_string()).join(if is_pair { name } else { "any-name" });
        encode(&dump(index.join(name)), &copy).code(0);
        assert_eq!(std::fs::read(copy).unwrap(), expected[name], "{name}");
    }
}

#[test]
fn after_an_edit_every_derived_number_is_right() {
    let (mut index, out) = (dump(sample("two-documents")), tempfile::tempdir().unwrap());
    index["schema"]["fields"]["body"]["boost"] = json!(2.5);
    let data = &mut index["segments"][0]["data"];
    data["stored"].as_array_mut().unwrap().push(json!({ "body": "new" }));
    data["norms"][0]["lengths"].as_array_mut().unwrap().push(json!(0));
    data["terms"][0]["term"] = json!("a much longer term");
    encode(&index, out.path()).code(0);
    assert_eq!(
        segspec("check", out.path()).arg("--json").assert().code(0).json()["counts"]["documents"],
        3
    );
}

#[test]
fn a_bad_value_is_refused_with_its_path_and_nothing_is_written() {
    let (sound, folder) =
        (dump(sample("two-documents").join(SEGMENT)), tempfile::tempdir().unwrap());
    for (key, value, says) in [
        ("doc_id", json!(9), "doc-id-in-segment"),
        ("doc_id", json!(-1), "expected an integer from 0"),
        ("weight", json!(1), "unknown field `weight`"),
    ] {
        let mut segment = sound.clone();
        segment["data"]["terms"][2]["postings"][0][key] = value;
        let printed = encode(&segment, &folder.path().join("out")).code(1).err();
        assert!(
            printed.contains(says) && printed.contains(&format!("data.terms[2].postings[0].{key}")),
            "{printed}"
        );
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn nothing_is_overwritten() {
    let (index, segment) = (crate::copy_of("two-documents"), dump(sample("unicode").join(SEGMENT)));
    encode(&segment, &index.path().join(SEGMENT)).code(2);
    encode(&segment["data"]["stored"], &index.path().join(SEGMENT).join("stored.bin")).code(2);
    assert_eq!(files_in(index.path()), files_in(sample("two-documents")));
}

#[test]
fn a_key_that_occurs_twice_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = segspec("encode", "-");
    command.arg("--out").arg(folder.path().join("stored.bin"));
    let printed = command.write_stdin(r#"[{}, {"a": "1", "a": "2"}]"#).assert().code(1).err();
    assert!(printed.contains("[1]") && printed.contains("duplicate key"), "{printed}");
}
