//! From a YAML tree to a [`Spec`], or to every mistake in it.
//!
//! A function that finds a mistake records it and gives `None`. Whatever depends on that part
//! then gives `None` without a word, so each mistake is reported once.

mod bits;
mod examples;
mod exprs;
mod fields;
mod files;
mod fills;
mod framing;
mod functions;
mod mapping;
mod nesting;
mod operators;
mod packed;
mod params;
mod rule_kinds;
mod rule_table;
mod scope;
mod shapes;
mod sizes;
mod templates;
mod types;
mod variants;

use std::collections::BTreeMap;

use self::rule_table::RuleEntry;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{CheckId, Spec, TypeDef, TypeId};
use crate::names;
use crate::syntax::yaml::{Node, Word};

const TOP_KEYS: [&str; 7] = ["format", "version", "doc", "imports", "rules", "types", "examples"];

/// The most times that a spec with recursive types is gone through.
const MOST_ROUNDS: usize = 12;

/// Checks the spec that is the first of `roots`. The others are what it imports.
///
/// A type that may contain itself is known to its users only by a sketch from the round before.
/// Rounds go on until the sketches stay as they are.
pub fn check(source: &str, roots: &[Node]) -> Result<Spec, Vec<Diagnostic>> {
    let (mut sketches, mut rounds) = (BTreeMap::new(), 1);
    loop {
        let mut checker = Checker { source, sketches, ..Checker::default() };
        let spec = checker.spec(roots);
        if rounds == MOST_ROUNDS || checker.sketches_have_settled() {
            return spec.filter(|_| checker.errors.is_empty()).ok_or(checker.errors);
        }
        (sketches, rounds) = (checker.next_sketches, rounds + 1);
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
    /// The types that may contain themselves, as the last round left them and as this one does.
    sketches: BTreeMap<TypeId, TypeDef>,
    next_sketches: BTreeMap<TypeId, TypeDef>,
    rules: Vec<RuleEntry>,
    check_count: usize,
    /// Where each `computed` check names its field.
    targets: BTreeMap<CheckId, Span>,
    /// Where each example names its type.
    example_types: Vec<(TypeId, Span)>,
}

struct Declaration<'y> {
    name: &'y Word,
    body: &'y Node,
    state: State,
    /// Where each field is named.
    field_spans: Vec<Span>,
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
    fn spec(&mut self, roots: &'y [Node]) -> Option<Spec> {
        let tops: Vec<_> = roots.iter().map(|it| self.mapping(it, "a spec", &TOP_KEYS)).collect();
        let tops: Vec<_> = tops.into_iter().collect::<Option<_>>()?;
        let top = tops.first()?;
        if let (Some(imports), 1) = (top.get("imports"), tops.len()) {
            let message = "no other spec is there; only one that is loaded from a file can import";
            return self.fail(&imports.span, message);
        }
        let format = self.required(top, "format").and_then(|node| self.kebab_name(node));
        let version = top.get("version").and_then(|node| self.version(node));
        let (doc, mut own_types) = (self.doc(top), None);
        for top in &tops {
            if let Some(rules) = top.get("rules") {
                self.declare_shared_rules(rules);
            }
            self.required(top, "types").and_then(|types| self.declare_types(types))?;
            own_types.get_or_insert(self.declarations.len());
        }
        self.check_type_names();
        for index in 0..self.declarations.len() {
            self.check_type(TypeId(index), &top.span);
        }
        let examples = top.get("examples").map(|node| self.examples(node)).unwrap_or_default();
        let rules = self.finish_rules();
        let states =
            self.declarations.iter_mut().map(|it| std::mem::replace(&mut it.state, State::Broken));
        let types =
            states.map(|state| if let State::Checked(def, _) = state { Some(*def) } else { None });
        let mut spec = Spec {
            types: types.collect::<Option<_>>()?,
            own_types: own_types?,
            format: format?,
            version: version.unwrap_or_else(|| "0.1.0".to_owned()),
            doc,
            rules,
            examples,
            source: self.source.to_owned(),
            files: Vec::new(),
        };
        self.work_out_sizes(&mut spec)?;
        self.limit_nesting(&mut spec);
        self.plan_fills(&mut spec);
        self.check_example_types(&spec);
        Some(spec)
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
            self.type_ids.entry(&name.text).or_insert(TypeId(self.declarations.len()));
            let (state, field_spans) = (State::Unchecked, Vec::new());
            self.declarations.push(Declaration { name, body, state, field_spans });
        }
        Some(())
    }

    fn check_type_names(&mut self) {
        let mut subjects = BTreeMap::new();
        for Declaration { name, .. } in &self.declarations {
            let twin = subjects.insert(names::subject(&name.text), &name.text);
            if let Some(problem) = self.type_name_problem(&name.text, twin) {
                self.errors.push(Diagnostic::new(&name.span, problem));
            }
        }
    }

    fn type_name_problem(&self, name: &str, twin: Option<&String>) -> Option<String> {
        let mut owners = names::COMPANION_SUFFIXES.iter().filter_map(|end| name.strip_suffix(end));
        if !names::is_type_name(name) {
            Some("a type's name is letters and digits, and starts with a capital".to_owned())
        } else if names::RESERVED_TYPES.contains(&name) {
            Some(format!("generated code needs the name `{name}` for itself"))
        } else if let Some(owner) = owners.find(|owner| self.type_ids.contains_key(owner)) {
            Some(format!("the type `{owner}` already generates a `{name}`"))
        } else if twin.is_some_and(|twin| twin == name) {
            Some(format!("`{name}` is declared twice; imported types share the spec's names"))
        } else {
            twin.map(|twin| format!("`{name}` and `{twin}` are the same name in kebab case"))
        }
    }

    /// A type that [`Checker::ensure_checked`] has passed.
    fn def(&self, id: TypeId) -> &TypeDef {
        match (self.sketches.get(&id), &self.declarations[id.0].state) {
            (Some(sketch), _) => sketch,
            (_, State::Checked(def, _)) => def,
            _ => unreachable!("only checked types are referred to"),
        }
    }

    /// Where the field at `index` of a type is named, or else the type.
    fn field_span(&self, id: TypeId, index: usize) -> Span {
        let declaration = &self.declarations[id.0];
        declaration.field_spans.get(index).unwrap_or(&declaration.name.span).clone()
    }

    fn fail<T>(&mut self, span: &Span, message: impl Into<String>) -> Option<T> {
        self.report(Diagnostic::new(span, message))
    }

    fn report<T>(&mut self, diagnostic: Diagnostic) -> Option<T> {
        self.errors.push(diagnostic);
        None
    }
}

#[test]
fn the_json_schema_has_the_keys_that_the_checker_knows() {
    let schema: serde_json::Value = serde_json::from_str(crate::SCHEMA).unwrap();
    let keys = |pointers: &[&str]| -> std::collections::BTreeSet<&str> {
        let parts = pointers.iter().map(|it| schema.pointer(&format!("{it}/properties")).unwrap());
        parts.flat_map(|it| it.as_object().unwrap().keys()).map(String::as_str).collect()
    };
    let of_types = [&types::TYPE_KEYS[..], &types::KINDS, &shapes::SHAPE_KEYS].concat();
    assert_eq!(keys(&[""]), TOP_KEYS.into());
    assert_eq!(keys(&["/$defs/layout", "/$defs/type/anyOf/1"]), of_types.into_iter().collect());
    assert_eq!(keys(&["/$defs/rule"]), rule_kinds::keys().into_iter().collect());
}
