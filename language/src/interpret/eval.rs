//! Evaluates expressions.

use std::borrow::Cow;

use segspec_runtime::{checksums, functions, read};

use super::{Typed, Value};
use crate::model::{
    Aggregate, Arithmetic, Column, Expr, ExprKind, Function, Part, Spec, Template, Ty, Use, Var,
};

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoValue {
    /// It reads an absent value. A rule is then skipped.
    Absent,
    /// It overflows, divides by zero or looks up a missing key. A rule is then broken.
    Failed,
}

/// What the names in an expression stand for.
#[derive(Clone, Copy, Debug)]
pub struct Scope<'v> {
    /// The spec.
    pub spec: &'v Spec,
    /// The type's parameters. Any beyond these are absent.
    pub params: &'v [Value],
    /// The fields that have been read.
    pub fields: &'v [Value],
    /// The current item.
    pub item: Option<&'v Value>,
    /// The fields of the current item that have been read.
    pub item_fields: &'v [Value],
    /// The current item's key.
    pub key: Option<&'v Value>,
    /// The files that `file()` can read, by name.
    pub files: &'v [(String, &'v [u8])],
    /// The current item's number.
    pub index: Option<usize>,
    /// The rest of the input at the start of each field that has been read, and after the last.
    pub starts: &'v [&'v [u8]],
    /// The size and the offset that a writer has measured for each field.
    pub measures: &'v [Measures],
}

/// What a writer has measured for a field.
#[derive(Clone, Copy, Debug, Default)]
#[allow(missing_docs)]
pub struct Measures {
    pub size: Option<u64>,
    pub offset: Option<u64>,
}

type Evaluated<'v> = Result<Cow<'v, Value>, NoValue>;

impl<'v> Scope<'v> {
    /// The scope inside a type, with these `fields` read.
    pub fn new(spec: &'v Spec, params: &'v [Value], fields: &'v [Value]) -> Self {
        Self {
            spec,
            params,
            fields,
            item: None,
            item_fields: &[],
            key: None,
            files: &[],
            index: None,
            starts: &[],
            measures: &[],
        }
    }

    /// This scope, at an `item` of a list.
    pub fn at_item(self, item: &'v Value) -> Self {
        Self { item: Some(item), item_fields: item.fields(), ..self }
    }

    /// Whether all that `expr` reads is present, even where `and` or `or` would skip it.
    pub fn can_evaluate(&self, expr: &Expr) -> bool {
        use ExprKind::*;
        match &expr.kind {
            File(_) | Stored(_) => self.bytes(expr).is_ok(),
            Var(_) | Member { .. } if expr.root().is_some() => self.eval(expr).is_ok(),
            Member { record: only, .. } | Convert(only) | Not(only) | Call(_, only) => {
                self.can_evaluate(only)
            }
            Lookup(a, b)
            | Element(a, b)
            | And(a, b)
            | Or(a, b)
            | Compare(_, a, b)
            | Arithmetic(_, a, b) => self.can_evaluate(a) && self.can_evaluate(b),
            Aggregate(_, column) => self.can_evaluate(&column.over),
            Var(_) | Present(_) | Int(_) | Bool(_) | Text(_) | Bytes(_) | Variant(_) => true,
        }
    }

    /// What a writer sets a field to. As with its rule, that takes all that `formula` reads.
    pub fn derived(&self, formula: &Expr) -> Option<Value> {
        self.can_evaluate(formula).then(|| self.eval(formula).ok())?.map(Cow::into_owned)
    }

    /// The arguments of `used`. One that has no value is absent.
    pub fn arguments(&self, used: &Use) -> Vec<Value> {
        used.args
            .iter()
            .map(|arg| self.eval(arg).map(Cow::into_owned).unwrap_or_default())
            .collect()
    }

    /// The name that `template` gives, unless it reads an absent value.
    pub fn name(&self, template: &Template) -> Option<String> {
        let parts = template.parts.iter().map(|part| match part {
            Part::Text(text) => Some(text.clone()),
            Part::Number { value, digits } => {
                Some(format!("{:0digits$}", self.eval(value).ok()?.uint()))
            }
        });
        parts.collect()
    }

