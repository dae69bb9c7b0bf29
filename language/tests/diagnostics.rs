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
    assert_one(
        "A: { files: [{ a: { file: x, type: u8 } }] }\nB: { files: [{ b: { file: x, type: u8 } }, { a: A }] }",
        "B",
        "are the file `x`",
    );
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

#[test]
fn layouts_that_cannot_work_are_refused() {
    let record = |fields: &str| format!("A: {{ fields: [{fields}] }}");
    assert_one(&record("{ a: u32 }"), "u32", "`u32be` or `u32le`");
    assert_one(&record("{ a: { text: i8 } }"), "i8", "make the signed integer a field");
    assert_one(&record("{ a: { bytes: rest } }, { b: uvarint }"), "b", "only fields of fixed size");
    assert_one(&record("{ a: { list: { bytes: 0 }, count: u8 } }"), "a", "take no bytes");
    assert_one(&record("{ a: { list: { bytes: rest }, count: u8 } }"), "a", "read to the end");
    assert_one(
        &record("{ n: u8 }, { a: { at: n + 1, type: u8 } }, { h: { heap: full } }"),
        "a",
        "could not set this offset",
    );
    assert_one(&record("{ rest: u8 }, { a: { bytes: rest } }"), "rest", "two things");
    assert_one("A: { if: true, type: u8 }", "if", "belongs in a record");
    assert_one(
        "A: { compressed: gzip, type: B }\nB: { compressed: gzip, type: u8 }",
        "A",
        "cannot hold another",
    );
}

#[test]
fn enums_bits_and_cases_are_told_apart() {
    assert_one("A: { enum: u8, values: { a: 1, b: 1 } }", "1", "already `a`");
    assert_one("A: { enum: u8, values: { a: 256 } }", "256", "from 0 to 255");
    assert_one("A: { enum: u8, values: { a_b: 1, aB: 2 } }", "aB", "same name in code");
    assert_one("A: { in: u8, bits: [{ a: 0-3 }, { b: 3 }] }", "3", "`a` has some of these bits");
    assert_one("A: { in: u8, bits: [{ a: 8 }] }", "8", "from 0 to 7");
    assert_one(
        "A: { switch: u8, cases: [{ a: { when: 1 } }, { b: { when: 1 } }] }",
        "1",
        "already has a case",
    );
    let kind = "K: { enum: u8, values: { red: 1 } }\nA: { type: K, rules: { r: { require: value != 'rde', doc: R. } } }";
    assert_one(kind, "'rde'", "did you mean `red`?");
}

#[test]
fn recursion_ends() {
    assert_one("A: { max-depth: 9, fields: [{ n: u8 }, { a: A }] }", "A", "never ends");
    assert_one(
        "A: { max-depth: 9, params: [n], fields: [{ a: { if: n > 0, type: A(n) } }] }",
        "A",
        "at least one byte",
    );
    assert_one("A: { max-depth: 101, fields: [{ n: u8 }] }", "101", "from 1 to 100");
    assert_one(
        "A: { max-depth: 9, fields: [{ a: { list: A, count: u8 } }, { b: Nope }] }",
        "Nope",
        "no type",
    );
}

#[test]
fn a_writer_can_work_out_what_is_computed() {
    let with = |fields, formula| {
        format!(
            "A: {{ fields: [{fields}], rules: {{ r: {{ computed: {{ n: '{formula}' }}, doc: R. }} }} }}"
        )
    };

    for (fields, text, says) in [
        ("{ n: u32le }", "crc32(bytes(n))", "depends on itself"),
        ("{ n: uvarint }, { a: u8 }", "size(n, a)", "depends on itself"),
        ("{ n: u8 }, { a: { bytes: n } }", "size(a)", "the layout reads it"),
    ] {
        let errors = load(&with(fields, text)).expect_err(text);
        assert!(errors.list().len() == 1 && errors.to_string().contains(says), "{errors}");
    }
}
