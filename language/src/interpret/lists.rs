//! Reads lists in bytes.

use segspec_runtime::{Context, Parsed, packing, read};

use super::bytes::Around;
use super::checks::{ItemChecks, Places};
use super::needs::Need;
use super::trace::Gloss;
use super::{Meaning, Part, Reader, Role, Scope, Value};
use crate::model::{Amount, Delta, List, ListKind, Packing, Shape, Ty};

/// A list, part of the way through it.
pub(super) struct Progress<'s, 'a, 'v> {
    pub list: &'s List,
    /// The scope around the list, with the number of the current item.
    pub scope: Scope<'v>,
    pub checks: ItemChecks<'s, 'a>,
    pub sum_of_gaps: i128,
}

impl Progress<'_, '_, '_> {
    /// The value of type `ty` that follows after `gap`.
    pub fn sum(&mut self, gap: &Value, ty: &Ty) -> Value {
        self.sum_of_gaps = ty.width().map_or(0, |width| width.wrap(self.sum_of_gaps + gap.int()));
        Value::Int(self.sum_of_gaps)
    }
}

impl<'s> Reader<'s> {
    pub(super) fn list<'a>(
        &mut self,
        list: &'s List,
        scope: &Scope<'_>,
        around: Around<'_, 'a>,
        mut input: &'a [u8],
    ) -> Parsed<'a, Value> {
        let mut count = 0;
        if let ListKind::Counted(amount) = &list.kind {
            if let Some(packing) = &list.packing {
                return self.packed(amount, packing, scope, around.needed.whole, input);
            }
            (input, count) =
                read::count(input, |input| self.amount(amount, Role::Count, scope, input))?;
        }
        let checks = self.item_checks(&list.checks, scope, around.pools);
        let mut progress = Progress { list, scope: *scope, checks, sum_of_gaps: 0 };
        let args = list.item.used().map(|used| scope.arguments(used)).unwrap_or_default();
        let (mut items, is_elided) = (Vec::new(), around.needed.whole < Need::All);
        let around = around.needing(if is_elided { around.needed.item } else { Need::All });
        for index in 0.. {
            let is_over;
            (input, is_over) = match &list.kind {
                ListKind::ToEnd => read::end_of_input(input, items.last())?,
                ListKind::Terminator(bytes) => {
                    match read::terminator(bytes)(input, items.last())? {
                        end @ (_, true) => self.spanning(input, Role::Terminator, Ok(end))?,
                        more => more,
                    }
                }
                ListKind::Until(condition) => {
                    let holds = |item: &Value| scope.at_item(item).holds(condition).ok();
                    read::last_item(&condition.text, holds)(input, items.last())?
                }
                _ => (input, index == count),
            };
            if is_over {
                count = index;
                break;
            }
            progress.scope.index = Some(index);
            let read = |reader: &mut Self| {
                read::nonempty(|input| reader.item(&mut progress, &args, around, input))(input)
            };
            let (rest, item) =
                self.within(Part::Item(index), Some(&list.item), read).item(index)?;
            if is_elided {
                items.clear();
            }
            items.push(item);
            input = rest;
        }
        self.check_tiling(&mut progress.checks, None)?;
        Ok((input, if is_elided { Value::Elided(count) } else { Value::List(items) }))
    }

    fn packed<'a>(
        &mut self,
        amount: &Amount,
        Packing { method, settings }: &Packing,
        scope: &Scope<'_>,
        needed: Need,
        input: &'a [u8],
    ) -> Parsed<'a, Value> {
        let (input, count) = self.amount(amount, Role::Count, scope, input)?;
        let settings: Vec<_> = settings.iter().map(|it| scope.amount(it)).collect();
        let scanned = packing::scan(input, read::given(count), *method, &settings);
        let (rest, numbers) = self.spanning(input, Role::Value, scanned)?;
        if self.trace.as_ref().is_some_and(|it| it.wants(&input[..0])) {
            for (index, number) in numbers.iter().enumerate() {
                let meaning = Meaning::Int(number.into());
                self.within(Part::Item(index), None, |it| {
                    it.tell(&input[..0], Role::Value, meaning)
                });
            }
        }
        Ok(match needed {
            Need::All => (rest, Value::List(numbers.iter().map(Value::from).collect())),
            _ => (rest, Value::Elided(numbers.len())),
        })
    }

    fn item<'a>(
        &mut self,
        progress: &mut Progress<'s, 'a, '_>,
        args: &[Value],
        around: Around<'_, 'a>,
        start: &'a [u8],
    ) -> Parsed<'a, Value> {
        let (spec, list) = (self.spec, progress.list);
        if let Some(used) = spec.interleaved(list) {
            return self.record(&spec[used.ty], args, around, Some(progress), start);
        }
        if list.delta.is_some() {
            self.gloss(Gloss::Gap(progress.sum_of_gaps));
        }
        let (rest, mut item) = match &list.item {
            Shape::Named(used) => self.named(used.ty, args, around, start)?,
            shape => self.shape(shape, &progress.scope, around, start)?,
        };
        if let (Some(Delta::Item), Shape::Int(int)) = (list.delta, spec.plain(&list.item)) {
            item = progress.sum(&item, &Ty::Int(int.width()));
        }
        let places = Places { start, fields: &[], owner: spec.item_record(list) };
        self.check_item(&mut progress.checks, None, &progress.scope.at_item(&item), places)?;
        Ok((rest, item))
    }
}
