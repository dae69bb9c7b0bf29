//! Numbers of one width, packed together.

fn mask(width: u8) -> u64 {
    u64::MAX.checked_shr(64_u32.saturating_sub(width.into())).unwrap_or(0)
}

/// Number `index` of those that fill `bytes` from the least significant bit, if it lies within them.
///
/// ```
/// use segspec_runtime::packing::number_at;
///
/// let numbers = [0, 1, 2].map(|index| number_at(&[0x21, 0x43, 0x65], 12, index));
/// assert_eq!(numbers, [Some(0x321), Some(0x654), None]);
/// ```
pub fn number_at(bytes: &[u8], width: u8, index: u64) -> Option<u64> {
    let first_bit = usize::try_from(index).ok()?.checked_mul(width.into())?;
    let own = bytes.get(first_bit / 8..first_bit.checked_add(width.into())?.div_ceil(8))?;
    let word = own.iter().rfold(0, |word: u128, &byte| word << 8 | u128::from(byte));
    Some((word >> (first_bit % 8)) as u64 & mask(width))
}

/// The top lane of each of `words`, then the lane below, and so on. `width` divides 64.
///
/// ```
/// let words = [1 << 32 | 3, 2 << 32 | 4];
/// assert!(segspec_runtime::packing::lanes(&words, 32).eq([1, 2, 3, 4]));
/// ```
pub fn lanes(words: &[u64], width: u8) -> impl Iterator<Item = u64> {
    let shifts = (0..64).step_by(width.max(1).into()).rev();
    shifts.flat_map(move |shift| words.iter().map(move |word| word >> shift & mask(width)))
}
