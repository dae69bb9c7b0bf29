//! Vectors that must be accepted: the edges of each primitive, list and optional value.

use std::collections::BTreeMap;

use segspec_language::interpret::Value;
use segspec_language::model::{Int, JsonScalar, Shape, Spec, Ty, TypeDef, TypeId, Wrapper};
use segspec_runtime::Data;

use super::places::{self, Among, Place, What};
use super::{Deriver, Fault, Label};
use crate::catalog::values::{
    FLOATS, INTEGERS, JSON_TEXTS, NUMBERS, TEXT_PAIRS, TEXTS, edges, float,
};
use crate::catalog::{Intent, Spread};
use crate::solve::{Address, Draft, resized};
use crate::subject::{blank, blank_case};
use crate::{Case, Subject};

/// Enough items or bytes for a count, and the offsets that follow from it, to need two bytes.
const MANY: usize = 130;

pub(super) const SOUND: Fault<'static> = Fault::Bytes(Intent::Harmless);

/// For each subject of `spec`: a typical input, after a value for each of its parameters.
pub fn worked_examples(spec: &Spec) -> BTreeMap<TypeId, (Vec<Value>, Data)> {
    let examples = Subject::all(spec).filter_map(|subject| {
        let (case, data) = subject.completed(&typical(subject)?)?;
        Some((subject.ty, (case.params, data)))
    });
    examples.collect()
}

/// A small valid value of `subject` with something in every part, and numbers that differ.
fn typical(subject: Subject<'_>) -> Option<Case> {
    let everything = places::places(subject);
    let drafts = [Among::LastOfTwo, Among::Only]
        .into_iter()
        .filter_map(|among| filled(subject, &everything, among));
    let mut drafts = drafts.chain(Draft::new(subject, subject.blank()).solved());
    drafts.find_map(|draft| Some(subject.completed(&draft.case)?.0))
}

/// A valid value that has each of `places`.
pub(super) fn filled<'s>(
    subject: Subject<'s>,
    places: &[Place<'s>],
    among: Among,
) -> Option<Draft<'s>> {
    let mut draft = Draft::new(subject, subject.blank());
    let binary_leaves = places.iter().filter(|it| matches!(it.what, What::Shape(Shape::Int(_))));
    for place in places
        .iter()
        .filter(|it| matches!(it.what, What::Shape(Shape::List(_) | Shape::Folders(_))))
    {
        // An index of two segments says no more than one of one, in twice the space.
        let among = if place.json.is_some() || matches!(place.what, What::Shape(Shape::Folders(_)))
        {
            Among::Only
        } else {
            among
        };
        draft = extended(&draft, |draft| place.item().reach(draft, Among::Only).map(drop))
            .unwrap_or(draft);
        if among != Among::Only && place.is_in_focus {
            draft = extended(&draft, |draft| place.item().reach(draft, among).map(drop))
                .unwrap_or(draft);
        }
    }
    for (number, place) in (1..).zip(binary_leaves).filter(|_| among != Among::Only) {
        draft = extended(&draft, |draft| {
            let address =
                place.reach(draft, if place.is_in_focus { among } else { Among::Only })?;
            let number = number + draft.get(&address)?.int();
            draft.pin(&address, Value::Int(number))
        })
        .unwrap_or(draft);
    }
    draft.solved()
}

fn extended<'s>(
    draft: &Draft<'s>,
    extend: impl FnOnce(&mut Draft<'s>) -> Option<()>,
) -> Option<Draft<'s>> {
    let mut draft = draft.clone();
    extend(&mut draft)?;
    draft.solved()
}

