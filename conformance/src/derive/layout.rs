//! Vectors for what frames a value: magic, tags, sizes, offsets, padding, streams and nesting.

use segspec_language::interpret::{Piece, Role, Site, Value};
use segspec_language::model::{
    Amount, Enum, Expr, Int, Shape, Switch, Ty, TypeDef, Width, Wrapper,
};
use segspec_runtime::{Path, Rule, rule};

use super::places::{Among, Place, What};
use super::valid::{SOUND, filled};
use super::{Deriver, Fault, Label};
use crate::catalog::Intent::{self, Breaks, Destroys};
use crate::catalog::{Change, bytes};
use crate::solve::{Draft, Fix, Frame};
use crate::subject::blank;

/// The most values that are tried for a change that the plainest ones give nothing to work on.
const MOST_SAMPLES: usize = 8;

/// The lowest and the highest number that is in `width` and is not `taken`.
fn unused(width: Width, taken: &[i128]) -> Vec<i128> {
    let is_free = |number: &i128| width.holds(*number) && !taken.contains(number);
    let neighbours = taken.iter().flat_map(|it| [it + 1, it - 1]).find(is_free);
    neighbours.into_iter().chain(Some(width.largest()).filter(is_free)).collect()
}

/// Changes that store each of `numbers`, from the bit `low` up, in the bits of `mask`.
fn unknown<'r>(
    int: Int,
    numbers: Vec<i128>,
    (low, mask): (u32, i128),
    rule: &'r Rule,
) -> Vec<Change<'r>> {
    let changes = numbers.into_iter().map(|number| {
        let way = format!("unknown-{number}").replace("--", "-minus-");
        bytes::storing(
            int,
            (number << low, mask),
            &way,
            &format!("has the unknown number {number}"),
            Destroys(rule),
        )
    });
    changes.collect()
}

