//! Mends a value until its rules hold, or until exactly one check fails.
//!
//! The search finds the first check that does not give the wanted answer, asks for edits that
//! would change that, and tries them in turn. Pins keep it from undoing the point of a test.

mod address;
mod conditions;
mod kinds;
mod layout;
mod values;
mod walk;

use std::collections::HashSet;
use std::ops::ControlFlow;

pub use address::{Address, Slot};
use segspec_language::interpret::Value;
use segspec_language::model::{CheckId, CheckKind, Expr};
use segspec_runtime::Level;
pub use values::resized;
use values::{successor, variations};
pub use walk::{Event, Firing, Frame, walk};

use crate::{Case, Subject};

/// The most values that one search looks at, and how many more for each item that is asked for.
const MOST_STEPS: usize = 400;
const STEPS_PER_ITEM: usize = 20;
/// From this depth, a value is one that contains itself, and each level counts as an item.
const DEEP: usize = 16;

/// How often one line of the search may change the same scalar.
const MOST_CHANGES: usize = 3;

/// Changes that belong together, and a name for what they do.
#[derive(Clone, Debug)]
pub struct Fix {
    pub way: String,
    pub edits: Vec<(Address, Value)>,
}

impl Fix {
    fn new(way: impl Into<String>, address: Address, value: Value) -> Self {
        Self { way: way.into(), edits: vec![(address, value)] }
    }

    /// Whether it goes far past the boundary of a comparison.
    pub fn is_distant(&self) -> bool {
        ["2-to-the-32-above", "with-bit-32", "largest"].iter().any(|way| self.way.ends_with(way))
    }
}

/// Something about a value that the search must keep.
#[derive(Clone, Debug)]
enum Pin {
    Exists,
    Length(usize),
    Case(usize),
    Equals(Value),
}

/// One firing of a check: the check, and the record or item that it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spot {
    pub check: CheckId,
    pub address: Address,
}

/// A value that is being shaped into a test.
#[derive(Clone, Debug)]
pub struct Draft<'s> {
    pub subject: Subject<'s>,
    pub case: Case,
    pins: Vec<(Address, Pin)>,
    /// The one firing that is to fail.
    broken: Option<Spot>,
    /// Which of the ways to mend a condition is tried first.
    taste: usize,
}

impl<'s> Draft<'s> {
    pub fn new(subject: Subject<'s>, case: Case) -> Self {
        Self { subject, case, pins: Vec::new(), broken: None, taste: 0 }
    }

    pub fn get(&self, address: &Address) -> Option<&Value> {
        address.get(&self.case)
    }

    /// Sets a value, and keeps it. Of a list or map it keeps only the length.
    pub fn pin(&mut self, address: &Address, value: Value) -> Option<()> {
        address.set(self.subject, &mut self.case, value)?;
        let pin = match self.get(address)? {
            list @ (Value::List(_) | Value::Map(_)) => Pin::Length(list.length()),
            Value::Record(_) => Pin::Exists,
            Value::Case(index, _) => Pin::Case(*index),
            value => Pin::Equals(value.clone()),
        };
        self.pins.retain(|(pinned, pin)| pinned != address || matches!(pin, Pin::Exists));
        self.pins.push((address.clone(), pin));
        Some(())
    }

    /// Like [`Draft::pin`], but of a map it keeps each key.
    pub fn pin_whole(&mut self, address: &Address, value: Value) -> Option<()> {
        if let Value::Map(entries) = &value {
            entries.keys().for_each(|key| self.keep(&address.join(Slot::Key(key.clone()))));
        }
        self.pin(address, value)
    }

    /// Keeps only that the pinned values exist.
    pub fn loosened(mut self) -> Self {
        self.pins.iter_mut().for_each(|(_, pin)| *pin = Pin::Exists);
        self
    }

    /// Keeps something at `address`, whatever it is.
    pub fn keep(&mut self, address: &Address) {
        self.pins.push((address.clone(), Pin::Exists));
    }

    /// Makes the changes of `fix`, and keeps them.
    pub fn with(mut self, fix: &Fix) -> Option<Self> {
        for (address, value) in &fix.edits {
            self.follow_renamed_key(address, value);
            self.pin(address, value.clone())?;
        }
        self.pins_hold(&self.case).then_some(self)
    }

    /// If `new` is the map at `address` with one key renamed, moves what is kept to the new key.
    fn follow_renamed_key(&mut self, address: &Address, new: &Value) {
        let (Some(Value::Map(old)), Value::Map(new)) = (address.get(&self.case), new) else {
            return;
        };
        let [from, to] = [(old, new), (new, old)]
            .map(|(map, other)| map.keys().find(|key| !other.contains_key(*key)));
        let Some((from, to)) = from.zip(to) else { return };
        let [from, to] = [from, to].map(|key| address.join(Slot::Key(key.clone())));
        let kept = self
            .pins
            .iter_mut()
            .map(|(pinned, _)| pinned)
            .chain(self.broken.as_mut().map(|spot| &mut spot.address));
        kept.for_each(|kept| kept.rebase(&from, &to));
    }

    /// Mends conditions in another way than the mildest, for variety.
    pub fn with_taste(self, taste: usize) -> Self {
        Self { taste, ..self }
    }

