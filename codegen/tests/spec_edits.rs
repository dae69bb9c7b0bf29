//! The spec is in charge: edit a copy of it, and the code in a scratch crate follows.

use std::fs;
use std::path::Path;

use segspec_language::Spec;
use serde_json::{Value, json};

const V1: &str = include_str!("../../spec/minilucene-v1.yaml");

/// Says what each module makes of some bytes: the value as `dump` spells it, and the same written
/// again, or else the broken rule. It names no field, so it is the same for every edit.
const MAIN: &str = r#"
#![allow(dead_code)]
use segspec_runtime::{Codec, Files, Source};
use serde_json::{Value, json};
mod original;
mod unsorted;
mod weighted;

fn outcome<C: for<'a> Codec<Input<'a> = &'a dyn Source, Output = Files>>(files: &Files) -> Value {
    let params = Default::default();
    match C::decode(files, &params) {
        Ok(value) => json!({
            "dump": C::serializable_view(&C::validate(files, &params).unwrap()),
            "written": C::encode(&value, &params).unwrap(),
        }),
        Err(error) => json!({ "rule": error.finding().unwrap().rule.id }),
    }
}

fn main() {
    let cases: Vec<Files> = serde_json::from_reader(std::io::stdin()).unwrap();
    let outcomes = cases.iter().map(|files| json!({
        "original": outcome::<original::SegmentData>(files),
        "unsorted": outcome::<unsorted::SegmentData>(files),
        "weighted": outcome::<weighted::SegmentData>(files),
    }));
    println!("{}", outcomes.collect::<Value>());
}
"#;

fn run_in_scratch_crate(specs: &[(&str, String)], input: &Value) -> Value {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("spec-edits");
    let manifest = format!(
        "[workspace]\n[package]\nname = 'scratch'\nedition = '2021'\n[profile.dev]\ndebug = false\n[dependencies]\n\
         serde_json = '1'\nsegspec-runtime = {{ path = '{}', default-features = false, features = ['checksums', 'json'] }}\n",
        workspace.join("runtime").display()
    );
    fs::create_dir_all(root.join("src")).unwrap();
    fs::write(root.join("Cargo.toml"), manifest).unwrap();
    fs::copy(workspace.join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
    fs::write(root.join("src/main.rs"), MAIN).unwrap();
    for (module, source) in specs {
        let code = segspec_codegen::rust(&Spec::load(module, source).unwrap());
        fs::write(root.join(format!("src/{module}.rs")), code).unwrap();
    }
    let cargo = duct::cmd!(env!("CARGO"), "run", "--quiet", "--offline", "--target-dir", "target");
    serde_json::from_str(&cargo.dir(root).stdin_bytes(input.to_string()).read().unwrap()).unwrap()
}

#[test]
fn code_follows_a_deleted_rule_and_an_added_field() {
    let [rule, next_rule] =
        ["terms-sorted:", "postings-contiguous:"].map(|id| V1.find(id).unwrap());
    let unsorted = format!("{}{}", &V1[..rule], &V1[next_rule..]);
    let weighted =
        V1.replace("      - positions:\n", "      - weight: uvarint\n      - positions:\n");

    let files = |terms: &[u8], postings: &[u8]| json!({ "terms.bin": terms, "postings.bin": postings, "stored.bin": b"\x01\x02{}", "norms.bin": b"\x01\x01f\x01\x01" });
    let swapped = files(b"\x02\x01f\x01b\x00\x01\x01f\x01a\x01\x01", b"\x00\x00");
    let with_weight = files(b"\x01\x01f\x01a\x00\x05", b"\x01\x00\x01\x2a\x00");
    let specs = [("original", V1.to_owned()), ("unsorted", unsorted), ("weighted", weighted)];
    let outcomes = run_in_scratch_crate(&specs, &json!([swapped, with_weight]));

    assert_eq!(outcomes[0]["original"]["rule"], "terms-sorted");
    assert_eq!(outcomes[0]["unsorted"]["written"], swapped);
    assert_eq!(outcomes[1]["original"]["rule"], "truncated");
    assert_eq!(outcomes[1]["weighted"]["written"], with_weight);
    assert_eq!(
        outcomes[1]["weighted"]["dump"]["terms"][0]["postings"][0],
        json!({ "doc_id": 0, "term_frequency": 1, "weight": 42, "positions": [] })
    );
}
