//! The places in a subject at which something can be tested, and the smallest value with each.

use segspec_language::interpret::Value;
use segspec_language::model::{Field, Medium, Shape, Ty, TypeDef, TypeId};

use crate::Subject;
use crate::solve::{Address, Draft, Slot, resized};
use crate::subject::{blank, blank_case};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Turn {
    Field(usize),
    Item,
}

/// Which item of each list on the way holds what is tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Among {
    Only,
    FirstOfTwo,
    LastOfTwo,
}

#[derive(Clone, Copy, Debug)]
pub enum What<'s> {
    /// A value of a named type starts here.
    Type(&'s TypeDef),
    /// A value of this shape does. It is no named type.
    Shape(&'s Shape),
    /// A field of a JSON object does.
    Key(&'s Field),
}

#[derive(Clone, Debug)]
pub struct Place<'s> {
    route: Vec<Turn>,
    /// The names of the fields on the way.
    pub names: Vec<&'s str>,
    pub what: What<'s>,
    /// Whether this subject tests it in every way. If not, a smaller one does.
    pub is_in_focus: bool,
    /// The JSON text that it lies in, and the length of the route to that.
    pub json: Option<(TypeId, usize)>,
}

/// All places in `subject`, in field order.
pub fn places(subject: Subject<'_>) -> Vec<Place<'_>> {
    find(subject, false)
}

/// Likewise, with no type in bytes left to a smaller subject.
pub fn places_in_full(subject: Subject<'_>) -> Vec<Place<'_>> {
    find(subject, true)
}

fn find(subject: Subject<'_>, is_alone: bool) -> Vec<Place<'_>> {
    let root = Place {
        route: Vec::new(),
        names: Vec::new(),
        what: What::Type(subject.def()),
        is_in_focus: true,
        json: None,
    };
    let mut finder = Finder { subject, is_alone, found: Vec::new() };
    finder.named(subject.ty, root);
    finder.found
}

struct Finder<'s> {
    subject: Subject<'s>,
    is_alone: bool,
    found: Vec<Place<'s>>,
}

impl<'s> Finder<'s> {
    fn named(&mut self, ty: TypeId, mut place: Place<'s>) {
        let def = &self.subject.spec[ty];
        // A folder takes on all in its binary files, since many ports have no smaller entry point.
        let is_delegated = match self.subject.def().medium {
            Medium::Files => {
                def.medium == Medium::Files || def.traits.takes_rest && def.json.is_some()
            }
            _ => !self.is_alone && def.stands_alone() && def.synonym().is_none(),
        };
        let is_same =
            |seen: &Place<'_>| matches!(seen.what, What::Type(other) if std::ptr::eq(def, other));
        let is_repeat = def.synonym().is_none() && self.found.iter().any(is_same);
        place.is_in_focus &= ty == self.subject.ty || !is_delegated && !is_repeat;
        place.json = def.json.as_ref().map(|_| (ty, place.route.len())).or(place.json);
        self.found.push(Place { what: What::Type(def), ..place.clone() });
        if is_repeat && def.max_depth.is_some() {
            return;
        }
        for (index, field) in def.fields.iter().enumerate() {
            let mut place = place.clone();
            if !def.is_alias {
                place.route.push(Turn::Field(index));
                place.names.push(&field.name);
                self.found.extend(
                    def.holds_json().then(|| Place { what: What::Key(field), ..place.clone() }),
                );
            }
            self.shape(&field.shape, place);
        }
    }

    fn shape(&mut self, shape: &'s Shape, mut place: Place<'s>) {
        if let Shape::Named(used) = shape {
            return self.named(used.ty, place);
        }
        self.found.push(Place { what: What::Shape(shape), ..place.clone() });
        if let Shape::List(_) | Shape::Folders(_) = shape {
            place.route.push(Turn::Item);
        }
        match (shape, shape.inner()) {
            (Shape::Folders(folders), _) => self.named(folders.item.ty, place),
            (_, Some(inner)) => self.shape(inner, place),
            _ => {}
        }
    }
}

impl<'s> Place<'s> {
    /// The place of each item of the list that is here.
    pub fn item(&self) -> Self {
        Self { route: [&self.route[..], &[Turn::Item]].concat(), ..self.clone() }
    }

    /// The place that lies `levels` times as deep, if this is where the subject contains itself.
    pub fn repeated(&self, levels: usize) -> Self {
        Self { route: self.route.repeat(levels), ..self.clone() }
    }

    /// The place of the JSON text that this lies in.
    pub fn json_text(&self) -> Option<Self> {
        self.json.map(|(_, depth)| Self { route: self.route[..depth].to_vec(), ..self.clone() })
    }

    /// Whether the place lies in a list, where there may be more like it.
    pub fn is_repeated(&self) -> bool {
        self.route.contains(&Turn::Item)
    }

    /// Whether it is an item of a list rather than a field.
    pub fn is_item(&self) -> bool {
        self.route.last() == Some(&Turn::Item)
    }

    pub fn lies_in(&self, other: &Self) -> bool {
        self.route.starts_with(&other.route)
    }

    /// A blank value that has this place, and the place's address in it.
    pub fn draft(&self, subject: Subject<'s>, among: Among) -> Option<(Draft<'s>, Address)> {
        let mut draft = Draft::new(subject, subject.blank());
        let address = self.reach(&mut draft, among)?;
        Some((draft, address))
    }

    /// Adds what `draft` lacks on the way to this place, and keeps that.
    pub fn reach(&self, draft: &mut Draft<'s>, among: Among) -> Option<Address> {
        let (subject, mut address) = (draft.subject, Address::default());
        let (length, index) = match among {
            Among::Only => (1, 0),
            Among::FirstOfTwo => (2, 0),
            Among::LastOfTwo => (2, 1),
        };
        for turn in self.route.iter().map(Some).chain([None]) {
            let ty: &Ty = address.ty(subject);
            let value = address.get_mut(&mut draft.case)?;
            if *value == Value::Absent {
                *value = blank(subject.spec, ty.present());
            }
            if turn == Some(&Turn::Item) && value.length() < length {
                *value = resized(subject.spec, ty, value, length)?;
            }
            if let (Some(Turn::Field(wanted)), Value::Case(case, _), Ty::Record(id)) =
                (turn, &*value, ty.present())
                && wanted != case
            {
                *value = blank_case(subject.spec, &subject.spec[*id], *wanted);
            }
            let slot = match (turn, &*value) {
                (None, _) => break,
                (Some(Turn::Field(field)), _) => Slot::Field(*field),
                (_, Value::Map(entries)) => Slot::Key(entries.keys().nth(index)?.clone()),
                _ => Slot::Item(index),
            };
            if let (Slot::Item(_), Among::FirstOfTwo) = (&slot, among) {
                draft.keep(&address.join(Slot::Item(1)));
            }
            address = address.join(slot);
        }
        draft.keep(&address);
        Some(address)
    }
}
