//! Findings, for people and for programs.

use std::fmt::Write as _;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use segspec_runtime::{Finding, Level, Rule};
use serde::Serialize;

use super::{ERROR, MARGIN, STRONG, WARNING, printable};

const ROW_BYTES: usize = 16;
const TEXT_WIDTH: usize = 88;

#[derive(Serialize)]
pub struct JsonFinding<'a> {
    rule: &'a str,
    file: &'a str,
    offset: u64,
    path: String,
    message: &'a str,
}

impl<'a> From<&'a Finding> for JsonFinding<'a> {
    fn from(Finding { rule, file, offset, path, message, .. }: &'a Finding) -> Self {
        Self { rule: &rule.id, file, offset: *offset, path: path.to_string(), message }
    }
}

/// Shows findings about the files in one folder.
pub struct Printer {
    folder: PathBuf,
}

impl Printer {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The rule, the place, the values at fault, the bytes around them, and the rule's reason.
    pub fn finding(&self, finding: &Finding) -> String {
        let mut text = heading(finding, &finding.place());
        if let Some((start, bytes)) = self.bytes_around(finding).filter(|_| finding.has_offset) {
            text += &hex_rows(start, &bytes, finding.offset);
        }
        text + &reason(&finding.rule)
    }

    pub fn note(&self, note: &Finding) -> String {
        format!(
            "{STRONG}note[{}]{STRONG:#}: {}: {}",
            note.rule.id,
            printable(&note.place()),
            printable(&note.message)
        )
    }

    /// The row that holds the finding's offset and those next to it, with their own offset.
    fn bytes_around(&self, finding: &Finding) -> Option<(u64, Vec<u8>)> {
        let path = if finding.file.is_empty() {
            self.folder.clone()
        } else {
            self.folder.join(&finding.file)
        };
        let (row, mut bytes) = (ROW_BYTES as u64, Vec::new());
        let start = (finding.offset / row).saturating_sub(1) * row;
        let mut file = path.is_file().then(|| File::open(path))?.ok()?;
        file.seek(SeekFrom::Start(start)).ok()?;
        file.take(finding.offset / row * row + 2 * row - start).read_to_end(&mut bytes).ok()?;
        Some((start, bytes))
    }
}

/// A finding about the value in the JSON file `name`.
pub fn in_value(finding: &Finding, name: &str) -> String {
    heading(finding, format!("{name}, {}", finding.full_path()).trim_end_matches(", "))
        + &reason(&finding.rule)
}

fn heading(Finding { rule, message, .. }: &Finding, place: &str) -> String {
    let (word, style) =
        if rule.level == Level::Unsupported { ("unsupported", WARNING) } else { ("error", ERROR) };
    let (message, place) = (printable(message), printable(place));
    format!(
        "{style}{word}[{}]{style:#}{STRONG}: {message}{STRONG:#}\n  {MARGIN}-->{MARGIN:#} {place}\n",
        rule.id
    )
}

/// What `rule` demands, and why.
pub fn reason(rule: &Rule) -> String {
    aside(&rule.doc)
}

/// Some text from a spec, under what it is about.
pub fn aside(text: &str) -> String {
    let paragraphs: Vec<_> = text.split('\n').map(printable).collect();
    let text = textwrap::indent(&textwrap::fill(&paragraphs.join("\n"), TEXT_WIDTH), "     ");
    format!("   {MARGIN}={MARGIN:#} {}\n", text.trim_start())
}

/// `bytes` in hex and as text, in rows from the offset `start`, with the byte at `marked` marked.
pub fn hex_rows(start: u64, bytes: &[u8], marked: u64) -> String {
    let mut text = String::new();
    let marked = marked
        .checked_sub(start)
        .and_then(|index| usize::try_from(index).ok())
        .unwrap_or(usize::MAX);
    // The mark may stand just past the last byte, in a row of its own.
    let shown = if marked == bytes.len() { marked + 1 } else { bytes.len() };
    for first in (0..shown).step_by(ROW_BYTES) {
        let row = &bytes[first..bytes.len().min(first + ROW_BYTES)];
        let _ = write!(text, "   {MARGIN}| {:08x}{MARGIN:#} ", start + first as u64);
        for (index, byte) in (first..).zip(row) {
            let style = if index == marked { ERROR } else { anstyle::Style::new() };
            let _ = write!(text, " {style}{byte:02x}{style:#}");
        }
        let letters: String =
            row.iter().map(|&b| if matches!(b, b' '..=b'~') { b as char } else { '.' }).collect();
        let _ = writeln!(text, "{:gap$}  {letters}", "", gap = 3 * (ROW_BYTES - row.len()));
        if (first..first + ROW_BYTES).contains(&marked) {
            let label = if marked == bytes.len() { " the file ends here" } else { "" };
            let _ = writeln!(
                text,
                "   {MARGIN}|{MARGIN:#}{:gap$}{ERROR}^^{label}{ERROR:#}",
                "",
                gap = 11 + 3 * (marked - first)
            );
        }
    }
    text
}
