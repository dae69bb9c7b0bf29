//! Derives golden vectors from a spec.
//!
//! Each vector starts as a blank value with just the part that it is about, so it is minimal, and
//! an edit elsewhere in the spec leaves it alone. Nothing here is random.

mod checks;
mod damage;
mod examples;
mod layout;
mod places;
mod tiling;
mod valid;

use std::collections::{BTreeSet, HashSet};

use segspec_language::interpret::{Reader, Site, Waiver, Writer};
use segspec_language::model::{CheckId, Medium, Spec, TypeId};
use segspec_runtime::{Data, Level};
pub(crate) use tiling::pieces;
pub use valid::worked_examples;

use self::places::{Place, What};
use crate::catalog::{Change, Intent, Spread};
use crate::solve::Fix;
use crate::{Case, Subject, Vector};

/// Why a spec has no complete set of vectors.
#[derive(Debug, thiserror::Error)]
pub enum DeriveError {
    /// The solver found no way to break these rules, and the spec has no example that does.
    #[error("no vector breaks {}; add one under `examples:`, with `breaks:` naming the rule, or drop a rule that nothing can break", .0.join(" or "))]
    Uncovered(Vec<String>),
    /// The solver found no valid value of this type, and the spec has no example of one.
    #[error("no valid value of `{0}` was found; add one under `examples:`")]
    NothingValid(String),
    /// An example of the spec is not what it says.
    #[error("the example `{name}` {problem}")]
    Example {
        /// The example's name.
        name: String,
        /// What is wrong with it.
        problem: String,
    },
}

/// The vectors of `spec`, smallest subject first.
pub fn derive(spec: &Spec) -> Result<Vec<Vector>, DeriveError> {
    let mut subjects: Vec<Subject<'_>> = Subject::all(spec).collect();
    subjects.sort_by_cached_key(|&subject| {
        (subject.def().medium == Medium::Files, places::places(subject).len())
    });
    let (mut vectors, mut memory, outermost) =
        (Vec::new(), Memory::default(), spec.outermost_types());
    for subject in subjects {
        // Many ports have no other way in than the whole file.
        let is_whole = outermost.contains(&subject.ty);
        let places =
            if is_whole { places::places_in_full(subject) } else { places::places(subject) };
        let mut own = Deriver::run(subject, &places, &mut memory);
        own.extend(examples::vectors(subject)?);
        if own.iter().all(|vector| vector.rule.is_some()) {
            return Err(DeriveError::NothingValid(subject.def().name.clone()));
        }
        vectors.append(&mut own);
    }
    let by_code: Vec<_> =
        spec.types.iter().flat_map(|def| &def.checked_by_code).map(|&id| &spec[id]).collect();
    let testable =
        spec.rules.iter().filter(|rule| rule.level != Level::Note && !by_code.contains(rule));
    let uncovered =
        testable.filter(|rule| vectors.iter().all(|it| it.rule.as_deref() != Some(&rule.id)));
    match uncovered.map(|rule| format!("`{}`", rule.id)).collect::<Vec<_>>() {
        uncovered if uncovered.is_empty() => Ok(vectors),
        uncovered => Err(DeriveError::Uncovered(uncovered)),
    }
}

/// How many checks `subject` is the one to test thoroughly.
pub(crate) fn checks_in_focus(subject: Subject<'_>) -> usize {
    let places = places::places(subject).into_iter().filter(|place| place.is_in_focus);
    places
        .map(|place| if let What::Type(def) = place.what { def.all_checks().count() } else { 0 })
        .sum()
}

impl Subject<'_> {
    /// The vectors that follow from this subject alone.
    pub fn vectors(self) -> Vec<Vector> {
        Deriver::run(self, &places::places(self), &mut Memory::default())
    }

    /// Vectors that test all in it, as if it were the only subject, with the examples of its spec.
    pub(crate) fn vectors_in_full(self) -> Result<Vec<Vector>, DeriveError> {
        let mut vectors = Deriver::run(self, &places::places_in_full(self), &mut Memory::default());
        vectors.extend(examples::vectors(self)?);
        Ok(vectors)
    }
}

