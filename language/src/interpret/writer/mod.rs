//! Writes values of a spec, working out all that can be derived.

mod bytes;
mod files;
mod frames;

use std::collections::BTreeMap;

use segspec_runtime::compression::Method;
use segspec_runtime::write::{Heap, Out, Written};
use segspec_runtime::{Context, Data, Error, Path, Step, codec};

use super::{Measures, Reader, Role, Scope, Value};
use crate::model::{CheckId, Expr, ExprKind, Fill, Int, Medium, Shape, Spec, TypeId};

/// What some bytes that are being written are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    /// An integer.
    Int(Int, Role),
    /// The bytes of a text.
    Text,
    /// A magic value.
    Magic,
    /// The zeros up to an alignment.
    Padding,
    /// A terminator.
    Terminator,
    /// All that a size marks off.
    Sized,
    /// A stream that is compressed in this way.
    Compressed(Method),
    /// All that such a stream holds.
    Inflated,
    /// What follows the last value in the heap of a record, which is nothing.
    AfterHeap,
    /// A JSON text of this type.
    Json(TypeId),
    /// What lies between the last slice and this one, which is nothing.
    BeforeSlice,
    /// All of a slice.
    Slice,
    /// All of the input, for a type that is made of bytes.
    Input,
    /// All of the file with this path.
    File(String),
    /// All of the file with this path, which slices point into.
    Pool(String),
}

/// A piece, and the value that it belongs to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    /// The value, from the outermost.
    pub path: Path,
    /// What the bytes are to it.
    pub piece: Piece,
}

type Tamper<'t> = &'t mut dyn FnMut(Site, &mut Vec<u8>);
type Pools = BTreeMap<String, Vec<u8>>;

/// Writes values of a spec.
pub struct Writer<'s, 't> {
    spec: &'s Spec,
    held: Option<CheckId>,
    is_heedless: bool,
    tamper: Option<Tamper<'t>>,
    path: Path,
    pools: Pools,
    /// What has been measured for the field that was written last.
    measured: Measures,
    /// How many values of types that contain themselves lie round this one.
    depth: u32,
}

impl<'s, 't> Writer<'s, 't> {
    /// A writer that works out all that can be derived.
    pub fn new(spec: &'s Spec) -> Self {
        Self {
            spec,
            held: None,
            is_heedless: false,
            tamper: None,
            path: Path::default(),
            pools: Pools::new(),
            measured: Measures::default(),
            depth: 0,
        }
    }

    /// Leaves the field that `check` computes as the value has it.
    pub fn holding(self, check: Option<CheckId>) -> Self {
        Self { held: check, ..self }
    }

    /// Writes the value as it is, even where a count, a size or a condition says something else.
    pub fn heedless(self) -> Self {
        Self { is_heedless: true, ..self }
    }

    /// Lets `tamper` change each piece before the lengths, offsets and checksums around it are
    /// worked out.
    pub fn tampering(self, tamper: Tamper<'t>) -> Self {
        Self { tamper: Some(tamper), ..self }
    }

    /// Writes `value`, unless it breaks a rule.
    pub fn write(self, ty: TypeId, params: &[Value], value: &Value) -> Result<Data, Error> {
        let spec = self.spec;
        let data = self.write_unchecked(ty, params, value)?;
        Reader::new(spec).read(ty, params, &data).report.into_result().map(|()| data)
    }

    /// Writes `value`, whatever rules it breaks.
    pub fn write_unchecked(
        mut self,
        ty: TypeId,
        params: &[Value],
        value: &Value,
    ) -> Result<Data, Error> {
        if self.spec[ty].medium == Medium::Files {
            Ok(Data::Files(
                codec::write_files(|folder| self.folder(ty, params, value, folder))?.output,
            ))
        } else {
            let bytes = codec::write_bytes(|out| self.named(ty, params, value, None, out))?;
            Ok(Data::Bytes(self.tampered(Piece::Input, bytes.output)))
        }
    }

    /// The bytes of a `value` that is stored as `shape`, unless it cannot be written by itself.
    pub fn bytes_of(mut self, shape: &Shape, scope: &Scope<'_>, value: &Value) -> Option<Vec<u8>> {
        let (heap, mut out) = (Heap::default(), Out::default());
        self.shape(shape, scope, value, Some(&heap), &mut out).ok().map(|()| out.bytes)
    }

    fn within(&mut self, step: Option<Step>, write: impl FnOnce(&mut Self) -> Written) -> Written {
        let Some(step) = step else { return write(self) };
        self.path.0.push(step);
        let written = write(self);
        match self.path.0.pop() {
            Some(Step::Field(name)) => written.key(&name),
            Some(Step::Item(index)) => written.item(index),
            None => written,
        }
    }

    fn tampered(&mut self, piece: Piece, mut bytes: Vec<u8>) -> Vec<u8> {
        if let Some(tamper) = &mut self.tamper {
            tamper(Site { path: self.path.clone(), piece }, &mut bytes);
        }
        bytes
    }

    /// Appends what `contents` writes, as one `piece`.
    fn piece(
        &mut self,
        piece: Piece,
        out: &mut Out,
        contents: impl FnOnce(&mut Self, &mut Out) -> Written,
    ) -> Written {
        let start = out.len();
        contents(self, out)?;
        if self.tamper.is_some() {
            let bytes = self.tampered(piece, out.split_off(start));
            out.extend(bytes);
        }
        Ok(())
    }

    /// The `outcome` of comparing the value with what its layout says, unless that goes unheeded.
    fn heeding(&self, outcome: Written) -> Written {
        if self.is_heedless { Ok(()) } else { outcome }
    }

    /// Sets the target of `fill`, which lies in `fields`, unless its formula has no value for it.
    fn fill(&self, fill: &Fill, value: Option<Value>, fields: &mut [Value]) {
        let fits = |it: &Value| {
            fill.target.ty.width().is_none_or(|width| width.in_memory().holds(it.int()))
        };
        let is_held = if fill.check.is_some() { fill.check == self.held } else { self.is_heedless };
        if let Some(value) = value.filter(|it| fits(it) && !is_held) {
            *place(fields, &fill.target) = value;
        }
    }
}

/// The value at `path`, which starts at one of `fields`.
fn place<'v>(fields: &'v mut [Value], path: &Expr) -> &'v mut Value {
    use crate::model::Var::{Field, ItemField};
    match &path.kind {
        ExprKind::Var(Field(index) | ItemField(index)) => &mut fields[*index],
        ExprKind::Member { record, index, .. } => match place(fields, record) {
            Value::Record(fields) => &mut fields[*index],
            other => other,
        },
        _ => unreachable!("the checker allows only a path here"),
    }
}
