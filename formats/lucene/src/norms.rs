//! The norms of a field.

use std::sync::Arc;

use segspec_runtime::Error;
use segspec_runtime::packing::Packed;

use crate::check::{Counts, Tally};
use crate::document_set::DocumentSet;
use crate::entries::Entries;
use crate::input::{Input, Outcome, read};
use crate::raw::{self, FieldInfo, IndexOptions};
use crate::reader::{Reader, Stem};

/// A number for each document that has a field. Mostly it stands for the field's length.
pub struct Norms<'a> {
    pub(crate) set: DocumentSet<'a>,
    values: Option<Packed<'a>>,
    constant: i64,
    /// The bits of an `i64` that a stored norm does not have.
    spare_bits: u32,
    pub(crate) file: Input<'a>,
}

impl<'a> Norms<'a> {
    fn open(file: Input<'a>, entry: &raw::NormsEntry, documents: u32) -> Outcome<Self> {
        let (count, size) = (u64::from(entry.count), u64::from(entry.size));
        let values = entry.offset.map(|offset| read!(file.at(offset)?, NormValues(count, size)));
        Ok(Self {
            set: DocumentSet::open(&file, &entry.documents, count, documents)?,
            values: values.transpose()?,
            constant: entry.constant.unwrap_or_default(),
            spare_bits: 64 - 8 * u32::from(entry.size),
            file,
        })
    }

    /// Puts the norm of each of `documents` that has one at its place in `out`.
    pub(crate) fn fill(&self, documents: &[u32], out: &mut [i64]) {
        let slots = documents.iter().zip(out);
        match self
            .values
            .filter(|_| self.spare_bits == 56 && self.set.is_full())
            .map(|it| it.bytes())
        {
            Some(bytes) => slots.for_each(|(&it, out)| *out = (bytes[it as usize] as i8).into()),
            None => slots.for_each(|(&it, out)| *out = self.get(it).unwrap_or(*out)),
        }
    }

    /// The norm of `document`, if it has one.
    #[inline]
    pub fn get(&self, document: u32) -> Option<i64> {
        let place = self.set.place_of(document)?;
        let Some(values) = &self.values else { return Some(self.constant) };
        Some((values.get(place.into())? << self.spare_bits) as i64 >> self.spare_bits)
    }
}

pub(crate) fn has_norms(field: &FieldInfo) -> bool {
    field.index_options != IndexOptions::None && !field.flags.omits_norms
}

/// A segment's `.nvd` file, and what `.nvm` says of one field.
pub(crate) type Entry<'a> = (Input<'a>, raw::NormsEntry);

fn open<'a>(reader: &Reader<'a>) -> Result<Entries<'a, Entry<'a>>, Error> {
    let (path, meta) = reader.metadata::<raw::NormsMeta>(&Stem::default(), "nvm")?;
    let data = reader.data(&Stem::default(), "nvd", ("Lucene90NormsData", 0))?;
    let entries = meta.fields.into_iter().map(|it| (it.field.into(), (data, it)));
    let entries = reader.paired(&path, entries, has_norms)?;
    reader.complete(&path, &entries, has_norms).map(|()| entries)
}

impl<'a> Reader<'a> {
    /// The norms of `field`, if it has any.
    pub fn norms(&self, field: &FieldInfo) -> Result<Option<Norms<'a>>, Error> {
        let entry = self.norms_entry(field)?;
        Ok(entry.map(|it| Norms::open(it.0, &it.1, self.documents)).transpose()?)
    }

    pub(crate) fn norms_entry(&self, field: &FieldInfo) -> Result<Option<Arc<Entry<'a>>>, Error> {
        if !has_norms(field) {
            return Ok(None);
        }
        self.known.norms.entry(&Stem::default(), field, || open(self))
    }
}

pub(crate) fn check(reader: &Reader<'_>) -> Result<Tally, Error> {
    Ok(Tally::of_fields(reader, &open(reader)?, |_, (data, entry)| {
        let set = Norms::open(*data, entry, reader.documents)?.set;
        data.file().note_encoding(|| match entry.size {
            0 => format!("norms: constant, {}", set.describe()),
            size => format!("norms: {} bits, {}", size * 8, set.describe()),
        });
        Ok(Counts::default())
    }))
}
