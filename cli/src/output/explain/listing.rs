//! Spans as a nested listing.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use segspec_language::interpret::{Meaning, Part, Role, Span};
use segspec_language::model::Spec;
use segspec_runtime::Finding;

use super::words;
use crate::output::findings::aside;
use crate::output::{ERROR, STRONG, printable};

/// The most bytes in a row.
const ROW_BYTES: usize = 8;
const BYTES_WIDTH: usize = 3 * ROW_BYTES + 1;
/// The width of a file's name, in a listing of several.
const FILE_WIDTH: usize = 14;
/// Where values start, unless a name is in the way.
const NAMES_WIDTH: usize = 28;
const MOST_INDENT: usize = 60;

const DIM: Style = Style::new().dimmed();
const CHOSEN: Style = Style::new().invert();

fn style(span: &Span<'_>) -> Style {
    match (span.role, span.meaning) {
        (Role::Count | Role::Length | Role::Tag, _) => AnsiColor::Yellow.on_default(),
        (Role::Offset, _) => AnsiColor::Magenta.on_default(),
        (Role::Value, Meaning::Text | Meaning::Json(_)) => AnsiColor::Green.on_default(),
        (Role::Value, Meaning::Bytes) | (Role::Compressed, _) => AnsiColor::Blue.on_default(),
        (Role::Value, _) => AnsiColor::Cyan.on_default(),
        (Role::Terminator | Role::Unused, _) => DIM,
    }
}

pub struct Listing<'f> {
    findings: &'f [Finding],
    /// The byte that was asked about.
    chosen: Option<usize>,
    file_width: usize,
    /// How far the levels of the last row were indented, and a level within them would be.
    indents: Vec<usize>,
}

impl<'f> Listing<'f> {
    pub fn new(findings: &'f [Finding], chosen: Option<usize>, names_files: bool) -> Self {
        Self {
            findings,
            chosen,
            file_width: if names_files { FILE_WIDTH } else { 0 },
            indents: vec![0],
        }
    }

    /// Writes the row of `span`, after a heading for each level that it opens.
    pub fn write(&mut self, out: &mut impl Write, span: &Span<'_>) -> io::Result<()> {
        let names = self.write_headings(out, span)?;
        let index_of = |offset: usize| {
            offset
                .checked_sub(span.offset)
                .filter(|&it| it < span.bytes.len() && span.stream.is_none())
        };
        let is_here = |it: &&Finding| {
            it.has_offset && it.file == span.file && index_of(it.offset as usize).is_some()
        };
        let (chosen, fault) = (self.chosen.and_then(index_of), self.findings.iter().find(is_here));
        let broken = fault.and_then(|it| index_of(it.offset as usize));
        // Of a long span, it shows the part that is of interest.
        let first = chosen.or(broken).unwrap_or_default() / ROW_BYTES * ROW_BYTES;
        let (shown, style) =
            (&span.bytes[first..span.bytes.len().min(first + ROW_BYTES)], style(span));

        let (file, file_width) = (
            span.file.rsplit('/').next().filter(|_| self.file_width > 0).unwrap_or_default(),
            self.file_width,
        );
        write!(out, "{DIM}{:file_width$}", printable(file))?;
        match span.stream {
            _ if span.bytes.is_empty() => write!(out, "{:8}{DIM:#} ", "")?,
            Some(_) => write!(out, "  z:{:04x}{DIM:#} ", span.offset + first)?,
            None => write!(out, "{:08x}{DIM:#} ", span.offset + first)?,
        }
        for (index, byte) in (first..).zip(shown) {
            let style = if broken == Some(index) {
                ERROR
            } else if chosen == Some(index) {
                CHOSEN
            } else {
                style
            };
            write!(out, " {style}{byte:02x}{style:#}")?;
        }
        let (more, gap) = (
            if shown.len() < span.bytes.len() { "\u{2026}" } else { " " },
            BYTES_WIDTH - 3 * shown.len(),
        );
        writeln!(out, "{more:gap$} {names:NAMES_WIDTH$} {style}{}{style:#}", words::meaning(span))?;

        let column = |index: usize| file_width + 10 + 3 * (index - first);
        match (broken.filter(|it| (first..first + ROW_BYTES).contains(it)).zip(fault), chosen) {
            (Some((index, fault)), _) => {
                writeln!(out, "{:1$}{ERROR}^^ {2}{ERROR:#}", "", column(index), fault.rule.id)
            }
            (_, Some(index)) => writeln!(out, "{:1$}{STRONG}^^{STRONG:#}", "", column(index)),
            _ => Ok(()),
        }
    }

    /// Gives the names for the row itself. An item shares a line with what comes first in it.
    fn write_headings(&mut self, out: &mut impl Write, span: &Span<'_>) -> io::Result<String> {
        let is_continued =
            span.shared_levels == span.levels.len() && self.indents.len() == span.levels.len() + 1;
        let first = span.shared_levels.min(span.levels.len().saturating_sub(1));
        if is_continued || span.levels.is_empty() {
            self.indents.truncate(span.levels.len() + 1);
            return Ok(String::new());
        }
        self.indents.truncate(first + 1);
        let mut line = " ".repeat(self.indents[first]);
        for (depth, level) in span.levels.iter().enumerate().skip(first) {
            let (indent, labels) = (self.indents[depth], words::labels(level));
            let shares_line = matches!(level.part, Part::Item(_)) && labels.is_empty();
            line += &words::name(level);
            self.indents.push(MOST_INDENT.min(if shares_line {
                line.len() + 1
            } else {
                indent + 2
            }));
            if depth + 1 == span.levels.len() {
                break;
            } else if shares_line {
                line.push(' ');
            } else {
                let margin = self.file_width + 10 + BYTES_WIDTH;
                writeln!(out, "{:margin$}{}", "", format!("{line} {labels}").trim_end())?;
                line = " ".repeat(self.indents[depth + 1]);
            }
        }
        Ok(line)
    }
}

/// What one byte is, in a sentence.
pub struct Answer<'s> {
    spec: &'s Spec,
    offset: usize,
    text: Option<String>,
}

impl<'s> Answer<'s> {
    pub fn new(spec: &'s Spec, offset: usize) -> Self {
        Self { spec, offset, text: None }
    }

    /// Takes the answer from `span`, if that has the byte.
    pub fn consider(&mut self, span: &Span<'_>) {
        if span.stream.is_some() || !span.range().contains(&self.offset) {
            return;
        }
        let (offset, size) = (self.offset, span.bytes.len());
        let part = if size == 1 {
            String::new()
        } else {
            format!("byte {} of {size} in ", offset - span.offset + 1)
        };
        let path = if span.levels.is_empty() {
            "the value".to_owned()
        } else {
            printable(&span.path().to_string()).into_owned()
        };
        let docs = span
            .levels
            .iter()
            .rev()
            .map(|level| words::docs(self.spec, level))
            .find(|it| !it.is_empty());
        let docs: String = docs.into_iter().flatten().map(aside).collect();
        self.text = Some(format!(
            "Offset {offset} ({offset:#x}) is {part}{STRONG}{path}{STRONG:#}: {}\n{docs}",
            words::meaning(span)
        ));
    }

    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }
}
