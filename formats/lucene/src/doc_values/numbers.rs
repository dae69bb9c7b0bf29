//! The numbers or ordinals of a column, in whichever encoding.

use segspec_runtime::packing::Packed;

use crate::input::{Input, Outcome, read};
use crate::raw::{self, rules};

/// The `layout` of numbers that lie in blocks, and the power of two that a block holds.
const IN_BLOCKS: (u32, u32) = (0xffff_fff0, 14);

pub struct Numbers<'a> {
    /// The least of each block, and what lies above it. All are one block unless they lie in blocks.
    blocks: Vec<(i64, Option<Packed<'a>>)>,
    shift: u32,
    factor: i64,
    table: Option<Vec<i64>>,
    pub data: Input<'a>,
}

impl<'a> Numbers<'a> {
    pub fn open(file: &Input<'a>, entry: &raw::NumbersEntry) -> Outcome<Self> {
        let (data, count, width) = (file.extent(&entry.data)?, entry.count, u64::from(entry.width));
        let (mut input, mut blocks, mut shift) = (data, Vec::new(), 63);
        if entry.layout == IN_BLOCKS.0 {
            let mut offsets = Vec::new();
            shift = IN_BLOCKS.1;
            for start in (0..count).step_by(1 << shift) {
                offsets.push(input.offset());
                let block = read!(input, NumberBlock((count - start).min(1 << shift)))?;
                blocks.push((block.least, block.numbers.map(|it| it.numbers)));
            }
            let (at, count) = (input, offsets.len() as u64);
            offsets.push(at.offset());
            if !read!(input, NumberJumps(count))?.iter().eq(offsets)
                || entry.jumps_at != at.offset() as i64
                || width != 255
            {
                return Err(at.broken(&rules::FILES_AGREE, "these jumps do not lead to the blocks"));
            }
        } else {
            let numbers = (width > 0).then(|| read!(input, Direct(count, width))).transpose()?;
            blocks.push((entry.least, numbers.map(|it| it.numbers)));
        }
        input.finish()?;
        Ok(Self { blocks, shift, factor: entry.factor, table: entry.table.clone(), data })
    }

    /// Whether all are the same, and take no bytes.
    pub fn is_constant(&self) -> bool {
        matches!(self.blocks[..], [(_, None)])
    }

    #[inline(always)]
    pub fn get(&self, index: u64) -> Outcome<i64> {
        let number = self.blocks.get((index >> self.shift) as usize).and_then(|(least, above)| {
            let Some(above) = above else { return Some(*least) };
            let above = above.get(index & ((1 << self.shift) - 1))?;
            match &self.table {
                Some(table) => table.get(above as usize).copied(),
                None => Some(least.wrapping_add(self.factor.wrapping_mul(above as i64))),
            }
        });
        number.ok_or_else(|| {
            self.data.broken(&rules::VALUES_IN_RANGE, format!("number {index} is not in the table"))
        })
    }
}

/// The encoding of `entry`, in words.
pub fn describe(entry: &raw::NumbersEntry) -> String {
    match (entry.width, &entry.table) {
        _ if entry.layout == IN_BLOCKS.0 => "per block".to_owned(),
        (0, _) => "constant".to_owned(),
        (width, Some(table)) => format!("table of {} in {width} bits", table.len()),
        (width, None) if entry.factor != 1 => format!("GCD {} in {width} bits", entry.factor),
        (width, None) => format!("delta in {width} bits"),
    }
}
