//! Finds the index that a path means.

use std::path::{Path, PathBuf};

use segspec_runtime::Codec;

use crate::names::{self, Name};
use crate::raw;

/// An index, or one file of it.
#[derive(Clone, Debug)]
pub struct Target {
    /// The folder of the index.
    pub folder: PathBuf,
    /// The one file that is meant. One in a compound file is named as in `_0.cfs/_0.fnm`.
    pub file: Option<String>,
}

impl Target {
    /// What `path` is of a Lucene index, going by names. A shard's folder means its `index`.
    pub fn recognize(path: &Path) -> Option<Self> {
        if path.is_dir() {
            let folder =
                [path.to_owned(), path.join("index")].into_iter().find(|it| is_index(it))?;
            return Some(Self { folder, file: None });
        }
        let (name, parent) = (path.file_name()?.to_str()?, path.parent()?);
        if names::commit_generation(name).is_none() && Name::parse(name).is_none() {
            return None;
        }
        let (file, folder) = match parent.is_file() {
            true => (format!("{}/{name}", parent.file_name()?.to_str()?), parent.parent()?),
            false => (name.to_owned(), parent),
        };
        let folder = if folder == Path::new("") { Path::new(".") } else { folder };
        Some(Self { folder: folder.to_owned(), file: Some(file) })
    }

    /// The type of the spec that describes the one file, as far as any does.
    pub fn type_name(&self) -> Option<&'static str> {
        let Some(name) = Name::at(self.file.as_ref()?) else { return Some(raw::Commit::NAME) };
        Some(match name.extension {
            "si" => raw::SegmentInfo::NAME,
            "fnm" => raw::FieldInfos::NAME,
            "cfe" => raw::CompoundEntries::NAME,
            "liv" => raw::LiveDocs::NAME,
            "fdm" => raw::StoredMeta::NAME,
            _ if name.has_header() => raw::CodecFile::NAME,
            _ => raw::SealedFile::NAME,
        })
    }

    /// Whether the file at `path` is what is meant, or lies in it.
    pub(crate) fn includes(&self, path: &str) -> bool {
        self.file.as_ref().is_none_or(|file| Path::new(path).starts_with(file))
    }
}

fn is_index(folder: &Path) -> bool {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok()).any(|name| {
        names::commit_generation(&name).is_some()
            || Name::parse(&name).is_some_and(|it| it.is_decoded())
    })
}
