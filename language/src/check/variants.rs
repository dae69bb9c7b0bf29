//! Enums and switches.

use std::collections::BTreeMap;

use super::Checker;
use super::fields::{Body, MOST_MEMBERS};
use super::mapping::Mapping;
use super::rule_kinds::Rules;
use super::scope::Scope;
use super::shapes::{HEADS, SHAPE_KEYS, Shaped};
use super::types::Head;
use crate::diagnostic::Diagnostic;
use crate::interpret::Value;
use crate::model::{
    Amount, Enum, ExprKind, Field, Int, Medium, Shape, Switch, Ty, TypeId, Variant,
};
use crate::names;
use crate::syntax::yaml::{Kind, Node, Word};

impl<'y> Checker<'y> {
    pub(super) fn integer(&mut self, node: &Node) -> Option<i128> {
        match self.expr(node, &Scope::default())?.kind {
            ExprKind::Int(value) => Some(value),
            _ => self.fail(&node.span, "expected an integer"),
        }
    }

    /// A value of type `ty`, as YAML spells it.
    pub(super) fn literal(&mut self, node: &Node, ty: &Ty) -> Option<Value> {
        let word = self.word(node, "a value")?;
        let value = match ty {
            Ty::Int(width) => {
                Some(self.integer(node)?).filter(|&it| width.holds(it)).map(Value::Int)
            }
            Ty::Bool => word.text.parse().ok().map(Value::Bool),
            Ty::Text => Some(Value::Text(word.text)),
            Ty::Bytes => Some(Value::Bytes(self.hex(node)?)),
            Ty::Enum(id) => Some(Value::Variant(self.variant(*id, &word)?, word.text)),
            _ => None,
        };
        value.or_else(|| match ty.width() {
            Some(it) => self.fail(
                &node.span,
                format!("expected an integer from {} to {}", it.least(), it.largest()),
            ),
            None => self.fail(&node.span, format!("expected {}", self.describe(ty))),
        })
    }

    /// The place of `name` among the values of the enum `id`.
    pub(super) fn variant(&mut self, id: TypeId, name: &Word) -> Option<usize> {
        let def = self.def(id);
        let known =
            || def.as_enum().into_iter().flat_map(|it| &it.variants).map(|it| it.name.as_str());
        let (found, message) = (
            known().position(|it| it == name.text),
            format!("`{}` has no value `{}`", def.name, name.text),
        );
        let error = Diagnostic::new(&name.span, message).suggest(&name.text, known());
        found.or_else(|| self.report(error))
    }

