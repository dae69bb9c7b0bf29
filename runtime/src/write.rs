//! The writers that layouts are made of, each the inverse of a parser in [`read`](crate::read).

use crate::{Context, Fault};

/// What a writer gives.
pub type Written = Result<(), Fault>;

/// An unsigned LEB128 integer, in its shortest spelling.
///
/// ```
/// let mut out = Vec::new();
/// segspec_runtime::write::uvarint(&mut out, 300).unwrap();
/// assert_eq!(out, [0xac, 0x02]);
/// ```
#[inline(always)]
pub fn uvarint(out: &mut Vec<u8>, mut value: u64) -> Written {
    if value < 1 << 14 {
        // One byte and two are both common, and a branch between them would often be mispredicted.
        let is_long = value >= 0x80;
        out.extend([value as u8 & 0x7f | u8::from(is_long) << 7, (value >> 7) as u8]);
        out.truncate(out.len() - usize::from(!is_long));
        return Ok(());
    }
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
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
    out: &mut Vec<u8>,
    length: impl FnOnce(&mut Vec<u8>, u64) -> Written,
    contents: impl FnOnce(&mut Vec<u8>) -> Written,
) -> Written {
    let start = out.len();
    contents(out)?;
    let size = out.len() - start;
    length(out, size as u64)?;
    let (prefix, mut spare) = (out.len() - start - size, [0; 16]);
    spare[..prefix].copy_from_slice(&out[start + size..]);
    out.copy_within(start..start + size, start + prefix);
    out[start..start + prefix].copy_from_slice(&spare[..prefix]);
    Ok(())
}

/// Items, after their count.
#[inline(always)]
pub fn list<T>(
    out: &mut Vec<u8>,
    count: impl FnOnce(&mut Vec<u8>, u64) -> Written,
    items: &[T],
    mut item: impl FnMut(&mut Vec<u8>, &T) -> Written,
) -> Written {
    count(out, items.len() as u64)?;
    items.iter().enumerate().try_for_each(|(index, value)| item(out, value).item(index))
}

/// Appends what `contents` writes to `pool`, and its offset and length there to `out`.
#[inline(always)]
pub fn slice(
    out: &mut Vec<u8>,
    offset: impl FnOnce(&mut Vec<u8>, u64) -> Written,
    length: impl FnOnce(&mut Vec<u8>, u64) -> Written,
    pool: &mut Vec<u8>,
    contents: impl FnOnce(&mut Vec<u8>) -> Written,
) -> Written {
    let start = pool.len();
    contents(pool)?;
    offset(out, start as u64)?;
    length(out, (pool.len() - start) as u64)
}

/// Sets a computed `field`, unless its `formula` has no value.
#[inline(always)]
pub fn derive<T>(formula: Option<T>, field: &mut T) {
    if let Some(value) = formula {
        *field = value;
    }
}
