//! `segspec diff`.

use std::fs;

use assert_cmd::assert::Assert;
use tempfile::TempDir;

use crate::{Printed, segspec};

const V1: &str = segspec_minilucene::raw::SPEC;

const SMALL: &str = "format: small
types:
  Kind: { enum: u8, values: { a: 0, b: 1 } }
  Item:
    fields: [{ x: u8 }, { y: u8 }, { kind: Kind }]
    rules: { x-low: { require: x < 100, doc: Low. } }
  Items: { list: Item, count: u8 }
";

fn diff(old: &str, edits: &[(&str, &str)]) -> (Assert, TempDir) {
    let new = edits.iter().fold(old.to_owned(), |spec, (from, to)| {
        assert!(spec.contains(from), "{from}");
        spec.replace(from, to)
    });
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.yaml"), old).unwrap();
    fs::write(folder.path().join("new.yaml"), new).unwrap();
    let options = ["new.yaml", "--out", "witnesses", "--random", "100"];
    (segspec("diff", "old.yaml").args(options).current_dir(&folder).assert(), folder)
}

/// The edit to V1 is listed as `change`, and has witnesses in just these `directions`. Each is sound
/// under its own spec, and under the other is damaged or dumps differently.
#[track_caller]
fn assert_breaks(edits: &[(&str, &str)], change: &str, directions: &[&str]) {
    let (outcome, folder) = diff(V1, edits);
    let shown = outcome.code(1).out();
    assert!(shown.contains(change), "{shown}");
    let mut found = Vec::new();
    for heading in shown.lines().filter_map(|line| line.strip_prefix("witness ")) {
        let (name, rest) = heading.split_once(": a valid ").unwrap();
        let own = name.rsplit('-').next().unwrap();
        let [valid, other] = [own, if own == "old" { "new" } else { "old" }].map(|spec| {
            let options =
                ["--spec", &format!("{spec}.yaml"), "--type", rest.split(' ').next().unwrap()]
                    .map(String::from);
            segspec("dump", format!("witnesses/{name}")).args(options).current_dir(&folder).assert()
        });
        assert_ne!(valid.success().out(), other.out());
        found.push(own);
    }
    found.dedup();
    assert_eq!(found, directions, "{shown}");
}

const BOTH: &[&str] = &["old", "new"];

#[test]
fn a_field_added_or_removed() {
    assert_breaks(
        &[("      - positions:\n", "      - weight: uvarint\n      - positions:\n")],
        "Posting: `weight` is added",
        BOTH,
    );
    let [term, next] = ["      - term:", "      - postings:"].map(|it| V1.find(it).unwrap());
    assert_breaks(&[(&V1[term..next], ""), ("[field, term]", "field")], "`term` is removed", BOTH);
}

#[test]
fn a_field_moved_or_retyped() {
    let [first, second, third] =
        ["      - doc_id:", "      - term_frequency:", "      - positions:"]
            .map(|it| V1.find(it).unwrap());
    let swapped = [&V1[second..third], &V1[first..second]].concat();
    assert_breaks(
        &[(&V1[first..third], &swapped)],
        "`term_frequency` is moved before `doc_id`",
        BOTH,
    );
    let retyped = V1[second..third].replace("uvarint", "u16le");
    assert_breaks(&[(&V1[second..third], &retyped)], "was uvarint, and is now u16le", BOTH);
}

#[test]
fn a_rule_added_or_removed() {
    let rule = "      frequency-small: { require: term_frequency < 1000, doc: Few. }\n      frequency-positive:";
    assert_breaks(
        &[("      frequency-positive:", rule)],
        "frequency-small now demands `term_frequency < 1000`",
        &["old"],
    );
    let [rule, next] = ["terms-sorted:", "postings-contiguous:"].map(|id| V1.find(id).unwrap());
    assert_breaks(&[(&V1[rule..next], "")], "terms-sorted no longer demands", &["new"]);
}

#[test]
fn a_rule_tightened_or_loosened() {
    assert_breaks(
        &[("term_frequency > 0", "term_frequency > 1")],
        "and is now `term_frequency > 1`",
        &["old"],
    );
    assert_breaks(
        &[("doc_id < max_doc", "doc_id <= max_doc")],
        "the rule doc-id-in-segment was",
        &["new"],
    );
}

#[test]
fn a_delta_dropped_or_a_sort_key_changed() {
    let start = V1.find("    delta: doc_id").unwrap();
    assert_breaks(
        &[(V1[start..].lines().next().unwrap(), "")],
        "item.doc_id as gaps, and is now",
        BOTH,
    );
    assert_breaks(&[("[field, term]", "[term, field]")], "[item.term, item.field] increases", BOTH);
}

#[test]
fn names_and_docs_change_nothing() {
    let edits = [
        ("PostingList", "Postings"),
        ("term_frequency", "frequency"),
        ("doc_id", "document"),
        ("terms-sorted", "sorted"),
    ];
    let shown = diff(V1, &edits).0.success().out();
    assert!(shown.contains("its name was PostingList") && !shown.contains("changed:"), "{shown}");
    let edits = [
        ("Items", "All"),
        ("Item", "Entry"),
        ("Kind", "Sort"),
        ("{ a: 0", "{ first: 0"),
        ("{ y:", "{ z:"),
        ("Low.", "Small."),
    ];
    diff(SMALL, &edits).0.success();
}

#[test]
fn values_that_change_their_meaning_are_breaks() {
    for (edit, says) in [
        (("a: 0, b: 1", "a: 1, b: 0"), r#"reads [0].kind as "b", not "a""#),
        (("{ y: u8 }", "{ y: i8 }"), "reads [0].y as -"),
        (("b: 1 }", "b: 1, c: 77 }"), "77 is none of the values"),
    ] {
        let shown = diff(SMALL, &[edit]).0.code(1).out();
        assert!(shown.contains(says), "{shown}");
    }
}

#[test]
fn a_change_with_no_witness_is_not_called_compatible() {
    assert!(diff(SMALL, &[("x < 100", "x <= 99")]).0.code(3).out().contains("unproven"));
}
