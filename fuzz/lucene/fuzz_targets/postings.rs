//! Postings, positions and skip data.
#![no_main]

segspec_fuzz_lucene::lucene_target!(["plain", "terms", "large"], ["psm", "doc", "pos", "pay"]);
