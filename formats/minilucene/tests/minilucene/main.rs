//! MiniLucene V1 against what its reference implementation wrote.

mod allocations;
mod damage;
mod publication;
mod reading;
mod samples;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use segspec_language::Spec;
use segspec_language::interpret::{Reader, Reading};
use segspec_minilucene::raw;
use segspec_runtime::Files;

static SPEC: LazyLock<Spec> = LazyLock::new(|| Spec::load("v1.yaml", raw::SPEC).unwrap());

fn samples_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../samples")
}

fn sample(name: &str) -> PathBuf {
    samples_folder().join("minilucene").join(name).join("index")
}

fn all_samples() -> Vec<PathBuf> {
    let folders = samples_folder().join("minilucene").read_dir().unwrap();
    let indexes: Vec<_> = folders.map(|entry| entry.unwrap().path().join("index")).collect();
    assert_eq!(indexes.len(), 8);
    indexes
}

fn read_folder(folder: &Path) -> Files {
    segspec_runtime::Directory::new(folder).read_all().unwrap()
}

fn write_folder(files: &Files) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }
    folder
}

fn interpret(type_name: &str, files: &Files) -> Reading {
    Reader::new(&SPEC).read_files(SPEC.type_named(type_name).unwrap(), &[], files)
}
