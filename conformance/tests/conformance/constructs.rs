//! Each construct of the language has a tiny spec. It reads and writes bytes that were worked out by
//! hand or by another program, and derives a vector for each rule that it brings.

use std::path::Path;

use segspec_conformance::{Case, Subject};
use segspec_language::Spec;
use segspec_language::interpret::Writer;
use segspec_runtime::Data;
use serde_json::{Value as Json, json};

fn spec(name: &str) -> Spec {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../codegen/consumer/specs");
    Spec::load_file(&folder.join(name).with_extension("yaml")).unwrap()
}

fn data(hex: &str) -> Data {
    Data::Bytes(hex::decode(hex.replace(' ', "")).unwrap())
}

#[track_caller]
fn assert_reads((name, ty): (&str, &str), hex: &str, json: &Json) {
    let spec = spec(name);
    let subject = Subject::named(&spec, ty).unwrap();
    let reading = subject.read(&[], &data(hex));
    assert_eq!(reading.report.findings, []);
    assert_eq!(
        &serde_json::from_str::<Json>(subject.value_json(&reading.value).get()).unwrap(),
        json
    );
}

fn written((name, ty): (&str, &str), json: &Json) -> Result<Data, String> {
    let spec = spec(name);
    let subject = Subject::named(&spec, ty).unwrap();
    let case = Case { params: Vec::new(), value: subject.value_from_json(json).unwrap() };
    Writer::new(&spec).write(subject.ty, &[], &case.value).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_both_ways(subject: (&str, &str), hex: &str, json: Json) {
    assert_reads(subject, hex, &json);
    assert_eq!(written(subject, &json), Ok(data(hex)));
}

#[track_caller]
fn assert_refused(subject: (&str, &str), json: Json, says: &str) {
    let error = written(subject, &json).unwrap_err();
    assert!(error.contains(says), "{error}");
}

#[test]
fn numbers() {
    assert_both_ways(
        ("numbers", "Unsigned"),
        "ff 0102 010203 01020304 8000000000000001",
        json!({ "a": 255, "b": 0x0102, "c": 0x030201, "d": 0x04030201, "e": "9223372036854775809" }),
    );
    assert_both_ways(
        ("numbers", "Signed"),
        "fe 0080 fffffe ffffffffffffffff 03 807f",
        json!({ "a": -2, "b": -32768, "c": -2, "d": -1, "zigzag": -2, "leb": -128 }),
    );
    assert_both_ways(
        ("numbers", "Floats"),
        "ff800000 000000000000f83f",
        json!({ "single": "ff800000", "double": 1.5 }),
    );
    assert_both_ways(("numbers", "Steps"), "03 fffe 0000 0005", json!([-2, -2, 3]));
    assert_refused(
        ("numbers", "Unsigned"),
        json!({ "a": 0, "b": 0, "c": 1 << 24, "d": 0, "e": 0 }),
        "24 bits",
    );
}

#[test]
fn bits_magic_and_enums() {
    assert_both_ways(
        ("bit-fields", "Blocks"),
        "0001 a3ff",
        json!([{ "is_last": false, "level": "fast", "size": 1 }, { "is_last": true, "level": "small", "size": 1023 }]),
    );
    assert_refused(
        ("bit-fields", "Flags"),
        json!({ "is_last": true, "level": "fast", "size": 1024 }),
        "10 bits",
    );
    assert_both_ways(("magic", "Header"), "52494646 0001 09", json!({ "flags": 9 }));
    assert_both_ways(("enums", "Palette"), "02 0002 0100", json!(["green", "red"]));
    assert_both_ways(("enums", "Sign"), "ff", json!("minus"));
}

#[test]
fn conditions_and_switches() {
    let entry = |flags, name: Json, extra: Json| json!({ "flags": flags, "name": name, "extra": extra, "ids": null });
    let entries = [entry(0, Json::Null, Json::Null), entry(1, json!("a"), json!(7))];
    assert_both_ways(
        ("conditions", "Entries"),
        "02 02 00 01 0161 07000000",
        json!({ "version": 2, "entries": entries }),
    );
    assert_refused(
        ("conditions", "Entries"),
        json!({ "version": 1, "entries": entries }),
        "must be null",
    );
    assert_both_ways(("switches", "Tagged"), "00", json!("nothing"));
    assert_both_ways(("switches", "Tagged"), "07 01 0161", json!({ "words": ["a"] }));
    let record = |kind| json!({ "kind": kind, "name": "x", "body": { "shape": -1 }, "extensions": [{ "unknown": "aa" }] });
    assert_both_ways(("switches", "Record"), "02 78 ffff 01 01aa", record("line"));
    assert_refused(("switches", "Record"), record("note"), "does not select this case");
}

#[test]
fn lists() {
    let counted = |count| json!({ "count": count, "pairs": [8, 9], "corners": [1, 2, 3] });
    assert_both_ways(("list-ends", "Counted"), "01 0809 010002000300", counted(1));
    assert_eq!(written(("list-ends", "Counted"), &counted(99)), Ok(data("01 0809 010002000300")));
    assert_refused(
        ("list-ends", "Counted"),
        json!({ "count": 1, "pairs": [8], "corners": [1, 2, 3] }),
        "count * 2 is 2",
    );
    assert_both_ways(("list-ends", "Terminated"), "6100 626300 00", json!(["a", "bc"]));
    assert_refused(("list-ends", "Terminated"), json!(["a", ""]), "starts with the terminator");
    assert_refused(("list-ends", "CString"), json!("a\0b"), "its own terminator");
    assert_refused(
        ("list-ends", "UpToLast"),
        json!([{ "is_more": 1, "value": 0 }]),
        "must end in an item",
    );
    assert_both_ways(
        ("list-ends", "ToEnd"),
        "0001 0100 ff",
        json!({ "items": [1, 256], "trailer": 255 }),
    );
}

#[test]
fn sizes_offsets_and_alignment() {
    assert_both_ways(
        ("sizes", "Prefixed"),
        "04 00010002 09",
        json!({ "words": [1, 2], "after": 9 }),
    );
    assert_eq!(
        written(("sizes", "Measured"), &json!({ "total": 0, "kind": 9, "words": [1] })),
        Ok(data("0500 09 0001"))
    );
    let either = json!({ "is_text": 0, "size": 9, "text": null, "words": [7] });
    assert_eq!(written(("sizes", "Either"), &either), Ok(data("00 02 0007")));
    assert_both_ways(("sizes", "Passed"), "03 aabb", json!({ "length": 3, "payload": "aabb" }));
    let directory = |at| json!({ "names": ["a", "bc"], "comment_at": at, "comment": "d" });
    assert_both_ways(("offsets", "Directory"), "02 05 07 0a00 0161 026263 6400", directory(10));
    assert_reads(("offsets", "Directory"), "02 0a 07 0500 6400 026263 0161", &directory(5));
    assert_reads(("offsets", "Sparse"), "02 ff 0009 ff", &json!({ "number": 9 }));
    assert_both_ways(
        ("alignment", "Many"),
        "02 0161 0000 07 03616263 08",
        json!([{ "name": "a", "number": 7 }, { "name": "abc", "number": 8 }]),
    );
}

/// The sums are the catalogued ones of "123456789". The digest is from `sha1sum`.
#[test]
fn checksums() {
    let sums = json!({ "crc": 0, "data": "313233343536373839", "castagnoli": 0, "adler": 0 });
    assert_eq!(
        written(("checksums", "Sums"), &sums),
        Ok(data("cbf43926 313233343536373839 e3069283 091e01de"))
    );
    let sealed = json!({ "total": 0, "text_at": 0, "text": "a", "digest": "00".repeat(20) });
    assert_eq!(
        written(("checksums", "Sealed"), &sealed),
        Ok(data("18 02 0161 b04551cafc7ed6cdcdb0d2b67cbecc17ed68e057"))
    );
}

/// The streams are from Python's `zlib`.
#[test]
fn streams() {
    assert_reads(
        ("streams", "Zlib"),
        "789c6364620600000d0007 09",
        &json!({ "numbers": [1, 2, 3], "after": 9 }),
    );
    assert_reads(
        ("streams", "Framed"),
        "05000000 4b4c840100",
        &json!({ "size": 5, "text": "aaaaaaaaaa" }),
    );
    assert_refused(
        ("streams", "Zlib"),
        json!({ "numbers": vec![0; 201], "after": 0 }),
        "inflate-limit",
    );
}

#[test]
fn recursion_and_imports() {
    let sum =
        json!({ "sum": { "left": { "number": 5 }, "right": { "negation": { "number": -1 } } } });
    assert_both_ways(("recursion", "Expression"), "01 0005 02 00ff", sum);
    let point = |x, y| json!({ "x": x, "y": y });
    assert_both_ways(
        ("imports", "Drawing"),
        "01 01020304",
        json!([{ "from": point(1, 2), "to": point(3, 4) }]),
    );
}

#[test]
fn each_derives_a_vector_for_every_rule_that_it_brings() {
    for (name, brought) in [
        ("numbers", "varint-minimal varint-overflow"),
        ("bit-fields", "reserved-bits unknown-value"),
        ("magic", "magic"),
        ("enums", "unknown-value"),
        ("conditions", "utf8"),
        ("switches", "unknown-value"),
        ("list-ends", "empty-item utf8"),
        ("sizes", "no-value"),
        ("offsets", "overlap"),
        ("alignment", "padding"),
        ("checksums", ""),
        ("streams", "compression inflate-limit"),
        ("recursion", "too-deep"),
        ("imports", ""),
        ("names", "too-deep"),
        ("../../../spec/examples/png", "magic"),
        ("../../../spec/examples/git-pack-index", "magic"),
    ] {
        // This fails unless each rule that the spec declares has a vector.
        let vectors = segspec_conformance::derive(&spec(name)).expect(name);
        // A pack index has a list that takes any bytes that are added.
        let trailing = Some("trailing-bytes").filter(|_| !name.ends_with("pack-index"));
        for rule in brought.split_whitespace().chain(["truncated"]).chain(trailing) {
            assert!(
                vectors.iter().any(|it| it.rule.as_deref() == Some(rule)),
                "{name} lacks {rule}"
            );
        }
    }
}

#[test]
fn a_whole_file_has_the_vectors_of_all_its_parts() {
    let vectors = segspec_conformance::derive(&spec("alignment")).unwrap();
    for name in ["valid/body.data/", "padding/padding/", "trailing-bytes/body/", "little-data/"] {
        assert!(vectors.iter().any(|it| it.name.starts_with(&format!("chunks/{name}"))), "{name}");
    }
    assert_eq!(spec("bit-fields").outermost_types().len(), 1);
}

#[test]
fn packed_numbers() {
    let low = |numbers| json!({ "width": 12, "numbers": numbers });
    assert_both_ways(("packed", "Low"), "0c 03 214365 0100", low([0x321, 0x654, 1]));
    assert_refused(("packed", "Low"), low([0, 0, 0x1000]), "12 bits");
    assert_both_ways(
        ("packed", "High"),
        "ab80 3412 7856 bc9a",
        json!({ "bytes": [5, 2, 7], "words": [0x123, 0x456, 0x789, 0xabc] }),
    );
    // Each lane has three whole numbers, and a fourth in the nibbles that they leave.
    let numbers = [0x111, 0x222, 0x333, 0xabc, 0x444, 0x555, 0x666, 0xdef];
    assert_both_ways(
        ("packed", "Lanes"),
        "08 4d441a11 5e552b22 6f663c33",
        json!({ "count": 8, "numbers": numbers }),
    );
    assert_both_ways(
        ("packed", "Groups"),
        "05 1b 01 0001 000001 00000001 ac02",
        json!([1, 1 << 8, 1 << 16, 1 << 24, 300]),
    );
    let spec = spec("packed");
    for (ty, hex, rule) in [
        ("Low", "0c 01 2143", "padding"),
        ("Low", "00 01", "packing"),
        ("Lanes", "02 000000", "packing"),
        ("Groups", "04 40 0100 010101", "varint-minimal"),
        ("Groups", "01 8080808010", "packing"),
    ] {
        let findings = Subject::named(&spec, ty).unwrap().read(&[], &data(hex)).report.findings;
        assert_eq!(findings[0].rule.id, rule, "{hex}");
    }
}
