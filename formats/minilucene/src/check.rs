//! Checks a part of an index, going on after each fault.

use std::path::Path;

use segspec_runtime::{
    Depth, Directory, Finding, Folder, Level, Report, Selection, Status, Unobserved,
};

use crate::totals::Totals;
use crate::{Counts, Error, Part, Target, View, leftovers, names, raw};

/// How to read a [`Target`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Stops at metadata and checksums.
    pub quick: bool,
    /// Maps large files instead of reading them; see [`Directory::mapped`] for what that risks.
    pub map_files: bool,
}

impl Options {
    pub(crate) fn open(self, folder: &Path) -> Directory {
        if self.map_files { Directory::mapped(folder) } else { Directory::new(folder) }
    }
}

/// What a check found.
#[derive(Debug)]
pub struct Checked {
    /// The findings and notes. They name files from [`Target::folder`].
    pub report: Report,
    /// How much there is, in the parts that are sound.
    pub counts: Counts,
}

impl Target {
    /// Checks every rule. It never writes, and takes no lock.
    ///
    /// A committed segment, or a file of one, is also held to its index's schema and manifest.
    ///
    /// ```
    /// use segspec_minilucene::{Options, Target};
    /// use segspec_runtime::Status;
    ///
    /// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
    /// let target = Target::recognize("samples/minilucene/two-documents/index".as_ref())?;
    /// let checked = target.check(Options::default());
    /// assert_eq!((checked.report.status(), checked.counts.documents), (Status::Sound, 2));
    /// # Ok::<(), segspec_minilucene::Error>(())
    /// ```
    pub fn check(&self, options: Options) -> Checked {
        let (mut report, mut totals) = (Report::default(), Totals::default());
        if !self.check_in_index(options, &mut report, &mut totals) {
            let directory = options.open(&self.folder);
            let source = Selection {
                source: &directory,
                depth: |path: &str| self.part.depth(path, options.quick),
            };
            let folder = Folder::root(&source);
            if let Some(View::Index(index)) = self.walk(&folder, &mut report, &mut totals) {
                self.check_beyond_commit(&index, &folder, &mut report, &mut totals);
            }
            report.unreadable.extend(directory.confirm_unchanged().err());
            report.notes.append(&mut totals.notes);
        }
        self.keep_own(&mut report);
        let mut counts = totals.counts;
        if self.part != Part::Index {
            counts.segments = matches!(self.part, Part::Segment | Part::Data).into();
        }
        Checked { report, counts }
    }

    /// Checks the part, and if it is sound, hands a view of it to `consume`.
    pub fn read<T>(
        &self,
        options: Options,
        consume: impl FnOnce(&View<'_>) -> T,
    ) -> Result<T, Error> {
        if self.live_docs_generation().is_some() {
            // Only the manifest has the checksum of the live docs.
            self.check(Options { quick: true, ..options }).report.into_result()?;
        }
        let (directory, mut report) = (options.open(&self.folder), Report::default());
        let source =
            Selection { source: &directory, depth: |path: &str| self.part.depth(path, false) };
        let view = self.walk(&Folder::root(&source), &mut report, &mut Unobserved);
        self.keep_own(&mut report);
        directory.confirm_unchanged()?;
        report.into_result()?;
        let outcome = consume(&view.expect("a part with no finding has a view"));
        directory.confirm_unchanged()?;
        Ok(outcome)
    }

    /// Checks a segment or a file of one through the index around it, if there is one.
    fn check_in_index(&self, options: Options, report: &mut Report, totals: &mut Totals) -> bool {
        let is_in_segment = match &self.part {
            Part::File(name) => ![names::SCHEMA, names::MANIFEST].contains(&name.as_str()),
            part => *part == Part::Segment,
        };
        let Some((root, prefix)) = self.enclosing_index().filter(|_| is_in_segment) else {
            return false;
        };
        let directory = options.open(&root);
        let depth = |path: &str| match path.strip_prefix(&prefix) {
            Some(path) => self.part.depth(path, options.quick),
            None if path.contains('/') => Depth::Skip,
            None => Depth::Full,
        };
        let (mut found, mut seen) = (Report::default(), Totals::default());
        raw::Index::scan(
            &Folder::root(&Selection { source: &directory, depth }),
            &mut found,
            &mut seen,
        );
        // An older live-docs file is no part of the index, so that walk passes it by.
        if let Part::File(name) = &self.part
            && !directory.has_opened(&format!("{prefix}{name}"))
        {
            return false;
        }
        found.unreadable.extend(directory.confirm_unchanged().err());
        found.notes.append(&mut seen.notes);
        let findings = found.findings.iter_mut().chain(&mut found.notes).map(|it| &mut it.file);
        for file in findings.chain(found.unreadable.iter_mut().map(|it| &mut it.file)) {
            *file = file.strip_prefix(&prefix).unwrap_or(file).to_owned();
        }
        (*report, *totals) = (found, seen);
        true
    }

    /// Notes what the manifest does not name. If it is damaged, checks every segment there is.
    fn check_beyond_commit(
        &self,
        index: &raw::IndexView<'_>,
        folder: &Folder<'_>,
        report: &mut Report,
        totals: &mut Totals,
    ) {
        if let Some(manifest) = &index.manifest {
            report.notes.extend(leftovers::notes(&self.folder, manifest));
        } else if report.findings.iter().all(|finding| finding.rule.level != Level::Unsupported)
            && report.status() == Status::Damaged
        {
            let fields = index.schema.as_ref().map(|schema| &schema.fields);
            report.each(
                &leftovers::segment_generations(&self.folder),
                totals,
                |report, &generation, totals| {
                    let folder = folder.child(&names::segment_path(generation));
                    raw::Segment::scan(&folder, Some(generation), None, fields, report, totals);
                    Some(())
                },
            );
        }
    }

    /// Drops what was found in files that were only consulted, unless it stopped the walk.
    fn keep_own(&self, report: &mut Report) {
        let is_own = |finding: &Finding| {
            self.part.includes(&finding.file) || finding.rule.level == Level::Unsupported
        };
        report.findings.retain(is_own);
        report.notes.retain(is_own);
        report.unreadable.retain(|unreadable| self.part.includes(&unreadable.file));
    }
}
