# Plants a bug in a generated check. `cargo fuzz run postings` must find it within a minute,
# from the vectors and from an empty corpus.
source .ci/scratch.sh

code=generated/minilucene-v1/lib.rs
plant() {
    restore
    sed -i -z -E "$2" $code
    ! cmp -s $code "$project/$code" || fail "the bug in $1 was not planted"
    cargo fuzz build postings 2> "$scratch/fuzz.log" || fail "the bug in $1 does not build"
    for corpus in "" "$(mktemp -d -p "$scratch")"; do
        SECONDS=0
        ! cargo fuzz run postings $corpus -- -max_total_time=60 2> "$scratch/fuzz.log" ||
            fail "the bug in $1 was not found"
        grep -qE 'and the interpreter differ|refused a sound list' "$scratch/fuzz.log" || fail "see $scratch/fuzz.log"
        echo "$1: found in $SECONDS s, from ${corpus:+an empty corpus, not }the vectors"
    done
}

plant "sort order" 's/increasing\(&rules::TERMS_SORTED/non_decreasing(\&rules::TERMS_SORTED/g'
plant "contiguous offsets" 's/postings_contiguous\s*\.check\(extent, postings_at\)/&.or(Ok::<(), rt::Fault>(()))/g'
plant "positive deltas" 's/increasing\(&rules::DOC_IDS_INCREASE/non_decreasing(\&rules::DOC_IDS_INCREASE/g'
