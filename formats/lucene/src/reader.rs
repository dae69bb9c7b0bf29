//! Opens the files of one segment for a walk.

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock, PoisonError};

use segspec_runtime::{Codec, Error, rule};

use crate::entries::{Entries, Known};
use crate::folder::{Folder, SEAL, broken};
use crate::input::Input;
use crate::raw::{self, FieldInfo, rules};
use crate::{Index, Points, Segment, Terms, doc_values, names, norms, vectors};

/// No chunk of a stock codec holds more documents for each of its bytes.
const MOST_DOCUMENTS_PER_BYTE: u64 = 1024;

/// The way to the terms, norms, doc values, points and vectors of a segment.
///
/// A file's checksum is verified when it is first needed. Ids are those in the segment, and
/// deleted documents are among them.
pub struct Reader<'a> {
    pub(crate) folder: &'a Folder,
    pub(crate) segment: &'a Segment,
    pub(crate) documents: u32,
    fields: BTreeMap<u64, &'a FieldInfo>,
    /// In a check: the files that were asked for. Those are read even if they are damaged.
    opened: Option<Mutex<Vec<String>>>,
    pub(crate) known: KnownEntries<'a>,
}

#[derive(Default)]
pub(crate) struct KnownEntries<'a> {
    names: OnceLock<BTreeMap<&'a str, &'a FieldInfo>>,
    pub terms: Known<Terms<'a>>,
    pub norms: Known<norms::Entry<'a>>,
    pub doc_values: Known<doc_values::Entry<'a>>,
    pub points: Known<Points<'a>>,
    pub vectors: Known<vectors::Layouts<'a>>,
}

/// Files that differ just in their extension.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stem {
    pub generation: Option<u64>,
    /// The per-field format and its number.
    pub suffix: String,
}

impl Index {
    /// A reader of one of its segments.
    pub fn reader<'a>(&'a self, segment: &'a Segment) -> Result<Reader<'a>, Error> {
        Reader::new(&self.folder, segment)
    }

    /// A reader of each of its segments, in order.
    pub fn readers(&self) -> Result<Vec<Reader<'_>>, Error> {
        self.segments.iter().map(|it| self.reader(it)).collect()
    }
}

impl<'a> Reader<'a> {
    pub(crate) fn new(folder: &'a Folder, segment: &'a Segment) -> Result<Self, Error> {
        let info = format!("{}.si", segment.name);
        let counted = || {
            let meta = folder.decode::<raw::StoredMeta>(&segment.path("fdm")?, segment.id());
            Some(meta.ok()?.chunks.documents.into())
        };
        let (Some(fields), Some(documents)) =
            (&segment.fields, segment.documents().or_else(counted))
        else {
            return Err(broken(&rule::MISSING_FILE, &info, "the segment's metadata is lost"));
        };
        if let Some(raw::SegmentRelease { major, minor, .. }) = segment.written_by()
            && (*major, *minor) < *names::RELEASES.start()
        {
            let message = format!("a segment of Lucene {major}.{minor}");
            return Err(broken(&rules::NOT_DECODED, &info, message));
        }
        // Walks take time and memory by the document, so the count must be backed by bytes.
        let sizes = segment.files.iter().map(|it| folder.read(it).map_or(0, |it| it.len() as u64));
        if documents > sizes.sum::<u64>() * MOST_DOCUMENTS_PER_BYTE {
            let message = format!("its files are too small for {documents} documents");
            let is_confirmed = counted() == Some(documents);
            let rule = if is_confirmed { &rules::WITHIN_LIMITS } else { &rules::SEGMENT_AGREES };
            return Err(broken(rule, &info, message));
        }
        let fields = fields.fields.iter().map(|it| (it.number, it)).collect();
        Ok(Self {
            folder,
            segment,
            documents: documents as u32,
            fields,
            opened: None,
            known: KnownEntries::default(),
        })
    }

    /// A reader that goes on where a checksum fails, and remembers which files it has opened.
    pub(crate) fn tolerant(&self) -> Self {
        Self { opened: Some(Mutex::default()), ..self.strict() }
    }

    /// One that does neither.
    pub(crate) fn strict(&self) -> Self {
        Self { fields: self.fields.clone(), opened: None, known: KnownEntries::default(), ..*self }
    }

    pub(crate) fn into_opened(self) -> Vec<String> {
        self.opened.unwrap_or_default().into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// The number of the segment's documents.
    pub fn documents(&self) -> u32 {
        self.documents
    }

    /// The segment's fields, by number.
    pub fn fields(&self) -> impl Iterator<Item = &'a FieldInfo> + Clone {
        self.fields.values().copied()
    }

