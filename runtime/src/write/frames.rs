//! Where a value ends, and whether it is there at all. A writer refuses a value that a reader would
//! take for another.

use super::{Out, Written};
use crate::read::{no_value, padding_size};
use crate::{Context, Fault, Show, rule};

/// The most padding that one field writes, since a value can ask for any amount.
const MOST_PADDING: usize = 1 << 24;

#[cold]
fn refusal(message: String) -> Fault {
    rule::VALUE_SHAPE.refuses(message)
}

/// The `value` of the expression `text`, which must have one.
#[inline(always)]
pub fn known<T>(text: &str, value: Option<T>) -> Result<T, Fault> {
    value.ok_or_else(|| no_value(text))
}

/// Writes nothing, but demands that a length is the `value` of the expression `text`.
#[inline(always)]
pub fn agreeing(text: &str, value: Option<u64>) -> impl FnOnce(&mut Vec<u8>, u64) -> Written {
    move |_, length| match known(text, value)? {
        expected if expected == length => Ok(()),
        expected if expected.to_string() == text => {
            Err(refusal(format!("its length is {length}, not {expected}")))
        }
        expected => Err(refusal(format!("its length is {length}, but {text} is {expected}"))),
    }
}

/// Writes nothing, but keeps a size or an offset as `measure`.
#[inline(always)]
pub fn measuring(measure: &mut Option<u64>) -> impl FnOnce(&mut Vec<u8>, u64) -> Written {
    move |_, found| {
        *measure = Some(found);
        Ok(())
    }
}

/// Demands that what has been `measured`, if anything, is the `value` of the expression `text`.
pub fn agrees(text: &str, value: Option<u64>, measured: Option<u64>) -> Written {
    measured.map_or(Ok(()), |length| agreeing(text, value)(&mut Vec::new(), length))
}

/// Writes nothing: the value runs to the end.
#[inline(always)]
pub fn unrecorded(_out: &mut Vec<u8>, _length: u64) -> Written {
    Ok(())
}

/// Bytes, as they are.
#[inline(always)]
pub fn raw(out: &mut Vec<u8>, bytes: &[u8]) -> Written {
    out.extend_from_slice(bytes);
    Ok(())
}

/// Zeros, up to a multiple of `alignment` bytes from `start`.
pub fn padding(out: &mut Vec<u8>, start: usize, text: &str, alignment: Option<u64>) -> Written {
    match padding_size(out.len() - start, known(text, alignment)?) {
        size @ ..=MOST_PADDING => out.resize(out.len() + size, 0),
        size => return Err(refusal(format!("{size} bytes are more padding than a writer writes"))),
    }
    Ok(())
}

/// Bytes or text, after their length.
#[inline(always)]
pub fn bytes(
    out: &mut Vec<u8>,
    length: impl FnOnce(&mut Vec<u8>, u64) -> Written,
    bytes: impl AsRef<[u8]>,
) -> Written {
    let bytes = bytes.as_ref();
    length(out, bytes.len() as u64)?;
    out.extend_from_slice(bytes);
    Ok(())
}

/// What `contents` writes, after its length.
#[inline]
pub fn sized(
    out: &mut Out,
    length: impl FnOnce(&mut Vec<u8>, u64) -> Written,
    contents: impl FnOnce(&mut Out) -> Written,
) -> Written {
    let start = out.len();
    contents(out)?;
    let size = out.len() - start;
    length(out, size as u64)?;
    let (prefix, mut spare) = (out.len() - start - size, [0; 16]);
    if prefix == 0 {
        return Ok(());
    }
    spare[..prefix].copy_from_slice(&out[start + size..]);
    out.copy_within(start..start + size, start + prefix);
    out[start..start + prefix].copy_from_slice(&spare[..prefix]);
    Ok(())
}

/// Items, after their count.
#[inline(always)]
pub fn list<'v, T>(
    out: &mut Out,
    count: impl FnOnce(&mut Vec<u8>, u64) -> Written,
    items: &'v [T],
    mut item: impl FnMut(&mut Out, &'v T) -> Written,
) -> Written {
    count(out, items.len() as u64)?;
    for (index, value) in items.iter().enumerate() {
        item(out, value).item(index)?;
    }
    Ok(())
}

