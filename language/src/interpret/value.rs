//! Values of any spec, and their spelling in JSON.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use segspec_runtime::json::{self, Number, ToJson};
use segspec_runtime::serde_with::{DeserializeAs, SerializeAs};
use segspec_runtime::{Context, Error, Fault, Show, rule, wire};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value as Json;

use crate::model::{Field, Spec, Ty};

/// A value of some type of a spec.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// Null, unknown, or in a file that could not be read.
    #[default]
    Absent,
    /// True or false.
    Bool(bool),
    /// An integer.
    Uint(u64),
    /// A JSON number.
    Number(Number),
    /// A string.
    Text(String),
    /// Raw bytes.
    Bytes(Vec<u8>),
    /// A list.
    List(Vec<Value>),
    /// Values by key.
    Map(BTreeMap<String, Value>),
    /// The fields of a record, in order.
    Record(Vec<Value>),
}

impl Value {
    /// The integer, or 0 for anything else.
    pub fn uint(&self) -> u64 {
        if let Self::Uint(value) = self { *value } else { 0 }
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
            Self::Map(entries) => entries.len(),
            other => other.bytes().len(),
        }
    }

    /// The order that comparisons see. Numbers compare by their value, with integers too.
    pub fn compare(&self, other: &Self) -> Ordering {
        let float = |value: &Self| {
            if let Self::Number(number) = value { number.as_f64() } else { value.uint() as f64 }
        };
        match (self, other) {
            // Numbers are finite, so they always have an order.
            (Self::Number(_), _) | (_, Self::Number(_)) => {
                float(self).partial_cmp(&float(other)).unwrap_or(Ordering::Equal)
            }
            _ => self.cmp(other),
        }
    }

    /// The value of type `ty` that `json` spells. Unknown keys are errors.
    pub fn from_json(spec: &Spec, ty: &Ty, json: &Json) -> Result<Self, Error> {
        convert(spec, ty, json).map_err(|fault| fault.locate(&[]).into())
    }
}

fn convert(spec: &Spec, ty: &Ty, json: &Json) -> Result<Value, Fault> {
    let scalar = |value: Result<Value, serde_json::Error>| {
        value.map_err(|error| rule::VALUE_SHAPE.refuses(error.to_string()))
    };
    match (ty, json) {
        (Ty::Optional(_), Json::Null) => Ok(Value::Absent),
        (Ty::Optional(inner), _) => convert(spec, inner, json),
        (Ty::Uint, _) => scalar(wire::Int::deserialize_as(json).map(Value::Uint)),
        (Ty::Bool, _) => scalar(bool::deserialize(json).map(Value::Bool)),
        (Ty::Text, _) => scalar(String::deserialize(json).map(Value::Text)),
        (Ty::Bytes, _) => scalar(<wire::Hex>::deserialize_as(json).map(Value::Bytes)),
        (Ty::Number, _) => scalar(Number::deserialize(json).map(Value::Number)),
        (Ty::List(item), Json::Array(items)) => {
            let items =
                items.iter().enumerate().map(|(at, json)| convert(spec, item, json).item(at));
            items.collect::<Result<_, _>>().map(Value::List)
        }
        (Ty::Map(item), Json::Object(entries)) => {
            let entries = entries
                .iter()
                .map(|(key, json)| Ok((key.clone(), convert(spec, item, json).key(key)?)));
            entries.collect::<Result<_, _>>().map(Value::Map)
        }
        (Ty::Record(id), Json::Object(entries)) => {
            let fields = &spec[*id].fields;
            if let Some(key) = entries.keys().find(|key| fields.iter().all(|it| it.name != **key)) {
                return Err(rule::VALUE_SHAPE.refuses(format!("unknown field {}", key.show())));
            }
            let fields = fields.iter().map(|Field { name, ty, .. }| match entries.get(name) {
                Some(json) => convert(spec, ty, json).key(name),
                None if ty.is_optional() => Ok(Value::Absent),
                None => Err(rule::VALUE_SHAPE.refuses(format!("missing field {}", name.show()))),
            });
            fields.collect::<Result<_, _>>().map(Value::Record)
        }
        (Ty::List(_), _) => Err(rule::VALUE_SHAPE.refuses("expected an array")),
        (Ty::Map(_) | Ty::Record(_), _) => Err(rule::VALUE_SHAPE.refuses("expected an object")),
    }
}

impl Show for Value {
    fn show(&self) -> String {
        match self {
            Self::Bool(value) => value.show(),
            Self::Uint(value) => value.show(),
            Self::Number(value) => value.as_f64().show(),
            Self::Text(value) => value.show(),
            Self::Bytes(value) => value.show(),
            Self::Absent => "null".to_owned(),
            Self::List(_) | Self::Map(_) | Self::Record(_) => "...".to_owned(),
        }
    }
}

/// A value with its type, which knows the names of its fields.
///
/// [`Serialize`] spells it as `dump` does. [`ToJson`] spells it as a JSON file stores it.
#[derive(Clone, Copy, Debug)]
pub struct Typed<'a> {
    /// The spec.
    pub spec: &'a Spec,
    /// The type.
    pub ty: &'a Ty,
    /// The value.
    pub value: &'a Value,
}

impl<'a> Typed<'a> {
    /// The parts of a list, map or record. Those of a list have no names.
    fn parts(&self) -> Vec<(&'a str, Self)> {
        let typed = |ty, value| Self { spec: self.spec, ty, value };
        match (self.ty.present(), self.value) {
            (Ty::List(ty), Value::List(items)) => {
                items.iter().map(|item| ("", typed(ty, item))).collect()
            }
            (Ty::Map(ty), Value::Map(entries)) => {
                entries.iter().map(|(key, value)| (key.as_str(), typed(ty, value))).collect()
            }
            (Ty::Record(id), Value::Record(values)) => {
                let fields = self.spec[*id].fields.iter().zip(values);
                fields
                    .map(|(field, value)| (field.name.as_str(), typed(&field.ty, value)))
                    .collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Serialize for Typed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.value {
            Value::Absent => serializer.serialize_none(),
            Value::Bool(value) => value.serialize(serializer),
            Value::Uint(value) => wire::Int::serialize_as(value, serializer),
            Value::Number(value) => value.serialize(serializer),
            Value::Text(value) => value.serialize(serializer),
            Value::Bytes(value) => <wire::Hex>::serialize_as(value, serializer),
            Value::List(_) => {
                serializer.collect_seq(self.parts().into_iter().map(|(_, item)| item))
            }
            Value::Map(_) | Value::Record(_) => serializer.collect_map(self.parts()),
        }
    }
}

impl ToJson for Typed<'_> {
    fn to_json(&self, out: &mut json::Writer<'_>) {
        let parts = self.parts().into_iter();
        match self.value {
            Value::Absent | Value::Bytes(_) => out.literal("null"),
            Value::Bool(value) => value.to_json(out),
            Value::Uint(value) => value.to_json(out),
            Value::Number(value) => value.to_json(out),
            Value::Text(value) => value.to_json(out),
            Value::List(_) => parts.map(|(_, item)| item).collect::<Vec<_>>().to_json(out),
            Value::Map(_) | Value::Record(_) => {
                let sorted: BTreeMap<&str, Self> = parts.collect();
                out.object(sorted.iter().map(|(key, value)| (*key, value as &dyn ToJson)));
            }
        }
    }
}
