//! All that an index holds, against Lucene's description of it.

use segspec_lucene::raw::{self, SortOrder};
use segspec_lucene::{Checked, Counts, Detail, Index, Options, Segment, Target};
use serde_json::{Value as Json, json};

use crate::salvage::salvage;
use crate::{all_indexes, check, digests, expected, samples};

fn object(attributes: &[raw::Attribute]) -> Json {
    attributes.iter().map(|it| (it.key.clone(), it.value.clone())).collect()
}

fn described(segment: &Segment) -> Json {
    let (entry, info) = (segment.entry.as_ref().unwrap(), segment.info.as_ref().unwrap());
    let sort = info.sort.iter().map(|key| match &key.order {
        SortOrder::Value(it) => &it.field,
        SortOrder::Numbers(it) => &it.field,
        SortOrder::Terms(it) => &it.field,
        SortOrder::Binary(it) => &it.field,
    });
    let fields = segment.fields.as_ref().unwrap().fields.iter().map(|it| {
        json!({
            "name": it.name, "number": it.number, "indexOptions": it.index_options as u8,
            "docValues": it.doc_values, "docValuesGeneration": it.doc_values_generation,
            "omitsNorms": it.flags.omits_norms, "hasPayloads": it.flags.has_payloads,
            "marksSoftDeletes": it.flags.marks_soft_deletes, "pointDimensions": it.point_dimensions,
            "vectorDimensions": it.vector_dimensions, "attributes": object(&it.attributes),
        })
    });
    json!({
        "name": entry.name, "codec": entry.codec, "documents": info.documents,
        "deleted": entry.deleted, "softDeleted": entry.soft_deleted,
        "files": Vec::from_iter(segment.files.iter().filter(|it| !it.contains('/'))),
        "sort": Vec::from_iter(sort), "fields": Vec::from_iter(fields),
    })
}

#[test]
fn every_version_is_sound_and_reads_as_lucene_reads_it() {
    for folder in all_indexes() {
        let (Checked { index, report, counts }, salvaged) = (check(&folder), salvage(&folder));
        assert_eq!(report.findings, [], "{folder:?}");
        let commit = &index.commit.as_ref().unwrap().1;
        let raw::Release { major, minor, bugfix } = commit.written_by;
        let Counts { terms, postings, tokens, points, vectors } = counts;
        let digests = index.segments.iter().map(|it| digests::of(&index.reader(it).unwrap()));
        let ours = json!({
            "lucene": format!("{major}.{minor}.{bugfix}"), "userData": object(&commit.user_data),
            "segments": Vec::from_iter(index.segments.iter().map(described)), "documents": salvaged.documents,
            "counts": { "terms": terms, "postings": postings, "tokens": tokens, "points": points, "vectors": vectors },
            "digests": Vec::from_iter(digests),
        });
        for (key, theirs) in expected(&folder).as_object().unwrap() {
            assert_eq!(ours[key], *theirs, "{key} of {folder:?}");
        }
        assert_eq!((salvaged.unverified, salvaged.lost.len()), (0, 0));
    }
}

/// The test above holds the plain scan to Lucene's.
#[test]
fn steps_and_advances_of_any_length_can_be_mixed() {
    let mut random = fastrand::Rng::with_seed(1);
    for folder in
        all_indexes().into_iter().filter(|it| it.ends_with("large") || it.ends_with("terms"))
    {
        let (index, _) = Index::open(&Target::recognize(&folder).unwrap(), Options::default());
        let reader = index.reader(&index.segments[0]).unwrap();
        for terms in reader.fields().filter_map(|it| reader.terms(it).unwrap()) {
            let (mut cursor, mut postings) = (terms.cursor(), terms.postings(Detail::Documents));
            while cursor.next_term().unwrap().is_some() {
                let info = cursor.info().unwrap();
                postings.start(&info).unwrap();
                let all = Vec::from_iter(std::iter::from_fn(|| postings.next_document().unwrap()));
                postings.start(&info).unwrap();
                let (mut left, mut current) = (all.into_iter(), Some(0));
                while let Some(document) = current {
                    let reach = [0, 20, 300, 3000][random.usize(..4)];
                    let target = document + random.u32(..=reach);
                    current = if reach == 0 {
                        postings.next_document()
                    } else {
                        postings.advance(target)
                    }
                    .unwrap();
                    assert_eq!(current, left.find(|&it| it >= target), "{folder:?}");
                }
            }
        }
    }
}

/// Each tenth of the 450 documents has a `place` of two 32-bit numbers.
#[test]
fn a_range_of_another_type_of_number_is_refused() {
    let target = Target::recognize(&samples().join("10.6.0/plain")).unwrap();
    let (index, _) = Index::open(&target, Options::default());
    let reader = index.reader(&index.segments[0]).unwrap();
    let points = reader.points(reader.field("place").unwrap()).unwrap().unwrap();
    let count_all = |size| {
        let mut count = 0;
        let outcome = points.intersect(&vec![0; size], &vec![0xff; size], |_, _| count += 1);
        outcome.map(|()| count).map_err(|it| it.message)
    };
    assert_eq!(count_all(8), Ok(45));
    for size in [0, 4, 7, 16] {
        let message = format!("a bound has {size} bytes, but these points are indexed by 8");
        assert_eq!(count_all(size), Err(message));
    }
}

/// "the quick brown fox" and "the lazy brown dog", worked out by hand.
#[test]
fn two_documents_have_the_postings_that_one_would_expect() {
    let target = Target::recognize(&samples().join("10.6.0/tutorial")).unwrap();
    let (index, _) = Index::open(&target, Options::default());
    let reader = index.reader(&index.segments[0]).unwrap();
    let terms = reader.terms(reader.field("body").unwrap()).unwrap().unwrap();
    let (mut cursor, mut postings, mut found) =
        (terms.cursor(), terms.postings(Detail::Positions), String::new());
    while let Some(term) = cursor.next_term().unwrap() {
        found += &format!(" {}", str::from_utf8(term).unwrap());
        postings.start(&cursor.info().unwrap()).unwrap();
        while let Some(document) = postings.next_document().unwrap() {
            postings.occurrences(|it| found += &format!(" {document}:{}", it.position)).unwrap();
        }
    }
    assert_eq!(found, " brown 0:2 1:2 dog 1:3 fox 0:3 lazy 1:1 quick 0:1 the 0:0 1:0");
}