/// What smaller subjects have tested.
#[derive(Default)]
struct Memory {
    checks: BTreeSet<CheckId>,
    /// Those of them that a folder type has tested too.
    checks_in_folders: BTreeSet<CheckId>,
    /// The catalog entries that are used once, with the kind of place that had them.
    entries: BTreeSet<(String, String)>,
    /// The types whose greatest depth has been tested.
    depths: BTreeSet<TypeId>,
}

/// What a vector is about.
struct Label<'l> {
    place: &'l Place<'l>,
    way: String,
    comment: String,
}

impl<'l> Label<'l> {
    fn new(place: &'l Place<'l>, way: impl Into<String>, comment: impl Into<String>) -> Self {
        Self { place, way: way.into(), comment: comment.into() }
    }
}

/// The fault that a vector is meant to have.
#[derive(Clone, Copy)]
enum Fault<'r> {
    Check(CheckId),
    Bytes(Intent<'r>),
}

struct Deriver<'s, 'm> {
    subject: Subject<'s>,
    /// Whether some folder type tests this subject in every way, so that a sample serves here.
    has_folder_above: bool,
    places: &'m [Place<'s>],
    memory: &'m mut Memory,
    tested: BTreeSet<CheckId>,
    vectors: Vec<Vector>,
    inputs: HashSet<(String, Data)>,
    names: HashSet<String>,
}

