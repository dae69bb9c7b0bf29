//! Types inside each other: the order in which they are checked, recursion, and the limits on both.

use super::{Bulk, Checker, State};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Spec, TypeDef, TypeId};
use crate::syntax::yaml::Node;

/// The longest chain of types inside each other.
const DEEPEST_NESTING: usize = 32;

/// The most fields in a type and all the types inside it, each counted as often as it is used.
const MOST_NESTED_FIELDS: usize = 10_000;

/// The highest `max-depth`.
const HIGHEST_MAX_DEPTH: u32 = 100;

/// The longest chain of types through all levels of recursion. A thread's stack has room for it.
const DEEPEST_RECURSION: usize = 400;

impl Checker<'_> {
    /// Makes the type `id`, which is used at `span`, known to [`Checker::def`].
    pub(super) fn ensure_checked(&mut self, id: TypeId, span: &Span) -> Option<()> {
        if self.declarations[id.0].body.get("max-depth").is_some() {
            return self.sketches.get(&id).map(drop);
        }
        self.check_type(id, span)
    }

    /// Checks the type `id`, which is used at `span`, unless that has been done.
    pub(super) fn check_type(&mut self, id: TypeId, span: &Span) -> Option<()> {
        let declaration = &mut self.declarations[id.0];
        let (name, body) = (declaration.name, declaration.body);
        let too_deep = format!("types nest at most {DEEPEST_NESTING} deep");
        match declaration.state {
            State::Checked(..) => return Some(()),
            State::Broken => return None,
            State::Open => {
                let error = Diagnostic::new(span, format!("`{}` contains itself", name.text));
                let help = "to allow that, give one record or switch on the way a `max-depth`";
                return self.report(error.help(help));
            }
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
        let used = def.fields.iter().filter_map(|field| field.shape.used());
        for used in used.filter(|used| !self.sketches.contains_key(&used.ty)) {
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

    pub(super) fn max_depth(&mut self, node: &Node) -> Option<u32> {
        let depth = self.word(node, "a number")?.text.parse().ok();
        let depth = depth.filter(|depth| (1..=HIGHEST_MAX_DEPTH).contains(depth));
        depth.or_else(|| {
            self.fail(&node.span, format!("`max-depth` is from 1 to {HIGHEST_MAX_DEPTH}"))
        })
    }

    /// Whether another round would know no more of the recursive types than this one did.
    pub(super) fn sketches_have_settled(&self) -> bool {
        let outline = |def: &TypeDef| {
            (def.has_notes, def.fields.iter().map(|it| it.ty.clone()).collect::<Vec<_>>())
        };
        self.sketches.values().map(outline).eq(self.next_sketches.values().map(outline))
    }

    /// Marks the types that recursion goes through, and holds it to its limit.
    pub(super) fn limit_nesting(&mut self, spec: &mut Spec) {
        let recursive: Vec<TypeId> =
            spec.type_ids().filter(|&id| spec[id].max_depth.is_some()).collect();
        let (mut pending, mut chain) = (recursive.clone(), 0);
        while let Some(id) = pending.pop() {
            let def = &mut spec.types[id.0];
            if def.traits.has_recursion && !std::mem::replace(&mut def.nests, true) {
                pending.extend(def.fields.iter().filter_map(|it| it.shape.used()).map(|it| it.ty));
            }
        }
        let mut heights = vec![0; spec.types.len()];
        for &id in &recursive {
            chain = chain.max(height(spec, id, &mut heights));
        }
        for id in recursive {
            let (def, most) = (&spec[id], DEEPEST_RECURSION / chain);
            let problem = if def.max_depth > Some(most as u32) {
                format!(
                    "each level has up to {chain} types in it, so `max-depth` is at most {most}"
                )
            } else if def.traits.least_size == 0 {
                "a type that contains itself must take at least one byte".to_owned()
            } else if !def.pools.is_empty() {
                "a type that contains itself cannot have a slice".to_owned()
            } else {
                continue;
            };
            self.errors.push(Diagnostic::new(&self.declarations[id.0].name.span, problem));
        }
    }
}

/// The longest chain of types from `id` to the next level of recursion.
fn height(spec: &Spec, id: TypeId, known: &mut [usize]) -> usize {
    if known[id.0] == 0 {
        let inner = spec[id].fields.iter().filter_map(|it| it.shape.used()).map(|it| it.ty);
        let between = inner.filter(|&it| spec[it].nests && spec[it].max_depth.is_none());
        known[id.0] = 1 + between.map(|it| height(spec, it, known)).max().unwrap_or_default();
    }
    known[id.0]
}
