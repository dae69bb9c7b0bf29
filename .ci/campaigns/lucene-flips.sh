# Flips a bit and mends the checksum, FLIPS times for each version. Whatever CheckIndex then calls
# broken must not be sound. SEED chooses the bits.
set -euo pipefail
source .ci/java.sh

cargo test --quiet --package segspec-lucene --test lucene -- --ignored --nocapture flips
