//! Named types: their parameters, their fields, and what follows from them.

use std::collections::BTreeMap;

use segspec_runtime::json::Escape;

use super::mapping::Mapping;
use super::rule_kinds::Rules;
use super::scope::Scope;
use super::shapes::{SHAPE_KEYS, Shaped};
use super::{Bulk, Checker, State};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Field, JsonText, Medium, Param, Shape, Ty, TypeDef, TypeId, Var};
use crate::names;
use crate::syntax::expr::KEYWORDS;
use crate::syntax::yaml::{Kind, Node, Word};

/// The longest chain of types inside each other.
const DEEPEST_NESTING: usize = 32;
/// The most fields in a type and all the types inside it, each counted as often as it is used.
const MOST_NESTED_FIELDS: usize = 10_000;
/// The most fields or parameters in one type.
const MOST_MEMBERS: usize = 500;

/// The keys that introduce a record, and what its fields are stored as.
const RECORDS: [(&str, Medium); 3] =
    [("fields", Medium::Bytes), ("object", Medium::Json), ("files", Medium::Files)];
const TYPE_KEYS: [&str; 8] =
    ["doc", "params", "rules", "fields", "object", "files", "json", "other-keys"];
const FIELD_KEYS: [&str; 3] = ["doc", "rules", "may-be-omitted"];

/// A type's fields, with the rules on the whole that were written beside them.
struct Body {
    fields: Vec<Option<Field>>,
    medium: Medium,
    rules: Rules,
}

impl<'y> Checker<'y> {
    /// Checks the type `id`, which is used at `span`, unless that has been done.
    pub(super) fn ensure_checked(&mut self, id: TypeId, span: &Span) -> Option<()> {
        let declaration = &mut self.declarations[id.0];
        let (name, body) = (declaration.name, declaration.body);
        let too_deep = format!("types nest at most {DEEPEST_NESTING} deep");
        match declaration.state {
            State::Checked(..) => return Some(()),
            State::Broken => return None,
            State::Open => return self.fail(span, format!("`{}` contains itself", name.text)),
            State::Unchecked if self.open_types.len() > DEEPEST_NESTING => {
                return self.fail(span, too_deep);
            }
            State::Unchecked => declaration.state = State::Open,
        }
        self.open_types.push(id);
        let def = self.type_def(id, name, body);
        self.open_types.pop();
        self.declarations[id.0].state = State::Broken;
        let def = def?;
        let mut bulk = Bulk { depth: 1, fields: def.fields.len() };
        for used in def.fields.iter().filter_map(|field| field.shape.used()) {
            if let State::Checked(_, inner) = &self.declarations[used.ty.0].state {
                bulk = Bulk {
                    depth: bulk.depth.max(inner.depth + 1),
                    fields: bulk.fields + inner.fields,
                };
            }
        }
        if bulk.depth > DEEPEST_NESTING {
            return self.fail(&name.span, too_deep);
        }
        if bulk.fields > MOST_NESTED_FIELDS {
            let message = format!(
                "a type has at most {MOST_NESTED_FIELDS} fields, counting those of the types in it"
            );
            return self.fail(&name.span, message);
        }
        self.declarations[id.0].state = State::Checked(Box::new(def), bulk);
        Some(())
    }

    fn type_def(&mut self, id: TypeId, name: &Word, node: &'y Node) -> Option<TypeDef> {
        let mut scope = Scope::default();
        if let Kind::Text(_) = node.kind {
            let shaped = self.shape(node, &scope)?;
            let body = self.alias_body(shaped, &node.span, Rules::default())?;
            return self.assemble(id, name, Vec::new(), None, body, true);
        }
        let mapping = self.mapping(node, "a type", &[&TYPE_KEYS[..], &SHAPE_KEYS].concat())?;
        let doc = self.doc(&mapping);
        let params = mapping.get("params").map(|node| self.params(node, &mut scope));
        let json = mapping.get("json").map(|node| self.json_text(node));
        let record = RECORDS.into_iter().find(|(key, _)| mapping.first_of(&[key]).is_some());
        let body = match record {
            Some((key, medium)) => self.record_body(&mapping, key, medium, scope)?,
            None => {
                let (shaped, rules) = self.shape_and_rules(&mapping, "value", &mut scope, 0);
                self.alias_body(shaped?, &mapping.span, rules)?
            }
        };
        let other_keys = record.filter(|(key, _)| *key == "object").and(mapping.get("other-keys"));
        let choices = [("ignored", true), ("refused", false)];
        let ignores_other_keys = other_keys.and_then(|node| self.choice(node, &choices));
        self.finish(&mapping);
        let json = json.map_or(Some(None), |json| json.map(Some))?;
        let def = self.assemble(
            id,
            name,
            params.unwrap_or(Some(Vec::new()))?,
            json,
            body,
            record.is_none(),
        )?;
        Some(TypeDef { doc, ignores_other_keys: ignores_other_keys == Some(true), ..def })
    }

