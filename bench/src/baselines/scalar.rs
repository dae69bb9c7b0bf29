//! Validation in tight loops, with no allocation per item.

use segspec_runtime::Files;

struct Input<'a>(&'a [u8]);

impl<'a> Input<'a> {
    #[inline(always)]
    fn byte(&mut self) -> Option<u8> {
        let (&byte, rest) = self.0.split_first()?;
        self.0 = rest;
        Some(byte)
    }

    #[inline(always)]
    fn varint(&mut self) -> Option<u64> {
        let first = self.byte()?;
        if first < 0x80 {
            return Some(first.into());
        }
        let (mut value, mut shift) = (u64::from(first & 0x7f), 7);
        loop {
            let byte = self.byte()?;
            if byte == 0 || shift == 63 && byte > 1 {
                return None;
            }
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(value);
            }
            shift += 7;
        }
    }

    #[inline(always)]
    fn take(&mut self, length: u64) -> Option<&'a [u8]> {
        self.0.split_off(..usize::try_from(length).ok()?)
    }

    #[inline(always)]
    fn text(&mut self) -> Option<&'a str> {
        let length = self.varint()?;
        str::from_utf8(self.take(length)?).ok()
    }

    fn end(&self) -> Option<()> {
        self.0.is_empty().then_some(())
    }
}

#[inline]
pub fn posting_list(bytes: &[u8], max_doc: u64) -> Option<()> {
    let (mut input, mut doc_id) = (Input(bytes), 0_u64);
    for index in 0..input.varint()? {
        let (gap, frequency, positions) = (input.varint()?, input.varint()?, input.varint()?);
        doc_id = doc_id.checked_add(gap)?;
        if gap == 0 && index > 0 || doc_id >= max_doc || frequency == 0 {
            return None;
        }
        if positions > 0 {
            let mut position = input.varint().filter(|_| positions == frequency)?;
            for _ in 1..positions {
                position = position.checked_add(input.varint().filter(|&gap| gap > 0)?)?;
            }
        }
    }
    input.end()
}

/// With `fields`, each term's field must be one of those.
pub fn terms(terms: &[u8], postings: &[u8], max_doc: u64, fields: Option<&[&str]>) -> Option<()> {
    let (mut input, mut lists) = (Input(terms), Input(postings));
    let mut previous: Option<(&str, &str)> = None;
    for _ in 0..input.varint()? {
        let (field, term, offset, length) =
            (input.text()?, input.text()?, input.varint()?, input.varint()?);
        let is_in_order = match previous.replace((field, term)) {
            Some((same, before)) if same == field => before < term,
            other => {
                other.is_none_or(|(before, _)| before < field)
                    && fields.is_none_or(|it| it.binary_search(&field).is_ok())
            }
        };
        if !is_in_order || offset != (postings.len() - lists.0.len()) as u64 {
            return None;
        }
        posting_list(lists.take(length)?, max_doc)?;
    }
    input.end().and(lists.end())
}

fn norms(bytes: &[u8], max_doc: u64) -> Option<Vec<&str>> {
    let (mut input, mut fields) = (Input(bytes), Vec::new());
    for _ in 0..input.varint()? {
        fields.push(input.text().filter(|field| fields.last().is_none_or(|last| last < field))?);
        for _ in 0..input.varint().filter(|&count| count == max_doc)? {
            input.varint()?;
        }
    }
    input.end().map(|()| fields)
}

/// Passes over a JSON string in its canonical spelling, and hands each byte of it to `unescaped`.
#[inline(always)]
fn string(input: &mut Input<'_>, mut unescaped: impl FnMut(u8)) -> Option<()> {
    input.byte().filter(|&byte| byte == b'"')?;
    loop {
        unescaped(match input.byte()? {
            b'"' => return Some(()),
            b'\\' => match input.byte()? {
                byte @ (b'"' | b'\\') => byte,
                b'n' => b'\n',
                b't' => b'\t',
                b'r' => b'\r',
                b'b' => 8,
                b'f' => 12,
                b'u' => match *input.take(4)? {
                    [b'0', b'0', high @ (b'0' | b'1'), low @ (b'0'..=b'9' | b'a'..=b'f')] => {
                        Some((high - b'0') << 4 | char::from(low).to_digit(16)? as u8)
                            .filter(|it| !matches!(it, 8..=10 | 12 | 13))?
                    }
                    _ => return None,
                },
                _ => return None,
            },
            ..0x20 => return None,
            byte => byte,
        });
    }
}

/// The number of documents.
pub fn stored(bytes: &[u8]) -> Option<u64> {
    let (mut input, mut key, mut previous) = (Input(bytes), Vec::new(), Vec::new());
    let count = input.varint()?;
    for _ in 0..count {
        let (mut json, mut is_first) =
            (Input(input.text()?.strip_prefix('{')?.strip_suffix('}')?.as_bytes()), true);
        while !json.0.is_empty() {
            key.clear();
            (is_first || json.byte()? == b',')
                .then(|| string(&mut json, |byte| key.push(byte)))??;
            ((is_first || previous < key) && json.byte()? == b':')
                .then(|| string(&mut json, drop))??;
            std::mem::swap(&mut key, &mut previous);
            is_first = false;
        }
    }
    input.end().map(|()| count)
}

pub fn segment(files: &Files) -> Option<()> {
    let max_doc = stored(&files["stored.bin"])?;
    terms(
        &files["terms.bin"],
        &files["postings.bin"],
        max_doc,
        Some(&norms(&files["norms.bin"], max_doc)?),
    )
}
