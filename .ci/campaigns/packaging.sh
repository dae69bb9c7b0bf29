# Installs the command from a Git URL and from the packaged crates, and uses both outside the checkout.
# Fresh crates then take the packages through a build script, the macro and `generate`.
source .ci/scratch.sh

outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
cp -r . "$outside/repository"
cd "$outside/repository"
git init --quiet
git add --all
git -c user.name=campaign -c user.email=campaign@localhost commit --quiet --message "Everything"
# Cargo takes a Git checkout to be unchanged, and would reuse what other campaigns built from edits.
rm -rf "$CARGO_TARGET_DIR"/debug/.fingerprint/segspec*
cargo install --quiet --debug --locked --git "file://$PWD" --root "$outside/from-git" segspec
# Cargo keeps what it has unpacked by the path of its target folder, so that is new for each run.
ln -s "$CARGO_TARGET_DIR" "$outside/target"
cargo package --quiet --workspace --locked --target-dir "$outside/target"

mkdir -p "$outside/crates" "$outside/.cargo"
echo "[patch.crates-io]" > "$outside/.cargo/config.toml"
for crate in "$CARGO_TARGET_DIR"/package/*.crate; do
    tar xzf "$crate" -C "$outside/crates" --touch
    folder=$(basename "$crate" .crate)
    echo "${folder%-*}.path = '$outside/crates/$folder'" >> "$outside/.cargo/config.toml"
done
cd "$outside"
cp -r repository/samples repository/spec/examples/png.yaml repository/ports/python .
rm -rf repository
cargo install --quiet --debug --path crates/segspec-[0-9]* --root from-packages 2> install.log || fail "$(cat install.log)"

# Knows one subject of the spec below, whose value is one byte.
cat > port.py << 'END'
import json, sys
for request in map(json.loads, sys.stdin):
    data = bytes.fromhex(request.get("bytes", ""))
    reply = {"value": data[0]} if len(data) == 1 else {"error": "not one byte"}
    print(json.dumps({"id": request["id"], "subjects": {"byte": ["decode"]}, **reply}), flush=True)
END
printf 'format: byte\ntypes: { Byte: u8 }\n' > byte.yaml
for segspec in from-git/bin/segspec from-packages/bin/segspec; do
    $segspec check samples/minilucene/deletes/index
    $segspec check samples/lucene/10.6.0/compound | tail -1
    $segspec explain samples/lucene/9.9.2/tutorial --term body fox | tail -1
    $segspec check --spec png.yaml samples/png/indexed.png
    $segspec generate png.yaml --out generated
    $segspec vectors png.yaml --out vectors
    $segspec conform -- python3 python/port.py | tail -1
    $segspec conform --spec byte.yaml --fuzz 100 -- python3 port.py | tail -1
done

# Makes the crate $1, which gets the module `png` by the line $2, with more of its manifest in $3.
new_crate() {
    mkdir -p "$1/src"
    cp png.yaml "$1/chunks.yaml"
    printf 'format: png\nimports: [chunks.yaml]\ntypes: { File: Png }\n' > "$1/png.yaml"
    cat > "$1/Cargo.toml" << END
[package]
name = "$1"
edition = "2021"
[dependencies]
segspec-runtime = { version = "0.1", default-features = false, features = ["checksums"] }
$3
END
    cat > "$1/src/main.rs" << END
#![deny(warnings)]
use segspec_runtime::Codec;
$2
fn main() {
    let bytes = std::fs::read("../samples/png/indexed.png").unwrap();
    assert_eq!(png::File::encode(&png::File::decode(&bytes, &()).unwrap(), &()).unwrap(), bytes);
}
END
}
new_crate by-script 'mod png { include!(concat!(env!("OUT_DIR"), "/png.rs")); }' $'[build-dependencies]\nsegspec-codegen = "0.1"'
echo 'fn main() { segspec_codegen::build("png.yaml"); }' > by-script/build.rs
new_crate by-macro 'mod png { segspec_macros::spec!("png.yaml"); }' 'segspec-macros = "0.1"'
for crate in by-script by-macro; do (
    cd $crate
    cargo run --quiet 2> log || fail "$crate: $(cat log)"
    sed -i 's/\[width > 0,/[width > 9,/' chunks.yaml
    ! cargo run --quiet 2> log && grep -q size-in-range log || fail "$crate missed an edit to an import"
    sed -i 's/File: Png/File: Pgn/' png.yaml
    ! cargo run --quiet 2> log && grep -q 'png.yaml:3:16' log || fail "$crate does not show the line: $(cat log)"
    echo "$crate: round trip, rebuild and diagnostic"
) done

new_crate by-command 'mod png;' ''
cd by-command
../from-packages/bin/segspec generate png.yaml --out src --fuzz fuzz
cargo run --quiet 2> log || fail "by-command: $(cat log)"
RUSTC_BOOTSTRAP=1 cargo fuzz run --dev --sanitizer none file -- -max_total_time=10 2> log || fail "$(tail -30 log)"
grep '^Done' log

cd "$project"
cargo test --quiet --package segspec --test cli tutorial -- --ignored
