//! The writers that layouts are made of, each the inverse of a parser in [`read`](crate::read).

use std::ops::{Deref, DerefMut};

use crate::{Context, Fault};

/// What a writer gives.
pub type Written = Result<(), Fault>;

/// The bytes that a writer has produced, and whether it vouches for them.
///
/// A writer tests each rule on the value as it passes, but only says yes or no. What it doubts, or
/// cannot test, is read back. That gives the verdict, and places the fault.
#[derive(Debug)]
pub struct Out {
    /// What has been written.
    pub bytes: Vec<u8>,
    /// Whether a rule may be broken.
    pub is_doubted: bool,
}

impl Out {
    /// Doubts the bytes unless a rule `holds`.
    #[inline(always)]
    pub fn expect(&mut self, holds: bool) {
        if !holds {
            self.doubt();
        }
    }

    /// Has the bytes read back.
    #[cold]
    pub fn doubt(&mut self) {
        self.is_doubted = true;
    }
}

impl Default for Out {
    /// It starts with some room, which spares a small file most of its growing.
    fn default() -> Self {
        Self { bytes: Vec::with_capacity(1024), is_doubted: false }
    }
}

impl Deref for Out {
    type Target = Vec<u8>;

    #[inline(always)]
    fn deref(&self) -> &Vec<u8> {
        &self.bytes
    }
}

impl DerefMut for Out {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<u8> {
        &mut self.bytes
    }
}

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
        let is_long = u64::from(value >= 0x80);
        let length = out.len() + 1 + is_long as usize;
        out.extend(((value + (value & !0x7f) + (is_long << 7)) as u16).to_le_bytes());
        out.truncate(length);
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
    out: &mut Out,
    length: impl FnOnce(&mut Vec<u8>, u64) -> Written,
    contents: impl FnOnce(&mut Out) -> Written,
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

/// Sets a computed `field`, unless its `formula` has no value.
#[inline(always)]
pub fn derive<T>(formula: Option<T>, field: &mut T) {
    if let Some(value) = formula {
        *field = value;
    }
}
