//! A whole index.
#![no_main]

use segspec_generated_minilucene_v1::{Index, SPEC};

segspec_conformance::fuzz_target!(Index, SPEC);
