//! Copies of vectors in fewer bits.

use super::{Rows, magnitude};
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
    /// The greatest magnitude in the center, and what is stated as its square.
    center: Option<[f64; 2]>,
}

/// Whether `size` is so much greater than `other` that no rounding explains it. Lucene stores
/// infinity for all that a 32-bit float cannot hold, so those are alike.
fn dwarfs(size: f64, other: f64) -> bool {
    size.clamp(0.0, f32::MAX.into()) > (other + 1.0) * (1_u64 << 40) as f64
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
        let center = match layout {
            VectorsLayout::Binary(it) | VectorsLayout::Centered(it) => {
                it.center.as_ref().zip(it.center_square)
            }
            _ => None,
        };
        let center =
            center.map(|(parts, square)| [magnitude(parts.iter().copied()), square].map(f64::from));
        Ok(Some(Self { bits, kind, length, rows, center }))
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
        if let Some([center, square]) = self.center
            && (dwarfs(center * center, square.abs()) || dwarfs(square.abs(), center * center))
        {
            let message = format!("their center reaches {center:e}, and has the square {square:e}");
            return Err(self.rows.data.broken(&rules::QUANTIZED_TO_SCALE, message));
        }
        (0..self.rows.set.count()).try_for_each(|ordinal| self.get(ordinal).map(drop))
    }

    /// Holds the copy with this `ordinal` to the greatest magnitude in the vector that was `given`.
    pub(super) fn check_scale(&self, ordinal: u32, given: f32, is_cosine: bool) -> Outcome<()> {
        let Some([center, _]) = self.center else { return Ok(()) };
        let corrections = self.get(ordinal)?.1;
        let [interval, correction] = [&corrections[..2], &corrections[2..]]
            .map(|it| f64::from(magnitude(it.iter().copied())));
        let scaled = if is_cosine { 1.0 } else { given.into() };
        let reach = scaled + center;
        // Lucene divides such a vector by an infinite length, which leaves zeros.
        let should_be_zeros = is_cosine && (given * given).is_infinite();
        if should_be_zeros && correction > 0.0
            || dwarfs(scaled, interval + center)
            || dwarfs(interval, reach)
            || dwarfs(correction, reach * reach)
        {
            let message = format!(
                "vector {ordinal} reaches {given:e}, but has the corrections {corrections:?}"
            );
            return Err(self.rows.get(ordinal)?.broken(&rules::QUANTIZED_TO_SCALE, message));
        }
        Ok(())
    }
}
