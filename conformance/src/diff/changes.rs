//! What has changed between two specs, in words.

use std::collections::BTreeSet;

use segspec_language::model::{Medium, Spec, TypeDef, TypeId};

use super::alignment::{Alignment, members};
use super::outline::Outline;

/// One thing that has changed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Change {
    /// Whether it is only a name or some text, and so cannot matter to a stored file.
    pub is_cosmetic: bool,
    /// The type, and what has become of it.
    pub text: String,
}

#[derive(Default)]
struct Changes(Vec<Change>);

impl Changes {
    fn add(&mut self, is_cosmetic: bool, text: String) {
        let change = Change { is_cosmetic, text };
        self.0.extend((!self.0.contains(&change)).then_some(change));
    }

    /// Adds that `what` has gone from `old` to `new`, if those differ.
    fn compare(&mut self, is_cosmetic: bool, what: &str, old: &str, new: &str) {
        if old != new {
            self.add(is_cosmetic, format!("{what} was {old}, and is now {new}"));
        }
    }
}

/// The changes to layout and rules, and then the others.
pub fn list(alignment: &Alignment<'_>) -> Vec<Change> {
    let (Alignment { old, new, .. }, mut changes) = (alignment, Changes::default());
    changes.compare(true, "the format's name", &old.format, &new.format);
    changes.compare(true, "the version", &old.version, &new.version);
    // A name for a primitive is outlined as that primitive, so it matters only where it is used.
    let is_unseen = |spec: &Spec, id: TypeId| {
        spec[id].synonym().is_some() && !spec.outermost_types().contains(&id)
    };
    for from in old.type_ids() {
        match alignment.types.get(&from) {
            Some((to, places)) => changes.of_type(alignment, from, *to, places),
            None => changes
                .add(is_unseen(old, from), format!("{}: the type is removed", old[from].name)),
        }
    }
    for to in new.type_ids().filter(|&id| alignment.old_type(id).is_none()) {
        changes.add(is_unseen(new, to), format!("{}: the type is added", new[to].name));
    }
    let explanations = |spec: &Spec| {
        spec.rules
            .iter()
            .map(|it| it.doc.to_string())
            .chain([spec.doc.clone()])
            .collect::<BTreeSet<_>>()
    };
    if changes.0.iter().all(|it| it.is_cosmetic) && explanations(old) != explanations(new) {
        changes.add(true, "the docs of the format or of its rules have changed".to_owned());
    }
    changes.0.sort_by_key(|change| change.is_cosmetic);
    changes.0
}

fn docs(def: &TypeDef) -> BTreeSet<&str> {
    let variants = def.as_enum().into_iter().flat_map(|it| &it.variants).map(|it| &it.doc);
    let parts = def.fields.iter().map(|it| &it.doc).chain(def.params.iter().map(|it| &it.doc));
    parts
        .chain(variants)
        .chain([&def.doc])
        .map(String::as_str)
        .filter(|it| !it.is_empty())
        .collect()
}

impl Changes {
    fn of_type(
        &mut self,
        alignment: &Alignment<'_>,
        from: TypeId,
        to: TypeId,
        places: &[Option<usize>],
    ) {
        let (old, new) = (&alignment.old[from], &alignment.new[to]);
        let (before, after, name) =
            (Outline::renamed(alignment, from), Outline::new(alignment.new, to), &new.name);
        self.compare(true, &format!("{name}: its name"), &old.name, name);
        self.compare(false, &format!("{name}: it"), &before.head(), &after.head());
        for (a, b) in old.params.iter().zip(&new.params) {
            self.compare(true, &format!("{name}: a parameter's name"), &a.name, &b.name);
        }
        if docs(old) != docs(new) {
            self.add(true, format!("{name}: its docs have changed"));
        }

        let (old_names, new_names) = (members(old), members(new));
        for (index, (old_name, place)) in old_names.iter().zip(places).enumerate() {
            let Some(place) = *place else {
                self.add(false, format!("{name}: `{old_name}` is removed"));
                continue;
            };
            let what = if new.is_alias && new.as_enum().is_none() {
                format!("{name}: it")
            } else {
                format!("{name}: `{}`", new_names[place])
            };
            self.compare(
                true,
                &format!("{name}: a name"),
                &format!("`{old_name}`"),
                &format!("`{}`", new_names[place]),
            );
            self.compare(false, &what, &before.field(index), &after.field(place));
            let overtaken = places[..index].iter().flatten().find(|&&earlier| earlier > place);
            if let Some(&other) = overtaken {
                let is_cosmetic = !new.is_binary_record()
                    && new.as_enum().is_none()
                    && new.medium != Medium::Files;
                self.add(is_cosmetic, format!("{what} is moved before `{}`", new_names[other]));
            }
        }
        for place in (0..new_names.len()).filter(|it| !places.contains(&Some(*it))) {
            self.add(
                false,
                format!("{name}: `{}` is added, as {}", new_names[place], after.field(place)),
            );
        }
        self.of_rules(alignment, name, &before, &after);
    }

    fn of_rules(
        &mut self,
        Alignment { old, new, .. }: &Alignment<'_>,
        name: &str,
        before: &Outline<'_>,
        after: &Outline<'_>,
    ) {
        let (mut added, mut removed) = (after.checks(), Vec::new());
        for (rule, demand) in before.checks() {
            match added.iter().position(|(_, it)| *it == demand).map(|index| added.remove(index)) {
                Some((same, _)) => self.compare(
                    true,
                    &format!("{name}: a rule's id"),
                    &old[rule].id,
                    &new[same].id,
                ),
                None => removed.push((&old[rule].id, demand)),
            }
        }
        for (id, demand) in removed {
            match added
                .iter()
                .position(|(rule, _)| new[*rule].id == *id)
                .map(|index| added.remove(index))
            {
                Some((_, now)) => self.compare(
                    false,
                    &format!("{name}: the rule {id}"),
                    &format!("`{demand}`"),
                    &format!("`{now}`"),
                ),
                None => {
                    self.add(false, format!("{name}: the rule {id} no longer demands `{demand}`"))
                }
            }
        }
        for (rule, demand) in added {
            self.add(false, format!("{name}: the rule {} now demands `{demand}`", new[rule].id));
        }
    }
}
