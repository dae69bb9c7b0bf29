//! Unpacks interleaved numbers. One shift and one mask serve all the lanes of eight words.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};

use crate::packing::Layout;

/// The most numbers that the kernel takes.
pub const MOST: usize = 256;

/// With room for a last vector to run over.
type Words = [u32; MOST + 8];

/// Fills `out` from `input`, which starts with just that many numbers in this `layout`.
pub fn interleaved(level: Level, layout: Layout, input: &[u8], out: &mut [u32]) {
    let (width, lane) = (u32::from(layout.width), u32::from(layout.lane));
    let stored = input[..out.len() * width as usize / 8].as_chunks().0;
    let mut words: Words = [0; _];
    if layout.word == 32 {
        words.iter_mut().zip(stored).for_each(|(word, it)| *word = u32::from_le_bytes(*it));
        return dispatch!(level, simd => block(simd, &words, width, lane, out));
    }
    // The high halves of 64-bit words are a block of their own, and so are the low halves.
    let (first, second) = out.split_at_mut(out.len() / 2);
    for (half, out) in [(1, first), (0, second)] {
        let pairs = words.iter_mut().zip(stored.as_chunks::<2>().0);
        pairs.for_each(|(word, pair)| *word = u32::from_le_bytes(pair[half]));
        dispatch!(level, simd => block(simd, &words, width, lane, out));
    }
}

#[inline(always)]
fn block<S: Simd>(simd: S, words: &Words, width: u32, lane: u32, out: &mut [u32]) {
    let ones = |bits: u32| ((1_u64 << bits) - 1) as u32;
    let lowest_bits = u32::MAX / ones(lane);
    let in_each_lane = |bits: u32| ones(bits) * lowest_bits;
    let (count, per_lane) = (out.len() * width as usize / 32, out.len() * lane as usize / 32);
    let (mut rows, mut filled, mut spare): (Words, _, _) = ([0; _], 0, lane);
    while spare >= width {
        spare -= width;
        let (from, to) = (&words[..count.next_multiple_of(8)], &mut rows[filled..]);
        extract(simd, from, spare, in_each_lane(width), to);
        filled += count;
    }
    // The other numbers run on from word to word, in the bits that are still spare.
    let (mut word, mut left) = (0, spare);
    for row in &mut rows[filled..per_lane] {
        let (mut number, mut wanted) = (0, width);
        while wanted >= left {
            number = number << left | words[word] & in_each_lane(left);
            (wanted, word, left) = (wanted - left, word + 1, spare);
        }
        left -= wanted;
        *row = number << wanted | words[word] >> left & in_each_lane(wanted);
    }
    for (out, place) in out.chunks_mut(per_lane.max(1)).zip(1..) {
        extract(simd, &rows[..per_lane], 32 - place * lane, ones(lane), out);
    }
}

#[inline(always)]
fn extract<S: Simd>(simd: S, words: &[u32], shift: u32, mask: u32, out: &mut [u32]) {
    let ((vectors, last), (outs, last_out)) =
        (words.as_chunks(), out[..words.len()].as_chunks_mut());
    for (vector, out) in vectors.iter().zip(outs) {
        ((u32x8::load_array_ref(simd, vector) >> shift) & mask).store_array(out);
    }
    last_out.iter_mut().zip(last).for_each(|(out, word)| *out = word >> shift & mask);
}

#[test]
fn the_kernel_equals_its_scalar_twin() {
    use crate::packing::{Method, scan};
    let mut random = fastrand::Rng::with_seed(1);
    let input: Vec<u8> = (0..MOST * 4).map(|_| random.u8(..)).collect();
    let lanes = [(8, 16), (3, 10), (0, 0)];
    for (width, (narrow, medium)) in (1..=32).flat_map(|width| lanes.map(|it| (width, it))) {
        for (count, word) in [(128_u64, 64), (128, 32), (256, 32), (64, 64), (96, 32), (0, 32)] {
            let settings = [width, word, narrow, medium].map(Some);
            let counted = crate::read::given(count);
            let (_, packed) = scan(&input, counted, Method::Interleaved, &settings).unwrap();
            let layout = Layout::new(Method::Interleaved, &settings, count).unwrap();
            for level in super::levels() {
                let mut out = vec![0; count as usize];
                interleaved(level, layout, &input, &mut out);
                assert!(packed.iter().eq(out.into_iter().map(u64::from)), "{count} {settings:?}");
            }
        }
    }
}
