//! Owned terms and postings, by binrw.

use std::io::Cursor;

use binrw::{BinRead, BinResult, binread};
use segspec_minilucene::raw::Term;

use super::nom::{ascending, is_sorted, posting};

#[binrw::parser(reader)]
#[inline]
fn varint() -> BinResult<u64> {
    let mut value = 0;
    for index in 0.. {
        let byte = u8::read(reader)?;
        if index > 0 && byte == 0 || index == 9 && byte > 1 {
            break;
        }
        value |= u64::from(byte & 0x7f) << (7 * index);
        if byte < 0x80 {
            return Ok(value);
        }
    }
    Err(binrw::Error::AssertFail { pos: 0, message: "bad varint".to_owned() })
}

#[derive(BinRead)]
struct Varint(#[br(parse_with = varint)] u64);

#[binread]
struct Counted<T: for<'a> BinRead<Args<'a> = ()> + 'static> {
    #[br(temp, parse_with = varint, assert(count < 1 << 31))]
    count: u64,
    #[br(count = count)]
    items: Vec<T>,
}

#[derive(BinRead)]
struct Entry {
    field: Counted<u8>,
    term: Counted<u8>,
    offset: Varint,
    length: Varint,
}

#[derive(BinRead)]
struct StoredPosting {
    gap: Varint,
    frequency: Varint,
    gaps: Counted<Varint>,
}

pub fn terms(terms: &[u8], postings: &[u8], max_doc: u64) -> Option<Vec<Term>> {
    let (mut dictionary, mut lists) = (Cursor::new(terms), Cursor::new(postings));
    let entries = Counted::<Entry>::read_le(&mut dictionary).ok()?.items.into_iter().map(|entry| {
        let (start, stored) =
            (lists.position(), Counted::<StoredPosting>::read_le(&mut lists).ok()?);
        let mut doc_ids = ascending();
        let postings = stored.items.into_iter().map(|StoredPosting { gap, frequency, gaps }| {
            let positions =
                gaps.items.into_iter().map(|gap| gap.0).map(ascending()).collect::<Option<_>>()?;
            posting(doc_ids(gap.0)?, frequency.0, positions, max_doc)
        });
        let (field, term) =
            (String::from_utf8(entry.field.items).ok()?, String::from_utf8(entry.term.items).ok()?);
        let is_contiguous = (entry.offset.0, entry.length.0) == (start, lists.position() - start);
        is_contiguous.then_some(Term { field, term, postings: postings.collect::<Option<_>>()? })
    });
    let all: Vec<Term> = entries.collect::<Option<_>>()?;
    (dictionary.position() == terms.len() as u64
        && lists.position() == postings.len() as u64
        && is_sorted(&all))
    .then_some(all)
}
