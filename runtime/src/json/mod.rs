//! JSON inside a format: read with the place of each value, and written in one spelling.

mod number;
mod read;
mod strings;
mod write;

pub use number::Number;
pub use read::{Object, Raw, Text};
pub use strings::{KnownKeys, Strings};
pub use write::{Escape, ToJson, Writer, ascii, write};