impl<'s> Deriver<'s, '_> {
    pub(super) fn layout(&mut self, place: &Place<'s>) {
        match place.what {
            What::Type(def) if std::ptr::eq(def, self.subject.def()) && !place.names.is_empty() => {
                self.depths(place, def)
            }
            _ if !place.is_in_focus => {}
            What::Type(def) => self.type_layout(place, def),
            What::Shape(shape) => self.shape_layout(place, shape),
            What::Key(_) => {}
        }
    }

    fn type_layout(&mut self, place: &Place<'s>, def: &'s TypeDef) {
        if let Some(word) = def.word {
            self.integer(place, word, Role::Value);
            self.spoil(place, Piece::Int(word, Role::Value), self.word_changes(def, word));
        }
        if let Some(switch) = &def.switch {
            self.selectors(place, switch);
        }
        if let Some(Shape::Heap { is_full }) = def.fields.last().map(|it| &it.shape) {
            let intent = if *is_full { Breaks(&rule::TRAILING_BYTES) } else { Intent::Harmless };
            self.spoil(
                place,
                Piece::AfterHeap,
                vec![bytes::appending(
                    "unused-byte",
                    "has a byte in its heap that nothing leads to",
                    intent,
                )],
            );
        }
    }

    fn word_changes(&self, def: &TypeDef, word: Int) -> Vec<Change<'s>> {
        let free = (0..word.width().bits).filter(|bit| def.mask() >> bit & 1 == 0);
        let reserved = [free.clone().min(), free.max()].into_iter().flatten().map(|bit| {
            let comment = format!("has bit {bit} set, which belongs to no field");
            bytes::storing(
                word,
                (1 << bit, 0),
                &format!("bit-{bit}"),
                &comment,
                Destroys(&rule::RESERVED_BITS),
            )
        });
        let enums = def.fields.iter().flat_map(|field| match (&field.shape, &field.ty) {
            (Shape::Bits(bits), Ty::Enum(id)) => {
                let width = Width { bits: bits.high - bits.low + 1, is_signed: false };
                self.unknown_variants(
                    self.subject.spec.enum_of(*id),
                    word,
                    width,
                    (bits.low, bits.mask().into()),
                )
            }
            _ => Vec::new(),
        });
        reserved.chain(enums).collect()
    }

    fn unknown_variants(
        &self,
        declared: &Enum,
        int: Int,
        width: Width,
        bits: (u32, i128),
    ) -> Vec<Change<'s>> {
        let taken: Vec<i128> = declared.variants.iter().map(|it| it.number).collect();
        unknown(
            int,
            unused(width, &taken),
            bits,
            self.subject.spec.rule_or(declared.otherwise, &rule::UNKNOWN_VALUE),
        )
    }

    fn selectors(&mut self, place: &Place<'s>, switch: &'s Switch) {
        let rule = self.subject.spec.rule_or(switch.otherwise, &rule::UNKNOWN_VALUE);
        match &switch.on {
            Amount::Prefix(int) => {
                let taken: Vec<i128> = switch.selectors.iter().flatten().map(Value::int).collect();
                self.integer(place, *int, Role::Tag);
                self.spoil(
                    place,
                    Piece::Int(*int, Role::Tag),
                    unknown(*int, unused(int.width(), &taken), (0, -1), rule),
                );
            }
            Amount::Formula(on) | Amount::Measured(on) => {
                self.contradict(
                    place,
                    on,
                    ("no-case", "selects no case"),
                    Destroys(rule),
                    &|frame| {
                        frame
                            .unselected(switch, on)
                            .iter()
                            .flat_map(|it| frame.assign(on, it, ""))
                            .collect()
                    },
                );
            }
        }
    }

    fn shape_layout(&mut self, place: &Place<'s>, shape: &'s Shape) {
        let spec = self.subject.spec;

        match shape {
            Shape::Magic(_, named) => self.spoil(
                place,
                Piece::Magic,
                bytes::flips(Destroys(spec.rule_or(*named, &rule::MAGIC))),
            ),
            Shape::Align(_) => {
                self.spoil(place, Piece::Padding, bytes::flips(Breaks(&rule::PADDING)));
                self.spoil(
                    place,
                    Piece::Padding,
                    vec![bytes::left_out("unpadded", "lacks its padding")],
                );
            }
            Shape::Text(_) if shape.formula().is_some() => {
                self.spoil(place, Piece::Text, bytes::flips(Breaks(&rule::UTF8)))
            }
            Shape::Enum(declared) => {
                let changes =
                    self.unknown_variants(declared, declared.int, declared.int.width(), (0, -1));
                self.integer(place, declared.int, Role::Value);
                self.spoil(place, Piece::Int(declared.int, Role::Value), changes);
            }
            Shape::List(list) if spec.may_have_empty_items(list) => {
                self.empty_item(place, &list.item);
            }
            Shape::Wrapped(wrapper, _) => match &**wrapper {
                Wrapper::Sized(_) => self.spoil(place, Piece::Sized, bytes::ends()),
                Wrapper::Compressed(method, limit) => {
                    self.spoil(place, Piece::Compressed(*method), bytes::stream(*method));
                    self.spoil(place, Piece::Inflated, bytes::ends());
                    self.spoil(place, Piece::Inflated, vec![bytes::beyond(*limit)]);
                }
                Wrapper::At(offset) => self.offsets(place, offset),
                _ => {}
            },
            _ => {}
        }
        if shape.terminator().is_some() {
            self.spoil(
                place,
                Piece::Terminator,
                vec![bytes::left_out("unterminated", "lacks its terminator")],
            );
        }
        if let Some(formula) = shape.formula() {
            self.formula(
                place,
                formula,
                shape.amount().is_some_and(|(_, role)| role != Role::Offset),
            );
        }
    }

    /// Has `formula` lose its value, or if it `is_length`, be off by one.
    fn formula(&mut self, place: &Place<'s>, formula: &'s Expr, is_length: bool) {
        let steps = [
            (1, "one-too-many", "is one too high", &rule::TRUNCATED),
            (-1, "one-too-few", "is one too low", &rule::TRAILING_BYTES),
        ];
        for (step, way, what, rule) in steps.into_iter().filter(|_| is_length) {
            self.contradict(place, formula, (way, what), Destroys(rule), &|frame| {
                frame
                    .value(formula)
                    .map(|it| frame.assign(formula, &Value::Int(it.int() + step), ""))
                    .unwrap_or_default()
            });
        }
        self.contradict(
            place,
            formula,
            ("no-value", "has no value"),
            Destroys(&rule::NO_VALUE),
            &|frame| {
                let numbers = formula
                    .inputs()
                    .into_iter()
                    .filter_map(|input| Some(input).zip(input.ty.width()));
                let extremes = numbers.flat_map(|(input, width)| {
                    [width.least(), width.largest()].map(|it| (input, it))
                });
                extremes.flat_map(|(input, it)| frame.assign(input, &Value::Int(it), "")).collect()
            },
        );
    }

    fn offsets(&mut self, place: &Place<'s>, offset: &'s Amount) {
        let ways = [
            ("past-the-end", "leads past the end", u8::MAX.into(), &rule::TRUNCATED),
            ("before-the-heap", "leads to the start of its record", 0, &rule::OVERLAP),
        ];
        for (way, what, number, rule) in ways {
            match offset {
                Amount::Prefix(int) => {
                    let change = bytes::storing(
                        *int,
                        (number, -1),
                        way,
                        &format!("has an offset that {what}"),
                        Destroys(rule),
                    );
                    self.spoil(place, Piece::Int(*int, Role::Offset), vec![change]);
                }
                Amount::Formula(offset) | Amount::Measured(offset) => {
                    self.contradict(place, offset, (way, what), Destroys(rule), &|frame| {
                        frame.assign(offset, &Value::Int(number), "")
                    });
                }
            }
        }
    }

    fn empty_item(&mut self, place: &Place<'s>, item: &Shape) -> Option<()> {
        let (draft, first) = place.item().draft(self.subject, Among::FirstOfTwo)?;
        let (draft, spec) = (draft.solved()?, self.subject.spec);
        let mut edits = vec![(first.clone(), blank(spec, first.ty(self.subject)))];
        for formula in spec.layout_of(item) {
            let fixes = draft.about(formula, |frame| frame.assign(formula, &Value::Int(0), ""));
            edits.extend(fixes.into_iter().take(1).flat_map(|fix| fix.edits));
        }

        let label = Label::new(
            place,
            "empty-item",
            format!("an item of {} takes no bytes", self.describe(place)),
        );
        self.add_heedless(
            label,
            &draft.case,
            &Fix { way: String::new(), edits },
            None,
            Destroys(&rule::EMPTY_ITEM),
        )
    }

    /// Values that nest as deep as they may, and deeper. At `place`, the subject contains itself.
    fn depths(&mut self, place: &Place<'s>, def: &TypeDef) {
        let Some(limit) = def.max_depth.filter(|_| self.memory.depths.insert(self.subject.ty))
        else {
            return;
        };
        let too_deep = Fault::Bytes(Destroys(&rule::TOO_DEEP));
        for (depth, way, fault) in
            [(limit, "deepest", SOUND), (limit + 1, "one-too-deep", too_deep)]
        {
            let draft = place.repeated(depth as usize - 1).draft(self.subject, Among::Only);
            if let Some(draft) = draft.and_then(|(draft, _)| draft.solved()) {
                self.add(
                    Label::new(place, way, format!("values nest {depth} deep")),
                    &draft.case,
                    fault,
                );
            }
        }
    }

    /// Valid values with `place` in them, from the smallest up. The last lengthen other places by a
    /// byte in turn, which upsets an alignment.
    fn samples(&self, place: &Place<'s>) -> impl Iterator<Item = (Draft<'s>, Path)> + use<'s> {
        let (subject, place, all) = (self.subject, place.clone(), self.places.to_vec());
        let odd = all.clone().into_iter().filter_map(move |other| {
            let byte = match other.what {
                What::Shape(Shape::Bytes(_)) => Value::Bytes(vec![1]),
                What::Shape(Shape::Text(_)) => Value::Text("ab".to_owned()),
                _ => return None,
            };
            let (mut draft, address) = other.draft(subject, Among::Only)?;
            draft.pin(&address, byte).map(|()| draft)
        });
        let filled = [Among::Only, Among::LastOfTwo]
            .into_iter()
            .filter_map(move |among| Some(filled(subject, &all, among)?.case));
        let plain =
            [subject.blank()].into_iter().chain(filled).map(move |case| Draft::new(subject, case));
        plain.chain(odd.take(MOST_SAMPLES)).filter_map(move |mut draft| {
            let path = place.reach(&mut draft, Among::Only)?.path(subject);
            Some((draft.solved()?, path))
        })
    }

    /// Adds a vector for each of `changes` to the `piece` at `place`.
    fn spoil(&mut self, place: &Place<'s>, piece: Piece, mut changes: Vec<Change<'_>>) {
        for (draft, path) in self.samples(place) {
            changes.retain(|change| {
                let label = Label::new(
                    place,
                    &change.way,
                    format!("{} {}", self.describe(place), change.comment),
                );
                let site = Site { piece: piece.clone(), path: path.clone() };
                self.add_changed(label, &draft.case, Fault::Bytes(change.intent), &[(site, change)])
                    .is_none()
            });
            if changes.is_empty() {
                return;
            }
        }
    }

    /// Adds a vector in which one of `fixes` has changed what `formula` says, but not the value.
    fn contradict(
        &mut self,
        place: &Place<'s>,
        formula: &Expr,
        (way, what): (&str, &str),
        intent: Intent<'_>,
        fixes: &dyn Fn(&Frame<'_>) -> Vec<Fix>,
    ) {
        self.samples(place).filter(|_| formula.vars().next().is_some()).find_map(|(draft, _)| {
            draft.about(formula, fixes).iter().find_map(|fix| {
                let label = Label::new(place, way, format!("`{}` {what}", formula.text));
                self.add_heedless(label, &draft.case, fix, None, intent)
            })
        });
    }
}
