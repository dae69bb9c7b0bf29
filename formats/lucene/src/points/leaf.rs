//! One leaf of points.

use std::ops::Range;

use crate::input::{Input, Outcome, read};
use crate::limits::{self, MOST_ITEMS};
use crate::numbers::set_bits;
use crate::raw::{self, LeafIdsView, rules::POINT_TOTALS_MATCH};

/// The `order` of a leaf whose points are all the same, and of one that has few different ones.
const UNIFORM: u8 = 255;
const FEW: u8 = 254;

/// Its memory serves one leaf after another.
#[derive(Default)]
pub struct Leaf {
    pub ids: Vec<u32>,
    points: Vec<u8>,
    /// The least and the greatest in the indexed dimensions, if they are stored.
    bounds: [Vec<u8>; 2],
}

/// Adds the ids of `stored` to `ids`. Gives the name of their encoding.
fn unpack_ids(stored: &LeafIdsView<'_>, count: usize, ids: &mut Vec<u32>) -> &'static str {
    let clamped = |id: u64| id.min(u32::MAX.into()) as u32;
    // Each word has an id and a part of another. Their parts lie a whole run of words apart.
    let mut join_parts = |words: &[(u32, u32)], parts: usize, width: usize| {
        let run = words.len() / parts;
        ids.extend(words.iter().map(|it| it.0));
        ids.extend((0..run).map(|place| {
            (0..parts).fold(0, |id, part| id | words[part * run + place].1 << (part * width))
        }));
    };
    match stored {
        LeafIdsView::Consecutive(first) => {
            ids.extend((0..count as u64).map(|it| clamped(first.saturating_add(it))));
            "consecutive"
        }
        LeafIdsView::BitSet(bits) => {
            let (start, words) =
                (bits.first_word.saturating_mul(64), bits.words.iter().take(1 << 25));
            ids.extend(
                set_bits(words).take(count + 1).map(|it| clamped(start.saturating_add(it.into()))),
            );
            "bit set"
        }
        LeafIdsView::Width16(it) => {
            ids.resize(it.above.len(), 0);
            it.above.unpack(ids);
            ids.extend(it.last.map(u32::from));
            ids.iter_mut().for_each(|id| *id = id.saturating_add(clamped(it.least)));
            "16 bits"
        }
        LeafIdsView::Width21(it) => {
            join_parts(&Vec::from_iter(it.words.iter().map(|it| (it.id, it.part.into()))), 2, 11);
            ids.extend(
                it.triples.iter().flat_map(|it| [it.first, it.second, it.third]).chain(&it.last),
            );
            "21 bits"
        }
        LeafIdsView::Width24(it) => {
            join_parts(
                &Vec::from_iter(it.words.iter().flatten().map(|it| (it.id, it.part.into()))),
                3,
                8,
            );
            ids.extend(
                it.last.iter().flatten().chain(it.old.iter().flat_map(|it| it.iter()).map(clamped)),
            );
            ids.extend(
                it.old_last.iter().flatten().map(|it| u32::from(it.high) << 8 | u32::from(it.low)),
            );
            "24 bits"
        }
        LeafIdsView::Width32(all) => {
            ids.extend(all);
            "32 bits"
        }
    }
}

impl Leaf {
    pub fn load(
        &mut self,
        input: &mut Input<'_>,
        summary: &raw::PointsEntry,
        documents: u32,
    ) -> Outcome<()> {
        let (at, size) = (*input, summary.size as usize);
        let broken = |message: &str| at.broken(&POINT_TOTALS_MATCH, message);
        let leaf = read!(input, Leaf(summary.dimensions, u64::from(summary.version)))?;
        if !(1..=summary.leaf_size.min(summary.points)).contains(&leaf.count) {
            return Err(broken("this leaf has no points, or too many"));
        }
        limits::admit(&at, leaf.count, "points", MOST_ITEMS)?;
        let count = leaf.count as usize;
        self.ids.clear();
        let encoding = unpack_ids(&leaf.ids, count, &mut self.ids);
        at.file().note_encoding(|| format!("ids of points: {encoding}"));
        if self.ids.len() != count || self.ids.iter().any(|&id| id >= documents) {
            return Err(broken("the ids of this leaf are miscounted, or go beyond the segment"));
        }
        // The point so far, and the part of each dimension that is still to be filled in.
        let (mut point, mut gaps) = (vec![0; summary.dimensions as usize * size], Vec::new());
        for (prefix, start) in leaf.prefixes.iter().zip((0..).step_by(size)) {
            let own = point[start..start + size].get_mut(..prefix.len());
            own.ok_or_else(|| broken("a prefix of this leaf is too long"))?.copy_from_slice(prefix);
            gaps.push(start + prefix.len()..start + size);
        }
        self.read_bounds(input, &point, &gaps[..summary.indexed_dimensions as usize], leaf.order)?;
        let sorted_byte = match leaf.order {
            UNIFORM | FEW => None,
            dimension => Some(
                gaps[usize::from(dimension)]
                    .next()
                    .ok_or_else(|| broken("this leaf is sorted by nothing"))?,
            ),
        };
        let (length, total) = (gaps.iter().map(Range::len).sum::<usize>(), count * point.len());
        self.points.clear();
        while self.points.len() < total {
            // Each point of a run has its own suffixes, or they all share one.
            let (run, suffixes, stride) = match sorted_byte {
                None if leaf.order == UNIFORM => {
                    (if length == 0 { leaf.count } else { 0 }, &[][..], 0)
                }
                None => {
                    read!(input, EqualPoints(length as u64)).map(|it| (it.count, it.suffixes, 0))?
                }
                Some(place) => {
                    let run = read!(input, SortedPoints(length as u64))?;
                    point[place] = run.byte;
                    (run.count.into(), run.suffixes, length)
                }
            };
            if run == 0 || run > ((total - self.points.len()) / point.len()) as u64 {
                return Err(broken("the runs of this leaf do not add up to its points"));
            }
            for number in 0..run as usize {
                let mut suffixes = suffixes[number * stride..].iter();
                gaps.iter().for_each(|gap| {
                    point[gap.clone()]
                        .iter_mut()
                        .zip(&mut suffixes)
                        .for_each(|(out, byte)| *out = *byte)
                });
                self.points.extend_from_slice(&point);
            }
        }
        Ok(())
    }

    fn read_bounds(
        &mut self,
        input: &mut Input<'_>,
        prefixes: &[u8],
        gaps: &[Range<usize>],
        order: u8,
    ) -> Outcome<()> {
        self.bounds.iter_mut().for_each(Vec::clear);
        if gaps.len() == 1 || order == UNIFORM {
            return Ok(());
        }
        for gap in gaps {
            for bound in &mut self.bounds {
                bound.extend_from_slice(&prefixes[bound.len()..gap.start]);
                bound.extend_from_slice(read!(input, Run(gap.len() as u64))?);
            }
        }
        Ok(())
    }

    pub fn bounds(&self) -> Option<(&[u8], &[u8])> {
        Some((&self.bounds[0][..], &self.bounds[1][..])).filter(|it| !it.0.is_empty())
    }

    pub fn points(&self) -> impl Iterator<Item = (u32, &[u8])> {
        self.ids.iter().copied().zip(self.points.chunks(self.points.len() / self.ids.len()))
    }
}
