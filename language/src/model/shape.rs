//! The ways in which a value can be stored.

use segspec_runtime::compression::Method;
use segspec_runtime::packing;

use super::{Check, Expr, Int, RuleId, Template, TypeId};
use crate::interpret::Role;

/// A JSON value with no parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JsonScalar {
    /// An integer from 0 to 2^64 - 1.
    Uint,
    /// `true` or `false`.
    Bool,
    /// A string.
    String,
    /// Any finite number.
    Number,
}

impl JsonScalar {
    /// Every kind.
    pub const ALL: [Self; 4] = [Self::Uint, Self::Bool, Self::String, Self::Number];

    /// Its name in a spec, and that of its reader in the runtime.
    pub fn name(self) -> &'static str {
        match self {
            Self::Uint => "uint",
            Self::Bool => "bool",
            Self::String => "string",
            Self::Number => "number",
        }
    }
}

/// How a value is stored.
#[derive(Clone, Debug)]
pub enum Shape {
    /// An integer.
    Int(Int),
    /// An IEEE 754 float, whose bits are stored as this integer.
    Float(Int),
    /// Raw bytes.
    Bytes(Length),
    /// UTF-8 text.
    Text(Length),
    /// An integer that stands for a name.
    Enum(Box<Enum>),
    /// Some bits of the word that its record is packed into.
    Bits(Bits),
    /// Bytes that never vary, and the rule that others break if it has a name of its own.
    Magic(Vec<u8>, Option<RuleId>),
    /// Zeros, up to a multiple of this many bytes from the start of its record.
    Align(Expr),
    /// The rest of its record, where offsets lead.
    Heap {
        /// Whether they must lead to every byte.
        is_full: bool,
    },
    /// Another shape, and something about where it lies.
    Wrapped(Box<Wrapper>, Box<Shape>),
    /// Many of one thing.
    List(Box<List>),
    /// Another type.
    Named(Use),
    /// A value that lies in another file.
    Slice(Box<Slice>),
    /// A JSON value with no parts.
    Json(JsonScalar),
    /// A JSON value, or `null`.
    Nullable(Box<Shape>),
    /// A whole file.
    File(Box<File>),
    /// A folder for each entry of a list.
    Folders(Box<Folders>),
}

/// A count, a length, an offset, or what a switch goes by.
#[derive(Clone, Debug)]
pub enum Amount {
    /// It is stored in front, and is no part of the value.
    Prefix(Int),
    /// It follows from what has been read.
    Formula(Expr),
    /// Likewise, from a field that a writer [fills](super::Fill) once it has measured this.
    Measured(Expr),
}

/// Where some bytes end.
#[derive(Clone, Debug)]
pub enum Length {
    /// After so many.
    Amount(Amount),
    /// With the input.
    Rest,
    /// Before the first of these, which are read too.
    Terminator(Vec<u8>),
}

/// Where a value lies, or whether it is there.
#[derive(Clone, Debug)]
pub enum Wrapper {
    /// It is there just if this holds.
    If(Expr),
    /// It lies at this offset of the nearest record that has a heap.
    At(Amount),
    /// It fills these bytes.
    Sized(Length),
    /// It fills all that is left but for so many bytes, which the fields after it take.
    AllBut(u64),
    /// It fills what a stream holds, which is at most so many bytes.
    Compressed(Method, u64),
    /// Its type needs this argument, which might have no value.
    Provided(Expr),
}

/// Integers with names.
#[derive(Clone, Debug)]
pub struct Enum {
    /// Their coding.
    pub int: Int,
    /// Each of them, from the lowest.
    pub variants: Vec<Variant>,
    /// The rule that any other breaks, if it has a name of its own.
    pub otherwise: Option<RuleId>,
}

/// One value of an [`Enum`].
#[derive(Clone, Debug)]
pub struct Variant {
    /// Its name.
    pub name: String,
    /// What is stored for it.
    pub number: i128,
    /// What it means.
    pub doc: String,
}

/// The bits from `low` up to `high`, where 0 is the least significant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Bits {
    pub low: u32,
    pub high: u32,
}

impl Bits {
    /// A word with just these bits set.
    pub fn mask(self) -> u64 {
        segspec_runtime::read::bits(u64::MAX, self.low, self.high) << self.low
    }
}

