//! A segment's folder.
#![no_main]

use segspec_generated_minilucene_v1::{SPEC, Segment};

segspec_conformance::fuzz_target!(Segment, SPEC);
