//! What every byte means, told as it is read.

use std::ops::Range;

use segspec_runtime::json::Raw;
use segspec_runtime::{Path, Step, read};

use crate::model::{Enum, Field, Shape, Spec, Ty, TypeDef, Width};

/// The most bytes of one text, and the most texts, that label an item.
const LABEL: (usize, usize) = (48, 3);

/// What some bytes are to the value at their path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The value itself.
    Value,
    /// The number of its items.
    Count,
    /// The number of its bytes.
    Length,
    /// Where it starts, in another file or in a heap.
    Offset,
    /// Which case it is.
    Tag,
    /// What marks its end.
    Terminator,
    /// A stream that holds it.
    Compressed,
    /// Nothing: no offset leads to them.
    Unused,
}

impl Role {
    /// Its name, in lower case.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// What some bytes say.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning<'r> {
    /// Nothing beyond themselves.
    Bytes,
    /// They are UTF-8, unless they are damaged.
    Text,
    /// They end in this JSON. Its key and punctuation come before it.
    Json(&'r [u8]),
    /// A flag.
    Bool(bool),
    /// An integer.
    Int(i128),
    /// A float.
    Float(f64),
    /// The gap from the value before, and the value that it gives.
    Gap(i128, i128),
    /// An enum's number, and its name.
    Name(i128, &'r str),
    /// An offset, and the file and the place that it leads to.
    Offset(u64, &'r str, u64),
}

/// One step on the way to a value.
#[derive(Clone, Debug)]
pub struct Level<'s> {
    /// The step.
    pub part: Part<'s>,
    /// How the value there is stored, if the spec knows it.
    pub shape: Option<&'s Shape>,
    /// The first few texts in an item that were not told. They say which item it is.
    pub labels: Vec<String>,
}

/// What a step leads to.
#[derive(Clone, Debug)]
pub enum Part<'s> {
    /// A field, or a case.
    Field(&'s Field),
    /// An item of a list.
    Item(usize),
    /// An entry of a JSON object that is no field.
    Key(String),
}

impl<'s> Level<'s> {
    /// The step, as paths have it.
    pub fn step(&self) -> Step {
        match &self.part {
            Part::Field(Field { name, .. }) | Part::Key(name) => Step::field(name),
            Part::Item(index) => Step::Item(*index),
        }
    }

    /// The named type of the value there, if it has one.
    pub fn def(&self, spec: &'s Spec) -> Option<&'s TypeDef> {
        match self.shape?.layers().find(|it| matches!(it, Shape::List(_) | Shape::Named(_)))? {
            Shape::Named(used) => Some(&spec[used.ty]),
            _ => None,
        }
    }

    fn is(&self, step: &Step) -> bool {
        match (&self.part, step) {
            (Part::Field(Field { name, .. }) | Part::Key(name), Step::Field(wanted)) => {
                name == wanted
            }
            (Part::Item(index), Step::Item(wanted)) => index == wanted,
            _ => false,
        }
    }
}

/// Bytes that have one meaning. Each byte of sound input is in just one span.
#[derive(Clone, Copy, Debug)]
pub struct Span<'r> {
    /// The way to the value that they belong to, from the outermost.
    pub levels: &'r [Level<'r>],
    /// How many of those the span that was told before had too.
    pub shared_levels: usize,
    /// Their file; empty for a type that is made of bytes.
    pub file: &'r str,
    /// Their place in it, or in what a stream holds.
    pub offset: usize,
    /// If they are part of what a compressed stream holds: its place in the file.
    pub stream: Option<usize>,
    /// The bytes. A bit field has none, since its word has them.
    pub bytes: &'r [u8],
    /// What they are to the value.
    pub role: Role,
    /// What they say.
    pub meaning: Meaning<'r>,
}

impl Span<'_> {
    /// The way to its value.
    pub fn path(&self) -> Path {
        self.levels.iter().map(Level::step).collect()
    }

