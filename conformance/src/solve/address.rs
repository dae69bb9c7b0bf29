//! Where a value lies in a case.

use segspec_language::interpret::Value;
use segspec_language::model::Ty;
use segspec_runtime::{Path, Step};

use crate::{Case, Subject};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Slot {
    /// A parameter of the subject. It comes first, if at all.
    Param(usize),
    Field(usize),
    Item(usize),
    Key(String),
}

/// The way from the case's value, or from one of its parameters, to a part.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Address(Vec<Slot>);

impl Address {
    pub fn join(&self, slot: Slot) -> Self {
        Self(self.0.iter().cloned().chain([slot]).collect())
    }

    /// The whole that this is a part of, and the part's slot in it.
    pub fn split(&self) -> Option<(Self, &Slot)> {
        self.0.split_last().map(|(last, rest)| (Self(rest.to_vec()), last))
    }

    /// Makes this lead through `to` if it leads through `from`.
    pub fn rebase(&mut self, from: &Self, to: &Self) {
        if let Some(rest) = self.0.strip_prefix(&from.0[..]) {
            self.0 = [&to.0, rest].concat();
        }
    }

    /// The items of lists and maps that this is or lies in, from the innermost.
    pub fn enclosing_items(&self) -> impl Iterator<Item = Self> {
        let ends = (1..=self.0.len())
            .rev()
            .filter(|&end| matches!(self.0[end - 1], Slot::Item(_) | Slot::Key(_)));
        ends.map(|end| Self(self.0[..end].to_vec()))
    }

    pub fn get<'c>(&self, case: &'c Case) -> Option<&'c Value> {
        self.0.iter().try_fold(&case.value, |value, slot| match (slot, value) {
            (Slot::Param(index), _) => case.params.get(*index),
            (Slot::Field(index), Value::Record(parts))
            | (Slot::Item(index), Value::List(parts)) => parts.get(*index),
            (Slot::Key(key), Value::Map(entries)) => entries.get(key),
            (Slot::Field(index), Value::Case(case, value)) if index == case => Some(&**value),
            _ => None,
        })
    }

    pub fn get_mut<'c>(&self, case: &'c mut Case) -> Option<&'c mut Value> {
        let (root, slots) = match &self.0[..] {
            [Slot::Param(index), rest @ ..] => (case.params.get_mut(*index)?, rest),
            slots => (&mut case.value, slots),
        };
        slots.iter().try_fold(root, |value, slot| match (slot, value) {
            (Slot::Field(index), Value::Record(parts))
            | (Slot::Item(index), Value::List(parts)) => parts.get_mut(*index),
            (Slot::Key(key), Value::Map(entries)) => entries.get_mut(key),
            (Slot::Field(index), Value::Case(case, value)) if index == case => Some(&mut **value),
            _ => None,
        })
    }

    /// Puts `value` here, if there is such a place and its type has such a value.
    pub fn set(&self, subject: Subject<'_>, case: &mut Case, value: Value) -> Option<()> {
        let place = self.get_mut(case)?;
        *place = match (self.ty(subject).present(), value) {
            (Ty::Int(width), Value::Int(number)) if !width.holds(number) => return None,
            (Ty::Enum(id), Value::Variant(index, _)) => (index
                < subject.spec.enum_of(*id).variants.len())
            .then(|| Value::variant(subject.spec, *id, index))?,
            (_, value) => value,
        };
        Some(())
    }

    pub fn depth(&self) -> usize {
        self.0.len()
    }

    pub fn ty<'s>(&self, subject: Subject<'s>) -> &'s Ty {
        self.0.iter().fold(&subject.def().ty, |ty, slot| step(subject, ty, slot).0)
    }

    /// The same way, as findings spell it.
    pub fn path(&self, subject: Subject<'_>) -> Path {
        let steps = self.0.iter().scan(&subject.def().ty, |ty, slot| {
            let (inner, step) = step(subject, ty, slot);
            *ty = inner;
            Some(step)
        });
        steps.collect()
    }
}

fn step<'s>(subject: Subject<'s>, ty: &'s Ty, slot: &Slot) -> (&'s Ty, Step) {
    match (slot, ty.present()) {
        (Slot::Param(index), _) => {
            let param = &subject.def().params[*index];
            (&param.ty, Step::field(&param.name))
        }
        (Slot::Field(index), Ty::Record(id)) => {
            let field = &subject.spec[*id].fields[*index];
            (&field.ty, Step::field(&field.name))
        }
        (Slot::Item(index), Ty::List(item)) => (item, Step::Item(*index)),
        (Slot::Key(key), Ty::Map(item)) => (item, Step::field(key)),
        _ => unreachable!("an address follows the types"),
    }
}
