//! Against indexes that Lucene wrote, and what its API says of them.

mod contents;
mod damage;
mod digests;
mod flips;
mod places;
mod salvage;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use segspec_lucene::{Checked, Index, Options, Target, raw};
use segspec_runtime::Finding;
use serde_json::Value as Json;
use tempfile::TempDir;

fn samples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../samples/lucene")
}

/// The committed indexes, or those in the folder that `SEGSPEC_LUCENE_SAMPLES` names.
fn all_indexes() -> Vec<PathBuf> {
    let root = std::env::var_os("SEGSPEC_LUCENE_SAMPLES").map_or_else(samples, PathBuf::from);
    let indexes: Vec<_> =
        inside(&root).iter().flat_map(|it| inside(it)).filter(|it| it.is_dir()).collect();
    assert!(indexes.len() >= 90);
    indexes
}

fn inside(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten();
    entries.map(|it| it.unwrap().path()).collect::<BTreeSet<_>>().into_iter().collect()
}

fn expected(index: &Path) -> Json {
    serde_json::from_slice(&fs::read(format!("{}.json", index.display())).unwrap()).unwrap()
}

fn copy_of(sample: &str) -> TempDir {
    let copy = tempfile::tempdir().unwrap();
    for file in inside(&samples().join(sample)) {
        fs::copy(&file, copy.path().join(file.file_name().unwrap())).unwrap();
    }
    copy
}

fn check(folder: &Path) -> Checked {
    Index::check(&Target::recognize(folder).unwrap(), Options::default())
}

fn faults(folder: &Path) -> Vec<Finding> {
    let report = check(folder).report;
    assert!(report.unreadable.is_empty(), "{report:?}");
    report.findings.into_iter().filter(|it| it.rule != raw::rules::NOT_DECODED).collect()
}

/// Gives `bytes` the checksum that they should end in.
fn reseal(bytes: &mut [u8]) {
    let (covered, checksum) = bytes.split_at_mut(bytes.len() - 8);
    checksum.copy_from_slice(&u64::from(crc32fast::hash(covered)).to_be_bytes());
}
