//! The kinds of rule, and the state that they carry from item to item.

use std::borrow::Borrow;
use std::collections::BTreeSet;
use std::num::Wrapping;
use std::ops::{Add, Sub};

pub use crate::key::Key;
use crate::{Extent, Fault, Pool, Rule, Show};

/// Passes if `holds`; otherwise gives the `fault`.
#[inline(always)]
pub fn require(holds: bool, fault: impl FnOnce() -> Fault) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(fault()) }
}

/// Like [`require`], where nobody asks why.
#[inline(always)]
pub fn passes(holds: bool) -> Option<()> {
    holds.then_some(())
}

/// Passes if what is `stored` is what a writer would have `derived`. Each comes with its name.
#[inline]
pub fn computed<T: PartialEq + Show>(
    rule: &Rule,
    at: &[u8],
    (field, stored): (&str, T),
    (formula, derived): (&str, Option<T>),
) -> Result<(), Fault> {
    require(derived.as_ref() == Some(&stored), || {
        rule.broken(
            at,
            format!("{formula} is {}, but {field} is {}", derived.show(), stored.show()),
        )
    })
}

/// Evaluates an expression in which `?` stands for a missing value or an overflow.
#[inline(always)]
pub fn attempt<T>(expression: impl FnOnce() -> Option<T>) -> Option<T> {
    expression()
}

/// Evaluates a condition that counts as false if it cannot be evaluated.
#[inline(always)]
pub fn holds(condition: impl FnOnce() -> Option<bool>) -> bool {
    condition() == Some(true)
}

/// Converts between the gaps of a delta-coded list and its values.
///
/// Sums wrap. A wrapped sum is lower than the one before, so the list's [`Order`] refuses it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Delta<T = u64> {
    previous: Wrapping<T>,
}

impl<T: Copy> Delta<T>
where
    Wrapping<T>: Add<Output = Wrapping<T>> + Sub<Output = Wrapping<T>>,
{
    /// The value that follows after `gap`.
    #[inline(always)]
    pub fn value(&mut self, gap: T) -> T {
        self.previous = self.previous + Wrapping(gap);
        self.previous.0
    }

    /// The gap that leads on to `value`.
    #[inline(always)]
    pub fn gap(&mut self, value: T) -> T {
        (Wrapping(value) - std::mem::replace(&mut self.previous, Wrapping(value))).0
    }
}

/// Numbers the items of a list from 0.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counter(u64);

impl Counter {
    /// The number of the next item.
    #[inline(always)]
    pub fn take(&mut self) -> u64 {
        self.0 += 1;
        self.0 - 1
    }
}

/// Checks that keys come in order.
#[derive(Debug)]
pub struct Order<'r, K> {
    rule: &'r Rule,
    repeats_allowed: bool,
    previous: Option<K>,
}

impl<'r, K: Key> Order<'r, K> {
    /// Each key is greater than the one before.
    #[inline(always)]
    pub fn increasing(rule: &'r Rule) -> Self {
        Self { rule, repeats_allowed: false, previous: None }
    }

    /// No key is less than the one before.
    #[inline(always)]
    pub fn non_decreasing(rule: &'r Rule) -> Self {
        Self { rule, repeats_allowed: true, previous: None }
    }

    #[inline(always)]
    fn may_follow(&self, previous: &K, key: &K) -> bool {
        let order = previous.order(key);
        order.is_lt() || self.repeats_allowed && order.is_eq()
    }

    /// Takes the next key, which was read at `at`.
    #[inline(always)]
    pub fn check(&mut self, key: K, at: &[u8]) -> Result<(), Fault> {
        let verdict = match self.previous.take() {
            Some(previous) if !self.may_follow(&previous, &key) => {
                Err(out_of_order(self.rule, at, previous, key.show()))
            }
            _ => Ok(()),
        };
        self.previous = Some(key);
        verdict
    }

    /// Like [`Order::check`], where nobody asks why.
    #[inline(always)]
    pub fn admits(&mut self, key: K) -> bool {
        let holds = self.previous.as_ref().is_none_or(|previous| self.may_follow(previous, &key));
        self.previous = Some(key);
        holds
    }
}

#[cold]
fn out_of_order(rule: &Rule, at: &[u8], previous: impl Show, key: String) -> Fault {
    rule.broken(at, format!("{key} follows {}", previous.show()))
}

