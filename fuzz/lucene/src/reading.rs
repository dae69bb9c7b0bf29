//! Reads a Lucene index in each way that the library has, whatever a check has said of it.

use std::error::Error;
use std::ops::ControlFlow;

use segspec_lucene::{Detail, Index, Terms};
use segspec_runtime::Report;

/// How many documents, terms and values are read of each kind.
const SAMPLE: usize = 200;

type Outcome = Result<(), Box<dyn Error>>;

/// Reads all that depends on `file`.
pub fn all_with(index: &Index, file: &str) -> Outcome {
    let extension = file.rsplit_once('.').map_or("fnm", |it| it.1);
    let bears_on = |starts: &[&str]| {
        starts.iter().chain(&["fnm", "si", "cf"]).any(|it| extension.starts_with(it))
    };
    let mut report = Report::default();
    if bears_on(&["fd", "liv"]) {
        let documents = index.documents(&mut report);
        let _ = documents
            .walk(0..SAMPLE as u64, &mut Report::default(), |_| ControlFlow::<()>::Continue(()));
    }
    for segment in
        index.segments.iter().filter(|it| !file.starts_with('_') || it.files.contains(file))
    {
        let reader = index.reader(segment)?;
        for field in reader.fields() {
            if bears_on(&["tm", "ti", "doc", "p"])
                && let Some(found) = reader.terms(field)?
            {
                terms(&found)?;
            }
            if bears_on(&["kd"])
                && let Some(points) = reader.points(field)?
            {
                points.intersect(&points.summary.greatest, &points.summary.greatest, |_, _| {})?;
            }
            if bears_on(&["dv"])
                && let Some(values) = reader.doc_values(field)?
            {
                let ids = (0..reader.documents()).step_by(97).take(SAMPLE);
                ids.flat_map(|id| values.get(id).take(SAMPLE)).try_for_each(|it| it.map(drop))?;
            }
            if bears_on(&["ve"])
                && let Some(vectors) = reader.vectors(field)?
            {
                vectors.documents().take(SAMPLE).try_for_each(|id| vectors.get(id).map(drop))?;
                vectors
                    .graph
                    .iter()
                    .try_for_each(|it| it.neighbours(it.levels() / 2, 0).map(drop))?;
            }
        }
    }
    Ok(report.into_result()?)
}

/// A seek must find what a scan does, and so must an advance.
fn terms(terms: &Terms<'_>) -> Outcome {
    let (mut scan, mut seek) = (terms.cursor(), terms.cursor());
    let [mut stepping, mut skipping] = [Detail::Everything; 2].map(|it| terms.postings(it));
    let mut searching = terms.postings(Detail::Documents);
    let (stride, mut number) = (terms.summary.terms / SAMPLE as u64 + 1, 0);
    while scan.next_term()?.is_some() {
        number += 1;
        if number % stride > 0 {
            continue;
        }
        let info = scan.info()?;
        if !seek.seek_exact(scan.term())? || seek.info()? != info {
            return Err("a seek misses a term".into());
        }
        stepping.start(&info)?;
        skipping.start(&info)?;
        searching.start(&info)?;
        for _ in 0..SAMPLE {
            let Some(target) =
                (0..300).map_while(|_| stepping.next_document().transpose()).last().transpose()?
            else {
                break;
            };
            let found = [skipping.advance(target)?, searching.advance(target)?];
            let mut sums = [0_u64; 2];
            for (postings, sum) in [&mut stepping, &mut skipping].into_iter().zip(&mut sums) {
                postings
                    .occurrences(|it| *sum += u64::from(it.position) + it.payload.len() as u64)?;
            }
            // Once it has ended, `stepping` has no document to show.
            if found != [Some(target); 2] || sums[0] > 0 && sums[0] != sums[1] {
                return Err("an advance misses a document".into());
            }
        }
    }
    Ok(())
}
