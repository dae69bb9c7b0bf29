//! Vectors whose fault lies in the bytes rather than in the value.

use segspec_language::interpret::{Piece, Role, Site, Value};
use segspec_language::model::{Amount, Int, JsonScalar, Medium, Shape, Ty};
use segspec_runtime::json::{Escape, Text};
use segspec_runtime::{Data, Path, rule};

use super::places::{Among, Place, What};
use super::tiling::pieces;
use super::valid::{filled, map_with};
use super::{Deriver, Fault, Label};
use crate::catalog::values::{OTHER_ORDERS, TEXT_PAIRS};
use crate::catalog::{Change, Intent, Spread, bytes, json};
use crate::solve::{Address, Draft};

/// Puts the text that a change needs into the value at an address.
type Supply<'s> = fn(&mut Draft<'s>, &Address, &str) -> Option<()>;

fn as_value(draft: &mut Draft<'_>, address: &Address, text: &str) -> Option<()> {
    draft.pin(address, Value::Text(text.to_owned()))
}

fn as_key(draft: &mut Draft<'_>, address: &Address, text: &str) -> Option<()> {
    draft.pin_whole(address, map_with(draft.subject, address, &[text]))
}

impl<'s> Deriver<'s, '_> {
    pub(super) fn damage(&mut self, place: &Place<'s>) {
        if let Some(text) = place.json.and_then(|(ty, _)| self.subject.spec[ty].json.as_ref()) {
            return self.json_damage(place, &self.subject.spec.json_text(text), text.length);
        }
        match place.what {
            What::Type(def)
                if std::ptr::eq(def, self.subject.def()) && def.medium == Medium::Bytes =>
            {
                self.regions(place);
            }
            What::Shape(Shape::File(_)) => {
                self.regions(place);
            }
            _ if !place.is_in_focus => {}
            What::Shape(Shape::Int(int)) => self.integer(place, *int, Role::Value),
            What::Shape(Shape::Slice(slice)) => {
                self.integer(place, slice.offset, Role::Offset);
                self.integer(place, slice.length, Role::Length);
                self.regions(place);
            }
            What::Shape(shape) => {
                if let Some((Amount::Prefix(int), role)) = shape.amount() {
                    self.integer(place, *int, role);
                }
                if let Shape::Text(_) = shape {
                    self.each(place, Piece::Text, "", &bytes::text(), as_value);
                }
            }
            _ => {}
        }
    }

    pub(super) fn integer(&mut self, place: &Place<'s>, int: Int, role: Role) {
        let part = if role == Role::Value { String::new() } else { role.name() };
        self.each(place, Piece::Int(int, role), &part, &bytes::integer(int, role), as_value);
    }

    /// Adds a vector for each of `changes` to a `piece` at `place`, or to its JSON text.
    fn each(
        &mut self,
        place: &Place<'s>,
        piece: Piece,
        part: &str,
        changes: &[Change<'_>],
        supply: Supply<'s>,
    ) {
        for change in changes {
            let way =
                if part.is_empty() { change.way.clone() } else { format!("{part}-{}", change.way) };
            let whose = if part.is_empty() {
                self.describe(place)
            } else {
                format!("the {part} of {}", self.describe(place))
            };
            self.spread(change.spread, place, &change.way, |deriver| {
                // The smallest value may give the change nothing to work on.
                (0..3).find_map(|fullness| {
                    let (draft, site) = deriver.prepared(place, fullness, change, supply)?;
                    let label = Label::new(place, &way, format!("{whose} {}", change.comment));
                    deriver.add_changed(
                        label,
                        &draft.case,
                        Fault::Bytes(change.intent),
                        &[(Site { path: site, piece: piece.clone() }, change)],
                    )
                })
            });
        }
    }

    /// A valid value with `place` in it, and the path of that place or of the JSON text around it.
    fn prepared(
        &self,
        place: &Place<'s>,
        fullness: u8,
        change: &Change<'_>,
        supply: Supply<'s>,
    ) -> Option<(Draft<'s>, Path)> {
        let (mut draft, address) = place.draft(self.subject, Among::Only)?;
        if fullness > 0 {
            let is_list = matches!(address.ty(self.subject).present(), Ty::List(_) | Ty::Map(_));
            is_list.then(|| {
                place
                    .item()
                    .reach(&mut draft, if fullness == 1 { Among::Only } else { Among::LastOfTwo })
            })??;
        }
        if let Some(text) = &change.needs {
            supply(&mut draft, &address, text)?;
        }
        let site =
            place.json_text().map_or(Some(address), |text| text.reach(&mut draft, Among::Only))?;
        Some((draft.solved()?, site.path(self.subject)))
    }

    /// Cuts and lengthens the file, slice or input at `place`, and takes a file away.
    fn regions(&mut self, place: &Place<'s>) -> Option<()> {
        let inner: Vec<Place<'s>> =
            self.places.iter().filter(|it| it.lies_in(place)).cloned().collect();
        let mut draft = filled(self.subject, &inner, Among::Only)?;
        let path = place.reach(&mut draft, Among::Only)?.path(self.subject);
        let case = draft.solved()?.case;
        let is_json = inner.iter().any(|it| {
            it.json.is_some() && matches!(it.what, What::Type(def) if def.traits.takes_rest)
        });
        for (site, contents) in
            pieces(self.subject, &case).into_iter().filter(|(it, _)| it.path == path)
        {
            let (name, changes) = match &site.piece {
                Piece::Input => ("the input".to_owned(), bytes::region(contents.len())),
                Piece::Slice => (
                    format!("the slice of {}", self.describe(place)),
                    bytes::region(contents.len()),
                ),
                Piece::File(name) => (format!("`{name}`"), bytes::region(contents.len())),
                Piece::Pool(name) => (format!("`{name}`"), Vec::new()),
                _ => continue,
            };
            for change in changes.iter().take(if is_json || !place.is_in_focus {
                0
            } else {
                self.share().saturating_add(1)
            }) {
                let label = Label::new(place, &change.way, format!("{name} {}", change.comment));
                self.add_changed(
                    label,
                    &case,
                    Fault::Bytes(change.intent),
                    &[(site.clone(), change)],
                );
            }
            if let Piece::File(file) | Piece::Pool(file) = &site.piece {
                // Where the file would be empty, taking its absence for that goes unnoticed.
                let smallest = place
                    .draft(self.subject, Among::Only)
                    .and_then(|it| it.0.solved())
                    .map_or(case.clone(), |it| it.case);
                let Some(Data::Files(mut files)) = self.subject.write(&smallest) else { continue };
                files.remove(file);
                let label = Label::new(
                    place,
                    file.rsplit('/').next().unwrap_or_default(),
                    format!("{name} is not there"),
                );
                self.add_data(
                    label,
                    &smallest,
                    Fault::Bytes(Intent::Destroys(&rule::MISSING_FILE)),
                    Data::Files(files),
                );
            }
        }
        Some(())
    }

    fn json_damage(&mut self, place: &Place<'s>, text: &Text<'s>, length: Option<Int>) {
        let Some(((ty, _), text_place)) = place.json.zip(place.json_text()) else { return };
        let piece = Piece::Json(ty);
        let Some(path) = self.path_in_text(place, &text_place) else { return };
        let strings = || {
            json::strings(text)
                .into_iter()
                .chain(bytes::text().into_iter().filter(|_| text.escape == Escape::Minimal))
                .collect::<Vec<_>>()
        };
        let (part, changes, supply): (_, _, Supply<'s>) = match place.what {
            What::Type(def) if def.json.is_some() => {
                let mut changes = json::whole(text);
                if !place.is_in_focus {
                    changes.truncate(1);
                } else if text.canonical.is_none() {
                    changes.iter_mut().skip(2).for_each(|change| change.spread = Spread::Once);
                }
                if let Some(length) = length.filter(|_| place.is_in_focus) {
                    self.integer(place, length, Role::Length);
                }
                if place.is_in_focus && !def.is_alias {
                    changes.extend(json::unknown_keys(text, &path, def.ignores_other_keys));
                }
                if std::ptr::eq(def, self.subject.def()) {
                    self.regions(place);
                }
                ("", changes, as_value)
            }
            _ if !place.is_in_focus => return,
            What::Type(def) if !def.is_alias => {
                ("", json::unknown_keys(text, &path, def.ignores_other_keys), as_value)
            }
            What::Key(field) => {
                let mut changes = json::wrong_types(text, &path, &field.ty);
                if !self.takes_any_value(place) {
                    changes.retain(|change| change.spread == Spread::Everywhere);
                }
                if field.may_be_omitted {
                    self.omitted_null(place, text, &path, &piece);
                } else {
                    changes.extend(json::omitted(text, &path, false));
                }
                ("", changes, as_value)
            }
            What::Shape(Shape::Json(JsonScalar::String)) => ("", strings(), as_value),
            What::Shape(Shape::List(list)) => {
                let item = place.item();
                if let Some((address, path)) = item
                    .draft(self.subject, Among::Only)
                    .map(|it| it.1)
                    .zip(self.path_in_text(&item, &text_place))
                {
                    self.each(
                        &item,
                        piece.clone(),
                        "",
                        &json::wrong_types(text, &path, address.ty(self.subject)),
                        as_value,
                    );
                }
                if !list.is_map() {
                    return;
                }
                if text.canonical.is_some() && path.0.is_empty() {
                    self.keys_out_of_order(place, text, &piece);
                }
                (
                    "key",
                    strings().into_iter().filter(|it| it.spread == Spread::Everywhere).collect(),
                    as_key,
                )
            }
            _ => return,
        };
        self.each(place, piece, part, &changes, supply);
    }

    /// Whether no rule would catch a value at `place` that a reader should not have let in.
    fn takes_any_value(&self, place: &Place<'s>) -> bool {
        let Some((draft, address)) = place.draft(self.subject, Among::Only) else { return false };
        let takes = |number| {
            let mut draft = draft.clone();
            draft.pin(&address, Value::from(number)).and_then(|()| draft.solved()).is_some()
        };
        *address.ty(self.subject).present() != Ty::UINT || takes(0) && takes(u64::MAX)
    }

    /// The way from the start of a JSON text to `place`.
    fn path_in_text(&self, place: &Place<'s>, text: &Place<'s>) -> Option<Path> {
        let [inner, outer] = [place, text].map(|it| {
            it.draft(self.subject, Among::Only).map(|(_, address)| address.path(self.subject))
        });
        Some(inner?.0.into_iter().skip(outer?.0.len()).collect())
    }

    /// Leaves out a key whose value is null.
    fn omitted_null(
        &mut self,
        place: &Place<'s>,
        text: &Text<'s>,
        path: &Path,
        piece: &Piece,
    ) -> Option<()> {
        let (draft, address) = place.draft(self.subject, Among::Only)?;
        let mut draft = Draft::new(self.subject, draft.case);
        draft.pin(&address, Value::Absent)?;
        let site = Site {
            path: place.json_text()?.reach(&mut draft, Among::Only)?.path(self.subject),
            piece: piece.clone(),
        };
        let change = json::omitted(text, path, true)?;
        let label = Label::new(
            place,
            &change.way,
            format!("{} {}, which counts as null", self.describe(place), change.comment),
        );
        self.add_changed(
            label,
            &draft.solved()?.case,
            Fault::Bytes(change.intent),
            &[(site, &change)],
        )
    }

    fn keys_out_of_order(&mut self, place: &Place<'s>, text: &Text<'s>, piece: &Piece) {
        for (way, low, high, comment) in TEXT_PAIRS.into_iter().take(OTHER_ORDERS.min(self.share()))
        {
            let change = json::reversed_keys(way, comment, text);
            let prepared =
                place.draft(self.subject, Among::Only).and_then(|(mut draft, address)| {
                    draft.pin_whole(&address, map_with(self.subject, &address, &[low, high]))?;
                    Some((
                        draft.solved()?,
                        Site { path: address.path(self.subject), piece: piece.clone() },
                    ))
                });
            if let Some((draft, site)) = prepared {
                let label = Label::new(
                    place,
                    format!("key-{way}"),
                    format!("Two keys are the wrong way round. {comment}"),
                );
                self.add_changed(
                    label,
                    &draft.case,
                    Fault::Bytes(change.intent),
                    &[(site, &change)],
                );
            }
        }
    }
}
