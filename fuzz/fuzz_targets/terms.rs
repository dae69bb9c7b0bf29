//! The term dictionary, over sound posting lists.
#![no_main]

use segspec_generated_minilucene_v1::{SPEC, SegmentData};

segspec_conformance::fuzz_target!(SegmentData, SPEC, ["terms.bin"]);
