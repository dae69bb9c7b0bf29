//! Each bad spec gets exactly one diagnostic, on the right text.

use segspec_language::{Diagnostics, Spec};

fn load(types: &str) -> Result<Spec, Diagnostics> {
    let types: String = types.lines().map(|line| format!("  {line}\n")).collect();
    Spec::load("bad.yaml", &format!("format: bad\ntypes:\n{types}"))
}

/// A record with the fields `n`, `name` and `items`, under the rule `rule`.
fn record_with(rule: &str) -> String {
    format!(
        "A:\n  fields:\n    - n: uvarint\n    - name: {{ text: uvarint }}\n    \
         - items: {{ list: uvarint, count: uvarint }}\n  rules:\n    r:\n      doc: R.\n      {rule}"
    )
}

#[track_caller]
fn assert_one(types: &str, underlined: &str, says: &str) {
    let errors = load(types).expect_err(types);
    let [only] = errors.list() else { panic!("expected one diagnostic, got {errors:?}") };
    assert_eq!(errors.underlined(only), underlined, "{errors}");
    assert!(errors.to_string().contains(says), "{errors}");
}

#[test]
fn misspelt_names_get_a_suggestion() {
    assert_one("A: uvarnit", "uvarnit", "did you mean `uvarint`?");
    assert_one("Row: uvarint\nB: { list: Rwo, count: uvarint }", "Rwo", "did you mean `Row`?");
    assert_one("A: { lsit: uvarint, count: uvarint }", "lsit", "did you mean `list`?");
    assert_one(&record_with("require: len(itmes) > 0"), "itmes", "did you mean `items`?");
    assert_one(&record_with("require: lne(items) > 0"), "lne", "did you mean `len`?");
    assert_one(&record_with("requier: n > 0"), "requier", "did you mean `require`?");
}

#[test]
fn expressions_are_typed() {
    assert_one(&record_with("require: n"), "n", "expected a condition, found an integer");
    assert_one(&record_with("require: n == name"), "name", "expected an integer, found text");
    assert_one(&record_with("require: items > 0"), "items", "a list cannot be compared");
    assert_one(&record_with("require: 0 < n < 9"), "0 < n", "join two comparisons");
    assert_one(&record_with("require: n.size > 0"), "size", "an integer has no field `size`");
    assert_one(&record_with("require: present(n)"), "n", "that may be absent");
    assert_one(&record_with("computed: { n: name }"), "name", "expected an integer");
    assert_one(&record_with("computed: { n: n + 1 }"), "n + 1", "computed from itself");
}

#[test]
fn syntax_errors_point_into_the_expression() {
    assert_one(&record_with("require: n = 1"), "=", "equality is `==`");
    assert_one(
        &record_with("require: n > 18446744073709551616"),
        "18446744073709551616",
        "2^64 - 1",
    );
    assert_one(&record_with("require: name == \"a"), "\"a", "never ends");
    let deep = "(".repeat(5000);
    assert_one(&record_with(&format!("require: {deep}")), &deep, "at most 200 tokens");
}

#[test]
fn rules_are_explained_and_in_their_place() {
    assert_one(
        "A: { type: uvarint, rules: { r: { require: value > 0 } } }",
        "r",
        "never explained",
    );
    assert_one(&record_with("increasing: n"), "increasing", "about the items of a list");
    assert_one(
        "A: { type: uvarint, rules: { utf8: { require: value > 0, doc: R. } } }",
        "utf8",
        "built-in",
    );
    let early = "A:\n  fields:\n    - a: { type: uvarint, rules: { r: { require: a < b, doc: R. } } }\n    - b: uvarint";
    assert_one(early, "b", "has not been read yet");
    let tiles = "B: { fields: [{ n: uvarint }] }\nA: { list: B, count: uvarint, rules: { r: { tiles: n, doc: R. } } }";
    assert_one(tiles, "n", "is a `slice`");
}

#[test]
fn names_that_code_could_not_have_are_refused() {
    assert_one("Vec: uvarint", "Vec", "needs the name");
    assert_one("A: uvarint\nAView: uvarint", "AView", "already generates");
    assert_one(
        "A: { fields: [{ rowId: uvarint }, { row_id: uvarint }] }",
        "row_id",
        "same name in code",
    );
    assert_one("a: uvarint", "a", "starts with a capital");
}

#[test]
fn types_fit_together() {
    assert_one("A: { fields: [{ b: B }] }\nB: { fields: [{ a: A }] }", "A", "contains itself");
    assert_one("A: { fields: [{ n: uint }] }", "uint", "binary integers are `uvarint`");
    assert_one("A: { params: [n], type: uvarint }\nB: A", "A", "expected `A(n)`");
    assert_one("A: { list: uvarint }", "list", "needs `count`");
    assert_one("A: { text: uvarint, count: uvarint }", "count", "does not go with");
    assert_one("A: { files: [{ a: { file: ../a, type: uvarint } }] }", "../a", "in the folder");
    assert_one("A: { type: uvarint, doc: one, two }", "two", "ends a value at a comma");
}

#[test]
fn several_mistakes_are_shown_in_one_run() {
    let errors = load("A: uvarnit\nB:\n  fields:\n    - a: A\n    - c: Nope").unwrap_err();
    let expected = "\
error: there is no type `uvarnit`
 --> bad.yaml:3:6
  |
3 |   A: uvarnit
  |      ^^^^^^^
  |
  = help: did you mean `uvarint`?

error: there is no type `Nope`
 --> bad.yaml:7:12
  |
7 |       - c: Nope
  |            ^^^^

error: bad.yaml has 2 errors";
    assert_eq!(errors.to_string(), expected);
}

#[test]
fn bombs_are_refused_at_once() {
    let doubling = |level: usize| {
        format!("T{level}: {{ fields: [{{ a: T{0} }}, {{ b: T{0} }}] }}\n", level + 1)
    };
    let types = (0..30).map(doubling).collect::<String>() + "T30: uvarint";
    assert!(load(&types).unwrap_err().to_string().contains("at most 10000 fields"));
    let aliases = |level: usize| {
        format!("a{level}: &a{level} [{}]\n", format!("*a{}, ", level - 1).repeat(9))
    };
    let yaml = "a0: &a0 [x]\n".to_owned() + &(1..12).map(aliases).collect::<String>();
    assert!(Spec::load("bomb.yaml", &yaml).unwrap_err().to_string().contains("invalid YAML"));
}

#[test]
fn malformed_yaml_has_a_line() {
    let errors = load("A: uvarint\nA: uvarint").unwrap_err().to_string();
    assert!(errors.contains("duplicate") && errors.contains("bad.yaml:4:3"), "{errors}");
    assert!(Spec::load("empty.yaml", "").unwrap_err().to_string().contains("expected a spec"));
}
