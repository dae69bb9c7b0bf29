//! Where a value disagrees with what its layout says of it, and the edits that would mend that.

use segspec_language::interpret::{Role, Value, Writer};
use segspec_language::model::{Expr, List, ListKind, Packing, Shape, Switch, TypeDef, Wrapper};
use segspec_runtime::packing::Layout;

use super::values::{next_key, stretched};
use super::walk::{Entry, Frame, entries};
use super::{Address, Fix, Slot, resized, variations};
use crate::subject::{blank, blank_case};

/// How many of the parts of a value are tried, to change its bytes.
const MOST_PARTS: usize = 6;

impl Frame<'_> {
    /// The fixes, if `value` has another length than `shape` says, or should not be there at all.
    pub(super) fn mismatch(
        &self,
        shape: &Shape,
        value: &Value,
        address: &Address,
    ) -> Option<Vec<Fix>> {
        let (spec, ty) = (self.subject.spec, || address.ty(self.subject));
        let set = |value| Fix::new("", address.clone(), value);
        match (shape, shape.formula()) {
            (Shape::Wrapped(wrapper, _), Some(condition))
                if matches!(**wrapper, Wrapper::If(_)) =>
            {
                let is_there = *value != Value::Absent;
                (self.scope.holds(condition) != Ok(is_there)).then(|| {
                    let other = if is_there { Value::Absent } else { blank(spec, ty().present()) };
                    [vec![set(other)], self.want(condition, is_there)].concat()
                })
            }
            (Shape::List(list), _) if matches!(list.kind, ListKind::Until(_)) => (value.length()
                == 0)
                .then(|| Vec::from_iter(resized(spec, ty(), value, 1).map(set))),
            (Shape::Bytes(_) | Shape::Text(_) | Shape::List(_), Some(formula)) => self
                .other_amount(formula, value.length(), |wanted| {
                    let resize = if formula.constant().is_some() { stretched } else { resized };
                    Vec::from_iter(resize(spec, ty(), value, wanted).map(set))
                })
                .or_else(|| self.unpackable(shape.packing()?, value, address)),
            (Shape::List(list), None) => self.unpackable(list.packing.as_ref()?, value, address),
            (Shape::Bytes(_) | Shape::Text(_), None) => self.misfit(shape, value, address),
            (_, Some(formula)) if self.value(formula).is_none() => Some(self.revive(formula)),
            _ => None,
        }
    }

    /// The fixes, if the settings of `packing` cannot work, or the numbers of `value` do not fit.
    fn unpackable(&self, packing: &Packing, value: &Value, address: &Address) -> Option<Vec<Fix>> {
        let settings: Vec<_> = packing.settings.iter().map(|it| self.scope.amount(it)).collect();
        let (count, set) = (value.length(), |value| Fix::new("", address.clone(), value));
        let Some(layout) = Layout::new(packing.method, &settings, count as u64) else {
            let usual = packing.settings.iter().zip([8, 32, 8, 16]);
            let usual = usual.flat_map(|(expr, it)| self.assign(expr, &Value::Int(it), ""));
            let (spec, ty) = (self.subject.spec, address.ty(self.subject));
            let whole_words = resized(spec, ty, value, count.next_multiple_of(64));
            return Some(usual.chain(whole_words.map(set)).collect());
        };
        let Value::List(numbers) = value else { return None };
        let cut = numbers.iter().map(|it| Value::from(it.int() as u64 & layout.largest()));
        Some(Value::List(cut.collect())).filter(|cut| cut != value).map(|cut| vec![set(cut)])
    }

    /// The fixes, if the bytes of `value` do not go with the size or terminator of `shape`.
    pub(super) fn misfit(
        &self,
        shape: &Shape,
        value: &Value,
        address: &Address,
    ) -> Option<Vec<Fix>> {
        if shape.terminator().is_some() {
            return self.bytes_of(shape, value).is_none().then(|| self.nudges(value, address));
        }
        let formula = shape.amount().filter(|(_, role)| *role == Role::Length)?.0.formula()?;
        let size = self.bytes_of(shape.inner()?, value)?.len();
        self.other_amount(formula, size, |wanted| {
            let resized = parts(value, address).into_iter().filter_map(|(address, part)| {
                let length = part.length().checked_add(wanted)?.checked_sub(size)?;
                let part = resized(self.subject.spec, address.ty(self.subject), part, length)?;
                Some(Fix::new("", address, part))
            });
            resized.take(MOST_PARTS).collect()
        })
    }

    /// The fixes, unless `formula` gives what is `found`. `resize` has those that bring that round.
    fn other_amount(
        &self,
        formula: &Expr,
        found: usize,
        resize: impl Fn(usize) -> Vec<Fix>,
    ) -> Option<Vec<Fix>> {
        let (wanted, found) = (self.scope.amount(formula), found as u64);
        (wanted != Some(found)).then(|| {
            let rest = match wanted {
                Some(wanted) => usize::try_from(wanted).map(resize).unwrap_or_default(),
                None => self.revive(formula),
            };
            [self.assign(formula, &found.into(), ""), rest].concat()
        })
    }

    /// The fixes, if a reader would end the list at the item at `index` when it should not, or not
    /// end it when it should.
    pub(super) fn stray_item(
        &self,
        list: &List,
        all: &[Entry<'_>],
        index: usize,
        address: &Address,
    ) -> Option<Vec<Fix>> {
        let (entry, spec, is_last) = (&all[index], self.subject.spec, index + 1 == all.len());
        let with_length = |length| {
            let items = resized(spec, address.ty(self.subject), address.get(self.case)?, length)?;
            Some(Fix::new("", address.clone(), items))
        };
        if let ListKind::Until(condition) = &list.kind
            && self.at(entry).scope.holds(condition) != Ok(is_last)
        {
            let mut fixes = self.at(entry).want(condition, is_last);
            fixes.extend(with_length(if is_last { all.len() + 1 } else { index + 1 }));
            return Some(fixes);
        }
        let terminator =
            if let ListKind::Terminator(bytes) = &list.kind { Some(bytes) } else { None };
        let bytes = (terminator.is_some() || spec.may_have_empty_items(list))
            .then(|| self.bytes_of(&list.item, entry.value))??;
        let is_stray = bytes.is_empty()
            || terminator.is_some_and(|it| [&bytes[..], it].concat().starts_with(it));
        let lengthen = spec.layout_of(&list.item).into_iter().filter(|it| it.ty.width().is_some());
        is_stray.then(|| {
            let lengthen = lengthen.flat_map(|it| self.assign(it, &Value::Int(1), ""));
            self.nudges(entry.value, &entry.address)
                .into_iter()
                .chain(lengthen)
                .chain(with_length(index))
                .collect()
        })
    }

    /// The fixes, if `switch` selects another case of `def` than that at `index`.
    pub(super) fn wrong_case(
        &self,
        def: &TypeDef,
        switch: &Switch,
        index: usize,
        address: &Address,
    ) -> Option<Vec<Fix>> {
        let formula = switch.on.formula()?;
        let Some(selector) = self.value(formula) else { return Some(self.revive(formula)) };
        let selected = switch.case_for(&selector);
        (selected != Some(index)).then(|| {
            let other = selected
                .map(|it| Fix::new("", address.clone(), blank_case(self.subject.spec, def, it)));
            let mut selectors = switch.selectors[index].clone();
            selectors.extend(if selectors.is_empty() {
                self.unselected(switch, formula)
            } else {
                Vec::new()
            });
            // Keeping the case comes first, or a text that selects it would never be hit on.
            selectors.iter().flat_map(|it| self.assign(formula, it, "")).chain(other).collect()
        })
    }

    /// A few values of `formula` that no case of `switch` names.
    pub fn unselected(&self, switch: &Switch, formula: &Expr) -> Vec<Value> {
        let named = switch.selectors.concat();
        let near = named.iter().flat_map(|it| variations(it, &formula.ty)).map(|(_, it)| it);
        let is_named = |value: &Value| {
            named.iter().any(|it| {
                it == value
                    || matches!((it, value), (Value::Variant(a, _), Value::Variant(b, _)) if a == b)
            })
        };
        near.filter(|it| !is_named(it)).take(MOST_PARTS).collect()
    }

    fn bytes_of(&self, shape: &Shape, value: &Value) -> Option<Vec<u8>> {
        Writer::new(self.subject.spec).bytes_of(shape, &self.scope, value)
    }

    /// Small edits that change the first bytes of `value`.
    fn nudges(&self, value: &Value, address: &Address) -> Vec<Fix> {
        let nudges = parts(value, address).into_iter().flat_map(|(address, part)| {
            let others = match part {
                Value::Bytes(bytes) => {
                    [0x61, 0x62].map(|it| Some(Value::Bytes(vec![it; bytes.len().max(1)])))
                }
                Value::Text(_) => ["a", "b"].map(|it| Some(Value::Text(it.to_owned()))),
                Value::Float(_, bits) => [Some(Value::from_float(1.1, *bits)), None],
                Value::List(_) => [
                    resized(self.subject.spec, address.ty(self.subject), part, part.length() + 1),
                    None,
                ],
                _ => [next_key(part), None],
            };
            others.into_iter().flatten().map(move |it| Fix::new("", address.clone(), it))
        });
        nudges.take(MOST_PARTS).collect()
    }
}

/// `value`, and the first few of the values in it, in the order in which they are stored.
fn parts<'v>(value: &'v Value, address: &Address) -> Vec<(Address, &'v Value)> {
    let (mut found, mut pending) = (Vec::new(), vec![(address.clone(), value)]);
    while let Some((address, value)) = pending.pop().filter(|_| found.len() < 8 * MOST_PARTS) {
        let field = |(index, it)| (address.join(Slot::Field(index)), it);
        match value {
            Value::Case(index, contents) => pending.push(field((*index, &**contents))),
            Value::Record(fields) => pending.extend(fields.iter().enumerate().rev().map(field)),
            _ => pending.extend(
                entries(value, &address).into_iter().take(1).map(|it| (it.address, it.value)),
            ),
        }
        found.push((address, value));
    }
    found
}
