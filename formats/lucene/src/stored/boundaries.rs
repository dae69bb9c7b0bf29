//! Where each chunk of stored documents starts, by `.fdm` and `.fdx`.

use std::fmt;

use segspec_runtime::packing;

use crate::raw;

/// The start of a chunk, or the end of the last.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Boundary {
    pub document: u64,
    pub offset: u64,
}

impl fmt::Display for Boundary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "before document {} at offset {}", self.document, self.offset)
    }
}

pub struct Boundaries<'a> {
    meta: raw::StoredMeta,
    /// `.fdx`, short of its footer.
    index: &'a [u8],
}

impl<'a> Boundaries<'a> {
    pub fn new(meta: raw::StoredMeta, index: &'a [u8]) -> Self {
        Self { meta, index }
    }

    /// Holds the last boundary to the segment's `documents` and the end of its data, where known.
    pub fn agreement(&self, documents: Option<u64>, data_end: Option<usize>) -> Result<(), String> {
        let meta = &self.meta;
        let stated = Boundary { document: meta.documents.into(), offset: meta.data_end };
        let actual = Boundary {
            document: documents.unwrap_or(stated.document),
            offset: data_end.map_or(stated.offset, |it| it as u64),
        };
        match self.get(meta.chunks) {
            _ if meta.index_end != self.index.len() as u64 => {
                Err(format!("its footer should start at {}", meta.index_end))
            }
            Some(last) if last == stated && last == actual => Ok(()),
            Some(last) => Err(format!("its chunks end {last}, and the data ends {actual}")),
            None => Err("its last boundary cannot be read".to_owned()),
        }
    }

    pub fn get(&self, number: u64) -> Option<Boundary> {
        let number = Some(number).filter(|&it| it < self.meta.boundaries.into())?;
        let [document, offset] =
            [&self.meta.first_documents, &self.meta.offsets].map(|it| self.item(it, number));
        Some(Boundary { document: document?, offset: offset? })
    }

    fn item(&self, sequence: &raw::Monotonic, number: u64) -> Option<u64> {
        let per_block = 1_u64.checked_shl(self.meta.block_shift)?;
        let (block, place) =
            (sequence.blocks.get(usize::try_from(number / per_block).ok()?)?, number % per_block);
        let start = usize::try_from(sequence.start.checked_add(block.offset)?).ok()?;
        let above_line = packing::number_at(self.index.get(start..)?, block.width, place)?;
        let on_line = block.first.wrapping_add((block.slope * place as f32) as i64);
        u64::try_from(on_line.wrapping_add_unsigned(above_line)).ok()
    }
}
