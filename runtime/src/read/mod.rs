//! The nom parsers that layouts are made of.
//!
//! A parser of something with a count, a length or a condition takes a parser for that. It is one
//! of an integer in front, or one that reads nothing: [`given`], [`formula`] or [`all_but`].

mod fixed;
mod frames;
mod heap;
mod lists;
mod text;
mod varints;

pub use fixed::*;
pub use frames::*;
pub use heap::Heap;
pub use lists::*;
pub use text::*;
pub use varints::*;

use crate::Fault;

/// What a parser gives: the rest of the input and a value, or a fault.
pub type Parsed<'a, T> = nom::IResult<&'a [u8], T, Fault>;

/// `count` and the word for that many bytes.
fn in_bytes(count: usize) -> String {
    if count == 1 { "1 byte".to_owned() } else { format!("{count} bytes") }
}

/// How many bytes are left, as the end of a sentence.
fn left(count: usize) -> String {
    format!("only {} {} left", in_bytes(count), if count == 1 { "is" } else { "are" })
}

#[test]
fn a_fault_has_its_offset_and_path() {
    let input = [2, 1, b'a', 2, b'b', 0xff];
    let fault = whole(&input, |input| list(input, uvarint, |input| text(input, uvarint)));
    let finding = fault.unwrap_err().locate(&input);
    assert_eq!((finding.offset, finding.path.to_string()), (5, "[1]".to_owned()));
}