    /// The cells of `column`.
    pub fn cells(&self, column: &Column) -> Result<Vec<Value>, NoValue> {
        let over = self.eval(&column.over)?;
        let cells = over.items().into_iter().map(|item| match column.field {
            Some(index) => item.fields().get(index).cloned().ok_or(NoValue::Absent),
            None => Ok(item.clone()),
        });
        let Some((comparison, constant)) = &column.test else { return cells.collect() };
        let constant = self.eval(constant)?;
        cells.map(|cell| Ok(Value::Bool(comparison.holds(cell?.compare(&constant))))).collect()
    }

    /// The value of `expr`, which is never [`Value::Absent`].
    pub fn eval(&self, expr: &Expr) -> Evaluated<'v> {
        let value = match &expr.kind {
            ExprKind::Var(var) => return self.var(*var),
            ExprKind::Member { record, index, .. } => {
                return part_of(self.eval(record)?, |record| present(record.fields().get(*index)));
            }
            ExprKind::Lookup(map, key) => {
                let (map, key) = (self.eval(map)?, self.eval(key)?);
                return part_of(map, |map| match (map, &*key) {
                    (Value::Map(map), Value::Text(key)) => {
                        map.get(key).map(Cow::Borrowed).ok_or(NoValue::Failed)
                    }
                    _ => Err(NoValue::Failed),
                });
            }
            ExprKind::Element(list, index) => {
                let (list, index) = (self.eval(list)?, self.eval(index)?.uint());
                let element = match &*list {
                    Value::List(items) => functions::at(items, index).cloned(),
                    bytes => {
                        functions::at(bytes.bytes(), index).map(|&byte| Value::Int(byte.into()))
                    }
                };
                element.ok_or(NoValue::Failed)?
            }
            ExprKind::Int(value) => Value::Int(*value),
            ExprKind::Bytes(bytes) => Value::Bytes(bytes.clone()),
            ExprKind::Variant(index) => match expr.ty {
                Ty::Enum(id) => Value::variant(self.spec, id, *index),
                _ => unreachable!("only an enum has variants"),
            },
            ExprKind::Convert(operand) => within(&expr.ty, Some(self.eval(operand)?.int()))?,
            ExprKind::Bool(value) => Value::Bool(*value),
            ExprKind::Text(text) => Value::Text(text.clone()),
            ExprKind::File(_) | ExprKind::Stored(_) => Value::Bytes(self.bytes(expr)?.into_owned()),
            ExprKind::Present(value) => Value::Bool(self.eval(value).is_ok()),
            ExprKind::Not(operand) => Value::Bool(!self.holds(operand)?),
            ExprKind::And(a, b) => Value::Bool(self.holds(a)? && self.holds(b)?),
            ExprKind::Or(a, b) => Value::Bool(self.holds(a)? || self.holds(b)?),
            ExprKind::Compare(comparison, a, b) => {
                Value::Bool(comparison.holds(self.eval(a)?.compare(&*self.eval(b)?)))
            }
            ExprKind::Arithmetic(operation, a, b) => {
                within(&expr.ty, arithmetic(*operation, self.eval(a)?.int(), self.eval(b)?.int()))?
            }
            ExprKind::Call(function, arg) => self.call(*function, arg, &expr.ty)?,
            ExprKind::Aggregate(aggregate, column) => {
                let cells = self.cells(column)?.into_iter();
                Value::from(match aggregate {
                    Aggregate::Count => {
                        functions::count(cells.map(|cell| cell == Value::Bool(true)))
                    }
                    Aggregate::Max => functions::max(cells.map(|cell| cell.uint())),
                    Aggregate::Sum => {
                        functions::sum(cells.map(|cell| cell.uint())).ok_or(NoValue::Failed)?
                    }
                })
            }
        };
        Ok(Cow::Owned(value))
    }

    /// Whether `condition` is true.
    pub fn holds(&self, condition: &Expr) -> Result<bool, NoValue> {
        Ok(*self.eval(condition)? == Value::Bool(true))
    }

    /// The value of `expr`, if it is an integer that has one.
    pub fn amount(&self, expr: &Expr) -> Option<u64> {
        self.eval(expr).ok().map(|value| value.uint())
    }

    fn var(&self, var: Var) -> Evaluated<'v> {
        let number = match var {
            Var::Param(index) => return present(self.params.get(index)),
            Var::Field(index) => return present(self.fields.get(index)),
            Var::Item => return present(self.item),
            Var::ItemField(index) => return present(self.item_fields.get(index)),
            Var::Key => return present(self.key),
            Var::Index => self.index.map(|index| index as u64),
            Var::Size(field) => self.measures.get(field).and_then(|it| it.size),
            Var::Offset(field) => self.measures.get(field).and_then(|it| it.offset),
        };
        number.map(|it| Cow::Owned(it.into())).ok_or(NoValue::Absent)
    }

    /// The bytes that `expr` gives. Those of a file or of stored fields are not copied.
    fn bytes(&self, expr: &Expr) -> Result<Cow<'v, [u8]>, NoValue> {
        Ok(match &expr.kind {
            ExprKind::File(name) => self.file(name)?.into(),
            ExprKind::Stored(fields) => {
                let end = self.starts.get(fields.end).ok_or(NoValue::Absent)?;
                read::between(self.starts[fields.start], end).into()
            }
            _ => match self.eval(expr)? {
                Cow::Borrowed(value) => value.bytes().into(),
                Cow::Owned(value) => value.bytes().to_vec().into(),
            },
        })
    }

    fn file(&self, name: &Template) -> Result<&'v [u8], NoValue> {
        let name = self.name(name).ok_or(NoValue::Absent)?;
        let file = self.files.iter().find(|(known, _)| *known == name);
        file.map(|&(_, contents)| contents).ok_or(NoValue::Absent)
    }

    fn call(&self, function: Function, arg: &Expr, gives: &Ty) -> Result<Value, NoValue> {
        let digest = |raw: Vec<u8>| {
            if *gives == Ty::Text { Value::Text(functions::hex(&raw)) } else { Value::Bytes(raw) }
        };
        Ok(match function {
            Function::Len if arg.root().is_some() || *arg.ty.present() != Ty::Bytes => {
                Value::from(self.eval(arg)?.length() as u64)
            }
            Function::Len => Value::from(self.bytes(arg)?.len() as u64),
            Function::Sha256 => digest(checksums::sha256(&self.bytes(arg)?)),
            Function::Sha1 => digest(checksums::sha1(&self.bytes(arg)?)),
            Function::Crc32 => Value::Int(checksums::crc32(&self.bytes(arg)?).into()),
            Function::Crc32c => Value::Int(checksums::crc32c(&self.bytes(arg)?).into()),
            Function::Adler32 => Value::Int(checksums::adler32(&self.bytes(arg)?).into()),
            Function::BitLength => Value::from(functions::bit_length(&self.bytes(arg)?)),
            Function::AsciiJson => {
                let typed = Typed { spec: self.spec, ty: &arg.ty, value: &*self.eval(arg)? };
                Value::Bytes(functions::ascii_json(&typed))
            }
        })
    }
}

