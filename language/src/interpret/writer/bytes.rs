//! Writes the types that are made of bytes.

use std::borrow::Cow;

use segspec_runtime::write::{self, Heap, Out, Written};
use segspec_runtime::{Step, json, packing, rule};

use super::{Piece, Writer};
use crate::interpret::{Role, Scope, Typed, Value};
use crate::model::{
    Amount, Bits, Delta, Int, JsonText, List, ListKind, Packing, Shape, Switch, Ty, TypeDef, TypeId,
};

/// Turns the values of a list into the gaps between them.
#[derive(Default)]
struct Gaps(i128);

impl Gaps {
    fn to(&mut self, value: &Value, ty: &Ty) -> Value {
        let previous = std::mem::replace(&mut self.0, value.int());
        Value::Int(ty.width().map_or(0, |width| width.wrap(self.0 - previous)))
    }
}

impl Writer<'_, '_> {
    pub(super) fn named(
        &mut self,
        ty: TypeId,
        params: &[Value],
        value: &Value,
        heap: Option<&Heap>,
        out: &mut Out,
    ) -> Written {
        let (def, depth) = (&self.spec[ty], self.depth);
        // One level too many is written, so that readers can be tested on it.
        if let Some(limit) = def.max_depth.filter(|&limit| depth > limit) {
            return Err(rule::TOO_DEEP.refuses(format!("values nest more than {limit} deep")));
        }
        self.depth += u32::from(def.max_depth.is_some());
        let written = match &def.switch {
            Some(switch) => self.switch(def, switch, params, value, heap, out),
            None if def.ends_in_heap() => write::with_heap(out, |out, heap| {
                self.record(ty, params, value, None, Some(heap), out)
            })
            .and_then(|()| self.piece(Piece::AfterHeap, out, |_, _| Ok(()))),
            None => self.record(ty, params, value, None, heap, out),
        };
        self.depth = depth;
        written
    }

    fn switch(
        &mut self,
        def: &TypeDef,
        switch: &Switch,
        params: &[Value],
        value: &Value,
        heap: Option<&Heap>,
        out: &mut Out,
    ) -> Written {
        let Value::Case(index, value) = value else {
            return Err(rule::VALUE_SHAPE.refuses("expected one of its cases"));
        };
        let (scope, case) = (Scope::new(self.spec, params, &[]), &def.fields[*index]);
        match &switch.on {
            Amount::Prefix(int) => {
                self.int(*int, Role::Tag, switch.selectors[*index][0].int(), out)?
            }
            Amount::Formula(expr) | Amount::Measured(expr) => {
                self.heeding(write::known(&expr.text, scope.eval(expr).ok()).and_then(
                    |selector| {
                        if switch.case_for(&selector) == Some(*index) {
                            Ok(())
                        } else {
                            write::wrong_case(&expr.text, &*selector)
                        }
                    },
                ))?;
            }
        }
        self.within(Some(Step::field(&case.name)), |writer| {
            writer.shape(&case.shape, &scope, value, heap, out)
        })
    }