impl Amount {
    /// The coding of the integer in front, if there is one.
    pub fn prefix(&self) -> Option<Int> {
        if let Self::Prefix(int) = self { Some(*int) } else { None }
    }

    /// The expression that gives it, if there is one.
    pub fn formula(&self) -> Option<&Expr> {
        if let Self::Formula(expr) | Self::Measured(expr) = self { Some(expr) } else { None }
    }

    /// Its value, if that never varies.
    pub fn constant(&self) -> Option<u64> {
        self.formula()?.constant()
    }
}

impl Length {
    /// The amount that gives it, if there is one.
    pub fn amount(&self) -> Option<&Amount> {
        if let Self::Amount(amount) = self { Some(amount) } else { None }
    }
}

impl List {
    /// Whether it is a JSON array or object.
    pub fn is_json(&self) -> bool {
        matches!(self.kind, ListKind::Array | ListKind::Map)
    }

    /// Whether it is a JSON object.
    pub fn is_map(&self) -> bool {
        matches!(self.kind, ListKind::Map)
    }
}

/// A type, and what it is told.
#[derive(Clone, Debug)]
pub struct Use {
    /// The type.
    pub ty: TypeId,
    /// A value for each of its first parameters. The others are absent.
    pub args: Vec<Expr>,
}

/// Many of one thing.
#[derive(Clone, Debug)]
pub struct List {
    /// How the items are told apart.
    pub kind: ListKind,
    /// Each item.
    pub item: Shape,
    /// What is stored as the gap from the item before.
    pub delta: Option<Delta>,
    /// Its rules on each item.
    pub checks: Vec<Check>,
    /// How its numbers are packed together, if they are. It then has a count, and no gaps or rules.
    pub packing: Option<Packing>,
}

/// How the numbers of a list are packed.
#[derive(Clone, Debug)]
pub struct Packing {
    /// The method.
    pub method: packing::Method,
    /// The value of each of its settings.
    pub settings: Vec<Expr>,
}

impl Packing {
    /// The method, and each setting as `spell` has it.
    pub fn describe(&self, spell: impl Fn(&Expr) -> String) -> String {
        let settings = self.method.settings().iter().zip(&self.settings);
        let settings = settings.map(|((name, _), value)| format!(", {name} {}", spell(value)));
        format!("packed {}{}", self.method.name(), settings.collect::<String>())
    }
}

/// How the items of a list are told apart.
#[derive(Clone, Debug)]
pub enum ListKind {
    /// There are so many.
    Counted(Amount),
    /// They go on to the end of the input.
    ToEnd,
    /// They go on until these bytes stand in the place of one.
    Terminator(Vec<u8>),
    /// The last is the first of which this holds.
    Until(Expr),
    /// They form a JSON array.
    Array,
    /// They are the values of a JSON object.
    Map,
}

/// What a list stores as the gap from the item before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delta {
    /// The item itself.
    Item,
    /// This field of the item.
    Field(usize),
}

/// An offset and a length, which lead to a value in another file.
#[derive(Clone, Debug)]
pub struct Slice {
    /// The other file.
    pub pool: String,
    /// The offset's coding.
    pub offset: Int,
    /// The length's coding.
    pub length: Int,
    /// What fills the slice.
    pub contents: Shape,
}

/// A whole file. It is absent if its name reads an absent value.
#[derive(Clone, Debug)]
pub struct File {
    /// Its name.
    pub name: Template,
    /// What fills it.
    pub contents: Shape,
    /// The files that slices in it point into.
    pub pools: Vec<String>,
    /// Whether any rule in it has the level `note`.
    pub has_notes: bool,
}

/// A folder for each entry of a list.
#[derive(Clone, Debug)]
pub struct Folders {
    /// The list.
    pub over: Expr,
    /// An entry's folder.
    pub name: Template,
    /// What that folder holds.
    pub item: Use,
    /// Its rules between an entry and the files in the folder.
    pub checks: Vec<Check>,
}

impl Shape {
    /// The shape directly inside this one, short of another type.
    pub fn inner(&self) -> Option<&Shape> {
        match self {
            Self::List(list) => Some(&list.item),
            Self::Slice(slice) => Some(&slice.contents),
            Self::Nullable(inner) | Self::Wrapped(_, inner) => Some(inner),
            Self::File(file) => Some(&file.contents),
            _ => None,
        }
    }

