//! Where the bytes of an index go.

use std::collections::{BTreeMap, BTreeSet};

/// Bytes by field and by structure.
#[derive(Debug, Default)]
pub struct Sizes {
    /// For each field, or with `None` for what they share: the bytes of each structure.
    pub bytes: BTreeMap<Option<String>, BTreeMap<&'static str, u64>>,
    /// For each field, its encodings in words.
    pub encodings: BTreeMap<String, BTreeSet<String>>,
}

impl Sizes {
    /// Puts `bytes` down to a field and a structure.
    pub fn add(&mut self, field: Option<&str>, structure: &'static str, bytes: u64) {
        if bytes > 0 {
            *self
                .bytes
                .entry(field.map(String::from))
                .or_default()
                .entry(structure)
                .or_default() += bytes;
        }
    }
}
