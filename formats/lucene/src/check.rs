//! Verifies every commit of an index, and every file that one names.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::ControlFlow;

use rayon::prelude::*;
use segspec_runtime::{Error, Report, Status, Unreadable};

use crate::folder::{Folder, broken, noted};
use crate::names::{self, Name};
use crate::raw::{self, rules};
use crate::stored::Store;
use crate::{Index, Options, Segment, Target};

impl Index {
    /// Verifies `target`, going on after each fault.
    pub fn check(target: &Target, options: Options) -> (Self, Report) {
        let (index, mut report) = Self::open(target, options);
        let commits = index.commit_files();
        let older =
            commits.iter().rev().skip(1).filter_map(|it| index.read_commit(it, &mut report));
        let mut older: Vec<Segment> = older.flat_map(|(_, segments)| segments).collect();
        // The one file that is meant may be of a segment that no commit names.
        if let Some(Name { segment, .. }) = target.file.as_deref().and_then(Name::at)
            && index.segments.iter().chain(&older).all(|it| it.name != segment)
        {
            older.push(Segment::open(&index.folder, segment, None, &mut report));
        }
        let segments: Vec<&Segment> = index.segments.iter().chain(&older).collect();

        let mut files: BTreeMap<&str, Option<&[u8]>> =
            target.file.iter().map(|it| (&**it, None)).collect();
        files.extend(
            segments
                .iter()
                .rev()
                .flat_map(|segment| segment.files.iter().map(|it| (&**it, segment.id()))),
        );
        files.retain(|path, _| target.includes(path));
        let outcomes: Vec<_> = files
            .par_iter()
            .map(|(path, id)| check_file(&index.folder, path, *id, options))
            .collect();
        for error in outcomes.into_iter().filter_map(Result::err) {
            match error {
                // There can be thousands of these, and each is new.
                Error::Invalid(finding) if finding.rule == rules::NOT_DECODED => {
                    report.add(*finding)
                }
                error => report.add_once(error),
            }
        }

        let mut seen = BTreeSet::new();
        let has_part = |it: &Segment| {
            ["fdm", "fdx", "fdt"]
                .iter()
                .any(|kind| it.path(kind).is_some_and(|it| target.includes(&it)))
        };
        let stored: Vec<_> = segments
            .iter()
            .filter(|it| !options.quick && seen.insert(&it.name) && has_part(it))
            .collect();
        let outcomes: Vec<_> =
            stored.par_iter().map(|segment| check_documents(&index.folder, segment)).collect();
        outcomes.into_iter().flat_map(|it| it.findings).for_each(|it| report.add_once(it.into()));

        report.findings.retain(|finding| target.includes(&finding.file));
        report.unreadable.extend(index.confirm_unchanged(&report).err());
        (index, report)
    }

    /// A writer deletes files once it has made a newer commit, and that is no damage.
    pub(crate) fn confirm_unchanged(&self, report: &Report) -> Result<(), Unreadable> {
        let gone = self
            .commit_files()
            .into_iter()
            .find(|it| !self.folder.directory.root().join(it).exists());
        match gone.filter(|_| report.status() == Status::Damaged) {
            Some(file) => Err(Unreadable {
                file,
                error: io::Error::other("a writer has replaced it meanwhile; try again"),
            }),
            None => self.folder.directory.confirm_unchanged(),
        }
    }
}

/// What can be said of a file by itself.
fn check_file(
    folder: &Folder,
    path: &str,
    id: Option<&[u8]>,
    options: Options,
) -> Result<(), Error> {
    let name = Name::at(path);
    match name.as_ref().map(|it| it.extension) {
        Some("si") => folder.decode::<raw::SegmentInfo>(path, id).map(drop),
        Some("fnm") => folder.decode::<raw::FieldInfos>(path, id).map(drop),
        Some("cfe") => folder.decode::<raw::CompoundEntries>(path, id).map(drop),
        Some("liv") => folder.decode::<raw::LiveDocs>(path, id).map(drop),
        Some("fdm") => folder.decode::<raw::StoredMeta>(path, id).map(drop),
        _ if options.quick || name.is_none_or(|it| it.is_decoded()) => {
            folder.verify(path, id).map(drop)
        }
        _ => folder.verify(path, id).and_then(|_| Err(not_decoded(folder, path))),
    }
}

/// Names the format of a file whose checksum holds.
pub(crate) fn not_decoded(folder: &Folder, path: &str) -> Error {
    let format = match folder.header(path).ok().filter(|_| names::header_suffix(path).is_some()) {
        Some((header, _)) => format!("{} version {}", header.codec, header.version),
        None => format!("a plugin's .{} file", path.rsplit('.').next().unwrap_or_default()),
    };
    broken(&rules::NOT_DECODED, path, format)
}

fn check_documents(folder: &Folder, segment: &Segment) -> Report {
    let mut report = Report::default();
    if let Some(store) = Store::open(folder, segment, &mut report) {
        let walked = store.walk(0..u64::MAX, &mut |outcome| match outcome {
            Ok(_) => ControlFlow::Continue(()),
            Err(loss) => ControlFlow::Break(loss.cause),
        });
        noted(&mut report, walked.break_value().map_or(Ok(()), |it| Err((*it).into())));
    }
    report
}
