//! Files whose parts are found through another file.

use crate::{Context, Fault, Parsed, read, rule};

/// A file that slices point into.
#[derive(Clone, Copy, Debug)]
pub struct Pool<'a> {
    /// The file's name, for findings.
    pub name: &'a str,
    /// The file's contents.
    pub bytes: &'a [u8],
}

/// Where a slice lies in its [`Pool`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// Bytes from the start of the pool.
    pub offset: u64,
    /// Bytes in the slice.
    pub length: u64,
}

impl Extent {
    /// Parses an offset and then a length.
    #[inline(always)]
    pub fn parse<'a, O: Into<u64>, L: Into<u64>>(
        input: &'a [u8],
        offset: impl FnOnce(&'a [u8]) -> Parsed<'a, O>,
        length: impl FnOnce(&'a [u8]) -> Parsed<'a, L>,
    ) -> Parsed<'a, Self> {
        let (input, offset) = offset(input)?;
        let (input, length) = length(input)?;
        Ok((input, Self { offset: offset.into(), length: length.into() }))
    }
}

impl<'a> Pool<'a> {
    /// The bytes of `extent`, if the pool has them all.
    #[inline(always)]
    pub fn get(&self, extent: Extent) -> Option<&'a [u8]> {
        let from_offset = self.bytes.get(usize::try_from(extent.offset).ok()?..)?;
        from_offset.get(..usize::try_from(extent.length).ok()?)
    }

    /// Runs `parser` over all of `extent`, which was read at `at`.
    #[inline(always)]
    pub fn follow<T>(
        &self,
        extent: Extent,
        at: &[u8],
        parser: impl FnOnce(&'a [u8]) -> Parsed<'a, T>,
    ) -> Result<T, Fault> {
        let Some(slice) = self.get(extent) else {
            return Err(rule::TRUNCATED.broken(at, self.past_the_end(extent)));
        };
        read::whole(slice, parser).map_fault(|fault| fault.in_file(self.name, self.bytes))
    }

    #[cold]
    pub(crate) fn past_the_end(&self, Extent { offset, length }: Extent) -> String {
        let (name, size) = (self.name, self.bytes.len());
        format!("the slice at {offset} of length {length} ends past the {size} bytes of {name}")
    }
}
