//! For each kind of check: whether it holds, how to mend it, and how to break it.

use segspec_language::interpret::Value;
use segspec_language::model::{CheckKind, Column, Comparison, Expr, Ty};

use super::values::{next_key, predecessor};
use super::walk::{Entry, Firing, entries};
use super::{Address, Fix, Slot, variations};
use crate::subject::blank;

/// Beyond this many items, mending them one by one takes too long.
const LONG_LIST: usize = 16;

impl Firing<'_> {
    /// Whether the check holds. What a writer will see to always does.
    pub fn holds(&self) -> bool {
        let scope = &self.frame.scope;
        if !self.check.exprs().into_iter().all(|expr| scope.can_evaluate(expr)) {
            return true;
        }
        match &self.check.kind {
            CheckKind::Require(condition) => scope.holds(condition) == Ok(true),
            CheckKind::Computed { target, formula } => scope.eval(target) == scope.eval(formula),
            CheckKind::Order { keys, strict } => match self.so_far {
                [.., previous, this] => {
                    let ordering = self.key(keys, previous).cmp(&self.key(keys, this));
                    ordering.is_lt() || ordering.is_eq() && !strict
                }
                _ => true,
            },
            CheckKind::Unique(keys) => self.so_far.split_last().is_none_or(|(this, earlier)| {
                let key = self.key(keys, this);
                earlier.iter().all(|other| self.key(keys, other) != key)
            }),
            CheckKind::Refers { key, to } => self
                .frame
                .value(key)
                .zip(scope.cells(to).ok())
                .is_none_or(|(key, cells)| cells.contains(&key)),
            CheckKind::Tiles { .. } => true,
        }
    }

    /// The edits that could make a failing check hold. With a `taste` of 0, the mildest is first.
    pub fn repairs(&self, taste: usize) -> Vec<Fix> {
        let mut fixes = match &self.check.kind {
            CheckKind::Order { keys, strict } => {
                let levelled = self.levelled(keys).filter(|_| !strict);
                levelled.into_iter().chain(self.sorted(keys)).chain(self.renumbered(keys)).collect()
            }
            CheckKind::Unique(keys) => self.renumbered(keys),
            CheckKind::Refers { key, to } => self.referring(key, to),
            _ => {
                let mut ways = self.ways(true);
                let near = ways.iter().filter(|fix| !fix.is_distant()).count();
                ways[..near].rotate_left(taste % near.max(1));
                [self.making_room(), ways].concat()
            }
        };
        fixes.extend(self.address().enclosing_items().filter_map(|item| self.without(&item)));
        fixes
    }

    /// The edits that would make the check just hold, or just fail.
    pub fn ways(&self, to_hold: bool) -> Vec<Fix> {
        let frame = &self.frame;
        match (&self.check.kind, self.so_far) {
            (CheckKind::Require(condition), _) => frame.want(condition, to_hold),
            (CheckKind::Computed { target, formula }, _) if to_hold => {
                frame.compare(Comparison::Equal, target, formula, true)
            }
            (
                CheckKind::Computed { target: varied, .. } | CheckKind::Refers { key: varied, .. },
                _,
            ) if !to_hold => {
                let variations =
                    frame.value(varied).map(|it| variations(&it, &varied.ty)).unwrap_or_default();
                variations
                    .iter()
                    .flat_map(|(way, value)| frame.assign(varied, value, way))
                    .chain(self.without_referents())
                    .collect()
            }
            (CheckKind::Order { keys, .. } | CheckKind::Unique(keys), [.., previous, this])
                if !to_hold =>
            {
                let duplicate = self.with_key(keys, this, &self.key(keys, previous));
                let swap =
                    duplicate.clone().zip(self.with_key(keys, previous, &self.key(keys, this)));
                let swap = swap.map(|(a, b)| Fix {
                    way: "swap".to_owned(),
                    edits: [a.edits, b.edits].concat(),
                });
                duplicate.into_iter().chain(swap).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The edits that supply the absent values which the check reads.
    pub fn presence(&self) -> Vec<Fix> {
        let (frame, exprs) = (&self.frame, self.check.exprs());
        let paths = exprs
            .iter()
            .flat_map(|expr| expr.inputs())
            .flat_map(|input| input.descendants().into_iter().rev());
        let absent = paths.filter(|path| path.ty.is_optional() && frame.value(path).is_none());
        let plain = |ty: &Ty| {
            if ty.width().is_some() { Value::Int(1) } else { blank(frame.subject.spec, ty) }
        };
        absent.flat_map(|path| frame.assign(path, &plain(path.ty.present()), "present")).collect()
    }

    /// Whether no edit of the value could make the check fail here.
    pub fn is_trivial(&self) -> bool {
        match self.check.kind {
            CheckKind::Order { .. } | CheckKind::Unique(_) => self.so_far.len() < 2,
            CheckKind::Tiles { .. } => true,
            _ => self
                .check
                .exprs()
                .iter()
                .flat_map(|it| it.inputs())
                .any(|it| it.root().is_some() && self.frame.value(it).is_none()),
        }
    }

    fn key(&self, parts: &[Expr], entry: &Entry<'_>) -> Vec<Value> {
        parts.iter().filter_map(|part| self.frame.at(entry).value(part)).collect()
    }

    fn with_key(&self, parts: &[Expr], entry: &Entry<'_>, key: &[Value]) -> Option<Fix> {
        let edits = parts
            .iter()
            .zip(key)
            .rev()
            .map(|(part, value)| Some((self.frame.at(entry).locate(part)?, value.clone())));
        Some(Fix { way: "duplicate".to_owned(), edits: edits.collect::<Option<_>>()? })
    }

    /// The address and value of the list that the check is about.
    fn list(&self) -> Option<(Address, &Value)> {
        let (address, _) = self.frame.item?.split()?;
        address.get(self.frame.case).map(|list| (address, list))
    }

    /// In a long list, the edits outside it that let its last item pass. They may serve for all.
    fn making_room(&self) -> Vec<Fix> {
        let (CheckKind::Require(condition), Some((address, list))) =
            (&self.check.kind, self.list())
        else {
            return Vec::new();
        };
        let all = entries(list, &address);
        let Some(last) = all.last().filter(|_| all.len() > LONG_LIST) else { return Vec::new() };
        let mut fixes = self.frame.at(last).want(condition, true);
        fixes.retain(|fix| {
            fix.edits
                .iter()
                .all(|(edited, _)| edited.enclosing_items().all(|item| item != last.address))
        });
        fixes
    }

    /// In a long list, raises every key from this one on that is below the one before this.
    fn levelled(&self, keys: &[Expr]) -> Option<Fix> {
        let ((address, list), [.., previous, _]) = (self.list()?, self.so_far) else { return None };
        let (all, level) = (entries(list, &address), self.key(keys, previous));
        let lower = all[previous.index..].iter().filter(|entry| self.key(keys, entry) < level);
        let edits =
            lower.filter_map(|entry| self.with_key(keys, entry, &level)).flat_map(|fix| fix.edits);
        (all.len() > LONG_LIST).then(|| Fix { way: String::new(), edits: edits.collect() })
    }

    fn sorted(&self, keys: &[Expr]) -> Option<Fix> {
        let (address, list @ Value::List(_)) = self.list()? else { return None };
        let mut all = entries(list, &address);
        all.sort_by_cached_key(|entry| self.key(keys, entry));
        Some(Fix::new(
            "",
            address.clone(),
            Value::List(all.iter().map(|entry| entry.value.clone()).collect()),
        ))
    }

    /// The edits that move this item's key past the earlier ones, or the previous key before it.
    fn renumbered(&self, keys: &[Expr]) -> Vec<Fix> {
        let (Some((address, list)), [earlier @ .., this]) = (self.list(), self.so_far) else {
            return Vec::new();
        };
        let shifted = |mut key: Vec<Value>, part: usize, shift: fn(&Value) -> Option<Value>| {
            *key.get_mut(part)? = shift(key.get(part)?)?;
            Some(key)
        };
        let highest = earlier.iter().map(|entry| self.key(keys, entry)).max().unwrap_or_default();
        let mut fixes = Vec::new();
        // A long run of blank items is numbered in one go.
        let (mut key, mut run) = (Some(highest.clone()), Vec::new());
        for entry in entries(list, &address).iter().skip(earlier.len()) {
            key = key.and_then(|key| shifted(key, keys.len() - 1, next_key));
            match key.as_ref().filter(|key| self.key(keys, entry) < **key) {
                Some(key) => run
                    .extend(self.with_key(keys, entry, key).into_iter().flat_map(|fix| fix.edits)),
                None => break,
            }
        }
        fixes.push(Fix { way: String::new(), edits: run });
        for part in (0..keys.len()).rev() {
            fixes.extend(
                shifted(highest.clone(), part, next_key)
                    .and_then(|key| self.with_key(keys, this, &key)),
            );
            let lower = shifted(self.key(keys, this), part, predecessor).zip(earlier.last());
            fixes.extend(lower.and_then(|(key, previous)| self.with_key(keys, previous, &key)));
        }
        fixes
    }

    fn referring(&self, key: &Expr, to: &Column) -> Vec<Fix> {
        let (frame, cells) = (&self.frame, self.frame.scope.cells(to).unwrap_or_default());
        let Some(wanted) = frame.value(key) else { return Vec::new() };
        let mut fixes: Vec<Fix> =
            cells.iter().rev().take(3).flat_map(|cell| frame.assign(key, cell, "")).collect();
        if let (Some(Value::List(mut items)), Some(address), Ty::List(item)) =
            (frame.value(&to.over), frame.locate(&to.over), to.over.ty.present())
        {
            let index = cells.partition_point(|cell| *cell < wanted);
            items.insert(index, blank(frame.subject.spec, item));
            let item = address.join(Slot::Item(index));
            let cell = to.field.map_or(item.clone(), |field| item.join(Slot::Field(field)));
            fixes.push(Fix {
                way: String::new(),
                edits: vec![(address, Value::List(items)), (cell, wanted)],
            });
        }
        fixes
    }

    /// Empties the list that a reference leads to, and keeps the reference.
    fn without_referents(&self) -> Option<Fix> {
        let CheckKind::Refers { to, .. } = &self.check.kind else { return None };
        Some(Fix::new(
            "nothing-to-refer-to",
            self.frame.locate(&to.over)?,
            blank(self.frame.subject.spec, to.over.ty.present()),
        ))
    }

    fn without(&self, item: &Address) -> Option<Fix> {
        let (address, slot) = item.split()?;
        let mut list = address.get(self.frame.case)?.clone();
        match (&mut list, slot) {
            (Value::List(items), Slot::Item(index)) => drop(items.remove(*index)),
            (Value::Map(entries), Slot::Key(key)) => drop(entries.remove(key)),
            _ => return None,
        }
        Some(Fix::new("", address, list))
    }
}