    /// Writes the fields of `ty`. With `gaps`, the field at its index is stored as one.
    fn record(
        &mut self,
        ty: TypeId,
        params: &[Value],
        value: &Value,
        mut gaps: Option<(usize, &mut Gaps)>,
        heap: Option<&Heap>,
        out: &mut Out,
    ) -> Written {
        let (spec, def) = (self.spec, &self.spec[ty]);
        let mut fields =
            Cow::from(if def.is_alias { std::slice::from_ref(value) } else { value.fields() });
        let (early, late) = def.fills.split_at(def.fills.partition_point(|fill| !fill.is_late));
        for fill in early {
            let value = Scope::new(spec, params, &fields).derived(&fill.formula);
            self.fill(fill, value, fields.to_mut());
        }
        match (&def.json, def.word) {
            (Some(text), _) => return self.json_text(ty, text, fields.into_owned(), out),
            (_, Some(word)) => return self.word(def, word, &fields, out),
            _ => {}
        }
        let step = |index: usize| (!def.is_alias).then(|| Step::field(&def.fields[index].name));
        let (scope, mut starts, mut measures) =
            (Scope::new(spec, params, &fields), vec![out.len()], Vec::new());
        for (index, (field, value)) in def.fields.iter().zip(fields.iter()).enumerate() {
            let gap = gaps
                .as_mut()
                .filter(|(at, _)| *at == index)
                .map(|(_, gaps)| gaps.to(value, &field.ty));
            self.within(step(index), |writer| match &field.shape {
                Shape::Align(alignment) => writer.piece(Piece::Padding, out, |_, out| {
                    write::padding(out, starts[0], &alignment.text, scope.amount(alignment))
                }),
                Shape::Enum(declared) => {
                    writer.int(declared.int, Role::Value, writer.number(&field.ty, value), out)
                }
                shape => writer.shape(shape, &scope, gap.as_ref().unwrap_or(value), heap, out),
            })?;
            starts.push(out.len());
            measures.push(std::mem::take(&mut self.measured));
        }

        for fill in late {
            let rests: Vec<&[u8]> = starts.iter().map(|&start| &out[start..]).collect();
            let scope =
                Scope { starts: &rests, measures: &measures, ..Scope::new(spec, params, &fields) };
            let (index, value) = (fill.field(), scope.derived(&fill.formula));
            self.fill(fill, value, fields.to_mut());
            let (scope, shape) = (Scope::new(spec, params, &fields), &def.fields[index].shape);
            self.within(step(index), |writer| {
                write::patch(out, &mut starts, index, |out| {
                    writer.shape(shape, &scope, &fields[index], heap, out)
                })
            })?;
        }
        let scope = Scope::new(spec, params, &fields);
        measures.iter().enumerate().filter(|_| !late.is_empty()).try_for_each(
            |(index, measures)| {
                self.within(step(index), |writer| {
                    writer.confirm(&def.fields[index].shape, &scope, &fields[index], measures)
                })
            },
        )
    }

    fn json_text(
        &mut self,
        ty: TypeId,
        text: &JsonText,
        mut fields: Vec<Value>,
        out: &mut Out,
    ) -> Written {
        let (spec, mut bytes) = (self.spec, Vec::new());
        let value = if spec[ty].is_alias { fields.remove(0) } else { Value::Record(fields) };
        json::write(&mut bytes, text.escape, &Typed { spec, ty: &spec[ty].ty, value: &value });
        let bytes = self.tampered(Piece::Json(ty), bytes);
        write::bytes(
            out,
            |out, size| {
                text.length.map_or(Ok(()), |int| self.int(int, Role::Length, size.into(), out))
            },
            bytes,
        )
    }

    fn word(&mut self, def: &TypeDef, int: Int, fields: &[Value], out: &mut Out) -> Written {
        let mut word = 0;
        for (field, value) in def.fields.iter().zip(fields) {
            let Shape::Bits(Bits { low, high }) = field.shape else { continue };
            self.within(Some(Step::field(&field.name)), |writer| {
                write::bits(writer.number(&field.ty, value) as u64, low, high)
                    .map(|bits| word |= bits)
            })?;
        }
        self.int(int, Role::Value, word.into(), out)
    }

    /// The integer that is stored for `value`.
    fn number(&self, ty: &Ty, value: &Value) -> i128 {
        match (ty, value) {
            (Ty::Enum(id), Value::Variant(index, _)) => {
                self.spec.enum_of(*id).variants[*index].number
            }
            (_, Value::Bool(flag)) => (*flag).into(),
            _ => value.int(),
        }
    }

