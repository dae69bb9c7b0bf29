//! Values that offsets lead to.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::in_bytes;
use crate::{Parsed, rule};

/// The bytes of a record that ends in a heap, and the ranges that its offsets have led to.
///
/// No byte is handed out twice, so offsets cannot make a small input a large job.
#[derive(Debug)]
pub struct Heap<'a> {
    record: &'a [u8],
    /// The end of each range, by its start.
    taken: RefCell<BTreeMap<usize, usize>>,
}

impl<'a> Heap<'a> {
    /// The heap of the record that takes all of `record`. Offsets count from its start.
    pub fn of(record: &'a [u8]) -> Self {
        Self { record, taken: RefCell::default() }
    }

    /// The bytes of the record.
    pub fn record(&self) -> &'a [u8] {
        self.record
    }

    /// Runs `parser` where `offset` leads.
    pub fn follow<N: Into<u64>, T>(
        &self,
        input: &'a [u8],
        offset: impl FnOnce(&'a [u8]) -> Parsed<'a, N>,
        parser: impl FnOnce(&'a [u8]) -> Parsed<'a, T>,
    ) -> Parsed<'a, T> {
        let (rest, offset) = offset(input)?;
        let (offset, size) = (offset.into(), self.record.len());
        let Some(there) = usize::try_from(offset).ok().and_then(|it| self.record.get(it..)) else {
            let message = format!("the offset {offset} lies past the end, which is at {size}");
            return Err(rule::TRUNCATED.broken(input, message).into());
        };
        let (after, value) = parser(there)?;
        let (start, end) = (size - there.len(), size - after.len());
        let mut taken = self.taken.borrow_mut();
        match taken.range(..end).next_back() {
            _ if start == end => {}
            Some((from, &to)) if to > start => {
                let message = format!("the bytes {start}..{end} overlap those at {from}..{to}");
                return Err(rule::OVERLAP.broken(input, message).into());
            }
            _ => drop(taken.insert(start, end)),
        }
        Ok((rest, value))
    }

    /// Reads the heap itself, which is all of `input`. If it `is_full`, offsets lead to every byte.
    pub fn finish(&self, input: &'a [u8], is_full: bool) -> Parsed<'a, ()> {
        let (first, taken) = (self.record.len() - input.len(), self.taken.borrow());
        if let Some((&start, _)) = taken.first_key_value().filter(|&(&start, _)| start < first) {
            let message = format!("an offset leads to {start}, but the heap starts at {first}");
            return Err(rule::OVERLAP.broken(&self.record[start..], message).into());
        }
        match self.unused(input).first().filter(|_| is_full) {
            Some(gap) => {
                let message = format!("no offset leads to the next {}", in_bytes(gap.len()));
                Err(rule::TRAILING_BYTES.broken(gap, message).into())
            }
            None => Ok((&input[input.len()..], ())),
        }
    }

    /// The parts of the heap `input` that no offset has led to.
    pub fn unused(&self, input: &[u8]) -> Vec<&'a [u8]> {
        let (size, taken) = (self.record.len(), self.taken.borrow());
        let ends = [size - input.len()].into_iter().chain(taken.values().copied());
        let gaps = ends.zip(taken.keys().copied().chain([size]));
        gaps.filter(|(from, to)| from < to).map(|(from, to)| &self.record[from..to]).collect()
    }
}
