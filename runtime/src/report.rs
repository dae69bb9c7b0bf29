//! Gathers findings from many files, going on after a fault.

use std::io;
use std::sync::{Mutex, PoisonError};

use crate::{
    Depth, Error, Fault, Finding, Folder, Fork, Level, Parsed, Pool, Step, read, rule, threads,
};

/// The size from which checksumming a file takes longer than handing it to a thread.
const WORTH_A_THREAD: usize = 1 << 18;

/// The name of a file, and a check that reads all of it.
pub type Aside<'c> = (&'c str, &'c (dyn Fn(&mut Report) + Sync));

/// The verdict on what was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// No rule is broken.
    Sound,
    /// A rule is broken.
    Damaged,
    /// Sound as far as it was read, but part is in an unknown format or version.
    Unsupported,
}

/// A file that exists but could not be read.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {file}: {error}")]
pub struct Unreadable {
    /// The file's path.
    pub file: String,
    /// What went wrong.
    pub error: io::Error,
}

/// All that was found in a folder: at most one finding for each file's structure, and one for
/// each rule between files.
#[derive(Debug, Default)]
pub struct Report {
    /// The broken rules, in field order.
    pub findings: Vec<Finding>,
    /// The broken rules of level `note`.
    pub notes: Vec<Finding>,
    /// The files about which nothing can be said.
    pub unreadable: Vec<Unreadable>,
    /// Set by an unknown version: the rest of that folder cannot be judged.
    halted: bool,
}

impl Report {
    /// The verdict on the files that could be read.
    pub fn status(&self) -> Status {
        if self.findings.iter().any(|finding| finding.rule.level != Level::Unsupported) {
            Status::Damaged
        } else if self.findings.is_empty() {
            Status::Sound
        } else {
            Status::Unsupported
        }
    }

    /// The first thing that went wrong, if anything did.
    pub fn into_result(self) -> Result<(), Error> {
        let unreadable = self.unreadable.into_iter().map(Error::from);
        unreadable.chain(self.findings.into_iter().map(Error::from)).next().map_or(Ok(()), Err)
    }

    /// Records a finding or a note.
    pub fn add(&mut self, finding: Finding) {
        self.halted |= finding.rule.level == Level::Unsupported;
        if finding.rule.level == Level::Note {
            self.notes.push(finding);
        } else if !self.knows_missing(&finding) {
            self.findings.push(finding);
        }
    }

    /// Records `error`, unless that has been done.
    pub fn add_once(&mut self, error: Error) {
        match error {
            Error::Invalid(finding) if self.findings.contains(&finding) => {}
            Error::Invalid(finding) => self.add(*finding),
            Error::Unreadable(unreadable) => self.add_unreadable(unreadable),
        }
    }

    /// Several rules may ask for a file that is missing. One finding says it.
    fn knows_missing(&self, new: &Finding) -> bool {
        let is_missing = |finding: &Finding| finding.rule.id == rule::MISSING_FILE.id;
        is_missing(new) && self.findings.iter().any(|old| is_missing(old) && old.file == new.file)
    }

    /// Adds all of a report on another folder.
    pub fn append(&mut self, mut other: Self) {
        self.findings.append(&mut other.findings);
        self.notes.append(&mut other.notes);
        self.unreadable.append(&mut other.unreadable);
    }

