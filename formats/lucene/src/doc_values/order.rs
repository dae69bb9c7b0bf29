//! Holds the documents of a sorted segment to their order.

use std::cmp::Ordering;

use segspec_runtime::Error;

use super::column::Values;
use super::{DocValue, DocValues};
use crate::folder::broken;
use crate::input::Outcome;
use crate::raw::{self, Direction, DocValuesType, MissingPlace, MissingValue, SortOrder, rules};
use crate::reader::Reader;

/// What a document is sorted as.
#[derive(PartialEq, Eq, PartialOrd, Ord, Clone)]
enum Rank<'a> {
    First,
    Number(i64),
    Bytes(std::borrow::Cow<'a, [u8]>),
    Last,
}

struct Key<'a> {
    values: Option<DocValues<'a>>,
    direction: Direction,
    selector: u32,
    missing: Rank<'a>,
    /// Turns a stored number into one that sorts as its value does.
    sortable: fn(i64) -> i64,
}

/// Turns the bits of a float into an integer that sorts as it does, and back.
fn flip_float(bits: i64) -> i64 {
    (bits as i32 ^ (bits as i32 >> 31 & i32::MAX)).into()
}

fn flip_double(bits: i64) -> i64 {
    bits ^ (bits >> 63 & i64::MAX)
}

/// As in Java, all that is not a number is equal, and comes last.
fn sortable_float(bits: i64) -> i64 {
    flip_float(if f32::from_bits(bits as u32).is_nan() { f32::NAN.to_bits().into() } else { bits })
}

fn sortable_double(bits: i64) -> i64 {
    flip_double(if f64::from_bits(bits as u64).is_nan() { f64::NAN.to_bits() as i64 } else { bits })
}

/// What a key of any class says of its field.
struct Declared<'o> {
    field: &'o str,
    direction: Direction,
    selector: u32,
    missing: Rank<'static>,
    /// Lucene's name for the type that its stored numbers compare as.
    compared_as: &'o str,
    takes: &'static [DocValuesType],
}

impl<'o> Declared<'o> {
    fn of(order: &'o SortOrder) -> Self {
        use DocValuesType::{Binary, Numeric, Sorted, SortedNumeric, SortedSet};
        let given = |missing: &Option<MissingValue>, otherwise| match missing {
            Some(MissingValue::Narrow(it)) => Rank::Number((*it).into()),
            Some(MissingValue::Wide(it)) => Rank::Number(*it),
            Some(MissingValue::End(raw::End::Last)) => Rank::Last,
            _ => otherwise,
        };
        let placed = |missing| if missing == MissingPlace::Last { Rank::Last } else { Rank::First };
        let key = |field: &'o String, direction, missing, takes| Self {
            field,
            direction,
            selector: 0,
            missing,
            compared_as: "LONG",
            takes,
        };
        match order {
            SortOrder::Value(it) if it.type_ == "STRING" => {
                key(&it.field, it.direction, given(&it.missing, Rank::First), &[Sorted])
            }
            SortOrder::Value(it) => Self {
                compared_as: &it.type_,
                ..key(&it.field, it.direction, given(&it.missing, Rank::Number(0)), &[Numeric])
            },
            SortOrder::Numbers(it) => Self {
                selector: it.selector,
                compared_as: &it.type_,
                ..key(
                    &it.field,
                    it.direction,
                    given(&it.missing, Rank::Number(0)),
                    &[Numeric, SortedNumeric],
                )
            },
            SortOrder::Terms(it) => Self {
                selector: it.selector,
                ..key(&it.field, it.direction, placed(it.missing), &[Sorted, SortedSet])
            },
            SortOrder::Binary(it) => key(&it.field, it.direction, placed(it.missing), &[Binary]),
        }
    }
}

impl<'a> Key<'a> {
    fn new(reader: &Reader<'a>, order: &SortOrder, path: &str) -> Result<Self, Error> {
        let Declared { field: name, direction, selector, missing, compared_as, takes } =
            Declared::of(order);
        let field = reader.field(name).filter(|it| it.doc_values != DocValuesType::None);
        if field.is_some_and(|it| !takes.contains(&it.doc_values)) {
            let message = format!("{name:?} has doc values of another kind than its key needs");
            return Err(broken(&rules::DOCUMENTS_SORTED, path, message));
        }
        let is_flipped = matches!(order, SortOrder::Numbers(_));
        let sortable: fn(i64) -> i64 = match compared_as {
            "LONG" => |number| number,
            "INT" => |number| (number as i32).into(),
            "FLOAT" if is_flipped => |number| sortable_float(flip_float(number)),
            "DOUBLE" if is_flipped => |number| sortable_double(flip_double(number)),
            "FLOAT" => sortable_float,
            "DOUBLE" => sortable_double,
            other => {
                let message = format!("a sort key has the type {other:?}");
                return Err(broken(&rules::KNOWN_FORMAT, path, message));
            }
        };
        let values = field.map_or(Ok(None), |it| reader.doc_values(it))?;
        Ok(Self { values, direction, selector, missing, sortable })
    }

    fn rank(&self, document: u32) -> Outcome<Rank<'a>> {
        let Some((column, place)) = self.values.as_ref().and_then(|it| it.layer_of(document))
        else {
            return Ok(self.missing.clone());
        };
        let indexes = column.values_of(place)?;
        let count = indexes.end - indexes.start;
        let index =
            indexes.start + [0, count - 1, (count - 1) / 2, count / 2][self.selector as usize % 4];
        Ok(match &column.values {
            Values::Numbers(numbers, _) => Rank::Number((self.sortable)(numbers.get(index)?)),
            Values::Binary(..) => match column.value(index)? {
                DocValue::Bytes(bytes) => Rank::Bytes(bytes),
                DocValue::Number(number) => Rank::Number(number),
            },
        })
    }
}

pub fn check(reader: &Reader<'_>) -> Result<(), Error> {
    let Some(info) = reader.segment.info.as_ref().filter(|it| !it.sort.is_empty()) else {
        return Ok(());
    };
    let path = format!("{}.si", reader.segment.name);
    let keys = info
        .sort
        .iter()
        .map(|it| Key::new(reader, &it.order, &path))
        .collect::<Result<Vec<_>, _>>()?;
    let parents = reader
        .fields()
        .find(|it| it.flags.marks_parents && info.has_blocks == Some(raw::Answer::Yes));
    let parents = parents.map(|it| reader.doc_values(it)).transpose()?.flatten();
    let sorted = || {
        (0..reader.documents).filter(|&it| parents.as_ref().is_none_or(|parents| parents.has(it)))
    };
    for (before, after) in sorted().zip(sorted().skip(1)) {
        for key in &keys {
            let order = key.rank(before)?.cmp(&key.rank(after)?);
            match if key.direction == Direction::Descending { order.reverse() } else { order } {
                Ordering::Less => break,
                Ordering::Equal => {}
                Ordering::Greater => {
                    let message = format!("document {before} sorts after document {after}");
                    return Err(broken(&rules::DOCUMENTS_SORTED, &path, message));
                }
            }
        }
    }
    Ok(())
}
