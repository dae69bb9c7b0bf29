//! What people and programs read.

pub mod explain;
pub mod findings;
pub mod json;
pub mod lucene;
pub mod new_files;
pub mod picture;
pub mod progress;
pub mod sizes;
pub mod trials;

use std::borrow::Cow;
use std::io::Write;

use anstyle::{AnsiColor, Style};

pub const ERROR: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const MARGIN: Style = AnsiColor::Blue.on_default().bold();
pub const STRONG: Style = Style::new().bold();

/// Prints a line, unless nobody is reading. The exit code still counts then.
pub fn say(line: &str) {
    let _ = writeln!(anstream::stdout(), "{line}");
}

/// Standard output, buffered for streaming. Styles are dropped in a pipe, and with `NO_COLOR`.
pub fn styled_stdout() -> impl Write {
    let choice = anstream::AutoStream::choice(&std::io::stdout());
    anstream::AutoStream::new(Box::new(json::stdout()) as Box<dyn Write>, choice)
}

/// Like [`say`], on standard error.
pub fn tell(text: &str) {
    let _ = writeln!(anstream::stderr(), "{}", text.strip_suffix('\n').unwrap_or(text));
}

/// Whether a terminal would act on `c` or reorder the text around it, or XML cannot hold it.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// `text`, with an escape for each character that a terminal would act on.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len() + 16);
    let mut done = 0;
    for (at, found) in text.match_indices(is_unprintable) {
        shown.push_str(&text[done..at]);
        shown.extend(found.escape_default());
        done = at + found.len();
    }
    (shown + &text[done..]).into()
}

/// `count` and the plural `noun`, which loses its `s` for one.
pub fn plural(count: u64, noun: &str) -> String {
    format!("{count} {}", noun.strip_suffix('s').filter(|_| count == 1).unwrap_or(noun))
}
