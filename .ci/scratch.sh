# Sourced by campaigns that edit the project. It moves into a copy of the working tree, which keeps
# its place and its build from one campaign to the next.
set -euo pipefail

project=$PWD
scratch=$project/target/scratch
export CARGO_TARGET_DIR=$scratch/target CARGO_INCREMENTAL=1

# Puts the copy back as the project has it. Only files that differ are touched.
restore() {
    mkdir -p "$scratch/tree"
    (cd "$project" && git ls-files -co --exclude-standard) | while read -r file; do
        [ ! -e "$project/$file" ] || cmp -s "$project/$file" "$scratch/tree/$file" ||
            { mkdir -p "$(dirname "$scratch/tree/$file")" && cp "$project/$file" "$scratch/tree/$file"; }
    done
    (cd "$scratch/tree" && find . -type f) | while read -r file; do
        [ -e "$project/$file" ] || rm "$scratch/tree/$file"
    done
}

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

restore
cd "$scratch/tree"
