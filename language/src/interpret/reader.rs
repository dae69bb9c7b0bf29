//! The reader's state, and its way in.

use std::ops::Range;

use segspec_runtime::{Context, Data, Fault, Folder, Path, Report, Rule, Source, Step};

use super::Value;
use crate::model::{CheckId, Spec, TypeId};

/// One check, or one whole rule, that a reader is to overlook.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Waiver {
    /// This check.
    Check(CheckId),
    /// The rule with this id, if breaking it leaves a value to read.
    Rule(String),
}

/// What some bytes are to the value at their path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The value itself.
    Value,
    /// The number of its items.
    Count,
    /// The number of its bytes.
    Length,
    /// Where it starts in another file.
    Offset,
}

/// Bytes that have one meaning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    /// Their file; empty for a type that is made of bytes.
    pub file: String,
    /// Their place in it.
    pub range: Range<usize>,
    /// The value that they belong to, from the outermost.
    pub path: Path,
    /// What they are to it.
    pub role: Role,
}

/// All that came of reading.
#[derive(Debug)]
pub struct Reading {
    /// The value. What could not be read is [`Value::Absent`].
    pub value: Value,
    /// The broken rules.
    pub report: Report,
    /// The first check that failed, if the first finding came from one.
    pub broken_check: Option<CheckId>,
    /// How often the waiver was needed.
    pub waived: usize,
    /// Where each value lies, in reading order, if that was asked for.
    pub spans: Vec<Span>,
}

/// Reads values of a spec.
#[derive(Debug)]
pub struct Reader<'s> {
    pub(super) spec: &'s Spec,
    /// Whether rules of level `note` stop the reader like any other.
    pub(super) seeks_notes: bool,
    pub(super) waiver: Option<Waiver>,
    pub(super) waived: usize,
    pub(super) first_broken: Option<(CheckId, &'s Rule)>,
    /// The path of the folder that is being read.
    pub(super) folder: String,
    trace: Option<Trace>,
}

#[derive(Debug, Default)]
struct Trace {
    spans: Vec<Span>,
    path: Path,
    file: String,
    file_address: usize,
}

impl<'s> Reader<'s> {
    /// A reader that checks every rule and records no spans.
    pub fn new(spec: &'s Spec) -> Self {
        Self {
            spec,
            seeks_notes: false,
            waiver: None,
            waived: 0,
            first_broken: None,
            folder: String::new(),
            trace: None,
        }
    }

    /// Overlooks one check or rule.
    pub fn waiving(self, waiver: Waiver) -> Self {
        Self { waiver: Some(waiver), ..self }
    }

    /// Records where each value lies.
    pub fn tracing(self) -> Self {
        Self { trace: Some(Trace::default()), ..self }
    }

    /// Reads `data` as the type `ty`, which must [stand alone](crate::model::TypeDef::stands_alone).
    pub fn read(self, ty: TypeId, params: &[Value], data: &Data) -> Reading {
        match data {
            Data::Bytes(bytes) => self.read_bytes(ty, params, bytes),
            Data::Files(files) => self.read_files(ty, params, files),
        }
    }

    /// Reads all of `input` as a type that is made of bytes.
    pub fn read_bytes(mut self, ty: TypeId, params: &[Value], input: &[u8]) -> Reading {
        let mut report = Report::default();
        let mut read = |reader: &mut Self| {
            let outcome = reader.in_file("", input, |reader| {
                reader.whole(input, |reader, input| reader.named(ty, params, &[], input))
            });
            outcome.map_err(|fault| report.add(fault.locate(input))).unwrap_or_default()
        };
        let value = read(&mut self);
        if value != Value::Absent && self.spec[ty].has_notes {
            read(&mut self.note_seeker());
        }
        self.finish(value, report)
    }

    /// Reads the top folder of `source` as a type that is made of files.
    pub fn read_files(mut self, ty: TypeId, params: &[Value], source: &dyn Source) -> Reading {
        let mut report = Report::default();
        let value = self.folder(ty, params, &Folder::root(source), &mut report);
        self.finish(value, report)
    }

    fn finish(self, value: Value, report: Report) -> Reading {
        let first_rule = report.findings.first().map(|finding| &finding.rule);
        Reading {
            broken_check: self
                .first_broken
                .filter(|(_, rule)| Some(*rule) == first_rule)
                .map(|(id, _)| id),
            waived: self.waived,
            spans: self.trace.map(|trace| trace.spans).unwrap_or_default(),
            value,
            report,
        }
    }

    /// A reader for a second pass over bytes that this one has accepted.
    pub(super) fn note_seeker(&self) -> Self {
        Self { seeks_notes: true, waiver: self.waiver.clone(), ..Self::new(self.spec) }
    }

    /// Whether a fault under `rule` is to be overlooked. If so, it is counted.
    pub(super) fn overlooks(&mut self, rule: &Rule) -> bool {
        let overlooked = matches!(&self.waiver, Some(Waiver::Rule(id)) if *id == rule.id);
        self.waived += usize::from(overlooked);
        overlooked
    }

    /// Runs `read` for the part at `step`.
    pub(super) fn traced<T>(
        &mut self,
        step: impl FnOnce() -> Step,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if let Some(trace) = &mut self.trace {
            trace.path.0.push(step());
        }
        let outcome = read(self);
        if let Some(trace) = &mut self.trace {
            trace.path.0.pop();
        }
        outcome
    }

    /// Runs `read` for the field `name`, or for the value itself if there is no name.
    pub(super) fn in_field<T: Context>(
        &mut self,
        name: Option<&str>,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        match name {
            Some(name) => self.traced(|| Step::field(name), read).key(name),
            None => read(self),
        }
    }

    /// Runs `read` over the `contents` of the file `name`.
    pub(super) fn in_file<T>(
        &mut self,
        name: &str,
        contents: &[u8],
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.trace.as_mut().map(|trace| {
            let file = std::mem::replace(&mut trace.file, format!("{}{name}", self.folder));
            (file, std::mem::replace(&mut trace.file_address, contents.as_ptr().addr()))
        });
        let outcome = read(self);
        if let Some((trace, outer)) = self.trace.as_mut().zip(outer) {
            (trace.file, trace.file_address) = outer;
        }
        outcome
    }

    /// Records that `bytes` of the current file play `role` for the current value.
    pub(super) fn record_span(&mut self, bytes: &[u8], role: Role) {
        if let Some(Trace { spans, path, file, file_address }) = &mut self.trace {
            let start = bytes.as_ptr().addr() - *file_address;
            spans.push(Span {
                file: file.clone(),
                range: start..start + bytes.len(),
                path: path.clone(),
                role,
            });
        }
    }

    /// Runs `parser` over all of `input`.
    pub(super) fn whole<'a>(
        &mut self,
        input: &'a [u8],
        parser: impl FnOnce(&mut Self, &'a [u8]) -> segspec_runtime::Parsed<'a, Value>,
    ) -> Result<Value, Fault> {
        segspec_runtime::read::whole(input, |input| {
            let (rest, value) = parser(self, input)?;
            let overlooked =
                !rest.is_empty() && self.overlooks(&segspec_runtime::rule::TRAILING_BYTES);
            Ok((if overlooked { &rest[rest.len()..] } else { rest }, value))
        })
    }
}
