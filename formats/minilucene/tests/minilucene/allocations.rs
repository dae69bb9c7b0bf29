use segspec_minilucene::raw;
use segspec_runtime::{Codec, Files};

fn segment_of(documents: u64) -> Files {
    let posting = |doc_id| raw::Posting { doc_id, term_frequency: 2, positions: vec![0, 300] };
    let term =
        |id| raw::Term { field: "f".into(), term: format!("{id:09}"), postings: vec![posting(id)] };
    let data = raw::SegmentData {
        stored: (0..documents).map(|id| [("f".to_owned(), format!("\"{id}\"\n"))].into()).collect(),
        norms: vec![raw::FieldNorms { field: "f".into(), lengths: vec![2; documents as usize] }],
        terms: (0..documents).map(term).collect(),
    };
    raw::SegmentData::encode(&data, &Default::default()).unwrap()
}

#[test]
fn validating_and_iterating_allocate_nothing_per_item() {
    let allocations = [1_000, 20_000].map(|documents| {
        let (files, mut positions) = (segment_of(documents), 0);
        let measured = allocation_counter::measure(|| {
            let terms =
                raw::SegmentData::validate(&files, &Default::default()).unwrap().terms.unwrap();
            positions =
                terms.iter().flat_map(|term| term.postings).flat_map(|it| it.positions).count();
        });
        assert_eq!(positions as u64, 2 * documents);
        measured.count_total
    });
    assert_eq!(allocations[0], allocations[1]);
}

#[test]
fn a_huge_count_reserves_nothing() {
    let mut files = segment_of(1);
    files.insert("terms.bin".into(), [&[0xff; 8][..], &[0x7f; 99]].concat());
    let measured = allocation_counter::measure(|| {
        let error = raw::SegmentData::decode(&files, &Default::default()).unwrap_err();
        assert_eq!(error.finding().unwrap().rule.id, "truncated");
    });
    assert!(measured.bytes_max < 10_000, "{measured:?}");
}
