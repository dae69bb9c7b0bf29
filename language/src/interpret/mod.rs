//! The interpreter. It defines the language: generated code must agree with it on every value
//! and every first finding.
//!
//! It is written to be plain rather than fast. Beyond what generated code does, it can record
//! where each value lies, read with one rule switched off, and write what no reader accepts.

mod bytes;
mod checks;
mod eval;
mod files;
mod frames;
mod json;
mod lists;
mod needs;
mod reader;
mod spelling;
mod trace;
mod value;
mod writer;

pub use eval::{Measures, NoValue, Scope};
pub use reader::{Reader, Reading, Waiver};
pub use spelling::Typed;
pub use trace::{Audience, Level, Meaning, Part, Role, Span};
pub use value::Value;
pub use writer::{Piece, Site, Writer};
