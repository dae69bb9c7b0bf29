//! Spans as one page. This gathers what the scripts in `page/` show.

use std::cell::Cell;
use std::collections::HashMap;
use std::ops::Range;

use anyhow::Result;
use segspec_language::interpret::{Audience, Level, Meaning, Role, Span};
use segspec_language::model::Spec;
use segspec_runtime::{Path, Report, Source};
use serde_json::{Value as Json, json};

use super::{Focus, touches, words};

/// The most bytes of one file that a page has.
pub const FILE_BYTES: usize = 32 << 10;

/// The most spans that it has.
const MOST_SPANS: usize = 120_000;

const TEMPLATE: &str = include_str!("page/page.html");
pub const STYLE: &str = include_str!("page/page.css");

/// Each module comes after those that it imports.
const MODULES: [&str; 6] = [
    include_str!("page/model.js"),
    include_str!("page/widgets.js"),
    include_str!("page/tree.js"),
    include_str!("page/bytes.js"),
    include_str!("page/details.js"),
    include_str!("page/main.js"),
];

pub struct Page<'p> {
    spec: &'p Spec,
    focus: Focus,
    /// Whether a file is shown beside the one in focus.
    goes_with: &'p dyn Fn(&str) -> bool,
    report: &'p Report,
    /// The files so far, and the part of each that is shown.
    files: Vec<(String, Range<usize>)>,
    file_numbers: HashMap<String, usize>,
    /// Each distinct type name and docs, with its number.
    notes: HashMap<(String, Vec<String>), usize>,
    nodes: Vec<Json>,
    /// The node for each level of the last span.
    open_nodes: Vec<usize>,
    spans: Vec<Json>,
    /// Whether reading has come to the part round `--at`.
    is_under_way: bool,
    is_cut_short: Cell<bool>,
}

