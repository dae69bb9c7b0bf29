//! The steps by which a writer changes a disk.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// One change to a disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiskStep<'a> {
    /// Makes a folder, which must not exist.
    CreateFolder(&'a Path),
    /// Makes a file, which must not exist, with these contents. If it fails, it leaves none.
    CreateFile(&'a Path, &'a [u8]),
    /// Makes a file's contents last.
    SyncFile(&'a Path),
    /// Makes the names in a folder last.
    SyncFolder(&'a Path),
    /// Gives the first path the second, replacing a file that is there.
    Rename(&'a Path, &'a Path),
    /// Removes a file, or a folder that is empty.
    Remove(&'a Path),
}

/// Carries out the steps of a writer. Tests put one in that fails, or that loses power.
pub trait Disk: Send + Sync {
    /// Carries out `step`.
    fn run(&self, step: DiskStep<'_>) -> io::Result<()>;
}

/// The file system.
#[derive(Clone, Copy, Debug)]
pub struct RealDisk;

impl Disk for RealDisk {
    fn run(&self, step: DiskStep<'_>) -> io::Result<()> {
        match step {
            DiskStep::CreateFolder(path) => fs::create_dir(path),
            DiskStep::CreateFile(path, contents) => {
                let written = File::create_new(path)?.write_all(contents);
                written.inspect_err(|_| drop(fs::remove_file(path)))
            }
            DiskStep::SyncFile(path) => File::options().write(true).open(path)?.sync_all(),
            // Windows has no way to do this, and journals its folders.
            DiskStep::SyncFolder(_) if cfg!(windows) => Ok(()),
            DiskStep::SyncFolder(path) => File::open(path)?.sync_all(),
            DiskStep::Rename(from, to) => fs::rename(from, to),
            DiskStep::Remove(path) if path.is_dir() => fs::remove_dir(path),
            DiskStep::Remove(path) => fs::remove_file(path),
        }
    }
}

impl<'a> DiskStep<'a> {
    /// The step as a verb and its object, for an error.
    pub(super) fn describe(self) -> (&'static str, &'a Path) {
        match self {
            Self::CreateFolder(path) => ("create", path),
            Self::CreateFile(path, _) => ("write", path),
            Self::SyncFile(path) | Self::SyncFolder(path) => ("sync", path),
            Self::Rename(path, _) => ("rename", path),
            Self::Remove(path) => ("remove", path),
        }
    }
}
