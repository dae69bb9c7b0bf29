//! With any one check taken out of the generated code, some published vector fails.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering;

use segspec_conformance::{Expect, Vector};
use segspec_consumer::{SWITCHED_OFF, Visitor, switchable};
use segspec_runtime::Codec;
use segspec_runtime::codec::Stored;

use crate::PUBLISHED;

/// Counts the invalid vectors that the parser or `validate` lets through.
struct Misses(usize);

impl Visitor for Misses {
    fn visit<C: Codec>(&mut self, _: &'static str) {
        let subject = segspec_language::names::subject(C::NAME);
        let is_missed = |vector: &&Vector| {
            let params = serde_json::from_value(vector.params.clone().into()).unwrap_or_default();
            let input = C::as_input(C::Output::from_data(&vector.data).unwrap());
            let accepts =
                || C::decode(input, &params).is_ok() || C::validate(input, &params).is_ok();
            // If the plain path accepts what the tuned path has refused, a debug build panics.
            catch_unwind(AssertUnwindSafe(accepts)).unwrap_or(true)
        };
        self.0 += PUBLISHED
            .iter()
            .filter(|it| it.subject == subject && it.expect == Expect::Reject)
            .filter(is_missed)
            .count();
    }
}

fn misses_without(check: usize) -> usize {
    let mut misses = Misses(0);
    SWITCHED_OFF.store(check, Ordering::Relaxed);
    segspec_consumer::visit_switchable(&mut misses);
    misses.0
}

#[test]
fn each_is_missed() {
    assert_eq!(misses_without(usize::MAX), 0);
    assert!(switchable::CHECKS.len() > 60, "{:#?}", switchable::CHECKS);
    let unnoticed: Vec<_> = switchable::CHECKS
        .iter()
        .enumerate()
        .filter(|&(check, _)| misses_without(check) == 0)
        .collect();
    assert!(unnoticed.is_empty(), "no vector needs {unnoticed:#?}");
    println!("{} checks", switchable::CHECKS.len());
}
