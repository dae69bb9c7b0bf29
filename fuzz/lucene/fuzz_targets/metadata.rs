//! Commits, and what describes their segments.
#![no_main]

segspec_fuzz_lucene::lucene_target!(
    ["tutorial", "compound", "sorted"],
    ["segments", "si", "fnm", "cfe", "cfs", "liv"]
);
