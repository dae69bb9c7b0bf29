# What the checker accepts must compile with no warning, and agree with the interpreter.
# FIRST and COUNT choose the seeds.
set -euo pipefail

export SEGSPEC_TEST_SPECS=$PWD/target/random-specs
rm -rf "$SEGSPEC_TEST_SPECS"
mkdir -p "$SEGSPEC_TEST_SPECS"
cargo run --quiet --package xtask -- random-specs "${FIRST:-0}" "${COUNT:-60}" "$SEGSPEC_TEST_SPECS"
cargo rustc --quiet --package segspec-consumer --profile check -- -D warnings
cargo test --quiet --package segspec-conformance --test conformance on_the_test_specs
