//! Vectors on both sides of each check.

use segspec_language::interpret::Value;
use segspec_language::model::{Check, CheckKind, Delta, Expr, ExprKind, Medium, Shape, Ty, Var};

use super::places::{Among, Place, What};
use super::valid::{SOUND, filled};
use super::{Deriver, Fault, Label};
use crate::catalog::Intent;
use crate::catalog::values::{COMPOUND_PAIRS, INTEGER_PAIRS, OTHER_ORDERS, TEXT_PAIRS};
use crate::solve::{Address, Draft, Slot, Spot, resized};

/// Keys for the items of a list.
type Keys = Vec<Vec<Value>>;

/// A list with given keys, and the item at which its check fails if it does.
struct Arrangement {
    way: String,
    comment: String,
    keys: Keys,
    fails_at: Option<usize>,
}

impl<'s> Deriver<'s, '_> {
    pub(super) fn checks(&mut self, place: &Place<'s>) {
        let (checks, about) = match place.what {
            What::Type(def) => (&def.checks, place.clone()),
            What::Shape(Shape::List(list)) => (&list.checks, place.item()),
            What::Shape(Shape::Folders(folders)) => (&folders.checks, place.item()),
            _ => return,
        };
        for (index, check) in checks.iter().enumerate() {
            let is_like_the_last = check.target().is_some()
                && checks[..index].last().is_some_and(|last| last.rule == check.rule);
            let is_thorough =
                !is_like_the_last && (place.is_in_focus || !self.memory.checks.contains(&check.id));
            // That a folder reads the one inside it shows in one rule between files as well as in all.
            let is_between_files =
                matches!(place.what, What::Type(def) if def.medium == Medium::Files);
            if !place.is_in_focus
                && !is_between_files
                && self.memory.checks_in_folders.contains(&check.id)
            {
                continue;
            }
            match &check.kind {
                CheckKind::Order { keys, .. } | CheckKind::Unique(keys) => {
                    self.arrangements(place, check, keys, is_thorough)
                }
                CheckKind::Tiles { .. } => self.tiling(place, check, is_thorough),
                _ => self.either_side(&about, check, is_thorough),
            }
        }
    }

    /// Valid values with `place` in them, from the smallest up, each with the firing of `check` there.
    fn starting_points(
        &self,
        place: &Place<'s>,
        check: &Check,
        among: Among,
    ) -> Vec<(Draft<'s>, Spot)> {
        let inner: Vec<Place<'s>> =
            self.places.iter().filter(|it| it.lies_in(place)).cloned().collect();
        let fillings = [None, Some(Among::Only), Some(Among::LastOfTwo)]
            .into_iter()
            .take(if among == Among::Only { 3 } else { 1 });
        let drafts = fillings.filter_map(|filling| {
            let case = filling.map_or(Some(self.subject.blank()), |it| {
                Some(filled(self.subject, &inner, it)?.case)
            })?;
            let mut draft = Draft::new(self.subject, case);
            let address = place.reach(&mut draft, among)?;
            // With a first gap of 1, the next item's gap differs from its value.
            if let (Some((list, Slot::Item(1))), What::Shape(Shape::List(shape))) =
                (address.split(), place.what)
            {
                let first = list.join(Slot::Item(0));
                let gap = shape.delta.map(|delta| {
                    if let Delta::Field(index) = delta {
                        first.join(Slot::Field(index))
                    } else {
                        first
                    }
                });
                gap.map_or(Some(()), |gap| draft.pin(&gap, Value::Int(1)))?;
            }
            let mut draft = draft.solved()?;
            let spot = draft.spot(check.id, &address)?;
            // A check on something optional has nothing to say until that is there.
            for fix in draft.presence(&spot) {
                draft =
                    draft.clone().with(&fix).and_then(Draft::solved).map_or(draft, Draft::loosened);
            }
            draft.case = self.subject.completed(&draft.case)?.0;
            Some((draft, spot))
        });
        drafts.collect()
    }

    fn either_side(&mut self, place: &Place<'s>, check: &'s Check, is_thorough: bool) {
        let demand = match &check.kind {
            CheckKind::Computed { target, formula } => {
                format!("`{}` must be `{}`", target.text, formula.text)
            }
            CheckKind::Refers { key, to } => format!("`{}` must be among `{}`", key.text, to.text),
            _ => format!("`{}` must hold", check.exprs()[0].text),
        };
        let mut done: Vec<String> = Vec::new();
        for (draft, spot) in self.starting_points(place, check, Among::Only) {
            for fix in draft.ways(&spot, false) {
                // Only in bytes does a reader's integer type decide what a distant value turns into.
                let is_needless =
                    fix.is_distant() && (place.json.is_some() || check.target().is_some());
                if is_needless || done.contains(&fix.way) || !done.is_empty() && !is_thorough {
                    continue;
                }
                let Some(broken) = draft.clone().breaking(&spot).with(&fix).and_then(Draft::solved)
                else {
                    continue;
                };
                let label = Label::new(
                    place,
                    &fix.way,
                    format!("{demand}, but: {}", fix.way.replace('-', " ")),
                );
                done.extend(
                    self.add(label, &broken.case, Fault::Check(check.id)).map(|()| fix.way),
                );
            }
            let is_condition = matches!(check.kind, CheckKind::Require(_));
            for fix in draft
                .ways(&spot, true)
                .into_iter()
                .filter(|it| is_thorough && is_condition && !it.is_distant())
            {
                let way = format!("{}/{}", self.subject.spec[check.rule].id, fix.way);
                if let Some(edge) = draft
                    .clone()
                    .with(&fix)
                    .and_then(Draft::solved)
                    .filter(|_| !done.contains(&way))
                {
                    let label = Label::new(place, &way, format!("{demand}, and only just does"));
                    done.extend(self.add(label, &edge.case, SOUND).map(|()| way));
                }
            }
        }
        if !self.memory.checks.contains(&check.id) {
            self.breaking_layout_too(place, check, &demand);
        }
        if is_thorough && place.is_repeated() && !self.has_folder_above {
            let placements =
                [(Among::LastOfTwo, "in-last-of-two"), (Among::FirstOfTwo, "in-first-of-two")];
            for (among, way) in placements.into_iter().take(if place.is_in_focus { 2 } else { 1 }) {
                self.starting_points(place, check, among).into_iter().find_map(|(draft, spot)| {
                    draft.ways(&spot, false).iter().find_map(|fix| {
                        let broken = draft.clone().breaking(&spot).with(fix)?.solved()?;
                        self.add(
                            Label::new(place, way, format!("{demand} for every item")),
                            &broken.case,
                            Fault::Check(check.id),
                        )
                    })
                });
            }
        }
    }

    /// For a rule that no value can break alone, as when a count may not be huge.
    fn breaking_layout_too(
        &mut self,
        place: &Place<'s>,
        check: &'s Check,
        demand: &str,
    ) -> Option<()> {
        let intent = Intent::Destroys(&self.subject.spec[check.rule]);
        self.starting_points(place, check, Among::Only).into_iter().find_map(|(draft, spot)| {
            draft.ways(&spot, false).iter().find_map(|fix| {
                let label = Label::new(
                    place,
                    &fix.way,
                    format!("{demand}, but: {}", fix.way.replace('-', " ")),
                );
                self.add_heedless(label, &draft.case, fix, Some(check.id), intent)
            })
        })
    }

    fn arrangements(
        &mut self,
        place: &Place<'s>,
        check: &'s Check,
        parts: &[Expr],
        is_thorough: bool,
    ) {
        let all = arrangements(&check.kind, parts, self.share());
        for arrangement in all.iter().take(if is_thorough { usize::MAX } else { 1 }) {
            self.arrange(place, check, parts, arrangement, (Among::Only, ""));
        }
        if let (Some(first), true) =
            (all.first(), is_thorough && place.is_repeated() && !self.has_folder_above)
        {
            self.arrange(place, check, parts, first, (Among::FirstOfTwo, "-in-first-of-two"));
            self.arrange(place, check, parts, first, (Among::LastOfTwo, "-in-last-of-two"));
        }
    }

    fn arrange(
        &mut self,
        place: &Place<'s>,
        check: &Check,
        parts: &[Expr],
        arrangement: &Arrangement,
        (among, suffix): (Among, &str),
    ) -> Option<()> {
        let (mut draft, list) = place.draft(self.subject, among)?;
        let fixed = if let What::Shape(shape) = place.what {
            shape.amount().and_then(|it| it.0.constant())
        } else {
            None
        };
        let length = fixed.map_or(Ok(arrangement.keys.len()), usize::try_from).ok()?;
        let spare = length.checked_sub(arrangement.keys.len())?;
        // Blank items can come before those that count only if keys may repeat.
        let first = if let CheckKind::Order { strict: false, .. } = check.kind { spare } else { 0 };
        draft.pin(
            &list,
            resized(self.subject.spec, list.ty(self.subject), draft.get(&list)?, length)?,
        )?;

        // The layout may fix the length of a key.
        let sample = draft.clone().solved();
        for (index, key) in (first..).zip(&arrangement.keys) {
            for (part, value) in parts.iter().zip(key) {
                let address = within(list.join(Slot::Item(index)), part)?;
                let length = sample
                    .as_ref()
                    .and_then(|it| it.get(&address))
                    .map_or(0, |it| it.bytes().len());
                draft.pin(&address, padded(value.clone(), if length > 1 { length } else { 0 }))?;
            }
        }
        let rule = &self.subject.spec[check.rule].id;
        let (fault, way) = match arrangement.fails_at {
            Some(index) => {
                draft = draft.breaking(&Spot {
                    check: check.id,
                    address: list.join(Slot::Item(first + index)),
                });
                (Fault::Check(check.id), format!("{}{suffix}", arrangement.way))
            }
            None => (SOUND, format!("{rule}/{}", arrangement.way)),
        };
        let wraps = matches!(place.what, What::Shape(Shape::List(it)) if it.delta.is_some())
            && arrangement.comment.starts_with(REVERSED);
        let comment = format!(
            "{}{}",
            arrangement.comment,
            if wraps { " The gaps add up past 2^64 - 1." } else { "" }
        );
        self.add(Label::new(place, way, comment), &draft.solved()?.case, fault)
    }
}

