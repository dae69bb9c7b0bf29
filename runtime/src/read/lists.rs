//! Lists, and the ways in which they end.

use super::frames::{announced, formula, unterminated};
use crate::{Context, Parsed, rule};

/// The most bytes that a list reserves on the word of its count alone.
const RESERVED_BYTES: usize = 1 << 20;

/// The number of items in a list. It is refused at once if the input is too short to hold them.
#[inline(always)]
pub fn count<'a, N: Into<u64>>(
    input: &'a [u8],
    prefix: impl FnOnce(&'a [u8]) -> Parsed<'a, N>,
) -> Parsed<'a, usize> {
    announced(input, prefix, "count")
}

/// As many items as `prefix` says.
#[inline(always)]
pub fn list<'a, N: Into<u64>, T>(
    input: &'a [u8],
    prefix: impl FnOnce(&'a [u8]) -> Parsed<'a, N>,
    mut item: impl FnMut(&'a [u8]) -> Parsed<'a, T>,
) -> Parsed<'a, Vec<T>> {
    let (mut input, count) = count(input, prefix)?;
    let mut items = Vec::with_capacity(count.min(RESERVED_BYTES / size_of::<T>().max(1)));
    for index in 0..count {
        let (rest, value) = item(input).item(index)?;
        items.push(value);
        input = rest;
    }
    Ok((input, items))
}

/// Items, until `is_over` says so. That is shown the item before, if there is one.
#[inline]
pub fn list_until<'a, T>(
    mut input: &'a [u8],
    mut is_over: impl FnMut(&'a [u8], Option<&T>) -> Parsed<'a, bool>,
    mut item: impl FnMut(&'a [u8]) -> Parsed<'a, T>,
) -> Parsed<'a, Vec<T>> {
    let mut items = Vec::new();
    loop {
        if let (rest, true) = is_over(input, items.last())? {
            return Ok((rest, items));
        }
        let (rest, value) = item(input).item(items.len())?;
        items.push(value);
        input = rest;
    }
}

/// Ends a list where its input does.
#[inline(always)]
pub fn end_of_input<'a, T>(input: &'a [u8], _last: Option<&T>) -> Parsed<'a, bool> {
    Ok((input, input.is_empty()))
}

/// Ends a list where these `bytes` stand in the place of an item, and reads them.
#[inline(always)]
pub fn terminator<'a, T>(bytes: &[u8]) -> impl FnMut(&'a [u8], Option<&T>) -> Parsed<'a, bool> {
    move |input, _| match input.strip_prefix(bytes) {
        None if input.is_empty() => Err(unterminated(input, bytes).into()),
        rest => Ok((rest.unwrap_or(input), rest.is_some())),
    }
}

/// Ends a list after the first item of which the condition `text` `holds`.
#[inline(always)]
pub fn last_item<'a, T>(
    text: &str,
    holds: impl Fn(&T) -> Option<bool>,
) -> impl FnMut(&'a [u8], Option<&T>) -> Parsed<'a, bool> {
    move |input, last| match formula(text, last.map_or(Some(false), &holds))(input)? {
        ([], false) => {
            let message = format!("the input ends before an item with {text}");
            Err(rule::TRUNCATED.broken(input, message).into())
        }
        verdict => Ok(verdict),
    }
}

/// Refuses an `item` that takes no bytes.
#[inline(always)]
pub fn nonempty<'a, T>(
    mut item: impl FnMut(&'a [u8]) -> Parsed<'a, T>,
) -> impl FnMut(&'a [u8]) -> Parsed<'a, T> {
    move |input| match item(input)? {
        (rest, _) if rest.len() == input.len() => {
            Err(rule::EMPTY_ITEM.broken(input, "the item takes no bytes").into())
        }
        parsed => Ok(parsed),
    }
}
