//! Compares the keys of sorted lists.

use std::cmp::Ordering;

use crate::Show;

/// What a list can be sorted by.
pub trait Key: Ord + Show {
    /// The same as [`Ord::cmp`].
    #[inline(always)]
    fn order(&self, other: &Self) -> Ordering {
        self.cmp(other)
    }
}

/// A leading key that repeats is the very slice that came before.
#[inline(always)]
fn order_of_bytes(a: &[u8], b: &[u8]) -> Ordering {
    if std::ptr::eq(a, b) { Ordering::Equal } else { a.cmp(b) }
}

macro_rules! keys {
    ($order:expr => $($key:ty),+) => {$(
        impl Key for $key {
            #[inline(always)]
            fn order(&self, other: &Self) -> Ordering {
                $order(self, other)
            }
        }
    )+};
}

keys!(Ord::cmp => u8, u16, u32, u64, i8, i16, i32, i64, i128, bool, String, Vec<u8>);
keys!(order_of_bytes => &[u8]);
keys!(|a: &str, b: &str| order_of_bytes(a.as_bytes(), b.as_bytes()) => &str);

macro_rules! compound_key {
    ($($part:ident $index:tt),+) => {
        impl<$($part: Key),+> Key for ($($part,)+) {
            #[inline(always)]
            fn order(&self, other: &Self) -> Ordering {
                Ordering::Equal$(.then_with(|| self.$index.order(&other.$index)))+
            }
        }
    };
}

compound_key!(A 0, B 1);
compound_key!(A 0, B 1, C 2);
compound_key!(A 0, B 1, C 2, D 3);
