//! Points.
#![no_main]

segspec_fuzz::lucene_target!(["values", "large"], ["kdm", "kdi", "kdd"]);
