//! Recognises short ASCII text with one load, where validating UTF-8 would loop over its bytes.
#![allow(unsafe_code)]

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};

/// The first `length` of `bytes` as text, if they are ASCII and lie in a full block of 16.
#[inline(always)]
pub fn short_ascii(bytes: &[u8], length: usize) -> Option<&str> {
    let block: &[u8; 16] = bytes.first_chunk()?;
    let text = block.get(..length)?;
    let high = dispatch!(Level::baseline(), simd => {
        u8x16::load_array_ref(simd, block).simd_ge(0x80).to_bitmask()
    });
    // SAFETY: no byte of `text` has its top bit set, and ASCII is UTF-8. The checked conversion
    // would look at them all again, which is what this kernel is there to avoid.
    (high.trailing_zeros() as usize >= length).then(|| unsafe { str::from_utf8_unchecked(text) })
}

#[test]
fn the_kernel_equals_its_scalar_twin() {
    for (size, length) in (0..20).flat_map(|size| (0..20).map(move |length| (size, length))) {
        for high in 0..=size {
            let bytes: Vec<u8> = (0..size).map(|at| if at == high { 0x80 } else { 0x7f }).collect();
            let twin = bytes.get(..length).filter(|it| size >= 16 && length <= 16 && it.is_ascii());
            assert_eq!(short_ascii(&bytes, length).map(str::as_bytes), twin);
        }
    }
}