impl<'s> Deriver<'s, '_> {
    fn run(subject: Subject<'s>, places: &[Place<'s>], memory: &mut Memory) -> Vec<Vector> {
        if subject.def().medium == Medium::Files {
            memory.entries.clear();
        }
        let mut folders = Subject::all(subject.spec).filter(|it| it.def().medium == Medium::Files);
        let is_here = |place: &Place<'_>| {
            place.is_in_focus
                && matches!(place.what, What::Type(def) if std::ptr::eq(def, subject.def()))
        };
        let has_folder_above = subject.def().medium == Medium::Bytes
            && folders.any(|folder| places::places(folder).iter().any(is_here));
        let mut deriver = Deriver {
            subject,
            has_folder_above,
            places,
            memory,
            tested: BTreeSet::new(),
            vectors: Vec::new(),
            inputs: HashSet::new(),
            names: HashSet::new(),
        };
        deriver.whole_values(&places[0]);
        for place in places {
            deriver.checks(place);
        }
        for place in places {
            deriver.valid_values(place);
            deriver.damage(place);
            deriver.layout(place);
        }
        if subject.def().medium == Medium::Files {
            deriver.memory.checks_in_folders.append(&mut deriver.tested);
        }
        let mut vectors = deriver.vectors;
        vectors.sort_by(|a, b| a.rule.cmp(&b.rule));
        vectors
    }

    /// How many entries of a long catalog this subject gets.
    fn share(&self) -> usize {
        if self.has_folder_above { 2 } else { usize::MAX }
    }

    /// How a comment refers to `place`.
    fn describe(&self, place: &Place<'_>) -> String {
        let name = if place.names.is_empty() {
            "the value".to_owned()
        } else {
            format!("`{}`", place.names.join("."))
        };
        if place.is_item() { format!("an item of {name}") } else { name }
    }

    /// Runs `attempt` for a catalog entry, unless it is for one place and has had it.
    fn spread(
        &mut self,
        spread: Spread,
        place: &Place<'_>,
        way: &str,
        attempt: impl FnOnce(&mut Self) -> Option<()>,
    ) {
        let escape =
            place.json.and_then(|(ty, _)| self.subject.spec[ty].json.as_ref()).map(|it| it.escape);
        let entry = (format!("{escape:?}"), way.to_owned());
        let is_due = spread == Spread::Everywhere && !self.has_folder_above;
        if (is_due || !self.memory.entries.contains(&entry)) && attempt(self).is_some() {
            self.memory.entries.insert(entry);
        }
    }

    /// Adds `case` as it is written, if it has just the `fault` that it is meant to.
    fn add(&mut self, label: Label<'_>, case: &Case, fault: Fault<'_>) -> Option<()> {
        self.add_changed(label, case, fault, &[])
    }

    /// Like [`Deriver::add`], with `changes` made on the way. Each must apply.
    fn add_changed(
        &mut self,
        label: Label<'_>,
        case: &Case,
        fault: Fault<'_>,
        changes: &[(Site, &Change<'_>)],
    ) -> Option<()> {
        // A writer may go over a piece twice.
        let mut applied = BTreeSet::new();
        let mut tamper = |site: Site, bytes: &mut Vec<u8>| {
            for (index, (_, change)) in changes.iter().enumerate().filter(|(_, it)| it.0 == site) {
                if let Some(changed) = (change.rewrite)(bytes).filter(|changed| changed != bytes) {
                    *bytes = changed;
                    applied.insert(index);
                }
            }
        };
        let held = if let Fault::Check(check) = fault { Some(check) } else { None };
        let writer = Writer::new(self.subject.spec).holding(held);
        let writer = if changes.is_empty() { writer } else { writer.tampering(&mut tamper) };
        let data = writer.write_unchecked(self.subject.ty, &case.params, &case.value).ok()?;
        (applied.len() == changes.len()).then(|| self.add_data(label, case, fault, data))?
    }

    /// Adds the valid `case` after `fix`, with no regard to what that does to its layout.
    fn add_heedless(
        &mut self,
        label: Label<'_>,
        case: &Case,
        fix: &Fix,
        held: Option<CheckId>,
        intent: Intent<'_>,
    ) -> Option<()> {
        let mut case = self.subject.completed(case)?.0;
        fix.edits
            .iter()
            .try_for_each(|(address, value)| address.set(self.subject, &mut case, value.clone()))?;
        let writer = Writer::new(self.subject.spec).heedless().holding(held);
        let data = writer.write_unchecked(self.subject.ty, &case.params, &case.value).ok()?;
        self.add_data(label, &case, Fault::Bytes(intent), data)
    }

    fn add_data(
        &mut self,
        label: Label<'_>,
        case: &Case,
        fault: Fault<'_>,
        data: Data,
    ) -> Option<()> {
        let input = (format!("{:?}", case.params), data);
        if !self.has_only(fault, case, &input.1) {
            return None;
        }
        if let Fault::Check(check) = fault {
            self.memory.checks.insert(check);
            self.tested.insert(check);
        }
        if self.inputs.insert(input.clone()) {
            let comment = sentence(&label.comment);
            let mut vector =
                Vector::judged(self.subject, String::new(), comment, &case.params, input.1);
            vector.name = self.fresh_name(&label, vector.rule.as_deref());
            self.vectors.push(vector);
        }
        Some(())
    }

    /// Whether `data` has the `fault` and no other: with that switched off, it must be accepted.
    fn has_only(&self, fault: Fault<'_>, case: &Case, data: &Data) -> bool {
        let reading = self.subject.read(&case.params, data);
        let rules: Vec<&str> = reading.report.findings.iter().map(|it| &*it.rule.id).collect();
        let waiver = match fault {
            Fault::Bytes(Intent::Harmless) => return rules.is_empty(),
            Fault::Bytes(Intent::Destroys(rule)) => return rules == [&rule.id],
            Fault::Bytes(Intent::Breaks(rule)) if rules == [&rule.id] => {
                Waiver::Rule(rule.id.to_string())
            }
            Fault::Check(check) if reading.broken_check == Some(check) && rules.len() == 1 => {
                Waiver::Check(check)
            }
            _ => return false,
        };
        let lenient = Reader::new(self.subject.spec).waiving(waiver);
        lenient.read(self.subject.ty, &case.params, data).report.findings.is_empty()
    }

    fn fresh_name(&mut self, label: &Label<'_>, rule: Option<&str>) -> String {
        let mut place = label
            .place
            .names
            .join(".")
            .replace(|c: char| !c.is_ascii_alphanumeric() && !"._".contains(c), "-");
        if label.place.is_item() && matches!(label.place.what, What::Shape(_)) {
            place += if place.is_empty() { "item" } else { ".item" };
        }
        let parts = [&self.subject.name(), rule.unwrap_or("valid"), &place, &label.way];
        let base = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/");
        let mut numbered =
            (1..).map(|number| if number == 1 { base.clone() } else { format!("{base}-{number}") });
        numbered.find(|name| self.names.insert(name.clone())).unwrap_or(base)
    }
}

fn sentence(comment: &str) -> String {
    let mut letters = comment.trim_end_matches('.').chars();
    letters
        .next()
        .map(|first| format!("{}{}.", first.to_ascii_uppercase(), letters.as_str()))
        .unwrap_or_default()
}
