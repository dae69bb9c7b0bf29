//! What people and programs read.

pub mod findings;
pub mod json;
pub mod trials;

use std::borrow::Cow;

use anstyle::{AnsiColor, Style};

pub const ERROR: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const MARGIN: Style = AnsiColor::Blue.on_default().bold();
pub const STRONG: Style = Style::new().bold();

/// Whether a terminal would act on `c`, or reorder the text around it.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text`, with an escape for each character that a terminal would act on.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let shown =
        |c: char| if is_unprintable(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(shown).collect()
}

/// `count` and the plural `noun`, which loses its `s` for one.
pub fn plural(count: u64, noun: &str) -> String {
    format!("{count} {}", noun.strip_suffix('s').filter(|_| count == 1).unwrap_or(noun))
}
