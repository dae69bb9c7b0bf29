//! A segment's metadata, and the files that it has.

use std::collections::BTreeSet;

use segspec_runtime::{Error, Report};

use crate::folder::{Folder, broken, noted};
use crate::names::{self, Name};
use crate::raw::{self, rules};
use crate::reader::Stem;

/// A segment. What could not be read is absent.
#[derive(Debug, Default)]
pub struct Segment {
    /// What the names of its files start with.
    pub name: String,
    /// What the commit says of it.
    pub entry: Option<raw::CommittedSegment>,
    /// Its `.si` file.
    pub info: Option<raw::SegmentInfo>,
    /// Its latest `.fnm` file.
    pub fields: Option<raw::FieldInfos>,
    /// Its files, with those inside its compound file.
    pub files: BTreeSet<String>,
    /// Whether it is known for certain which documents are deleted.
    pub(crate) knows_deletions: bool,
    live_docs: Option<raw::LiveDocs>,
    /// The fields that it was written with, if they have been updated since.
    pub(crate) first_fields: Option<raw::FieldInfos>,
    pub(crate) placement: Placement,
    /// Where the last file in its compound file ends.
    pub(crate) compound_end: u64,
}

/// Where the files lie that a segment was written with.
#[derive(Debug, Default, PartialEq)]
pub(crate) enum Placement {
    #[default]
    Loose,
    Compound,
    /// In a compound file that cannot be looked into.
    Unknown,
}

impl Segment {
    /// With no `entry`, the names in the folder stand in for it.
    pub(crate) fn open(
        folder: &Folder,
        name: &str,
        entry: Option<&raw::CommittedSegment>,
        report: &mut Report,
    ) -> Self {
        let mut segment = Self { name: name.to_owned(), entry: entry.cloned(), ..Self::default() };
        segment.info =
            noted(report, folder.decode::<raw::SegmentInfo>(&format!("{name}.si"), segment.id()));
        segment.list_files(folder, report);
        if ["cfs", "cfe"].iter().any(|it| segment.files.contains(&format!("{name}.{it}"))) {
            let entered = noted(report, segment.enter_compound(folder));
            segment.placement = entered.map_or(Placement::Unknown, |()| Placement::Compound);
        }
        let latest = segment.fields_path();
        let first = segment.path("fnm").filter(|it| Some(it) != latest.as_ref());
        [segment.fields, segment.first_fields] = [latest, first].map(|path| {
            let fields = folder.decode::<raw::FieldInfos>(&path?, segment.id());
            noted(report, fields.map_err(|it| segment.judge(it)))
        });
        segment.knows_deletions =
            noted(report, segment.read_live_docs(folder)).is_some() && entry.is_some();
        segment
    }

    /// The number of its documents, deleted ones included.
    pub fn documents(&self) -> Option<u64> {
        self.info.as_ref().map(|info| info.documents.into())
    }

    /// Whether the document with this id in the segment is not known to be deleted.
    pub fn is_live(&self, id: u64) -> bool {
        let word =
            self.live_docs.as_ref().and_then(|it| it.words.get(usize::try_from(id / 64).ok()?));
        word.is_none_or(|word| word >> (id % 64) & 1 == 1)
    }

    pub(crate) fn id(&self) -> Option<&[u8]> {
        self.entry.as_ref().map(|it| &*it.id).or(self.info.as_ref().map(|it| &*it.header.id))
    }

    /// Where the file with this `extension` lies, of those that the segment was written with.
    pub(crate) fn path(&self, extension: &str) -> Option<String> {
        let name = format!("{}.{extension}", self.name);
        match self.placement {
            Placement::Loose if self.info.is_some() || self.files.contains(&name) => Some(name),
            Placement::Compound => Some(names::in_compound(&self.name, &name)),
            _ => None,
        }
    }

    /// Where its latest `.fnm` file lies.
    pub(crate) fn fields_path(&self) -> Option<String> {
        self.latest("fnm", |it| it.field_infos_generation).or_else(|| self.path("fnm"))
    }

    /// Where a file with this `stem` and `extension` would lie.
    pub(crate) fn locate(&self, Stem { generation, suffix }: &Stem, extension: &str) -> String {
        let name = names::of_file(&self.name, *generation, suffix, extension);
        match (&self.placement, generation) {
            (Placement::Compound, None) => names::in_compound(&self.name, &name),
            _ => name,
        }
    }

    /// Whether the segment had `field` before any update, as far as overlays go.
    pub(crate) fn was_written_with(&self, field: &raw::FieldInfo) -> bool {
        let mut first = self.first_fields.iter().flat_map(|it| &it.fields);
        first.any(|it| it.name == field.name && it.doc_values != raw::DocValuesType::None)
    }

    /// Whether all its files are there, and as they were written.
    pub(crate) fn is_intact(&self, folder: &Folder) -> bool {
        self.files.iter().all(|it| folder.verify(it, self.id()).is_ok())
    }

    /// Whether the layouts of the release that wrote it are known.
    pub(crate) fn is_of_known_release(&self) -> bool {
        self.written_by().is_some_and(|it| names::RELEASES.contains(&(it.major, it.minor)))
    }

