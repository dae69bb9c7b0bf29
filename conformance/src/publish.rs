//! The folder of vectors that ports load.

use std::path::Path;

use segspec_language::Spec;
use segspec_runtime::{Files, functions};

use crate::{Vector, VectorFile};

/// The JSON Schema of a file of vectors.
pub const SCHEMA: &str = include_str!("vectors.schema.json");

const SCHEMA_FILE: &str = "schema/vectors.schema.json";
const CHECKSUMS_FILE: &str = "SHA256SUMS";

/// A file for each subject of `vectors`, the `extras`, the schema, the version and the checksums.
pub fn files(spec: &Spec, vectors: &[Vector], extras: Files) -> Files {
    let mut files = extras;
    for subject in
        vectors.iter().map(|vector| &vector.subject).collect::<std::collections::BTreeSet<_>>()
    {
        let own = vectors.iter().filter(|vector| vector.subject == *subject).cloned().collect();
        files.insert(format!("{subject}.json"), VectorFile(own).to_json().into_bytes());
    }
    // In a folder of its own, so that `*.json` is vectors only.
    files.insert(SCHEMA_FILE.to_owned(), SCHEMA.into());
    files.insert("VERSION".to_owned(), format!("{}\n", spec.version).into_bytes());
    let sums =
        files.iter().map(|(name, contents)| format!("{}  {name}\n", functions::sha256(contents)));
    files.insert(CHECKSUMS_FILE.to_owned(), sums.collect::<String>().into_bytes());
    files
}

/// The names of the files that make up the set in `folder`. There are none if it holds no set.
pub fn listed_in(folder: &Path) -> Vec<String> {
    let sums = std::fs::read_to_string(folder.join(CHECKSUMS_FILE)).unwrap_or_default();
    let listed = sums.lines().filter_map(|line| Some(line.split_once("  ")?.1));
    let names: Vec<String> = listed.chain([CHECKSUMS_FILE]).map(String::from).collect();
    if names.iter().any(|name| name == SCHEMA_FILE) { names } else { Vec::new() }
}
