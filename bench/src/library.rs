//! The library beside the baselines, on files in memory. Each result is compared before it is timed.

use std::time::Duration;

use anyhow::{Result, ensure};
use segspec_minilucene::Index;
use segspec_minilucene::raw::{self, PostingList, SegmentData};
use segspec_runtime::{Codec, Files, Lanes, Unobserved, read, simd};

use crate::baselines::{binrw, nom, scalar, writer};
use crate::corpora::Prepared;
use crate::timing::{lone_row, race, row, time};

/// A baseline's parser of terms.bin and postings.bin, given the number of documents.
type TermsParser = fn(&[u8], &[u8], u64) -> Option<Vec<raw::Term>>;

pub fn compare(prepared: &Prepared, segments: &[Files]) -> Result<()> {
    let params = raw::SegmentDataParams::default();
    let values: Vec<SegmentData> =
        segments.iter().map(|it| SegmentData::decode(it, &params)).collect::<Result<_, _>>()?;
    for (files, value) in segments.iter().zip(&values) {
        ensure!(
            nom::segment(files).as_ref() == Some(value)
                && writer::segment(value).as_ref() == Some(files)
        );
        ensure!(SegmentData::encode(value, &params)? == *files);
    }
    validate_postings(segments, &values)?;

    let [ours, theirs] = race([
        &|| time(|| assert!(segments.iter().all(|it| SegmentData::validate(it, &params).is_ok()))),
        &|| time(|| assert!(segments.iter().all(|it| scalar::segment(it).is_some()))),
    ]);
    row("Validate the four files", ours, "scalar loop", theirs);

    let [ours, theirs] = race([
        &|| time(|| values.iter().map(|it| SegmentData::encode(it, &params)).collect::<Vec<_>>()),
        &|| time(|| values.iter().map(writer::segment).collect::<Vec<_>>()),
    ]);
    let (max_docs, expected): (Vec<u64>, u64) = (
        values.iter().map(|it| it.stored.len() as u64).collect(),
        total(values.iter().map(|it| &it.terms[..])),
    );
    drop(values);
    row("Encode", ours, "plain writer", theirs);

    let [ours, theirs] = race([
        &|| time(|| segments.iter().map(|it| SegmentData::decode(it, &params)).collect::<Vec<_>>()),
        &|| time(|| segments.iter().map(nom::segment).collect::<Vec<_>>()),
    ]);
    row("Decode to owned values", ours, "nom, serde_json", theirs);
    read_postings(prepared, segments, &max_docs, expected)
}

/// Both sides are handed each term's slice of `postings.bin`.
fn validate_postings(segments: &[Files], values: &[SegmentData]) -> Result<()> {
    let mut jobs = Vec::new();
    for (files, value) in segments.iter().zip(values) {
        let (mut unread, params) = (&files["postings.bin"][..], raw::PostingListParams::default());
        let lengths = value
            .terms
            .iter()
            .map(|term| Ok(PostingList::draft(&term.postings, &params)?.output.len()));
        let slices = lengths
            .map(|length: Result<usize>| Ok(unread.split_off(..length?).unwrap_or_default()));
        jobs.push((
            &files["postings.bin"][..],
            slices.collect::<Result<Vec<_>>>()?,
            value.stored.len() as u64,
        ));
    }
    let ours = |limit| {
        simd::limit_to(limit);
        let elapsed = time(|| {
            for (pool, slices, max_doc) in &jobs {
                let lanes = &mut Lanes::over(pool);
                let mut scan = |slice| {
                    read::whole(slice, |it| {
                        PostingList::scan_whole(it, lanes, Some(*max_doc), None, &mut Unobserved)
                    })
                };
                assert!(slices.iter().all(|slice| scan(slice).is_ok()));
            }
        });
        simd::limit_to(simd::Limit::None);
        elapsed
    };
    let [best, avx2, portable, theirs] = race([
        &|| ours(simd::Limit::None),
        &|| ours(simd::Limit::Avx2),
        &|| ours(simd::Limit::Scalar),
        &|| {
            time(|| {
                assert!(jobs.iter().all(|(_, slices, max_doc)| {
                    slices.iter().all(|it| scalar::posting_list(it, *max_doc).is_some())
                }))
            })
        },
    ]);
    for (limit, ours) in
        [("", best), (", limited to AVX2", avx2), (", without vector instructions", portable)]
    {
        row(&format!("Validate postings{limit}"), ours, "scalar loop", theirs);
    }
    Ok(())
}

/// The sum of every document id and position, with ids counted within their segment.
fn total<'t>(segments: impl Iterator<Item = &'t [raw::Term]>) -> u64 {
    segments
        .flatten()
        .flat_map(|term| &term.postings)
        .map(|it| it.doc_id + it.positions.iter().sum::<u64>())
        .sum()
}

/// All read `terms.bin` and `postings.bin`, and sum what they find.
fn read_postings(
    prepared: &Prepared,
    segments: &[Files],
    max_docs: &[u64],
    expected: u64,
) -> Result<()> {
    let index = Index::open(prepared.index())?;
    let dictionary = index.dictionary()?;
    let sum_of =
        |posting: &raw::PostingView<'_>| posting.doc_id + posting.positions.iter().sum::<u64>();
    let by_iterator = || {
        dictionary
            .terms()
            .map(|term| term.postings().map(|it| sum_of(&it)).sum::<u64>())
            .sum::<u64>()
    };
    let by_visitor = || {
        let mut sum = 0;
        dictionary.for_each_posting(|_, _, posting| sum += sum_of(posting));
        sum
    };
    ensure!(by_iterator() == by_visitor() && (segments.len() > 1 || by_visitor() == expected));
    let baseline = |terms: TermsParser| -> Duration {
        time(|| {
            let all = segments
                .iter()
                .zip(max_docs)
                .filter_map(|(it, &max_doc)| terms(&it["terms.bin"], &it["postings.bin"], max_doc));
            let all: Vec<_> = all.collect();
            assert_eq!(total(all.iter().map(Vec::as_slice)), expected);
            all
        })
    };
    let [visitor, iterator, by_nom, by_binrw] =
        race([&|| time(by_visitor), &|| time(by_iterator), &|| baseline(nom::terms), &|| {
            baseline(binrw::terms)
        }]);
    row("Read all postings, `for_each_posting`", visitor, "nom", by_nom);
    row("Read all postings, `for_each_posting`", visitor, "binrw", by_binrw);
    row("Read all postings, by iterators", iterator, "nom", by_nom);

    let terms: Vec<_> = dictionary.terms().step_by(7).take(10_000).collect();
    let [seeks] = race([&|| {
        time(|| assert!(terms.iter().all(|it| dictionary.get(it.field, it.term).is_some())))
    }]);
    lone_row(&format!("Seek {} terms", terms.len()), seeks);
    Ok(())
}
