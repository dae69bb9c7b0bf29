# Plants porting mistakes in the example port. The vectors must expose all, and fuzzing most.
set -euo pipefail
export PYTHONDONTWRITEBYTECODE=1

cargo build --quiet --release -p segspec
mistakes() { python3 ports/python/mistakes.py --segspec target/release/segspec "$@" | tail -1; }
mistakes
mistakes --subject segment-data
mistakes --fuzz 3000
