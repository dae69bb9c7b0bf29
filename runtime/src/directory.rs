//! Files on disk.

use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use elsa::sync::FrozenMap;

use crate::mapping::Mapping;
use crate::{Files, Source, Unreadable};

/// Below this size, reading a file is cheaper than mapping it.
const SMALLEST_MAPPED: u64 = 16 << 10;

enum Contents {
    Read(Vec<u8>),
    Mapped(Mapping),
    /// A range of the file with this name.
    Part(String, Range<u64>),
}

/// A folder on disk. Each file is opened when it is first asked for, and only for reading.
pub struct Directory {
    root: PathBuf,
    maps_files: bool,
    opened: FrozenMap<String, Box<Contents>>,
}

impl Directory {
    /// Reads files into memory, so that no other process can change them under this one.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), maps_files: false, opened: FrozenMap::new() }
    }

    /// Maps large files, which is faster and takes no heap. It is meant for commands.
    ///
    /// If another process cuts a mapped file short, this one says so and exits with code 2.
    /// Call [`Directory::confirm_unchanged`] before trusting what was read.
    pub fn mapped(root: impl Into<PathBuf>) -> Self {
        Self { maps_files: true, ..Self::new(root) }
    }

    /// The folder's path.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A copy of every file in the folder, and in those inside it.
    pub fn read_all(&self) -> io::Result<Files> {
        let mut files = Files::new();
        for entry in walkdir::WalkDir::new(&self.root).min_depth(1) {
            let entry = entry?;
            let parts =
                entry.path().iter().skip(self.root.iter().count()).map(|it| it.to_string_lossy());
            if entry.file_type().is_file() {
                files.insert(parts.collect::<Vec<_>>().join("/"), fs::read(entry.path())?);
            }
        }
        Ok(files)
    }

    /// Makes `path` stand for a `range` of the file `whole`, or for as much of it as that has.
    pub fn add_part(&self, path: &str, whole: &str, range: Range<u64>) {
        self.opened.insert(path.to_owned(), Box::new(Contents::Part(whole.to_owned(), range)));
    }

    /// Whether the file at `path` has been read.
    pub fn has_opened(&self, path: &str) -> bool {
        self.opened.get(path).is_some()
    }

    /// The paths of the files that have been read.
    pub fn opened(&self) -> Vec<String> {
        self.opened.keys_cloned()
    }

    /// Checks that each mapped file has kept its size. A cut within a file's last page raises
    /// no signal: the bytes that were lost just read as zeros.
    pub fn confirm_unchanged(&self) -> Result<(), Unreadable> {
        for file in self.opened.keys_cloned() {
            if let Some(Contents::Mapped(mapping)) = self.opened.get(&file)
                && let Ok(metadata) = fs::metadata(self.root.join(&file))
                && metadata.len() != mapping.bytes().len() as u64
            {
                let error = io::Error::other("its size changed while it was being read");
                return Err(Unreadable { file, error });
            }
        }
        Ok(())
    }

    fn open(&self, path: &Path) -> io::Result<Contents> {
        // Opening a pipe would wait for a writer, and a device may never end.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut file = File::open(path)?;
        if self.maps_files && metadata.len() >= SMALLEST_MAPPED {
            return Mapping::new(&file, path).map(Contents::Mapped);
        }
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(usize::try_from(metadata.len()).unwrap_or(usize::MAX))?;
        file.by_ref().take(metadata.len()).read_to_end(&mut bytes)?;
        if (bytes.len() as u64) < metadata.len() {
            return Err(io::Error::other("it shrank while it was being read"));
        }
        Ok(Contents::Read(bytes))
    }
}

impl Source for Directory {
    fn read(&self, path: &str) -> io::Result<&[u8]> {
        let contents = match self.opened.get(path) {
            Some(contents) => contents,
            None => {
                let contents = self.open(&self.root.join(path))?;
                self.opened.insert(path.to_owned(), Box::new(contents))
            }
        };
        Ok(match contents {
            Contents::Read(bytes) => bytes,
            Contents::Mapped(mapping) => mapping.bytes(),
            Contents::Part(whole, range) => {
                let whole = self.read(whole)?;
                let end = range.end.min(whole.len() as u64);
                &whole[range.start.min(end) as usize..end as usize]
            }
        })
    }
}
