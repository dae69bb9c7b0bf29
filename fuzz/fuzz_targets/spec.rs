//! The language itself: any text gets diagnostics, or code, a manual and a working interpreter.
#![no_main]

use segspec_conformance::{Subject, fuzz, random};
use segspec_language::Spec;

libfuzzer_sys::fuzz_target!(init: fuzz::plant(&seeds()), |source: &str| {
    match Spec::load("fuzzed.yaml", source) {
        Ok(spec) => exercise(&spec),
        Err(errors) => assert!(!errors.list().is_empty() && !errors.to_string().is_empty()),
    }
});

fn exercise(spec: &Spec) {
    // The generator parses its own output, so this panics on anything that is not Rust.
    segspec_codegen::rust(spec);
    segspec_codegen::manual(spec, &[].into());
    for (seed, subject) in (0..).zip(Subject::all(spec)) {
        if let Some((params, data)) = random::Dice::new(&random::entropy(seed, 100)).input(subject)
        {
            subject.read(&params, &data);
        }
    }
}

/// The small specs that test the generator.
fn seeds() -> Vec<Vec<u8>> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../codegen/consumer/specs");
    let specs = std::fs::read_dir(folder).expect("the test specs are in the repository").flatten();
    specs.filter_map(|entry| std::fs::read(entry.path()).ok()).collect()
}