    /// A value that only a later Lucene could have is damage in a segment of a known one.
    pub(crate) fn judge(&self, mut error: Error) -> Error {
        if let Error::Invalid(finding) = &mut error
            && finding.rule == rules::KNOWN_VALUE
            && self.is_of_known_release()
        {
            finding.rule = rules::SEGMENT_AGREES.clone();
        }
        error
    }

    pub(crate) fn written_by(&self) -> Option<&raw::SegmentRelease> {
        self.info.as_ref().map(|it| &it.written_by)
    }

    /// The current one of a kind of file that comes in generations, if there is any.
    fn latest(
        &self,
        extension: &str,
        in_entry: fn(&raw::CommittedSegment) -> i64,
    ) -> Option<String> {
        let generation = match &self.entry {
            Some(entry) => u64::try_from(in_entry(entry)).ok().filter(|&it| it > 0),
            None => {
                let names = self.files.iter().filter_map(|it| Name::parse(it));
                names.filter(|it| it.extension == extension).filter_map(|it| it.generation()).max()
            }
        };
        Some(names::of_file(&self.name, Some(generation?), "", extension))
    }

    fn owns(&self, file: &str) -> bool {
        Name::parse(file).is_some_and(|it| it.segment == self.name)
    }

    fn list_files(&mut self, folder: &Folder, report: &mut Report) {
        // A segment that is added from another index gets a new name, and its `.si` keeps the old.
        let renamed = |file: &String| match Name::parse(file) {
            Some(name) => file.replacen(name.segment, &self.name, 1),
            None => file.clone(),
        };
        let mut files: BTreeSet<String> =
            self.info.iter().flat_map(|it| &it.files).map(renamed).collect();
        if let Some(entry) = &self.entry {
            let updates = entry.doc_values_files.iter().flat_map(|it| &it.files);
            files.extend(updates.chain(&entry.field_infos_files).cloned());
            files.extend(self.latest("liv", |it| it.deletions_generation));
        }
        if self.info.is_none() || self.entry.is_none() {
            let present =
                folder.names.range(self.name.clone()..).take_while(|it| it.starts_with(&self.name));
            files.extend(present.filter(|it| self.owns(it) && !it.ends_with(".tmp")).cloned());
        }
        let (own, strays): (BTreeSet<_>, _) = files.into_iter().partition(|it| self.owns(it));
        if let Some(stray) = strays.first() {
            let message = format!("{stray:?} is listed as a file of this segment");
            report.add_once(broken(&rules::FILE_NAME, &format!("{}.si", self.name), message));
        }
        self.files = own;
    }

    /// Makes the files inside the compound file readable.
    fn enter_compound(&mut self, folder: &Folder) -> Result<(), Error> {
        let (data, listing) = (format!("{}.cfs", self.name), format!("{}.cfe", self.name));
        let mut entries = folder.decode::<raw::CompoundEntries>(&listing, self.id())?.entries;
        // Damage to the header spares the files inside, but another segment's file has other ones.
        if folder.identify(&data, self.id()).is_err()
            && let Err(error) = folder.verify(&data, self.id())
            && (folder.read(&data).is_err()
                || error.finding().is_some_and(|it| it.rule == rules::SEGMENT_ID))
        {
            return Err(error);
        }
        entries.sort_by_key(|entry| entry.offset);
        let mut end = 0;
        for entry in entries {
            let name = format!("{}{}", self.name, entry.name);
            if !self.owns(&name) {
                return Err(broken(&rules::FILE_NAME, &listing, format!("it lists {name:?}")));
            }
            if entry.offset < end {
                let message = format!("{name:?} starts at {}, in the file before it", entry.offset);
                return Err(broken(&rules::ENTRIES_APART, &listing, message));
            }
            end = entry.offset.saturating_add(entry.length);
            let path = names::in_compound(&self.name, &name);
            folder.directory.add_part(&path, &data, entry.offset..end);
            self.files.insert(path);
        }
        self.compound_end = end;
        Ok(())
    }

    fn read_live_docs(&mut self, folder: &Folder) -> Result<(), Error> {
        let Some(path) = self.latest("liv", |it| it.deletions_generation) else { return Ok(()) };
        let live_docs = folder.decode::<raw::LiveDocs>(&path, self.id())?;
        if let Some((documents, entry)) = self.documents().zip(self.entry.as_ref()) {
            let words = &live_docs.words;
            let live: u64 = words.iter().map(|word| u64::from(word.count_ones())).sum();
            let has_spare_bits =
                documents % 64 > 0 && words.last().is_some_and(|it| it >> (documents % 64) != 0);
            if words.len() as u64 != documents.div_ceil(64)
                || has_spare_bits
                || live + u64::from(entry.deleted) != documents
            {
                let (bits, deleted) = (words.len() * 64, entry.deleted);
                let message = format!(
                    "{live} of {bits} bits are set, for {documents} documents with {deleted} deleted"
                );
                return Err(broken(&rules::LIVE_DOCS_MATCH, &path, message));
            }
        }
        self.live_docs = Some(live_docs);
        Ok(())
    }
}
