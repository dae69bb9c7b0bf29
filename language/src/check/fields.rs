//! The fields of a record.

use std::collections::BTreeMap;

use super::Checker;
use super::mapping::Mapping;
use super::rule_kinds::Rules;
use super::scope::Scope;
use super::shapes::SHAPE_KEYS;
use crate::diagnostic::Diagnostic;
use crate::model::{Field, Medium, Shape, Var};
use crate::names;
use crate::syntax::expr::KEYWORDS;
use crate::syntax::yaml::{Kind, Node, Word};

/// The most fields or parameters in one type.
pub(super) const MOST_MEMBERS: usize = 500;

const FIELD_KEYS: [&str; 3] = ["doc", "rules", "may-be-omitted"];

/// A type's fields, with the rules on the whole that were written beside them.
pub(super) struct Body {
    /// One that has a mistake has only its name.
    pub fields: Vec<Result<Field, String>>,
    pub medium: Medium,
    pub rules: Rules,
}

/// Checks one field of a `Body`, and adds it to the scope.
pub(super) type FieldChecker<'f, 'y> =
    &'f dyn Fn(&mut Checker<'y>, &Word, &'y Node, &mut Scope, &mut Body) -> Option<Field>;

impl<'y> Checker<'y> {
    /// The fields under `key`, and the rules beside them.
    pub(super) fn record_body(
        &mut self,
        mapping: &Mapping<'y>,
        (key, medium): (&str, Medium),
        mut scope: Scope,
        field: FieldChecker<'_, 'y>,
    ) -> Option<Body> {
        let declared = self.field_declarations(mapping.get(key)?, medium, &scope)?;
        (scope.fields_are_files, scope.fields_are_stored) =
            (medium == Medium::Files, key == "fields");
        scope.later_fields = declared.iter().map(|(name, _)| name.text.clone()).collect();
        let mut body = Body { fields: Vec::new(), medium, rules: Rules::default() };
        for (name, node) in declared {
            let field = field(self, name, node, &mut scope, &mut body);
            self.check_files(name, field.as_ref(), &body);
            body.fields.push(field.ok_or_else(|| name.text.clone()));
        }
        if let Some(rules) = mapping.get("rules") {
            scope.reads_files = scope.fields_are_files;
            let clauses = self.clauses(rules);
            self.whole_rules(&clauses, &scope, &mut body.rules);
            self.refuse_item_rules(&clauses);
        }
        Some(body)
    }

    pub(super) fn field_declarations(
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
        let declared: Vec<_> =
            declarations.collect::<Vec<_>>().into_iter().collect::<Option<_>>()?;
        let spans = declared.iter().map(|(name, _)| name.span.clone()).collect();
        self.declarations[self.open_types.last()?.0].field_spans = spans;
        Some(declared)
    }

    /// Reports a name that is malformed, or that code could not tell from one that is `taken`.
    pub(super) fn claim_name<'n>(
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

    pub(super) fn field(
        &mut self,
        name: &Word,
        node: &'y Node,
        scope: &mut Scope,
        body: &mut Body,
    ) -> Option<Field> {
        let index = body.fields.len();
        let Kind::Map(_) = node.kind else {
            let shaped = self.shape(node, scope).and_then(|it| self.provided(it, &node.span));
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

    /// Reports a file that an `earlier` field has described.
    fn check_files(&mut self, name: &Word, field: Option<&Field>, earlier: &Body) {
        let files_of = |field: &Field| match &field.shape {
            Shape::File(file) => {
                [&file.name.text].into_iter().chain(&file.pools).cloned().collect()
            }
            _ => Vec::new(),
        };
        let mut used: Vec<String> = earlier.fields.iter().flatten().flat_map(files_of).collect();
        for file in field.map(files_of).unwrap_or_default() {
            if used.contains(&file) {
                self.errors
                    .push(Diagnostic::new(&name.span, format!("`{file}` is described twice")));
            }
            used.push(file);
        }
    }
}
