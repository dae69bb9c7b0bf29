//! Lists that are decoded as they are iterated.

use std::fmt;
use std::iter::FusedIterator;

use crate::check::Delta;
use crate::{Context, Parsed, read};

/// Reads the items of one kind of list, without checking rules.
pub trait Skim<'a>: Clone {
    /// The view of one item.
    type Item;

    /// The size of every item, if they are all alike and none depends on those before it.
    const STRIDE: Option<usize> = None;

    /// Reads the next item.
    fn skim(&mut self, input: &'a [u8]) -> Parsed<'a, Self::Item>;
}

/// A list that borrows its bytes, and decodes an item when it is asked for.
///
/// `validate` hands these out for sound bytes. Over any others, iteration ends at the damage.
#[derive(Clone, Copy)]
pub struct List<'a, S> {
    /// The count and the items.
    bytes: &'a [u8],
    /// The size of the count.
    prefix: u8,
    len: usize,
    skimmer: S,
}

impl<'a, S> List<'a, S> {
    #[inline(always)]
    fn new(start: &'a [u8], items: &[u8], rest: &[u8], len: usize, skimmer: S) -> Self {
        Self {
            bytes: &start[..start.len() - rest.len()],
            prefix: (start.len() - items.len()) as u8,
            len,
            skimmer,
        }
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The list as it is stored, unless it is an inner list that the tuned path shows an observer.
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }
}

impl<'a, S: Skim<'a>> List<'a, S> {
    /// Decodes the items one by one, without allocating.
    #[inline(always)]
    pub fn iter(&self) -> Items<'a, S> {
        self.clone().into_iter()
    }

    /// The item at `index`. It takes constant time if all items have one size.
    #[inline]
    pub fn get(&self, index: u64) -> Option<S::Item> {
        let (index, mut items) =
            (usize::try_from(index).ok().filter(|&it| it < self.len)?, self.iter());
        let Some(stride) = S::STRIDE else { return items.nth(index) };
        items.input = items.input.get(index * stride..)?;
        items.next()
    }
}

/// The iterator of a [`List`].
#[derive(Clone)]
pub struct Items<'a, S> {
    input: &'a [u8],
    left: usize,
    skimmer: S,
}

impl<'a, S> Items<'a, S> {
    /// The bytes of the items that are left.
    pub fn rest(&self) -> &'a [u8] {
        self.input
    }
}

impl<'a, S: Skim<'a>> Iterator for Items<'a, S> {
    type Item = S::Item;

    #[inline(always)]
    fn next(&mut self) -> Option<S::Item> {
        let left = std::mem::take(&mut self.left).checked_sub(1)?;
        let (rest, item) = self.skimmer.skim(self.input).ok()?;
        (self.input, self.left) = (rest, left);
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl<'a, S: Skim<'a>> ExactSizeIterator for Items<'a, S> {}

impl<'a, S: Skim<'a>> FusedIterator for Items<'a, S> {}

impl<'a, S: Skim<'a>> IntoIterator for List<'a, S> {
    type Item = S::Item;
    type IntoIter = Items<'a, S>;

    #[inline(always)]
    fn into_iter(self) -> Items<'a, S> {
        Items {
            input: self.bytes.get(self.prefix.into()..).unwrap_or_default(),
            left: self.len,
            skimmer: self.skimmer,
        }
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

/// Reads a list of varints, from bytes or from lanes that are decoded already. With `GAPS`, it
/// gives their running sums.
#[derive(Clone, Copy, Debug, Default)]
pub struct Uvarints<'a, const GAPS: bool> {
    lanes: &'a [u32],
    delta: Delta,
}

impl<'a, const GAPS: bool> Uvarints<'a, GAPS> {
    /// A list with no count in front, of the first `len` integers of `lanes` or of `bytes`.
    #[inline(always)]
    pub(crate) fn bare_list(lanes: &'a [u32], bytes: &'a [u8], len: usize) -> List<'a, Self> {
        List { bytes, prefix: 0, len, skimmer: Self { lanes, delta: Delta::default() } }
    }
}