/// Appends what `contents` writes to `pool`, and its offset and length there to `out`.
#[inline(always)]
pub fn slice(
    out: &mut Vec<u8>,
    offset: impl FnOnce(&mut Vec<u8>, u64) -> Written,
    length: impl FnOnce(&mut Vec<u8>, u64) -> Written,
    pool: &mut Out,
    contents: impl FnOnce(&mut Out) -> Written,
) -> Written {
    let start = pool.len();
    contents(pool)?;
    offset(out, start as u64)?;
    length(out, (pool.len() - start) as u64)
}

/// What `contents` writes, and then a `terminator` that does not occur sooner.
pub fn terminated(
    out: &mut Out,
    terminator: &[u8],
    contents: impl FnOnce(&mut Out) -> Written,
) -> Written {
    let start = out.len();
    contents(out)?;
    let size = out.len() - start;
    out.extend_from_slice(terminator);
    match memchr::memmem::find(&out[start..], terminator) {
        Some(at) if at < size => {
            Err(refusal(format!("it has its own terminator {} at byte {at}", terminator.show())))
        }
        _ => Ok(()),
    }
}

/// Items, and then a `terminator` that none of them can be taken for.
pub fn terminated_list<'v, T>(
    out: &mut Out,
    terminator: &[u8],
    items: &'v [T],
    mut item: impl FnMut(&mut Out, &'v T) -> Written,
) -> Written {
    let mut starts = Vec::with_capacity(items.len());
    list(out, unrecorded, items, |out, value| {
        starts.push(out.len());
        item(out, value)
    })?;
    out.extend_from_slice(terminator);
    let Some(index) = starts.iter().position(|&start| out[start..].starts_with(terminator)) else {
        return Ok(());
    };
    Err(refusal(format!("it starts with the terminator {}", terminator.show()))).item(index)
}

/// Items, of which the condition `text` `holds` for the last and for no other.
pub fn list_to_last<'v, T>(
    out: &mut Out,
    (text, holds): (&str, impl Fn(&'v T) -> Option<bool>),
    items: &'v [T],
    item: impl FnMut(&mut Out, &'v T) -> Written,
) -> Written {
    match items.iter().map(holds).enumerate().find(|(_, holds)| *holds != Some(false)) {
        Some((index, Some(_))) if index + 1 == items.len() => list(out, unrecorded, items, item),
        Some((index, None)) => Err(no_value(text)).item(index),
        Some((index, _)) => Err(refusal(format!("{text}, but it is not the last"))).item(index),
        None => Err(refusal(format!("it must end in an item with {text}"))),
    }
}

/// Refuses an `item` that takes no bytes.
#[inline(always)]
pub fn nonempty(out: &mut Out, item: impl FnOnce(&mut Out) -> Written) -> Written {
    let start = out.len();
    item(out)?;
    if out.len() > start {
        Ok(())
    } else {
        Err(rule::EMPTY_ITEM.refuses("the item takes no bytes"))
    }
}

/// What `contents` makes of `value`, which must be there just if the condition `text` `holds`.
#[inline(always)]
pub fn when<T>(
    out: &mut Out,
    (text, holds): (&str, Option<bool>),
    value: Option<T>,
    contents: impl FnOnce(&mut Out, T) -> Written,
) -> Written {
    there(text, holds, value.is_some())?;
    value.map_or(Ok(()), |value| contents(out, value))
}

/// Demands that a value `is_there` just if the condition `text` `holds`.
#[inline(always)]
pub fn there(text: &str, holds: Option<bool>, is_there: bool) -> Written {
    match (known(text, holds)?, is_there) {
        (true, false) => Err(refusal(format!("it needs a value, since {text}"))),
        (false, true) => Err(refusal(format!("it must be null, unless {text}"))),
        _ => Ok(()),
    }
}

/// The fault of a switch on the expression `text`, whose `value` does not select the case at hand.
#[cold]
pub fn wrong_case(text: &str, value: impl Show) -> Written {
    Err(refusal(format!("{text} is {}, which does not select this case", value.show())))
}
