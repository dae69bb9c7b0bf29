//! One block of terms.

use segspec_runtime::compression::lowercase_ascii;
use segspec_runtime::read::from_zigzag;
use segspec_runtime::rule;

use super::TermInfo;
use crate::input::{Input, Outcome, read};
use crate::limits::{self, MOST_ITEMS};
use crate::postings::format::Format;
use crate::raw::{self, SuffixCompression, rules};

/// The most bytes of a usual suffix.
const SHORT: usize = 16;

#[derive(Clone, Copy, Default)]
pub struct Entry {
    start: u32,
    end: u32,
    /// The terms in the block up to and including this entry.
    pub terms: u32,
    /// If it is a prefix, how far before this block its first one starts.
    pub distance: Option<u64>,
}

/// Makes `entries` the `count` that have these `lengths`. Gives the size of all their suffixes.
#[inline(never)]
fn read_entries<const IS_LEAF: bool>(
    lengths: Input<'_>,
    count: u32,
    entries: &mut Vec<Entry>,
) -> Outcome<u64> {
    let (mut lengths, mut end, mut terms) = (lengths, 0_u64, 0);
    entries.resize(count as usize, Entry::default());
    for entry in entries {
        let (length, distance) = match IS_LEAF {
            true => (read!(lengths, Count)?, None),
            false => read!(lengths, InnerEntry).map(|it| (it.token.length.into(), it.distance))?,
        };
        let start = end;
        (end, terms) = (end.saturating_add(length), terms + u32::from(distance.is_none()));
        *entry = Entry { start: start as u32, end: end as u32, terms, distance };
    }
    lengths.finish().map(|()| end)
}

/// Its memory serves one block after another.
pub struct Block<'a> {
    /// The file from this block on.
    pub at: Input<'a>,
    pub end: u64,
    pub is_last: bool,
    pub compression: SuffixCompression,
    pub entries: Vec<Entry>,
    plain: Option<&'a [u8]>,
    unpacked: Vec<u8>,
    repeated_lengths: Vec<u8>,
    statistics: Input<'a>,
    pointers: Input<'a>,
    /// The terms whose metadata has been read, and that of the last of them.
    decoded: u32,
    info: TermInfo,
    /// How many more terms are known to occur once.
    run: u32,
}

impl<'a> Block<'a> {
    pub fn new(at: Input<'a>) -> Self {
        Self {
            at,
            end: 0,
            is_last: true,
            compression: SuffixCompression::None,
            entries: Vec::new(),
            plain: None,
            unpacked: Vec::new(),
            repeated_lengths: Vec::new(),
            statistics: at,
            pointers: at,
            decoded: 0,
            info: TermInfo::default(),
            run: 0,
        }
    }

    pub fn load(&mut self, mut input: Input<'a>) -> Outcome<()> {
        self.at = input;
        let head = read!(input, TermBlock)?;
        limits::admit(&self.at, head.size.entries.into(), "entries", MOST_ITEMS)?;
        (self.is_last, self.compression, self.plain) =
            (head.size.is_last, head.token.compression, head.plain);
        match &head.lowercase {
            Some(lowercase) => self.unpack_lowercase(lowercase, head.token.length as usize)?,
            None if head.plain.is_none() => {
                input.lz4(head.token.length.into(), &[], &mut self.unpacked)?
            }
            None => {}
        }
        let (at, lengths) = (input, read!(input, SuffixLengths)?);
        let lengths = match lengths.each {
            Some(each) => {
                self.repeated_lengths.clear();
                // An entry has two varints at most.
                self.repeated_lengths
                    .resize(lengths.token.size.min(head.size.entries * 20) as usize, each);
                at.derived(&self.repeated_lengths)
            }
            None => input.take(lengths.token.size.into())?,
        };
        let end = match head.token.is_leaf {
            true => read_entries::<true>(lengths, head.size.entries, &mut self.entries)?,
            false => read_entries::<false>(lengths, head.size.entries, &mut self.entries)?,
        };
        at.expect(&rules::BLOCKS_TILE, "the size of the suffixes", end, head.token.length.into())?;
        (self.statistics, self.pointers) = (input.counted()?, input.counted()?);
        (self.end, self.decoded, self.info, self.run) = (input.offset(), 0, TermInfo::default(), 0);
        if self.terms() == 0 { self.finish() } else { Ok(()) }
    }

