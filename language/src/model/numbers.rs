//! Integers: their ranges, and the ways to code them in bytes.

use segspec_runtime::{ByteOrder, Parsed, read, write};

/// The range of an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Width {
    /// Its bits, with the sign's.
    pub bits: u32,
    /// Whether it can be negative.
    pub is_signed: bool,
}

impl Width {
    /// What expressions work in, unless an operand is signed.
    pub const UINT: Self = Self { bits: 64, is_signed: false };
    /// What they work in then.
    pub const WIDE: Self = Self { bits: 128, is_signed: true };

    /// The lowest value.
    pub fn least(self) -> i128 {
        if self.is_signed { !self.largest() } else { 0 }
    }

    /// The highest value.
    pub fn largest(self) -> i128 {
        (u128::MAX >> (128 - self.bits + u32::from(self.is_signed))) as i128
    }

    /// Whether `value` lies in the range.
    pub fn holds(self, value: i128) -> bool {
        (self.least()..=self.largest()).contains(&value)
    }

    /// The range of the smallest Rust integer that has this one in it.
    pub fn in_memory(self) -> Self {
        Self { bits: self.bits.next_power_of_two().max(8), ..self }
    }

    /// The range that expressions work in.
    pub fn widened(self) -> Self {
        if self.is_signed { Self::WIDE } else { Self::UINT }
    }

    /// The value in the range that has the same low bits as `value`.
    pub fn wrap(self, value: i128) -> i128 {
        let spare = 128 - self.bits;
        if self.is_signed { value << spare >> spare } else { value & self.largest() }
    }
}

/// How an integer is coded in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Int {
    /// Unsigned LEB128 of up to 64 bits.
    Uvarint,
    /// A signed integer in zigzag order, as that.
    Svarint,
    /// Signed LEB128 of up to 64 bits.
    Sleb128,
    /// Always the same number of bytes.
    Fixed(Width, ByteOrder),
}

impl Int {
    /// Every coding.
    pub fn all() -> impl Iterator<Item = Self> {
        let widths = [false, true]
            .into_iter()
            .flat_map(|is_signed| [8, 16, 24, 32, 64].map(|bits| Width { bits, is_signed }));
        let fixed = widths.flat_map(|width| {
            let orders = [ByteOrder::Big, ByteOrder::Little].into_iter();
            orders.take(width.bits as usize / 8).map(move |order| Self::Fixed(width, order))
        });
        [Self::Uvarint, Self::Svarint, Self::Sleb128].into_iter().chain(fixed)
    }

    /// The coding called `name`.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|int| int.name() == name)
    }

    /// Its name in a spec, and that of its parser and writer in the runtime.
    pub fn name(self) -> String {
        match self {
            Self::Uvarint => "uvarint".to_owned(),
            Self::Svarint => "svarint".to_owned(),
            Self::Sleb128 => "sleb128".to_owned(),
            Self::Fixed(Width { bits, is_signed }, order) => {
                let order = match order {
                    _ if bits == 8 => "",
                    ByteOrder::Big => "be",
                    ByteOrder::Little => "le",
                };
                format!("{}{bits}{order}", if is_signed { 'i' } else { 'u' })
            }
        }
    }

    /// The name of the float whose bits are stored like this, if there is one.
    pub fn float_name(self) -> Option<String> {
        let is_float = matches!(self, Self::Fixed(Width { bits: 32 | 64, is_signed: false }, _));
        is_float.then(|| self.name().replace('u', "f"))
    }

    /// The integers that it can store.
    pub fn width(self) -> Width {
        match self {
            Self::Fixed(width, _) => width,
            varint => Width { bits: 64, is_signed: varint != Self::Uvarint },
        }
    }

    /// Its number of bytes, unless that varies.
    pub fn size(self) -> Option<usize> {
        if let Self::Fixed(width, _) = self { Some(width.bits as usize / 8) } else { None }
    }

    /// Parses one integer.
    pub fn parse(self, input: &[u8]) -> Parsed<'_, i128> {
        match self {
            Self::Uvarint => widened(read::uvarint(input)),
            Self::Svarint => widened(read::svarint(input)),
            Self::Sleb128 => widened(read::sleb128(input)),
            Self::Fixed(Width { bits, is_signed }, order) => {
                read::integer(input, bits as usize / 8, order, is_signed)
            }
        }
    }

    /// Like [`Int::parse`], in any spelling.
    pub fn parse_padded(self, input: &[u8]) -> Parsed<'_, i128> {
        match self {
            Self::Uvarint => widened(read::padded_uvarint(input)),
            Self::Svarint => {
                read::padded_uvarint(input).map(|(rest, it)| (rest, read::from_zigzag(it).into()))
            }
            Self::Sleb128 => widened(read::padded_sleb128(input)),
            Self::Fixed(..) => self.parse(input),
        }
    }

    /// Writes one integer, if it fits.
    pub fn write(self, out: &mut Vec<u8>, value: i128) -> write::Written {
        match self {
            Self::Fixed(Width { bits, is_signed }, order) => {
                write::integer(out, value, bits as usize / 8, order, is_signed)
            }
            _ if !self.width().holds(value) => Err(write::misfit(value, 64)),
            Self::Uvarint => write::uvarint(out, value as u64),
            Self::Svarint => write::svarint(out, value as i64),
            Self::Sleb128 => write::sleb128(out, value as i64),
        }
    }

    /// The integer that is all of `bytes`.
    pub fn decode(self, bytes: &[u8]) -> Option<i128> {
        read::whole(bytes, |input| self.parse(input)).ok()
    }

    /// The bytes of `value`, if it fits.
    pub fn encode(self, value: i128) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.write(&mut bytes, value).ok().map(|()| bytes)
    }
}

fn widened(parsed: Parsed<'_, impl Into<i128>>) -> Parsed<'_, i128> {
    parsed.map(|(rest, value)| (rest, value.into()))
}
