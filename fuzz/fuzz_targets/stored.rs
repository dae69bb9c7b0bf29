//! The stored documents.
#![no_main]

use segspec_generated_minilucene_v1::{SPEC, Stored};

segspec_conformance::fuzz_target!(Stored, SPEC);
