//! The folder of vectors that ports load.

use segspec_language::Spec;
use segspec_runtime::{Files, functions};

use crate::{Vector, VectorFile};

/// The JSON Schema of a file of vectors.
pub const SCHEMA: &str = include_str!("vectors.schema.json");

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
    files.insert("schema/vectors.schema.json".to_owned(), SCHEMA.into());
    files.insert("VERSION".to_owned(), format!("{}\n", spec.version).into_bytes());
    let sums =
        files.iter().map(|(name, contents)| format!("{}  {name}\n", functions::sha256(contents)));
    files.insert("SHA256SUMS".to_owned(), sums.collect::<String>().into_bytes());
    files
}
