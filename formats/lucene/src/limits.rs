//! The sizes that Lucene lets a codec choose, and that take memory here before bytes back them.

use crate::input::{Input, Outcome};
use crate::raw::rules;

/// The documents of a chunk, the entries of a block of terms, and the points of a leaf.
pub const MOST_ITEMS: u64 = 1 << 16;
/// The bytes of stored documents that are compressed together.
pub const MOST_BYTES: u64 = 32 << 20;

/// Refuses what starts `at` that place and has more than the `most` of `what`. That is no damage,
/// so whatever can show that `count` is wrong must be asked first.
#[inline]
pub fn admit(at: &Input<'_>, count: u64, what: &str, most: u64) -> Outcome<()> {
    if count <= most {
        return Ok(());
    }
    Err(at.broken(&rules::WITHIN_LIMITS, format!("it has {count} {what}, and the limit is {most}")))
}
