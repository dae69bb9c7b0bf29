//! Inverts documents into the value of a segment's data files.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use segspec_runtime::Show;

use super::analysis::Analyzer;
use super::{Schema, schema};
use crate::{Error, raw};

/// Gathers the documents of one segment, in memory proportional to their size.
///
/// It holds up to 2^32 - 1 documents, and as many tokens in each field.
///
/// ```
/// use segspec_minilucene::{Schema, SegmentBuilder, raw};
/// use segspec_runtime::Codec;
///
/// let mut builder = SegmentBuilder::new(&Schema::from_json(br#"{"body": "text"}"#)?);
/// builder.add([("body", "to be or not to be")])?;
/// let files = raw::SegmentData::encode(&builder.finish(), &Default::default())?;
/// assert_eq!(files["norms.bin"], b"\x01\x04body\x01\x06");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct SegmentBuilder {
    fields: BTreeMap<String, Field>,
    stored: Vec<BTreeMap<String, String>>,
    scratch: String,
}

struct Field {
    is_stored: bool,
    inverter: Option<Inverter>,
}

/// The tokens of one indexed field, in the order of the documents.
struct Inverter {
    analyzer: Analyzer,
    keeps_positions: bool,
    vocabulary: Vocabulary,
    /// Each token's term and position.
    tokens: Vec<(u32, u32)>,
    /// Where each document's tokens end.
    ends: Vec<usize>,
}

/// Numbers terms as they first appear.
#[derive(Default)]
struct Vocabulary {
    /// Each term's [`abbreviation`] and number. Most look-ups need not touch the term itself.
    numbers: HashTable<(u64, u32)>,
    terms: Vec<String>,
    hasher: foldhash::fast::RandomState,
}

impl SegmentBuilder {
    /// A segment with no documents yet.
    pub fn new(schema: &Schema) -> Self {
        let fields = schema.fields().iter().map(|(name, options)| {
            let inverter = schema::analyzer(options).map(|analyzer| Inverter {
                analyzer,
                keeps_positions: options.store_positions,
                vocabulary: Vocabulary::default(),
                tokens: Vec::new(),
                ends: Vec::new(),
            });
            (name.clone(), Field { is_stored: options.stored, inverter })
        });
        Self { fields: fields.collect(), stored: Vec::new(), scratch: String::new() }
    }

    /// The number of documents so far.
    pub fn documents(&self) -> u64 {
        self.stored.len() as u64
    }

    /// Adds a document, given as fields and their values. If that fails, nothing is added.
    pub fn add<K: Into<String>, V: Into<String>>(
        &mut self,
        document: impl IntoIterator<Item = (K, V)>,
    ) -> Result<(), Error> {
        let mut values = BTreeMap::new();
        for (name, value) in document {
            let (name, value): (String, String) = (name.into(), value.into());
            if let Some(problem) = self
                .problem_with(&name, &value)
                .or(values.contains_key(&name).then_some("occurs twice".into()))
            {
                return Err(Error::Document(format!("the field {} {problem}", name.show())));
            }
            values.insert(name, value);
        }
        for (name, field) in &mut self.fields {
            if let Some(inverter) = &mut field.inverter {
                inverter.add(values.get(name).map_or("", String::as_str), &mut self.scratch);
            }
        }
        values.retain(|name, _| self.fields[name].is_stored);
        self.stored.push(values);
        Ok(())
    }

    fn problem_with(&self, name: &str, value: &str) -> Option<String> {
        let Some(field) = self.fields.get(name) else {
            let known: Vec<String> = self.fields.keys().take(20).map(Show::show).collect();
            return Some(format!("is not in the schema, which has {}", known.join(", ")));
        };
        // A value has no more tokens than bytes.
        let tokens = field.inverter.as_ref().map_or(0, |it| it.tokens.len()) + value.len();
        (tokens.max(self.stored.len()) >= u32::MAX as usize)
            .then(|| "does not fit in this segment; commit, and start another".to_owned())
    }

