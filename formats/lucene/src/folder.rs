//! The files of an index, each held to its header and its checksum.

use std::collections::BTreeSet;
use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use elsa::sync::FrozenMap;
use segspec_runtime::{Codec, Directory, Error, Finding, Report, Rule, Source, Unreadable, rule};

use crate::input::{Input, Outcome, read};
use crate::names;
use crate::raw::{self, rules};
use crate::survey::{Interest, Recorder};

/// The bytes of a file's footer and checksum.
pub const SEAL: usize = 16;

/// A disk's smallest sector. So many zeros in a damaged file are worth a mention.
const SECTOR: usize = 512;

/// What is known of a file.
pub struct File {
    pub path: Arc<str>,
    pub survey: Option<Arc<Recorder>>,
    /// What that takes down of this file.
    pub interest: Option<Interest>,
    checksum: OnceLock<Outcome<()>>,
    /// Whether a walk knows its format.
    is_claimed: AtomicBool,
}

impl File {
    pub fn claim(&self) {
        self.is_claimed.store(true, Ordering::Relaxed);
    }

    pub fn is_claimed(&self) -> bool {
        self.is_claimed.load(Ordering::Relaxed)
    }

    /// Tells a survey which encoding the current field has here.
    pub fn note_encoding(&self, encoding: impl FnOnce() -> String) {
        if let Some(survey) = &self.survey {
            survey.note_encoding(encoding());
        }
    }
}

pub struct Folder {
    pub directory: Directory,
    /// The names that were in it when it was opened.
    pub names: BTreeSet<String>,
    pub survey: Option<Arc<Recorder>>,
    files: FrozenMap<String, Box<File>>,
}

impl Folder {
    pub fn new(directory: Directory, survey: Option<Arc<Recorder>>, report: &mut Report) -> Self {
        let names = noted(report, Self::list(&directory)).unwrap_or_default();
        Self { directory, names, survey, files: FrozenMap::new() }
    }

    pub fn file(&self, path: &str) -> &File {
        self.files.get(path).unwrap_or_else(|| {
            let (checksum, is_claimed) = Default::default();
            let (survey, interest) =
                (self.survey.clone(), self.survey.as_ref().and_then(|it| it.interest(path)));
            let file = File { path: path.into(), survey, interest, checksum, is_claimed };
            self.files.insert(path.to_owned(), Box::new(file))
        })
    }

    fn list(directory: &Directory) -> Result<BTreeSet<String>, Error> {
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

    /// Holds the file to its checksum, which is taken once, and to the segment with this `id`.
    pub fn verify(&self, path: &str, id: Option<&[u8]>) -> Result<(), Error> {
        self.checksum(path)?;
        self.identify(path, id)
    }

    pub fn checksum(&self, path: &str) -> Result<(), Error> {
        let bytes = self.read(path)?;
        let verdict = self.file(path).checksum.get_or_init(|| {
            let Err(Error::Invalid(mut finding)) = raw::SealedFile::validate(bytes, &()) else {
                return Ok(());
            };
            finding.file = path.to_owned();
            if let Some(Range { start, end }) = longest_zeros(bytes) {
                finding.message += &format!("; bytes {start} to {} are all zeros", end - 1);
            }
            Err(finding)
        });
        Ok(verdict.clone()?)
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
        let (file, bytes) = (self.file(path), self.read(path)?);
        file.claim();
        // It is one part, as far as a survey goes.
        Input::new(file, bytes).part(T::NAME, Vec::new, segspec_runtime::read::rest)?;
        T::decode(bytes, &()).map_err(|error| match error {
            Error::Invalid(finding) => Finding { file: path.to_owned(), ..*finding }.into(),
            unreadable => unreadable,
        })
    }

    /// What lies between the header and the seal of a sound file, and what `identify` makes of its
    /// codec and version.
    pub fn body<T>(
        &self,
        path: &str,
        id: Option<&[u8]>,
        identify: impl FnOnce(&str, u32) -> Option<T>,
    ) -> Result<(Input<'_>, T), Error> {
        self.verify(path, id).and_then(|()| self.unverified_body(path, identify))
    }

    pub fn unverified_body<T>(
        &self,
        path: &str,
        identify: impl FnOnce(&str, u32) -> Option<T>,
    ) -> Result<(Input<'_>, T), Error> {
        let (file, bytes) = (self.file(path), self.read(path)?);
        let mut seal = Input::new(file, bytes);
        let mut body = seal.take(bytes.len().saturating_sub(SEAL) as u64)?;
        let header = read!(body, Header)?;
        // This is for a survey. What is wrong with a seal is for the checksum to say.
        read!(seal, Seal).ok();
        let known = identify(header.codec, header.version).ok_or_else(|| self.not_decoded(path))?;
        file.claim();
        Ok((body, known))
    }

    /// Names the format of a file whose checksum holds.
    pub fn not_decoded(&self, path: &str) -> Error {
        let format = match self.header(path).ok().filter(|_| names::header_suffix(path).is_some()) {
            Some((header, _)) => format!("{} version {}", header.codec, header.version),
            None => format!("a plugin's .{} file", path.rsplit('.').next().unwrap_or_default()),
        };
        broken(&rules::NOT_DECODED, path, format)
    }
}

pub fn broken(rule: &Rule, path: &str, message: impl Into<String>) -> Error {
    Finding::new(rule, path, message).into()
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
