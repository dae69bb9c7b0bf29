//! Doc values: a column for each field, with the updates that lie over it.

pub(crate) mod check;
mod column;
mod dictionary;
mod numbers;
pub(crate) mod order;
mod skip_index;

use std::borrow::Cow;

use segspec_runtime::Error;

use self::column::Column;
use crate::entries::Entries;
use crate::input::{Input, Outcome, parse, read};
use crate::raw::{self, DocValuesType, FieldInfo, SkipIndex, ValuesKind};
use crate::reader::{Reader, Stem};

/// One doc value.
#[derive(Clone, Debug, PartialEq)]
pub enum DocValue<'a> {
    /// A number. The index does not say whether it stands for a float.
    Number(i64),
    /// A binary value, or the term that an ordinal stands for.
    Bytes(Cow<'a, [u8]>),
}

/// The doc values of one field in one segment.
pub struct DocValues<'a> {
    /// From the newest. A document has the values of the first that has any for it.
    layers: Vec<Column<'a>>,
}

impl<'a> DocValues<'a> {
    fn layer_of(&self, document: u32) -> Option<(&Column<'a>, u32)> {
        self.layers.iter().find_map(|it| Some((it, it.set.place_of(document)?)))
    }

    /// Whether `document` has a value.
    pub fn has(&self, document: u32) -> bool {
        self.layer_of(document).is_some()
    }

    /// The values of `document`, in order.
    pub fn get(&self, document: u32) -> impl Iterator<Item = Outcome<DocValue<'a>>> {
        let own = self.layer_of(document).into_iter();
        own.flat_map(|(column, place)| {
            let (indexes, fault) =
                column.values_of(place).map_or_else(|it| (0..0, Some(it)), |it| (it, None));
            indexes.map(|index| column.value(index)).chain(fault.map(Err))
        })
    }
}

/// The data files of one format and generation.
#[derive(Clone, Copy)]
pub(crate) struct Files<'a> {
    values: Input<'a>,
    skip_indexes: Input<'a>,
    sets: Input<'a>,
}

/// What `.dvm` says of one field, where it says that, and the files that it says it of.
pub(crate) type Entry<'a> = (raw::DocValuesEntry, Input<'a>, Files<'a>);

fn open<'a>(reader: &Reader<'a>, stem: &Stem) -> Result<Entries<'a, Entry<'a>>, Error> {
    reader.expect_stock(stem, "dvm")?;
    let is_meta = |codec: &str, version| {
        (codec == "Lucene90DocValuesMetadata" && version <= 3).then_some(version)
    };
    let (mut meta, version) = reader.identified(stem, "dvm", is_meta)?;
    let values = reader.data(stem, "dvd", ("Lucene90DocValuesData", version))?;
    let since = |first, extension, codec| match version >= first {
        true => reader.data(stem, extension, (codec, version)),
        false => Ok(values),
    };
    let files = Files {
        values,
        skip_indexes: since(1, "dvs", "Lucene90DocValuesSkipIndex")?,
        sets: since(3, "dvp", "Lucene90DocValuesDISI")?,
    };
    let mut entries = Vec::new();
    while let (at, number @ (..=-2 | 0..)) = (meta, read!(meta, FieldNumber)?) {
        let field = reader.numbered(number as u32, |_| true);
        let has_skip_index = field.is_some_and(|it| it.skip_index == Some(SkipIndex::Range));
        reader.turn_to(field);
        entries.push((
            (number as u32).into(),
            (parse!(meta, DocValuesEntry(u64::from(version), has_skip_index))?, at, files),
        ));
    }
    reader.turn_to(None);
    meta.finish()?;
    let path = &meta.file().path;
    let entries = reader.paired(path, entries, |it| it.doc_values != DocValuesType::None)?;
    reader.complete(path, &entries, |it| stems_of(reader, it).contains(stem))?;
    for (field, (entry, at, _)) in &entries {
        let what = format!("the kind of {:?}", field.name);
        at.expect(
            &raw::rules::FIELDS_AGREE,
            &what,
            ValuesKind::name(entry.kind),
            field.doc_values.name(),
        )?;
    }
    Ok(entries)
}

/// The files that hold the values of `field`, but for their generation.
pub(crate) fn stem_of(field: &FieldInfo) -> Option<Stem> {
    Stem::of(field, "PerFieldDocValuesFormat")
}

/// The files that hold the doc values of `field`, from the newest.
pub(crate) fn stems_of(reader: &Reader<'_>, field: &FieldInfo) -> Vec<Stem> {
    if field.doc_values == DocValuesType::None {
        return Vec::new();
    }
    let stem = stem_of(field).unwrap_or_default();
    let mut overlays = reader.segment.entry.iter().flat_map(|it| it.overlays.iter().flatten());
    let generations = match overlays.find(|it| u64::from(it.field) == field.number) {
        Some(overlay) if overlay.base == -1 && !reader.segment.was_written_with(field) => {
            overlay.deltas.clone()
        }
        Some(overlay) => [&overlay.deltas[..], &[overlay.base]].concat(),
        None => vec![field.doc_values_generation],
    };
    generations
        .into_iter()
        .map(|it| Stem { generation: it.try_into().ok(), ..stem.clone() })
        .collect()
}

impl<'a> Reader<'a> {
    /// The doc values of `field`, if it has any.
    pub fn doc_values(&self, field: &FieldInfo) -> Result<Option<DocValues<'a>>, Error> {
        let mut layers = Vec::new();
        for stem in stems_of(self, field) {
            let known = self.known.doc_values.entry(&stem, field, || open(self, &stem))?;
            if let Some((entry, at, files)) = known.as_deref() {
                layers.push(Column::open(files, entry, *at, self.documents)?);
            }
        }
        Ok((!layers.is_empty()).then_some(DocValues { layers }))
    }

    /// The field that marks documents as softly deleted, if the segment has one.
    pub fn soft_deletes(&self) -> Result<Option<DocValues<'a>>, Error> {
        self.fields()
            .find(|it| it.flags.marks_soft_deletes)
            .map_or(Ok(None), |it| self.doc_values(it))
    }
}
