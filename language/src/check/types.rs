//! Named types: what kind each is, and its parts put together.

use segspec_runtime::json::Escape;

use super::Checker;
use super::fields::Body;
use super::mapping::Mapping;
use super::rule_kinds::Rules;
use super::scope::Scope;
use super::shapes::{SHAPE_KEYS, Shaped};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{
    Field, Int, JsonText, Medium, Param, Shape, Switch, Traits, Ty, TypeDef, TypeId,
};
use crate::names;
use crate::syntax::yaml::{Kind, Node, Word};

/// The keys that say what kind of type it is. With none of them, it only names a shape.
pub(super) const KINDS: [&str; 6] = ["fields", "object", "files", "bits", "switch", "enum"];

pub(super) const TYPE_KEYS: [&str; 9] =
    ["doc", "params", "rules", "json", "other-keys", "in", "cases", "values", "max-depth"];

/// All that a type has beside its fields.
#[derive(Default)]
pub(super) struct Head {
    pub doc: String,
    pub params: Vec<Param>,
    pub json: Option<JsonText>,
    pub word: Option<Int>,
    pub switch: Option<Switch>,
    pub max_depth: Option<u32>,
    pub is_alias: bool,
    pub ignores_other_keys: bool,
}

impl<'y> Checker<'y> {
    pub(super) fn type_def(&mut self, id: TypeId, name: &Word, node: &'y Node) -> Option<TypeDef> {
        let mut scope = Scope::default();
        if let Kind::Text(_) = node.kind {
            let shaped = self.shape(node, &scope).and_then(|it| self.provided(it, &node.span))?;
            let body = self.alias_body(shaped, &node.span, Rules::default())?;
            return self.assemble(id, name, Head { is_alias: true, ..Head::default() }, body);
        }
        let mapping =
            self.mapping(node, "a type", &[&TYPE_KEYS[..], &KINDS, &SHAPE_KEYS].concat())?;
        let (kind, mut head) = (mapping.first_of(&KINDS), Head::default());
        head.doc = self.doc(&mapping);
        head.is_alias = matches!(kind, None | Some("enum"));
        let key_for = |key, applies: bool| applies.then(|| mapping.get(key)).flatten();
        let params = key_for("params", kind != Some("enum")).map(|it| self.params(it, &mut scope));
        let json = mapping.get("json").map(|node| self.json_text(node));
        let may_recur = matches!(kind, Some("fields" | "switch"));
        if let Some((key, node)) = mapping.entry("max-depth") {
            if !may_recur {
                return self.fail(&key.span, "`max-depth` goes with `fields` or `switch`");
            }
            head.max_depth = Some(self.max_depth(node)?);
        }
        let choices = [("ignored", true), ("refused", false)];
        let other_keys = key_for("other-keys", kind == Some("object"));
        head.ignores_other_keys = other_keys.and_then(|it| self.choice(it, &choices)) == Some(true);

        let body = self.body(id, &mapping, kind, scope, &mut head)?;
        self.finish(&mapping);
        head.json = json.map_or(Some(None), |json| json.map(Some))?;
        head.params = params.unwrap_or(Some(Vec::new()))?;
        self.assemble(id, name, head, body)
    }

    fn body(
        &mut self,
        id: TypeId,
        mapping: &Mapping<'y>,
        kind: Option<&str>,
        mut scope: Scope,
        head: &mut Head,
    ) -> Option<Body> {
        let record = |checker: &mut Self, key, medium, scope| {
            checker.record_body(mapping, (key, medium), scope, &Self::field)
        };
        match kind {
            Some(key @ "fields") => record(self, key, Medium::Bytes, scope),
            Some(key @ "object") => record(self, key, Medium::Json, scope),
            Some(key @ "files") => record(self, key, Medium::Files, scope),
            Some("bits") => self.bits_body(mapping, scope, head),
            Some("switch") => self.switch_body(mapping, &scope, head),
            Some(_) => {
                let shaped = self.enum_shape(id, mapping)?;
                self.alias_body(shaped, &mapping.span, Rules::default())
            }
            None => {
                let (shaped, rules) = self.shape_and_rules(mapping, "value", &mut scope, 0);
                self.alias_body(shaped?, &mapping.span, rules)
            }
        }
    }

