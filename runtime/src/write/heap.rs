//! Values that offsets lead to.

use std::cell::RefCell;

use super::{Out, Written};

/// The values that a record's offsets lead to, end to end. Each comes before any that leads to it.
#[derive(Debug, Default)]
pub struct Heap {
    /// Where the heap is taken to start in its record.
    start: usize,
    bytes: RefCell<Vec<u8>>,
}

/// Writes a `record` that ends in a heap.
///
/// Offsets depend on where the heap starts, and a varint's size on its value. The record is
/// therefore written again until that place no longer moves.
pub fn with_heap(out: &mut Out, mut record: impl FnMut(&mut Out, &Heap) -> Written) -> Written {
    // An offset takes a byte itself, so none is ever 0.
    let (origin, mut start) = (out.len(), 1);
    loop {
        let heap = Heap { start, bytes: RefCell::default() };
        record(out, &heap)?;
        let found = out.len() - origin - heap.bytes.borrow().len();
        if found <= start {
            return Ok(());
        }
        start = found;
        out.truncate(origin);
    }
}

impl Heap {
    /// Adds what `contents` writes, and has `offset` write where that is.
    pub fn add(
        &self,
        out: &mut Out,
        offset: impl FnOnce(&mut Vec<u8>, u64) -> Written,
        contents: impl FnOnce(&mut Out) -> Written,
    ) -> Written {
        let end = out.len();
        contents(out)?;
        let mut bytes = self.bytes.borrow_mut();
        let place = self.start + bytes.len();
        bytes.extend(out.drain(end..));
        offset(out, place as u64)
    }

    /// Writes the heap itself.
    pub fn finish(&self, out: &mut Out) -> Written {
        out.extend_from_slice(&self.bytes.borrow());
        Ok(())
    }
}
