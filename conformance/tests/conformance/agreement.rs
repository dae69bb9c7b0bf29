//! Generated code and the interpreter agree.

use std::collections::BTreeSet;

use segspec_conformance::fuzz::Target;
use segspec_conformance::oracle::Oracle;
use segspec_conformance::random::entropy;
use segspec_consumer::Visitor;
use segspec_generated_minilucene_v1::{SPEC, Segment, SegmentData};
use segspec_runtime::{Codec, Level};

use crate::{PUBLISHED, V1, load};

#[derive(Default)]
struct Agreement {
    vectors: usize,
    /// The rules that random values have broken.
    broken: BTreeSet<String>,
}

impl Visitor for Agreement {
    fn visit<C: Codec>(&mut self, source: &'static str) {
        let spec = load(source);
        let oracle = Oracle::<C>::new(&spec);
        let published = PUBLISHED.iter().filter(|it| it.subject == oracle.subject.name()).cloned();
        println!("{}: {}", spec.format, C::NAME);
        for vector in if source == SPEC { published.collect() } else { oracle.subject.vectors() } {
            oracle.check_vector(&vector);
            self.vectors += 1;
        }
        self.broken.extend(
            (0..if source == SPEC { 600 } else { 120 })
                .filter_map(|seed| oracle.check_random(&entropy(seed, 300)))
                .map(String::from),
        );
    }
}

#[test]
fn on_v1_where_random_values_break_every_declared_check() {
    let mut agreement = Agreement::default();
    segspec_consumer::visit_built(&mut agreement);
    assert_eq!(agreement.vectors, PUBLISHED.len());
    // No value can misplace a slice. Changed bytes do that.
    let checks =
        V1.types.iter().flat_map(|def| def.all_checks()).filter(|check| !check.is_tiling());
    let rules = checks.map(|check| &V1[check.rule]).filter(|rule| rule.level != Level::Note);
    assert_eq!(agreement.broken, rules.map(|rule| rule.id.to_string()).collect());
}

#[test]
fn on_the_test_specs() {
    let mut agreement = Agreement::default();
    segspec_consumer::visit_test_specs(&mut agreement);
    assert!(
        agreement.vectors > 500 && agreement.broken.len() > 15,
        "{} {:?}",
        agreement.vectors,
        agreement.broken
    );
}

#[test]
fn fuzz_targets_take_their_seeds_and_mutations_of_them() {
    fn run<C: Codec>(target: Target<C>) {
        assert!(target.seeds().len() > 100);
        for (number, seed) in (0..).zip(target.seeds()) {
            let (mut mutated, noise) = (seed.clone(), entropy(number, 3));
            mutated[usize::from(noise[0]) * usize::from(noise[1]) % seed.len()] = noise[2];
            target.run(seed);
            target.run(&mutated);
        }
    }
    run(Target::<SegmentData>::new(SPEC, &["terms.bin", "postings.bin"]));
    run(Target::<Segment>::new(SPEC, &[]));
}
