//! The index from prefixes to their blocks, whichever form it has.

use super::fst::Fst;
use super::trie::Trie;
use crate::input::{Input, Outcome, parse, read};
use crate::raw::{self, rules};

/// One of the blocks of a prefix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Floor {
    /// What its first suffix starts with, unless it is the first block.
    pub label: Option<u8>,
    pub offset: u64,
    pub has_terms: bool,
}

/// The longest prefix of some key that the index has. Its memory serves one look-up after another.
#[derive(Default)]
pub struct Found {
    pub length: usize,
    pub floors: Vec<Floor>,
    /// Where a transducer's outputs are put together.
    pub output: Vec<u8>,
}

impl Found {
    /// The block that would hold `key`.
    pub fn floor_of(&self, key: &[u8]) -> Floor {
        let label = key.get(self.length).copied();
        self.floors[self.floors.partition_point(|it| it.label <= label).max(1) - 1]
    }
}

/// The pointer that the bytes `at` spell as `number`.
#[inline(always)]
pub fn block_pointer(at: &Input<'_>, number: u64) -> Outcome<raw::BlockPointer> {
    parse!(at.derived(&number.to_le_bytes()), BlockPointer)
}

/// Fills `floors` from the pointer to the `first`, and takes the others off `input`.
pub fn read_floors(
    first: &raw::BlockPointer,
    input: &mut Input<'_>,
    floors: &mut Vec<Floor>,
) -> Outcome<()> {
    floors.clear();
    floors.push(Floor { label: None, offset: first.offset, has_terms: first.has_terms });
    if !first.has_floors {
        return Ok(());
    }
    let (start, count) = (*input, read!(input, Count)?);
    for _ in 0..count.min(256) {
        let raw::FloorView { label, token } = read!(input, Floor)?;
        floors.push(Floor {
            label: Some(label),
            offset: first.offset + token.distance,
            has_terms: token.has_terms,
        });
    }
    if count == 0 || count > 256 || !floors.is_sorted_by(|a, b| a.label < b.label) {
        return Err(start.broken(&rules::TERMS_INDEXED, "the labels of these floors do not rise"));
    }
    Ok(())
}

/// A node that is still to be visited, and how it is reached.
pub struct Child {
    pub label: u8,
    pub address: Option<u64>,
    /// Whether the way to it is known to be a prefix of the index.
    pub is_prefix: bool,
}

pub enum TermIndex<'a> {
    Fst(Fst<'a>),
    Trie(Trie<'a>),
}

impl<'a> TermIndex<'a> {
    /// The index that `summary` describes, in the body of `.tip`.
    pub fn new(file: Input<'a>, summary: &raw::FieldTerms) -> Outcome<Self> {
        let start = summary.index_start;
        match (&summary.trie, &summary.transducer) {
            (Some(trie), _) => {
                Trie::new(file.range(start, trie.end.wrapping_sub(start))?, trie.root)
                    .map(Self::Trie)
            }
            (_, transducer) => {
                let (transducer, root) =
                    (transducer.clone().unwrap_or_default(), summary.root.clone());
                Fst::new(file.range(start, transducer.size)?, &transducer, root.unwrap_or_default())
                    .map(Self::Fst)
            }
        }
    }

    pub fn bytes(&self) -> Input<'a> {
        match self {
            Self::Fst(fst) => fst.stored,
            Self::Trie(trie) => trie.nodes,
        }
    }

    #[inline]
    pub fn find(&self, key: &[u8], found: &mut Found) -> Outcome<()> {
        match self {
            Self::Fst(fst) => fst.find(key, found),
            Self::Trie(trie) => trie.find(key, found),
        }
    }

    /// Visits every prefix, in order. It reads every node, and demands that they form a tree.
    pub fn each_prefix(&self, mut visit: impl FnMut(&[u8])) -> Outcome<()> {
        let (root, is_prefix) = match self {
            Self::Fst(fst) => (fst.root(), true),
            Self::Trie(trie) => (Some(trie.root), false),
        };
        let mut pending = vec![(0, Child { label: 0, address: root, is_prefix })];
        let (mut prefix, mut children, mut budget) =
            (Vec::new(), Vec::new(), self.bytes().bytes().len());
        while let Some((depth, Child { label, address, mut is_prefix })) = pending.pop() {
            prefix.truncate(depth.max(1) - 1);
            prefix.extend((depth > 0).then_some(label));
            match (self, address) {
                (Self::Fst(fst), Some(address)) => fst.children(address, &mut children)?,
                (Self::Trie(trie), Some(address)) => {
                    is_prefix = trie.children(address, &mut children)?
                }
                (_, None) => {}
            }
            let broken = |message| self.bytes().broken(&rules::INDEX_NODES, message);
            budget = budget
                .checked_sub(children.len())
                .ok_or_else(|| broken("nodes are reached more than once"))?;
            if !children.is_sorted_by(|a, b| a.label < b.label) {
                return Err(broken("the labels of a node do not rise"));
            }
            is_prefix.then(|| visit(&prefix));
            pending.extend(children.drain(..).rev().map(|child| (depth + 1, child)));
        }
        Ok(())
    }
}