    /// Lets the check at `spot` fail.
    pub fn breaking(mut self, spot: &Spot) -> Self {
        self.keep(&spot.address);
        Self { broken: Some(spot.clone()), ..self }
    }

    /// The firing of `check` for the record or item at `address`.
    pub fn spot(&self, check: CheckId, address: &Address) -> Option<Spot> {
        let found = walk(self.subject, &self.case, &mut |event| match event {
            Event::Check(firing) if firing.check.id == check && firing.is_about(address) => {
                ControlFlow::Break(firing.spot())
            }
            _ => ControlFlow::Continue(()),
        });
        found.break_value()
    }

    /// The edits that would make the check at `spot` just hold, or just fail.
    pub fn ways(&self, spot: &Spot, to_hold: bool) -> Vec<Fix> {
        self.at(spot, |firing| firing.ways(to_hold))
    }

    /// The edits that supply what the check at `spot` reads and the value lacks.
    pub fn presence(&self, spot: &Spot) -> Vec<Fix> {
        self.at(spot, |firing| firing.presence())
    }

    /// The edits that `fixes` has for the first place at which the layout reads `formula`.
    pub fn about(&self, formula: &Expr, fixes: impl Fn(&Frame<'_>) -> Vec<Fix>) -> Vec<Fix> {
        let found = walk(self.subject, &self.case, &mut |event| match event {
            Event::Formula(frame, expr) if std::ptr::eq(expr, formula) => {
                ControlFlow::Break(fixes(frame))
            }
            _ => ControlFlow::Continue(()),
        });
        found.break_value().unwrap_or_default()
    }

    fn at(&self, spot: &Spot, fixes: impl Fn(&Firing<'_>) -> Vec<Fix>) -> Vec<Fix> {
        let found = walk(self.subject, &self.case, &mut |event| match event {
            Event::Check(firing) if firing.is_at(spot) => ControlFlow::Break(fixes(firing)),
            _ => ControlFlow::Continue(()),
        });
        found.break_value().unwrap_or_default()
    }

    /// This draft, mended. `None` if the search finds no way.
    pub fn solved(self) -> Option<Self> {
        let items: usize = self
            .pins
            .iter()
            .map(|(_, pin)| if let Pin::Length(length) = pin { *length } else { 0 })
            .sum();
        let depth = self.pins.iter().map(|(address, _)| address.depth()).max().unwrap_or_default();
        let mut search = Search {
            draft: &self,
            most_steps: MOST_STEPS
                + STEPS_PER_ITEM * (items + if depth > DEEP { depth } else { 0 }),
            seen: HashSet::new(),
            changed: Vec::new(),
        };
        let case = search.mend(self.case.clone())?;
        Some(Self { case, ..self })
    }

    fn pins_hold(&self, case: &Case) -> bool {
        self.pins.iter().all(|(address, pin)| match (address.get(case), pin) {
            (None, _) => false,
            (Some(value), Pin::Exists) => *value != Value::Absent,
            (Some(value), Pin::Length(length)) => {
                *value != Value::Absent && value.length() == *length
            }
            (Some(value), Pin::Case(pinned)) => {
                matches!(value, Value::Case(index, _) if index == pinned)
            }
            (Some(value), Pin::Equals(pinned)) => value == pinned,
        })
    }

    /// The fixes for the first thing that is not as it should be. `None` if there is none.
    fn first_problem(&self, case: &Case) -> Option<Vec<Fix>> {
        let found = walk(self.subject, case, &mut |event| {
            let firing = match event {
                Event::Mismatch(fixes) => return ControlFlow::Break(fixes),
                Event::Check(firing) => firing,
                Event::Formula(..) => return ControlFlow::Continue(()),
            };
            if self.broken.as_ref().is_some_and(|spot| firing.is_at(spot)) {
                let is_condition = matches!(firing.check.kind, CheckKind::Require(_));
                return if is_condition && firing.holds() {
                    ControlFlow::Break(firing.ways(false))
                } else {
                    ControlFlow::Continue(())
                };
            }
            if self.subject.spec[firing.check.rule].level == Level::Note || firing.holds() {
                return ControlFlow::Continue(());
            }
            ControlFlow::Break(firing.repairs(self.taste))
        });
        found.break_value()
    }
}

struct Search<'d, 's> {
    draft: &'d Draft<'s>,
    most_steps: usize,
    seen: HashSet<Case>,
    changed: Vec<Address>,
}

impl Search<'_, '_> {
    fn mend(&mut self, case: Case) -> Option<Case> {
        let Some(fixes) = self.draft.first_problem(&case) else { return Some(case) };
        fixes.into_iter().find_map(|fix| {
            let (first, value) = fix.edits.first()?;
            let changes = self.changed.iter().filter(|address| *address == first).count();
            let is_worn =
                changes >= MOST_CHANGES && !matches!(value, Value::List(_) | Value::Map(_));
            if is_worn || self.seen.len() >= self.most_steps {
                return None;
            }
            let (first, mut next) = (first.clone(), case.clone());
            for (address, value) in fix.edits {
                address.set(self.draft.subject, &mut next, value)?;
            }
            if !self.draft.pins_hold(&next) || next == case || !self.seen.insert(next.clone()) {
                return None;
            }
            self.changed.push(first);
            let mended = self.mend(next);
            self.changed.pop();
            mended
        })
    }
}
