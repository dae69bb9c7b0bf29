//! What is promised of a set of vectors.

use std::collections::{BTreeMap, BTreeSet};

use segspec_conformance::random::{Dice, entropy};
use segspec_conformance::{Expect, Subject, Vector};
use segspec_language::interpret::{Reader, Span, Waiver};
use segspec_runtime::Data;

use crate::{PUBLISHED, V1, derive, load};

fn rules_under(subjects: &[&str]) -> BTreeSet<String> {
    PUBLISHED
        .iter()
        .filter(|it| subjects.contains(&&*it.subject))
        .filter_map(|it| it.rule.clone())
        .collect()
}

#[test]
fn the_set_is_small_and_its_names_are_unique() {
    let bytes: usize = segspec_vectors::MINILUCENE_V1.iter().map(|(_, text)| text.len()).sum();
    assert!(
        bytes < 2_000_000 && PUBLISHED.len() < 1_000,
        "{bytes} bytes, {} vectors",
        PUBLISHED.len()
    );
    assert_eq!(PUBLISHED.iter().map(|it| &it.name).collect::<BTreeSet<_>>().len(), PUBLISHED.len());
}

#[test]
fn every_subject_and_rule_has_vectors() {
    for subject in Subject::all(&V1).map(|it| it.name()) {
        for expect in [Expect::Accept, Expect::Reject] {
            assert!(
                PUBLISHED.iter().any(|it| it.subject == subject && it.expect == expect),
                "{subject}"
            );
        }
    }
    for rule in V1.built_in_rules() {
        assert!(PUBLISHED.iter().any(|it| it.rule.as_deref() == Some(&rule.id)), "{}", rule.id);
    }
    let in_parts = rules_under(&[
        "uvarint",
        "text",
        "posting",
        "posting-list",
        "document",
        "stored",
        "field-norms",
        "norms",
    ]);
    assert!(in_parts.is_subset(&rules_under(&["segment-data"])));
}

#[test]
fn an_invalid_vector_is_accepted_with_its_rule_switched_off() {
    let leaves_no_value = |vector: &Vector| {
        let rule = vector.rule.as_deref().unwrap();
        let way = vector.name.rsplit('/').next().unwrap();
        ["truncated", "varint-overflow", "missing-file"].contains(&rule)
            || rule.ends_with("-json")
            || way.starts_with("lone-")
            || rule == "postings-contiguous"
                && ["past-the-end", "file-cut", "wrong-offset", "end-wraps", "too-many"]
                    .iter()
                    .any(|it| way.ends_with(it))
    };
    for vector in PUBLISHED.iter().filter(|it| it.expect == Expect::Reject) {
        let subject = Subject::named(&V1, &vector.subject).unwrap();
        let params = subject.params_from_json(&vector.params).unwrap();
        assert_eq!(subject.read(&params, &vector.data).report.findings.len(), 1, "{}", vector.name);
        let lenient = Reader::new(&V1).waiving(Waiver::Rule(vector.rule.clone().unwrap()));
        let findings = lenient.read(subject.ty, &params, &vector.data).report.findings;
        assert_eq!(findings.is_empty(), !leaves_no_value(vector), "{}: {findings:?}", vector.name);
    }
}

#[test]
fn the_spans_of_each_accepted_vector_cover_each_byte_once() {
    for vector in PUBLISHED.iter().filter(|it| it.expect == Expect::Accept) {
        let subject = Subject::named(&V1, &vector.subject).unwrap();
        let mut counts: BTreeMap<String, Vec<u8>> = match &vector.data {
            Data::Bytes(bytes) => [(String::new(), vec![0; bytes.len()])].into(),
            Data::Files(files) => {
                files.iter().map(|(name, it)| (name.clone(), vec![0; it.len()])).collect()
            }
        };
        let mut count = |span: &Span<'_>| {
            counts.get_mut(span.file).unwrap()[span.range()].iter_mut().for_each(|it| *it += 1)
        };
        Reader::new(&V1).telling(&mut count).read(
            subject.ty,
            &subject.params_from_json(&vector.params).unwrap(),
            &vector.data,
        );
        // The reference leaves files behind that are no part of its index.
        counts.retain(|_, counts| !vector.name.contains("/sample/") || counts.contains(&1));
        assert!(counts.values().flatten().all(|&it| it == 1), "{}: {counts:?}", vector.name);
    }
}

const NEW_RULE: &str = "      lengths-bounded:
        require: sum(lengths) <= 70000
        doc: A field has few tokens.
      norms-cover-documents:";

#[test]
fn a_new_rule_brings_its_tests_and_leaves_the_others() {
    let edited = load(&V1.source.replacen("      norms-cover-documents:", NEW_RULE, 1));
    let by_name = |vectors: Vec<Vector>| {
        vectors.into_iter().map(|it| (it.name.clone(), it)).collect::<BTreeMap<_, _>>()
    };
    let (before, after) = (by_name(derive(&V1)), by_name(derive(&edited)));
    let boundary = |expect| {
        after.values().any(|it| {
            it.subject == "segment-data"
                && it.name.contains("lengths-bounded")
                && it.expect == expect
        })
    };
    assert!(boundary(Expect::Reject) && boundary(Expect::Accept));
    for (name, old) in before {
        let subject = Subject::named(&edited, &old.subject).unwrap();
        let findings = subject
            .read(&subject.params_from_json(&old.params).unwrap(), &old.data)
            .report
            .findings;
        if findings.iter().all(|it| it.rule.id != "lengths-bounded") {
            assert_eq!(after.get(&name).map(|it| &it.data), Some(&old.data), "{name}");
        }
    }

    let subject = Subject::named(&edited, "norms").unwrap();
    let breaks_it = |seed| {
        let (valid, _) = Dice::new(&entropy(seed, 100)).valid(subject)?;
        let (case, data, _) = Dice::new(&entropy(!seed, 16)).broken(subject, &valid)?;
        Some(subject.read(&case.params, &data).report.findings[0].rule.id == "lengths-bounded")
    };
    assert!((0..200).filter_map(breaks_it).any(|it| it));
}

const HARD_RULE: &str = "
format: hard
types:
  Nonce:
    bytes: uvarint
    rules:
      not-lucky:
        require: sha256(value) != 'ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb'
        doc: The digest of one letter is taken.
";

#[test]
fn a_rule_with_no_vector_needs_an_example() {
    let error = |source: &str| segspec_conformance::derive(&load(source)).unwrap_err().to_string();
    assert!(error(HARD_RULE).contains("no vector breaks `not-lucky`"));
    let with_example = |bytes| {
        format!(
            "{HARD_RULE}examples:\n  lucky: {{ type: Nonce, bytes: {bytes}, breaks: not-lucky }}"
        )
    };
    assert!(error(&with_example("0162")).contains("does not break `not-lucky`"));
    assert!(
        derive(&load(&with_example("0161")))
            .iter()
            .any(|it| it.name == "nonce/not-lucky/example/lucky")
    );
}
