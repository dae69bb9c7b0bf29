//! Points: a tree that splits space, and leaves that hold what lies in each cell.

mod leaf;

use std::sync::Arc;

use segspec_runtime::Error;

use self::leaf::Leaf;
use crate::check::{Counts, Tally};
use crate::entries::Entries;
use crate::folder::broken;
use crate::input::{Input, Outcome, read};
use crate::numbers::Seen;
use crate::raw::{self, FieldInfo, rules};
use crate::reader::{Reader, Stem, expect_size};

/// The points of one field in one segment. A point is its dimensions end to end, each in bytes that
/// sort as its number does.
pub struct Points<'a> {
    /// The shape, the bounds and the totals.
    pub summary: raw::PointsEntry,
    tree: Input<'a>,
    data: Input<'a>,
    documents: u32,
}

/// What a node inherits from those above it.
struct Cell {
    least: Vec<u8>,
    greatest: Vec<u8>,
    /// The last split in each dimension, and whether the node lies on its left.
    splits: Vec<u8>,
    is_left_of: [bool; 8],
}

struct Descent<'p, 'a, F> {
    points: &'p Points<'a>,
    /// The box that cells must touch.
    wanted: Option<(&'p [u8], &'p [u8])>,
    cell: Cell,
    visit_leaf: F,
}

/// The leaves on the left, in a complete tree of so many.
fn left_leaves(leaves: u64) -> u64 {
    let half_row = 1 << leaves.ilog2() >> 1;
    half_row + (leaves - 2 * half_row).min(half_row)
}

impl<'a, F: FnMut(Input<'a>, &Cell) -> Outcome<()>> Descent<'_, 'a, F> {
    /// Visits the subtree that fills `input`, whose parent's first leaf lies at `offset`.
    fn node(
        &mut self,
        mut input: Input<'a>,
        is_left: bool,
        leaves: u64,
        offset: u64,
    ) -> Outcome<()> {
        let raw::PointsEntry { indexed_dimensions, size, .. } = self.points.summary;
        let Cell { least, greatest, .. } = &self.cell;
        if self
            .wanted
            .is_some_and(|it| !is_below(it.0, greatest, size) || !is_below(least, it.1, size))
        {
            return Ok(());
        }
        let (at, node) =
            (input, read!(input, TreeNode(is_left, leaves, indexed_dimensions, size))?);
        let offset = offset.saturating_add(node.gap.unwrap_or(0));
        let Some((code, suffix)) = node.split.zip(node.suffix) else {
            input.finish()?;
            return (self.visit_leaf)(self.points.data.at(offset)?, &self.cell);
        };
        let (dimension, code) = ((code % indexed_dimensions) as usize, code / indexed_dimensions);
        let (shared, step) = ((code % (size + 1)) as usize, u8::try_from(code / (size + 1)).ok());
        let own = dimension * size as usize..(dimension + 1) * size as usize;
        let Cell { least, greatest, splits, is_left_of } = &mut self.cell;
        let (outer_split, was_left) = (splits[own.clone()].to_vec(), is_left_of[dimension]);
        let (outer_least, outer_greatest) =
            (least[own.clone()].to_vec(), greatest[own.clone()].to_vec());
        let mut split = outer_split.clone();
        let outside = || at.broken(&rules::POINTS_IN_CELL, "this node splits outside its cell");
        if let [first, rest @ ..] = &mut split[shared..] {
            let moved =
                step.and_then(
                    |it| if was_left { first.checked_sub(it) } else { first.checked_add(it) },
                );
            *first = moved.ok_or_else(outside)?;
            rest.copy_from_slice(suffix);
        }
        if split < outer_least || split > outer_greatest {
            return Err(outside());
        }
        let (left, on_left) = (input.take(node.left_length.unwrap_or(0))?, left_leaves(leaves));
        self.narrow(dimension, [&outer_least, &split, &split], true);
        self.node(left, true, on_left, offset)?;
        self.narrow(dimension, [&split, &outer_greatest, &split], false);
        self.node(input, false, leaves - on_left, offset)?;
        self.narrow(dimension, [&outer_least, &outer_greatest, &outer_split], was_left);
        Ok(())
    }

    fn narrow(&mut self, dimension: usize, values: [&[u8]; 3], is_left: bool) {
        let Cell { least, greatest, splits, is_left_of } = &mut self.cell;
        for (all, value) in [least, greatest, splits].into_iter().zip(values) {
            all[dimension * value.len()..][..value.len()].copy_from_slice(value);
        }
        is_left_of[dimension] = is_left;
    }
}

/// Whether `low` is at most `high` in each dimension of `size` bytes that both have.
#[inline(always)]
fn is_below(low: &[u8], high: &[u8], size: u64) -> bool {
    #[inline(always)]
    fn in_each(low: &[u8], high: &[u8], size: usize) -> bool {
        low.chunks_exact(size).zip(high.chunks_exact(size)).all(|(low, high)| low <= high)
    }
    // With a constant size, bytes are compared as one number.
    match size {
        4 => in_each(low, high, 4),
        8 => in_each(low, high, 8),
        _ => in_each(low, high, size as usize),
    }
}

