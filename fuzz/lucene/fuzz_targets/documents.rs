//! Stored fields, term vectors and norms.
#![no_main]

segspec_fuzz_lucene::lucene_target!(
    ["plain", "terms"],
    ["fdm", "fdx", "fdt", "tvm", "tvx", "tvd", "nvm", "nvd"]
);
