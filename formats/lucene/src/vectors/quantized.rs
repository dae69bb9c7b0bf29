//! Copies of vectors in fewer bits.

use super::Rows;
use crate::document_set::DocumentSet;
use crate::input::{Input, Outcome, read};
use crate::raw::{Quantization, VectorsLayout, rules};

#[derive(Clone, Copy)]
enum Kind {
    Lucene99,
    Lucene102,
    Lucene104,
}

/// The quantized vectors of one field in one segment.
pub struct Quantized<'a> {
    /// The bits for each dimension.
    pub bits: u8,
    kind: Kind,
    /// The bytes of each vector's codes.
    length: u64,
    rows: Rows<'a>,
}

impl<'a> Quantized<'a> {
    pub(super) fn open(
        file: &Input<'a>,
        layout: &VectorsLayout,
        documents: u32,
    ) -> Outcome<Option<Self>> {
        let (kind, bits, length, data, count, set) = match layout {
            VectorsLayout::Scalar(it) => {
                let bits = it.bits.unwrap_or(7);
                let per_byte = if bits <= 4 && it.is_compressed == Some(1) { 2 } else { 1 };
                (
                    Kind::Lucene99,
                    bits,
                    it.dimensions.div_ceil(per_byte),
                    &it.data,
                    it.count.into(),
                    &it.documents,
                )
            }
            VectorsLayout::Binary(it) => (
                Kind::Lucene102,
                1,
                it.dimensions.div_ceil(64) * 8,
                &it.data,
                it.count,
                &it.documents,
            ),
            VectorsLayout::Centered(it) => {
                let (bits, length) = match it.quantization.unwrap_or_default() {
                    Quantization::Eight => (8, it.dimensions),
                    Quantization::Seven => (7, it.dimensions),
                    Quantization::Four => (4, it.dimensions.div_ceil(2)),
                    Quantization::Two => (2, it.dimensions.div_ceil(8) * 2),
                    Quantization::One => (1, it.dimensions.div_ceil(8)),
                };
                (Kind::Lucene104, bits, length, &it.data, it.count, &it.documents)
            }
            VectorsLayout::Flat(_) | VectorsLayout::Graph(_) => return Ok(None),
        };
        let corrections = match kind {
            Kind::Lucene99 => 4,
            Kind::Lucene102 => 14,
            Kind::Lucene104 => 16,
        };
        let rows = Rows::open(file, data, (count, length + corrections), set, documents)?;
        Ok(Some(Self { bits, kind, length, rows }))
    }

    /// The codes of the vector with this `ordinal` as they are stored, and the floats after them.
    pub fn get(&self, ordinal: u32) -> Outcome<(&'a [u8], Vec<f32>)> {
        let (mut row, length) = (self.rows.get(ordinal)?, self.length);
        if let Kind::Lucene99 = self.kind {
            return read!(row, ScalarVector(length)).map(|it| (it.codes, vec![it.correction]));
        }
        let it = read!(row, CenteredVector(length, matches!(self.kind, Kind::Lucene102)))?;
        Ok((it.codes, vec![it.lower, it.upper, it.correction]))
    }

    pub(super) fn check(&self, given: &DocumentSet<'_>) -> Outcome<()> {
        // The vectors as they were given may have been dropped, to save space.
        if given.count() > 0 && !given.iter().eq(self.rows.set.iter()) {
            return Err(self
                .rows
                .data
                .broken(&rules::VECTORS_AGREE, "these are for other documents than the vectors"));
        }
        (0..self.rows.set.count()).try_for_each(|ordinal| self.get(ordinal).map(drop))
    }
}
