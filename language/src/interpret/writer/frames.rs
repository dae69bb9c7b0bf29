//! Writes what says where a value lies, where it ends, and whether it is there.

use segspec_runtime::compression;
use segspec_runtime::write::{self, Heap, Out, Written};

use super::{Piece, Writer};
use crate::interpret::{Measures, Role, Scope, Value};
use crate::model::{Amount, Length, Shape, Slice, Wrapper};

impl Writer<'_, '_> {
    /// Writes an `amount` that is `found`, holds it to its formula, or keeps it for later.
    pub(super) fn amount(
        &mut self,
        amount: &Amount,
        role: Role,
        scope: &Scope<'_>,
        found: u64,
        out: &mut Vec<u8>,
    ) -> Written {
        match amount {
            Amount::Prefix(int) => self.int(*int, role, found.into(), out),
            Amount::Formula(expr) => {
                self.heeding(write::agreeing(&expr.text, scope.amount(expr))(out, found))
            }
            Amount::Measured(_) if role == Role::Offset => {
                write::measuring(&mut self.measured.offset)(out, found)
            }
            Amount::Measured(_) => write::measuring(&mut self.measured.size)(out, found),
        }
    }

    /// What `contents` writes, marked off by `length`.
    pub(super) fn framed(
        &mut self,
        length: &Length,
        scope: &Scope<'_>,
        out: &mut Out,
        contents: impl FnOnce(&mut Self, &mut Out) -> Written,
    ) -> Written {
        match length {
            Length::Rest => contents(self, out),
            Length::Terminator(terminator) => {
                write::terminated(out, terminator, |out| contents(self, out))?;
                self.mark_terminator(terminator, out)
            }
            Length::Amount(amount) => {
                let start = out.len();
                contents(self, out)?;
                let bytes = out.split_off(start);
                write::bytes(
                    out,
                    |out, size| self.amount(amount, Role::Length, scope, size, out),
                    bytes,
                )
            }
        }
    }

    /// Makes a piece of the `terminator` that `out` ends in.
    pub(super) fn mark_terminator(&mut self, terminator: &[u8], out: &mut Out) -> Written {
        let start = out.len() - terminator.len();
        out.truncate(start);
        self.piece(Piece::Terminator, out, |_, out| write::raw(out, terminator))
    }

    pub(super) fn wrapped(
        &mut self,
        wrapper: &Wrapper,
        inner: &Shape,
        scope: &Scope<'_>,
        value: &Value,
        heap: Option<&Heap>,
        out: &mut Out,
    ) -> Written {
        let contents =
            |writer: &mut Self, out: &mut Out| writer.shape(inner, scope, value, heap, out);
        match wrapper {
            Wrapper::If(condition) => {
                let is_there = *value != Value::Absent;
                let holds =
                    if self.is_heedless { Some(is_there) } else { scope.holds(condition).ok() };
                write::when(out, (&condition.text, holds), is_there.then_some(()), |out, ()| {
                    contents(self, out)
                })
            }
            Wrapper::Provided(arg) => {
                self.heeding(write::known(&arg.text, scope.eval(arg).ok()).map(drop))?;
                contents(self, out)
            }
            Wrapper::At(offset) => {
                let heap =
                    heap.expect("a type with an offset is only written inside one with a heap");
                let mut place = None;
                heap.add(out, write::measuring(&mut place), |out| contents(self, out))?;
                self.amount(offset, Role::Offset, scope, place.unwrap_or_default(), out)
            }
            Wrapper::Sized(length) => self.framed(length, scope, out, |writer, out| {
                writer.piece(Piece::Sized, out, contents)
            }),
            Wrapper::AllBut(_) => contents(self, out),
            Wrapper::Compressed(method, _) => {
                self.piece(Piece::Compressed(*method), out, |writer, out| {
                    compression::write(out, *method, |out| {
                        writer.piece(Piece::Inflated, out, contents)
                    })
                })
            }
        }
    }

    /// Demands that the fields which a writer has filled give what it has measured for `shape`.
    pub(super) fn confirm(
        &self,
        shape: &Shape,
        scope: &Scope<'_>,
        value: &Value,
        measures: &Measures,
    ) -> Written {
        self.heeding(shape.wrappers().try_for_each(|wrapper| match wrapper {
            Wrapper::If(condition) => {
                write::there(&condition.text, scope.holds(condition).ok(), *value != Value::Absent)
            }
            Wrapper::At(Amount::Measured(expr)) => {
                write::agrees(&expr.text, scope.amount(expr), measures.offset)
            }
            Wrapper::Sized(Length::Amount(Amount::Measured(expr))) => {
                write::agrees(&expr.text, scope.amount(expr), measures.size)
            }
            _ => Ok(()),
        }))
    }

    pub(super) fn slice(
        &mut self,
        slice: &Slice,
        scope: &Scope<'_>,
        value: &Value,
        out: &mut Out,
    ) -> Written {
        let mut contents = Out::default();
        self.piece(Piece::Slice, &mut contents, |writer, out| {
            writer.shape(&slice.contents, scope, value, None, out)
        })?;
        let gap = self.tampered(Piece::BeforeSlice, Vec::new());
        let pool = self.pools.entry(slice.pool.clone()).or_default();
        let offset = pool.len() + gap.len();
        pool.extend([gap.as_slice(), &contents].concat());
        self.int(slice.offset, Role::Offset, offset as i128, out)?;
        self.int(slice.length, Role::Length, contents.len() as i128, out)
    }
}
