//! Vectors, random values and oracles, on V1 and on the specs that test the generator.

mod agreement;
mod constructs;
mod removed_checks;
mod vectors;

use std::sync::LazyLock;

use segspec_conformance::{Vector, VectorFile};
use segspec_generated_minilucene_v1 as minilucene_v1;
use segspec_language::Spec;

static V1: LazyLock<Spec> = LazyLock::new(|| load(minilucene_v1::SPEC));

/// The vectors of V1, as they are published.
static PUBLISHED: LazyLock<Vec<Vector>> = LazyLock::new(|| {
    segspec_vectors::MINILUCENE_V1
        .iter()
        .flat_map(|(_, text)| VectorFile::from_json(text).unwrap().0)
        .collect()
});

fn load(source: &str) -> Spec {
    Spec::load("spec.yaml", source).unwrap()
}

fn derive(spec: &Spec) -> Vec<Vector> {
    segspec_conformance::derive(spec).unwrap()
}
