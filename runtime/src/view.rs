//! Lists that are decoded as they are iterated.

use std::fmt;
use std::iter::FusedIterator;

use crate::{Context, Parsed, read};

/// Reads the items of one kind of list, without checking rules.
pub trait Skim<'a>: Clone {
    /// The view of one item.
    type Item;

    /// Reads the next item.
    fn skim(&mut self, input: &'a [u8]) -> Parsed<'a, Self::Item>;
}

/// A list that borrows its bytes, and decodes an item when it is asked for.
///
/// `validate` hands these out for sound bytes. Over any others, iteration ends at the damage.
#[derive(Clone, Copy)]
pub struct List<'a, S> {
    input: &'a [u8],
    len: usize,
    skimmer: S,
}

impl<'a, S: Skim<'a>> List<'a, S> {
    /// The number of items.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Decodes the items one by one, without allocating.
    pub fn iter(&self) -> Items<'a, S> {
        Items(self.clone())
    }
}

/// The iterator of a [`List`].
#[derive(Clone)]
pub struct Items<'a, S>(List<'a, S>);

impl<'a, S> Items<'a, S> {
    /// The input, from the next item on.
    pub fn rest(&self) -> &'a [u8] {
        self.0.input
    }
}

impl<'a, S: Skim<'a>> Iterator for Items<'a, S> {
    type Item = S::Item;

    #[inline(always)]
    fn next(&mut self) -> Option<S::Item> {
        let list = &mut self.0;
        let left = std::mem::take(&mut list.len).checked_sub(1)?;
        let (rest, item) = list.skimmer.skim(list.input).ok()?;
        (list.input, list.len) = (rest, left);
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len, Some(self.0.len))
    }
}

impl<'a, S: Skim<'a>> ExactSizeIterator for Items<'a, S> {}

impl<'a, S: Skim<'a>> FusedIterator for Items<'a, S> {}

impl<'a, S: Skim<'a>> IntoIterator for List<'a, S> {
    type Item = S::Item;
    type IntoIter = Items<'a, S>;

    fn into_iter(self) -> Items<'a, S> {
        Items(self)
    }
}

impl<'a, S: Skim<'a>> IntoIterator for &List<'a, S> {
    type Item = S::Item;
    type IntoIter = Items<'a, S>;

    fn into_iter(self) -> Items<'a, S> {
        self.iter()
    }
}

impl<'a, S: Skim<'a, Item: fmt::Debug>> fmt::Debug for List<'a, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}

/// Runs the checks in `item` over each item of a list, and gives a view of the list.
#[inline(always)]
pub fn list<'a, S, T>(
    input: &'a [u8],
    count: impl FnOnce(&'a [u8]) -> Parsed<'a, u64>,
    skimmer: S,
    mut item: impl FnMut(&'a [u8]) -> Parsed<'a, T>,
) -> Parsed<'a, List<'a, S>> {
    let (input, len) = read::count(input, count)?;
    let mut rest = input;
    for index in 0..len {
        (rest, _) = item(rest).item(index)?;
    }
    Ok((rest, List { input, len, skimmer }))
}

/// A view of a list. It passes over the items, to find where they end.
#[inline(always)]
pub fn skip<'a, S: Skim<'a>>(
    input: &'a [u8],
    count: impl FnOnce(&'a [u8]) -> Parsed<'a, u64>,
    skimmer: S,
) -> Parsed<'a, List<'a, S>> {
    let mut ahead = skimmer.clone();
    list(input, count, skimmer, |input| ahead.skim(input))
}

/// A view of a list that is known to fill `input`. It reads only the count.
#[inline(always)]
pub fn open<'a, S>(
    input: &'a [u8],
    count: impl FnOnce(&'a [u8]) -> Parsed<'a, u64>,
    skimmer: S,
) -> Parsed<'a, List<'a, S>> {
    let (input, len) = read::count(input, count)?;
    Ok((&input[input.len()..], List { input, len, skimmer }))
}