impl<'p> Page<'p> {
    pub fn new(
        spec: &'p Spec,
        focus: Focus,
        goes_with: &'p dyn Fn(&str) -> bool,
        report: &'p Report,
    ) -> Self {
        Self {
            is_under_way: focus.bytes.is_none(),
            spec,
            focus,
            goes_with,
            report,
            files: Vec::new(),
            file_numbers: HashMap::new(),
            notes: HashMap::new(),
            nodes: Vec::new(),
            open_nodes: Vec::new(),
            spans: Vec::new(),
            is_cut_short: Cell::new(false),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    fn has_room(&self) -> bool {
        self.is_cut_short.set(self.spans.len() >= MOST_SPANS);
        !self.is_cut_short.get()
    }

    /// The part of `file` that is shown, unless that depends on where the first span of it lies.
    fn window(&self, file: &str) -> Option<Range<usize>> {
        if let Some(&number) = self.file_numbers.get(file) {
            return Some(self.files[number].1.clone());
        }
        let centre = match &self.focus {
            Focus { bytes: Some(at), file: own, .. } => {
                Some(at.start).filter(|_| own.as_deref() == Some(file))?
            }
            Focus { path: Some(_), .. } => return None,
            _ => self
                .report
                .findings
                .iter()
                .find(|it| it.has_offset && it.file == file)
                .map_or(0, |it| it.offset as usize),
        };
        Some(window_from(centre.saturating_sub(FILE_BYTES / 2)))
    }

    fn file_number(&mut self, file: &str, first_offset: usize) -> usize {
        self.file_numbers.get(file).copied().unwrap_or_else(|| {
            self.files
                .push((file.to_owned(), self.window(file).unwrap_or(window_from(first_offset))));
            *self.file_numbers.entry(file.to_owned()).or_insert(self.files.len() - 1)
        })
    }

    fn open_node(&mut self, level: &Level<'_>) {
        let name = level.def(self.spec).map(|def| def.name.clone()).unwrap_or_default();
        let (docs, count) = (
            words::docs(self.spec, level).into_iter().map(String::from).collect(),
            self.notes.len(),
        );
        let note = *self.notes.entry((name, docs)).or_insert(count);
        self.nodes.push(json!([
            self.open_nodes.last(),
            words::name(level),
            note,
            words::labels(level)
        ]));
        self.open_nodes.push(self.nodes.len() - 1);
    }

    /// The page. `command` gives the one that explains a file, for what is left out. `picture` is markup.
    pub fn finish(
        mut self,
        title: &str,
        source: &dyn Source,
        command: impl Fn(&str) -> String,
        picture: &str,
    ) -> Result<String> {
        for finding in self.report.findings.iter().filter(|it| source.read(&it.file).is_ok()) {
            self.file_number(&finding.file, finding.offset as usize);
        }
        let files = self.files.iter().map(|(name, window)| {
            let bytes = source.read(name)?;
            let (start, end) = (window.start.min(bytes.len()), window.end.min(bytes.len()));
            Ok(json!({ "name": name, "size": bytes.len(), "start": start, "hex": hex::encode(&bytes[start..end]), "command": command(name) }))
        });
        let findings = self.report.findings.iter().map(|it| {
            let offset = it.has_offset.then_some(it.offset);
            json!({ "rule": it.rule.id, "message": it.message, "doc": it.rule.doc, "file": it.file, "offset": offset, "path": it.path.to_string(), "place": it.place() })
        });
        let mut notes: Vec<_> = self.notes.iter().collect();
        notes.sort_by_key(|(_, number)| **number);
        let data = json!({
            "title": title,
            "format": self.spec.format,
            "status": format!("{:?}", self.report.status()).to_lowercase(),
            "chosen": self.focus.file.iter().zip(&self.focus.bytes).map(|(file, at)| json!([file, at.start])).next(),
            "isCutShort": self.is_cut_short.get(),
            "files": files.collect::<Result<Vec<_>>>()?,
            "findings": findings.collect::<Vec<_>>(),
            "notes": notes.into_iter().map(|(note, _)| note).collect::<Vec<_>>(),
            "nodes": self.nodes,
            "spans": self.spans,
        });
        // With no `<` in it, nothing in the data can end its element.
        let data = data.to_string().replace('<', "\\u003c");
        let picture = match picture {
            "" => String::new(),
            figure => format!(
                "<details id=\"sizes\"><summary>Where the bytes go</summary>{figure}</details>"
            ),
        };
        // What users have written goes in last, so that none of it is taken for a mark.
        let page = TEMPLATE.replace("/* style */", STYLE).replace("/* script */", &script());
        let (before, after) = page.split_once("<!-- picture -->").unwrap_or((&page, ""));
        Ok([before, &picture, &after.replace("/* data */", &data)].concat())
    }
}

fn window_from(offset: usize) -> Range<usize> {
    offset / 16 * 16..(offset / 16 * 16).saturating_add(FILE_BYTES)
}

/// The modules as one.
fn script() -> String {
    let lines = MODULES
        .iter()
        .flat_map(|module| module.lines())
        .filter(|line| !line.starts_with("import "));
    lines.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

impl Audience for Page<'_> {
    fn hear(&mut self, span: &Span<'_>) {
        let span = &self.focus.narrowed(span);
        self.is_under_way = true;
        self.open_nodes.truncate(span.shared_levels);
        span.levels[span.shared_levels..].iter().for_each(|level| self.open_node(level));
        let kind = match (span.role, span.meaning) {
            (Role::Value, Meaning::Text | Meaning::Json(_)) => "text".to_owned(),
            (Role::Value, Meaning::Bytes) => "bytes".to_owned(),
            (role, _) => role.name(),
        };
        let file = self.file_number(span.file, span.stream.unwrap_or(span.offset));
        let (offset, length) =
            span.stream.map_or((span.offset, span.bytes.len()), |stream| (stream, 0));
        let target = if let Meaning::Offset(_, file, offset) = span.meaning {
            Some((file, offset))
        } else {
            None
        };
        self.spans.push(json!([
            self.open_nodes.last(),
            file,
            offset,
            length,
            kind,
            words::meaning(span),
            target
        ]));
    }

    fn wants(&self, file: &str, range: Range<usize>) -> bool {
        let is_own = self.focus.file.as_ref().is_none_or(|own| own == file);
        (is_own || self.is_under_way && (self.goes_with)(file))
            && self.window(file).is_none_or(|it| touches(&range, &it))
            && self.has_room()
    }

    fn wants_folder(&self, prefix: &str) -> bool {
        self.focus.wants_folder(prefix) && self.has_room()
    }

    fn wanted_path(&self) -> Option<&Path> {
        self.focus.path.as_ref()
    }
}
