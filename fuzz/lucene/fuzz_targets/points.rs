//! Points.
#![no_main]

segspec_fuzz_lucene::lucene_target!(["values", "large"], ["kdm", "kdi", "kdd"]);
