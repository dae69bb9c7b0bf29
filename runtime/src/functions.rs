//! The functions of the expression language.

use sha2::{Digest, Sha256};

use crate::json::{self, Escape, ToJson};

/// The SHA-256 of `bytes`, in lower-case hex.
pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// `value` as JSON with sorted keys, no spaces, and escapes for all that is not printable ASCII.
pub fn ascii_json(value: &impl ToJson) -> Vec<u8> {
    let mut out = Vec::new();
    json::write(&mut out, Escape::Ascii, value);
    out
}

/// `dividend / divisor`, rounded up.
pub fn ceil_div(dividend: u64, divisor: u64) -> Option<u64> {
    (divisor > 0).then(|| dividend.div_ceil(divisor))
}

/// The sum of `numbers`, unless it overflows.
pub fn sum(mut numbers: impl Iterator<Item = u64>) -> Option<u64> {
    numbers.try_fold(0, u64::checked_add)
}

/// How many of `flags` are true.
pub fn count(flags: impl Iterator<Item = bool>) -> u64 {
    flags.map(u64::from).sum()
}

/// One more than the number of the highest set bit, or 0. Bit 0 is the lowest of the first byte.
pub fn bit_length(bits: &[u8]) -> u64 {
    let last = bits.iter().rposition(|&byte| byte != 0);
    last.map_or(0, |index| index as u64 * 8 + u64::from(bits[index].ilog2()) + 1)
}

/// Whether bit `number` is set, numbered as for [`bit_length`].
pub fn bit(bits: &[u8], number: u64) -> bool {
    let byte = usize::try_from(number / 8).ok().and_then(|index| bits.get(index));
    byte.is_some_and(|byte| byte >> (number % 8) & 1 == 1)
}

/// How many bits are set.
pub fn count_ones(bits: &[u8]) -> u64 {
    bits.iter().map(|byte| u64::from(byte.count_ones())).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bits_count_from_the_low_end_of_the_first_byte() {
        let bits = [0b0000_0001, 0b0000_0100, 0];
        assert_eq!((bit_length(&bits), count_ones(&bits), bit_length(&[0])), (11, 2, 0));
        assert_eq!((0..99).filter(|&n| bit(&bits, n)).collect::<Vec<_>>(), [0, 10]);
    }
}