impl<'a, const GAPS: bool> Skim<'a> for Uvarints<'a, GAPS> {
    type Item = u64;

    #[inline(always)]
    fn skim(&mut self, input: &'a [u8]) -> Parsed<'a, u64> {
        let (rest, stored) = match self.lanes.split_off_first() {
            Some(&lane) => (input, lane.into()),
            None => read::uvarint(input)?,
        };
        Ok((rest, if GAPS { self.delta.value(stored) } else { stored }))
    }
}

/// Runs the checks in `item` over each item of a list, and gives a view of the list.
#[inline(always)]
pub fn list<'a, N: Into<u64>, S, T>(
    input: &'a [u8],
    count: impl FnOnce(&'a [u8]) -> Parsed<'a, N>,
    skimmer: S,
    mut item: impl FnMut(&'a [u8]) -> Parsed<'a, T>,
) -> Parsed<'a, List<'a, S>> {
    let (items, len) = read::count(input, count)?;
    let mut rest = items;
    for index in 0..len {
        (rest, _) = item(rest).item(index)?;
    }
    Ok((rest, List::new(input, items, rest, len, skimmer)))
}

/// Like [`list`], for a list that goes on until `is_over`; see [`read::list_until`].
#[inline]
pub fn list_until<'a, S, T>(
    start: &'a [u8],
    mut is_over: impl FnMut(&'a [u8], Option<&T>) -> Parsed<'a, bool>,
    skimmer: S,
    mut item: impl FnMut(&'a [u8]) -> Parsed<'a, T>,
) -> Parsed<'a, List<'a, S>> {
    let (mut input, mut last, mut len) = (start, None, 0);
    loop {
        if let (rest, true) = is_over(input, last.as_ref())? {
            return Ok((rest, List::new(start, start, rest, len, skimmer)));
        }
        let (rest, value) = item(input).item(len)?;
        (input, last, len) = (rest, Some(value), len + 1);
    }
}

/// Like [`skip`], for a list that goes on until `is_over`.
#[inline]
pub fn skip_until<'a, S: Skim<'a>>(
    input: &'a [u8],
    is_over: impl FnMut(&'a [u8], Option<&S::Item>) -> Parsed<'a, bool>,
    skimmer: S,
) -> Parsed<'a, List<'a, S>> {
    let mut ahead = skimmer.clone();
    list_until(input, is_over, skimmer, |input| ahead.skim(input))
}

/// A view of a list. It passes over the items, to find where they end.
#[inline(always)]
pub fn skip<'a, N: Into<u64>, S: Skim<'a>>(
    input: &'a [u8],
    count: impl FnOnce(&'a [u8]) -> Parsed<'a, N>,
    skimmer: S,
) -> Parsed<'a, List<'a, S>> {
    let mut ahead = skimmer.clone();
    list(
        input,
        count,
        skimmer,
        #[inline(always)]
        |input| ahead.skim(input),
    )
}

/// A view of a list that is known to fill `input`. It reads only the count.
#[inline(always)]
pub fn open<'a, N: Into<u64>, S>(
    input: &'a [u8],
    count: impl FnOnce(&'a [u8]) -> Parsed<'a, N>,
    skimmer: S,
) -> Parsed<'a, List<'a, S>> {
    let (items, len) = read::count(input, count)?;
    Ok((&input[input.len()..], List::new(input, items, &[], len, skimmer)))
}

/// Like [`open`], for a list whose count is known to be the varint `len`.
#[inline(always)]
pub fn filling<S>(input: &[u8], len: usize, skimmer: S) -> (&[u8], List<'_, S>) {
    let prefix = ((len | 1).ilog2() / 7 + 1) as u8;
    (&input[input.len()..], List { bytes: input, prefix, len, skimmer })
}
