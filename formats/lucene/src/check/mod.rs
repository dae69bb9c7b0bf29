//! Verifies every commit of an index, and every file that one names.

mod commit;
mod fields;
mod tally;
mod walks;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::Arc;

use rayon::prelude::*;
use segspec_runtime::{Error, Report, Status, Unreadable};
pub use tally::Counts;
pub(crate) use tally::{Progress, Tally};

use crate::folder::Folder;
use crate::names::Name;
use crate::raw::rules;
use crate::survey::{Recorder, Survey, Wanted};
use crate::{Index, Options, Segment, Target};

/// The files whose size counts twice in the progress of a check, since walking them takes long.
const LONG_WALKS: [&str; 5] = ["fdt", "tvd", "doc", "pos", "pay"];

/// All that came of a check.
pub struct Checked {
    /// The index, as far as it could be opened.
    pub index: Index,
    /// What is wrong with it.
    pub report: Report,
    /// What the segments of its current commit hold, as far as they were walked.
    pub counts: Counts,
}

impl Index {
    /// Verifies `target` on all cores, going on after each fault.
    pub fn check(target: &Target, options: Options) -> Checked {
        Self::check_showing(target, options, &|_, _| {})
    }

    /// Likewise. It tells `show` now and then how much is done, and of how much.
    pub fn check_showing(
        target: &Target,
        options: Options,
        show: &(dyn Fn(u64, u64) + Sync),
    ) -> Checked {
        Self::check_with(target, options, None, show)
    }

    /// Verifies `target` on one core, and takes down what is `wanted` of all that is read.
    pub fn survey(
        target: &Target,
        options: Options,
        wanted: Wanted,
    ) -> io::Result<(Checked, Survey)> {
        let recorder = Arc::new(Recorder::new(wanted, target.file.clone()));
        let one_core =
            rayon::ThreadPoolBuilder::new().num_threads(1).build().map_err(io::Error::other)?;
        let checked = one_core
            .install(|| Self::check_with(target, options, Some(recorder.clone()), &|_, _| {}));
        Ok((checked, recorder.take()))
    }

    fn check_with(
        target: &Target,
        options: Options,
        recorder: Option<Arc<Recorder>>,
        show: &(dyn Fn(u64, u64) + Sync),
    ) -> Checked {
        let (index, mut report) = Self::open_with(target, options, recorder);
        let (folder, commits) = (&index.folder, index.commit_files());
        let older = commits
            .iter()
            .rev()
            .skip(1)
            .filter_map(|it| Some((it, index.read_commit(it, &mut report)?)));
        let older: Vec<_> = older.collect();
        let current = index.commit.iter().map(|(file, commit)| (file, commit, &index.segments));
        for (file, commit, segments) in
            current.chain(older.iter().map(|(file, it)| (*file, &it.0, &it.1)))
        {
            commit::check(folder, file, commit, segments).for_each(|it| report.add_once(it));
        }
        let latest = index.commit.as_ref().map_or("", |it| &it.0);
        let mut segments: Vec<(&str, &Segment)> =
            index.segments.iter().map(|it| (latest, it)).collect();
        segments
            .extend(older.iter().flat_map(|(file, it)| it.1.iter().map(|it| (file.as_str(), it))));
        // The one file that is meant may be of a segment that no commit names.
        let stray = target.file.as_deref().and_then(Name::at).map(|it| it.segment);
        let stray = stray.filter(|name| segments.iter().all(|it| it.1.name != *name));
        let stray = stray.map(|name| Segment::open(folder, name, None, &mut report));
        segments.extend(stray.iter().map(|it| ("", it)));

        let mut files: BTreeMap<&str, Option<&Segment>> =
            target.file.iter().map(|it| (&**it, None)).collect();
        files.extend(
            segments
                .iter()
                .rev()
                .flat_map(|&(_, it)| it.files.iter().map(move |path| (&**path, Some(it)))),
        );
        files.retain(|path, _| target.includes(path));
        let size = |path: &str| folder.read(path).map_or(0, |it| it.len() as u64);
        let is_long = |path: &str| {
            !options.quick && Name::at(path).is_some_and(|it| LONG_WALKS.contains(&it.extension))
        };
        let progress = Progress::new(
            files.par_iter().map(|(it, _)| size(it) << u8::from(is_long(it))).sum(),
            show,
        );
        let outcomes = files.par_iter().filter_map(|(path, segment)| {
            let outcome = check_file(folder, path, *segment);
            progress.advance(size(path));
            outcome.err()
        });
        outcomes.collect::<Vec<_>>().into_iter().for_each(|error| add(&mut report, error));

        let mut counts = Counts::default();
        if !options.quick {
            for (number, tally) in walks::run(folder, &segments, target, &progress) {
                counts +=
                    if number < index.segments.len() { tally.counts } else { Counts::default() };
                tally.errors.into_iter().for_each(|error| add(&mut report, error));
            }
            name_the_unclaimed(folder, files.into_keys(), &mut report);
        }

        report.findings.retain(|finding| target.includes(&finding.file));
        report.unreadable.extend(index.confirm_unchanged(&report).err());
        Checked { index, report, counts }
    }

    /// A writer deletes files once it has made a newer commit, and that is no damage.
    pub fn confirm_unchanged(&self, report: &Report) -> Result<(), Unreadable> {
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

fn add(report: &mut Report, error: Error) {
    match error {
        // There can be thousands of these. They are made unique at the end.
        Error::Invalid(finding) if finding.rule == rules::NOT_DECODED => report.add(*finding),
        error => report.add_once(error),
    }
}

/// What can be said of a file by itself.
fn check_file(folder: &Folder, path: &str, segment: Option<&Segment>) -> Result<(), Error> {
    let id = segment.and_then(Segment::id);
    let outcome = match crate::target::whole_file_type(path).filter(|it| it.is_of_every_codec) {
        Some(whole) => (whole.check)(folder, path, id),
        None => folder.verify(path, id),
    };
    match segment {
        Some(segment) => outcome.map_err(|it| segment.judge(it)),
        None => outcome,
    }
}

/// Names the format of each file that no walk has read, unless damage kept the walks from it.
fn name_the_unclaimed<'f>(
    folder: &Folder,
    files: impl Iterator<Item = &'f str>,
    report: &mut Report,
) {
    let damage = report.findings.iter().filter(|it| it.rule != rules::NOT_DECODED);
    let damaged: BTreeSet<String> =
        damage.filter_map(|it| Name::at(&it.file)).map(|it| it.segment.to_owned()).collect();
    for path in files.filter(|it| !folder.file(it).is_claimed()) {
        if folder.survey.is_some() && Name::at(path).is_some_and(|it| it.has_header()) {
            folder.unverified_body(path, |_, _| None::<()>).ok();
        }
        if Name::at(path).is_some_and(|it| it.extension != "cfs" && !damaged.contains(it.segment)) {
            add(report, folder.not_decoded(path));
        }
    }
    let mut seen = BTreeSet::new();
    report.findings.retain(|it| {
        it.rule != rules::NOT_DECODED || seen.insert((it.file.clone(), it.message.clone()))
    });
}
