//! A plain writer, with serde_json for the documents.

use segspec_minilucene::raw::{Posting, SegmentData};
use segspec_runtime::Files;

use super::nom::{has_norms_in_order, is_sorted};

#[inline]
fn varint(out: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

fn frame(out: &mut Vec<u8>, bytes: &[u8]) {
    varint(out, bytes.len() as u64);
    out.extend_from_slice(bytes);
}

/// The gap from `previous` up to `value`, which takes its place.
#[inline]
fn gap(previous: &mut Option<u64>, value: u64) -> Option<u64> {
    previous.replace(value).map_or(Some(value), |before| (before < value).then(|| value - before))
}

fn posting_list(out: &mut Vec<u8>, postings: &[Posting], max_doc: u64) -> Option<()> {
    varint(out, postings.len() as u64);
    let mut last_doc_id = None;
    for Posting { doc_id, term_frequency, positions, .. } in postings {
        if *doc_id >= max_doc
            || *term_frequency == 0
            || !positions.is_empty() && positions.len() as u64 != *term_frequency
        {
            return None;
        }
        varint(out, gap(&mut last_doc_id, *doc_id)?);
        varint(out, *term_frequency);
        varint(out, positions.len() as u64);
        let mut last_position = None;
        for &position in positions {
            varint(out, gap(&mut last_position, position)?);
        }
    }
    Some(())
}

pub fn segment(data: &SegmentData) -> Option<Files> {
    let [mut stored, mut norms, mut terms, mut postings, mut json] = [const { Vec::new() }; 5];
    varint(&mut stored, data.stored.len() as u64);
    for document in &data.stored {
        json.clear();
        serde_json::to_writer(&mut json, document).ok()?;
        frame(&mut stored, &json);
    }
    varint(&mut norms, data.norms.len() as u64);
    for field in &data.norms {
        frame(&mut norms, field.field.as_bytes());
        varint(&mut norms, Some(field.lengths.len()).filter(|&it| it == data.stored.len())? as u64);
        field.lengths.iter().for_each(|&length| varint(&mut norms, length));
    }
    varint(&mut terms, data.terms.len() as u64);
    for term in &data.terms {
        let offset = postings.len();
        posting_list(&mut postings, &term.postings, data.stored.len() as u64)?;
        frame(&mut terms, term.field.as_bytes());
        frame(&mut terms, term.term.as_bytes());
        varint(&mut terms, offset as u64);
        varint(&mut terms, (postings.len() - offset) as u64);
    }
    let files = [
        ("stored.bin", stored),
        ("norms.bin", norms),
        ("terms.bin", terms),
        ("postings.bin", postings),
    ];
    (is_sorted(&data.terms) && has_norms_in_order(&data.norms, &data.terms))
        .then(|| files.map(|(name, it)| (name.to_owned(), it)).into())
}
