//! The documents that have a value, and the place of each among them.

use segspec_runtime::packing::Packed;

use crate::input::{Input, Outcome, read};
use crate::numbers::set_bits;
use crate::raw::{self, rules::DOCUMENT_SET_AGREES};

/// The id that ends every stored set.
const END: u32 = i32::MAX as u32;

#[derive(Clone)]
enum Members<'a> {
    /// So many, from the first id of the block.
    First(u32),
    Sparse(Packed<'a>),
    /// The words, and the members before each eighth one.
    Dense(Packed<'a>, Vec<u16>),
}

/// The members of each block of 65,536 ids, after the number of those before it.
pub struct DocumentSet<'a> {
    blocks: Vec<(u32, Members<'a>)>,
    count: u32,
    /// Those of the segment.
    documents: u32,
}

impl<'a> Members<'a> {
    fn iter(&self) -> Box<dyn Iterator<Item = u32> + 'a> {
        match self {
            Self::First(count) => Box::new(0..*count),
            Self::Sparse(ids) => Box::new(ids.iter().map(|id| id as u32)),
            Self::Dense(words, _) => Box::new(set_bits(words.iter())),
        }
    }

    #[inline]
    fn place_of(&self, id: u32) -> Option<u32> {
        match self {
            Self::First(count) => Some(id).filter(|id| id < count),
            Self::Sparse(ids) => {
                let (mut low, mut high) = (0, ids.len() as u64);
                while high - low > 1 {
                    let middle = (low + high) / 2;
                    *if ids.get(middle)? <= u64::from(id) { &mut low } else { &mut high } = middle;
                }
                (ids.get(low)? == u64::from(id)).then_some(low as u32)
            }
            Self::Dense(words, ranks) => {
                let number = u64::from(id / 64);
                let up_to_id = words.get(number)? << (63 - id % 64);
                let between = (number / 8 * 8..number).filter_map(|it| words.get(it));
                let before: u32 = between.map(u64::count_ones).sum();
                let rank = u32::from(ranks[id as usize / 512]);
                (up_to_id >> 63 == 1).then(|| rank + before + up_to_id.count_ones() - 1)
            }
        }
    }

    /// Those of `block`, if its parts agree.
    fn of(block: &raw::DocumentBlockView<'a>, rank_shift: u8) -> Option<Self> {
        let Some(words) = block.dense else {
            let Some(ids) = block.sparse else { return Some(Self::First(1 << 16)) };
            return ids.iter().is_sorted_by(|a, b| a < b).then_some(Self::Sparse(ids));
        };
        let mut total = 0;
        let before = words.iter().map(|word| {
            total += word.count_ones();
            (total - word.count_ones()) as u16
        });
        let before: Vec<u16> = before.collect();
        let has_true_ranks = block.ranks.as_ref().is_none_or(|ranks| {
            ranks.iter().eq(before.iter().copied().step_by(1 << (rank_shift - 6)))
        });
        (has_true_ranks && total == u32::from(block.last) + 1)
            .then(|| Self::Dense(words, before.into_iter().step_by(8).collect()))
    }
}

impl<'a> DocumentSet<'a> {
    /// Reads and verifies a set of `count` documents, in a segment of `documents`.
    pub fn open(
        file: &Input<'a>,
        set: &raw::DocumentSet,
        count: u64,
        documents: u32,
    ) -> Outcome<Self> {
        let mut this = Self { blocks: Vec::new(), count: 0, documents };
        match u64::try_from(set.offset) {
            Ok(offset) => this.read(file.range(offset, set.length)?, set)?,
            Err(_) if set.offset == -1 => {
                let block = |start: u32| (start, Members::First((documents - start).min(1 << 16)));
                this = Self {
                    blocks: (0..documents).step_by(1 << 16).map(block).collect(),
                    count: documents,
                    documents,
                };
            }
            Err(_) => {}
        }
        file.expect(&DOCUMENT_SET_AGREES, "the number of documents", count, this.count.into())?;
        Ok(this)
    }

    fn read(&mut self, mut input: Input<'a>, set: &raw::DocumentSet) -> Outcome<()> {
        let (start, mut jumps) = (input.offset(), Vec::new());
        loop {
            let (here, jump) = (input, (self.count, (input.offset() - start) as u32));
            let block = read!(input, DocumentBlock(u64::from(set.rank_shift)))?;
            let (number, broken) =
                (usize::from(block.number), |it| here.broken(&DOCUMENT_SET_AGREES, it));
            let members = Members::of(&block, set.rank_shift)
                .ok_or_else(|| broken("the ids of this block are out of order, or miscounted"))?;
            let last = u32::from(block.number) << 16 | members.iter().last().unwrap_or_default();
            if last == END && block.last == 0 {
                jumps.push(jump);
                break;
            }
            if last >= self.documents || number < self.blocks.len() {
                return Err(broken("this block is out of order, or goes beyond the segment"));
            }
            jumps.resize(number + 1, jump);
            self.blocks.resize(number, (self.count, Members::First(0)));
            self.blocks.push((self.count, members));
            self.count += u32::from(block.last) + 1;
        }
        let (here, count) = (input, u64::from(set.jumps));
        let stated = read!(input, DocumentJumps(count))?;
        if count > 0 && !stated.iter().map(|it| (it.before, it.offset)).eq(jumps) {
            return Err(here.broken(&DOCUMENT_SET_AGREES, "these jumps do not lead to the blocks"));
        }
        input.finish()
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    pub fn is_full(&self) -> bool {
        self.count == self.documents
    }

    /// How many members come before `document`, if it is one.
    #[inline]
    pub fn place_of(&self, document: u32) -> Option<u32> {
        let (before, members) = self.blocks.get(document as usize >> 16)?;
        Some(before + members.place_of(document & 0xffff)?)
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        let blocks = self.blocks.iter().zip((0..).step_by(1 << 16));
        blocks.flat_map(|((_, members), start): (_, u32)| members.iter().map(move |id| start + id))
    }

    /// The kinds of block that it has, in words.
    pub fn describe(&self) -> &'static str {
        let has = |test: fn(&Members<'_>) -> bool| self.blocks.iter().any(|it| test(&it.1));
        match self.count {
            0 => "no documents",
            _ if self.is_full() => "all documents",
            _ if has(|it| matches!(it, Members::Dense(..) | Members::First(1..))) => "dense",
            _ => "sparse",
        }
    }
}
