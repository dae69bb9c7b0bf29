//! JSON on standard output.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use super::is_unprintable;

/// Standard output, buffered for streaming.
pub type Stdout = BufWriter<io::StdoutLock<'static>>;

pub fn stdout() -> Stdout {
    BufWriter::with_capacity(1 << 16, io::stdout().lock())
}

/// Writes `value` on one line.
pub fn write_line(out: &mut impl Write, value: &impl Serialize) -> Result<()> {
    write(out, value, Layout::default())
}

pub fn print_line(value: &impl Serialize) -> Result<()> {
    print(value, Layout::default())
}

/// Prints `value` so that it can be read and edited.
pub fn print_document(value: &impl Serialize) -> Result<()> {
    print(value, Layout { breaks_lines: true, ..Layout::default() })
}

fn print(value: &impl Serialize, layout: Layout) -> Result<()> {
    let mut out = stdout();
    write(&mut out, value, layout)?;
    Ok(out.flush()?)
}

fn write(out: &mut impl Write, value: &impl Serialize, layout: Layout) -> Result<()> {
    value.serialize(&mut Serializer::with_formatter(&mut *out, layout))?;
    Ok(out.write_all(b"\n")?)
}

/// Compact JSON that is safe in a terminal. It can start a line for each object in an array.
#[derive(Default)]
struct Layout {
    breaks_lines: bool,
    arrays_open: usize,
    at_array_item: bool,
}

impl Formatter for Layout {
    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.arrays_open += 1;
        out.write_all(b"[")
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        (self.arrays_open, self.at_array_item) = (self.arrays_open - 1, false);
        out.write_all(b"]")
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.at_array_item = true;
        if first { Ok(()) } else { out.write_all(b",") }
    }

    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        const INDENT: &[u8] = b"\n                ";
        if std::mem::take(&mut self.at_array_item) && self.breaks_lines {
            out.write_all(&INDENT[..INDENT.len().min(1 + 2 * self.arrays_open)])?;
        }
        out.write_all(b"{")
    }

    /// In JSON that is copied, a line end or a tab can only stand between tokens.
    fn write_raw_fragment<W: ?Sized + Write>(&mut self, out: &mut W, json: &str) -> io::Result<()> {
        self.at_array_item = false;
        json.split(['\n', '\r', '\t']).try_for_each(|piece| self.write_string_fragment(out, piece))
    }

    /// JSON lets DEL and the C1 controls stand as they are, and terminals act on those.
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if text.bytes().fold(0, u8::max) < 0x7f {
            return out.write_all(text.as_bytes());
        }
        let mut done = 0;
        for (at, found) in text.char_indices().filter(|&(_, c)| is_unprintable(c)) {
            write!(out, "{}\\u{:04x}", &text[done..at], u32::from(found))?;
            done = at + found.len_utf8();
        }
        out.write_all(&text.as_bytes()[done..])
    }
}
