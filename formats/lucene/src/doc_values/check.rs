//! Reads every doc value, and holds it to its column's bounds and order.

use segspec_runtime::Error;

use super::DocValue;
use super::column::{Column, Values};
use super::dictionary::Dictionary;
use super::numbers::{self, Numbers};
use super::skip_index::SkipCheck;
use crate::check::{Counts, Tally};
use crate::folder::broken;
use crate::input::Outcome;
use crate::numbers::Seen;
use crate::raw::{self, rules};
use crate::reader::{Reader, Stem};

pub fn check(reader: &Reader<'_>, stem: &Stem) -> Result<Tally, Error> {
    Ok(Tally::of_fields(reader, &super::open(reader, stem)?, |_, (entry, at, files)| {
        let column = Column::open(files, entry, *at, reader.documents)?;
        at.file().note_encoding(|| {
            let encoding = match (&entry.numbers, &entry.binary) {
                (Some(numbers), _) => numbers::describe(numbers),
                (_, Some(raw::BinaryEntry { starts: None, .. })) => "fixed size".to_owned(),
                _ => "varying size".to_owned(),
            };
            let skip_index = entry.skip_index.as_ref().map_or("", |_| ", skip index");
            let (kind, set) = (entry.kind.name().replace('_', " "), column.set.describe());
            format!("{kind} doc values: {encoding}, {set}{skip_index}")
        });
        match &column.values {
            Values::Binary(bytes, _) => {
                check_binary(&column, bytes.len(), &entry.binary.clone().unwrap_or_default())?
            }
            Values::Numbers(numbers, terms) => {
                let skip_index =
                    entry.skip_index.as_ref().map(|it| SkipCheck::new(&files.skip_indexes, it));
                terms.as_deref().map_or(Ok(()), Dictionary::check)?;
                check_numbers(
                    &column,
                    numbers,
                    terms.as_ref().map(|it| it.entry.count),
                    skip_index.transpose()?,
                )?;
            }
        }
        Ok(Counts::default())
    }))
}

fn check_binary(column: &Column<'_>, total: usize, entry: &raw::BinaryEntry) -> Outcome<()> {
    let mut found = (i32::MAX as usize, 0, 0);
    for index in 0..column.count {
        if let DocValue::Bytes(value) = column.value(index)? {
            found = (found.0.min(value.len()), found.1.max(value.len()), found.2 + value.len());
        }
    }
    let stated = (entry.shortest as usize, entry.longest as usize, total);
    column.at.expect(
        &rules::VALUES_IN_RANGE,
        "the size of (the shortest, the longest, all)",
        stated,
        found,
    )
}

/// With `terms`, the numbers are ordinals of so many.
fn check_numbers(
    column: &Column<'_>,
    numbers: &Numbers<'_>,
    terms: Option<u64>,
    mut skip_index: Option<SkipCheck<'_>>,
) -> Outcome<()> {
    let used = Seen::below(terms.unwrap_or(0));
    // Constant numbers take no bytes, however many they are, and two show all that more would.
    let most = if numbers.is_constant() { 2 } else { usize::MAX };
    for (document, place) in column.set.iter().zip(0..) {
        let indexes = column.values_of(place)?;
        let (count, mut first, mut last) = (indexes.end - indexes.start, None, i64::MIN);
        for index in indexes.take(most) {
            let number = numbers.get(index)?;
            if let Some(terms) = terms {
                if number as u64 >= terms {
                    let message = format!(
                        "document {document} has the ordinal {number}, but there are {terms} terms"
                    );
                    return Err(numbers.data.broken(&rules::VALUES_IN_RANGE, message));
                }
                used.insert(number as u64);
            }
            if number < last || number == last && terms.is_some() {
                let message = format!("in document {document}, {number} follows {last}");
                return Err(numbers.data.broken(&rules::VALUES_SORTED, message));
            }
            (first, last) = (first.or(Some(number)), number);
        }
        if let Some(skip_index) = &mut skip_index {
            skip_index.add(document, first.unwrap_or(last), last, count);
        }
    }
    column.at.expect(
        &rules::VALUES_IN_RANGE,
        "the number of terms in use",
        terms.unwrap_or(0),
        used.count(),
    )?;
    skip_index.map_or(Ok(()), |it| it.finish())
}

/// Holds the commit in the file `commit` to the field that marks soft deletes.
pub fn soft_deletes(reader: &Reader<'_>, commit: &str) -> Result<(), Error> {
    let Some(entry) = reader.segment.entry.as_ref().filter(|_| reader.segment.knows_deletions)
    else {
        return Ok(());
    };
    let is_marked =
        |marks: &super::DocValues<'_>, it: u32| marks.has(it) && reader.segment.is_live(it.into());
    let found = reader
        .soft_deletes()?
        .map_or(0, |marks| (0..reader.documents).filter(|&it| is_marked(&marks, it)).count());
    if found == entry.soft_deleted as usize {
        return Ok(());
    }
    let message = format!(
        "{} has {found} softly deleted documents, and not {}",
        entry.name, entry.soft_deleted
    );
    Err(broken(&rules::SOFT_DELETES_MATCH, commit, message))
}
