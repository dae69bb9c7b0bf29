//! The interpreter. It defines the language: generated code must agree with it on every value
//! and every first finding.
//!
//! It is written to be plain rather than fast. Beyond what generated code does, it can record
//! where each value lies, read with one rule switched off, and write what no reader accepts.

mod bytes;
mod checks;
mod eval;
mod files;
mod json;
mod reader;
mod value;
mod writer;

pub use eval::{NoValue, Scope};
pub use reader::{Reader, Reading, Role, Span, Waiver};
pub use value::{Typed, Value};
pub use writer::{Piece, Site, Writer};
