//! Holds a commit and the metadata of its segments to each other.

use segspec_runtime::Error;

use crate::Segment;
use crate::folder::{Folder, SEAL, broken};
use crate::names;
use crate::raw::{self, Answer, rules};
use crate::segment::Placement;
use crate::stored::Mode;

/// All that is wrong between the `commit` in `file` and its `segments`.
pub fn check<'a>(
    folder: &'a Folder,
    file: &'a str,
    commit: &'a raw::Commit,
    segments: &'a [Segment],
) -> impl Iterator<Item = Error> + 'a {
    segments.iter().flat_map(move |segment| {
        let with_commit = segment
            .entry
            .as_ref()
            .and_then(|entry| with_commit(file, commit, entry, segment).err());
        [with_commit, with_files(folder, segment).err(), super::fields::check(segment).err()]
            .into_iter()
            .flatten()
    })
}

fn with_commit(
    file: &str,
    commit: &raw::Commit,
    entry: &raw::CommittedSegment,
    segment: &Segment,
) -> Result<(), Error> {
    let name = &entry.name;
    let disagree = |what: &str| Err(broken(&rules::SEGMENT_AGREES, file, format!("{name} {what}")));
    if names::segment_number(name) >= Some(commit.next_segment) {
        return disagree("has a number that is still to be given out");
    }
    let Some(info) = &segment.info else { return Ok(()) };
    let deleted = u64::from(entry.deleted) + u64::from(entry.soft_deleted);
    if deleted > info.documents.into() {
        let message = format!("{name} has {} documents and {deleted} deletions", info.documents);
        return Err(broken(&rules::DELETIONS_IN_SEGMENT, file, message));
    }
    let parts = |it: &raw::SegmentRelease| [it.major, it.minor, it.bugfix].map(u64::from);
    let (written_by, oldest) = (parts(&info.written_by), commit.oldest_segment.as_ref());
    let source = info.oldest_source.as_ref().map(parts);
    if oldest.is_some_and(|it| written_by < [it.major, it.minor, it.bugfix])
        || source.is_none_or(|it| it[0] < commit.created_by || it > written_by)
        || written_by[0] > commit.written_by.major
    {
        return disagree("is from another version of Lucene than the commit allows");
    }
    // Plugins give their codecs names of their own, around Lucene's files. They do not give them this one.
    let stock = names::stock_codec(info.written_by.major, info.written_by.minor);
    let changed = stock.bytes().zip(entry.codec.bytes()).filter(|(a, b)| a != b).count();
    if (info.written_by.major, info.written_by.minor) >= *names::RELEASES.start()
        && stock.len() == entry.codec.len()
        && changed == 1
    {
        return Err(broken(
            &rules::KNOWN_FORMAT,
            file,
            format!("{name} has the codec {:?}, and not {stock}", entry.codec),
        ));
    }
    let path = format!("{name}.si");
    if entry.codec == stock && Mode::of_segment(info).is_none() {
        return Err(broken(
            &rules::SEGMENT_AGREES,
            &path,
            "it does not say how its documents are compressed",
        ));
    }
    Ok(())
}

fn with_files(folder: &Folder, segment: &Segment) -> Result<(), Error> {
    let name = &segment.name;
    if let Some(info) = &segment.info
        && (info.is_compound == Answer::Yes) == (segment.placement == Placement::Loose)
    {
        return Err(broken(
            &rules::SEGMENT_AGREES,
            &format!("{name}.si"),
            "its files belie what it says of a compound file",
        ));
    }
    let path = format!("{name}.cfs");
    if segment.placement != Placement::Compound || folder.verify(&path, segment.id()).is_err() {
        return Ok(());
    }
    let (header, size) = (folder.header(&path)?.0, folder.read(&path)?.len());
    if (&*header.codec, header.version) != ("Lucene90CompoundData", 0) {
        return Err(folder.not_decoded(&path));
    }
    match (size - SEAL) as u64 {
        end if end == segment.compound_end => Ok(()),
        end => Err(broken(
            &rules::FILES_AGREE,
            &format!("{name}.cfe"),
            format!("its files end at {}, and not at {end}", segment.compound_end),
        )),
    }
}
