# The MiniLucene reference opens and searches what `build` writes, after `--append` too.
set -euo pipefail
export PYTHONDONTWRITEBYTECODE=1

if ! python3 -c 'import minilucene' 2> /dev/null; then
    echo "skipped: the package minilucene is not importable"
    exit
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
build() { cargo run --quiet -p segspec -- build - --out "$scratch/index" "$@"; }
expect_hits() {
    hits=$(python3 ports/reference/search.py "$scratch/index" body "$2")
    echo "$2: $hits hits, expected $1"
    [ "$hits" = "$1" ]
}

echo '{"id": "keyword", "body": "text"}' > "$scratch/schema.json"
build --schema "$scratch/schema.json" <<'END'
{"id": "a", "body": "The quick brown fox"}
{"id": "b", "body": "A brown dog, and a quick Füchsin"}
END
expect_hits 2 brown
expect_hits 1 '"quick brown"'
expect_hits 1 füchsin

build --append <<< '{"id": "c", "body": "Quick brown bears"}'
expect_hits 3 brown
expect_hits 2 '"quick brown"'
expect_hits 0 wolf
