//! The edits that give an expression a wanted value.

use segspec_language::interpret::{NoValue, Value};
use segspec_language::model::{
    Aggregate, Arithmetic, Column, Comparison, Expr, ExprKind, Function, Ty, Var,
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
            _ => self.assign(condition, &Value::Bool(wanted), &wanted.to_string()),
        }
    }

    pub fn compare(&self, comparison: Comparison, a: &Expr, b: &Expr, wanted: bool) -> Vec<Fix> {
        let mut fixes = Vec::new();
        for (side, other, is_left) in [(a, b, true), (b, a, false)] {
            let bound = slug(&other.text);
            let Some(other) = self.value(other) else {
                // It overflows or divides by zero. Small operands are the likeliest cure.
                let operands = other.inputs().into_iter().filter(|it| *it.ty.present() == Ty::Uint);
                fixes.extend(
                    operands
                        .flat_map(|it| [1, 0].map(|n| self.assign(it, &Value::Uint(n), "small")))
                        .flatten(),
                );
                continue;
            };
            let mut candidates = candidates(side.ty.present(), &other);
            // What a reader with 32 bits cannot tell from the value as it stands.
            if let (Some(Value::Uint(own)), Some(far)) =
                (self.value(side), candidates.iter_mut().find(|it| it.0 == "2-to-the-32-above"))
            {
                *far = ("with-bit-32", Value::Uint(own ^ 1 << 32));
            }
            for (way, candidate) in candidates {
                let ordering = candidate.compare(&other);
                if comparison.holds(if is_left { ordering } else { ordering.reverse() }) == wanted {
                    let is_relative = matches!(candidate, Value::Uint(_) | Value::Number(_))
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
                return self.invert(*operation, a, b, value.uint());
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

    fn invert(&self, operation: Arithmetic, a: &Expr, b: &Expr, result: u64) -> Vec<Fix> {
        let Some((x, y)) = self.value(a).zip(self.value(b)).map(|(x, y)| (x.uint(), y.uint()))
        else {
            return Vec::new();
        };
        let (left, right) = match operation {
            Arithmetic::Add => (result.checked_sub(y), result.checked_sub(x)),
            Arithmetic::Subtract => (result.checked_add(y), x.checked_sub(result)),
            Arithmetic::Multiply => (result.checked_div(y), result.checked_div(x)),
            Arithmetic::Divide | Arithmetic::CeilDiv => {
                (result.checked_mul(y), x.checked_div(result))
            }
            Arithmetic::Remainder => {
                (x.checked_rem(y).and_then(|rest| (x - rest).checked_add(result)), None)
            }
        };
        let sides = [(a, left), (b, right)].into_iter();
        sides
            .flat_map(|(side, value)| value.map(|it| self.edits(side, &Value::Uint(it))))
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
        let total: u128 = cells.iter().map(amount).sum();
        let longer = resized(self.subject.spec, &column.over.ty, &list, list.length() + 1)
            .filter(|_| total < wanted.into());
        let all = entries(longer.as_ref().unwrap_or(&list), &address);
        let fixes = all.iter().enumerate().filter_map(|(index, entry)| {
            let old = cells.get(index).map_or(0, amount);
            let new = u64::try_from((old + u128::from(wanted)).saturating_sub(total)).ok()?;
            let cell =
                if aggregate == Aggregate::Count { Value::Bool(new > 0) } else { Value::Uint(new) };
            let cell_address = column
                .field
                .map_or(entry.address.clone(), |field| entry.address.join(Slot::Field(field)));
            let growth = longer
                .clone()
                .filter(|_| index == cells.len())
                .map(|longer| (address.clone(), longer));
            (amount(&cell) != old).then(|| Fix {
                way: String::new(),
                edits: growth.into_iter().chain([(cell_address, cell)]).collect(),
            })
        });
        fixes.collect()
    }
}

/// Values of type `ty` on both sides of `other`, and equal to it.
fn candidates(ty: &Ty, other: &Value) -> Vec<(&'static str, Value)> {
    let float =
        if let Value::Number(number) = other { number.as_f64() } else { other.uint() as f64 };
    match (ty, other) {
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
        (_, Value::Number(_)) => candidates(ty, &Value::Uint(float as u64)),
        _ => {
            let neighbours = [("after", successor(other)), ("before", predecessor(other))];
            let neighbours = neighbours.into_iter().filter_map(|(way, it)| Some((way, it?)));
            let mut all = vec![("equal-to", other.clone())];
            for (way, value) in variations(other).into_iter().chain(neighbours) {
                if all.iter().all(|(_, known)| *known != value) {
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
