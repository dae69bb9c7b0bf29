//! Typed expressions.

use std::cmp::Ordering;
use std::ops::Range;

use super::{TypeId, Width};

/// The type of an expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ty {
    /// An integer.
    Int(Width),
    /// A float of 32 or 64 bits.
    Float(u32),
    /// One of the names of an enum.
    Enum(TypeId),
    /// Nothing: what a magic value, padding or a heap gives.
    Unit,
    /// True or false.
    Bool,
    /// A string.
    Text,
    /// Raw bytes.
    Bytes,
    /// A JSON number.
    Number,
    /// A list.
    List(Box<Ty>),
    /// Values by string keys.
    Map(Box<Ty>),
    /// Named fields, or for a switch, one of its named cases.
    Record(TypeId),
    /// A value that may be absent.
    Optional(Box<Ty>),
}

impl Ty {
    /// An integer from 0 to 2^64 - 1.
    pub const UINT: Self = Self::Int(Width::UINT);

    /// Its range, if it is an integer or may be one.
    pub fn width(&self) -> Option<Width> {
        if let Self::Int(width) = self.present() { Some(*width) } else { None }
    }

    /// The record that it is, or is a list or map of.
    pub fn record(&self) -> Option<TypeId> {
        match self.present() {
            Self::Record(id) => Some(*id),
            Self::List(item) | Self::Map(item) => item.record(),
            _ => None,
        }
    }

    /// Whether it is an integer that can be negative.
    pub fn is_signed(&self) -> bool {
        self.width().is_some_and(|width| width.is_signed)
    }

    /// Whether its values are small, and have no parts.
    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Float(_) | Self::Enum(_) | Self::Bool)
    }

    /// The type of the value when it is present.
    pub fn present(&self) -> &Self {
        if let Self::Optional(inner) = self { inner } else { self }
    }

    /// Whether the value may be absent.
    pub fn is_optional(&self) -> bool {
        matches!(self, Self::Optional(_))
    }

    /// Whether values have an order, and so can be keys.
    pub fn is_key(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Enum(_) | Self::Bool | Self::Text | Self::Bytes)
    }
}

/// A name in an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Var {
    /// A parameter of the type.
    Param(usize),
    /// A field of the type.
    Field(usize),
    /// The current item of a list, unless that is a record.
    Item,
    /// A field of the current item.
    ItemField(usize),
    /// The current item's key in a map.
    Key,
    /// The current item's number, from 0.
    Index,
    /// The size that a writer has measured for a field.
    Size(usize),
    /// The offset at which a writer has put a field.
    Offset(usize),
}

/// An expression that has been checked.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    /// What it does.
    pub kind: ExprKind,
    /// What it gives.
    pub ty: Ty,
    /// How the spec spells it.
    pub text: String,
}

/// What an expression does.
#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    /// An integer.
    Int(i128),
    /// Raw bytes.
    Bytes(Vec<u8>),
    /// The value of an enum at this place among them.
    Variant(usize),
    /// An integer as a signed one, or as an unsigned one. That fails below 0 or above 2^64 - 1.
    Convert(Box<Expr>),
    /// The item of a list, or the byte, with this number. It fails if there is none.
    Element(Box<Expr>, Box<Expr>),
    /// The bytes in which these fields of the record are stored.
    Stored(Range<usize>),
    /// `true` or `false`.
    Bool(bool),
    /// A string.
    Text(String),
    /// A name.
    Var(Var),
    /// A field of a record.
    Member {
        /// The record.
        record: Box<Expr>,
        /// The field's place in it.
        index: usize,
        /// The field's name.
        name: String,
    },
    /// The value of a map under a key. It fails if there is none.
    Lookup(Box<Expr>, Box<Expr>),
    /// The contents of a file.
    File(Template),
    /// Whether a value is not absent.
    Present(Box<Expr>),
    /// `not`.
    Not(Box<Expr>),
    /// `and`, which skips its right side if it can.
    And(Box<Expr>, Box<Expr>),
    /// `or`, which skips its right side if it can.
    Or(Box<Expr>, Box<Expr>),
    /// A comparison.
    Compare(Comparison, Box<Expr>, Box<Expr>),
    /// Arithmetic. It fails on overflow, or on division by zero.
    Arithmetic(Arithmetic, Box<Expr>, Box<Expr>),
    /// A function of one value.
    Call(Function, Box<Expr>),
    /// A function of one column.
    Aggregate(Aggregate, Box<Column>),
}