    /// Reports the `names` that Rust could not tell apart as variants.
    fn claim_variants<'n>(&mut self, names: impl Iterator<Item = &'n Word>) {
        let mut taken = BTreeMap::new();
        for Word { text, span } in names {
            let problem = match taken.insert(names::variant(text), text) {
                _ if !names::is_variable(text) => {
                    "a name is letters, digits and `_`, and starts with a letter".to_owned()
                }
                Some(twin) if twin == text => format!("`{text}` is declared twice"),
                Some(twin) => format!("`{text}` and `{twin}` would have the same name in code"),
                None => continue,
            };
            self.errors.push(Diagnostic::new(span, problem));
        }
    }

    pub(super) fn enum_shape(&mut self, id: TypeId, mapping: &Mapping<'y>) -> Option<Shaped> {
        let coding = mapping.get("enum")?;
        let int = Int::named(&self.word(coding, "an integer's coding")?.text)
            .or_else(|| self.prefix(coding))?;
        let (otherwise, node) = (self.otherwise(mapping), self.required(mapping, "values")?);
        let entries = self.entries(node, "numbers by name")?;
        if !(1..=MOST_MEMBERS).contains(&entries.len()) {
            return self.fail(&node.span, format!("an enum has 1 to {MOST_MEMBERS} values"));
        }
        self.claim_variants(entries.iter().map(|(name, _)| name));
        let mut variants = BTreeMap::new();
        for (name, node) in entries {
            let (mut node, mut doc) = (node, String::new());
            if let Kind::Map(_) = node.kind {
                let mapping = self.mapping(node, "an enum's value", &["value", "doc"])?;
                (node, doc) = (self.required(&mapping, "value")?, self.doc(&mapping));
            }
            let number = self.literal(node, &Ty::Int(int.width()))?.int();
            if let Some(twin) =
                variants.insert(number, Variant { name: name.text.clone(), number, doc })
            {
                return self.fail(&node.span, format!("{number} is already `{}`", twin.name));
            }
        }
        let declared =
            Enum { int, variants: variants.into_values().collect(), otherwise: otherwise? };
        Some(Shaped::bytes(Shape::Enum(declared.into()), Ty::Enum(id)))
    }

    pub(super) fn switch_body(
        &mut self,
        mapping: &Mapping<'y>,
        scope: &Scope,
        head: &mut Head,
    ) -> Option<Body> {
        let (on, ty) = self.selector(mapping.get("switch")?, scope)?;
        let cases = self.required(mapping, "cases")?;
        let cases = self.field_declarations(cases, Medium::Bytes, &Scope::default())?;
        self.claim_variants(cases.iter().map(|(name, _)| *name));
        let mut switch = Switch { on, selectors: Vec::new(), otherwise: None };
        let mut body = Body { fields: Vec::new(), medium: Medium::Bytes, rules: Rules::default() };
        for (name, node) in &cases {
            if let Kind::Text(text) = &node.kind {
                let error = Diagnostic::new(&node.span, "a case is a mapping");
                return self.report(error.help(format!(
                    "write `{{ when: ..., type: {text} }}`; the last can do without `when`"
                )));
            }
            let case = self.mapping(
                node,
                "a case",
                &[&["when", "doc", "rules"][..], &SHAPE_KEYS].concat(),
            )?;
            let is_last = body.fields.len() + 1 == cases.len();
            let values = self.selectors(&case, &ty, &switch, is_last)?;
            switch.selectors.push(values);
            body.fields.push(self.case(name, &case, scope).ok_or_else(|| name.text.clone()));
        }
        if !switch.selectors.contains(&Vec::new()) {
            switch.otherwise = self.otherwise(mapping)?;
        }
        head.switch = Some(switch);
        Some(body)
    }

    /// What a switch goes by, and its type.
    fn selector(&mut self, node: &Node, scope: &Scope) -> Option<(Amount, Ty)> {
        let word = self.word(node, "a coding such as `u8`, or an expression")?;
        if self.is_coding(&word, scope) {
            return self.prefix(node).map(|int| (Amount::Prefix(int), Ty::Int(int.width())));
        }
        let expr = self.expr(node, scope)?;
        let ty = expr.ty.present().clone();
        if !ty.is_key() || expr.is_derived_text() || expr.vars().next().is_none() {
            let error = Diagnostic::new(&node.span, "a switch cannot go by this");
            return self.report(
                error.help("name a parameter, or the coding of a tag in front, such as `u8`"),
            );
        }
        Some((Amount::Formula(expr), ty))
    }

    /// The values that select `case`, which follows the cases that `switch` has so far.
    fn selectors(
        &mut self,
        case: &Mapping<'y>,
        ty: &Ty,
        switch: &Switch,
        is_last: bool,
    ) -> Option<Vec<Value>> {
        let has_tag = switch.on.prefix().is_some();
        let Some(node) = case.get("when") else {
            let taken = switch.selectors.iter().map(Vec::len).sum();
            let is_needed = taken > 0 && Some(taken) != self.count_of_values(ty);
            return if is_last && is_needed && !has_tag {
                Some(Vec::new())
            } else {
                self.lacks(case, "`when`")
            };
        };
        let mut values = Vec::new();
        for node in node.one_or_many() {
            let value = self.literal(node, ty)?;
            if values.contains(&value) || switch.case_for(&value).is_some() {
                return self.fail(&node.span, "this value already has a case");
            }
            values.push(value);
        }
        if values.is_empty() || has_tag && values.len() > 1 {
            let error = Diagnostic::new(&node.span, "expected one value");
            return self
                .report(error.help("a writer puts the tag in front, so each case has just one"));
        }
        Some(values)
    }

    fn count_of_values(&self, ty: &Ty) -> Option<usize> {
        match ty {
            Ty::Bool => Some(2),
            Ty::Enum(id) => Some(self.def(*id).as_enum()?.variants.len()),
            _ => None,
        }
    }

    fn case(&mut self, name: &Word, case: &Mapping<'y>, scope: &Scope) -> Option<Field> {
        let doc = self.doc(case);
        let shaped = if case.first_of(&HEADS).is_some() {
            let clauses = case.get("rules").map(|node| self.clauses(node)).unwrap_or_default();
            let shaped = self.framed_shape(case, &HEADS, &clauses, scope)?;
            self.refuse_all_but_item_rules(&clauses, shaped.shape.list().is_some());
            let shaped = self.outside_a_record(shaped, &case.span)?;
            self.in_medium(shaped, Medium::Bytes, &case.span)?
        } else {
            Shaped::nothing()
        };
        self.finish(case);
        Some(Field { doc, ..shaped.into_field(&name.text) })
    }
}
