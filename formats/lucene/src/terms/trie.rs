//! The terms index from Lucene 10.3 on.

use segspec_runtime::packing::Packed;

use super::index::{Child, Found, block_pointer, read_floors};
use crate::input::{Input, Outcome, read};
use crate::numbers::set_bits;
use crate::raw::{self, TrieKind, TrieStrategy, rules::INDEX_NODES};

/// The zeros after the last node.
const SLACK: u64 = 8;

pub struct Trie<'a> {
    pub nodes: Input<'a>,
    pub root: u64,
}

/// The labels of a node's children.
#[derive(Clone, Copy)]
struct Labels<'a> {
    first: u8,
    strategy: TrieStrategy,
    bytes: &'a [u8],
}

struct Node<'a> {
    address: u64,
    children: Option<(Labels<'a>, Packed<'a>)>,
    block: Option<raw::BlockPointer>,
    /// Where its floors start, if it has any.
    end: u64,
}

/// Without an instruction to count bits, a table is the fastest way for so few bytes.
#[inline(always)]
fn ones(bytes: &[u8]) -> usize {
    const IN_NIBBLE: [usize; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
    bytes.iter().map(|&it| IN_NIBBLE[usize::from(it >> 4)] + IN_NIBBLE[usize::from(it & 15)]).sum()
}

#[inline(always)]
fn pointer(at: &Input<'_>, stored: Option<Packed<'_>>) -> Outcome<Option<raw::BlockPointer>> {
    stored.and_then(|it| it.get(0)).map(|it| block_pointer(at, it)).transpose()
}

impl Labels<'_> {
    #[inline]
    fn count(&self) -> usize {
        match self.strategy {
            TrieStrategy::Present => self.bytes.len() + 1,
            TrieStrategy::Bits => ones(self.bytes),
            TrieStrategy::Absent => (usize::from(self.bytes[0]) + 2)
                .saturating_sub(usize::from(self.first) + self.bytes.len()),
        }
    }

    #[inline]
    fn place_of(&self, label: u8) -> Option<usize> {
        let above = usize::from(label.checked_sub(self.first)?);
        match self.strategy {
            _ if above == 0 => Some(0),
            TrieStrategy::Present => self.bytes.binary_search(&label).ok().map(|it| it + 1),
            TrieStrategy::Bits => {
                let up_to_label = self.bytes.get(above / 8)? << (7 - above % 8);
                (up_to_label >= 0x80)
                    .then(|| ones(&self.bytes[..above / 8]) + ones(&[up_to_label]) - 1)
            }
            TrieStrategy::Absent if label > self.bytes[0] => None,
            TrieStrategy::Absent => above.checked_sub(self.bytes[1..].binary_search(&label).err()?),
        }
    }

    fn all(&self) -> Vec<u8> {
        match self.strategy {
            TrieStrategy::Present => [&[self.first], self.bytes].concat(),
            TrieStrategy::Bits => {
                let words = self.bytes.iter().map(|&it| u64::from(it));
                set_bits(words)
                    .map(|it| self.first.wrapping_add((it / 64 * 8 + it % 64) as u8))
                    .collect()
            }
            TrieStrategy::Absent => {
                (self.first..=self.bytes[0]).filter(|it| !self.bytes[1..].contains(it)).collect()
            }
        }
    }
}

impl<'a> Trie<'a> {
    pub fn new(mut bytes: Input<'a>, root: u64) -> Outcome<Self> {
        let nodes = bytes.take((bytes.bytes().len() as u64).saturating_sub(SLACK))?;
        read!(bytes, Run(SLACK))?;
        Ok(Self { nodes, root })
    }

    fn at(&self, address: u64) -> Outcome<Input<'a>> {
        self.nodes.at(self.nodes.offset().saturating_add(address))
    }

    #[inline(always)]
    fn node(&self, address: u64) -> Outcome<Node<'a>> {
        let mut input = self.at(address)?;
        let start = input;
        let kind = input.bytes().first().and_then(|it| TrieKind::from_number((it & 3).into()));
        let (children, block) = match kind.unwrap_or_default() {
            TrieKind::Leaf => {
                let raw::TrieLeafView { head, offset } = read!(input, TrieLeaf)?;
                let (has_floors, has_terms) = (head.has_floors, head.has_terms);
                (
                    None,
                    offset.get(0).map(|it| raw::BlockPointer {
                        has_floors,
                        has_terms,
                        offset: it.min(u64::MAX >> 2),
                    }),
                )
            }
            TrieKind::Link | TrieKind::LinkWithBlock => {
                let link = read!(input, TrieLink)?;
                let labels =
                    Labels { first: link.label, strategy: TrieStrategy::Present, bytes: &[] };
                (Some((labels, link.distance)), pointer(&start, link.block)?)
            }
            TrieKind::Branch => {
                let raw::TrieBranchView { head, block, last_child, labels: bytes } =
                    read!(input, TrieBranch)?;
                let labels = Labels { first: head.first_label, strategy: head.strategy, bytes };
                let (count, size) = (labels.count() as u64, u64::from(head.last_distance_byte) + 1);
                input.expect(
                    &INDEX_NODES,
                    "the number of children",
                    last_child.map_or(count, |it| u64::from(it) + 1),
                    count,
                )?;
                (Some((labels, read!(input, TrieDistances(count, size))?)), pointer(&start, block)?)
            }
        };
        Ok(Node { address, children, block, end: input.offset() })
    }

    #[inline(always)]
    fn child(&self, node: &Node<'_>, label: u8) -> Outcome<Option<u64>> {
        let Some((labels, distances)) = &node.children else { return Ok(None) };
        let Some(place) = labels.place_of(label) else { return Ok(None) };
        match distances
            .get(place as u64)
            .filter(|&it| it > 0)
            .and_then(|it| node.address.checked_sub(it))
        {
            Some(address) => Ok(Some(address)),
            None => Err(self
                .at(node.address)?
                .broken(&INDEX_NODES, format!("its child {label} does not lie before it"))),
        }
    }

    pub fn find(&self, key: &[u8], found: &mut Found) -> Outcome<()> {
        let (mut address, mut longest) = (Some(self.root), None);
        for length in 0.. {
            let Some(node) = address.map(|it| self.node(it)).transpose()? else { break };
            longest = node.block.map(|block| (length, block, node.end)).or(longest);
            address = key.get(length).map_or(Ok(None), |&label| self.child(&node, label))?;
        }
        let Some((length, block, end)) = longest else {
            return Err(self.at(self.root)?.broken(&INDEX_NODES, "the root has no block"));
        };
        found.length = length;
        read_floors(&block, &mut self.nodes.at(end)?, &mut found.floors)
    }

    /// Lists the children of a node. Gives whether it has a block.
    pub fn children(&self, address: u64, children: &mut Vec<Child>) -> Outcome<bool> {
        let node = self.node(address)?;
        let Some((labels, distances)) = &node.children else { return Ok(true) };
        let all = labels.all();
        let places = all.iter().map(|&label| labels.place_of(label));
        if !places.eq((0..distances.len()).map(Some)) || all.first() != Some(&labels.first) {
            return Err(self.at(address)?.broken(&INDEX_NODES, "its labels do not rise"));
        }
        for label in all {
            children.push(Child { label, address: self.child(&node, label)?, is_prefix: false });
        }
        Ok(node.block.is_some())
    }
}
