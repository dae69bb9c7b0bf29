//! Evaluates expressions.

use std::borrow::Cow;

use segspec_runtime::functions;

use super::{Typed, Value};
use crate::model::{
    Aggregate, Arithmetic, Column, Expr, ExprKind, Function, Part, Spec, Template, Use, Var,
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
}

type Evaluated<'v> = Result<Cow<'v, Value>, NoValue>;

impl<'v> Scope<'v> {
    /// The scope inside a type, with these `fields` read.
    pub fn new(spec: &'v Spec, params: &'v [Value], fields: &'v [Value]) -> Self {
        Self { spec, params, fields, item: None, item_fields: &[], key: None, files: &[] }
    }

    /// This scope, at an `item` of a list.
    pub fn at_item(self, item: &'v Value) -> Self {
        Self { item: Some(item), item_fields: item.fields(), ..self }
    }

    /// Whether all that `expr` reads is present, even where `and` or `or` would skip it.
    pub fn can_evaluate(&self, expr: &Expr) -> bool {
        expr.inputs().into_iter().all(|input| match &input.kind {
            ExprKind::File(name) => self.file(name).is_ok(),
            _ => self.eval(input).is_ok(),
        })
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
        cells.collect()
    }

    /// The value of `expr`, which is never [`Value::Absent`].
    pub fn eval(&self, expr: &Expr) -> Evaluated<'v> {
        let value = match &expr.kind {
            ExprKind::Var(var) => return present(self.var(*var)),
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
            ExprKind::Uint(value) => Value::Uint(*value),
            ExprKind::Bool(value) => Value::Bool(*value),
            ExprKind::Text(text) => Value::Text(text.clone()),
            ExprKind::File(name) => Value::Bytes(self.file(name)?.to_vec()),
            ExprKind::Present(value) => Value::Bool(self.eval(value).is_ok()),
            ExprKind::Not(operand) => Value::Bool(!self.holds(operand)?),
            ExprKind::And(a, b) => Value::Bool(self.holds(a)? && self.holds(b)?),
            ExprKind::Or(a, b) => Value::Bool(self.holds(a)? || self.holds(b)?),
            ExprKind::Compare(comparison, a, b) => {
                Value::Bool(comparison.holds(self.eval(a)?.compare(&*self.eval(b)?)))
            }
            ExprKind::Arithmetic(operation, a, b) => {
                let result = arithmetic(*operation, self.eval(a)?.uint(), self.eval(b)?.uint());
                Value::Uint(result.ok_or(NoValue::Failed)?)
            }
            ExprKind::Call(function, arg) => self.call(*function, arg)?,
            ExprKind::Aggregate(aggregate, column) => {
                let cells = self.cells(column)?.into_iter();
                Value::Uint(match aggregate {
                    Aggregate::Count => {
                        functions::count(cells.map(|cell| cell == Value::Bool(true)))
                    }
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

    fn var(&self, var: Var) -> Option<&'v Value> {
        match var {
            Var::Param(index) => self.params.get(index),
            Var::Field(index) => self.fields.get(index),
            Var::Item => self.item,
            Var::ItemField(index) => self.item_fields.get(index),
            Var::Key => self.key,
        }
    }

    fn file(&self, name: &Template) -> Result<&'v [u8], NoValue> {
        let name = self.name(name).ok_or(NoValue::Absent)?;
        let file = self.files.iter().find(|(known, _)| *known == name);
        file.map(|&(_, contents)| contents).ok_or(NoValue::Absent)
    }

    fn call(&self, function: Function, arg: &Expr) -> Result<Value, NoValue> {
        let value = self.eval(arg)?;
        Ok(match function {
            Function::Len => Value::Uint(value.length() as u64),
            Function::Sha256 => Value::Text(functions::sha256(value.bytes())),
            Function::BitLength => Value::Uint(functions::bit_length(value.bytes())),
            Function::AsciiJson => Value::Bytes(functions::ascii_json(&Typed {
                spec: self.spec,
                ty: &arg.ty,
                value: &value,
            })),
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

fn arithmetic(operation: Arithmetic, a: u64, b: u64) -> Option<u64> {
    match operation {
        Arithmetic::Add => a.checked_add(b),
        Arithmetic::Subtract => a.checked_sub(b),
        Arithmetic::Multiply => a.checked_mul(b),
        Arithmetic::Divide => a.checked_div(b),
        Arithmetic::Remainder => a.checked_rem(b),
        Arithmetic::CeilDiv => functions::ceil_div(a, b),
    }
}