impl<'a> Points<'a> {
    fn descend(
        &self,
        wanted: Option<(&[u8], &[u8])>,
        visit_leaf: impl FnMut(Input<'a>, &Cell) -> Outcome<()>,
    ) -> Outcome<()> {
        let raw::PointsEntry { least, greatest, leaves, .. } = &self.summary;
        let cell = Cell {
            least: least.clone(),
            greatest: greatest.clone(),
            splits: vec![0; least.len()],
            is_left_of: [false; _],
        };
        Descent { points: self, wanted, cell, visit_leaf }.node(self.tree, false, *leaves, 0)
    }

    /// Visits each point from `least` to `greatest` in all indexed dimensions, with its document.
    /// Only the leaves whose cells touch that box are read. A bound is a whole point, or its indexed
    /// dimensions.
    pub fn intersect(
        &self,
        least: &[u8],
        greatest: &[u8],
        mut visit: impl FnMut(u32, &[u8]),
    ) -> Outcome<()> {
        let (mut leaf, size) = (Leaf::default(), self.summary.size);
        let (least, greatest) = (self.indexed_part(least)?, self.indexed_part(greatest)?);
        self.descend(Some((least, greatest)), |mut input, _| {
            leaf.load(&mut input, &self.summary, self.documents)?;
            let inside = leaf
                .points()
                .filter(|(_, it)| is_below(least, it, size) && is_below(it, greatest, size));
            inside.for_each(|(document, point)| visit(document, point));
            Ok(())
        })
    }

    /// A bound of another size is meant for another type of number, and would match the wrong points.
    fn indexed_part<'b>(&self, bound: &'b [u8]) -> Outcome<&'b [u8]> {
        let raw::PointsEntry { dimensions, size, ref least, .. } = self.summary;
        if bound.len() == least.len() || bound.len() as u64 == dimensions * size {
            return Ok(&bound[..least.len()]);
        }
        let (given, indexed) = (bound.len(), least.len());
        let message =
            format!("a bound has {given} bytes, but these points are indexed by {indexed}");
        Err(self.tree.broken(&rules::FIELDS_AGREE, message))
    }

    fn check(&self) -> Outcome<()> {
        let (summary, rule) = (&self.summary, &rules::POINT_TOTALS_MATCH);
        let (mut leaf, seen) = (Leaf::default(), Seen::below(self.documents.into()));
        let (mut reached, mut left, mut previous) =
            (summary.data_offset, summary.points, (Vec::new(), 0));
        self.descend(None, |mut input, cell| {
            let at = input;
            at.expect(rule, "the start of this leaf", at.offset(), reached)?;
            leaf.load(&mut input, summary, self.documents)?;
            at.expect(
                rule,
                "the number of its points",
                leaf.ids.len() as u64,
                left.min(summary.leaf_size),
            )?;
            (reached, left) = (input.offset(), left - leaf.ids.len() as u64);
            let (least, greatest) = leaf.bounds().unwrap_or((&cell.least, &cell.greatest));
            let is_within = |low, high| {
                is_below(&cell.least, low, summary.size)
                    && is_below(high, &cell.greatest, summary.size)
            };
            if !is_within(least, greatest) {
                return Err(at.broken(
                    &rules::POINTS_IN_CELL,
                    "the bounds of this leaf are not within its cell",
                ));
            }
            let mut before = (&previous.0[..], previous.1);
            for (document, point) in leaf.points() {
                let broken = |rule, what| {
                    at.broken(
                        rule,
                        format!("the point {} of document {document} {what}", hex::encode(point)),
                    )
                };
                if !is_below(least, point, summary.size) || !is_below(point, greatest, summary.size)
                {
                    return Err(broken(&rules::POINTS_IN_CELL, "lies outside its cell"));
                }
                if summary.dimensions == 1 && (point, document) < before {
                    return Err(broken(&rules::POINTS_SORTED, "is out of order"));
                }
                before = (point, document);
                seen.insert(document.into());
            }
            previous = (before.0.to_vec(), before.1);
            Ok(())
        })?;
        self.tree.expect(rule, "the number of documents", summary.documents, seen.count())
    }
}

fn open<'a>(reader: &Reader<'a>) -> Result<Entries<'a, Points<'a>>, Error> {
    let stem = Stem::default();
    let (path, meta) = reader.metadata::<raw::PointsMeta>(&stem, "kdm")?;
    let index = reader.data(&stem, "kdi", ("Lucene90PointsFormatIndex", meta.header.version))?;
    let data = reader.data(&stem, "kdd", ("Lucene90PointsFormatData", meta.header.version))?;
    expect_size(&index, meta.index_size)?;
    expect_size(&data, meta.data_size)?;
    let entries = meta.fields.into_iter().map(|it| (it.field.into(), it));
    let fields = reader.paired(&path, entries, |it| it.point_dimensions > 0)?.into_iter().map(
        |(field, summary)| {
            let shape = raw::PointShape {
                indexed_dimensions: summary.indexed_dimensions,
                bytes_per_dimension: summary.size,
            };
            if (field.point_dimensions, &field.points) != (summary.dimensions, &Some(shape)) {
                return Err(broken(
                    &rules::FIELDS_AGREE,
                    &path,
                    format!("the points of {:?} have another shape", field.name),
                ));
            }
            let tree = index.range(summary.index_offset, summary.index_length)?;
            Ok((field, Points { summary, tree, data, documents: reader.documents }))
        },
    );
    fields.collect()
}

impl<'a> Reader<'a> {
    /// The points of `field`, if it has any.
    pub fn points(&self, field: &FieldInfo) -> Result<Option<Arc<Points<'a>>>, Error> {
        if field.point_dimensions == 0 {
            return Ok(None);
        }
        self.known.points.entry(&Stem::default(), field, || open(self))
    }
}

pub(crate) fn check(reader: &Reader<'_>) -> Result<Tally, Error> {
    Ok(Tally::of_fields(reader, &open(reader)?, |_, points| {
        let raw::PointsEntry { dimensions, size, .. } = points.summary;
        points.tree.file().note_encoding(|| format!("points: {dimensions} of {size} bytes"));
        points.check()?;
        Ok(Counts { points: points.summary.points, ..Counts::default() })
    }))
}
