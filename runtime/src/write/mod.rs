//! The writers that layouts are made of, each the inverse of a parser in [`read`](crate::read).
//!
//! A writer of something with a count or a length takes a writer for that. It is one of an integer,
//! or one that writes nothing: [`agreeing`], [`measuring`] or [`unrecorded`].

mod frames;
mod heap;
mod numbers;

use std::ops::{Deref, DerefMut};

pub use frames::*;
pub use heap::{Heap, with_heap};
pub use numbers::*;

use crate::Fault;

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

/// Sets a computed `field`, unless its `formula` has no value.
#[inline(always)]
pub fn derive<T>(formula: Option<T>, field: &mut T) {
    if let Some(value) = formula {
        *field = value;
    }
}

/// `value` as a narrower integer, if it fits.
#[inline(always)]
pub fn narrow<W, T: TryFrom<W>>(value: Option<W>) -> Option<T> {
    value?.try_into().ok()
}

/// The bytes of some `fields` of a record; see [`patch`].
#[inline(always)]
pub fn stored<'o>(out: &'o Out, starts: &[usize], fields: std::ops::Range<usize>) -> &'o [u8] {
    &out[starts[fields.start]..starts[fields.end]]
}

/// Writes the field at `index` of a record again, now that its value is known.
///
/// `starts` has the place in `out` of each field and of the record's end. They move with its size.
#[inline]
pub fn patch(
    out: &mut Out,
    starts: &mut [usize],
    index: usize,
    field: impl FnOnce(&mut Out) -> Written,
) -> Written {
    let (old, end) = (starts[index]..starts[index + 1], out.len());
    field(out)?;
    let size = out.len() - end;
    if size == old.len() {
        out.copy_within(end.., old.start);
        out.truncate(end);
        return Ok(());
    }
    let new = out.split_off(end);
    out.splice(old.clone(), new);
    starts[index + 1..]
        .iter_mut()
        .for_each(|start| *start = (*start + size).saturating_sub(old.len()));
    Ok(())
}
