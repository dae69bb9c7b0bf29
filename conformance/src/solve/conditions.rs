//! The edits that give an expression a wanted value.

use std::cmp::Ordering;

use segspec_language::interpret::{NoValue, Value};
use segspec_language::model::{
    Aggregate, Arithmetic, Column, Comparison, Expr, ExprKind, Function, Spec, Ty, Var,
};
use segspec_runtime::json::Number;

use super::values::predecessor;
use super::walk::{Frame, entries};
use super::{Fix, Slot, resized, successor, variations};
use crate::subject::blank;

/// `text` as part of a vector's name.
fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

impl Frame<'_> {
    pub fn value(&self, expr: &Expr) -> Option<Value> {
        self.scope.eval(expr).ok().map(std::borrow::Cow::into_owned)
    }

    /// The edits that make `condition` come out as `wanted`, nearest to the boundary first.
    pub fn want(&self, condition: &Expr, wanted: bool) -> Vec<Fix> {
        let mut lookups = condition.descendants().into_iter().filter_map(|expr| match &expr.kind {
            ExprKind::Lookup(map, key) => Some((expr, &**map, &**key)),
            _ => None,
        });
        if wanted
            && let Some((_, map, key)) =
                lookups.clone().rfind(|(it, ..)| self.scope.eval(it) == Err(NoValue::Failed))
        {
            return self.supply_key(map, key);
        }
        let mut fixes = self.steer(condition, wanted);
        if !wanted && let Some((_, _, key)) = lookups.next() {
            let unknown = Value::Text("unknown".to_owned());
            fixes.extend(self.assign(key, &unknown, "unknown"));
        }
        fixes
    }

    fn steer(&self, condition: &Expr, wanted: bool) -> Vec<Fix> {
        match &condition.kind {
            ExprKind::Not(inner) => self.steer(inner, !wanted),
            ExprKind::And(a, b) | ExprKind::Or(a, b) => {
                // Either side can decide it, or else both must be brought round, one at a time.
                let either_decides = wanted == matches!(condition.kind, ExprKind::Or(..));
                let mut sides: Vec<&Expr> = vec![a, b];
                if !either_decides && sides.iter().any(|side| self.scope.holds(side) != Ok(wanted))
                {
                    sides.retain(|side| self.scope.holds(side) != Ok(wanted));
                }
                sides.into_iter().flat_map(|side| self.steer(side, wanted)).collect()
            }
            ExprKind::Compare(comparison, a, b) => self.compare(*comparison, a, b, wanted),
            ExprKind::Present(path) => {
                let value = if wanted {
                    blank(self.subject.spec, path.ty.present())
                } else {
                    Value::Absent
                };
                self.assign(path, &value, if wanted { "present" } else { "absent" })
            }
            _ if self.value(condition).is_none() => self.revive(condition),
            _ => self.assign(condition, &Value::Bool(wanted), &wanted.to_string()),
        }
    }

    pub fn compare(&self, comparison: Comparison, a: &Expr, b: &Expr, wanted: bool) -> Vec<Fix> {
        let mut fixes = Vec::new();
        for (side, other, is_left) in [(a, b, true), (b, a, false)] {
            let bound = slug(&other.text);
            let Some(other) = self.value(other) else {
                fixes.extend(self.revive(other));
                continue;
            };
            let mut candidates = candidates(self.subject.spec, side.ty.present(), &other);
            // What a reader with 32 bits cannot tell from the value as it stands.
            if let (Some(Value::Int(own)), Some(far)) =
                (self.value(side), candidates.iter_mut().find(|it| it.0 == "2-to-the-32-above"))
            {
                *far = ("with-bit-32", Value::Int(own ^ 1 << 32));
            }
            for (way, candidate) in candidates {
                let ordering = candidate.compare(&other);
                if comparison.holds(if is_left {
                    ordering
                } else {
                    ordering.map(Ordering::reverse)
                }) == wanted
                {
                    let is_relative =
                        matches!(candidate, Value::Int(_) | Value::Number(_) | Value::Float(..))
                            && way != "largest"
                            && way != "with-bit-32";
                    fixes.extend(self.assign(
                        side,
                        &candidate,
                        &if is_relative {
                            format!("{way}-{bound}")
                        } else {
                            way.trim_end_matches("-to").to_owned()
                        },
                    ));
                }
            }
        }
        // Every nearby value comes before any distant one.
        fixes.sort_by_key(Fix::is_distant);
        fixes
    }

    /// The edits that may give `expr` a value. If it overflows, small operands are the likeliest cure.
    pub fn revive(&self, expr: &Expr) -> Vec<Fix> {
        let operands = expr.inputs().into_iter().filter(|it| it.ty.width().is_some());
        let small =
            operands.flat_map(|it| [1, 0].map(|n| self.assign(it, &Value::Int(n), "small")));
        let parts = expr.descendants().into_iter().rev().filter(|it| self.value(it).is_none());
        let direct = parts.map(|part| match &part.kind {
            ExprKind::Element(list, index) => {
                let length = self
                    .scope
                    .amount(index)
                    .and_then(|it| usize::try_from(it).ok()?.checked_add(1));
                let longer = self
                    .value(list)
                    .zip(length)
                    .and_then(|(it, length)| resized(self.subject.spec, &list.ty, &it, length));
                longer.map(|it| self.assign(list, &it, "longer")).unwrap_or_default()
            }
            ExprKind::Arithmetic(Arithmetic::Subtract, ..) => {
                self.assign(part, &Value::Int(0), "zero")
            }
            _ if part.ty.is_optional() => {
                self.assign(part, &blank(self.subject.spec, part.ty.present()), "present")
            }
            _ => Vec::new(),
        });
        small.chain(direct).flatten().collect()
    }

    /// The edits that make `expr` evaluate to `value`. Their names end in `way`.
    pub fn assign(&self, expr: &Expr, value: &Value, way: &str) -> Vec<Fix> {
        let mut fixes = self.edits(expr, value);
        fixes.iter_mut().for_each(|fix| fix.way = format!("{}-{way}", slug(&expr.text)));
        fixes
    }

    fn edits(&self, expr: &Expr, value: &Value) -> Vec<Fix> {
        if let Some((caller, arg)) = self.argument(expr) {
            return caller.edits(arg, value);
        }
        let fix = match (&expr.kind, value) {
            (ExprKind::Var(Var::Key), Value::Text(key)) => self.rename_key(key),
            (
                ExprKind::Not(_)
                | ExprKind::And(..)
                | ExprKind::Or(..)
                | ExprKind::Compare(..)
                | ExprKind::Present(_),
                Value::Bool(wanted),
            ) => {
                return self.steer(expr, *wanted);
            }
            (ExprKind::Arithmetic(operation, a, b), _) => {
                return self.invert(*operation, a, b, value.int());
            }
            (ExprKind::Convert(inner), _) => return self.edits(inner, value),
            (ExprKind::Element(bytes, index), Value::Int(byte))
                if matches!(bytes.ty.present(), Ty::Bytes | Ty::Text) =>
            {
                let changed = self.value(bytes).and_then(|old| {
                    let mut new = old.bytes().to_vec();
                    *new.get_mut(usize::try_from(self.scope.amount(index)?).ok()?)? =
                        u8::try_from(*byte).ok()?;
                    Some(if let Value::Text(_) = old {
                        Value::Text(String::from_utf8(new).ok()?)
                    } else {
                        Value::Bytes(new)
                    })
                });
                return changed.map(|it| self.edits(bytes, &it)).unwrap_or_default();
            }
            (ExprKind::Aggregate(aggregate, column), _) => {
                return self.total(*aggregate, column, value.uint());
            }
            (ExprKind::Call(Function::Len, list), _) => {
                let length = usize::try_from(value.uint()).unwrap_or(usize::MAX);
                let list_value = self
                    .value(list)
                    .and_then(|it| resized(self.subject.spec, &list.ty, &it, length));
                return list_value.map(|it| self.edits(list, &it)).unwrap_or_default();
            }
            (ExprKind::Call(Function::BitLength, bits), _) => {
                let bytes =
                    self.value(bits).and_then(|it| with_bit_length(it.bytes(), value.uint()));
                return bytes.map(|it| self.edits(bits, &Value::Bytes(it))).unwrap_or_default();
            }
            _ => self.locate(expr).map(|address| Fix::new("", address, value.clone())),
        };
        fix.into_iter().collect()
    }

    fn rename_key(&self, new_key: &str) -> Option<Fix> {
        let (address, Slot::Key(old_key)) = self.item?.split()? else { return None };
        let Value::Map(mut entries) = address.get(self.case)?.clone() else { return None };
        let value = entries.remove(old_key)?;
        entries.insert(new_key.to_owned(), value);
        Some(Fix::new("", address, Value::Map(entries)))
    }

    /// The edits after which `map` has `key`.
    fn supply_key(&self, map: &Expr, key: &Expr) -> Vec<Fix> {
        let (Some(Value::Map(mut entries)), Some(Value::Text(wanted)), Ty::Map(item)) =
            (self.value(map), self.value(key), map.ty.present())
        else {
            return Vec::new();
        };
        let mut fixes: Vec<Fix> =
            entries.keys().flat_map(|known| self.edits(key, &Value::Text(known.clone()))).collect();
        entries.insert(wanted, blank(self.subject.spec, item));
        fixes.extend(self.edits(map, &Value::Map(entries)));
        fixes
    }

    fn invert(&self, operation: Arithmetic, a: &Expr, b: &Expr, result: i128) -> Vec<Fix> {
        let Some((x, y)) = self.value(a).zip(self.value(b)).map(|(x, y)| (x.int(), y.int())) else {
            return Vec::new();
        };
        let scale = u32::try_from(y).ok().and_then(|bits| 2_i128.checked_pow(bits));
        let (left, right) = match operation {
            Arithmetic::Add => (result.checked_sub(y), result.checked_sub(x)),
            Arithmetic::Subtract => (result.checked_add(y), x.checked_sub(result)),
            Arithmetic::Multiply => (result.checked_div(y), result.checked_div(x)),
            Arithmetic::Divide | Arithmetic::CeilDiv | Arithmetic::ExactDiv => {
                (result.checked_mul(y), x.checked_div(result))
            }
            Arithmetic::Remainder => {
                (x.checked_rem(y).and_then(|rest| (x - rest).checked_add(result)), None)
            }
            Arithmetic::Min | Arithmetic::Max | Arithmetic::Or => (Some(result), Some(result)),
            Arithmetic::And => (Some(x & !y | result), Some(y & !x | result)),
            Arithmetic::Xor => (Some(result ^ y), Some(result ^ x)),
            Arithmetic::ShiftLeft => (
                scale.map(|it| result / it),
                result.checked_div(x).and_then(i128::checked_ilog2).map(Into::into),
            ),
            Arithmetic::ShiftRight => (scale.and_then(|it| result.checked_mul(it)), None),
        };
        let fits =
            |side: &Expr, value: &i128| side.ty.width().is_some_and(|width| width.holds(*value));
        let sides = [(a, left), (b, right)].into_iter();
        sides
            .flat_map(|(side, value)| {
                value.filter(|it| fits(side, it)).map(|it| self.edits(side, &Value::Int(it)))
            })
            .flatten()
            .collect()
    }

    /// The edits of one cell that bring the total of `column` to `wanted`, or a step nearer.
    fn total(&self, aggregate: Aggregate, column: &Column, wanted: u64) -> Vec<Fix> {
        let (Some(address), Some(list), Ok(cells)) =
            (self.locate(&column.over), self.value(&column.over), self.scope.cells(column))
        else {
            return Vec::new();
        };
        let amount = |cell: &Value| {
            u128::from(if let Value::Bool(flag) = cell { u64::from(*flag) } else { cell.uint() })
        };
        let amounts = cells.iter().map(amount);
        let total = if aggregate == Aggregate::Max {
            amounts.max().unwrap_or_default()
        } else {
            amounts.sum()
        };
        let longer = resized(self.subject.spec, &column.over.ty, &list, list.length() + 1)
            .filter(|_| total < wanted.into());
        let all = entries(longer.as_ref().unwrap_or(&list), &address);
        let fixes = all.iter().enumerate().filter_map(|(index, entry)| {
            let old = cells.get(index).map_or(0, amount);
            let new = match aggregate {
                Aggregate::Max => Some(wanted).filter(|_| old == total)?,
                _ => u64::try_from((old + u128::from(wanted)).saturating_sub(total)).ok()?,
            };
            let amount_is_new = if aggregate == Aggregate::Count {
                (new > 0) != (old > 0)
            } else {
                u128::from(new) != old
            };
            let new_cells = match &column.test {
                Some((comparison, constant)) => {
                    let constant = self.value(constant)?;
                    let cells = candidates(self.subject.spec, &column.ty, &constant)
                        .into_iter()
                        .map(|(_, it)| it);
                    cells
                        .filter(|it| comparison.holds(it.compare(&constant)) == (new > 0))
                        .collect()
                }
                None if aggregate == Aggregate::Count => vec![Value::Bool(new > 0)],
                None => vec![Value::from(new)],
            };
            let cell_address = column
                .field
                .map_or(entry.address.clone(), |field| entry.address.join(Slot::Field(field)));
            let growth = longer
                .clone()
                .filter(|_| index == cells.len())
                .map(|longer| (address.clone(), longer));
            let fix = move |cell| Fix {
                way: String::new(),
                edits: growth.iter().cloned().chain([(cell_address.clone(), cell)]).collect(),
            };
            amount_is_new.then(|| new_cells.into_iter().map(fix))
        });
        fixes.flatten().collect()
    }
}

