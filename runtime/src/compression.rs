//! Compressed streams.

use std::io::{self, Read, Write};

use flate2::{Compression, Decompress, FlushDecompress, Status, bufread, write};

use crate::write::{Out, Written};
use crate::{Fault, Parsed, read, rule};

/// A kind of compressed stream. Each marks its own end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// RFC 1951.
    Deflate,
    /// RFC 1950.
    Zlib,
    /// One member of RFC 1952.
    Gzip,
}

impl Method {
    /// Every method.
    pub const ALL: [Self; 3] = [Self::Deflate, Self::Zlib, Self::Gzip];

    /// Its name in a spec.
    pub fn name(self) -> &'static str {
        match self {
            Self::Deflate => "deflate",
            Self::Zlib => "zlib",
            Self::Gzip => "gzip",
        }
    }

    /// What the stream at the start of `input` holds, if that is at most `limit` bytes.
    pub fn inflate(self, input: &[u8], limit: u64) -> Parsed<'_, Vec<u8>> {
        let (mut rest, mut contents) = (input, Vec::new());
        let stream: Box<dyn Read> = match self {
            Self::Deflate => Box::new(bufread::DeflateDecoder::new(&mut rest)),
            Self::Zlib => Box::new(bufread::ZlibDecoder::new(&mut rest)),
            Self::Gzip => Box::new(bufread::GzDecoder::new(&mut rest)),
        };
        let (outcome, name) = ({ stream }.take(limit + 1).read_to_end(&mut contents), self.name());
        let fault = match outcome {
            Ok(size) if size as u64 <= limit => return Ok((rest, contents)),
            Ok(_) => rule::INFLATE_LIMIT
                .broken(input, format!("the {name} stream holds more than {limit} bytes")),
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                rule::TRUNCATED.broken(input, format!("the input ends inside a {name} stream"))
            }
            Err(error) => {
                rule::COMPRESSION.broken(input, format!("this is no {name} stream: {error}"))
            }
        };
        Err(fault.into())
    }

    /// Appends a stream that holds `contents`. At `level` 0 they are stored as they are.
    pub fn deflate(self, out: &mut Vec<u8>, contents: &[u8], level: u32) {
        let level = Compression::new(level);
        // Each encoder ends its stream when it is dropped.
        let mut stream: Box<dyn Write> = match self {
            Self::Deflate => Box::new(write::DeflateEncoder::new(out, level)),
            Self::Zlib => Box::new(write::ZlibEncoder::new(out, level)),
            Self::Gzip => Box::new(write::GzEncoder::new(out, level)),
        };
        stream.write_all(contents).expect("writing to memory cannot fail");
    }
}

/// Fills `out` from the LZ4 block `stream`, which may refer back into `dictionary`.
pub fn lz4_block(stream: &[u8], dictionary: &[u8], out: &mut [u8]) -> Result<(), Fault> {
    let size = lz4_flex::block::decompress_into_with_dict(stream, out, dictionary);
    filled(stream, "LZ4", out.len(), size.map_err(|error| error.to_string()))
}

/// The bytes of the LZ4 block at the start of `input` that holds `size` bytes. A block does not
/// mark its own end, so this counts what each of its sequences would give.
pub fn lz4_block_length(input: &[u8], size: u64) -> Result<usize, Fault> {
    fn length(rest: &mut &[u8], nibble: u8) -> Option<usize> {
        let (mut length, mut goes_on) = (usize::from(nibble), nibble == 15);
        while goes_on {
            let byte = *rest.split_off_first()?;
            (length, goes_on) = (length + usize::from(byte), byte == 255);
        }
        Some(length)
    }
    let (mut rest, mut left) = (input, size);
    let mut next_sequence = || {
        let token = *rest.split_off_first()?;
        let literals = length(&mut rest, token >> 4)?;
        rest.split_off(..literals)?;
        left = left.checked_sub(literals as u64)?;
        if left == 0 {
            return Some(Some(input.len() - rest.len()));
        }
        rest.split_off(..2)?;
        left = left.checked_sub(length(&mut rest, token & 15)? as u64 + 4)?;
        Some(None)
    };
    std::iter::from_fn(&mut next_sequence).flatten().next().ok_or_else(|| {
        rule::COMPRESSION.broken(input, format!("this is no LZ4 stream of {size} bytes"))
    })
}

