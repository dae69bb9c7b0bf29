//! What lies in an index's folder without being part of its commit.

use std::collections::BTreeMap;
use std::path::Path;

use segspec_runtime::Finding;

use crate::{names, raw};

/// The names in `folder`, sorted. One that cannot be listed has none.
fn listing(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut names: Vec<_> =
        entries.map(|it| it.file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    names
}

/// The generations of all segment folders, committed or not.
pub fn segment_generations(index: &Path) -> Vec<u64> {
    let folders = listing(&index.join(names::SEGMENTS));
    folders.iter().filter_map(|name| names::generation(name, names::segment)).collect()
}

/// A note for each file and folder that `manifest` does not lead to.
pub fn notes(index: &Path, manifest: &raw::Manifest) -> Vec<Finding> {
    let mut paths = listing(index);
    paths
        .retain(|name| ![names::SCHEMA, names::MANIFEST, names::SEGMENTS].contains(&name.as_str()));
    let committed: BTreeMap<String, Option<String>> = (manifest.segments.iter())
        .map(|it| {
            (names::segment(it.segment_generation), it.live_docs_generation.map(names::live_docs))
        })
        .collect();
    for segment in listing(&index.join(names::SEGMENTS)) {
        let path = format!("{}/{segment}", names::SEGMENTS);
        let Some(live_docs) = committed.get(&segment) else {
            paths.push(path);
            continue;
        };
        let is_named = |name: &String| {
            name == names::SEGMENT_META
                || names::DATA_FILES.contains(&name.as_str())
                || live_docs.as_ref() == Some(name)
        };
        let others = listing(&index.join(&path)).into_iter().filter(|name| !is_named(name));
        paths.extend(others.map(|name| format!("{path}/{name}")));
    }
    let note = |path: String| {
        Finding::new(&raw::rules::UNREFERENCED_FILE, &path, describe(names::file_name(&path)))
    };
    paths.into_iter().map(note).collect()
}

fn describe(name: &str) -> &'static str {
    if name == names::LOCK {
        "a writer is open, or one crashed"
    } else if name.starts_with(".tmp-") || name.ends_with(".tmp") {
        "a write that has not finished"
    } else if names::generation(name, names::segment).is_some() {
        "a segment that the manifest does not name"
    } else if names::generation(name, names::live_docs).is_some() {
        "a live-docs file that the manifest does not name"
    } else {
        "no part of an index has this name"
    }
}