    fn alias_body(&mut self, shaped: Shaped, span: &Span, rules: Rules) -> Option<Body> {
        if shaped.medium == Medium::Files {
            let error = Diagnostic::new(span, "files belong in a record");
            return self.report(error.help("list them under `files:`"));
        }
        if let Shape::Slice(_) = shaped.shape {
            let error = Diagnostic::new(span, "a slice belongs in a record");
            return self.report(error.help("list it under `fields:`"));
        }
        let (medium, field) = (shaped.medium, shaped.into_field("value"));
        Some(Body { fields: vec![Some(field)], medium, rules })
    }

    fn record_body(
        &mut self,
        mapping: &Mapping<'y>,
        key: &str,
        medium: Medium,
        mut scope: Scope,
    ) -> Option<Body> {
        let declared = self.field_declarations(mapping.get(key)?, medium, &scope)?;
        scope.fields_are_files = medium == Medium::Files;
        scope.later_fields = declared.iter().map(|(name, _)| name.text.clone()).collect();
        let mut body = Body { fields: Vec::new(), medium, rules: Rules::default() };
        for (name, node) in declared {
            let field = self.field(name, node, &mut scope, &mut body);
            self.check_neighbours(name, field.as_ref(), &body.fields);
            body.fields.push(field);
        }
        if let Some(rules) = mapping.get("rules") {
            scope.reads_files = scope.fields_are_files;
            let clauses = self.clauses(rules);
            self.whole_rules(&clauses, &scope, &mut body.rules);
            self.refuse_item_rules(&clauses);
        }
        Some(body)
    }

    fn field_declarations(
        &mut self,
        node: &'y Node,
        medium: Medium,
        params: &Scope,
    ) -> Option<Vec<(&'y Word, &'y Node)>> {
        let items = match &node.kind {
            Kind::List(items) if (1..=MOST_MEMBERS).contains(&items.len()) => items,
            Kind::List(_) => {
                return self.fail(&node.span, format!("a record has 1 to {MOST_MEMBERS} fields"));
            }
            _ => return self.wrong_kind(node, "a list of fields, each as `- name: type`"),
        };
        let mut taken = params.names().map(|name| (names::identifier(name), name)).collect();
        let declarations = items.iter().map(|item| match &item.kind {
            Kind::Map(entries) if entries.len() == 1 => {
                let (name, node) = &entries[0];
                self.claim_name(name, medium == Medium::Json, &mut taken);
                Some((name, node))
            }
            Kind::Map(entries) if entries.len() > 1 => {
                let error = Diagnostic::new(&entries[1].0.span, "a field is one name and its type");
                self.report(error.help(format!("indent this under `{}`", entries[0].0.text)))
            }
            _ => self.wrong_kind(item, "a field, as `name: type`"),
        });
        declarations.collect::<Vec<_>>().into_iter().collect()
    }

