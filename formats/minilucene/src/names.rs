//! The names in an index's folder.

pub const SCHEMA: &str = "schema.json";
pub const MANIFEST: &str = "manifest.json";
pub const SEGMENTS: &str = "segments";
pub const SEGMENT_META: &str = "segment.json";
pub const TERMS: &str = "terms.bin";
pub const POSTINGS: &str = "postings.bin";
pub const STORED: &str = "stored.bin";
pub const NORMS: &str = "norms.bin";
pub const DATA_FILES: [&str; 4] = [TERMS, POSTINGS, STORED, NORMS];
pub const SCHEMA_DRAFT: &str = "schema.tmp";
pub const MANIFEST_DRAFT: &str = "manifest.tmp";
pub const LOCK: &str = ".writer.lock";

pub fn segment(generation: u64) -> String {
    format!("seg_{generation:06}")
}

/// The path of a segment's folder in its index.
pub fn segment_path(generation: u64) -> String {
    format!("{SEGMENTS}/{}", segment(generation))
}

pub fn live_docs(generation: u64) -> String {
    format!("live_{generation:06}.bin")
}

/// The generation for which `name_of` gives `name`.
pub fn generation(name: &str, name_of: fn(u64) -> String) -> Option<u64> {
    let digits = name.trim_matches(|c: char| !c.is_ascii_digit());
    digits.parse().ok().filter(|&generation| name_of(generation) == name)
}

/// The last part of a path in an index.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