const REVERSED: &str = "Two keys are the wrong way round.";

/// `key`, padded in front to `length` bytes if it is text or bytes.
fn padded(key: Value, length: usize) -> Value {
    match key {
        Value::Text(text) => Value::Text("a".repeat(length.saturating_sub(text.len())) + &text),
        Value::Bytes(bytes) => {
            Value::Bytes([vec![0; length.saturating_sub(bytes.len())], bytes].concat())
        }
        other => other,
    }
}

/// Where the key `part` lies in the `item`.
fn within(item: Address, part: &Expr) -> Option<Address> {
    match &part.kind {
        ExprKind::Var(Var::Item) => Some(item),
        ExprKind::Var(Var::ItemField(index)) => Some(item.join(Slot::Field(*index))),
        ExprKind::Member { record, index, .. } => {
            Some(within(item, record)?.join(Slot::Field(*index)))
        }
        _ => None,
    }
}

/// The `rank`th of a few plain values of type `ty`, in order.
fn plain(ty: &Ty, rank: u8) -> Value {
    match ty {
        Ty::Int(_) => Value::Int(i128::from(rank) + 1),
        Ty::Enum(_) => Value::Variant(rank.into(), String::new()),
        Ty::Bool => Value::Bool(rank > 0),
        Ty::Bytes => Value::Bytes(vec![0x7f + rank]),
        _ => Value::Text(char::from(b'a' + rank).to_string()),
    }
}

