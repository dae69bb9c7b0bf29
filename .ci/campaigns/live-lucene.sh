# Each version of Lucene writes fresh indexes, which must read as its API describes them and reach
# every branch of the spec. It must also open a commit that `dump` and `encode` have edited. SEED
# chooses the contents.
set -euo pipefail
source .ci/java.sh

export SEGSPEC_LUCENE_SAMPLES=$PWD/target/live-lucene
rm -rf "$SEGSPEC_LUCENE_SAMPLES"
versions=$(ls samples/lucene)
for version in $versions; do
    oracle/run "$version" write "$SEGSPEC_LUCENE_SAMPLES/$version" "${SEED:-$RANDOM}"
done
for version in 9.9.2 9.12.3 10.1.0; do
    upgraded=$SEGSPEC_LUCENE_SAMPLES/10.5.1/from-$version
    cp -r "$SEGSPEC_LUCENE_SAMPLES/$version/compound" "$upgraded"
    oracle/run 10.5.1 update "$upgraded"
done
cargo test --quiet --package segspec-lucene --test lucene -- --nocapture contents:: places_cover blocks_are

cargo build --quiet --package segspec
segspec=${CARGO_TARGET_DIR:-target}/debug/segspec
for version in $versions; do
    index=$SEGSPEC_LUCENE_SAMPLES/$version/compound
    "$segspec" dump "$index/segments_2" | sed 's/"second"/"edited at length"/' > "$index.value"
    rm "$index/segments_2"
    "$segspec" encode "$index.value" --out "$index/segments_2"
    oracle/run "$version" describe "$index" | grep -c '"history":"edited at length"' > /dev/null
    oracle/run "$version" check "$index"
    echo "Lucene $version opens the edited commit"
done

beyond=$SEGSPEC_LUCENE_SAMPLES/beyond
oracle/run 10.6.0 exceed "$beyond"
"$segspec" check "$beyond" > "$beyond.log" && status=0 || status=$?
[ "$status $(grep -c 'it has 70000' "$beyond.log")" = "3 3" ] || { cat "$beyond.log"; exit 1; }
echo "A chunk, a leaf and a block that are past the limits are no damage"
