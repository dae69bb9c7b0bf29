//! The functions of the expression language.

/// The SHA-256 of `bytes`, in lower-case hex.
#[cfg(feature = "checksums")]
pub fn sha256(bytes: &[u8]) -> String {
    hex(&crate::checksums::sha256(bytes))
}

/// `bytes` in lower-case hex.
pub fn hex(bytes: &[u8]) -> String {
    hex::encode(bytes)
}

/// `value` as JSON with sorted keys, no spaces, and escapes for all that is not printable ASCII.
#[cfg(feature = "json")]
pub fn ascii_json(value: &impl crate::json::ToJson) -> Vec<u8> {
    let mut out = Vec::new();
    crate::json::write(&mut out, crate::json::Escape::Ascii, value);
    out
}

/// `dividend / divisor`, rounded up.
pub fn ceil_div(dividend: u64, divisor: u64) -> Option<u64> {
    (divisor > 0).then(|| dividend.div_ceil(divisor))
}

/// `dividend / divisor`, if nothing remains.
pub fn exact_div(dividend: u64, divisor: u64) -> Option<u64> {
    dividend.checked_div(divisor).filter(|_| dividend.is_multiple_of(divisor))
}

/// `value << bits`, unless that loses a set bit.
pub fn shift_left(value: u64, bits: u64) -> Option<u64> {
    (bits < 64 && bits <= value.leading_zeros().into()).then(|| value << bits)
}

/// `value >> bits`, which is 0 from 64 bits on.
pub fn shift_right(value: u64, bits: u64) -> u64 {
    if bits < 64 { value >> bits } else { 0 }
}

/// The item of `items` at `index`.
#[inline]
pub fn at<T>(items: &[T], index: u64) -> Option<&T> {
    items.get(usize::try_from(index).ok()?)
}

/// The sum of `numbers`, unless it overflows.
pub fn sum(numbers: impl Iterator<Item: Into<u64>>) -> Option<u64> {
    numbers.map(Into::into).try_fold(0, u64::checked_add)
}

/// The highest of `numbers`, or 0.
pub fn max(numbers: impl Iterator<Item = u64>) -> u64 {
    numbers.max().unwrap_or_default()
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
