//! The files of an index, each held to its header and its checksum.

use std::collections::BTreeSet;
use std::io;
use std::ops::Range;

use segspec_runtime::{Codec, Directory, Error, Finding, Report, Rule, Source, Unreadable, rule};

use crate::names;
use crate::raw::{self, rules};

/// A disk's smallest sector. So many zeros in a damaged file are worth a mention.
const SECTOR: usize = 512;

pub struct Folder {
    pub directory: Directory,
    /// The names that were in it when it was opened.
    pub names: BTreeSet<String>,
}

impl Folder {
    pub fn list(directory: &Directory) -> Result<BTreeSet<String>, Error> {
        let names = directory.root().read_dir().and_then(|entries| {
            entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
        });
        let file = directory.root().display().to_string();
        names.map_err(|error| Unreadable { file, error }.into())
    }

    /// The bytes at `path`, as they are.
    pub fn read(&self, path: &str) -> Result<&[u8], Error> {
        self.directory.read(path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => {
                broken(&rule::MISSING_FILE, path, "the file does not exist")
            }
            _ => Unreadable { file: path.to_owned(), error }.into(),
        })
    }

    /// All before the footer, if the checksum holds and the file is one of the segment with this `id`.
    pub fn verify(&self, path: &str, id: Option<&[u8]>) -> Result<&[u8], Error> {
        let bytes = self.read(path)?;
        let file = raw::SealedFile::validate(bytes, &()).map_err(|error| {
            amended(error, |finding| {
                finding.file = path.to_owned();
                if let Some(Range { start, end }) = longest_zeros(bytes) {
                    finding.message += &format!("; bytes {start} to {} are all zeros", end - 1);
                }
            })
        })?;
        self.identify(path, id).map(|()| file.body)
    }

    pub fn is_sealed(&self, path: &str) -> bool {
        self.read(path).is_ok_and(|bytes| raw::SealedFile::validate(bytes, &()).is_ok())
    }

    /// The header, and its size.
    pub fn header(&self, path: &str) -> Result<(raw::Header, usize), Error> {
        let bytes = self.read(path)?;
        let (rest, header) = raw::Header::parse(bytes).map_err(|fault| {
            segspec_runtime::Fault::from(fault).in_file(path, bytes).locate(bytes)
        })?;
        Ok((header, bytes.len() - rest.len()))
    }

    /// Holds the header to the file's name and to `id`. It reads nothing else.
    pub fn identify(&self, path: &str, id: Option<&[u8]>) -> Result<(), Error> {
        let Some(suffix) = names::header_suffix(path) else { return Ok(()) };
        let (header, _) = self.header(path)?;
        if let Some(id) = id.filter(|id| *id != header.id) {
            let (found, id) = (hex::encode(&header.id), hex::encode(id));
            let message = format!("it is from the segment {found}, and not from {id}");
            return Err(broken(&rules::SEGMENT_ID, path, message));
        }
        if header.suffix != suffix {
            let message = format!("it was written with the suffix {:?}", header.suffix);
            return Err(broken(&rules::HEADER_SUFFIX, path, message));
        }
        Ok(())
    }

    /// The checksum comes first, so that a flipped bit is not taken for an unknown version.
    pub fn decode<'a, T>(&'a self, path: &str, id: Option<&[u8]>) -> Result<T::Value, Error>
    where
        T: Codec<Input<'a> = &'a [u8], Params = ()>,
    {
        self.verify(path, id)?;
        T::decode(self.read(path)?, &())
            .map_err(|error| amended(error, |it| it.file = path.to_owned()))
    }
}

pub fn broken(rule: &Rule, path: &str, message: impl Into<String>) -> Error {
    Finding::new(rule, path, message).into()
}

fn amended(mut error: Error, amend: impl FnOnce(&mut Finding)) -> Error {
    if let Error::Invalid(finding) = &mut error {
        amend(finding);
    }
    error
}

/// The value of `outcome`. What went wrong goes into `report`, once.
pub fn noted<T>(report: &mut Report, outcome: Result<T, Error>) -> Option<T> {
    outcome.map_err(|error| report.add_once(error)).ok()
}

fn longest_zeros(bytes: &[u8]) -> Option<Range<usize>> {
    let runs =
        bytes.split(|&byte| byte != 0).filter(|run| run.len() >= SECTOR.min(bytes.len()).max(1));
    let run = runs.max_by_key(|run| run.len())?;
    let start = run.as_ptr().addr() - bytes.as_ptr().addr();
    Some(start..start + run.len())
}