/// Checks that no key occurs twice. It remembers them all.
#[derive(Debug)]
pub struct Unique<'r, K> {
    rule: &'r Rule,
    seen: BTreeSet<K>,
}

impl<'r, K: Ord + Show> Unique<'r, K> {
    /// Has seen no key yet.
    pub fn new(rule: &'r Rule) -> Self {
        Self { rule, seen: BTreeSet::new() }
    }

    /// Takes the next key, which was read at `at`.
    pub fn check(&mut self, key: K, at: &[u8]) -> Result<(), Fault> {
        match self.seen.replace(key) {
            Some(key) => Err(self.rule.broken(at, format!("{} occurs twice", key.show()))),
            None => Ok(()),
        }
    }

    /// Like [`Unique::check`], where nobody asks why.
    pub fn admits(&mut self, key: K) -> bool {
        self.seen.insert(key)
    }
}

/// Checks that keys are among those of another list.
#[derive(Debug)]
pub struct Referents<'r, K> {
    rule: &'r Rule,
    column: &'r str,
    sorted: Vec<K>,
    /// References tend to come in runs, so the last hit is tried first.
    last_hit: usize,
}

impl<'r, K: Ord + Show> Referents<'r, K> {
    /// The `keys` that may be referred to. The spec calls them `column`.
    pub fn new(rule: &'r Rule, column: &'r str, keys: impl Iterator<Item = K>) -> Self {
        let mut sorted: Vec<K> = keys.collect();
        sorted.sort_unstable();
        Self { rule, column, sorted, last_hit: 0 }
    }

    /// Takes a reference, which was read at `at`.
    #[inline(always)]
    pub fn check<Q: Ord + Show + ?Sized>(&mut self, key: &Q, at: &[u8]) -> Result<(), Fault>
    where
        K: Borrow<Q>,
    {
        if self.admits(key) { Ok(()) } else { Err(self.dangling(key.show(), at)) }
    }

    /// Like [`Referents::check`], where nobody asks why.
    #[inline(always)]
    pub fn admits<Q: Ord + ?Sized>(&mut self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.sorted.get(self.last_hit).is_some_and(|hit| hit.borrow() == key) || {
            let found = self.sorted.binary_search_by(|known| known.borrow().cmp(key));
            found.map(|hit| self.last_hit = hit).is_ok()
        }
    }

    #[cold]
    fn dangling(&self, key: String, at: &[u8]) -> Fault {
        self.rule.broken(at, format!("{key} is not among {}", self.column))
    }
}

/// Checks that slices fill their pool in order, with no gap and no overlap.
#[derive(Debug)]
pub struct Tiling<'r, 'a> {
    rule: &'r Rule,
    pool: Pool<'a>,
    end: u64,
}

impl<'r, 'a> Tiling<'r, 'a> {
    /// Expects the first slice at the start of `pool`.
    pub fn new(rule: &'r Rule, pool: Pool<'a>) -> Self {
        Self { rule, pool, end: 0 }
    }

    /// Takes the next slice, whose offset was read at `at`.
    #[inline(always)]
    pub fn check(&mut self, extent: Extent, at: &[u8]) -> Result<(), Fault> {
        let expected =
            std::mem::replace(&mut self.end, extent.offset.saturating_add(extent.length));
        require(extent.offset == expected && self.end <= self.pool.bytes.len() as u64, || {
            self.misplaced(extent, expected, at)
        })
    }

    #[cold]
    fn misplaced(&self, extent: Extent, expected: u64, at: &[u8]) -> Fault {
        let message = if extent.offset == expected {
            self.pool.past_the_end(extent)
        } else {
            format!(
                "the slice starts at {} of {}, not at {expected}",
                extent.offset, self.pool.name
            )
        };
        self.rule.broken(at, message)
    }

    /// Checks that the last slice ended where the pool does.
    pub fn finish(&self) -> Result<(), Fault> {
        let Pool { name, bytes } = self.pool;
        match usize::try_from(self.end).ok().and_then(|end| bytes.get(end..)) {
            Some(unowned @ [_, ..]) => {
                let message = format!("the slices cover {} of its {} bytes", self.end, bytes.len());
                Err(self.rule.broken(unowned, message).in_file(name, bytes))
            }
            _ => Ok(()),
        }
    }
}
