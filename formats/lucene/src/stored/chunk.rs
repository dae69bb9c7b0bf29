//! One chunk of stored documents, decompressed.

use segspec_runtime::Fault;
use segspec_runtime::compression::{deflate_block, lz4_block};

use crate::chunks::Expected;
use crate::input::{Input, Outcome, parse, read};
use crate::limits::{self, MOST_BYTES};
use crate::raw::{self, rules};

/// How a segment's documents are compressed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Lz4,
    Deflate,
}

impl Mode {
    pub fn of_header(codec: &str, version: u32) -> Option<Self> {
        match (codec, version) {
            ("Lucene90StoredFieldsFastData", 1) => Some(Self::Lz4),
            ("Lucene90StoredFieldsHighData", 1) => Some(Self::Deflate),
            _ => None,
        }
    }

    pub fn of_segment(info: &raw::SegmentInfo) -> Option<Self> {
        match &*info.attributes.iter().find(|it| it.key == "Lucene90StoredFieldsFormat.mode")?.value
        {
            "BEST_SPEED" => Some(Self::Lz4),
            "BEST_COMPRESSION" => Some(Self::Deflate),
            _ => None,
        }
    }

    /// What Lucene uses, for when `.fdm` is lost.
    pub fn chunk_size(self) -> u64 {
        match self {
            Self::Lz4 => 80 << 10,
            Self::Deflate => 480 << 10,
        }
    }

    /// Takes a slice off `input`, and fills `out` from it.
    fn decompress(self, input: &mut Input<'_>, out: &mut [u8]) -> Outcome<()> {
        let length = out.len() as u64;
        let filled = match self {
            Self::Lz4 => {
                let slice = read!(input, Lz4Slice(length))?;
                let streams = pieces(slice.streams, slice.sizes.iter());
                fill(out, slice.dictionary_length, slice.block_length, streams, lz4_block)
            }
            Self::Deflate => {
                let slice = read!(input, DeflateSlice(length))?;
                let streams = slice.streams.iter();
                fill(out, slice.dictionary_length, slice.block_length, streams, deflate_block)
            }
        };
        filled.map_err(|fault| input.placed(fault))
    }
}

/// The first of `streams` holds the dictionary, and each other one a block.
fn fill<'a>(
    out: &mut [u8],
    dictionary_length: u64,
    block_length: u64,
    mut streams: impl Iterator<Item = &'a [u8]>,
    decompress: impl Fn(&[u8], &[u8], &mut [u8]) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let block_length = block_length.min(out.len() as u64).max(1) as usize;
    let (dictionary, blocks) = out.split_at_mut(dictionary_length as usize);
    decompress(streams.next().unwrap_or_default(), &[], dictionary)?;
    streams
        .zip(blocks.chunks_mut(block_length))
        .try_for_each(|(stream, block)| decompress(stream, dictionary, block))
}

/// `bytes` cut into `sizes`, which add up to its length.
fn pieces(mut bytes: &[u8], sizes: impl Iterator<Item = u64>) -> impl Iterator<Item = &[u8]> {
    sizes.map_while(move |size| bytes.split_off(..size as usize))
}

/// Its memory serves one chunk after another.
#[derive(Default)]
pub struct Chunk {
    pub field_counts: Vec<u64>,
    pub lengths: Vec<u64>,
    buffer: Vec<u8>,
    size: usize,
}

impl Chunk {
    /// Takes a chunk off `input`. Gives its slices.
    pub fn load<'a>(
        &mut self,
        input: &mut Input<'a>,
        expected: Expected,
        mode: Mode,
        chunk_size: u64,
    ) -> Outcome<Input<'a>> {
        let (start, head) = (*input, parse!(input, ChunkHead)?);
        expected.admit(&start, head.first_document, head.flags.documents.into())?;
        let count = head.flags.documents as usize;
        [self.field_counts, self.lengths] =
            [head.field_counts, head.lengths].map(|it| unpacked(it, count));
        let total = self.lengths.iter().fold(0, |total: u64, &length| total.saturating_add(length));
        if !head.flags.is_sliced && total >= 2 * chunk_size {
            return Err(start.broken(&rules::SLICED_IF_LARGE, format!("it holds {total} bytes")));
        }
        // The contents grow a slice at a time, so a length that the file cannot back takes no memory.
        let (slice_size, slices) = (if head.flags.is_sliced { chunk_size } else { total }, *input);
        limits::admit(&start, slice_size.min(total), "bytes in one slice", MOST_BYTES)?;
        self.size = 0;
        loop {
            let end = self.size + slice_size.min(total - self.size as u64) as usize;
            self.buffer.resize(self.buffer.len().max(end), 0);
            mode.decompress(input, &mut self.buffer[self.size..end])?;
            self.size = end;
            if end as u64 == total {
                return Ok(slices);
            }
        }
    }

    /// The number of values and the bytes of each document. `slices` is what `load` gave.
    pub fn documents<'c>(
        &'c self,
        slices: &Input<'c>,
    ) -> impl Iterator<Item = (u64, Input<'c>)> + use<'c> {
        let mut contents = slices.derived(&self.buffer[..self.size]);
        let documents = self.lengths.iter().map_while(move |&length| contents.take(length).ok());
        self.field_counts.iter().copied().zip(documents)
    }
}

fn unpacked(numbers: raw::ChunkNumbers, count: usize) -> Vec<u64> {
    match numbers.several {
        None => numbers.only.into_iter().collect(),
        Some(raw::PackedNumbers { each: Some(each), .. }) => vec![each; count],
        Some(raw::PackedNumbers { blocks, tail, .. }) => {
            blocks.into_iter().flatten().chain(tail).flatten().collect()
        }
    }
}