/// Fills `out` with bytes of six bits each. The top two bits of the first three quarters of them,
/// which are `packed`, hold the last quarter. The 64 codes stand for 0x1f to 0x3e and 0x5f to 0x7e.
pub fn lowercase_ascii(packed: &[u8], out: &mut [u8]) {
    let quarter = out.len() - packed.len();
    let (first, last) = out.split_at_mut(packed.len());
    first.copy_from_slice(packed);
    let [high, middle, low] = [0, 1, 2].map(|part| &packed[part * quarter..][..quarter]);
    for (code, ((high, middle), low)) in last.iter_mut().zip(high.iter().zip(middle).zip(low)) {
        *code = high >> 6 << 4 | middle >> 6 << 2 | low >> 6;
    }
    out.iter_mut().for_each(|code| *code = 0x1f + (*code & 0x1f) + (*code & 0x20) * 2);
}

/// Like [`lz4_block`], for a deflate stream. One with no bytes holds nothing.
pub fn deflate_block(stream: &[u8], dictionary: &[u8], out: &mut [u8]) -> Result<(), Fault> {
    let mut inflater = Decompress::new(false);
    let status = inflater
        .set_dictionary(dictionary)
        .and_then(|_| inflater.decompress(stream, out, FlushDecompress::Finish));
    let size = match status {
        _ if stream.is_empty() => Ok(0),
        Ok(Status::StreamEnd) if inflater.total_in() == stream.len() as u64 => {
            Ok(inflater.total_out() as usize)
        }
        Ok(_) => Err("it does not end where it should".to_owned()),
        Err(error) => Err(error.to_string()),
    };
    filled(stream, "deflate", out.len(), size)
}

fn filled(
    stream: &[u8],
    name: &str,
    wanted: usize,
    size: Result<usize, String>,
) -> Result<(), Fault> {
    let problem = match size {
        Ok(size) if size == wanted => return Ok(()),
        Ok(size) => format!("it holds {size}"),
        Err(problem) => problem,
    };
    Err(rule::COMPRESSION
        .broken(stream, format!("this is no {name} stream of {wanted} bytes: {problem}")))
}

/// The level at which writers compress.
pub const LEVEL: u32 = 6;

/// Runs `parser` over all that the stream at the start of `input` holds.
///
/// A fault in there points at the stream, and its message says where in the contents it lies.
pub fn read<T>(
    input: &[u8],
    method: Method,
    limit: u64,
    parser: impl FnOnce(&[u8]) -> Parsed<'_, T>,
) -> Parsed<'_, T> {
    let (rest, contents) = method.inflate(input, limit)?;
    let value = read::whole(&contents, parser).map_err(|it| it.inflated_from(input, &contents))?;
    Ok((rest, value))
}

/// Appends a stream that holds what `contents` writes.
pub fn write(out: &mut Out, method: Method, contents: impl FnOnce(&mut Out) -> Written) -> Written {
    let mut plain = Out::default();
    contents(&mut plain)?;
    method.deflate(out, &plain, LEVEL);
    // Only reading it back holds it to its limit.
    out.doubt();
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(method: Method, stream: &[u8], limit: u64) -> Result<Vec<u8>, String> {
        read::whole(stream, |it| method.inflate(it, limit)).map_err(|it| it.rule().id.to_string())
    }

    /// The streams are what Python's `zlib` and `gzip` make of "aaaaaaaaaa".
    #[test]
    fn a_stream_is_read_to_its_last_byte_and_no_further() {
        for (method, hex) in [
            (Method::Deflate, "4b4c840100"),
            (Method::Zlib, "789c4b4c84010014e103cb"),
            (Method::Gzip, "1f8b08000000000002034b4c840100f0cd114c0a000000"),
        ] {
            let stream = hex::decode(hex).unwrap();
            assert_eq!(verdict(method, &stream, 10), Ok(b"aaaaaaaaaa".to_vec()));
            assert_eq!(verdict(method, &stream, 9), Err("inflate-limit".into()));
            let longer = [&stream[..], &[0]].concat();
            assert_eq!(verdict(method, &longer, 10), Err("trailing-bytes".into()));
            for kept in 0..stream.len() {
                assert_eq!(verdict(method, &stream[..kept], 10), Err("truncated".into()), "{kept}");
            }
        }
    }
}
