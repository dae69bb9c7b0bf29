//! MiniLucene V1 indexes on disk.
//!
//! Every byte layout and rule comes from the spec, through [`raw`]. This crate only walks: it
//! finds what a path holds, follows an index to its segments, and totals what it passes.

mod check;
mod error;
mod leftovers;
mod names;
mod target;
mod totals;
mod walk;

pub use check::{Checked, Options};
pub use error::Error;
/// The types that are generated from the spec.
pub use segspec_generated::minilucene_v1 as raw;
pub use target::{Part, Target};
pub use totals::Counts;
pub use walk::View;
