//! Random values and random damage, drawn from a fuzzer's bytes.
//!
//! Zeros give the plainest choice, and a list goes on for as long as the bytes say. Dropping or
//! zeroing bytes therefore shrinks what comes out.

use std::ops::ControlFlow;

use arbitrary::Unstructured;
use segspec_language::interpret::{Piece, Site, Value, Writer};
use segspec_language::model::{CheckId, Spec, Ty, TypeId};
use segspec_runtime::{Data, Level, Path, Step};

use crate::catalog::values::{
    COMPOUND_PAIRS, FLOATS, INTEGERS, JSON_TEXTS, NUMBERS, TEXT_PAIRS, TEXTS, float,
};
use crate::catalog::{Change, Intent, bytes, json};
use crate::derive::pieces;
use crate::solve::{Draft, Event, walk};
use crate::subject::blank;
use crate::{Case, Subject};

/// Roughly the most scalars in one random value.
const MOST_SCALARS: usize = 120;

/// `length` bytes that follow from `seed` alone, to stand in for a fuzzer's.
pub fn entropy(seed: u64, length: usize) -> Vec<u8> {
    let mut generator = fastrand::Rng::with_seed(seed);
    std::iter::repeat_with(|| generator.u8(..)).take(length).collect()
}

/// A source of choices.
pub struct Dice<'u> {
    bytes: Unstructured<'u>,
    /// Texts that come up again and again, so that keys meet and tie.
    palette: Vec<&'static str>,
    scalars: usize,
}

impl<'u> Dice<'u> {
    /// Choices that follow from `bytes`.
    pub fn new(bytes: &'u [u8]) -> Self {
        let mut dice = Self { bytes: Unstructured::new(bytes), palette: Vec::new(), scalars: 0 };
        let simple = TEXT_PAIRS.map(|(_, low, high, _)| vec![low, high]);
        let compound = COMPOUND_PAIRS.map(|(_, low, high, _)| [low, high].concat());
        let palettes = [&[vec!["a", "b", "c"]][..], &simple, &compound].concat();
        dice.palette = dice.pick(&palettes).cloned().unwrap_or_default();
        dice
    }

    /// A number below `bound`, or 0 once the bytes have run out.
    pub fn below(&mut self, bound: usize) -> usize {
        self.bytes.choose_index(bound).unwrap_or_default()
    }

