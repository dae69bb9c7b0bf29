//! The rules of a spec: each has one id, one level and one explanation, wherever it applies.

use segspec_runtime::{Level, Rule, rule};

use super::Checker;
use super::mapping::Mapping;
use crate::diagnostic::Diagnostic;
use crate::model::{Check, RuleId};
use crate::names;
use crate::syntax::yaml::{Node, Word};

pub(super) struct RuleEntry {
    id: Word,
    level: Level,
    doc: Option<String>,
    is_applied: bool,
}

impl<'y> Checker<'y> {
    pub(super) fn declare_shared_rules(&mut self, node: &'y Node) {
        for (id, body) in self.entries(node, "rules by id").unwrap_or_default() {
            if let Some(mapping) = self.mapping(body, "a shared rule", &["doc", "level"]) {
                self.declare_rule(id, &mapping);
            }
        }
    }

    /// The rule `id`, which `mapping` applies somewhere.
    pub(super) fn apply_rule(&mut self, id: &Word, mapping: &Mapping<'y>) -> RuleId {
        let rule = self.declare_rule(id, mapping);
        self.rules[rule.0].is_applied = true;
        rule
    }

    /// The rule that `mapping` names for a fault in its layout, if it names one.
    pub(super) fn otherwise(&mut self, mapping: &Mapping<'y>) -> Option<Option<RuleId>> {
        let Some(node) = mapping.get("otherwise") else { return Some(None) };
        let id = self.word(node, "a rule's id")?;
        let Some(index) =
            self.rules.iter().position(|it| it.id.text == id.text && it.level != Level::Note)
        else {
            let error =
                Diagnostic::new(&id.span, format!("there is no rule `{}` that refuses", id.text));
            return self
                .report(error.help("give its `doc` and `level` under the top-level `rules:`"));
        };
        self.rules[index].is_applied = true;
        Some(Some(RuleId(index)))
    }

    fn declare_rule(&mut self, id: &Word, mapping: &Mapping<'y>) -> RuleId {
        let doc = Some(self.doc(mapping)).filter(|doc| !doc.is_empty());
        let levels = Level::ALL.map(|level| (level.name(), level));
        let level = mapping.get("level").and_then(|node| self.choice(node, &levels));
        if let Some(known) = self.rules.iter().position(|rule| rule.id.text == id.text) {
            let entry = &mut self.rules[known];
            if entry.doc.is_some() && doc.is_some()
                || level.is_some_and(|level| level != entry.level)
            {
                let error = Diagnostic::new(&id.span, format!("`{}` is declared twice", id.text));
                self.errors.push(
                    error.help("give its `doc` and `level` once, under the top-level `rules:`"),
                );
            } else if doc.is_some() {
                entry.doc = doc;
            }
            return RuleId(known);
        }
        if !names::is_kebab_case(&id.text) {
            self.errors.push(Diagnostic::new(
                &id.span,
                "a rule's id is lower-case words joined by hyphens",
            ));
        } else if rule::BUILT_IN.iter().any(|rule| rule.id == id.text) {
            self.errors
                .push(Diagnostic::new(&id.span, format!("`{}` is a built-in rule", id.text)));
        }
        self.rules.push(RuleEntry {
            id: id.clone(),
            level: level.unwrap_or_default(),
            doc,
            is_applied: false,
        });
        RuleId(self.rules.len() - 1)
    }

    pub(super) fn rule_ids(&self) -> impl Iterator<Item = String> {
        self.rules.iter().map(|rule| rule.id.text.clone())
    }

    pub(super) fn is_note(&self, check: &Check) -> bool {
        self.rules[check.rule.0].level == Level::Note
    }

    /// Reports a note that would have writers change a valid value.
    pub(super) fn refuse_computed_note(&mut self, check: &Check) {
        if check.target().is_some() && self.is_note(check) {
            let error =
                Diagnostic::new(&self.rules[check.rule.0].id.span, "a note cannot compute a field");
            self.errors.push(error.help("a writer would change a valid value; use `require`"));
        }
    }

    pub(super) fn finish_rules(&mut self) -> Vec<Rule> {
        // Any other mistake may have hidden a rule's place or its explanation.
        if self.errors.is_empty() {
            let explained = || self.rules.iter().filter(|rule| rule.doc.is_some());
            for RuleEntry { id, doc, is_applied, .. } in &self.rules {
                if doc.is_none() {
                    let error =
                        Diagnostic::new(&id.span, format!("`{}` is never explained", id.text));
                    let error = error.suggest(&id.text, explained().map(|rule| &*rule.id.text));
                    self.errors.push(error.help("say what it demands and why, under `doc:`"));
                } else if !is_applied && self.rules.iter().all(|rule| rule.doc.is_some()) {
                    self.errors
                        .push(Diagnostic::new(&id.span, format!("no type applies `{}`", id.text)));
                }
            }
        }
        let rules = self.rules.drain(..).map(|RuleEntry { id, level, doc, .. }| Rule {
            id: id.text.into(),
            level,
            doc: doc.unwrap_or_default().into(),
        });
        rules.collect()
    }
}
