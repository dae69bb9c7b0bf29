//! A type that can be tested by itself, and its values.

use segspec_language::interpret::{Reader, Reading, Typed, Value, Writer};
use segspec_language::model::{Spec, Ty, TypeDef, TypeId};
use segspec_runtime::{Data, Error};
use serde_json::value::RawValue;
use serde_json::{Map, Value as Json};

/// A type that can be read and written with no other around it.
#[derive(Clone, Copy, Debug)]
pub struct Subject<'s> {
    /// Its spec.
    pub spec: &'s Spec,
    /// The type.
    pub ty: TypeId,
}

/// A value of a [`Subject`], and what the subject is told from outside.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    /// A value for each parameter. Tests leave the optional ones absent.
    pub params: Vec<Value>,
    /// The value.
    pub value: Value,
}

impl<'s> Subject<'s> {
    /// All subjects of `spec`.
    pub fn all(spec: &'s Spec) -> impl Iterator<Item = Self> {
        spec.type_ids().filter(|&ty| spec[ty].stands_alone()).map(move |ty| Self { spec, ty })
    }

    /// The subject called `name`, as in the spec or in kebab case.
    pub fn named(spec: &'s Spec, name: &str) -> Option<Self> {
        spec.type_named(name).filter(|&ty| spec[ty].stands_alone()).map(|ty| Self { spec, ty })
    }

    /// Its definition.
    pub fn def(&self) -> &'s TypeDef {
        &self.spec[self.ty]
    }

    /// Its name in vectors.
    pub fn name(&self) -> String {
        self.def().subject()
    }

    /// What the interpreter makes of `data`.
    pub fn read(&self, params: &[Value], data: &Data) -> Reading {
        Reader::new(self.spec).read(self.ty, params, data)
    }

    /// The bytes of `case`, whatever rules it breaks.
    pub fn write(&self, case: &Case) -> Option<Data> {
        Writer::new(self.spec).write_unchecked(self.ty, &case.params, &case.value).ok()
    }

    /// `case` with its computed fields filled in, and its bytes, unless it breaks a rule.
    pub fn completed(&self, case: &Case) -> Option<(Case, Data)> {
        let data = self.write(case)?;
        let Reading { value, report, .. } = self.read(&case.params, &data);
        report.findings.is_empty().then(|| (Case { params: case.params.clone(), value }, data))
    }

    /// The types that lie in it, and its own.
    pub(crate) fn types(&self) -> impl Iterator<Item = &'s TypeDef> {
        self.spec.types_in(self.ty).into_iter().map(|id| &self.spec[id])
    }

    /// `value` as vectors spell it.
    pub fn value_json(&self, value: &Value) -> Box<RawValue> {
        let typed = Typed { spec: self.spec, ty: &self.def().ty, value };
        serde_json::value::to_raw_value(&typed).expect("a value is always JSON")
    }

    /// The inverse of [`Subject::value_json`].
    pub fn value_from_json(&self, json: &Json) -> Result<Value, Error> {
        Value::from_json(self.spec, &self.def().ty, json)
    }

    /// The parameters that are present, by name.
    pub fn params_json(&self, params: &[Value]) -> Map<String, Json> {
        let present =
            self.def().params.iter().zip(params).filter(|(_, value)| **value != Value::Absent);
        let json = |ty, value| {
            serde_json::to_value(Typed { spec: self.spec, ty, value }).unwrap_or_default()
        };
        present.map(|(param, value)| (param.name.clone(), json(&param.ty, value))).collect()
    }

    /// The inverse of [`Subject::params_json`].
    pub fn params_from_json(&self, json: &Map<String, Json>) -> Result<Vec<Value>, Error> {
        let params = self.def().params.iter().map(|param| match json.get(&param.name) {
            Some(json) => Value::from_json(self.spec, &param.ty, json),
            None => Ok(Value::Absent),
        });
        params.collect()
    }

    /// The plainest case there is. It may break rules.
    pub(crate) fn blank(&self) -> Case {
        let params = self.def().params.iter().map(|param| blank(self.spec, &param.ty));
        Case { params: params.collect(), value: blank(self.spec, &self.def().ty) }
    }
}

/// The plainest value of type `ty`.
pub(crate) fn blank(spec: &Spec, ty: &Ty) -> Value {
    match ty {
        Ty::Int(_) => Value::Int(0),
        Ty::Float(bits) => Value::Float(0, *bits),
        Ty::Enum(id) => Value::variant(spec, *id, 0),
        Ty::Unit => Value::Unit,
        Ty::Record(id) if spec[*id].switch.is_some() => {
            blank_case(spec, &spec[*id], spec.plainest_case(&spec[*id]))
        }
        Ty::Bool => Value::Bool(false),
        Ty::Text => Value::Text("a".to_owned()),
        Ty::Bytes => Value::Bytes(Vec::new()),
        Ty::Number => Value::Number("1.0".parse().unwrap_or_default()),
        Ty::List(_) => Value::List(Vec::new()),
        Ty::Map(_) => Value::Map([].into()),
        Ty::Record(id) => {
            Value::Record(spec[*id].fields.iter().map(|field| blank(spec, &field.ty)).collect())
        }
        Ty::Optional(_) => Value::Absent,
    }
}

/// The plainest value of the case at `index` of the switch `def`.
pub(crate) fn blank_case(spec: &Spec, def: &TypeDef, index: usize) -> Value {
    Value::Case(index, blank(spec, &def.fields[index].ty).into())
}
