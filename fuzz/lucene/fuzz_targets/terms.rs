//! The terms dictionary and its index.
#![no_main]

segspec_fuzz_lucene::lucene_target!(["plain", "terms"], ["tmd", "tip", "tim"]);
