//! Finds the quotes and escapes of a JSON text, 64 bytes at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x64};

const BLOCK: usize = 64;
const EVEN_BITS: u64 = 0x5555_5555_5555_5555;

/// Something in a text that needs a closer look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// A quote that is not escaped.
    Quote(usize),
    /// The backslash of an escape other than the commonest: `\"`, `\\` and `\n`.
    Escape(usize),
}

/// The bits that `classify` gives for the `BLOCK` bytes from `start`, or for as many as there are.
#[inline(always)]
fn bits_at<S: Simd, const N: usize>(
    simd: S,
    text: &[u8],
    start: usize,
    classify: impl Fn(u8x64<S>) -> [u64; N],
) -> [u64; N] {
    if let Some(block) = text.get(start..start + BLOCK) {
        return classify(u8x64::from_slice(simd, block));
    }
    // The last bytes are read with some that have been seen, or failing those, with spaces.
    let mut padded = [b' '; BLOCK];
    let block = text.last_chunk().unwrap_or_else(|| {
        padded[BLOCK - text.len()..].copy_from_slice(text);
        &padded
    });
    classify(u8x64::load_array_ref(simd, block)).map(|bits| bits >> (start + BLOCK - text.len()))
}

/// Shows `visit` the marks of `text`: for each block its escapes, and then its quotes in order.
///
/// It gives `None` if the text has a control character or `visit` objects.
#[inline]
pub fn marks(level: Level, text: &[u8], visit: impl FnMut(Mark) -> Option<()>) -> Option<()> {
    dispatch!(level, simd => find_marks(simd, text, visit))
}

#[inline(always)]
fn find_marks<S: Simd>(
    simd: S,
    text: &[u8],
    mut visit: impl FnMut(Mark) -> Option<()>,
) -> Option<()> {
    let mut starts_escaped = 0;
    for start in (0..text.len()).step_by(BLOCK) {
        let [quotes, backslashes, newlines, controls] = bits_at(
            simd,
            text,
            start,
            #[inline(always)]
            |bytes| {
                let [quotes, backslashes, newlines] =
                    [bytes.simd_eq(b'"'), bytes.simd_eq(b'\\'), bytes.simd_eq(b'n')];
                [
                    quotes.to_bitmask(),
                    backslashes.to_bitmask(),
                    newlines.to_bitmask(),
                    bytes.simd_lt(0x20).to_bitmask(),
                ]
            },
        );
        // In a run of backslashes, every other one from the first starts an escape. Adding one at
        // the start of a run clears it, which picks out the runs that start at even places.
        let runs = backslashes & !starts_escaped;
        let even_runs = runs & !runs.wrapping_add(runs & !(runs << 1) & EVEN_BITS);
        let escapes = even_runs & EVEN_BITS | runs & !even_runs & !EVEN_BITS;
        let escaped = escapes << 1 | starts_escaped;
        starts_escaped = escapes >> (BLOCK - 1);
        if controls != 0 {
            return None;
        }
        for bit in set_bits(escaped & !(quotes | backslashes | newlines)) {
            visit(Mark::Escape(start + bit - 1))?;
        }
        for bit in set_bits(quotes & !escaped) {
            visit(Mark::Quote(start + bit))?;
        }
    }
    if starts_escaped != 0 {
        visit(Mark::Escape(text.len() - 1))?;
    }
    Some(())
}

#[inline(always)]
fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

fn is_special(byte: &u8) -> bool {
    matches!(byte, b'"' | b'\\' | ..0x20)
}

/// The place of the first quote, backslash or control character.
///
/// Its calls are short, so it keeps to the instructions that need no choice at run time.
#[inline]
pub fn next_special(text: &[u8]) -> Option<usize> {
    #[inline(always)]
    fn find<S: Simd>(simd: S, text: &[u8]) -> Option<usize> {
        let (blocks, tail) = text.as_chunks::<16>();
        for (index, block) in blocks.iter().enumerate() {
            let bytes = u8x16::load_array_ref(simd, block);
            let specials =
                (bytes.simd_eq(b'"') | bytes.simd_eq(b'\\') | bytes.simd_lt(0x20)).to_bitmask();
            if specials != 0 {
                return Some(index * 16 + specials.trailing_zeros() as usize);
            }
        }
        tail.iter().position(is_special).map(|at| text.len() - tail.len() + at)
    }
    dispatch!(Level::baseline(), simd => find(simd, text))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The scalar twin.
    fn one_by_one(text: &[u8]) -> Option<Vec<Mark>> {
        let (mut found, mut at) = (Vec::new(), 0);
        while let Some(byte) = text.get(at) {
            match (byte, text.get(at + 1)) {
                (b'"', _) => found.push(Mark::Quote(at)),
                (b'\\', Some(b'"' | b'\\' | b'n')) => {}
                (b'\\', _) => found.push(Mark::Escape(at)),
                _ => {}
            }
            at += if *byte == b'\\' { 2 } else { 1 };
        }
        text.iter().all(|&byte| byte >= 0x20).then_some(found)
    }

    #[test]
    fn the_kernels_equal_their_scalar_twins() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..20_000 {
            let alphabet = &b"\\\\\"nta\\ \xc3\x1f"[..[3, 8, 9, 10][round % 4]];
            let text: Vec<u8> =
                (0..random.usize(..200))
                    .map(|at| {
                        if at < round % 70 {
                            b'a'
                        } else {
                            alphabet[random.usize(..alphabet.len())]
                        }
                    })
                    .collect();
            assert_eq!(next_special(&text), text.iter().position(is_special));
            for level in super::super::levels() {
                let mut found = Vec::new();
                let outcome = marks(level, &text, |mark| {
                    found.push(mark);
                    Some(())
                });
                found.sort_by_key(|&(Mark::Quote(at) | Mark::Escape(at))| at);
                assert_eq!(outcome.map(|()| found), one_by_one(&text), "{}", text.escape_ascii());
            }
        }
    }
}