/// The items of a list or map, or one field of each.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// The list or map.
    pub over: Expr,
    /// The field's place in an item.
    pub field: Option<usize>,
    /// The type of that field, or of an item.
    pub ty: Ty,
    /// If set, each cell is whether that compares so with this constant.
    pub test: Option<(Comparison, Expr)>,
    /// How the spec spells it.
    pub text: String,
}

/// A way to compare two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    /// Whether it holds for two values that compare as `ordering`. A NaN has none.
    pub fn holds(self, ordering: Option<Ordering>) -> bool {
        let Some(ordering) = ordering else { return self == Self::NotEqual };
        match self {
            Self::Equal => ordering.is_eq(),
            Self::NotEqual => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::LessOrEqual => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::GreaterOrEqual => ordering.is_ge(),
        }
    }
}

/// An operation on two integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    CeilDiv,
    ExactDiv,
    Min,
    Max,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

impl Arithmetic {
    /// Whether it works on negative integers too.
    pub fn takes_signs(self) -> bool {
        use Arithmetic::*;
        matches!(self, Add | Subtract | Multiply | Divide | Remainder | Min | Max)
    }

    /// Whether it has a result for any operands.
    pub fn is_total(self) -> bool {
        use Arithmetic::*;
        matches!(self, Min | Max | And | Or | Xor | ShiftRight)
    }
}

/// A function of one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    /// The items of a list or map, or the bytes of text or raw bytes.
    Len,
    /// A digest: raw bytes, or where the expression is text, lower-case hex.
    Sha256,
    /// Likewise.
    Sha1,
    /// See [`segspec_runtime::checksums::crc32`].
    Crc32,
    /// See [`segspec_runtime::checksums::crc32c`].
    Crc32c,
    /// See [`segspec_runtime::checksums::adler32`].
    Adler32,
    /// See [`segspec_runtime::functions::ascii_json`].
    AsciiJson,
    /// See [`segspec_runtime::functions::bit_length`].
    BitLength,
}

impl Function {
    /// Whether it is a checksum or a digest.
    pub fn is_checksum(self) -> bool {
        !matches!(self, Self::Len | Self::AsciiJson | Self::BitLength)
    }
}

/// A function of one column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aggregate {
    /// How many cells are true.
    Count,
    /// The sum of the cells. It fails on overflow.
    Sum,
    /// The highest cell, or 0.
    Max,
}

/// The name of a file or folder. Data supplies only digits, so it cannot lead anywhere else.
#[derive(Clone, Debug, PartialEq)]
pub struct Template {
    /// Its pieces, in order.
    pub parts: Vec<Part>,
    /// How the spec spells it.
    pub text: String,
}

/// A piece of a name.
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// Fixed text.
    Text(String),
    /// An integer in decimal.
    Number {
        /// The integer.
        value: Expr,
        /// The fewest digits. Zeros in front make them up.
        digits: usize,
    },
}

impl Template {
    /// The integers in the name.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.parts.iter().filter_map(|part| match part {
            Part::Number { value, .. } => Some(value),
            Part::Text(_) => None,
        })
    }

    /// The name, if it never varies.
    pub fn constant(&self) -> Option<&str> {
        self.exprs().next().is_none().then_some(&self.text)
    }

    /// Whether the name can be absent in sound data.
    pub fn may_be_absent(&self) -> bool {
        self.exprs().any(Expr::may_be_absent)
    }
}

impl Expr {
    /// The expressions directly inside this one.
    pub fn children(&self) -> Vec<&Expr> {
        use ExprKind::*;
        match &self.kind {
            Int(_) | Bool(_) | Text(_) | Bytes(_) | Variant(_) | Stored(_) | Var(_) => Vec::new(),
            Member { record: only, .. }
            | Convert(only)
            | Present(only)
            | Not(only)
            | Call(_, only) => vec![only],
            Lookup(a, b)
            | Element(a, b)
            | And(a, b)
            | Or(a, b)
            | Compare(_, a, b)
            | Arithmetic(_, a, b) => {
                vec![a, b]
            }
            File(name) => name.exprs().collect(),
            Aggregate(_, column) => vec![&column.over],
        }
    }

    /// This expression and all inside it.
    pub fn descendants(&self) -> Vec<&Expr> {
        [self].into_iter().chain(self.children().into_iter().flat_map(Expr::descendants)).collect()
    }

