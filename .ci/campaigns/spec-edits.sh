# Edits the spec, runs `cargo regen`, and sees the command follow with no edit to Rust.
source .ci/scratch.sh

spec=spec/minilucene-v1.yaml
data=$scratch/data
segspec() { cargo run --quiet -p segspec -- "$@"; }
write_data() {
    mkdir -p "$data"
    printf "$1" > "$data/terms.bin"
    printf "$2" > "$data/postings.bin"
    printf '\x01\x02{}' > "$data/stored.bin"
    printf '\x01\x01f\x01\x01' > "$data/norms.bin"
}

write_data '\x02\x01f\x01b\x00\x01\x01f\x01a\x01\x01' '\x00\x00'
grep -q terms-sorted <(segspec check --data-only "$data") || fail "unsorted terms pass"
sed -i '/^ *terms-sorted:/,/^ *postings-contiguous:/{/postings-contiguous/!d}' "$spec"
grep -q 'run `cargo regen`' <(cargo test --quiet -p xtask 2>&1) || fail "stale code goes unnoticed"
cargo regen > /dev/null
segspec check --data-only "$data" || fail "terms-sorted outlived its deletion"

restore
write_data '\x01\x01f\x01a\x00\x05' '\x01\x00\x01\x2a\x00'
sed -i 's/^      - positions:$/      - weight: uvarint\n&/' "$spec"
cargo regen > /dev/null
grep '"weight":42' <(segspec dump --data-only "$data") || fail "dump lacks the new field"

restore
sed -i 's/^      frequency-positive:$/      frequency-small: { require: term_frequency < 1000, doc: Few. }\n&/' "$spec"
cargo regen > /dev/null
grep -c '"rule":"frequency-small"' vectors/minilucene-v1/segment-data.json || fail "the new rule has no vectors"
