//! Tests that follow from a spec: golden vectors, random values, fuzz oracles, and a runner that
//! holds a port to them. Nothing here knows any format.
//!
//! One solver serves them all. It mends a value until the rules hold, or until just one is broken.
//! The interpreter then writes the bytes, and has the last word on their verdict.

mod catalog;
mod derive;
pub mod diff;
pub mod fuzz;
pub mod oracle;
pub mod port;
pub mod publish;
pub mod random;
mod solve;
mod subject;
mod vector;

pub use derive::{DeriveError, derive, worked_examples};
pub use subject::{Case, Subject};
pub use vector::{Expect, Payload, Vector, VectorFile};
