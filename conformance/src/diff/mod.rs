//! What an edit to a spec changes, and whether it breaks stored files.
//!
//! The two specs are first aligned, so that a new name is not taken for a new thing. Their outlines
//! then say what has changed, and files from each, read under the other, say what that does.

mod alignment;
mod changes;
mod outline;
mod replay;

pub use changes::Change;
pub use replay::{Break, Direction, Witness};
use segspec_language::Spec;

use self::alignment::Alignment;
use crate::DeriveError;

/// How two specs differ.
#[derive(Debug)]
pub struct Difference {
    /// What has changed.
    pub changes: Vec<Change>,
    /// For each way in which a file breaks, the smallest that was found to.
    pub witnesses: Vec<Witness>,
    /// How many inputs were read under both specs.
    pub inputs: usize,
}

/// Compares two specs. Each gives its vectors, and `count` random inputs that follow from `seed`.
pub fn diff(old: &Spec, new: &Spec, seed: u64, count: usize) -> Result<Difference, DeriveError> {
    let alignment = Alignment::new(old, new);
    let (witnesses, inputs) = replay::witnesses(&alignment, seed, count)?;
    Ok(Difference { changes: changes::list(&alignment), witnesses, inputs })
}
