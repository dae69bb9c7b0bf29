//! Unpacks interleaved numbers. One shift and one mask serve all the lanes of eight words.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};

use crate::packing::{Layout, Method};

/// The most numbers that the kernel takes.
const MOST: usize = 512;

/// Whether the kernel takes `count` numbers in this `layout`. Those that run on from word to word
/// must fill whole periods.
#[inline(always)]
pub fn takes(Layout { method, width, word, lane }: Layout, count: usize) -> bool {
    let is_whole = count & usize::from(word - 1) == 0 || lane.is_multiple_of(width);
    method == Method::Interleaved && count <= MOST && is_whole
}

/// Fills `out` from `input`, which starts with just that many numbers in this `layout`.
pub fn interleaved(level: Level, layout: Layout, input: &[u8], out: &mut [u32]) {
    let (width, lane) = (u32::from(layout.width), u32::from(layout.lane));
    let stored = input[..out.len() * width as usize / 8].as_chunks().0;
    // Clearing memory for the largest block would take as long as unpacking a usual one.
    let rows: &mut [u32] =
        if out.len() * lane as usize <= 128 * 32 { &mut [0; 128] } else { &mut [0; MOST] };
    if layout.word == 32 {
        return dispatch!(level, simd => block(simd, stored, (width, lane), rows, out));
    }
    // The high halves of 64-bit words are a block of their own, and so are the low halves.
    let (first, second) = out.split_at_mut(out.len() / 2);
    let words = &mut [[0; 4]; MOST / 2][..stored.len() / 2];
    for (half, out) in [(1, first), (0, second)] {
        words.iter_mut().zip(stored.as_chunks::<2>().0).for_each(|(word, pair)| *word = pair[half]);
        dispatch!(level, simd => block(simd, words, (width, lane), rows, out));
    }
}

#[inline(always)]
fn block<S: Simd>(
    simd: S,
    words: &[[u8; 4]],
    (width, lane): (u32, u32),
    rows: &mut [u32],
    out: &mut [u32],
) {
    let rows = &mut rows[..out.len() * lane as usize / 32];
    let (mut filled, mut spare) = (0, lane);
    while spare >= width {
        spare -= width;
        extract(
            simd,
            words,
            u32::from_le_bytes,
            (spare, in_each(lane, width)),
            &mut rows[filled..],
        );
        filled += words.len();
    }
    if spare > 0 {
        RUNS[lane as usize / 16][width as usize - 1](words, &mut rows[filled..]);
    }
    for (out, place) in out.chunks_mut(rows.len().max(1)).zip(1..) {
        extract(simd, rows, |row| row, (32 - place * lane, ones(lane)), out);
    }
}

const fn ones(bits: u32) -> u32 {
    ((1_u64 << bits) - 1) as u32
}

/// So many low `bits` of each `lane` of a word.
const fn in_each(lane: u32, bits: u32) -> u32 {
    ones(bits) * [0x0101_0101, 0x0001_0001, 1][lane as usize / 16]
}

/// Fills `rows` with the numbers that run on from word to word, in the bits that others leave spare.
/// Their pattern repeats after `WIDTH` words, so as a constant it leaves no shift to work out.
fn run_on<const LANE: u32, const WIDTH: usize>(words: &[[u8; 4]], rows: &mut [u32]) {
    let (width, spare) = (WIDTH as u32, LANE % WIDTH as u32);
    let periods = words.as_chunks::<WIDTH>().0.iter().zip(rows.chunks_exact_mut(spare as usize));
    for (words, rows) in periods {
        let mut bits = 0;
        for (word, held) in words.iter().zip((1..).map(|number| number * spare)) {
            // A lane has room for a number and the spare bits.
            bits = (bits & in_each(LANE, width)) << spare
                | u32::from_le_bytes(*word) & in_each(LANE, spare);
            if held % width < spare {
                rows[(held / width - 1) as usize] = bits >> (held % width) & in_each(LANE, width);
            }
        }
    }
}

macro_rules! runs {
    ($lane:literal: $($width:literal)+) => { &[$(run_on::<$lane, $width>),+] };
}

type Run = fn(&[[u8; 4]], &mut [u32]);

/// For each size of lane, and each width that does not fill it.
static RUNS: [&[Run]; 3] = [
    runs!(8: 1 2 3 4 5 6 7),
    runs!(16: 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15),
    runs!(32: 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31),
];

#[inline(always)]
fn extract<S: Simd, W: Copy>(
    simd: S,
    words: &[W],
    load: impl Fn(W) -> u32,
    (shift, mask): (u32, u32),
    out: &mut [u32],
) {
    let ((vectors, last), (outs, last_out)) =
        (words.as_chunks(), out[..words.len()].as_chunks_mut());
    for (vector, out) in vectors.iter().zip(outs) {
        let vector: &[W; 8] = vector;
        ((u32x8::from_fn(simd, |place| load(vector[place])) >> shift) & mask).store_array(out);
    }
    last_out.iter_mut().zip(last).for_each(|(out, word)| *out = load(*word) >> shift & mask);
}

#[test]
fn the_kernel_equals_its_scalar_twin() {
    use crate::packing::scan;
    let mut random = fastrand::Rng::with_seed(1);
    let input: Vec<u8> = (0..MOST * 4).map(|_| random.u8(..)).collect();
    let lanes = [(8, 16), (3, 10), (0, 0)];
    for (width, (narrow, medium)) in (1..=32).flat_map(|width| lanes.map(|it| (width, it))) {
        for (count, word) in
            [(128_u64, 64), (128, 32), (256, 32), (64, 64), (96, 32), (512, 32), (0, 32)]
        {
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
