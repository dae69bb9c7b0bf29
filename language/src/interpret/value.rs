//! Values of any spec.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use segspec_runtime::Show;
use segspec_runtime::json::Number;

use crate::model::{Spec, TypeId};

/// A value of some type of a spec.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// Null, unknown, or in a file that could not be read.
    #[default]
    Absent,
    /// True or false.
    Bool(bool),
    /// What a magic value, padding or a heap gives.
    Unit,
    /// An integer.
    Int(i128),
    /// The bits of a float, and how many it has.
    Float(u64, u32),
    /// A value of an enum: its place among them, and its name.
    Variant(usize, String),
    /// A JSON number.
    Number(Number),
    /// A string.
    Text(String),
    /// Raw bytes.
    Bytes(Vec<u8>),
    /// A list.
    List(Vec<Value>),
    /// A list, text or bytes of which only the length has been kept.
    Elided(usize),
    /// Values by key.
    Map(BTreeMap<String, Value>),
    /// The fields of a record, in order.
    Record(Vec<Value>),
    /// One case of a switch: its place among them, and what it holds.
    Case(usize, Box<Value>),
}

impl From<u64> for Value {
    fn from(value: u64) -> Self {
        Self::Int(value.into())
    }
}

impl Value {
    /// The integer, or 0 for anything else.
    pub fn int(&self) -> i128 {
        if let Self::Int(value) = self { *value } else { 0 }
    }

    /// Likewise, for one that cannot be negative.
    pub fn uint(&self) -> u64 {
        self.int().try_into().unwrap_or_default()
    }

    /// Any kind of number, as nearly as a float can say it.
    pub fn float(&self) -> f64 {
        match *self {
            Self::Number(ref number) => number.as_f64(),
            Self::Float(bits, 32) => f32::from_bits(bits as u32).into(),
            Self::Float(bits, _) => f64::from_bits(bits),
            _ => self.int() as f64,
        }
    }

    /// The float of so many `bits` that is nearest to `value`.
    pub fn from_float(value: f64, bits: u32) -> Self {
        Self::Float(
            if bits == 32 { (value as f32).to_bits().into() } else { value.to_bits() },
            bits,
        )
    }

    /// The value at `index` of the enum `id`.
    pub fn variant(spec: &Spec, id: TypeId, index: usize) -> Self {
        Self::Variant(index, spec.enum_of(id).variants[index].name.clone())
    }

    /// The raw bytes, or those of the text. Anything else has none.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Bytes(bytes) => bytes,
            _ => &[],
        }
    }

    /// The fields of a record. Anything else has none.
    pub fn fields(&self) -> &[Value] {
        if let Self::Record(fields) = self { fields } else { &[] }
    }

    /// The items of a list, or the values of a map. Anything else has none.
    pub fn items(&self) -> Vec<&Value> {
        match self {
            Self::List(items) => items.iter().collect(),
            Self::Map(entries) => entries.values().collect(),
            _ => Vec::new(),
        }
    }

    /// What `len()` gives.
    pub fn length(&self) -> usize {
        match self {
            Self::List(items) => items.len(),
            Self::Elided(length) => *length,
            Self::Map(entries) => entries.len(),
            other => other.bytes().len(),
        }
    }

    /// The order that comparisons see. Numbers compare by their value, with integers too.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        let is_float = |value: &Self| matches!(value, Self::Number(_) | Self::Float(..));
        if is_float(self) || is_float(other) {
            self.float().partial_cmp(&other.float())
        } else {
            Some(self.cmp(other))
        }
    }
}

impl Show for Value {
    fn show(&self) -> String {
        match self {
            Self::Bool(value) => value.show(),
            Self::Int(value) => value.show(),
            Self::Number(_) | Self::Float(..) => self.float().show(),
            Self::Text(value) | Self::Variant(_, value) => value.show(),
            Self::Bytes(value) => value.show(),
            Self::Absent | Self::Unit => "null".to_owned(),
            Self::List(_) | Self::Elided(_) | Self::Map(_) | Self::Record(_) | Self::Case(..) => {
                "...".to_owned()
            }
        }
    }
}
