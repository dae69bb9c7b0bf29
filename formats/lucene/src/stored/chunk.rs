//! One chunk of stored documents, decompressed.

use segspec_runtime::compression::{deflate_block, lz4_block};
use segspec_runtime::{Context, Fault, Parsed, Unobserved, packing};

use crate::raw::{self, rules};

/// The numbers in a block of [`raw::PackedNumbers`].
const BLOCK: usize = 128;

/// How a segment's documents are compressed.
#[derive(Clone, Copy)]
pub enum Mode {
    Lz4,
    Deflate,
}

impl Mode {
    pub fn of_header(header: &raw::Header) -> Option<Self> {
        match (&*header.codec, header.version) {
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

    /// Fills `out` from the slice at the start of `input`.
    fn decompress<'a>(self, input: &'a [u8], out: &mut [u8]) -> Parsed<'a, ()> {
        let length = Some(out.len() as u64);
        match self {
            Self::Lz4 => {
                let (rest, slice) = raw::Lz4Slice::scan(input, length, &mut Unobserved)?;
                let streams = pieces(slice.streams, slice.sizes.iter());
                Ok((
                    rest,
                    fill(out, slice.dictionary_length, slice.block_length, streams, lz4_block)?,
                ))
            }
            Self::Deflate => {
                let (rest, slice) = raw::DeflateSlice::scan(input, length, &mut Unobserved)?;
                let streams = slice.streams.iter();
                Ok((
                    rest,
                    fill(out, slice.dictionary_length, slice.block_length, streams, deflate_block)?,
                ))
            }
        }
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

pub struct Chunk {
    pub first_document: u64,
    field_counts: Vec<u64>,
    lengths: Vec<u64>,
    contents: Vec<u8>,
}

impl Chunk {
    pub fn parse(input: &[u8], mode: Mode, chunk_size: u64) -> Parsed<'_, Self> {
        let (mut rest, head) = raw::ChunkHead::parse(input)?;
        let [field_counts, lengths] = [&head.field_counts, &head.lengths]
            .map(|it| unpacked(it, head.flags.documents as usize));
        let total = lengths.iter().fold(0, |total: u64, &length| total.saturating_add(length));
        if !head.flags.is_sliced && total >= 2 * chunk_size {
            return Err(rules::SLICED_IF_LARGE
                .broken(input, format!("it holds {total} bytes"))
                .into());
        }
        // The contents grow a slice at a time, so a length that the file cannot back takes no memory.
        let (slice_size, mut contents) =
            (if head.flags.is_sliced { chunk_size } else { total }, Vec::new());
        for number in 0.. {
            let start = contents.len();
            contents.resize(start + slice_size.min(total - start as u64) as usize, 0);
            (rest, ()) =
                mode.decompress(rest, &mut contents[start..]).item(number).field("slices")?;
            if contents.len() as u64 == total {
                break;
            }
        }
        Ok((rest, Self { first_document: head.first_document, field_counts, lengths, contents }))
    }

    /// The number of values and the bytes of each document.
    pub fn documents(&self) -> impl Iterator<Item = (u64, &[u8])> {
        self.field_counts.iter().copied().zip(pieces(&self.contents, self.lengths.iter().copied()))
    }
}

fn unpacked(numbers: &raw::ChunkNumbers, count: usize) -> Vec<u64> {
    match &numbers.several {
        None => numbers.only.into_iter().collect(),
        Some(raw::PackedNumbers { each: Some(each), .. }) => vec![*each; count],
        Some(raw::PackedNumbers { width, blocks, tail, .. }) => {
            let blocks = blocks
                .chunks(BLOCK * usize::from(*width) / 64)
                .flat_map(|words| packing::lanes(words, *width));
            blocks.chain((0..).map_while(|place| packing::number_at(tail, *width, place))).collect()
        }
    }
}