    /// Where it lies.
    pub fn range(&self) -> Range<usize> {
        self.offset..self.offset + self.bytes.len()
    }
}

/// Someone who is told of spans.
pub trait Audience {
    /// Takes the next span that it wants.
    fn hear(&mut self, span: &Span<'_>);

    /// Whether it wants spans from this `range` of `file`. What nobody wants may go unread.
    fn wants(&self, _file: &str, _range: Range<usize>) -> bool {
        true
    }

    /// Whether it wants any file in the folder whose path is `prefix`.
    fn wants_folder(&self, _prefix: &str) -> bool {
        true
    }

    /// The one part that it wants: from the outermost value, or from the field for its file.
    fn wanted_path(&self) -> Option<&Path> {
        None
    }

    /// Whether it wants a span for each value in a JSON text, and not one for the whole.
    fn splits_json(&self) -> bool {
        true
    }
}

impl<F: FnMut(&Span<'_>)> Audience for F {
    fn hear(&mut self, span: &Span<'_>) {
        self(span);
    }
}

/// How the next integer is to be understood.
#[derive(Clone, Copy, Default)]
pub(super) enum Gloss<'s> {
    #[default]
    Plain,
    Float,
    /// As the gap from this sum.
    Gap(i128),
    Enum(&'s Enum),
    /// As an offset from the start of this file.
    Slice(&'s str),
    /// As an offset from this address.
    Heap(usize),
}

/// The bytes that spans are counted in.
#[derive(Default)]
pub(super) struct Origin {
    pub file: String,
    pub address: usize,
    pub stream: Option<Range<usize>>,
}

pub(super) struct Trace<'s> {
    pub audience: &'s mut dyn Audience,
    pub origin: Origin,
    pub gloss: Gloss<'s>,
    /// The path of the folder that is being read.
    pub folder: String,
    levels: Vec<Level<'s>>,
    told_levels: usize,
}

impl<'s> Trace<'s> {
    pub fn new(audience: &'s mut dyn Audience) -> Self {
        Self {
            audience,
            origin: Origin::default(),
            gloss: Gloss::Plain,
            folder: String::new(),
            levels: Vec::new(),
            told_levels: 0,
        }
    }

    pub fn enter(&mut self, part: Part<'s>, shape: Option<&'s Shape>) {
        self.levels.push(Level { part, shape, labels: Vec::new() });
    }

    pub fn leave(&mut self) {
        self.levels.pop();
        self.told_levels = self.told_levels.min(self.levels.len());
    }

    /// Whether the current value lies in the wanted path, or with `or_above`, has that in it.
    fn is_on_path(&self, or_above: bool) -> bool {
        let Some(Path(wanted)) = self.audience.wanted_path() else { return true };
        let file = self.levels.iter().position(|it| matches!(it.shape, Some(Shape::File(_))));
        [Some(0), file].into_iter().flatten().any(|start| {
            let levels = &self.levels[start..];
            (or_above || levels.len() >= wanted.len())
                && levels.iter().zip(wanted).all(|(level, step)| level.is(step))
        })
    }

    pub fn range_of(&self, bytes: &[u8]) -> Range<usize> {
        let start = bytes.as_ptr().addr() - self.origin.address;
        start..start + bytes.len()
    }

    /// Whether any span of the current value, which fills `bytes`, could be wanted.
    pub fn wants(&self, bytes: &[u8]) -> bool {
        let range = self.origin.stream.clone().unwrap_or_else(|| self.range_of(bytes));
        self.audience.wants(&self.origin.file, range) && self.is_on_path(true)
    }

    pub fn tell(&mut self, bytes: &[u8], role: Role, meaning: Meaning<'_>) {
        if !self.wants(bytes) || !self.is_on_path(false) {
            return self.label(bytes, meaning);
        }
        let (levels, shared_levels, offset) =
            (&self.levels[..], self.told_levels, self.range_of(bytes).start);
        let (file, stream) = (&self.origin.file, self.origin.stream.as_ref().map(|it| it.start));
        self.audience.hear(&Span {
            levels,
            shared_levels,
            file,
            offset,
            stream,
            bytes,
            role,
            meaning,
        });
        self.told_levels = self.levels.len();
    }

