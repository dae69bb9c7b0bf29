//! The terms of a field: blocks that share prefixes, and an index of those.

mod block;
pub(crate) mod check;
mod cursor;
mod follow;
mod fst;
mod index;
mod merged;
mod trie;

use std::fmt;
use std::sync::Arc;

pub use cursor::Cursor;
pub use merged::{FieldOfIndex, LiveTerm};
use segspec_runtime::Error;

use self::index::TermIndex;
use crate::entries::Entries;
use crate::input::{Input, parse, read};
use crate::postings::format::{Features, Files, Format};
use crate::postings::{Detail, Postings};
use crate::raw::{self, FieldInfo, IndexOptions, rules};
use crate::reader::{Reader, Stem, expect_size};

/// The most bytes of a term.
const LONGEST: usize = 32766;

/// What the dictionary says of a term.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TermInfo {
    /// The documents that hold it, deleted ones included.
    pub documents: u32,
    /// How often it occurs in them. Without frequencies, each counts once.
    pub tokens: u64,
    /// Where it starts in `.doc`, `.pos` and `.pay`.
    pub(crate) offsets: [u64; 3],
    pub(crate) only_document: u32,
    pub(crate) position_tail: u64,
    pub(crate) skip_list: u64,
}

/// The terms of one field in one segment.
///
/// ```
/// # use segspec_lucene::{Detail, Index, Options, Target};
/// # let target = Target::recognize("../../samples/lucene/10.6.0/tutorial".as_ref()).unwrap();
/// let (index, _) = Index::open(&target, Options::default());
/// let reader = index.reader(&index.segments[0])?;
/// let terms = reader.terms(reader.field("body").unwrap())?.unwrap();
/// let (mut cursor, mut postings) = (terms.cursor(), terms.postings(Detail::Positions));
/// assert!(cursor.seek_exact(b"brown")?);
/// postings.start(&cursor.info()?)?;
/// assert_eq!(postings.advance(1)?, Some(1));
/// postings.occurrences(|it| println!("at position {}", it.position))?;
/// # Ok::<(), segspec_runtime::Error>(())
/// ```
pub struct Terms<'a> {
    /// The totals, and the least and the greatest term.
    pub summary: raw::FieldTerms,
    /// Where that lies in `.tmd`.
    summary_at: Input<'a>,
    format: Format<'a>,
    /// The body of `.tim`.
    blocks: Input<'a>,
    index: TermIndex<'a>,
}

impl<'a> Terms<'a> {
    /// A cursor that stands before the first term.
    pub fn cursor(&self) -> Cursor<'_> {
        Cursor::new(self)
    }

    /// A cursor for the postings of any of these terms.
    pub fn postings(&self, detail: Detail) -> Postings<'a> {
        Postings::new(self.format, detail)
    }
}

/// The fields that share the files of one postings format.
struct Dictionary<'a> {
    files: Files<'a>,
    blocks: Input<'a>,
    fields: Entries<'a, Terms<'a>>,
}

/// The files that hold the postings of `field`.
pub(crate) fn stem_of(field: &FieldInfo) -> Option<Stem> {
    Stem::of(field, "PerFieldPostingsFormat").filter(|_| field.index_options != IndexOptions::None)
}

impl<'a> Dictionary<'a> {
    fn open(reader: &Reader<'a>, stem: &Stem) -> Result<Self, Error> {
        reader.expect_stock(stem, "doc")?;
        let files = Files::open(reader, stem)?;
        let (has_trie, block_size) =
            (files.has_trie(), crate::blocks::size(files.generation) as u64);
        let is_meta = |codec: &str, version| (codec == "BlockTreeTermsMeta").then_some(version);
        let (mut meta, version) = reader.identified(stem, "tmd", is_meta)?;
        let (at, start) = (meta, read!(meta, TermsMetaStart(u64::from(version), has_trie))?);
        let codec = if has_trie { files.codec } else { "Lucene90PostingsWriter" };
        let (header, _) = reader.folder.header(&at.file().path)?;
        let raw::HeaderView { id, suffix, .. } = start.postings;
        at.expect(
            &rules::FILES_AGREE,
            "the format of the postings",
            (start.postings.codec, start.postings.version, start.block_size, id, suffix),
            (&format!("{codec}Terms"), files.version, block_size, &header.id, &header.suffix),
        )?;
        let blocks = reader.data(stem, "tim", ("BlockTreeTermsDict", version))?;
        let index = reader.data(stem, "tip", ("BlockTreeTermsIndex", version))?;
        let mut fields = Vec::new();
        for _ in 0..start.fields {
            let (summary_at, number) = (meta, read!(meta, Count)?);
            let field = reader
                .numbered(number, |it| stem_of(it).as_ref() == Some(stem))
                .ok_or_else(|| {
                    summary_at.broken(
                        &rules::FIELDS_AGREE,
                        format!("field number {number} has no terms here"),
                    )
                })?;
            reader.turn_to(Some(field));
            let summary = parse!(meta, FieldTerms(Features::of(field).has_frequencies, has_trie))?;
            let (format, index) =
                (Format::new(files, field, reader.documents), TermIndex::new(index, &summary)?);
            fields.push((number, Terms { summary, summary_at, format, blocks, index }));
        }
        reader.turn_to(None);
        let end = read!(meta, TermsMetaEnd)?;
        meta.finish()?;
        expect_size(&index, end.index_size)?;
        expect_size(&blocks, end.blocks_size)?;
        Ok(Self { files, blocks, fields: reader.paired(&at.file().path, fields, |_| true)? })
    }
}

impl<'a> Reader<'a> {
    /// The terms of `field`, if it has any.
    pub fn terms(&self, field: &FieldInfo) -> Result<Option<Arc<Terms<'a>>>, Error> {
        let Some(stem) = stem_of(field) else { return Ok(None) };
        self.known.terms.entry(&stem, field, || Ok(Dictionary::open(self, &stem)?.fields))
    }
}

/// A term for people: quoted if it is text, and otherwise in hex. A long one is cut short.
pub struct Shown<'t>(pub &'t [u8]);

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST: usize = 60;
        match str::from_utf8(self.0) {
            Ok(text) => write!(f, "{:?}", text.chars().take(MOST).collect::<String>())?,
            Err(_) => write!(f, "0x{}", hex::encode(&self.0[..self.0.len().min(MOST)]))?,
        }
        if self.0.len() > MOST { write!(f, " ({} bytes)", self.0.len()) } else { Ok(()) }
    }
}
