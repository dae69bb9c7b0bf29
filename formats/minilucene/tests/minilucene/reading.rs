//! Look-ups give what a plain pass over the owned value gives.

use std::collections::BTreeMap;

use segspec_minilucene::{Error, Index, Term, raw};
use segspec_runtime::Codec;

use crate::{all_samples, read_folder, sample, write_folder};

type Postings = Vec<(u64, u64, Vec<u64>)>;

fn postings(term: &Term<'_>) -> Postings {
    term.postings()
        .map(|it| (it.doc_id, it.term_frequency, it.positions.iter().collect()))
        .collect()
}

#[test]
fn terms_and_documents_span_segments_and_leave_out_the_deleted() {
    for folder in all_samples() {
        let (mut terms, mut documents) =
            (BTreeMap::<(String, String), Postings>::new(), Vec::new());
        for segment in raw::Index::decode(&read_folder(&folder), &()).unwrap().segments {
            let is_live = |id: u64| {
                segment
                    .live_docs
                    .as_ref()
                    .is_none_or(|it| it.bits[id as usize / 8] & 1 << (id % 8) != 0)
            };
            for raw::Term { field, term, postings } in segment.data.terms {
                for posting in postings.into_iter().filter(|it| is_live(it.doc_id)) {
                    let found = (
                        documents.len() as u64 + posting.doc_id,
                        posting.term_frequency,
                        posting.positions,
                    );
                    terms.entry((field.clone(), term.clone())).or_default().push(found);
                }
            }
            documents.extend(
                (0..)
                    .zip(segment.data.stored)
                    .map(|(id, document)| is_live(id).then_some(document)),
            );
        }

        let index = Index::open(&folder).unwrap();
        let (dictionary, stored) = (index.dictionary().unwrap(), index.documents().unwrap());
        let key = |it: &Term<'_>| (it.field.to_owned(), it.term.to_owned());
        assert!(dictionary.terms().map(|it| (key(&it), postings(&it))).eq(terms.clone()));
        let mut visited = BTreeMap::<_, Postings>::new();
        dictionary.for_each_posting(|field, term, it| {
            let found = (it.doc_id, it.term_frequency, it.positions.iter().collect());
            visited.entry((field.to_owned(), term.to_owned())).or_default().push(found);
        });
        assert_eq!(visited, terms);
        for ((field, term), expected) in &terms {
            assert_eq!(postings(&dictionary.get(field, term).unwrap()), *expected);
            let between = (field.clone(), format!("{term}\0\0"));
            assert!(dictionary.get(field, &between.1).is_none());
            assert_eq!(
                dictionary.seek(field, &between.1).next().map(|it| key(&it)).as_ref(),
                terms.range(between..).next().map(|it| it.0)
            );
        }
        for (id, expected) in (0..).zip(documents.iter().chain([&None])) {
            assert_eq!(stored.get(id).map(|it| it.to_map()), *expected);
        }
        assert!(stored.iter().map(|(_, it)| it.to_map()).eq(documents.into_iter().flatten()));
    }
}

#[test]
fn iterating_postings_allocates_nothing() {
    let index = Index::open(sample("deletes")).unwrap();
    let term = index.dictionary().unwrap().terms().max_by_key(|it| it.postings().count()).unwrap();
    let measured = allocation_counter::measure(|| {
        assert!(term.postings().flat_map(|it| it.positions).count() > 100)
    });
    assert_eq!(measured.count_total, 0);
}

#[test]
fn only_damage_in_what_is_read_stands_in_the_way() {
    let mut files = read_folder(&sample("two-documents"));
    *files.get_mut("segments/seg_000001/postings.bin").unwrap().last_mut().unwrap() += 1;
    let folder = write_folder(&files);
    let index = Index::open(folder.path()).unwrap();
    assert!(
        matches!(index.dictionary(), Err(Error::Invalid(finding)) if finding.rule.id == "file-checksum")
    );
    assert_eq!(index.documents().unwrap().iter().count(), 2);
}