    fn alias_body(&mut self, shaped: Shaped, span: &Span, rules: Rules) -> Option<Body> {
        if shaped.medium == Medium::Files {
            let error = Diagnostic::new(span, "files belong in a record");
            return self.report(error.help("list them under `files:`"));
        }
        let shaped = self.outside_a_record(shaped, span)?;
        let (medium, field) = (shaped.medium, shaped.into_field("value"));
        Some(Body { fields: vec![Ok(field)], medium, rules })
    }

    fn json_text(&mut self, node: &'y Node) -> Option<JsonText> {
        let mapping = self.mapping(node, "`json`", &["length", "escape"])?;
        let length = mapping.get("length").map(|node| self.prefix(node));
        let escape = self.required(&mapping, "escape")?;
        let escape =
            self.choice(escape, &[("minimal", Escape::Minimal), ("ascii", Escape::Ascii)])?;
        let length = length.map_or(Some(None), |length| length.map(Some))?;
        Some(JsonText { length, escape, well_formed: None, canonical: None })
    }

    fn assemble(&mut self, id: TypeId, name: &Word, head: Head, body: Body) -> Option<TypeDef> {
        let Head { doc, params, json, word, switch, max_depth, is_alias, ignores_other_keys } =
            head;
        let Body { fields, medium, rules } = body;
        let is_whole = fields.iter().all(Result::is_ok);
        let unknown = |name: String| Shaped::nothing().into_field(&name);
        let fields: Vec<Field> = fields.into_iter().map(|it| it.unwrap_or_else(unknown)).collect();
        let has_parts = !is_alias || matches!(fields[0].shape, Shape::List(_));
        if json.is_some() && (medium != Medium::Json || !has_parts) {
            return self.fail(&name.span, "`json` goes with `object`, `map` or `array`");
        }
        if let Some(file) = self.repeated_file(&fields) {
            return self
                .fail(&name.span, format!("two fields of this folder are the file `{file}`"));
        }
        if is_alias && params.iter().any(|param| names::identifier(&param.name) == "value") {
            return self.fail(&name.span, "`value` names this type's own value, not a parameter");
        }
        let json = self.name_json_rules(json, medium, &rules);
        let shapes = || fields.iter().map(|field| &field.shape).filter(|_| medium == Medium::Bytes);
        let mut pools: Vec<String> = shapes().flat_map(|shape| self.pools(shape)).collect();
        pools.sort();
        pools.dedup();
        let def = TypeDef {
            id,
            name: name.text.clone(),
            medium: if json.is_some() { Medium::Bytes } else { medium },
            has_notes: shapes().any(|shape| self.has_notes(shape))
                || medium != Medium::Files && rules.checks.iter().any(|check| self.is_note(check)),
            ty: if is_alias { fields[0].ty.clone() } else { Ty::Record(id) },
            checks: rules.checks,
            checked_by_code: rules.by_code,
            fills: Vec::new(),
            traits: Traits::endless(),
            nests: false,
            doc,
            params,
            is_alias,
            ignores_other_keys,
            pools,
            json,
            word,
            switch,
            max_depth,
            fields,
        };
        if max_depth.is_some() {
            self.next_sketches.insert(id, def.clone());
        }
        if def.holds_json() && def.all_checks().any(|check| self.is_note(check)) {
            return self.fail(&name.span, "inside JSON, a note must be `checked-by: code`");
        }
        if def.medium == Medium::Json && def.checks.iter().any(|check| check.target().is_some()) {
            let error = Diagnostic::new(&name.span, "a JSON value cannot compute its own fields");
            return self.report(error.help("move the rule to the type that has `json:`"));
        }
        is_whole.then_some(def)
    }
}
