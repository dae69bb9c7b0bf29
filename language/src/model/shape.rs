//! The ways in which a value can be stored.

use segspec_runtime::{Parsed, read, write};

use super::{Check, Expr, Template, TypeId};

/// How an integer is coded in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Int {
    /// Unsigned LEB128 of up to 64 bits.
    Uvarint,
}

impl Int {
    /// Every coding.
    pub const ALL: [Self; 1] = [Self::Uvarint];

    /// Its name in a spec, and that of its parser and writer in the runtime.
    pub fn name(self) -> &'static str {
        match self {
            Self::Uvarint => "uvarint",
        }
    }

    /// The largest integer that it can store.
    pub fn largest(self) -> u64 {
        u64::MAX
    }

    /// Parses one integer.
    pub fn parse(self, input: &[u8]) -> Parsed<'_, u64> {
        match self {
            Self::Uvarint => read::uvarint(input),
        }
    }

    /// Writes one integer.
    pub fn write(self, out: &mut Vec<u8>, value: u64) -> write::Written {
        match self {
            Self::Uvarint => write::uvarint(out, value),
        }
    }

    /// The integer that is all of `bytes`.
    pub fn decode(self, bytes: &[u8]) -> Option<u64> {
        read::whole(bytes, |input| self.parse(input)).ok()
    }

    /// The bytes of `value`, if it fits.
    pub fn encode(self, value: u64) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.write(&mut bytes, value).ok().map(|()| bytes)
    }
}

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
    /// Raw bytes, after their length.
    Bytes(Int),
    /// UTF-8 text, after its length.
    Text(Int),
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
}

/// How the items of a list are told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListKind {
    /// They follow their count.
    Counted(Int),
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
            Self::Nullable(inner) => Some(inner),
            Self::File(file) => Some(&file.contents),
            _ => None,
        }
    }

    /// This shape and those inside it, short of another type.
    pub fn layers(&self) -> impl Iterator<Item = &Shape> {
        std::iter::successors(Some(self), |shape| shape.inner())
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
