//! The levels of a graph of near vectors.

use segspec_runtime::packing::SLACK;

use crate::input::{Input, Outcome, read};
use crate::numbers::Sequence;
use crate::raw::{self, rules::GRAPH_SOUND};

/// The HNSW graph of one field in one segment. Its nodes are ordinals.
pub struct Graph<'a> {
    summary: raw::Graph,
    version: u32,
    data: Input<'a>,
    starts: Option<Sequence<'a>>,
}

impl<'a> Graph<'a> {
    pub(super) fn open(file: &Input<'a>, summary: &raw::Graph, version: u32) -> Outcome<Self> {
        let nodes =
            summary.upper_levels.iter().map(|it| it.count).sum::<u64>() + u64::from(summary.count);
        let starts = summary.starts.as_ref().map(|it| Sequence::at(file, it, nodes)).transpose()?;
        let data = file.range(summary.data.offset, summary.data.length)?;
        Ok(Self { summary: summary.clone(), version, data, starts })
    }

    /// The number of levels.
    pub fn levels(&self) -> usize {
        self.summary.levels as usize
    }

    /// The nodes of a level above the lowest.
    fn upper(&self, level: usize) -> Option<&[u64]> {
        self.summary.upper_levels.get(level.checked_sub(1)?).map(|it| &it.nodes[..])
    }

    fn size(&self, level: usize) -> u32 {
        let lowest = if level == 0 && self.levels() > 0 { self.summary.count } else { 0 };
        self.upper(level).map_or(lowest, |it| it.len() as u32)
    }

    /// The nodes of `level`, in order.
    pub fn nodes(&self, level: usize) -> impl Iterator<Item = u32> {
        let upper = self.upper(level);
        (0..self.size(level)).map(move |place| upper.map_or(place, |it| it[place as usize] as u32))
    }

    fn place_of(&self, level: usize, node: u64) -> Option<u64> {
        match self.upper(level) {
            Some(nodes) => nodes.binary_search(&node).ok().map(|it| it as u64),
            None => Some(node).filter(|&it| it < self.size(level).into()),
        }
    }

    /// The neighbours of `node` on `level`, in order. One that is not on it has none.
    pub fn neighbours(&self, level: usize, node: u32) -> Outcome<Vec<u32>> {
        let mut neighbours = Vec::new();
        if let Some((place, starts)) = self.place_of(level, node.into()).zip(self.starts.as_ref()) {
            let below: u64 = (0..level).map(|it| u64::from(self.size(it))).sum();
            let mut input =
                self.data.at(self.data.offset().saturating_add(starts.get(below + place)))?;
            self.read(&mut input, level, &mut neighbours)?;
        }
        Ok(neighbours)
    }

    #[inline]
    fn read(&self, input: &mut Input<'_>, level: usize, neighbours: &mut Vec<u32>) -> Outcome<()> {
        let (at, stored) = (*input, read!(input, Neighbours(u64::from(self.version)))?);
        let (count, most) = (stored.count, 2 * self.summary.connections);
        if count > most {
            let message = format!("a node has {count} neighbours, and Lucene can read {most}");
            return Err(at.broken(&GRAPH_SOUND, message));
        }
        neighbours.clear();
        neighbours.extend(stored.plain.iter().flatten().map(|gap| gap.min(u32::MAX.into()) as u32));
        if let Some(gaps) = stored.grouped {
            neighbours.resize(gaps.len() + SLACK, 0);
            gaps.unpack(neighbours);
            neighbours.truncate(gaps.len());
        }
        let has_repeat = self.version > 0 && neighbours.iter().skip(1).any(|&gap| gap == 0);
        let mut last = 0;
        for neighbour in neighbours.iter_mut() {
            last += u64::from(*neighbour);
            *neighbour = last as u32;
        }
        let is_stray = |node: u64| self.place_of(level, node).is_none();
        if has_repeat
            || last > 0 && is_stray(last)
            || level > 0 && neighbours.iter().any(|&it| is_stray(it.into()))
        {
            return Err(at.broken(
                &GRAPH_SOUND,
                format!("a neighbour is listed twice, or is not on level {level}"),
            ));
        }
        Ok(())
    }

    pub(super) fn check(&self, vectors: u32) -> Outcome<()> {
        let (mut input, mut neighbours, mut number) = (self.data, Vec::new(), 0);
        if vectors > 0 {
            input.expect(
                &raw::rules::VECTORS_AGREE,
                "the number of nodes",
                self.summary.count,
                vectors,
            )?;
        }
        for level in 0..self.levels() {
            let has_stray = |nodes: &[u64]| {
                nodes.is_empty() || nodes.iter().any(|&it| self.place_of(level - 1, it).is_none())
            };
            if self.upper(level).is_some_and(has_stray) {
                return Err(input.broken(
                    &GRAPH_SOUND,
                    format!("level {level} has no nodes, or one that the level below lacks"),
                ));
            }
            for _ in 0..self.size(level) {
                let stated = self.starts.as_ref().map(|it| it.get(number));
                input.expect(
                    &GRAPH_SOUND,
                    "the start of these neighbours",
                    stated,
                    Some(input.offset() - self.data.offset()),
                )?;
                self.read(&mut input, level, &mut neighbours)?;
                number += 1;
            }
        }
        input.finish()
    }
}