/// Values of type `ty` on both sides of `other`, and equal to it.
fn candidates(spec: &Spec, ty: &Ty, other: &Value) -> Vec<(&'static str, Value)> {
    let float = other.float();
    match (ty, other) {
        (Ty::Float(bits), _) => {
            let floats = [
                ("equal-to", float),
                ("one-above", float + 1.0),
                ("one-below", float - 1.0),
                ("nan-beside", f64::NAN),
            ];
            floats.map(|(way, it)| (way, Value::from_float(it, *bits))).into()
        }
        (Ty::Enum(id), _) => {
            let all =
                (0..spec.enum_of(*id).variants.len()).map(|index| Value::variant(spec, *id, index));
            all.map(|it| (if it == *other { "equal-to" } else { "other" }, it)).collect()
        }
        (Ty::Number, _) => {
            let floats = [
                ("equal-to", float),
                ("one-above", float + 1.0),
                ("one-below", float - 1.0),
                ("just-above", float.next_up()),
                ("just-below", float.next_down()),
            ];
            let spellings = floats
                .map(|(way, it)| (way, format!("{it:?}")))
                .into_iter()
                .chain([("integer-equal-to", format!("{float:.0}"))]);
            spellings
                .filter_map(|(way, it)| Some((way, Value::Number(it.parse::<Number>().ok()?))))
                .collect()
        }
        (_, Value::Number(_) | Value::Float(..)) => {
            candidates(spec, ty, &Value::Int(float as i128))
        }
        _ => {
            let neighbours = [("after", successor(other)), ("before", predecessor(other))];
            let neighbours = neighbours.into_iter().filter_map(|(way, it)| Some((way, it?)));
            let mut all = vec![("equal-to", other.clone())];
            for (way, value) in variations(other, ty).into_iter().chain(neighbours) {
                let fits = ty.width().is_none_or(|width| width.holds(value.int()));
                if fits && all.iter().all(|(_, known)| *known != value) {
                    all.push((way, value));
                }
            }
            all
        }
    }
}

/// `bits` with bit `length - 1` as the highest that is set, if it has room for that.
fn with_bit_length(bits: &[u8], length: u64) -> Option<Vec<u8>> {
    let length = usize::try_from(length).ok().filter(|&length| length <= bits.len() * 8)?;
    let mut bits = bits.to_vec();
    (length..bits.len() * 8).for_each(|bit| bits[bit / 8] &= !(1 << (bit % 8)));
    if let Some(top) = length.checked_sub(1) {
        bits[top / 8] |= 1 << (top % 8);
    }
    Some(bits)
}