impl<'s> Deriver<'s, '_> {
    pub(super) fn whole_values(&mut self, root: &Place<'s>) {
        if let Some(draft) = Draft::new(self.subject, self.subject.blank()).solved() {
            self.add(
                Label::new(root, "smallest", "as little as the rules allow"),
                &draft.case,
                SOUND,
            );
        }
        if let Some(case) = typical(self.subject) {
            self.add(Label::new(root, "typical", "something in every part"), &case, SOUND);
        }
    }

    pub(super) fn valid_values(&mut self, place: &Place<'s>) {
        let shape = match place.what {
            What::Type(def) if place.is_in_focus && def.switch.is_some() => {
                return self.cases(place, def);
            }
            What::Shape(shape) if place.is_in_focus => shape,
            _ => return,
        };
        match shape {
            Shape::Int(Int::Uvarint) => self.integers(place),
            Shape::Int(_) | Shape::Float(_) | Shape::Enum(_) | Shape::Bits(_) => {
                self.scalars(place);
            }
            Shape::Json(JsonScalar::Uint) => self.integers(place),
            Shape::Text(_) | Shape::Json(JsonScalar::String) => {
                self.texts(place, "", |_, _, text| Value::Text(text.to_owned()))
            }
            Shape::Json(JsonScalar::Bool) => self.values(place, [("true", Value::Bool(true))]),
            Shape::Json(JsonScalar::Number) => {
                self.values(
                    place,
                    NUMBERS
                        .into_iter()
                        .filter_map(|(way, it)| Some((way, Value::Number(it.parse().ok()?)))),
                );
            }
            Shape::Bytes(_) => {
                let cases = [
                    ("empty", vec![]),
                    ("one-byte", vec![1]),
                    ("all-ones", vec![0xff]),
                    ("two-bytes", vec![0x80, 0x01]),
                    ("many", vec![0x55; MANY]),
                ];
                let fixed =
                    shape.amount().and_then(|it| it.0.constant()).filter(|&it| it <= 1 << 16);
                let fixed = fixed
                    .map(|size| ("every-byte-different", (0..size).map(|it| !it as u8).collect()));
                self.values(
                    place,
                    cases.into_iter().chain(fixed).map(|(way, bytes)| (way, Value::Bytes(bytes))),
                );
            }
            Shape::List(list) => {
                self.lengths(place, if list.is_json() { &[0, 1, 2] } else { &[0, 1, 2, MANY] });
                if list.is_map() {
                    self.keys(place);
                }
            }
            Shape::Folders(_) => self.lengths(place, &[0, 1, 2]),
            Shape::Nullable(_) | Shape::File(_) => {
                self.with(place, "present", "is there", |_, _| Some(()));
            }
            Shape::Wrapped(wrapper, _) if matches!(**wrapper, Wrapper::If(_)) => {
                self.with(place, "present", "is there", |_, _| Some(()));
                self.with(place, "absent", "is not there", |draft, address| {
                    *draft = Draft::new(draft.subject, draft.case.clone());
                    draft.pin(address, Value::Absent)
                });
            }
            _ => {}
        }
    }

    /// Adds a valid value in which `shape` has pinned something at `place`.
    fn with(
        &mut self,
        place: &Place<'s>,
        way: &str,
        what: &str,
        shape: impl FnOnce(&mut Draft<'s>, &Address) -> Option<()>,
    ) -> Option<()> {
        let (mut draft, address) = place.draft(self.subject, Among::Only)?;
        shape(&mut draft, &address)?;
        let draft = draft.solved()?;
        // A writer may replace a computed field, and then the vector would not be what it says.
        let (completed, _) = self.subject.completed(&draft.case)?;
        let is_scalar = draft.get(&address).is_some_and(|it| {
            it.items().is_empty() && it.fields().is_empty() && !matches!(it, Value::Case(..))
        });
        if is_scalar && address.get(&completed) != draft.get(&address) {
            return None;
        }
        self.add(
            Label::new(place, way, format!("{} {what}", self.describe(place))),
            &completed,
            SOUND,
        )
    }

    fn values(&mut self, place: &Place<'s>, values: impl IntoIterator<Item = (&'s str, Value)>) {
        for (way, value) in values {
            let what = format!("is {}", way.replace('-', " "));
            self.with(place, way, &what, |draft, address| draft.pin(address, value));
        }
    }

    /// The edges of a number of fixed width, or each value of an enum.
    fn scalars(&mut self, place: &Place<'s>) -> Option<()> {
        let spec = self.subject.spec;
        match *place.draft(self.subject, Among::Only)?.1.ty(self.subject).present() {
            Ty::Int(width) => {
                self.values(place, edges(width).into_iter().map(|(way, it)| (way, Value::Int(it))))
            }
            Ty::Float(bits) => self.values(place, FLOATS.map(|it| (it.0, float(it, bits)))),
            Ty::Enum(id) => {
                let variants = spec.enum_of(id).variants.iter().enumerate();
                self.values(
                    place,
                    variants.map(|(index, it)| (&*it.name, Value::variant(spec, id, index))),
                );
            }
            _ => self.values(place, [("true", Value::Bool(true))]),
        }
        Some(())
    }

    fn cases(&mut self, place: &Place<'s>, def: &'s TypeDef) {
        let spec = self.subject.spec;
        let cases = def.fields.iter().enumerate();
        self.values(place, cases.map(|(index, case)| (&*case.name, blank_case(spec, def, index))));
    }

    fn integers(&mut self, place: &Place<'s>) {
        for (way, number, spread) in INTEGERS {
            // JSON has no boundaries of its own, but a parser's number type has.
            let spread = match place.json {
                Some(_) if way != "2-to-the-53-plus-1" && way != "largest" => continue,
                Some(_) if way == "largest" => Spread::Once,
                _ => spread,
            };
            self.spread(spread, place, way, |it| {
                it.with(place, way, &format!("is {number}"), |draft, address| {
                    draft.pin(address, number.into())
                })
            });
        }
    }

    /// Adds each awkward text, in the value that `holding` makes for `place`.
    fn texts(
        &mut self,
        place: &Place<'s>,
        prefix: &str,
        holding: impl Fn(Subject<'s>, &Address, &str) -> Value,
    ) {
        let text = place.json.and_then(|(ty, _)| self.subject.spec[ty].json.as_ref());
        let is_lenient = text.is_some_and(|text| text.canonical.is_none());
        for (way, text, what, spread) in
            TEXTS.into_iter().chain(JSON_TEXTS.into_iter().filter(|_| place.json.is_some()))
        {
            let (name, what) = (
                format!("{prefix}{way}"),
                format!("{}{what}", if prefix.is_empty() { "" } else { "has a key that " }),
            );
            self.spread(if is_lenient { Spread::Once } else { spread }, place, way, |deriver| {
                deriver.with(place, &name, &what, |draft, address| {
                    draft.pin_whole(address, holding(draft.subject, address, text))
                })
            });
        }
    }

    fn keys(&mut self, place: &Place<'s>) {
        self.texts(place, "key-", |subject, address, key| map_with(subject, address, &[key]));
        let is_lenient = place.json.is_some_and(|(ty, _)| {
            self.subject.spec[ty].json.as_ref().is_some_and(|it| it.canonical.is_none())
        });
        for (way, low, high, comment) in
            TEXT_PAIRS.into_iter().take(if is_lenient { 3 } else { self.share() })
        {
            self.with(
                place,
                &format!("key-{way}"),
                &format!("has two keys. {comment}"),
                |draft, address| {
                    draft.pin_whole(address, map_with(draft.subject, address, &[low, high]))
                },
            );
        }
    }

    fn lengths(&mut self, place: &Place<'s>, lengths: &[usize]) {
        for &length in lengths {
            let (way, what) = match length {
                0 => ("empty".to_owned(), "is empty".to_owned()),
                1 => ("one-item".to_owned(), "has one item".to_owned()),
                _ => (format!("{length}-items"), format!("has {length} items")),
            };
            self.with(place, &way, &what, |draft, address| {
                // Copies of one valid item leave the solver less to do than blank ones.
                let one = extended(draft, |draft| place.item().reach(draft, Among::Only).map(drop));
                let list = match one.as_ref().and_then(|one| one.get(address)) {
                    Some(Value::List(items)) if length == MANY => {
                        Value::List(vec![items.first()?.clone(); length])
                    }
                    _ => resized(
                        draft.subject.spec,
                        address.ty(draft.subject),
                        draft.get(address)?,
                        length,
                    )?,
                };
                draft.pin(address, list)
            });
        }
    }
}

/// A map for `address` with these keys, and blank values.
pub(super) fn map_with(subject: Subject<'_>, address: &Address, keys: &[&str]) -> Value {
    let Ty::Map(item) = address.ty(subject).present() else { return Value::Absent };
    Value::Map(keys.iter().map(|&key| (key.to_owned(), blank(subject.spec, item))).collect())
}
