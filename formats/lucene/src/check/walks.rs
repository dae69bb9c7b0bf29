//! The walks that between them read all of a segment.

use std::collections::BTreeSet;

use rayon::prelude::*;
use segspec_runtime::{Error, Level, Report};

use super::{Progress, Tally};
use crate::folder::Folder;
use crate::names::Name;
use crate::raw::rules;
use crate::reader::{Reader, Stem};
use crate::segment::Placement;
use crate::stored::Store;
use crate::{Segment, Target, doc_values, norms, points, term_vectors, terms, vectors};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Walk {
    Terms(Stem),
    StoredFields,
    TermVectors,
    Norms,
    DocValues(Stem),
    Points,
    Vectors(Stem),
    Order,
    /// With the file of the commit that counts them.
    SoftDeletes(String),
}

impl Walk {
    /// Those that the fields of a segment call for.
    fn all(reader: &Reader<'_>, commit: &str) -> BTreeSet<Self> {
        let mut walks = BTreeSet::from([Self::Order, Self::SoftDeletes(commit.to_owned())]);
        let has = |extension| reader.has(&Stem::default(), extension);
        walks.extend(
            has("tvm")
                .then_some(Self::TermVectors)
                .into_iter()
                .chain(has("kdm").then_some(Self::Points)),
        );
        walks.extend(has("nvm").then_some(Self::Norms));
        for field in reader.fields() {
            walks.extend(terms::stem_of(field).map(Self::Terms));
            walks.extend(field.flags.has_term_vectors.then_some(Self::TermVectors));
            walks.extend(norms::has_norms(field).then_some(Self::Norms));
            walks.extend(doc_values::stems_of(reader, field).into_iter().map(Self::DocValues));
            walks.extend((field.point_dimensions > 0).then_some(Self::Points));
            walks.extend(vectors::stem_of(field).map(Self::Vectors));
        }
        // These have only values that later generations have replaced.
        let names = reader.segment.files.iter().filter_map(|it| Name::at(it));
        walks.extend(names.filter(|it| it.extension == "dvm").map(|it| Self::DocValues(it.stem())));
        walks
    }

    /// Whether it could find fault with a file that has this `extension`.
    fn concerns(&self, extension: &str) -> bool {
        let extensions = match self {
            Self::Terms(_) => "tmd tip tim psm doc pos pay nvd",
            Self::StoredFields => "fdm fdx fdt",
            Self::TermVectors => "tvm tvx tvd",
            Self::Norms => "nvm nvd",
            Self::DocValues(_) => "dvm dvd dvs dvp",
            Self::Points => "kdm kdi kdd",
            Self::Vectors(_) => "vemf vec vemq veq vemb veb vem vex",
            Self::Order => "si",
            Self::SoftDeletes(_) => "",
        };
        extension == "cfs" || extensions.split(' ').any(|it| it == extension)
    }

    fn run(&self, reader: &Reader<'_>, progress: &Progress<'_>) -> Result<Tally, Error> {
        let counted = |outcome: Result<(), Error>| outcome.map(|()| Tally::default());
        match self {
            Self::Terms(stem) => terms::check::check(reader, stem, progress),
            Self::StoredFields => Ok(stored_fields(reader.folder, reader.segment, progress)),
            Self::TermVectors => counted(term_vectors::check(reader, progress)),
            Self::Norms => norms::check(reader),
            Self::DocValues(stem) => doc_values::check::check(reader, stem),
            Self::Points => points::check(reader),
            Self::Vectors(stem) => vectors::check(reader, stem),
            Self::Order => counted(doc_values::order::check(reader)),
            Self::SoftDeletes(commit) => counted(doc_values::check::soft_deletes(reader, commit)),
        }
    }

    /// If it has read a damaged file, it can say more of that, but nothing of any other.
    fn run_tolerantly(&self, reader: &Reader<'_>, progress: &Progress<'_>) -> Tally {
        let tolerant = reader.tolerant();
        let mut tally = self.run(&tolerant, progress).unwrap_or_else(Tally::from);
        let is_listed = |path: &&String| reader.segment.files.contains(*path);
        let is_damaged = |path: &&String| reader.folder.verify(path, reader.segment.id()).is_err();
        let opened = tolerant.into_opened();
        let damaged: Vec<&String> = opened.iter().filter(is_listed).filter(is_damaged).collect();
        if !damaged.is_empty() {
            let has_place = |it: &segspec_runtime::Finding| {
                damaged.contains(&&it.file) && it.rule.level != Level::Unsupported
            };
            tally.errors.retain(|error| error.finding().is_none_or(has_place));
        }
        tally
    }
}

impl From<Error> for Tally {
    fn from(error: Error) -> Self {
        Self { errors: vec![error], ..Self::default() }
    }
}

fn stored_fields(folder: &Folder, segment: &Segment, progress: &Progress<'_>) -> Tally {
    let mut report = Report::default();
    let walked =
        Store::open(folder, segment, &mut report).map_or(Ok(()), |store| store.check(progress));
    let errors = report.findings.into_iter().map(Error::from).chain(walked.err().map(Error::from));
    Tally { errors: errors.collect(), ..Tally::default() }
}

/// Walks what `target` means of each of `segments`, which come with their commits' files. Gives
/// what each walk has found, after the place of its segment.
pub fn run(
    folder: &Folder,
    segments: &[(&str, &Segment)],
    target: &Target,
    progress: &Progress<'_>,
) -> Vec<(usize, Tally)> {
    let name = target.file.as_deref().map(Name::at);
    let is_meant = |segment: &Segment, walk: &Walk| match &name {
        None => true,
        Some(None) => matches!(walk, Walk::SoftDeletes(_)),
        Some(Some(name)) => name.segment == segment.name && walk.concerns(name.extension),
    };
    let readers: Vec<_> = segments.iter().map(|(_, it)| Reader::new(folder, it)).collect();
    let (mut jobs, mut known, mut tallies) = (Vec::new(), BTreeSet::new(), Vec::new());
    for (number, ((commit, segment), reader)) in segments.iter().zip(&readers).enumerate() {
        let mut walks = BTreeSet::from([Walk::StoredFields]);
        match reader {
            _ if segment.placement == Placement::Unknown => continue,
            Ok(reader) => walks.append(&mut Walk::all(reader, commit)),
            // What is lost has been reported, and so has a file that is missing or cut.
            Err(Error::Invalid(it))
                if it.rule.level == Level::Unsupported
                    || it.rule == rules::SEGMENT_AGREES && segment.is_intact(folder) =>
            {
                tallies.push((number, Error::Invalid(it.clone()).into()));
            }
            Err(_) => {}
        }
        // A segment is the same in each commit that has it.
        walks.retain(|walk| is_meant(segment, walk) && known.insert((&segment.name, walk.clone())));
        jobs.extend(walks.into_iter().map(|walk| (number, walk)));
    }
    tallies.par_extend(jobs.par_iter().with_max_len(1).map(|(number, walk)| {
        match &readers[*number] {
            Ok(reader) => (*number, walk.run_tolerantly(reader, progress)),
            Err(_) => (*number, stored_fields(folder, segments[*number].1, progress)),
        }
    }));
    tallies
}
