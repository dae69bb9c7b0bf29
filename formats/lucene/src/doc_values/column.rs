//! The values of one field in one generation.

use std::ops::Range;

use super::dictionary::Dictionary;
use super::numbers::Numbers;
use super::{DocValue, Files};
use crate::document_set::DocumentSet;
use crate::input::{Input, Outcome, read};
use crate::numbers::Sequence;
use crate::raw::{self, rules};

pub enum Values<'a> {
    Numbers(Numbers<'a>, Option<Box<Dictionary<'a>>>),
    /// All of them, and the size of each unless that varies.
    Binary(&'a [u8], Result<u64, Sequence<'a>>),
}

pub struct Column<'a> {
    pub set: DocumentSet<'a>,
    pub values: Values<'a>,
    pub count: u64,
    /// The index of each document's first value, unless each has one.
    starts: Option<Sequence<'a>>,
    /// Its entry in `.dvm`.
    pub at: Input<'a>,
}

/// The range between the number at `index` of `starts` and the next, if that lies below `end`.
#[inline]
fn between(starts: &Sequence<'_>, index: u64, end: u64) -> Option<Range<u64>> {
    Some(starts.get(index)..starts.get(index + 1)).filter(|it| it.start <= it.end && it.end <= end)
}

impl<'a> Column<'a> {
    pub fn open(
        files: &Files<'a>,
        entry: &raw::DocValuesEntry,
        at: Input<'a>,
        documents: u32,
    ) -> Outcome<Self> {
        let file = &files.values;
        // Each sequence of starts runs from 0 to the end of what it cuts up.
        let starts = |addresses: &Option<raw::Addresses>, count: u64, end: u64| {
            let starts =
                addresses.as_ref().map(|it| Sequence::at(file, it, count + 1)).transpose()?;
            let ends = starts.as_ref().map_or((0, end), |it| (it.get(0), it.get(count)));
            at.expect(&rules::VALUES_IN_RANGE, "the range of the addresses", ends, (0, end))
                .map(|()| starts)
        };
        if let Some(binary) = &entry.binary {
            let (count, length) = (u64::from(binary.count), binary.data.length);
            let bytes = read!(file.extent(&binary.data)?, Run(length))?;
            let sizes =
                starts(&binary.starts, count, length)?.map_or(Ok(binary.longest.into()), Err);
            let set = DocumentSet::open(&files.sets, &binary.documents, count, documents)?;
            return Ok(Self { set, values: Values::Binary(bytes, sizes), count, starts: None, at });
        }
        let numbers = entry.numbers.clone().unwrap_or_default();
        let with_values = entry.counts.as_ref().map_or(numbers.count, |it| it.documents.into());
        let dictionary =
            entry.dictionary.as_ref().map(|it| Dictionary::open(file, it).map(Box::new));
        Ok(Self {
            set: DocumentSet::open(&files.sets, &numbers.documents, with_values, documents)?,
            values: Values::Numbers(Numbers::open(file, &numbers)?, dictionary.transpose()?),
            count: numbers.count,
            starts: entry
                .counts
                .as_ref()
                .map_or(Ok(None), |it| starts(&it.starts, with_values, numbers.count))?,
            at,
        })
    }

    /// The indexes of the values of the document at `place` in the set.
    #[inline]
    pub fn values_of(&self, place: u32) -> Outcome<Range<u64>> {
        let (place, most) = (u64::from(place), i32::MAX as u64);
        let Some(starts) = &self.starts else { return Ok(place..place + 1) };
        between(starts, place, self.count)
            .filter(|it| (1..=most).contains(&(it.end - it.start)))
            .ok_or_else(|| {
                self.at.broken(
                    &rules::VALUES_SORTED,
                    format!("the document at place {place} has no values"),
                )
            })
    }

    #[inline]
    pub fn value(&self, index: u64) -> Outcome<DocValue<'a>> {
        match &self.values {
            Values::Numbers(numbers, None) => numbers.get(index).map(DocValue::Number),
            Values::Numbers(ordinals, Some(terms)) => {
                Ok(DocValue::Bytes(terms.get(ordinals.get(index)? as u64)?.into()))
            }
            Values::Binary(bytes, sizes) => {
                let range = match sizes {
                    Ok(size) => Some(index * size..(index + 1) * size),
                    Err(starts) => between(starts, index, bytes.len() as u64),
                };
                let value = range.and_then(|it| bytes.get(it.start as usize..it.end as usize));
                let outside = || {
                    self.at.broken(
                        &rules::VALUES_IN_RANGE,
                        format!("value {index} lies outside the data"),
                    )
                };
                value.map(|it| DocValue::Bytes(it.into())).ok_or_else(outside)
            }
        }
    }
}