    fn unpack_lowercase(
        &mut self,
        lowercase: &raw::LowercaseView<'_>,
        length: usize,
    ) -> Outcome<()> {
        self.unpacked.resize(length, 0);
        lowercase_ascii(lowercase.codes, &mut self.unpacked);
        let mut place = 0;
        for exception in &lowercase.exceptions {
            place += usize::from(exception.gap);
            let beyond =
                || self.at.broken(&rule::COMPRESSION, "an exception lies beyond the suffixes");
            *self.unpacked.get_mut(place).ok_or_else(beyond)? = exception.byte;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn suffix(&self, entry: &Entry) -> &[u8] {
        &self.plain.unwrap_or(&self.unpacked)[entry.start as usize..entry.end as usize]
    }

    /// Appends the suffix of `entry` to `term`.
    #[inline(always)]
    pub fn append_suffix(&self, entry: &Entry, term: &mut Vec<u8>) {
        let (start, length) = (entry.start as usize, (entry.end - entry.start) as usize);
        // A copy of one size does not branch on the length.
        match self.plain.unwrap_or(&self.unpacked)[start..].first_chunk::<SHORT>() {
            Some(bytes) if length <= SHORT => {
                term.extend_from_slice(bytes);
                term.truncate(term.len() - SHORT + length);
            }
            _ => term.extend_from_slice(self.suffix(entry)),
        }
    }

    pub fn terms(&self) -> u32 {
        self.entries.last().map_or(0, |it| it.terms)
    }

    /// Whether what is said of its last term has been read.
    #[inline(always)]
    pub fn is_spent(&self) -> bool {
        self.decoded == self.terms()
    }

    /// What is said of the term that makes so many `terms`. Earlier ones can no longer be asked for.
    #[inline(always)]
    pub fn info(&mut self, terms: u32, format: &Format<'_>) -> Outcome<TermInfo> {
        if self.decoded + 1 != terms {
            return self.catch_up(terms, format).map(|()| self.info);
        }
        self.decode_next(format)
    }

    #[inline(never)]
    fn catch_up(&mut self, terms: u32, format: &Format<'_>) -> Outcome<()> {
        (self.decoded..terms).try_for_each(|_| self.decode_next(format).map(drop))
    }

    fn finish(&self) -> Outcome<()> {
        self.statistics.expect(
            &rules::BLOCKS_TILE,
            "what is left of a run of terms",
            self.run,
            0,
        )?;
        self.statistics.finish().and(self.pointers.finish())
    }

    #[inline(always)]
    fn decode_next(&mut self, format: &Format<'_>) -> Outcome<TermInfo> {
        let (mut info, features, block) = (self.info, format.features, format.block as u64);
        let follows_single = info.documents == 1;
        (info.documents, info.tokens) = (1, 1);
        if self.run > 0 {
            self.run -= 1;
        } else {
            match read!(self.statistics, TermStatistics(features.has_frequencies))? {
                raw::TermStatisticsView { token, .. } if token.is_run => self.run = token.number,
                raw::TermStatisticsView { token, repeats } => {
                    (info.documents, info.tokens) =
                        (token.number, repeats.unwrap_or(0).saturating_add(token.number.into()));
                }
            }
        }
        let is_single = info.documents == 1;
        let has_late_tail = features.has_positions && info.tokens > block;
        let has_skip_list = format.has_skip_lists() && u64::from(info.documents) > block;
        let (has_positions, has_extras) = (features.has_positions, features.files() == 3);
        let pointers = read!(
            self.pointers,
            TermPointers(is_single, has_positions, has_extras, has_late_tail, has_skip_list)
        )?;
        let (gap, document) = match pointers.token {
            raw::PointerToken { is_document_gap: false, gap } => {
                (gap, pointers.document.unwrap_or(0))
            }
            raw::PointerToken { gap, .. } if is_single && follows_single => {
                (0, u64::from(info.only_document).wrapping_add_signed(from_zigzag(gap)))
            }
            _ => {
                return Err(self.pointers.broken(
                    &rules::POSTINGS_TILE,
                    "only terms of one document have a gap between those",
                ));
            }
        };
        let gaps = [gap, pointers.positions_gap.unwrap_or(0), pointers.extras_gap.unwrap_or(0)];
        info.offsets = std::array::from_fn(|file| info.offsets[file].saturating_add(gaps[file]));
        info.only_document = document.min(u32::MAX.into()) as u32;
        (info.position_tail, info.skip_list) =
            (pointers.position_tail.unwrap_or(0), pointers.skip_list.unwrap_or(0));
        (self.info, self.decoded) = (info, self.decoded + 1);
        if self.is_spent() {
            self.finish()?;
        }
        Ok(info)
    }
}
