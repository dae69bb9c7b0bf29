//! Finds the index that a path means.

use std::path::{Path, PathBuf};

use segspec_runtime::{Codec, Error};

use crate::folder::Folder;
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
        if !Self::is_file_name(name) {
            return None;
        }
        let (file, folder) = match parent.is_file() {
            true => (format!("{}/{name}", parent.file_name()?.to_str()?), parent.parent()?),
            false => (name.to_owned(), parent),
        };
        let folder = if folder == Path::new("") { Path::new(".") } else { folder };
        Some(Self { folder: folder.to_owned(), file: Some(file) })
    }

    /// The type of the spec that describes all of the one file, unless that is walked part by part.
    pub fn type_name(&self) -> Option<&'static str> {
        let path = self.file.as_ref()?;
        match Name::at(path) {
            Some(Name { extension: "cfs", .. }) => Some(raw::CodecFile::NAME),
            Some(name) if !name.has_header() => Some(raw::SealedFile::NAME),
            _ => whole_file_type(path).map(|it| it.name),
        }
    }

    /// Whether `path` names a file of an index, or one in a compound file, and nothing elsewhere.
    pub fn is_file_name(path: &str) -> bool {
        path.splitn(2, '/')
            .all(|name| names::commit_generation(name).is_some() || Name::parse(name).is_some())
    }

    /// Whether the file at `path` says where things lie in others, or what the index is made of.
    pub fn is_metadata(path: &str) -> bool {
        whole_file_type(path).is_some() || path.ends_with(".tmd") || path.ends_with(".dvm")
    }

    /// Whether the file at `path` is what is meant, or lies in it.
    pub(crate) fn includes(&self, path: &str) -> bool {
        self.file.as_ref().is_none_or(|file| Path::new(path).starts_with(file))
    }
}

/// Takes a path and the id of its segment.
type Check = fn(&Folder, &str, Option<&[u8]>) -> Result<(), Error>;

/// A type that fills a file.
pub(crate) struct WholeFile {
    pub name: &'static str,
    pub check: Check,
    /// Whether it is needed to open a segment, whatever formats its fields have.
    pub is_of_every_codec: bool,
}

pub(crate) fn whole_file_type(path: &str) -> Option<WholeFile> {
    fn of<T: for<'a> Codec<Input<'a> = &'a [u8], Params = ()>>(
        is_of_every_codec: bool,
    ) -> WholeFile {
        WholeFile {
            name: T::NAME,
            check: |folder, path, id| folder.decode::<T>(path, id).map(drop),
            is_of_every_codec,
        }
    }
    Some(match Name::at(path).map(|it| it.extension) {
        None => of::<raw::Commit>(true),
        Some("si") => of::<raw::SegmentInfo>(true),
        Some("fnm") => of::<raw::FieldInfos>(true),
        Some("cfe") => of::<raw::CompoundEntries>(true),
        Some("liv") => of::<raw::LiveDocs>(true),
        Some("fdm") => of::<raw::StoredMeta>(true),
        Some("tvm") => of::<raw::TermVectorsMeta>(false),
        Some("nvm") => of::<raw::NormsMeta>(false),
        Some("psm") => of::<raw::PostingsMeta>(false),
        Some("kdm") => of::<raw::PointsMeta>(false),
        Some("vemf" | "vemq" | "vemb" | "vem") => of::<raw::VectorsMeta>(false),
        Some(_) => return None,
    })
}

fn is_index(folder: &Path) -> bool {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok()).any(|name| {
        names::commit_generation(&name).is_some()
            || Name::parse(&name).is_some_and(|it| it.starts_a_segment())
    })
}