    /// This shape and those inside it, short of another type.
    pub fn layers(&self) -> impl Iterator<Item = &Shape> {
        std::iter::successors(Some(self), |shape| shape.inner())
    }

    /// The wrappers round this shape, from the outermost.
    pub fn wrappers(&self) -> impl Iterator<Item = &Wrapper> {
        self.layers().map_while(|it| {
            if let Self::Wrapped(wrapper, _) = it { Some(&**wrapper) } else { None }
        })
    }

    /// This shape without its wrappers.
    pub fn unwrapped(&self) -> &Shape {
        if let Self::Wrapped(_, inner) = self { inner.unwrapped() } else { self }
    }

    /// What gives the count, length or offset of this layer, and which of them it is.
    pub fn amount(&self) -> Option<(&Amount, Role)> {
        match self {
            Self::Bytes(length) | Self::Text(length) => Some((length.amount()?, Role::Length)),
            Self::List(list) => match &list.kind {
                ListKind::Counted(count) => Some((count, Role::Count)),
                _ => None,
            },
            Self::Wrapped(wrapper, _) => match &**wrapper {
                Wrapper::At(offset) => Some((offset, Role::Offset)),
                Wrapper::Sized(length) => Some((length.amount()?, Role::Length)),
                _ => None,
            },
            _ => None,
        }
    }

    /// The bytes that end this layer, if it has a terminator.
    pub fn terminator(&self) -> Option<&[u8]> {
        let length = match self {
            Self::List(list) => {
                return if let ListKind::Terminator(bytes) = &list.kind {
                    Some(bytes)
                } else {
                    None
                };
            }
            Self::Bytes(length) | Self::Text(length) => length,
            Self::Wrapped(wrapper, _) => match &**wrapper {
                Wrapper::Sized(length) => length,
                _ => return None,
            },
            _ => return None,
        };
        if let Length::Terminator(bytes) = length { Some(bytes) } else { None }
    }

    /// The expression that this layer needs to be read, short of a type's arguments.
    pub fn formula(&self) -> Option<&Expr> {
        match self {
            Self::Align(alignment) => return Some(alignment),
            Self::List(list) => {
                if let ListKind::Until(condition) = &list.kind {
                    return Some(condition);
                }
            }
            Self::Wrapped(wrapper, _) => {
                if let Wrapper::If(expr) | Wrapper::Provided(expr) = &**wrapper {
                    return Some(expr);
                }
            }
            _ => {}
        }
        self.amount()?.0.formula()
    }

    /// How this layer packs its numbers, if it does.
    pub fn packing(&self) -> Option<&Packing> {
        if let Self::List(list) = self { list.packing.as_ref() } else { None }
    }

    /// The expressions that its layers need to be read, short of a type's arguments.
    pub fn formulas(&self) -> impl Iterator<Item = &Expr> {
        let settings = self.layers().filter_map(Self::packing).flat_map(|it| &it.settings);
        self.layers().filter_map(Self::formula).chain(settings)
    }

    /// Every expression in it, short of another type: in its layout, names, arguments and rules.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let names: Vec<&Expr> = match self {
            Self::File(file) => file.name.exprs().collect(),
            Self::Folders(folders) => folders.name.exprs().chain([&folders.over]).collect(),
            _ => Vec::new(),
        };
        let args = self.used().into_iter().flat_map(|used| &used.args);
        let checks = self.item_checks().iter().flat_map(Check::exprs);
        self.formulas().chain(names).chain(args).chain(checks)
    }

    /// The list that this shape is or holds, short of another type.
    pub fn list(&self) -> Option<&List> {
        self.layers().find_map(|it| if let Self::List(list) = it { Some(&**list) } else { None })
    }

    /// The type that this shape leads to.
    pub fn used(&self) -> Option<&Use> {
        self.layers().find_map(|shape| match shape {
            Self::Named(used) => Some(used),
            Self::Folders(folders) => Some(&folders.item),
            _ => None,
        })
    }

    /// The checks on each item, if this shape is or holds a list.
    pub fn item_checks(&self) -> &[Check] {
        let checks = self.layers().find_map(|shape| match shape {
            Self::List(list) => Some(&list.checks),
            Self::Folders(folders) => Some(&folders.checks),
            _ => None,
        });
        checks.map_or(&[], Vec::as_slice)
    }
}
