//! The reader's state, and its way in.

use std::ops::Range;

use segspec_runtime::{Context, Data, Fault, Folder, Parsed, Report, Rule, Source, read, rule};

use super::bytes::Around;
use super::needs::{Need, Needs};
use super::trace::{Audience, Gloss, Meaning, Origin, Part, Trace};
use super::{Role, Value};
use crate::model::{CheckId, Field, Shape, Spec, TypeId};

/// One check, or one whole rule, that a reader is to overlook.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Waiver {
    /// This check.
    Check(CheckId),
    /// The rule with this id, if breaking it leaves a value to read.
    Rule(String),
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
}

/// Reads values of a spec.
pub struct Reader<'s> {
    pub(super) spec: &'s Spec,
    /// Whether it checks the rules that the spec declares, beyond those of the layout.
    pub(super) checks_rules: bool,
    /// Whether rules of level `note` stop the reader like any other.
    pub(super) seeks_notes: bool,
    pub(super) waiver: Option<Waiver>,
    pub(super) waived: usize,
    pub(super) first_broken: Option<(CheckId, &'s Rule)>,
    pub(super) needs: Needs,
    pub(super) trace: Option<Trace<'s>>,
}

impl<'s> Reader<'s> {
    /// A reader that checks every rule and builds the whole value.
    pub fn new(spec: &'s Spec) -> Self {
        Self {
            spec,
            checks_rules: true,
            seeks_notes: false,
            waiver: None,
            waived: 0,
            first_broken: None,
            needs: Needs::default(),
            trace: None,
        }
    }

    /// Overlooks one check or rule.
    pub fn waiving(self, waiver: Waiver) -> Self {
        Self { waiver: Some(waiver), ..self }
    }

    /// Keeps no more of the value than expressions read. The verdict is the same, in little memory.
    pub fn eliding(self) -> Self {
        Self { needs: Needs::of(self.spec), ..self }
    }

    /// Tells `audience` what the bytes mean. If it is also eliding, it passes over what has a known
    /// size and nobody wants, and so finds no fault there.
    pub fn telling(self, audience: &'s mut dyn Audience) -> Self {
        Self { trace: Some(Trace::new(audience)), ..self }
    }

    /// Goes on for as long as the layout allows, whatever rules of the spec are broken.
    pub fn without_rules(self) -> Self {
        Self { checks_rules: false, ..self }
    }

    /// Reads `data` as the type `ty`, which must [stand alone](crate::model::TypeDef::stands_alone).
    pub fn read(self, ty: TypeId, params: &[Value], data: &Data) -> Reading {
        match data {
            Data::Bytes(bytes) => self.read_bytes(ty, params, bytes),
            Data::Files(files) => self.read_files(ty, params, files),
        }
    }

    /// Reads all of `input` as a type that is made of bytes.
    pub fn read_bytes(self, ty: TypeId, params: &[Value], input: &[u8]) -> Reading {
        self.read_file(ty, params, "", input)
    }

    /// Likewise, for the `input` that findings and spans are to call `name`.
    pub fn read_file(mut self, ty: TypeId, params: &[Value], name: &str, input: &[u8]) -> Reading {
        let mut report = Report::default();
        let mut read = |reader: &mut Self| {
            let outcome = reader.in_file(name, input, |reader| {
                reader.whole(input, |reader, input| {
                    reader.named(ty, params, Around::default().needing(Need::Nothing), input)
                })
            });
            outcome
                .map_err(|fault| report.add(fault.in_file(name, input).locate(input)))
                .unwrap_or_default()
        };
        let value = read(&mut self);
        if value != Value::Absent && self.spec[ty].has_notes && self.trace.is_none() {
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

            value,
            report,
        }
    }

    /// A reader for a second pass over bytes that this one has accepted.
    pub(super) fn note_seeker(&self) -> Self {
        Self {
            seeks_notes: true,
            waiver: self.waiver.clone(),
            needs: self.needs.clone(),
            ..Self::new(self.spec)
        }
    }

    /// Whether a fault under `rule` is to be overlooked. If so, it is counted.
    pub(super) fn overlooks(&mut self, rule: &Rule) -> bool {
        let overlooked = matches!(&self.waiver, Some(Waiver::Rule(id)) if *id == rule.id);
        self.waived += usize::from(overlooked);
        overlooked
    }

    /// Runs `read` for a `part` of the current value, which is stored as `shape`.
    pub(super) fn within<T>(
        &mut self,
        part: Part<'s>,
        shape: Option<&'s Shape>,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let Some(trace) = &mut self.trace else { return read(self) };
        trace.enter(part, shape);
        let outcome = read(self);
        self.trace.iter_mut().for_each(Trace::leave);
        outcome
    }

    /// Runs `read` for `field`, or for the value itself if there is none.
    pub(super) fn in_field<T: Context>(
        &mut self,
        field: Option<&'s Field>,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        match field {
            Some(field) => {
                self.within(Part::Field(field), Some(&field.shape), read).key(&field.name)
            }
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
        self.counting_from(contents, |trace| ([&trace.folder, name].concat(), None), read)
    }

    /// Runs `read` over `contents`, whose file and stream `place` gives.
    pub(super) fn counting_from<T>(
        &mut self,
        contents: &[u8],
        place: impl FnOnce(&Trace<'s>) -> (String, Option<Range<usize>>),
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let Some(trace) = &mut self.trace else { return read(self) };
        let (file, stream) = place(trace);
        let outer = std::mem::replace(
            &mut trace.origin,
            Origin { file, address: contents.as_ptr().addr(), stream },
        );
        let outcome = read(self);
        if let Some(trace) = &mut self.trace {
            trace.origin = outer;
        }
        outcome
    }

    /// Tells that `bytes` of the current file play `role` for the current value.
    pub(super) fn tell(&mut self, bytes: &[u8], role: Role, meaning: Meaning<'_>) {
        if let Some(trace) = &mut self.trace {
            trace.tell(bytes, role, meaning);
        }
    }

    /// Says how the next integer is to be understood.
    pub(super) fn gloss(&mut self, gloss: Gloss<'s>) {
        if let Some(trace) = &mut self.trace {
            trace.gloss = gloss;
        }
    }

    /// Tells that what has been `parsed` off `input` plays `role`.
    pub(super) fn spanning<'a, T>(
        &mut self,
        input: &[u8],
        role: Role,
        parsed: Parsed<'a, T>,
    ) -> Parsed<'a, T> {
        parsed.inspect(|(rest, _)| self.tell(read::between(input, rest), role, Meaning::Bytes))
    }

    /// Whether the value that fills `bytes` can go unread, given what is `needed` of it.
    pub(super) fn passes_over(&self, bytes: &[u8], needed: Need) -> bool {
        needed == Need::Nothing && self.trace.as_ref().is_some_and(|trace| !trace.wants(bytes))
    }

    /// Runs `parser` over all of `input`.
    pub(super) fn whole<'a>(
        &mut self,
        input: &'a [u8],
        parser: impl FnOnce(&mut Self, &'a [u8]) -> Parsed<'a, Value>,
    ) -> Result<Value, Fault> {
        read::whole(input, |input| {
            let (rest, value) = parser(self, input)?;
            let overlooked = !rest.is_empty() && self.overlooks(&rule::TRAILING_BYTES);
            Ok((if overlooked { &rest[rest.len()..] } else { rest }, value))
        })
    }
}
