//! Doc values.
#![no_main]

segspec_fuzz_lucene::lucene_target!(["plain", "values", "large"], ["dvm", "dvd", "dvs", "dvp"]);