    /// One of `choices`, if there is any.
    pub fn pick<'c, T>(&mut self, choices: &'c [T]) -> Option<&'c T> {
        choices.get(self.below(choices.len()))
    }

    fn integer(&mut self) -> u64 {
        match self.below(8) {
            0..=4 => self.below(5) as u64,
            5 => self.below(256) as u64,
            6 => self.pick(&INTEGERS).map_or(0, |&(_, it, _)| it),
            _ => self.bytes.arbitrary::<u64>().unwrap_or_default() >> self.below(64),
        }
    }

    fn text(&mut self) -> String {
        let index = self.below(self.palette.len());
        match self.below(8) {
            0..=4 => self.palette[index].to_owned(),
            5 => self.pick(&TEXTS).map_or("", |it| it.1).to_owned(),
            6 => self.pick(&JSON_TEXTS).map_or("", |it| it.1).to_owned(),
            _ => (0..self.below(4))
                .map(|_| self.bytes.arbitrary::<char>().unwrap_or_default())
                .collect(),
        }
    }

    fn many<T>(&mut self, mut one: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::new();
        while self.scalars < MOST_SCALARS && self.below([8, 3, 2][items.len().min(2)]) > 0 {
            self.scalars += 1;
            items.push(one(self));
        }
        items
    }

    /// Any value of type `ty`, with no regard to rules.
    fn value(&mut self, spec: &Spec, ty: &Ty) -> Value {
        match ty {
            Ty::Record(_) | Ty::Optional(_) if self.scalars >= MOST_SCALARS => blank(spec, ty),
            Ty::Int(width) => {
                let number = i128::from(self.integer());
                Value::Int(width.wrap(if width.is_signed && self.below(3) > 1 {
                    !number
                } else {
                    number
                }))
            }
            Ty::Float(bits) => match self.pick(&FLOATS).filter(|_| self.below(3) > 1) {
                Some(&awkward) => float(awkward, *bits),
                None => Value::from_float(self.below(9) as f64 / 2.0, *bits),
            },
            Ty::Enum(id) => Value::variant(spec, *id, self.below(spec.enum_of(*id).variants.len())),
            Ty::Unit => Value::Unit,
            Ty::Record(id) if spec[*id].switch.is_some() => {
                let cases = &spec[*id].fields;
                let index =
                    (spec.plainest_case(&spec[*id]) + self.below(cases.len())) % cases.len();
                self.scalars += 1;
                Value::Case(index, self.value(spec, &cases[index].ty).into())
            }
            Ty::Bool => Value::Bool(self.below(3) > 0),
            Ty::Text => Value::Text(self.text()),
            Ty::Bytes => Value::Bytes(self.many(|dice| dice.below(256) as u8)),
            Ty::Number => Value::Number(
                self.pick(&NUMBERS).and_then(|it| it.1.parse().ok()).unwrap_or_default(),
            ),
            Ty::List(item) => Value::List(self.many(|dice| dice.value(spec, item))),
            Ty::Map(item) => Value::Map(
                self.many(|dice| (dice.text(), dice.value(spec, item))).into_iter().collect(),
            ),
            Ty::Record(id) => Value::Record(
                spec[*id].fields.iter().map(|field| self.value(spec, &field.ty)).collect(),
            ),
            Ty::Optional(inner) if self.below(2) > 0 => {
                self.scalars += 1;
                self.value(spec, inner)
            }
            Ty::Optional(_) => Value::Absent,
        }
    }

    /// A value of `subject` that keeps every rule, and its bytes. `None` if the solver gave up.
    pub fn valid(&mut self, subject: Subject<'_>) -> Option<(Case, Data)> {
        let (spec, def) = (subject.spec, subject.def());
        let taste = self.below(8);
        self.scalars = 0;
        let params = def
            .params
            .iter()
            .map(|it| if it.ty.is_optional() { Value::Absent } else { self.value(spec, &it.ty) });
        let case = Case { params: params.collect(), value: self.value(spec, &def.ty) };
        subject.completed(&Draft::new(subject, case).with_taste(taste).solved()?.case)
    }

    /// The `valid` case, changed so that one check fails, with its bytes and that check.
    pub fn broken(&mut self, subject: Subject<'_>, valid: &Case) -> Option<(Case, Data, CheckId)> {
        let mut spots = Vec::new();
        let _ = walk::<()>(subject, valid, &mut |event| {
            if let Event::Check(firing) = event
                && subject.spec[firing.check.rule].level != Level::Note
                && !firing.is_trivial()
            {
                spots.push(firing.spot());
            }
            ControlFlow::Continue(())
        });
        // Each check gets the same chance, however often it fires.
        let mut checks: Vec<CheckId> = spots.iter().map(|spot| spot.check).collect();
        checks.sort();
        checks.dedup();
        let check = *self.pick(&checks)?;
        spots.retain(|spot| spot.check == check);
        let (spot, draft) = (self.pick(&spots)?, Draft::new(subject, valid.clone()));
        let fix = self.pick(&draft.ways(spot, false))?.clone();
        let case = draft.breaking(spot).with(&fix)?.solved()?.case;
        let data = Writer::new(subject.spec)
            .holding(Some(check))
            .write_unchecked(subject.ty, &case.params, &case.value)
            .ok()?;
        (subject.read(&case.params, &data).broken_check == Some(check))
            .then_some((case, data, check))
    }

    /// The bytes of `case` with one piece changed, and all that is derived from it made to fit.
    pub fn tampered(&mut self, subject: Subject<'_>, case: &Case) -> Option<Data> {
        let mut all = pieces(subject, case);
        // Each kind of piece gets the same chance, however many there are of it.
        let kind = |site: &Site| {
            (
                std::mem::discriminant(&site.piece),
                if let Piece::Int(_, role) = site.piece { Some(role) } else { None },
            )
        };
        let mut kinds = Vec::new();
        for kind in all.iter().map(|(site, _)| kind(site)) {
            kinds.extend((!kinds.contains(&kind)).then_some(kind));
        }
        let chosen = *self.pick(&kinds)?;
        all.retain(|(site, _)| kind(site) == chosen);
        let (site, bytes) = self.pick(&all)?;
        let changed = self.changed(subject, site, bytes);
        let mut tamper = |at: Site, bytes: &mut Vec<u8>| {
            if at == *site {
                bytes.clone_from(&changed);
            }
        };
        Writer::new(subject.spec)
            .tampering(&mut tamper)
            .write_unchecked(subject.ty, &case.params, &case.value)
            .ok()
    }

    fn changed(&mut self, subject: Subject<'_>, site: &Site, old: &[u8]) -> Vec<u8> {
        let changes = match &site.piece {
            Piece::Int(int, role) => {
                let (mut changes, other) = (bytes::integer(*int, *role), self.integer());
                changes.push(bytes::renumber(*int, "", "", Intent::Harmless, move |_| Some(other)));
                let step = if other % 2 == 0 { 1 } else { 1 << 32 };
                changes.push(bytes::renumber(*int, "", "", Intent::Harmless, move |it| {
                    it.checked_add(step)
                }));
                changes
            }
            Piece::Text => bytes::text(),
            Piece::Compressed(method) => bytes::stream(*method),
            Piece::Json(ty) => self.json_changes(subject.spec, *ty, old),
            _ => bytes::region(old.len()),
        };
        // A change may need some text to work on. Just inside the last quote is a good place.
        let chosen = self.pick(&changes).filter(|_| self.below(8) < 7).and_then(|change| {
            let needed = change.needs.as_deref().unwrap_or_default();
            let text = if let Piece::Json(ty) = site.piece {
                subject.spec[ty].json.as_ref()
            } else {
                None
            };
            let (at, needed) = match text {
                Some(text) => (
                    memchr::memrchr(b'"', old).unwrap_or_default(),
                    json::spelled(text.escape, needed),
                ),
                None => (old.len(), needed.into()),
            };
            (change.rewrite)(&[&old[..at], &needed, &old[at..]].concat())
        });
        chosen.unwrap_or_else(|| self.scrambled(old))
    }

    fn json_changes<'s>(&mut self, spec: &'s Spec, ty: TypeId, old: &[u8]) -> Vec<Change<'s>> {
        let Some(text) = spec[ty].json.as_ref().map(|text| spec.json_text(text)) else {
            return Vec::new();
        };
        match self.below(4) {
            0 => json::whole(&text),
            1 => json::strings(&text),
            2 => bytes::text(),
            _ => {
                let path = self.path_into(&serde_json::from_slice(old).unwrap_or_default());
                let mut changes = json::wrong_types(
                    &text,
                    &path,
                    if self.below(2) == 0 { &Ty::Text } else { &Ty::UINT },
                );
                changes.extend(json::omitted(&text, &path, false));
                changes.extend(json::unknown_keys(&text, &path, true));
                changes
            }
        }
    }

    fn path_into(&mut self, mut value: &serde_json::Value) -> Path {
        let mut path = Path::default();
        loop {
            let parts: Vec<(Step, _)> = match value {
                serde_json::Value::Array(items) => {
                    items.iter().enumerate().map(|(index, it)| (Step::Item(index), it)).collect()
                }
                serde_json::Value::Object(entries) => {
                    entries.iter().map(|(key, it)| (Step::field(key), it)).collect()
                }
                _ => Vec::new(),
            };
            let Some((step, part)) = self.pick(&parts).filter(|_| self.below(5) < 4) else {
                return path;
            };
            path.0.push(step.clone());
            value = part;
        }
    }

    /// `old` with one byte changed, added or dropped.
    fn scrambled(&mut self, old: &[u8]) -> Vec<u8> {
        let (at, mut new) = (self.below(old.len() + 1), old.to_vec());
        match (self.below(3), at < old.len()) {
            (0, true) => new[at] ^= 1 << self.below(8),
            (1, true) => drop(new.remove(at)),
            _ => new.insert(at, self.below(256) as u8),
        }
        new
    }

    /// Input for `subject` that is valid, or has a rule broken, or has a piece changed.
    pub fn input(&mut self, subject: Subject<'_>) -> Option<(Vec<Value>, Data)> {
        // The damage has dice of its own, so that it stays the same while the value shrinks.
        let kind = self.below(5);
        let mut damage = Dice::new(self.bytes.bytes(self.bytes.len().min(24)).ok()?);
        let (case, data) = self.valid(subject)?;
        let damaged = match kind {
            0 => None,
            1 | 2 => (0..4)
                .find_map(|_| damage.broken(subject, &case))
                .map(|(case, data, _)| (case.params, data)),
            _ => damage.tampered(subject, &case).map(|data| (case.params.clone(), data)),
        };
        Some(damaged.unwrap_or((case.params, data)))
    }
}
