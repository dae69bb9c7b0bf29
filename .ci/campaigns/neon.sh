# The runtime's tests on an emulated 64-bit Arm, which holds the NEON kernels to their scalar twins.
set -euo pipefail

arm=$PWD/target/arm
[ -x "$arm/rust/bin/cargo" ] || micromamba create --quiet --yes --prefix "$arm/rust" --channel conda-forge \
    rust=1.94.0 rust-std-aarch64-unknown-linux-gnu=1.94.0
command -v qemu-aarch64 > /dev/null && command -v aarch64-linux-gnu-gcc > /dev/null ||
    { apt-get update -qq && apt-get install -qq -y qemu-user gcc-aarch64-linux-gnu; } > /dev/null

export PATH=$arm/rust/bin:$PATH
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
cargo test --quiet --locked --package segspec-runtime --all-features --lib \
    --target aarch64-unknown-linux-gnu --target-dir "$arm/build"
