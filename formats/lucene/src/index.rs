//! Commits, and the segments that they name.

use std::collections::BTreeSet;
use std::sync::Arc;

use segspec_runtime::{Directory, Report, rule};

use crate::folder::{Folder, broken, noted};
use crate::names::{self, Name};
use crate::raw::{self, rules};
use crate::survey::Recorder;
use crate::{Segment, Target};

/// How an index is read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Whether a check stops at metadata and checksums.
    pub quick: bool,
    /// Whether large files are mapped; see [`Directory::mapped`].
    pub map_files: bool,
}

/// The current commit of an index.
pub struct Index {
    /// The name of its file and its contents, if it could be read.
    pub commit: Option<(String, raw::Commit)>,
    /// Its segments. With no commit, all that have files in the folder.
    pub segments: Vec<Segment>,
    pub(crate) folder: Folder,
}

impl Index {
    /// Reads as much of the metadata as it can. The report says what it could not.
    pub fn open(target: &Target, options: Options) -> (Self, Report) {
        Self::open_with(target, options, None)
    }

    pub(crate) fn open_with(
        target: &Target,
        options: Options,
        survey: Option<Arc<Recorder>>,
    ) -> (Self, Report) {
        let mut report = Report::default();
        let directory =
            if options.map_files { Directory::mapped } else { Directory::new }(&target.folder);
        let folder = Folder::new(directory, survey, &mut report);
        let mut index = Self { commit: None, segments: Vec::new(), folder };
        match index.commit_files().pop() {
            Some(name) => {
                if let Some((commit, segments)) = index.read_commit(&name, &mut report) {
                    (index.commit, index.segments) = (Some((name, commit)), segments);
                }
            }
            None => {
                report.add_once(broken(&rule::MISSING_FILE, "segments_N", "there is no commit"))
            }
        }
        if index.commit.is_none() {
            index.segments = index.segments_in_folder(&mut report);
        }
        (index, report)
    }

    /// The files of the index. One in a compound file has a path such as `_0.cfs/_0.fnm`.
    pub fn directory(&self) -> &Directory {
        &self.folder.directory
    }

    /// Likewise, once the rest is no longer needed.
    pub fn into_directory(self) -> Directory {
        self.folder.directory
    }

    /// Oldest first.
    pub(crate) fn commit_files(&self) -> Vec<String> {
        let commits =
            self.folder.names.iter().filter_map(|it| Some((names::commit_generation(it)?, it)));
        commits.collect::<BTreeSet<_>>().into_iter().map(|(_, name)| name.clone()).collect()
    }

    pub(crate) fn read_commit(
        &self,
        file: &str,
        report: &mut Report,
    ) -> Option<(raw::Commit, Vec<Segment>)> {
        let commit = noted(report, self.folder.decode::<raw::Commit>(file, None))?;
        if let Some(stray) =
            commit.segments.iter().find(|it| names::segment_number(&it.name).is_none())
        {
            report.add_once(broken(
                &rules::FILE_NAME,
                file,
                format!("it lists the segment {:?}", stray.name),
            ));
            return None;
        }
        let open =
            |it: &raw::CommittedSegment| Segment::open(&self.folder, &it.name, Some(it), report);
        let segments = commit.segments.iter().map(open).collect();
        Some((commit, segments))
    }

    fn segments_in_folder(&self, report: &mut Report) -> Vec<Segment> {
        let files = self
            .folder
            .names
            .iter()
            .filter_map(|it| Name::parse(it))
            .filter(Name::starts_a_segment);
        let segments: BTreeSet<_> =
            files.map(|it| (names::segment_number(it.segment), it.segment)).collect();
        segments
            .into_iter()
            .map(|(_, name)| Segment::open(&self.folder, name, None, report))
            .collect()
    }
}
