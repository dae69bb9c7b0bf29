//! Owned values, by plain nom and serde_json.

use std::collections::BTreeMap;

use segspec_minilucene::raw::{FieldNorms, Posting, SegmentData, Term};
use segspec_runtime::Files;
use segspec_runtime::nom::combinator::{all_consuming, map_opt, map_res, verify};
use segspec_runtime::nom::multi::{count, length_data};
use segspec_runtime::nom::{Err, IResult, Parser};

type Parsed<'a, T> = IResult<&'a [u8], T, ()>;

#[inline]
fn varint(input: &[u8]) -> Parsed<'_, u64> {
    let mut value = 0;
    for (index, &byte) in input.iter().enumerate() {
        if index > 0 && byte == 0 || index == 9 && byte > 1 {
            break;
        }
        value |= u64::from(byte & 0x7f) << (7 * index);
        if byte < 0x80 {
            return Ok((&input[index + 1..], value));
        }
    }
    Err(Err::Error(()))
}

/// Unlike `length_count`, `count` reserves room for its items.
#[inline]
fn list<'a, T>(
    input: &'a [u8],
    item: impl Parser<&'a [u8], Output = T, Error = ()>,
) -> Parsed<'a, Vec<T>> {
    let (input, length) = map_res(varint, usize::try_from).parse_complete(input)?;
    count(item, length).parse_complete(input)
}

fn text(input: &[u8]) -> Parsed<'_, &str> {
    map_res(length_data(varint), str::from_utf8).parse_complete(input)
}

/// Turns gaps into sums that must increase.
pub fn ascending() -> impl FnMut(u64) -> Option<u64> {
    let mut previous = None;
    move |gap| {
        previous =
            Some(previous.map_or(Some(gap), |it: u64| it.checked_add(gap).filter(|_| gap > 0))?);
        previous
    }
}

#[allow(clippy::needless_update, reason = "a field that the spec gains starts at its default")]
pub fn posting(
    doc_id: u64,
    term_frequency: u64,
    positions: Vec<u64>,
    max_doc: u64,
) -> Option<Posting> {
    let is_valid = doc_id < max_doc
        && term_frequency > 0
        && (positions.is_empty() || positions.len() as u64 == term_frequency);
    is_valid.then_some(Posting { doc_id, term_frequency, positions, ..Default::default() })
}

fn posting_list(input: &[u8], max_doc: u64) -> Parsed<'_, Vec<Posting>> {
    let fields =
        (map_opt(varint, ascending()), varint, |input| list(input, map_opt(varint, ascending())));
    list(
        input,
        map_opt(fields, |(doc_id, frequency, positions)| {
            posting(doc_id, frequency, positions, max_doc)
        }),
    )
}

fn whole<'a, T>(
    input: &'a [u8],
    parser: impl Parser<&'a [u8], Output = T, Error = ()>,
) -> Option<T> {
    all_consuming(parser).parse_complete(input).ok().map(|(_, value)| value)
}

pub fn is_sorted(terms: &[Term]) -> bool {
    terms.is_sorted_by(|a, b| (&a.field, &a.term) < (&b.field, &b.term))
}

pub fn terms(terms: &[u8], postings: &[u8], max_doc: u64) -> Option<Vec<Term>> {
    let mut unread = postings;
    let term = map_opt((text, text, varint, varint), |(field, term, offset, length)| {
        let slice = (offset == (postings.len() - unread.len()) as u64)
            .then(|| unread.split_off(..usize::try_from(length).ok()?))??;
        Some(Term {
            field: field.to_owned(),
            term: term.to_owned(),
            postings: whole(slice, |it| posting_list(it, max_doc))?,
        })
    });
    let (rest, terms) = list(terms, term).ok()?;
    (rest.is_empty() && unread.is_empty() && is_sorted(&terms)).then_some(terms)
}

pub fn segment(files: &Files) -> Option<SegmentData> {
    let mut spelling = Vec::new();
    let mut document = |json: &str| {
        let document: BTreeMap<String, String> = serde_json::from_str(json).ok()?;
        spelling.clear();
        serde_json::to_writer(&mut spelling, &document).ok()?;
        (spelling == json.as_bytes()).then_some(document)
    };
    let stored = whole(&files["stored.bin"], |input| list(input, map_opt(text, &mut document)))?;
    let field_norms =
        || (text, verify(|input| list(input, varint), |it: &[u64]| it.len() == stored.len()));
    let norms = whole(&files["norms.bin"], |input| {
        list(
            input,
            field_norms().map(|(field, lengths)| FieldNorms { field: field.to_owned(), lengths }),
        )
    })?;
    let terms = terms(&files["terms.bin"], &files["postings.bin"], stored.len() as u64)?;
    has_norms_in_order(&norms, &terms).then_some(SegmentData { stored, norms, terms })
}

pub fn has_norms_in_order(norms: &[FieldNorms], terms: &[Term]) -> bool {
    let mut fields = terms.chunk_by(|a, b| a.field == b.field).map(|run| &run[0].field);
    norms.is_sorted_by(|a, b| a.field < b.field)
        && fields.all(|field| norms.binary_search_by_key(&field, |it| &it.field).is_ok())
}