    /// The value of the segment's four data files.
    pub fn finish(self) -> raw::SegmentData {
        let mut data = raw::SegmentData { stored: self.stored, ..Default::default() };
        for (name, inverter) in
            self.fields.into_iter().filter_map(|(name, field)| Some((name, field.inverter?)))
        {
            let lengths = inverter.documents().map(|tokens| tokens.len() as u64).collect();
            inverter.invert(&name, &mut data.terms);
            data.norms.push(raw::FieldNorms { field: name, lengths });
        }
        data
    }
}

impl Vocabulary {
    #[inline]
    fn number(&mut self, term: &str) -> u32 {
        let Self { numbers, terms, hasher } = self;
        let (short, hash) = (abbreviation(term), hasher.hash_one(term));
        let is_it = |&(other, number): &(u64, u32)| {
            other == short && (term.len() < 8 || terms[number as usize] == term)
        };
        if let Some(&(_, number)) = numbers.find(hash, is_it) {
            return number;
        }
        terms.push(term.to_owned());
        let number = terms.len() as u32 - 1;
        numbers.insert_unique(hash, (short, number), |&(_, number)| {
            hasher.hash_one(terms[number as usize].as_str())
        });
        number
    }
}

/// A term's length, up to eight, and its first seven bytes. It tells any shorter term from all others.
#[inline(always)]
fn abbreviation(term: &str) -> u64 {
    term.bytes().take(7).fold(term.len().min(8) as u64, |bits, byte| bits << 8 | u64::from(byte))
        << (8 * 7_usize.saturating_sub(term.len()))
}

impl Inverter {
    fn add(&mut self, value: &str, scratch: &mut String) {
        self.analyzer.analyze(value, scratch, |term, position| {
            self.tokens.push((self.vocabulary.number(term), position))
        });
        self.ends.push(self.tokens.len());
    }

    /// The tokens of each document.
    fn documents(&self) -> impl Iterator<Item = &[(u32, u32)]> {
        self.ends
            .iter()
            .scan(0, |start, &end| Some(&self.tokens[std::mem::replace(start, end)..end]))
    }

    /// Sorts the tokens by term, which keeps each term's in the order of document and position.
    fn invert(self, field: &str, terms: &mut Vec<raw::Term>) {
        let mut next = vec![0_u32; self.vocabulary.terms.len()];
        self.tokens.iter().for_each(|&(term, _)| next[term as usize] += 1);
        let mut starts = vec![0];
        for slot in &mut next {
            let start = starts[starts.len() - 1];
            starts.push(start + std::mem::replace(slot, start));
        }
        let mut occurrences = vec![(0_u32, 0_u32); self.tokens.len()];
        for (doc_id, tokens) in (0..).zip(self.documents()) {
            for &(term, position) in tokens {
                occurrences[next[term as usize] as usize] = (doc_id, position);
                next[term as usize] += 1;
            }
        }
        let mut vocabulary: Vec<(String, usize)> =
            self.vocabulary.terms.into_iter().zip(0..).collect();
        vocabulary.sort_unstable();
        terms.extend(vocabulary.into_iter().map(|(term, number)| {
            let by_document = occurrences[starts[number] as usize..starts[number + 1] as usize]
                .chunk_by(|a, b| a.0 == b.0);
            let postings = by_document.map(|found| posting(found, self.keeps_positions)).collect();
            raw::Term { field: field.to_owned(), term, postings }
        }));
    }
}

#[allow(clippy::needless_update, reason = "a field that the spec gains starts at its default")]
fn posting(occurrences: &[(u32, u32)], keeps_positions: bool) -> raw::Posting {
    let kept = if keeps_positions { occurrences } else { &[] };
    raw::Posting {
        doc_id: occurrences[0].0.into(),
        term_frequency: occurrences.len() as u64,
        positions: kept.iter().map(|&(_, position)| position.into()).collect(),
        ..Default::default()
    }
}
