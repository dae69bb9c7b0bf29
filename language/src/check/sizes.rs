//! What follows from the layouts of all types, and the layouts that cannot work.

use super::Checker;
use crate::diagnostic::Diagnostic;
use crate::model::{Medium, Shape, Spec, Traits, TypeDef, TypeId, Var, Wrapper};

impl Checker<'_> {
    pub(super) fn work_out_sizes(&mut self, spec: &mut Spec) -> Option<()> {
        while settle_traits(spec) | settle_params(spec) {}
        let is_endless =
            |def: &TypeDef| def.max_depth.is_some() && def.traits.least_depth == u32::MAX;
        if let Some(id) = spec.type_ids().find(|&id| is_endless(&spec[id])) {
            let error = Diagnostic::new(
                &self.declarations[id.0].name.span,
                "this type never ends: each value has another in it",
            );
            return self.report(
                error.help("let it end with an `if`, a list that can be empty, or a case"),
            );
        }
        for id in spec.type_ids() {
            self.spare_last_fields(spec, id);
            for (index, field) in spec[id].fields.iter().enumerate() {
                let mut problems =
                    field.shape.layers().filter_map(|it| problem(spec, &spec[id], it));
                let span = self.field_span(id, index);
                self.errors.extend(problems.next().map(|problem| Diagnostic::new(&span, problem)));
            }
        }
        Some(())
    }

    /// Lets a field that reads to the end stop short of those after it.
    fn spare_last_fields(&mut self, spec: &mut Spec, id: TypeId) {
        let traits: Vec<Traits> = spec[id].fields.iter().map(|it| spec.traits(&it.shape)).collect();
        let index = traits.iter().position(|it| it.takes_rest).filter(|it| it + 1 < traits.len());
        let Some(index) = index.filter(|_| spec[id].is_binary_record()) else { return };
        let field = &mut spec.types[id.0].fields[index];
        let after = traits[index + 1..].iter().copied().fold(Traits::default(), Traits::then);
        match after.fixed_size().filter(|_| !field.is_hidden()) {
            Some(spared) => {
                let shape = match &mut field.shape {
                    Shape::Wrapped(_, inner) if field.ty.is_optional() => &mut **inner,
                    shape => shape,
                };
                *shape = Shape::Wrapped(Wrapper::AllBut(spared).into(), shape.clone().into());
            }
            None => {
                let what = if field.is_hidden() { "nothing" } else { "only fields of fixed size" };
                let message = format!("{what} can follow `{}`, which reads to the end", field.name);
                let error = Diagnostic::new(&self.field_span(id, index + 1), message);
                self.errors.push(error.help("a `size` would say where that ends"));
            }
        }
    }
}

/// Takes one step towards the traits of each type. Gives whether any has changed.
fn settle_traits(spec: &mut Spec) -> bool {
    let changes = (0..spec.types.len()).map(|index| {
        let traits = Traits::of_type(&spec.types[index], &spec.types);
        std::mem::replace(&mut spec.types[index].traits, traits) != traits
    });
    changes.filter(|&has_changed| has_changed).count() > 0
}

/// Likewise for the parameters that a layout needs.
fn settle_params(spec: &mut Spec) -> bool {
    let mut has_changed = false;
    for id in spec.type_ids() {
        let layout = spec[id].fields.iter().flat_map(|field| spec.layout_of(&field.shape));
        for var in layout.chain(spec[id].selector()).flat_map(|it| it.vars()).collect::<Vec<_>>() {
            if let Var::Param(index) = var {
                has_changed |=
                    !std::mem::replace(&mut spec.types[id.0].params[index].affects_layout, true);
            }
        }
    }
    has_changed
}

/// Why `shape` cannot stand in `def`, if it cannot.
fn problem(spec: &Spec, def: &TypeDef, shape: &Shape) -> Option<&'static str> {
    let inner = shape.inner().map(|inner| spec.traits(inner)).unwrap_or_default();
    let has_slices = || shape.used().is_some_and(|used| !spec[used.ty].pools.is_empty());
    let siblings_have_heap = || {
        let others = def.fields.iter().filter(|it| !std::ptr::eq(&it.shape, shape));
        others.map(|it| spec.traits(&it.shape)).any(|it| it.has_heap)
    };
    Some(match shape {
        Shape::List(list) if !list.is_json() && inner.takes_rest => {
            "its items read to the end, so none could follow another"
        }
        Shape::List(list) if !list.is_json() && inner.fixed_size() == Some(0) => {
            "its items take no bytes, so nothing would bound their number"
        }
        Shape::Heap { .. } if siblings_have_heap() => {
            "a record with a heap cannot have another in it"
        }
        Shape::Heap { .. } if !def.pools.is_empty() => {
            "a record with a heap cannot have a slice in it"
        }
        Shape::Heap { .. } if def.medium != Medium::Bytes => "a heap belongs in a record",
        Shape::File(_) | Shape::Slice(_) if inner.points_out => {
            "this has an `at` in it, but no record around that ends in a `heap`"
        }
        Shape::Wrapped(wrapper, _) => match **wrapper {
            Wrapper::Compressed(..) if inner.has_compression => {
                "a compressed stream cannot hold another"
            }
            Wrapper::Compressed(..) if inner.points_out || has_slices() => {
                "an offset or a slice cannot lead out of a compressed stream"
            }
            Wrapper::At(_) if inner.takes_rest => {
                "what an offset leads to needs a `size`, or an end of its own"
            }
            _ => return None,
        },
        _ => return None,
    })
}
