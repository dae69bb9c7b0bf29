//! Runs checks.

use segspec_runtime::check::{self, Order, Referents, Tiling, Unique};
use segspec_runtime::{Context, Extent, Fault, Level, Pool, Show, show_parts};

use super::{Reader, Scope, Value, Waiver};
use crate::model::{Check, CheckKind, Expr, TypeDef};

/// The parts of an item's key.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key(Vec<Value>);

impl Key {
    fn of(parts: &[Expr], scope: &Scope<'_>) -> Self {
        Self(parts.iter().filter_map(|part| Some(scope.eval(part).ok()?.into_owned())).collect())
    }
}

impl check::Key for Key {
    fn order(&self, other: &Self) -> std::cmp::Ordering {
        self.cmp(other)
    }
}

impl Show for Key {
    fn show(&self) -> String {
        show_parts(&self.0.iter().map(Show::show).collect::<Vec<_>>())
    }
}

/// What a check remembers from one item to the next.
pub(super) enum Memory<'s, 'a> {
    Nothing,
    Order(Order<'s, Key>),
    Unique(Unique<'s, Key>),
    Referents(Referents<'s, Value>),
    Tiling(Tiling<'s, 'a>),
}

/// The checks of a list, part of the way through it.
pub(super) type ItemChecks<'s, 'a> = Vec<(&'s Check, Memory<'s, 'a>)>;

/// Where a record or an item starts, and where each of its fields does.
#[derive(Clone, Copy)]
pub(super) struct Places<'p> {
    pub start: &'p [u8],
    pub fields: &'p [&'p [u8]],
    /// The type that names the fields.
    pub owner: Option<&'p TypeDef>,
}

impl Places<'_> {
    /// Runs `check` with the bytes that it points at, and adds their field to any fault.
    fn blame(
        &self,
        check: &Check,
        run: impl FnOnce(&[u8]) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let outcome =
            run(check.place.and_then(|index| self.fields.get(index)).unwrap_or(&self.start));
        match self.owner.filter(|owner| !owner.is_alias).zip(check.place) {
            Some((owner, index)) => outcome.key(&owner.fields[index].name),
            None => outcome,
        }
    }
}

impl<'s> Reader<'s> {
    pub(super) fn item_checks<'a>(
        &self,
        checks: &'s [Check],
        scope: &Scope<'_>,
        pools: &[Pool<'a>],
    ) -> ItemChecks<'s, 'a> {
        let spec = self.spec;
        let memory = |check: &'s Check| {
            let rule = &spec[check.rule];
            Some(match &check.kind {
                CheckKind::Order { strict: true, .. } => Memory::Order(Order::increasing(rule)),
                CheckKind::Order { .. } => Memory::Order(Order::non_decreasing(rule)),
                CheckKind::Unique(_) => Memory::Unique(Unique::new(rule)),
                CheckKind::Refers { to, .. } => Memory::Referents(Referents::new(
                    rule,
                    &to.text,
                    scope.cells(to).ok()?.into_iter(),
                )),
                CheckKind::Tiles { pool } => {
                    Memory::Tiling(Tiling::new(rule, *pools.iter().find(|it| it.name == pool)?))
                }
                CheckKind::Require(_) | CheckKind::Computed { .. } => return None,
            })
        };
        let checks = if self.checks_rules { checks } else { &[] };
        checks.iter().map(|check| (check, memory(check).unwrap_or(Memory::Nothing))).collect()
    }

    /// Runs the checks of `def` that are due once the field at `index` has been read.
    pub(super) fn check_fields(
        &mut self,
        def: &'s TypeDef,
        index: usize,
        scope: &Scope<'_>,
        places: Places<'_>,
    ) -> Result<(), Fault> {
        let checks_rules = self.checks_rules;
        let mut due = def.checks.iter().filter(|check| checks_rules && check.after == index);
        due.try_for_each(|check| {
            let outcome = places.blame(check, |at| self.evaluate(check, scope, at));
            self.judge(check, outcome)
        })
    }

    /// Runs the checks of a list on the item in `scope`: all of them, or those due `after` a field.
    pub(super) fn check_item(
        &mut self,
        checks: &mut ItemChecks<'s, '_>,
        after: Option<usize>,
        scope: &Scope<'_>,
        places: Places<'_>,
    ) -> Result<(), Fault> {
        let mut due =
            checks.iter_mut().filter(|(check, _)| after.is_none_or(|it| it == check.after));
        due.try_for_each(|(check, memory)| {
            let outcome = places.blame(check, |at| match (&check.kind, memory) {
                (CheckKind::Order { keys, .. }, Memory::Order(order)) => {
                    order.check(Key::of(keys, scope), at)
                }
                (CheckKind::Unique(keys), Memory::Unique(seen)) => {
                    seen.check(Key::of(keys, scope), at)
                }
                (CheckKind::Refers { key, .. }, Memory::Referents(referents)) => {
                    scope.eval(key).map_or(Ok(()), |key| referents.check(&*key, at))
                }
                _ => self.evaluate(check, scope, at),
            });
            self.judge(check, outcome)
        })
    }

    /// Runs the tiling checks on the field at `index`, or without a slice, at the end of the list.
    pub(super) fn check_tiling(
        &mut self,
        checks: &mut ItemChecks<'s, '_>,
        slice: Option<(usize, Extent, &[u8])>,
    ) -> Result<(), Fault> {
        checks.iter_mut().try_for_each(|(check, memory)| match (memory, slice) {
            (Memory::Tiling(tiling), None) => self.judge(check, tiling.finish()),
            (Memory::Tiling(tiling), Some((index, extent, at))) if index == check.after => {
                self.judge(check, tiling.check(extent, at))
            }
            _ => Ok(()),
        })
    }

    /// The outcome of a check that needs no memory.
    pub(super) fn evaluate(
        &self,
        check: &Check,
        scope: &Scope<'_>,
        at: &[u8],
    ) -> Result<(), Fault> {
        let rule = &self.spec[check.rule];
        let value_of = |expr: &Expr| scope.eval(expr).ok().map(|value| value.into_owned());
        match &check.kind {
            CheckKind::Require(condition) if scope.can_evaluate(condition) => {
                check::require(scope.holds(condition) == Ok(true), || {
                    let operands =
                        condition.operands().into_iter().map(|it| (&*it.text, value_of(it).show()));
                    rule.unmet(at, &condition.text, &operands.collect::<Vec<_>>())
                })
            }
            CheckKind::Computed { target, formula }
                if scope.can_evaluate(target) && scope.can_evaluate(formula) =>
            {
                let stored = value_of(target).unwrap_or_default();
                check::computed(
                    rule,
                    at,
                    (&target.text, stored),
                    (&formula.text, value_of(formula)),
                )
            }
            _ => Ok(()),
        }
    }

    /// Lets the `outcome` of `check` stand, unless the check is waived or only a note.
    pub(super) fn judge(&mut self, check: &Check, outcome: Result<(), Fault>) -> Result<(), Fault> {
        let rule = &self.spec[check.rule];
        if outcome.is_ok() || rule.level == Level::Note && !self.seeks_notes || self.overlooks(rule)
        {
            return Ok(());
        }
        if self.waiver == Some(Waiver::Check(check.id)) {
            self.waived += 1;
            return Ok(());
        }
        if rule.level != Level::Note {
            self.first_broken.get_or_insert((check.id, rule));
        }
        outcome
    }
}