fn arrangements(kind: &CheckKind, parts: &[Expr], most_pairs: usize) -> Vec<Arrangement> {
    let (is_ordered, is_strict) = match kind {
        CheckKind::Order { strict, .. } => (true, *strict),
        _ => (false, true),
    };
    // A key whose part at `index` is `value`. The others tie.
    let key = |index: usize, value: Value| -> Vec<Value> {
        parts
            .iter()
            .enumerate()
            .map(|(at, part)| if at == index { value.clone() } else { plain(&part.ty, 0) })
            .collect()
    };
    let last = parts.len() - 1;
    let ranked =
        |ranks: &[u8]| ranks.iter().map(|&rank| key(last, plain(&parts[last].ty, rank))).collect();
    let mut all = Vec::new();
    let mut add = |way: &str, comment: &str, keys: Keys, fails_at: Option<usize>| {
        all.push(Arrangement { way: way.to_owned(), comment: comment.to_owned(), keys, fails_at });
    };
    let (repeat, descent) = (|at| is_strict.then_some(at), |at| is_ordered.then_some(at));
    if !is_strict {
        add("swap", REVERSED, ranked(&[1, 0]), Some(1));
    }
    add("duplicate", "A key occurs twice.", ranked(&[0, 0]), repeat(1));
    add("swap", REVERSED, ranked(&[1, 0]), descent(1));
    add(
        "duplicate-at-start",
        "The first two of three keys are equal.",
        ranked(&[0, 0, 1]),
        repeat(1),
    );
    add("duplicate-at-end", "The last two of three keys are equal.", ranked(&[0, 1, 1]), repeat(2));
    add(
        "swap-at-end",
        &format!("{REVERSED} Both follow the first."),
        ranked(&[0, 2, 1]),
        descent(2),
    );
    add("duplicate-apart", "A key comes back after another.", ranked(&[0, 1, 0]), Some(2));
    let blank_key = |ty: &Ty| match ty {
        Ty::Int(width) => Value::Int(width.least()),
        Ty::Text => Value::Text(String::new()),
        _ => plain(ty, 0),
    };
    let least: Vec<_> = parts.iter().map(|part| blank_key(&part.ty)).collect();
    add(
        "duplicate-least",
        "The least key occurs twice, which a default for \"no key yet\" hides.",
        vec![least.clone(), least],
        repeat(1),
    );
    let mut both_ways =
        |way: &str, comment: &str, low: Vec<Value>, high: Vec<Value>, is_reversible: bool| {
            add(way, comment, vec![low.clone(), high.clone()], None);
            if is_ordered && is_reversible {
                add(way, &format!("{REVERSED} {comment}"), vec![high, low], Some(1));
            }
        };
    let text = |text: &str| Value::Text(text.to_owned());
    for (index, part) in parts.iter().enumerate() {
        let pairs: Vec<_> = match part.ty {
            Ty::Int(width) if width.is_signed => {
                vec![("across-zero", Value::Int(-1), Value::Int(0), "The lower is negative.")]
            }
            Ty::Int(_) => INTEGER_PAIRS
                .map(|(way, low, high, why)| (way, low.into(), high.into(), why))
                .into(),
            Ty::Text => {
                TEXT_PAIRS.map(|(way, low, high, why)| (way, text(low), text(high), why)).into()
            }
            _ => Vec::new(),
        };
        for (rank, (way, low, high, comment)) in pairs.into_iter().take(most_pairs).enumerate() {
            let way = if parts.len() > 1 { format!("{}-{way}", part.text) } else { way.to_owned() };
            both_ways(&way, comment, key(index, low), key(index, high), rank < OTHER_ORDERS);
        }
    }
    if parts.len() > 1 && parts[..2].iter().all(|part| part.ty == Ty::Text) {
        for (way, low, high, comment) in COMPOUND_PAIRS {
            both_ways(way, comment, low.map(text).into(), high.map(text).into(), true);
        }
    }
    all
}
