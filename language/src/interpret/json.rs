//! Reads the types that are made of JSON.

use segspec_runtime::json::Raw;
use segspec_runtime::{Fault, read, rule};

use super::checks::Places;
use super::{Reader, Scope, Typed, Value};
use crate::model::{JsonScalar, JsonText, List, Shape, TypeDef};

impl<'s> Reader<'s> {
    pub(super) fn json_text(
        &mut self,
        def: &'s TypeDef,
        text: &JsonText,
        params: &[Value],
        bytes: &[u8],
    ) -> Result<Value, Fault> {
        let spec = self.spec;
        let text = spec.json_text(text);
        if read::utf8(bytes).is_err() && self.overlooks(&rule::UTF8) {
            let lossy = String::from_utf8_lossy(bytes);
            return text
                .read_any_spelling(lossy.as_bytes(), |raw| self.json_named(def, params, raw));
        }
        let value = text.read_any_spelling(bytes, |raw| self.json_named(def, params, raw))?;
        match text.check_spelling(bytes, &Typed { spec, ty: &def.ty, value: &value }) {
            Err(fault) if !self.overlooks(fault.rule()) => Err(fault),
            _ => Ok(value),
        }
    }

    fn json_named(
        &mut self,
        def: &'s TypeDef,
        params: &[Value],
        raw: Raw<'_>,
    ) -> Result<Value, Fault> {
        let mut object = if def.is_alias { None } else { Some(raw.object()?) };
        let (mut fields, mut starts) = (Vec::new(), Vec::new());
        for (index, field) in def.fields.iter().enumerate() {
            let scope = Scope::new(self.spec, params, &fields);
            let mut read = |raw| self.json_shape(&field.shape, &scope, raw);
            let (start, value) = match &mut object {
                Some(object) if field.may_be_omitted => object.take_or_null(&field.name, read)?,
                Some(object) => object.take(&field.name, read)?,
                None => (raw.at(), read(raw)?),
            };
            fields.push(value);
            starts.push(start);
            let places = Places { start: raw.at(), fields: &starts, owner: Some(def) };
            self.check_fields(def, index, &Scope::new(self.spec, params, &fields), places)?;
        }
        match object {
            Some(_) if def.ignores_other_keys => Ok(Value::Record(fields)),
            Some(object) => object.no_other_keys().map(|()| Value::Record(fields)),
            None => Ok(fields.remove(0)),
        }
    }

    fn json_shape(
        &mut self,
        shape: &'s Shape,
        scope: &Scope<'_>,
        raw: Raw<'_>,
    ) -> Result<Value, Fault> {
        match shape {
            Shape::Json(JsonScalar::Uint) => raw.uint().map(Value::from),
            Shape::Json(JsonScalar::Bool) => raw.bool().map(Value::Bool),
            Shape::Json(JsonScalar::String) => raw.string().map(Value::Text),
            Shape::Json(JsonScalar::Number) => raw.number().map(Value::Number),
            Shape::Nullable(inner) => raw
                .nullable(|raw| self.json_shape(inner, scope, raw))
                .map(Option::unwrap_or_default),
            Shape::Named(used) => self.json_named(&self.spec[used.ty], &scope.arguments(used), raw),
            Shape::List(list) => self.json_list(list, scope, raw),
            _ => unreachable!("the checker allows only JSON in JSON"),
        }
    }

    fn json_list(
        &mut self,
        list: &'s List,
        scope: &Scope<'_>,
        raw: Raw<'_>,
    ) -> Result<Value, Fault> {
        let mut checks = self.item_checks(&list.checks, scope, &[]);
        let mut item = |key: Option<Value>, raw: Raw<'_>| {
            let item = self.json_shape(&list.item, scope, raw)?;
            let places =
                Places { start: raw.at(), fields: &[], owner: self.spec.item_record(list) };
            let scope = Scope { key: key.as_ref(), ..scope.at_item(&item) };
            self.check_item(&mut checks, None, &scope, places).map(|()| item)
        };
        if list.is_map() {
            raw.map(|key, raw| item(Some(Value::Text(key.to_owned())), raw)).map(Value::Map)
        } else {
            raw.array(|raw| item(None, raw)).map(Value::List)
        }
    }
}
