//! What a path holds: an index, a segment or one file.

use std::path::{Path, PathBuf};

use segspec_runtime::{Codec, Directory, Source};

use crate::{Error, names, raw};

/// A part of an index that can be read by itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    /// An index's folder.
    Index,
    /// A segment's folder.
    Segment,
    /// The four data files in a folder, without `segment.json`.
    Data,
    /// The file with this name.
    File(String),
}

/// A part of an index, and where it lies.
#[derive(Clone, Debug)]
pub struct Target {
    /// The folder that is the part, or holds it. Findings name files from here.
    pub folder: PathBuf,
    /// What it is.
    pub part: Part,
}

impl Target {
    /// Tells from the names at `path` what it holds.
    pub fn recognize(path: &Path) -> Result<Self, Error> {
        let unrecognized = |reason| Err(Error::Unrecognized { path: path.to_owned(), reason });
        if !path.metadata().map_err(Error::io("read", path))?.is_dir() {
            let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
            let is_metadata = [names::SCHEMA, names::MANIFEST, names::SEGMENT_META].contains(&name);
            if !is_metadata
                && !names::DATA_FILES.contains(&name)
                && names::generation(name, names::live_docs).is_none()
            {
                return unrecognized("no file of an index has this name");
            }
            let folder =
                path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
            return Ok(Self { folder: folder.to_owned(), part: Part::File(name.to_owned()) });
        }
        path.read_dir().map_err(Error::io("read", path))?;
        let has = |name: &str| path.join(name).symlink_metadata().is_ok();
        let is_index = match [names::MANIFEST, names::SCHEMA, names::SEGMENTS].map(has) {
            // Many other things have one of these names.
            [true, false, false] => mentions(path, names::MANIFEST, "schema_fingerprint"),
            [false, true, false] => mentions(path, names::SCHEMA, "fingerprint"),
            [manifest, schema, _] => manifest || schema,
        };
        let part = if is_index {
            Part::Index
        } else if has(names::SEGMENT_META) || names::DATA_FILES.into_iter().any(has) {
            Part::Segment
        } else {
            return unrecognized("it has no index's manifest.json and no segment's files");
        };
        Ok(Self { folder: path.to_owned(), part })
    }

    /// The four data files in `folder`.
    pub fn data_only(folder: &Path) -> Result<Self, Error> {
        folder.read_dir().map_err(Error::io("read", folder))?;
        if !names::DATA_FILES.iter().any(|name| folder.join(name).exists()) {
            return Err(Error::Unrecognized {
                path: folder.to_owned(),
                reason: "it has none of the four data files",
            });
        }
        Ok(Self { folder: folder.to_owned(), part: Part::Data })
    }

    /// The number in the folder's name, if that is a segment's.
    pub(crate) fn generation(&self) -> Option<u64> {
        let folder = self.folder.canonicalize().ok()?;
        names::generation(folder.file_name()?.to_str()?, names::segment)
    }

    /// The index around a segment's folder, and that folder's path in it, if the index's commit
    /// can be read and names the segment.
    pub(crate) fn enclosing_index(&self) -> Option<(PathBuf, String)> {
        let (root, entry) = self.manifest_entry()?;
        Some((root, names::segment_path(entry.segment_generation) + "/"))
    }

    /// The number of the live-docs file in force, if this is a committed segment that has one.
    pub(crate) fn live_docs_generation(&self) -> Option<u64> {
        (self.part == Part::Segment).then(|| self.manifest_entry())??.1.live_docs_generation
    }

    fn manifest_entry(&self) -> Option<(PathBuf, raw::SegmentEntry)> {
        let (generation, folder) = (self.generation()?, self.folder.canonicalize().ok()?);
        let root = folder.parent().filter(|parent| parent.ends_with(names::SEGMENTS))?.parent()?;
        let index = Directory::new(root);
        let schema = raw::Schema::decode(index.read(names::SCHEMA).ok()?, &()).ok()?;
        let params = raw::ManifestParams { fields: Some(schema.fields) };
        let manifest = raw::Manifest::decode(index.read(names::MANIFEST).ok()?, &params).ok()?;
        let entry = manifest.segments.into_iter().find(|it| it.segment_generation == generation)?;
        Some((root.to_owned(), entry))
    }
}

/// Whether the small file `name` in `folder` has `word` in it.
fn mentions(folder: &Path, name: &str, word: &str) -> bool {
    let directory = Directory::new(folder);
    let is_small = folder.join(name).metadata().is_ok_and(|it| it.len() < 1 << 24);
    is_small && directory.read(name).is_ok_and(|text| String::from_utf8_lossy(text).contains(word))
}
