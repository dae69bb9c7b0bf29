//! The numbers of fixed width.

/// Which byte of a number comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    /// The most significant.
    Big,
    /// The least significant.
    Little,
}

/// Calls the macro `$each` with the name, Rust type, size and byte order of every integer.
macro_rules! for_each_integer {
    ($each:ident) => {
        $each!(u8, u8, 1, Big);
        $each!(i8, i8, 1, Big);
        $each!(u16be, u16, 2, Big);
        $each!(u16le, u16, 2, Little);
        $each!(u24be, u32, 3, Big);
        $each!(u24le, u32, 3, Little);
        $each!(u32be, u32, 4, Big);
        $each!(u32le, u32, 4, Little);
        $each!(u64be, u64, 8, Big);
        $each!(u64le, u64, 8, Little);
        $each!(i16be, i16, 2, Big);
        $each!(i16le, i16, 2, Little);
        $each!(i24be, i32, 3, Big);
        $each!(i24le, i32, 3, Little);
        $each!(i32be, i32, 4, Big);
        $each!(i32le, i32, 4, Little);
        $each!(i64be, i64, 8, Big);
        $each!(i64le, i64, 8, Little);
    };
}

/// Likewise for every float, with the parser or writer of its bits.
macro_rules! for_each_float {
    ($each:ident) => {
        $each!(f32be, f32, u32be);
        $each!(f32le, f32, u32le);
        $each!(f64be, f64, u64be);
        $each!(f64le, f64, u64le);
    };
}

pub(crate) use {for_each_float, for_each_integer};
