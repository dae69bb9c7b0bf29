//! What follows from a layout: its size, and what lies inside it.

use super::{Amount, Int, Length, ListKind, Shape, TypeDef, Wrapper};

/// What follows from a layout. The default is that of no bytes at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Traits {
    /// The fewest bytes that it takes where it stands.
    pub least_size: u64,
    /// Whether it always takes just that many.
    pub is_fixed_size: bool,
    /// How many types deep its plainest value is. With endless recursion, [`u32::MAX`].
    pub least_depth: u32,
    /// Whether it may read to the end of its input.
    pub takes_rest: bool,
    /// Whether it has an offset into the heap of a record around it.
    pub points_out: bool,
    /// Whether there is a heap in it.
    pub has_heap: bool,
    /// Whether there is a compressed stream in it.
    pub has_compression: bool,
    /// Whether there is a float in it.
    pub has_float: bool,
    /// Whether there is a type with a `max_depth` in it.
    pub has_recursion: bool,
}

impl Default for Traits {
    fn default() -> Self {
        Self {
            least_size: 0,
            is_fixed_size: true,
            least_depth: 0,
            takes_rest: false,
            points_out: false,
            has_heap: false,
            has_compression: false,
            has_float: false,
            has_recursion: false,
        }
    }
}

impl Traits {
    /// Those of a type of which no value has been found yet.
    pub(crate) fn endless() -> Self {
        Self { least_depth: u32::MAX, ..Self::at_least(u64::MAX) }
    }

    /// The number of bytes, if that never varies.
    pub fn fixed_size(&self) -> Option<u64> {
        self.is_fixed_size.then_some(self.least_size)
    }

    fn exactly(size: usize) -> Self {
        Self { least_size: size as u64, ..Self::default() }
    }

    fn at_least(least_size: u64) -> Self {
        Self { least_size, is_fixed_size: false, ..Self::default() }
    }

    fn of_int(int: Int) -> Self {
        int.size().map_or(Self::at_least(1), Self::exactly)
    }

    fn of_prefix(amount: &Amount) -> Self {
        amount.prefix().map_or(Self::default(), Self::of_int)
    }

    fn of_length(length: &Length) -> Self {
        match length {
            Length::Amount(amount) => match amount.constant() {
                Some(least_size) => Self { least_size, ..Self::default() },
                None => Self::at_least(Self::of_prefix(amount).least_size),
            },
            Length::Rest => Self { takes_rest: true, ..Self::at_least(0) },
            Length::Terminator(bytes) => Self::at_least(bytes.len() as u64),
        }
    }

    /// This, with `contents` somewhere inside it.
    fn holding(self, contents: Self) -> Self {
        Self {
            least_depth: self.least_depth.max(contents.least_depth),
            points_out: self.points_out || contents.points_out,
            has_heap: self.has_heap || contents.has_heap,
            has_compression: self.has_compression || contents.has_compression,
            has_float: self.has_float || contents.has_float,
            has_recursion: self.has_recursion || contents.has_recursion,
            ..self
        }
    }

    /// This, and then `next`.
    pub(crate) fn then(self, next: Self) -> Self {
        Self {
            least_size: self.least_size.saturating_add(next.least_size),
            is_fixed_size: self.is_fixed_size && next.is_fixed_size,
            takes_rest: self.takes_rest || next.takes_rest,
            ..self.holding(next)
        }
    }

    /// Either this or `other`.
    fn or(self, other: Self) -> Self {
        Self {
            least_size: self.least_size.min(other.least_size),
            is_fixed_size: self.is_fixed_size && self.fixed_size() == other.fixed_size(),
            least_depth: self.least_depth.min(other.least_depth),
            ..self.then(other)
        }
    }

    /// Those of `def`, going by what is known of the other `types`.
    pub(crate) fn of_type(def: &TypeDef, types: &[TypeDef]) -> Self {
        let fields = def.fields.iter().map(|field| Self::of(&field.shape, types));
        let whole = match (&def.json, def.word, &def.switch) {
            (Some(text), ..) => {
                let length = text.length.map(|int| Length::Amount(Amount::Prefix(int)));
                Self::of_length(&length.unwrap_or(Length::Rest))
            }
            (_, Some(word), _) => Self::of_int(word),
            (.., Some(switch)) => {
                Self::of_prefix(&switch.on).then(fields.reduce(Self::or).unwrap_or_default())
            }
            _ => fields.fold(Self::default(), Self::then),
        };
        Self {
            least_depth: whole.least_depth.saturating_add(1),
            points_out: whole.points_out && !def.ends_in_heap(),
            has_recursion: whole.has_recursion || def.max_depth.is_some(),
            ..whole
        }
    }

    pub(crate) fn of(shape: &Shape, types: &[TypeDef]) -> Self {
        let inner = shape.inner().map_or(Self::default(), |inner| Self::of(inner, types));
        let perhaps = inner.or(Self::at_least(0));
        match shape {
            Shape::Int(int) => Self::of_int(*int),
            Shape::Enum(declared) => Self::of_int(declared.int),
            Shape::Float(bits) => Self { has_float: true, ..Self::of_int(*bits) },
            Shape::Bytes(length) | Shape::Text(length) => Self::of_length(length),
            Shape::Magic(bytes, _) => Self::exactly(bytes.len()),
            Shape::Align(_) => Self::at_least(0),
            Shape::Heap { .. } => Self { has_heap: true, ..Self::of_length(&Length::Rest) },
            Shape::Named(used) => types[used.ty.0].traits,
            Shape::Folders(folders) => types[folders.item.ty.0].traits,
            Shape::Slice(slice) => {
                Self::of_int(slice.offset).then(Self::of_int(slice.length)).holding(inner)
            }
            Shape::List(list) => match &list.kind {
                ListKind::Counted(count) => match count.constant() {
                    Some(1..) if list.packing.is_some() => Self::at_least(1),
                    Some(count @ 1..) => {
                        Self { least_size: inner.least_size.saturating_mul(count), ..inner }
                    }
                    _ => Self::of_prefix(count).then(perhaps),
                },
                ListKind::Until(_) => inner.then(perhaps),
                ListKind::ToEnd => Self { takes_rest: true, ..perhaps },
                ListKind::Terminator(bytes) => perhaps.then(Self::exactly(bytes.len())),
                ListKind::Array | ListKind::Map => perhaps,
            },
            Shape::Wrapped(wrapper, _) => match &**wrapper {
                Wrapper::If(_) => perhaps,
                Wrapper::At(offset) => {
                    Self { points_out: true, ..Self::of_prefix(offset) }.holding(inner)
                }
                Wrapper::Sized(length) => match Self::of_length(length) {
                    frame if frame.is_fixed_size => frame.holding(inner),
                    frame => frame.then(Self { takes_rest: false, ..inner }),
                },
                Wrapper::AllBut(_) | Wrapper::Provided(_) => inner,
                Wrapper::Compressed(..) => {
                    Self { has_compression: true, ..Self::at_least(2) }.holding(inner)
                }
            },
            Shape::Bits(_) | Shape::Json(_) | Shape::Nullable(_) | Shape::File(_) => inner,
        }
    }
}
