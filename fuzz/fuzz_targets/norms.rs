//! The documents' lengths.
#![no_main]

use segspec_generated_minilucene_v1::{Norms, SPEC};

segspec_conformance::fuzz_target!(Norms, SPEC);