    /// The field with this name.
    pub fn field(&self, name: &str) -> Option<&'a FieldInfo> {
        self.known
            .names
            .get_or_init(|| self.fields().map(|it| (&*it.name, it)).collect())
            .get(name)
            .copied()
    }

    /// The field with this number, if it passes `test`.
    pub(crate) fn numbered(
        &self,
        number: impl Into<u64>,
        test: impl FnOnce(&FieldInfo) -> bool,
    ) -> Option<&'a FieldInfo> {
        self.fields.get(&number.into()).copied().filter(|it| test(it))
    }

    /// Pairs the `entries` of a metadata file with their fields, which must pass `test`.
    pub(crate) fn paired<T>(
        &self,
        path: &str,
        entries: impl IntoIterator<Item = (u64, T)>,
        test: impl Fn(&FieldInfo) -> bool,
    ) -> Result<Entries<'a, T>, Error> {
        let mut left = self.fields.clone();
        let pairs = entries.into_iter().map(|(number, entry)| {
            let message = || format!("its entry for field number {number} is one too many");
            let field = left.remove(&number).filter(|it| test(it));
            Ok((field.ok_or_else(|| broken(&rules::FIELDS_AGREE, path, message()))?, entry))
        });
        pairs.collect()
    }

    /// Demands an entry for each field that passes `test`.
    pub(crate) fn complete<T>(
        &self,
        path: &str,
        entries: &[(&FieldInfo, T)],
        test: impl Fn(&FieldInfo) -> bool,
    ) -> Result<(), Error> {
        let mut left = self.fields.clone();
        for (field, _) in entries {
            left.remove(&field.number);
        }
        left.values().find(|it| test(it)).map_or(Ok(()), |field| {
            Err(broken(&rules::FIELDS_AGREE, path, format!("it has no entry for {:?}", field.name)))
        })
    }

    pub(crate) fn path(&self, stem: &Stem, extension: &str) -> String {
        self.segment.locate(stem, extension)
    }

    pub(crate) fn has(&self, stem: &Stem, extension: &str) -> bool {
        self.segment.files.contains(&self.path(stem, extension))
    }

    /// Says that a plugin has written the files with this `stem`, if one with this `extension` is
    /// not among them and Lucene has no format of that name.
    pub(crate) fn expect_stock(&self, stem: &Stem, extension: &str) -> Result<(), Error> {
        let format = stem.suffix.rsplit_once('_').map_or("", |it| it.0);
        if self.has(stem, extension) || names::is_stock_format(format) {
            return Ok(());
        }
        Err(broken(
            &rules::NOT_DECODED,
            &self.path(&Stem::default(), "fnm"),
            if format.is_empty() {
                "a format of the codec's own".to_owned()
            } else {
                format!("the format {format}")
            },
        ))
    }

    fn listed(&self, stem: &Stem, extension: &str) -> Result<String, Error> {
        let path = self.path(stem, extension);
        if let Some(opened) = &self.opened {
            opened.lock().unwrap_or_else(PoisonError::into_inner).push(path.clone());
        }
        match self.segment.files.contains(&path) {
            true => Ok(path),
            false => Err(broken(
                &rule::MISSING_FILE,
                &path,
                "the segment needs it, but does not list it",
            )),
        }
    }

    /// A file that is all one type.
    pub(crate) fn metadata<T>(
        &self,
        stem: &Stem,
        extension: &str,
    ) -> Result<(String, T::Value), Error>
    where
        T: Codec<Input<'a> = &'a [u8], Params = ()>,
    {
        let path = self.listed(stem, extension)?;
        match self.folder.decode::<T>(&path, self.segment.id()) {
            Err(Error::Invalid(finding)) if finding.rule == rules::KNOWN_FORMAT => {
                Err(self.folder.not_decoded(&path))
            }
            decoded => decoded.map(|value| (path, value)).map_err(|it| self.segment.judge(it)),
        }
    }

    /// What lies between a file's header and its seal, and what `identify` makes of the header.
    pub(crate) fn identified<T>(
        &self,
        stem: &Stem,
        extension: &str,
        identify: impl FnOnce(&str, u32) -> Option<T>,
    ) -> Result<(Input<'a>, T), Error> {
        let path = self.listed(stem, extension)?;
        match self.folder.checksum(&path) {
            Err(Error::Invalid(_)) if self.opened.is_some() => {
                self.folder.unverified_body(&path, identify)
            }
            _ => self.folder.body(&path, self.segment.id(), identify),
        }
    }

    /// Likewise for a file that must have just this codec and version.
    pub(crate) fn data(
        &self,
        stem: &Stem,
        extension: &str,
        header: (&str, u32),
    ) -> Result<Input<'a>, Error> {
        let identify = |codec: &str, version| ((codec, version) == header).then_some(());
        Ok(self.identified(stem, extension, identify)?.0)
    }

    /// Has a survey put what is read from now on down to `field`.
    pub(crate) fn turn_to(&self, field: Option<&FieldInfo>) {
        if let Some(survey) = &self.folder.survey {
            survey.turn_to_field(field.map(|it| &*it.name));
        }
    }
}

impl Stem {
    /// The files in which a `PerField` format of this name has put `field`.
    pub fn of(field: &FieldInfo, per_field: &str) -> Option<Self> {
        let attribute = |key: &str| {
            let is_it = |it: &&raw::Attribute| it.key.strip_prefix(per_field) == Some(key);
            field.attributes.iter().find(is_it).map(|it| &*it.value)
        };
        let suffix = format!("{}_{}", attribute(".format")?, attribute(".suffix").unwrap_or("?"));
        Some(Self { generation: None, suffix })
    }
}

/// Demands that `input` is the body of a file of `size` bytes.
pub fn expect_size(input: &Input<'_>, size: u64) -> Result<(), Error> {
    Ok(input.expect(&rules::FILES_AGREE, "the file's size", size, input.end() + SEAL as u64)?)
}