    /// Reports a name that is malformed, or that code could not tell from one that is `taken`.
    fn claim_name<'n>(
        &mut self,
        name: &'n Word,
        is_key: bool,
        taken: &mut BTreeMap<String, &'n str>,
    ) {
        let text = name.text.as_str();
        let problem = match taken.insert(names::identifier(text), text) {
            Some(twin) if twin == text => format!("`{text}` is declared twice"),
            Some(twin) => format!("`{text}` and `{twin}` would have the same name in code"),
            None if is_key && !text.contains(char::is_control) => return,
            None if KEYWORDS.contains(&text) => format!("`{text}` is a word of expressions"),
            None if !names::is_variable(text) => {
                "a name is letters, digits and `_`, and starts with a letter".to_owned()
            }
            None => return,
        };
        self.errors.push(Diagnostic::new(&name.span, problem));
    }

    fn field(
        &mut self,
        name: &Word,
        node: &'y Node,
        scope: &mut Scope,
        body: &mut Body,
    ) -> Option<Field> {
        let index = body.fields.len();
        let Kind::Map(_) = node.kind else {
            let shaped = self.shape(node, scope);
            scope.bind(&name.text, Var::Field(index), shaped.as_ref().map(|it| it.ty.clone()));
            return Some(self.in_medium(shaped?, body.medium, &node.span)?.into_field(&name.text));
        };
        let mapping = self.mapping(node, "a field", &[&FIELD_KEYS[..], &SHAPE_KEYS].concat())?;
        let doc = self.doc(&mapping);
        let (shaped, rules) = self.shape_and_rules(&mapping, &name.text, scope, index);
        body.rules.append(rules);
        let shaped = self.in_medium(shaped?, body.medium, &mapping.span)?;
        let omitted = mapping.get("may-be-omitted");
        let may_be_omitted =
            omitted.and_then(|node| self.choice(node, &[("true", true), ("false", false)]));
        if let (Some(node), false) = (omitted, matches!(shaped.shape, Shape::Nullable(_))) {
            let error = Diagnostic::new(&node.span, "an omitted key counts as null");
            return self.report(error.help("let the type be null, as in `uint?`"));
        }
        self.finish(&mapping);
        Some(Field {
            doc,
            may_be_omitted: may_be_omitted == Some(true),
            ..shaped.into_field(&name.text)
        })
    }

    /// Reports a field that cannot stand after the `earlier` ones.
    fn check_neighbours(&mut self, name: &Word, field: Option<&Field>, earlier: &[Option<Field>]) {
        if let Some(Some(previous)) = earlier.last()
            && self.takes_rest(&previous.shape)
        {
            let message = format!("nothing can follow `{}`, which reads to the end", previous.name);
            self.errors.push(Diagnostic::new(&name.span, message));
        }
        let files_of = |field: &Field| match &field.shape {
            Shape::File(file) => {
                [&file.name.text].into_iter().chain(&file.pools).cloned().collect()
            }
            _ => Vec::new(),
        };
        let mut used: Vec<String> = earlier.iter().flatten().flat_map(files_of).collect();
        for file in field.map(files_of).unwrap_or_default() {
            if used.contains(&file) {
                self.errors
                    .push(Diagnostic::new(&name.span, format!("`{file}` is described twice")));
            }
            used.push(file);
        }
    }

    fn params(&mut self, node: &'y Node, scope: &mut Scope) -> Option<Vec<Param>> {
        let declared: Vec<(Word, Option<&Node>)> = match &node.kind {
            Kind::List(names) => {
                names.iter().filter_map(|name| Some((self.word(name, "a name")?, None))).collect()
            }
            _ => {
                let entries = self.entries(node, "parameters")?;
                entries.iter().map(|(name, node)| (name.clone(), Some(node))).collect()
            }
        };
        if declared.len() > MOST_MEMBERS {
            return self.fail(&node.span, format!("a type has at most {MOST_MEMBERS} parameters"));
        }
        let mut taken = BTreeMap::new();
        let params = declared.iter().enumerate().map(|(index, (name, node))| {
            self.claim_name(name, false, &mut taken);
            let typed = node.map_or(Some((Ty::Uint, String::new())), |node| self.param_type(node));
            scope.bind(&name.text, Var::Param(index), typed.as_ref().map(|(ty, _)| ty.clone()));
            typed.map(|(ty, doc)| Param { name: name.text.clone(), doc, ty })
        });
        params.collect::<Vec<_>>().into_iter().collect()
    }

    fn param_type(&mut self, node: &'y Node) -> Option<(Ty, String)> {
        let (node, doc) = if let Kind::Map(_) = node.kind {
            let mapping = self.mapping(node, "a parameter", &["type", "doc"])?;
            (self.required(&mapping, "type")?, self.doc(&mapping))
        } else {
            (node, String::new())
        };
        let word = self.word(node, "a type")?;
        let name = word.part(self.source, 0..word.text.trim_end_matches('?').len());
        let ty = match name.text.as_str() {
            "uint" => Ty::Uint,
            "bool" => Ty::Bool,
            "string" => Ty::Text,
            _ => {
                let id = self.type_named(&name, &["uint", "bool", "string"])?;
                if !self.is_json_object(&self.def(id).ty) {
                    return self.fail(
                        &name.span,
                        "a parameter is a `uint`, `bool`, `string`, or a JSON object or map",
                    );
                }
                self.def(id).ty.clone()
            }
        };
        Some((if name.text == word.text { ty } else { Ty::Optional(ty.into()) }, doc))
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

    fn assemble(
        &mut self,
        id: TypeId,
        name: &Word,
        params: Vec<Param>,
        json: Option<JsonText>,
        Body { fields, medium, rules }: Body,
        is_alias: bool,
    ) -> Option<TypeDef> {
        let fields: Vec<Field> = fields.into_iter().collect::<Option<_>>()?;
        let has_parts = !is_alias || matches!(fields[0].shape, Shape::List(_));
        if json.is_some() && (medium != Medium::Json || !has_parts) {
            return self.fail(&name.span, "`json` goes with `object`, `map` or `array`");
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
            name: name.text.clone(),
            doc: String::new(),
            params,
            medium: if json.is_some() { Medium::Bytes } else { medium },
            is_alias,
            ignores_other_keys: false,
            pools,
            has_notes: shapes().any(|shape| self.has_notes(shape))
                || medium != Medium::Files && rules.checks.iter().any(|check| self.is_note(check)),
            takes_rest: json.as_ref().is_some_and(|json| json.length.is_none())
                || shapes().any(|shape| self.takes_rest(shape)),
            ty: if is_alias { fields[0].ty.clone() } else { Ty::Record(id) },
            json,
            checks: rules.checks,
            checked_by_code: rules.by_code,
            fields,
        };
        if def.holds_json() && def.all_checks().any(|check| self.is_note(check)) {
            return self.fail(&name.span, "inside JSON, a note must be `checked-by: code`");
        }
        if def.medium == Medium::Json && def.checks.iter().any(|check| check.target().is_some()) {
            let error = Diagnostic::new(&name.span, "a JSON value cannot compute its own fields");
            return self.report(error.help("move the rule to the type that has `json:`"));
        }
        Some(def)
    }
}