    pub(super) fn shape(
        &mut self,
        shape: &Shape,
        scope: &Scope<'_>,
        value: &Value,
        heap: Option<&Heap>,
        out: &mut Out,
    ) -> Written {
        match (shape, value) {
            (Shape::Int(int), _) => self.int(*int, Role::Value, value.int(), out),
            (Shape::Float(int), Value::Float(bits, _)) => {
                self.int(*int, Role::Value, (*bits).into(), out)
            }
            (Shape::Bytes(length), _) => {
                self.framed(length, scope, out, |_, out| write::raw(out, value.bytes()))
            }
            (Shape::Text(length), _) => self.framed(length, scope, out, |writer, out| {
                writer.piece(Piece::Text, out, |_, out| write::raw(out, value.bytes()))
            }),
            (Shape::Magic(bytes, _), _) => {
                self.piece(Piece::Magic, out, |_, out| write::raw(out, bytes))
            }
            (Shape::Heap { .. }, _) => {
                heap.expect("a record that ends in a heap has opened it").finish(out)
            }
            (Shape::List(list), Value::List(items)) => self.list(list, scope, items, heap, out),
            (Shape::Named(used), _) => {
                self.named(used.ty, &scope.arguments(used), value, heap, out)
            }
            (Shape::Slice(slice), _) => self.slice(slice, scope, value, out),
            (Shape::Wrapped(wrapper, inner), _) => {
                self.wrapped(wrapper, inner, scope, value, heap, out)
            }
            _ => Err(rule::VALUE_SHAPE.refuses("the value is of another type")),
        }
    }

    pub(super) fn int(&mut self, int: Int, role: Role, value: i128, out: &mut Vec<u8>) -> Written {
        let start = out.len();
        int.write(out, value)?;
        if self.tamper.is_some() {
            let bytes = self.tampered(Piece::Int(int, role), out.split_off(start));
            out.extend(bytes);
        }
        Ok(())
    }

    fn list(
        &mut self,
        list: &List,
        scope: &Scope<'_>,
        items: &[Value],
        heap: Option<&Heap>,
        out: &mut Out,
    ) -> Written {
        if let ListKind::Counted(count) = &list.kind {
            self.amount(count, Role::Count, scope, items.len() as u64, out)?;
        }
        if let Some(Packing { method, settings }) = &list.packing {
            let settings: Vec<_> = settings.iter().map(|it| scope.amount(it)).collect();
            let numbers: Vec<_> = items.iter().map(|it| it.int() as u64).collect();
            return packing::write(out, write::unrecorded, *method, &settings, &numbers);
        }
        let args = list.item.used().map(|used| scope.arguments(used)).unwrap_or_default();
        let (mut gaps, mut numbers, is_heedless) = (Gaps::default(), 0.., self.is_heedless);
        let mut item = |writer: &mut Self, out: &mut Out, item: &Value| match (
            list.delta,
            writer.spec.plain(&list.item),
        ) {
            (Some(Delta::Item), Shape::Int(int)) => {
                writer.int(*int, Role::Value, gaps.to(item, &Ty::Int(int.width())).int(), out)
            }
            (Some(Delta::Field(at)), Shape::Named(used)) => {
                writer.record(used.ty, &args, item, Some((at, &mut gaps)), heap, out)
            }
            (_, Shape::Named(used)) => writer.named(used.ty, &args, item, heap, out),
            (_, shape) => writer.shape(shape, scope, item, heap, out),
        };
        let item = |out: &mut Out, value: &Value| {
            self.path.0.extend(numbers.next().map(Step::Item));
            let mut write = |out: &mut Out| item(self, out, value);
            let written = if is_heedless { write(out) } else { write::nonempty(out, write) };
            self.path.0.pop();
            written
        };
        match &list.kind {
            ListKind::Terminator(terminator) => {
                write::terminated_list(out, terminator, items, item)?;
                self.mark_terminator(terminator, out)
            }
            ListKind::Until(condition) if !is_heedless => {
                let holds = |item: &Value| scope.at_item(item).holds(condition).ok();
                write::list_to_last(out, (&condition.text, holds), items, item)
            }
            _ => write::list(out, write::unrecorded, items, item),
        }
    }
}