    fn label(&mut self, text: &[u8], meaning: Meaning<'_>) {
        if let ([.., item @ Level { part: Part::Item(_), .. }, _], Meaning::Text) =
            (&mut self.levels[..], meaning)
            && item.labels.len() < LABEL.1
        {
            item.labels
                .push(String::from_utf8_lossy(&text[..text.len().min(LABEL.0)]).into_owned());
        }
    }

    /// Tells of an integer of this `width`, as the gloss has it.
    pub fn tell_number(&mut self, bytes: &[u8], role: Role, value: i128, width: Width) {
        let file;
        let meaning = match std::mem::take(&mut self.gloss) {
            Gloss::Plain => Meaning::Int(value),
            Gloss::Float => Meaning::Float(super::Value::Float(value as u64, width.bits).float()),
            Gloss::Gap(sum) => Meaning::Gap(value, width.wrap(sum + value)),
            Gloss::Enum(declared) => declared
                .variants
                .iter()
                .find(|it| it.number == value)
                .map_or(Meaning::Int(value), |it| Meaning::Name(value, &it.name)),
            Gloss::Slice(pool) => {
                file = [&self.folder, pool].concat();
                Meaning::Offset(value as u64, &file, value as u64)
            }
            Gloss::Heap(_) if self.origin.stream.is_some() => Meaning::Int(value),
            Gloss::Heap(address) => {
                file = self.origin.file.clone();
                Meaning::Offset(
                    value as u64,
                    &file,
                    ((address - self.origin.address) as u64).saturating_add(value as u64),
                )
            }
        };
        self.tell(bytes, role, meaning);
    }

    /// Tells of a JSON `text` of the type `def`.
    pub fn tell_json(&mut self, spec: &'s Spec, def: &'s TypeDef, text: &[u8]) {
        match Raw::well_formed(text).filter(|_| self.audience.splits_json() && self.wants(text)) {
            Some(raw) => {
                let rest = self.tell_json_value(spec, Some(&def.ty), raw, text);
                if !rest.is_empty() {
                    self.tell(rest, Role::Terminator, Meaning::Json(rest));
                }
            }
            None => self.tell(text, Role::Value, Meaning::Json(text)),
        }
    }

    /// Tells of `raw`, and of all before it in `text`. Gives what follows it.
    fn tell_json_value<'t>(
        &mut self,
        spec: &'s Spec,
        ty: Option<&'s Ty>,
        raw: Raw<'_>,
        mut text: &'t [u8],
    ) -> &'t [u8] {
        let after = &text[raw.at().as_ptr_range().end.addr() - text.as_ptr().addr()..];
        let ty =
            ty.map(Ty::present).filter(|ty| matches!(ty, Ty::Record(_) | Ty::List(_) | Ty::Map(_)));
        let parts = ty.map(|_| raw.parts()).unwrap_or_default();
        if parts.is_empty() {
            self.tell(read::between(text, after), Role::Value, Meaning::Json(raw.at()));
            return after;
        }
        for (index, (key, part)) in parts.into_iter().enumerate() {
            let (fields, item) = match ty {
                Some(Ty::Record(id)) => (&spec[*id].fields[..], None),
                Some(Ty::List(item) | Ty::Map(item)) => (&[][..], Some(&**item)),
                _ => (&[][..], None),
            };
            let field = fields.iter().find(|it| Some(&it.name) == key.as_ref());
            self.enter(
                field.map(Part::Field).or(key.map(Part::Key)).unwrap_or(Part::Item(index)),
                field.map(|it| &it.shape),
            );
            text = self.tell_json_value(spec, field.map(|it| &it.ty).or(item), part, text);
            self.leave();
        }
        let end = read::between(text, after);
        self.tell(end, Role::Terminator, Meaning::Json(end));
        after
    }
}
