//! Where a value ends, and whether it is there at all.

use super::{in_bytes, left};
use crate::{Fault, Parsed, Show, rule};

/// Reads nothing, and gives `value`.
#[inline(always)]
pub fn given<'a, T>(value: T) -> impl FnOnce(&'a [u8]) -> Parsed<'a, T> {
    move |input| Ok((input, value))
}

/// Like [`given`], for the `value` of the expression `text`, which must have one.
#[inline(always)]
pub fn formula<'a, T>(text: &str, value: Option<T>) -> impl FnOnce(&'a [u8]) -> Parsed<'a, T> {
    move |input| Ok((input, value.ok_or_else(|| no_value(text).pointing_at(input))?))
}

#[cold]
pub(crate) fn no_value(text: &str) -> Fault {
    rule::NO_VALUE
        .refuses(format!("{text} has no value: it is out of range, or reads something absent"))
}

/// Reads nothing, and gives the number of bytes that come before the last `spared`.
#[inline(always)]
pub fn all_but<'a>(spared: u64) -> impl FnOnce(&'a [u8]) -> Parsed<'a, u64> {
    move |input| match (input.len() as u64).checked_sub(spared) {
        Some(length) => Ok((input, length)),
        None => Err(too_few_bytes(input, "size of the last fields", spared, input.len()).into()),
    }
}

/// A prefix that announces so many `units` of at least a byte each.
#[inline(always)]
pub(super) fn announced<'a, N: Into<u64>>(
    input: &'a [u8],
    prefix: impl FnOnce(&'a [u8]) -> Parsed<'a, N>,
    units: &str,
) -> Parsed<'a, usize> {
    let (rest, wanted) = prefix(input)?;
    match wanted.into() {
        wanted if wanted <= rest.len() as u64 => Ok((rest, wanted as usize)),
        wanted => Err(too_few_bytes(input, units, wanted, rest.len()).into()),
    }
}

#[cold]
fn too_few_bytes(at: &[u8], units: &str, wanted: u64, there: usize) -> Fault {
    rule::TRUNCATED.broken(at, format!("the {units} is {wanted}, but {}", left(there)))
}

/// As many bytes as `length` says.
#[inline(always)]
pub fn bytes<'a, N: Into<u64>>(
    input: &'a [u8],
    length: impl FnOnce(&'a [u8]) -> Parsed<'a, N>,
) -> Parsed<'a, &'a [u8]> {
    let (input, length) = announced(input, length, "length")?;
    let (bytes, rest) = input.split_at(length);
    Ok((rest, bytes))
}

/// All that is left.
pub fn rest(input: &[u8]) -> Parsed<'_, &[u8]> {
    Ok((&input[input.len()..], input))
}

/// The bytes before the first `terminator`, which is read too.
#[inline]
pub fn terminated<'a>(input: &'a [u8], terminator: &[u8]) -> Parsed<'a, &'a [u8]> {
    let Some(length) = memchr::memmem::find(input, terminator) else {
        return Err(unterminated(input, terminator).into());
    };
    Ok((&input[length + terminator.len()..], &input[..length]))
}

#[cold]
pub(super) fn unterminated(at: &[u8], terminator: &[u8]) -> Fault {
    rule::TRUNCATED
        .broken(at, format!("the input ends before the terminator {}", terminator.show()))
}

/// The bytes from `start` up to `end`, which are both the rest of one input.
#[inline(always)]
pub fn between<'a>(start: &'a [u8], end: &[u8]) -> &'a [u8] {
    &start[..start.len() - end.len()]
}

/// Runs `parser` over all the bytes of a `frame`.
#[inline(always)]
pub fn within<'a, T>(
    frame: Parsed<'a, &'a [u8]>,
    parser: impl FnOnce(&'a [u8]) -> Parsed<'a, T>,
) -> Parsed<'a, T> {
    let (rest, bytes) = frame?;
    Ok((rest, whole(bytes, parser).map_err(|fault| fault.bounded_by(bytes))?))
}

/// What `parser` reads, if `condition` holds.
#[inline(always)]
pub fn when<'a, T>(
    input: &'a [u8],
    condition: impl FnOnce(&'a [u8]) -> Parsed<'a, bool>,
    parser: impl FnOnce(&'a [u8]) -> Parsed<'a, T>,
) -> Parsed<'a, Option<T>> {
    if !condition(input)?.1 {
        return Ok((input, None));
    }
    parser(input).map(|(rest, value)| (rest, Some(value)))
}

/// Runs `parser`, once the `argument` that it needs is known to have a value.
#[inline(always)]
pub fn provided<'a, A, T>(
    input: &'a [u8],
    argument: impl FnOnce(&'a [u8]) -> Parsed<'a, A>,
    parser: impl FnOnce(&'a [u8]) -> Parsed<'a, T>,
) -> Parsed<'a, T> {
    parser(argument(input)?.0)
}

/// An owned copy of the text or bytes that were `parsed`.
#[inline(always)]
pub fn owned<'a, T: ToOwned + ?Sized>(parsed: Parsed<'a, &T>) -> Parsed<'a, T::Owned> {
    parsed.map(|(rest, value)| (rest, value.to_owned()))
}

/// Runs `parser` over all of `input`.
#[inline(always)]
pub fn whole<'a, T>(
    input: &'a [u8],
    parser: impl FnOnce(&'a [u8]) -> Parsed<'a, T>,
) -> Result<T, Fault> {
    let (rest, value) = parser(input)?;
    if rest.is_empty() { Ok(value) } else { Err(trailing(rest)) }
}

#[cold]
fn trailing(rest: &[u8]) -> Fault {
    let verb = if rest.len() == 1 { "follows" } else { "follow" };
    rule::TRAILING_BYTES.broken(rest, format!("{} {verb} the value", in_bytes(rest.len())))
}

/// How many values of types that contain themselves lie round the one being read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Nesting(u32);

impl Nesting {
    /// The nesting inside a value that starts at `at`, if that is at most `limit`.
    #[inline(always)]
    pub fn deeper(self, limit: u32, at: &[u8]) -> Result<Self, Fault> {
        if self.0 < limit {
            return Ok(Self(self.0 + 1));
        }
        Err(rule::TOO_DEEP.broken(at, format!("values nest more than {limit} deep")))
    }
}
