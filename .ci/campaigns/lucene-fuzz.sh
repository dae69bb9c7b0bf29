# Each of Lucene's fuzz targets. A run checks a whole index, so a few seconds would show little.
set -euo pipefail

cargo fuzz build --fuzz-dir fuzz/lucene
cargo fuzz list --fuzz-dir fuzz/lucene | xargs -P 2 -I {} \
    cargo fuzz run --fuzz-dir fuzz/lucene {} -- -max_total_time=45 -verbosity=0 -print_final_stats=1
