//! Finds the ends and the escapes of JSON strings.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x16, u8x16, u8x64};

const BLOCK: usize = 64;
const EVEN_BITS: u64 = 0x5555_5555_5555_5555;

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

/// Where the string that `text` starts inside ends, and whether it is all ASCII.
///
/// `allows` is asked about the place of each escape but the commonest: `\"`, `\\` and `\n`. It gives
/// `None` if that objects, or the string has a control character or no end.
#[inline]
pub fn string_end(
    level: Level,
    text: &[u8],
    allows: impl Fn(usize) -> bool,
) -> Option<(usize, bool)> {
    dispatch!(level, simd => find_end(simd, text, allows))
}

#[inline(always)]
fn find_end<S: Simd>(
    simd: S,
    text: &[u8],
    allows: impl Fn(usize) -> bool,
) -> Option<(usize, bool)> {
    let (mut starts_escaped, mut any_high) = (0, 0);
    for start in (0..text.len()).step_by(BLOCK) {
        let [quotes, backslashes, newlines, controls, high] = bits_at(
            simd,
            text,
            start,
            #[inline(always)]
            |bytes| {
                [
                    bytes.simd_eq(b'"').to_bitmask(),
                    bytes.simd_eq(b'\\').to_bitmask(),
                    bytes.simd_eq(b'n').to_bitmask(),
                    bytes.simd_lt(0x20).to_bitmask(),
                    bytes.simd_ge(0x80).to_bitmask(),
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
        let ends = quotes & !escaped;
        let inside = !ends & ends.wrapping_sub(1);
        let rare = escaped & !(quotes | backslashes | newlines) & inside;
        if controls & inside != 0 || !set_bits(rare).all(|bit| allows(start + bit - 1)) {
            return None;
        }
        any_high |= high & inside;
        if ends != 0 {
            return Some((start + ends.trailing_zeros() as usize, any_high == 0));
        }
    }
    None
}

/// The length of the string that goes on at `from`, if it is short, ASCII and free of escapes.
#[inline(always)]
pub fn short_ascii_string(text: &[u8], from: usize) -> Option<usize> {
    let start = from.min(text.len().checked_sub(16)?);
    let block = text[start..].first_chunk()?;
    let stops = dispatch!(Level::baseline(), simd => {
        let bytes = u8x16::load_array_ref(simd, block);
        (specials(bytes) | bytes.simd_ge(0x80)).to_bitmask()
    });
    let length = (stops >> (from - start)).trailing_zeros() as usize;
    (length < 16 && text[from + length] == b'"').then_some(length)
}

#[inline(always)]
fn specials<S: Simd>(bytes: u8x16<S>) -> mask8x16<S> {
    bytes.simd_eq(b'"') | bytes.simd_eq(b'\\') | bytes.simd_lt(0x20)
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
#[inline(always)]
pub fn next_special(text: &[u8]) -> Option<usize> {
    #[inline(always)]
    fn find<S: Simd>(simd: S, text: &[u8]) -> Option<usize> {
        let (blocks, tail) = text.as_chunks::<16>();
        for (index, block) in blocks.iter().enumerate() {
            let found = specials(u8x16::load_array_ref(simd, block)).to_bitmask();
            if found != 0 {
                return Some(index * 16 + found.trailing_zeros() as usize);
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
    fn one_by_one(text: &[u8], allows: impl Fn(usize) -> bool) -> Option<(usize, bool)> {
        let mut at = 0;
        while *text.get(at)? != b'"' {
            if text[at] == b'\\' && !b"\"\\n".contains(text.get(at + 1)?) && !allows(at) {
                return None;
            }
            at += if text[at] == b'\\' { 2 } else { 1 };
        }
        text[..at].iter().all(|&byte| byte >= 0x20).then(|| (at, text[..at].is_ascii()))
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
            let allows = |at: usize| text.get(at + 1) == Some(&b't');
            for level in super::super::levels() {
                let expected = one_by_one(&text, allows);
                assert_eq!(string_end(level, &text, allows), expected, "{}", text.escape_ascii());
            }
            let from = random.usize(..=text.len());
            let stop = text[from..].iter().position(|byte| is_special(byte) || !byte.is_ascii());
            let short = stop.filter(|&it| it < 16 && text.len() >= 16 && text[from + it] == b'"');
            assert_eq!(short_ascii_string(&text, from), short, "{}", text.escape_ascii());
        }
    }
}
