//! Doc values.
#![no_main]

segspec_fuzz::lucene_target!(["plain", "values", "large"], ["dvm", "dvd", "dvs", "dvp"]);
