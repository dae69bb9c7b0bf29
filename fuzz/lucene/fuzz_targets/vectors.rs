//! Vectors, their quantized copies and their graphs.
#![no_main]

segspec_fuzz_lucene::lucene_target!(
    ["plain", "values"],
    ["vemf", "vec", "vemq", "veq", "vemb", "veb", "vem", "vex"]
);
