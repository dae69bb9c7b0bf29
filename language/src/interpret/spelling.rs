//! Values as JSON.

use std::collections::BTreeMap;

use segspec_runtime::json::{self, Number, ToJson};
use segspec_runtime::serde_with::{DeserializeAs, SerializeAs};
use segspec_runtime::{Context, Error, Fault, Show, rule, wire};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value as Json;

use super::Value;
use crate::model::{Field, Spec, Ty, TypeDef};

impl Value {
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
        (Ty::Unit, _) => scalar(<()>::deserialize(json).map(|()| Value::Unit)),
        (Ty::Int(width), _) => {
            let width = width.in_memory();
            scalar(
                json.deserialize_any(wire::Range(width.least(), width.largest())).map(Value::Int),
            )
        }
        (Ty::Float(32), _) => scalar(
            wire::Float::deserialize_as(json).map(|it: f32| Value::Float(it.to_bits().into(), 32)),
        ),
        (Ty::Float(_), _) => {
            scalar(wire::Float::deserialize_as(json).map(|it: f64| Value::Float(it.to_bits(), 64)))
        }
        (Ty::Enum(id), _) => {
            let names = spec.enum_of(*id).variants.iter().map(|it| it.name.as_str());
            Ok(Value::variant(spec, *id, position(json.as_str(), names)?))
        }
        (Ty::Record(id), _) if spec[*id].switch.is_some() => convert_case(spec, &spec[*id], json),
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
            if let Some(key) = entries
                .keys()
                .find(|key| fields.iter().all(|it| it.name != **key || it.is_hidden()))
            {
                return Err(rule::VALUE_SHAPE.refuses(format!("unknown field {}", key.show())));
            }
            let fields = fields.iter().map(|Field { name, ty, .. }| match entries.get(name) {
                Some(json) => convert(spec, ty, json).key(name),
                None if ty.is_optional() => Ok(Value::Absent),
                None if *ty == Ty::Unit => Ok(Value::Unit),
                None => Err(rule::VALUE_SHAPE.refuses(format!("missing field {}", name.show()))),
            });
            fields.collect::<Result<_, _>>().map(Value::Record)
        }
        (Ty::List(_), _) => Err(rule::VALUE_SHAPE.refuses("expected an array")),
        (Ty::Map(_) | Ty::Record(_), _) => Err(rule::VALUE_SHAPE.refuses("expected an object")),
    }
}

/// A case is an object with one key, or if it holds nothing, just its name.
fn convert_case(spec: &Spec, def: &TypeDef, json: &Json) -> Result<Value, Fault> {
    let only = json.as_object().filter(|it| it.len() == 1).and_then(|it| it.iter().next());
    let (name, contents) = only.map_or((json.as_str(), &Json::Null), |(key, it)| (Some(key), it));
    let index = position(name, def.fields.iter().map(|it| it.name.as_str()))?;
    let Field { name, ty, .. } = &def.fields[index];
    Ok(Value::Case(index, convert(spec, ty, contents).key(name)?.into()))
}

fn position<'n>(
    name: Option<&str>,
    names: impl Iterator<Item = &'n str> + Clone,
) -> Result<usize, Fault> {
    names.clone().position(|it| Some(it) == name).ok_or_else(|| {
        let names: Vec<String> = names.map(Show::show).collect();
        rule::VALUE_SHAPE.refuses(format!("expected one of {}", names.join(", ")))
    })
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
                let fields =
                    self.spec[*id].fields.iter().zip(values).filter(|(it, _)| !it.is_hidden());
                fields
                    .map(|(field, value)| (field.name.as_str(), typed(&field.ty, value)))
                    .collect()
            }
            (Ty::Record(id), Value::Case(index, value)) => {
                let case = &self.spec[*id].fields[*index];
                vec![(&case.name, typed(&case.ty, value))]
            }
            _ => Vec::new(),
        }
    }
}

impl Serialize for Typed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.value {
            Value::Absent | Value::Unit | Value::Elided(_) => serializer.serialize_none(),
            Value::Float(bits, 32) => {
                wire::Float::serialize_as(&f32::from_bits(*bits as u32), serializer)
            }
            Value::Float(bits, _) => wire::Float::serialize_as(&f64::from_bits(*bits), serializer),
            Value::Case(_, value) if **value == Value::Unit => {
                self.parts()[0].0.serialize(serializer)
            }
            Value::Bool(value) => value.serialize(serializer),
            Value::Int(value) => wire::Int::serialize_as(value, serializer),
            Value::Number(value) => value.serialize(serializer),
            Value::Text(value) | Value::Variant(_, value) => value.serialize(serializer),
            Value::Bytes(value) => <wire::Hex>::serialize_as(value, serializer),
            Value::List(_) => {
                serializer.collect_seq(self.parts().into_iter().map(|(_, item)| item))
            }
            Value::Map(_) | Value::Record(_) | Value::Case(..) => {
                serializer.collect_map(self.parts())
            }
        }
    }
}

impl ToJson for Typed<'_> {
    fn to_json(&self, out: &mut json::Writer<'_>) {
        let parts = self.parts().into_iter();
        match self.value {
            Value::Bool(value) => value.to_json(out),
            Value::Int(_) => self.value.uint().to_json(out),
            Value::Number(value) => value.to_json(out),
            Value::Text(value) => value.to_json(out),
            Value::List(_) => parts.map(|(_, item)| item).collect::<Vec<_>>().to_json(out),
            Value::Map(_) | Value::Record(_) => {
                let sorted: BTreeMap<&str, Self> = parts.collect();
                out.object(sorted.iter().map(|(key, value)| (*key, value as &dyn ToJson)));
            }
            _ => out.literal("null"),
        }
    }
}
