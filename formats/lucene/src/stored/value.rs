//! A stored value, from the parts in which it is spelled.

use segspec_runtime::read::from_zigzag;

use crate::raw::{ShortDoubleView, ShortFloatView, ShortLongView, StoredValueView, TimeUnit};

/// A stored value, of one of Lucene's six types.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    /// A string.
    Text(&'a str),
    /// Raw bytes.
    Binary(&'a [u8]),
    /// A 32-bit integer.
    Int(i32),
    /// A 64-bit integer.
    Long(i64),
    /// A 32-bit float.
    Float(f32),
    /// A 64-bit float.
    Double(f64),
}

impl<'a> From<StoredValueView<'a>> for Value<'a> {
    fn from(value: StoredValueView<'a>) -> Self {
        match value {
            StoredValueView::Text(text) => Self::Text(text),
            StoredValueView::Binary(bytes) => Self::Binary(bytes),
            StoredValueView::Int(number) => Self::Int(number as i32),
            StoredValueView::Float(parts) => Self::Float(float(parts)),
            StoredValueView::Long(parts) => Self::Long(long(parts)),
            StoredValueView::Double(parts) => Self::Double(double(parts)),
        }
    }
}

fn small_integer(head: u8) -> i16 {
    i16::from(head) - 0x81
}

fn float(ShortFloatView { head, middle, low, whole }: ShortFloatView) -> f32 {
    let positive = middle
        .zip(low)
        .map(|(middle, low)| u32::from(head) << 24 | u32::from(middle) << 8 | u32::from(low));
    whole.or(positive.map(f32::from_bits)).unwrap_or(small_integer(head).into())
}

fn double(ShortDoubleView { head, high, middle, low, narrow, whole }: ShortDoubleView) -> f64 {
    let positive = high.zip(middle).zip(low).map(|((high, middle), low)| {
        u64::from(head) << 56 | u64::from(high) << 24 | u64::from(middle) << 8 | u64::from(low)
    });
    whole
        .or(narrow.map(f64::from))
        .or(positive.map(f64::from_bits))
        .unwrap_or(small_integer(head).into())
}

fn long(ShortLongView { head, high }: ShortLongView) -> i64 {
    let zigzag = high.unwrap_or(0) << 5 | u64::from(head.low);
    let unit = match head.unit {
        TimeUnit::Millisecond => 1,
        TimeUnit::Second => 1000,
        TimeUnit::Hour => 3_600_000,
        TimeUnit::Day => 86_400_000,
    };
    from_zigzag(zigzag).wrapping_mul(unit)
}
