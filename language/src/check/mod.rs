//! From a YAML tree to a [`Spec`], or to every mistake in it.
//!
//! A function that finds a mistake records it and gives `None`. Whatever depends on that part
//! then gives `None` without a word, so each mistake is reported once.

mod examples;
mod exprs;
mod functions;
mod mapping;
mod rule_kinds;
mod rule_table;
mod scope;
mod shapes;
mod templates;
mod types;

use std::collections::BTreeMap;

use self::rule_table::RuleEntry;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Spec, TypeDef, TypeId};
use crate::names;
use crate::syntax::yaml::{Node, Word};

pub fn check(source: &str, root: &Node) -> Result<Spec, Vec<Diagnostic>> {
    let mut checker = Checker { source, ..Checker::default() };
    match checker.spec(root) {
        Some(spec) if checker.errors.is_empty() => Ok(spec),
        _ => Err(checker.errors),
    }
}

#[derive(Default)]
struct Checker<'y> {
    source: &'y str,
    errors: Vec<Diagnostic>,
    declarations: Vec<Declaration<'y>>,
    type_ids: BTreeMap<&'y str, TypeId>,
    /// The types being checked, each for the sake of the one before.
    open_types: Vec<TypeId>,
    rules: Vec<RuleEntry>,
    check_count: usize,
}

struct Declaration<'y> {
    name: &'y Word,
    body: &'y Node,
    state: State,
}

enum State {
    Unchecked,
    Open,
    Broken,
    Checked(Box<TypeDef>, Bulk),
}

/// How large a type is, with all the types inside it.
struct Bulk {
    depth: usize,
    fields: usize,
}

impl<'y> Checker<'y> {
    fn spec(&mut self, root: &'y Node) -> Option<Spec> {
        let top = self.mapping(
            root,
            "a spec",
            &["format", "version", "doc", "rules", "types", "examples"],
        )?;
        let format = self.required(&top, "format").and_then(|node| self.kebab_name(node));
        let version = top.get("version").and_then(|node| self.version(node));
        let doc = self.doc(&top);
        if let Some(rules) = top.get("rules") {
            self.declare_shared_rules(rules);
        }
        let types = self.required(&top, "types")?;
        self.declare_types(types)?;
        for index in 0..self.declarations.len() {
            self.ensure_checked(TypeId(index), &types.span);
        }
        let examples = top.get("examples").map(|node| self.examples(node)).unwrap_or_default();
        let rules = self.finish_rules();
        let types = self.declarations.drain(..).map(|declaration| match declaration.state {
            State::Checked(def, _) => Some(*def),
            _ => None,
        });
        Some(Spec {
            types: types.collect::<Option<_>>()?,
            format: format?,
            version: version.unwrap_or_else(|| "0.1.0".to_owned()),
            doc,
            rules,
            examples,
            source: self.source.to_owned(),
        })
    }

    fn kebab_name(&mut self, node: &Node) -> Option<String> {
        let name = self.word(node, "a name")?;
        if !names::is_kebab_case(&name.text) {
            return self.fail(&name.span, "a format's name is lower-case words joined by hyphens");
        }
        Some(name.text)
    }

    fn version(&mut self, node: &Node) -> Option<String> {
        let version = self.word(node, "a version")?;
        let is_number = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
        if version.text.split('.').count() != 3 || !version.text.split('.').all(is_number) {
            return self.fail(&version.span, "a version is three numbers, such as 1.0.0");
        }
        Some(version.text)
    }

    fn declare_types(&mut self, types: &'y Node) -> Option<()> {
        let entries = self.entries(types, "types by name")?;
        if entries.is_empty() {
            return self.fail(&types.span, "a spec needs at least one type");
        }
        for (name, body) in entries {
            self.type_ids.insert(&name.text, TypeId(self.declarations.len()));
            self.declarations.push(Declaration { name, body, state: State::Unchecked });
        }
        let mut subjects = BTreeMap::new();
        for (name, _) in entries {
            let twin = subjects.insert(names::subject(&name.text), &name.text);
            if let Some(problem) = self.type_name_problem(&name.text, twin) {
                self.errors.push(Diagnostic::new(&name.span, problem));
            }
        }
        Some(())
    }

    fn type_name_problem(&self, name: &str, twin: Option<&String>) -> Option<String> {
        let mut owners = names::COMPANION_SUFFIXES.iter().filter_map(|end| name.strip_suffix(end));
        if !names::is_type_name(name) {
            Some("a type's name is letters and digits, and starts with a capital".to_owned())
        } else if names::RESERVED_TYPES.contains(&name) {
            Some(format!("generated code needs the name `{name}` for itself"))
        } else if let Some(owner) = owners.find(|owner| self.type_ids.contains_key(owner)) {
            Some(format!("the type `{owner}` already generates a `{name}`"))
        } else {
            twin.map(|twin| format!("`{name}` and `{twin}` are the same name in kebab case"))
        }
    }

    /// A type that [`Checker::ensure_checked`] has passed.
    fn def(&self, id: TypeId) -> &TypeDef {
        match &self.declarations[id.0].state {
            State::Checked(def, _) => def,
            _ => unreachable!("only checked types are referred to"),
        }
    }

    fn fail<T>(&mut self, span: &Span, message: impl Into<String>) -> Option<T> {
        self.report(Diagnostic::new(span, message))
    }

    fn report<T>(&mut self, diagnostic: Diagnostic) -> Option<T> {
        self.errors.push(diagnostic);
        None
    }
}
