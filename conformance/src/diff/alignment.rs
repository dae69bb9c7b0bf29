//! Which types, fields and enum values of two specs are the same ones, whatever they are called.

use std::collections::BTreeMap;

use segspec_language::interpret::Value;
use segspec_language::model::{Field, Spec, Ty, TypeDef, TypeId};
use segspec_runtime::{Path, Show, Step};

use super::outline::Outline;

pub struct Alignment<'s> {
    pub old: &'s Spec,
    pub new: &'s Spec,
    /// For each old type that lives on: the new one, and the new place of each of its members.
    pub types: BTreeMap<TypeId, (TypeId, Vec<Option<usize>>)>,
}

/// The names of the fields of `def`, or of its values if it is an enum.
pub fn members(def: &TypeDef) -> Vec<&str> {
    match def.as_enum() {
        Some(declared) => declared.variants.iter().map(|it| it.name.as_str()).collect(),
        None => def.fields.iter().map(|it| it.name.as_str()).collect(),
    }
}

impl<'s> Alignment<'s> {
    pub fn new(old: &'s Spec, new: &'s Spec) -> Self {
        let mut alignment = Self { old, new, types: BTreeMap::new() };
        let namesake = |id: TypeId| new.type_ids().find(|&it| new[it].name == old[id].name);
        let mut pending: Vec<_> =
            old.type_ids().filter_map(|id| Some((id, namesake(id)?))).collect();
        let is_new = |id: &TypeId| old.types.iter().all(|it| it.name != new[*id].name);
        let gone = old.outermost_types().into_iter().filter(|&id| namesake(id).is_none());
        // Those with a namesake are paired first.
        pending.splice(0..0, gone.zip(new.outermost_types().into_iter().filter(is_new)));
        while let Some((from, to)) = pending.pop() {
            if alignment.types.contains_key(&from) || alignment.old_type(to).is_some() {
                continue;
            }
            let places = alignment.members(from, to);
            let fields = old[from]
                .fields
                .iter()
                .zip(&places)
                .filter_map(|(it, place)| Some((it, new[to].fields.get((*place)?)?)));
            let params = old[from]
                .params
                .iter()
                .zip(&new[to].params)
                .map(|(a, b)| (named(&a.ty), named(&b.ty)));
            let inner = fields.map(|(a, b)| (inner_type(a), inner_type(b))).chain(params);
            pending.splice(0..0, inner.filter_map(|(a, b)| a.zip(b)));
            alignment.types.insert(from, (to, places));
        }
        alignment
    }

    /// The old type that `id` of the new spec continues.
    pub fn old_type(&self, id: TypeId) -> Option<TypeId> {
        self.types.iter().find(|(_, (to, _))| *to == id).map(|(from, _)| *from)
    }

    /// Members pair up by name. One that is left takes the first new one that looks like it.
    fn members(&self, from: TypeId, to: TypeId) -> Vec<Option<usize>> {
        let (old, new) = (&self.old[from], &self.new[to]);
        let (old_names, new_names) = (members(old), members(new));
        let mut places: Vec<_> =
            old_names.iter().map(|name| new_names.iter().position(|it| it == name)).collect();
        let looks_alike = |a: usize, b: usize| match (old.as_enum(), new.as_enum()) {
            (Some(old), Some(new)) => old.variants[a].number == new.variants[b].number,
            // In JSON, a name is stored.
            (None, None) if !old.holds_json() => {
                Outline::nameless(self.old, from).field(a)
                    == Outline::nameless(self.new, to).field(b)
            }
            _ => false,
        };
        for index in 0..places.len() {
            let mut free = (0..new_names.len()).filter(|it| !places.contains(&Some(*it)));
            places[index] = places[index].or_else(|| free.find(|&it| looks_alike(index, it)));
        }
        places
    }

    /// Where an old and a new value first differ, with what each has there. Fields that only one of
    /// them has do not count.
    pub fn difference(
        &self,
        (old_ty, old): (&Ty, &Value),
        (new_ty, new): (&Ty, &Value),
    ) -> Option<(Path, String, String)> {
        let within = |step: Step, (path, a, b): (Path, _, _)| {
            ([step].into_iter().chain(path.0).collect(), a, b)
        };
        let place = |from: &TypeId, to: &TypeId, index: usize| {
            *self.types.get(from).filter(|it| it.0 == *to)?.1.get(index)?
        };
        let field = |from: &TypeId, to: &TypeId, (a, old), (b, new)| {
            let (a, b): (&Field, &Field) = (&self.old[*from].fields[a], &self.new[*to].fields[b]);
            let found = (!a.is_hidden() && !b.is_hidden())
                .then(|| self.difference((&a.ty, old), (&b.ty, new)))??;
            Some(within(Step::field(&b.name), found))
        };
        let is_same = match (old_ty.present(), new_ty.present(), old, new) {
            (Ty::Record(from), Ty::Record(to), Value::Record(a), Value::Record(b)) => {
                let mut pairs =
                    (0..a.len()).filter_map(|index| Some((index, place(from, to, index)?)));
                return pairs.find_map(|(i, j)| field(from, to, (i, &a[i]), (j, &b[j])));
            }
            (Ty::Record(from), Ty::Record(to), Value::Case(i, a), Value::Case(j, b))
                if place(from, to, *i) == Some(*j) =>
            {
                return field(from, to, (*i, a), (*j, b));
            }
            (Ty::List(a) | Ty::Map(a), Ty::List(b) | Ty::Map(b), ..)
                if old.length() == new.length() =>
            {
                let mut pairs = old.items().into_iter().zip(new.items()).enumerate();
                return pairs.find_map(|(index, (x, y))| {
                    Some(within(Step::Item(index), self.difference((a, x), (b, y))?))
                });
            }
            (Ty::Enum(from), Ty::Enum(to), Value::Variant(i, _), Value::Variant(j, _)) => {
                place(from, to, *i) == Some(*j)
            }
            (.., Value::Case(..), _) => false,
            _ => old == new,
        };
        (!is_same)
            .then(|| (Path::default(), shown(self.old, old_ty, old), shown(self.new, new_ty, new)))
    }
}

fn named(ty: &Ty) -> Option<TypeId> {
    if let Ty::Record(id) | Ty::Enum(id) = ty.present() { Some(*id) } else { None }
}

fn inner_type(field: &Field) -> Option<TypeId> {
    field.shape.used().map(|used| used.ty).or_else(|| named(&field.ty))
}

fn shown(spec: &Spec, ty: &Ty, value: &Value) -> String {
    match (value, ty.record()) {
        (Value::List(_) | Value::Map(_), _) => format!("a list of {}", value.length()),
        (Value::Case(index, _), Some(id)) => format!("the case `{}`", spec[id].fields[*index].name),
        (Value::Record(_), _) => "a record".to_owned(),
        _ => value.show(),
    }
}