fn present(value: Option<&Value>) -> Evaluated<'_> {
    value.filter(|value| **value != Value::Absent).map(Cow::Borrowed).ok_or(NoValue::Absent)
}

fn part_of<'v>(whole: Cow<'v, Value>, part: impl Fn(&Value) -> Evaluated<'_>) -> Evaluated<'v> {
    match whole {
        Cow::Borrowed(whole) => part(whole),
        Cow::Owned(whole) => Ok(Cow::Owned(part(&whole)?.into_owned())),
    }
}

/// `number`, if it has a value of type `ty`.
fn within(ty: &Ty, number: Option<i128>) -> Result<Value, NoValue> {
    let fits = |number: &i128| ty.width().is_some_and(|width| width.holds(*number));
    number.filter(fits).map(Value::Int).ok_or(NoValue::Failed)
}

fn arithmetic(operation: Arithmetic, a: i128, b: i128) -> Option<i128> {
    let unsigned =
        |operation: fn(u64, u64) -> Option<u64>| operation(a as u64, b as u64).map(Into::into);
    match operation {
        Arithmetic::Add => a.checked_add(b),
        Arithmetic::Subtract => a.checked_sub(b),
        Arithmetic::Multiply => a.checked_mul(b),
        Arithmetic::Divide => a.checked_div(b),
        Arithmetic::Remainder => a.checked_rem(b),
        Arithmetic::Min => Some(a.min(b)),
        Arithmetic::Max => Some(a.max(b)),
        Arithmetic::And => Some(a & b),
        Arithmetic::Or => Some(a | b),
        Arithmetic::Xor => Some(a ^ b),
        Arithmetic::CeilDiv => unsigned(functions::ceil_div),
        Arithmetic::ExactDiv => unsigned(functions::exact_div),
        Arithmetic::ShiftLeft => unsigned(functions::shift_left),
        Arithmetic::ShiftRight => unsigned(|a, b| Some(functions::shift_right(a, b))),
    }
}