    /// The names that it reads. Of stored fields, that is the last.
    pub fn vars(&self) -> impl Iterator<Item = Var> {
        self.descendants().into_iter().filter_map(|expr| match &expr.kind {
            ExprKind::Var(var) => Some(*var),
            ExprKind::Stored(fields) => fields.end.checked_sub(1).map(Var::Field),
            _ => None,
        })
    }

    /// The name that it starts from, if it is a path: a name and then fields.
    pub fn root(&self) -> Option<Var> {
        match &self.kind {
            ExprKind::Var(var) => Some(*var),
            ExprKind::Member { record, .. } => record.root(),
            _ => None,
        }
    }

    /// The names along a path.
    pub fn field_names(&self) -> Vec<&str> {
        match &self.kind {
            ExprKind::Member { record, name, .. } => [record.field_names(), vec![name]].concat(),
            _ => vec![&self.text],
        }
    }

    /// The paths and files that must all be present for it to have a value.
    pub fn inputs(&self) -> Vec<&Expr> {
        match &self.kind {
            ExprKind::File(_) | ExprKind::Stored(_) => vec![self],
            ExprKind::Present(_) => Vec::new(),
            _ if self.root().is_some() => vec![self],
            _ => self.children().into_iter().flat_map(Expr::inputs).collect(),
        }
    }

    /// Whether it can read an absent value in sound data.
    pub fn may_be_absent(&self) -> bool {
        self.inputs().into_iter().flat_map(Expr::descendants).any(|expr| expr.ty.is_optional())
    }

    /// Whether it can overflow, divide by zero, or look up something that is not there.
    pub fn may_fail(&self) -> bool {
        self.descendants().iter().any(|expr| match expr.kind {
            ExprKind::Lookup(..)
            | ExprKind::Element(..)
            | ExprKind::Aggregate(Aggregate::Sum, _) => true,
            ExprKind::Arithmetic(operation, ..) => !operation.is_total(),
            ExprKind::Convert(_) => !expr.ty.is_signed(),
            _ => false,
        })
    }

    /// Its value, if it is an unsigned integer that stands as it is.
    pub fn constant(&self) -> Option<u64> {
        if let ExprKind::Int(value) = self.kind { value.try_into().ok() } else { None }
    }

    /// Whether it reads the bytes in which fields are stored.
    pub fn reads_stored(&self) -> bool {
        self.descendants().iter().any(|expr| matches!(expr.kind, ExprKind::Stored(_)))
    }

    /// Whether this path is `other`, or leads into it.
    pub fn is_within(&self, other: &Expr) -> bool {
        self.kind == other.kind
            || matches!(&self.kind, ExprKind::Member { record, .. } if record.is_within(other))
    }

    /// Whether it reads the value at `path`, a part of that, or a whole that has it.
    pub fn reads(&self, path: &Expr) -> bool {
        self.inputs().iter().any(|input| input.is_within(path) || path.is_within(input))
    }

    /// The values that a finding quotes to show why this condition is false.
    pub fn operands(&self) -> Vec<&Expr> {
        use ExprKind::*;
        let mut operands: Vec<&Expr> = Vec::new();
        let mut pending = vec![self];
        while let Some(expr) = pending.pop() {
            let quoted = match &expr.kind {
                Int(_) | Bool(_) | Text(_) | Bytes(_) | Variant(_) => Vec::new(),
                Convert(_) | Not(_) | And(..) | Or(..) | Compare(..) | Arithmetic(..) => {
                    pending.extend(expr.children().into_iter().rev());
                    Vec::new()
                }
                _ => [expr.lookup_keys(), vec![expr]].concat(),
            };
            for operand in quoted {
                if operands.iter().all(|known| known.text != operand.text) {
                    operands.push(operand);
                }
            }
        }
        operands
    }

    fn lookup_keys(&self) -> Vec<&Expr> {
        let keys = self.descendants().into_iter().filter_map(|expr| match &expr.kind {
            ExprKind::Lookup(_, key) | ExprKind::Element(_, key) if key.root().is_some() => {
                Some(&**key)
            }
            _ => None,
        });
        keys.collect()
    }

    /// Whether it makes a new string, where other expressions borrow one.
    pub fn is_derived_text(&self) -> bool {
        matches!(
            self.kind,
            ExprKind::Call(Function::Sha256 | Function::Sha1 | Function::AsciiJson, _)
        )
    }
}