    fn contents<'a>(&mut self, folder: &Folder<'a>, name: &str, depth: Depth) -> Option<&'a [u8]> {
        let file = folder.path(name);
        if self.halted || folder.source.depth(&file) < depth {
            return None;
        }
        let error = match folder.source.read(&file) {
            Ok(contents) => return Some(contents),
            Err(error) => error,
        };
        if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) {
            self.add(Finding::new(&rule::MISSING_FILE, file, "the file does not exist"));
        } else {
            self.add_unreadable(Unreadable { file, error });
        }
        None
    }

    /// The contents of a file, for its length or checksum.
    pub fn bytes<'a>(&mut self, folder: &Folder<'a>, name: &str) -> Option<&'a [u8]> {
        self.contents(folder, name, Depth::Checksum)
    }

    /// A file that slices point into.
    pub fn pool<'a>(&mut self, folder: &Folder<'a>, name: &'a str) -> Option<Pool<'a>> {
        Some(Pool { name, bytes: self.contents(folder, name, Depth::Full)? })
    }

    /// Runs `parser` over all of a file.
    pub fn file<'a, T>(
        &mut self,
        folder: &Folder<'a>,
        name: &str,
        parser: impl FnOnce(&'a [u8]) -> Parsed<'a, T>,
    ) -> Option<T> {
        let contents = self.contents(folder, name, Depth::Full)?;
        let outcome = read::whole(contents, parser);
        outcome.map_err(|fault| self.add(placed(fault, folder, name, contents))).ok()
    }

    /// Records the outcome of a rule between files, against the file `name` and the field at `path`.
    pub fn check(
        &mut self,
        folder: &Folder<'_>,
        name: &str,
        path: &[&str],
        outcome: Result<(), Fault>,
    ) {
        if let (Err(fault), false) = (outcome, self.halted) {
            let path = path.iter().map(|field| Step::field(field)).collect();
            self.add(Finding {
                path,
                offset: 0,
                has_offset: false,
                ..placed(fault, folder, name, &[])
            });
        }
    }

    /// Runs `read` for the field `name`, which stands for a file.
    pub fn member<T>(&mut self, name: &str, read: impl FnOnce(&mut Self) -> T) -> T {
        self.annotating(read, |finding| finding.path.prepend(Step::field(name)))
    }

    /// Runs `read` for the field `name`, which stands for several files.
    pub fn group<T>(&mut self, name: &str, read: impl FnOnce(&mut Self) -> T) -> T {
        self.annotating(read, |finding| finding.outer_path.prepend(Step::field(name)))
    }

    fn annotating<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> T,
        annotate: impl Fn(&mut Finding),
    ) -> T {
        let (findings, notes) = (self.findings.len(), self.notes.len());
        let value = read(self);
        self.findings[findings..].iter_mut().chain(&mut self.notes[notes..]).for_each(annotate);
        value
    }

    /// Runs `read` for the folder at `index` of a list. An unknown version there stops no other.
    pub fn item<T>(&mut self, index: usize, read: impl FnOnce(&mut Self) -> T) -> T {
        let mut own = Self { halted: self.halted, ..Self::default() };
        let value = own.annotating(read, |finding| finding.outer_path.prepend(Step::Item(index)));
        self.append(own);
        value
    }

    /// Runs `read` for the folder of each of `entries`, on all cores. Findings keep their order.
    pub fn each<E: Sync, O: Fork, T: Send>(
        &mut self,
        entries: &[E],
        observer: &mut O,
        read: impl Fn(&mut Self, &E, &mut O) -> Option<T> + Sync,
    ) -> Option<Vec<T>> {
        let (halted, mut forks) =
            (self.halted, entries.iter().map(|_| observer.fork()).collect::<Vec<_>>());
        let read_one = |(index, (entry, fork)): (usize, (&E, &mut O))| {
            let mut own = Self { halted, ..Self::default() };
            (own.item(index, |report| read(report, entry, fork)), own)
        };
        let jobs = entries.iter().zip(&mut forks).enumerate().collect();
        let (values, reports): (Vec<_>, Vec<_>) = threads::map(jobs, read_one).into_iter().unzip();
        reports.into_iter().for_each(|report| self.append(report));
        forks.into_iter().for_each(|fork| observer.join(fork));
        values.into_iter().collect()
    }

    /// Runs `checks` and then `next`, or reports as if it had. Each check comes with the file that
    /// it reads whole, and goes to another thread if that is large.
    pub fn beside<T>(
        &mut self,
        folder: &Folder<'_>,
        checks: &[Aside<'_>],
        next: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let is_large = |(name, _): &Aside<'_>| {
            folder.source.depth(&folder.path(name)) > Depth::Skip
                && folder.read(name).is_ok_and(|it| it.len() >= WORTH_A_THREAD)
        };
        if self.halted || !checks.iter().any(is_large) {
            checks.iter().for_each(|(_, check)| check(self));
            return next(self);
        }
        let (mut reports, mut last): (Vec<Self>, _) =
            (checks.iter().map(|_| Self::default()).collect(), Self::default());
        // This thread keeps a core to itself for `next`, which cannot be shared, and helps afterwards.
        let waiting = Mutex::new(checks.iter().zip(&mut reports));
        let take_one = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || std::iter::from_fn(take_one).for_each(|((_, check), report)| check(report));
        let value = threads::helped(checks.len(), work, || {
            let value = next(&mut last);
            work();
            value
        });
        for report in reports.into_iter().chain([last]) {
            report.findings.into_iter().chain(report.notes).for_each(|finding| self.add(finding));
            report.unreadable.into_iter().for_each(|unreadable| self.add_unreadable(unreadable));
        }
        value
    }

    fn add_unreadable(&mut self, unreadable: Unreadable) {
        if self.unreadable.iter().all(|known| known.file != unreadable.file) {
            self.unreadable.push(unreadable);
        }
    }
}

fn placed(fault: Fault, folder: &Folder<'_>, name: &str, contents: &[u8]) -> Finding {
    let mut finding = fault.in_file(name, contents).locate(contents);
    finding.file = folder.path(&finding.file);
    finding
}
