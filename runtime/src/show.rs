//! How values appear in the message of a finding.

/// The most characters or bytes of one value that a message quotes.
const QUOTED: usize = 80;

/// A value that a finding can quote: short, and safe to print.
pub trait Show {
    /// The value as a message shows it.
    fn show(&self) -> String;
}

/// Taking a copy lets the original stay in a register, in the loops that may one day show it.
#[cold]
fn show_copy(value: impl ToString) -> String {
    value.to_string()
}

macro_rules! show_copies {
    ($($scalar:ty),+) => {$(
        impl Show for $scalar {
            #[inline(always)]
            fn show(&self) -> String {
                show_copy(*self)
            }
        }
    )+};
}

show_copies!(bool, u8, u16, u32, u64, i8, i16, i32, i64, i128);

impl Show for f64 {
    fn show(&self) -> String {
        format!("{self:?}")
    }
}

impl Show for str {
    fn show(&self) -> String {
        match self.char_indices().nth(QUOTED) {
            Some((cut, _)) => format!("{:?}...", &self[..cut]),
            None => format!("{self:?}"),
        }
    }
}

impl Show for [u8] {
    fn show(&self) -> String {
        let more = if self.len() > QUOTED { "..." } else { "" };
        format!("<{}{more}>", hex::encode(&self[..self.len().min(QUOTED)]))
    }
}

impl Show for String {
    fn show(&self) -> String {
        self.as_str().show()
    }
}

impl Show for Vec<u8> {
    fn show(&self) -> String {
        self.as_slice().show()
    }
}

impl<T: Show + ?Sized> Show for &T {
    fn show(&self) -> String {
        (**self).show()
    }
}

impl<T: Show> Show for Option<T> {
    fn show(&self) -> String {
        self.as_ref().map_or_else(|| "undefined".to_owned(), Show::show)
    }
}

/// Shows the parts of a compound key.
pub fn show_parts(parts: &[String]) -> String {
    match parts {
        [only] => only.clone(),
        parts => format!("({})", parts.join(", ")),
    }
}

macro_rules! show_tuple {
    ($($part:ident $index:tt),+) => {
        impl<$($part: Show),+> Show for ($($part,)+) {
            fn show(&self) -> String {
                show_parts(&[$(self.$index.show()),+])
            }
        }
    };
}

show_tuple!(A 0, B 1);
show_tuple!(A 0, B 1, C 2);
show_tuple!(A 0, B 1, C 2, D 3);
