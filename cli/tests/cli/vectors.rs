use std::fs;
use std::path::Path;

use assert_cmd::assert::Assert;

use crate::{Printed, files_in, segspec};

/// Derives into `folder/out`, from a spec of one type that holds `x` to `condition`.
fn vectors(folder: &Path, type_name: &str, condition: &str) -> Assert {
    let spec = format!(
        "format: t\ntypes:\n  {type_name}:\n    fields: [x: uvarint]\n    \
         rules: {{ r: {{ require: {condition}, doc: A rule. }} }}\n"
    );
    fs::write(folder.join("t.yaml"), spec).unwrap();
    segspec("vectors", folder.join("t.yaml")).arg("--out").arg(folder.join("out")).assert()
}

#[test]
fn a_second_run_replaces_the_set_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    vectors(folder.path(), "Old", "x < 9").code(0);
    fs::write(folder.path().join("out/mine.json"), "{}").unwrap();
    vectors(folder.path(), "New", "x < 9").code(0);
    let names: Vec<_> = files_in(folder.path().join("out")).into_keys().collect();
    assert_eq!(
        names,
        ["SHA256SUMS", "VERSION", "mine.json", "new.json", "schema/vectors.schema.json"]
    );
}

#[test]
fn other_files_are_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("out")).unwrap();
    fs::write(folder.path().join("out/VERSION"), "mine").unwrap();
    assert!(vectors(folder.path(), "Row", "x < 9").code(2).err().contains("VERSION"));
    assert_eq!(files_in(folder.path().join("out")), [("VERSION".into(), "mine".into())].into());
}

#[test]
fn a_type_with_no_valid_vector_is_refused() {
    let printed = vectors(tempfile::tempdir().unwrap().path(), "Row", "x != x").code(2).err();
    assert!(printed.contains("no valid value of `Row`"), "{printed}");
}
