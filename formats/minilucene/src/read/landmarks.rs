//! Random access to a list that can only be read from its start.

use std::sync::OnceLock;

use segspec_runtime::view::{Items, List, Skim};

/// How many items lie between two landmarks.
const SPACING: usize = 32;

/// A list, and the state of its iterator at regular places. Those are found on first use.
pub struct Landmarks<'a, S> {
    pub list: List<'a, S>,
    marks: OnceLock<Vec<Items<'a, S>>>,
}

impl<'a, S: Skim<'a>> Landmarks<'a, S> {
    pub fn new(list: List<'a, S>) -> Self {
        Self { list, marks: OnceLock::new() }
    }

    fn marks(&self) -> &[Items<'a, S>] {
        self.marks.get_or_init(|| {
            let onwards = |items: &Items<'a, S>| {
                let mut items = items.clone();
                items.nth(SPACING - 1).map(|_| items)
            };
            std::iter::successors(Some(self.list.iter()), onwards).collect()
        })
    }

    pub fn get(&self, index: usize) -> Option<S::Item> {
        self.marks().get(index / SPACING)?.clone().nth(index % SPACING)
    }

    /// The items from the first that is not `is_before`, which must hold for a prefix of them.
    pub fn seek(&self, is_before: impl Fn(&S::Item) -> bool) -> Items<'a, S> {
        let starts_before =
            |items: &Items<'a, S>| items.clone().next().is_some_and(|it| is_before(&it));
        if !starts_before(&self.list.iter()) {
            return self.list.iter();
        }
        let mut items = self.marks()[self.marks().partition_point(starts_before) - 1].clone();
        let mut ahead = items.clone();
        while ahead.next().is_some_and(|it| is_before(&it)) {
            items = ahead.clone();
        }
        items
    }
}
