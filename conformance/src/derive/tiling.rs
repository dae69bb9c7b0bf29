//! Vectors in which slices do not fill their file.

use segspec_language::interpret::{Piece, Role, Site, Writer};
use segspec_language::model::{Check, Shape};

use super::places::{Among, Place, What};
use super::{Deriver, Fault, Label};
use crate::catalog::bytes::{appending, keeping, renumber};
use crate::catalog::{Change, Intent};
use crate::solve::{Slot, resized};
use crate::{Case, Subject};

/// A way to spoil a tiling: its name, its description, the fault, and the changes that bring it.
type Way<'a> = (&'a str, &'a str, Fault<'a>, Vec<(Site, Change<'a>)>);

/// Every piece that a writer produces for `case`, with its bytes.
pub(crate) fn pieces(subject: Subject<'_>, case: &Case) -> Vec<(Site, Vec<u8>)> {
    let mut pieces = Vec::new();
    let mut record = |site, bytes: &mut Vec<u8>| pieces.push((site, bytes.clone()));
    let written = Writer::new(subject.spec).tampering(&mut record).write_unchecked(
        subject.ty,
        &case.params,
        &case.value,
    );
    if written.is_ok() { pieces } else { Vec::new() }
}

impl<'s> Deriver<'s, '_> {
    pub(super) fn tiling(&mut self, place: &Place<'s>, check: &'s Check, is_thorough: bool) {
        for items in if is_thorough { &[1, 2, 0][..] } else { &[1] } {
            self.tiling_of(place, check, *items, is_thorough);
        }
    }

    fn tiling_of(
        &mut self,
        place: &Place<'s>,
        check: &'s Check,
        items: usize,
        is_thorough: bool,
    ) -> Option<()> {
        let (subject, spec) = (self.subject, self.subject.spec);
        let What::Shape(Shape::List(list)) = place.what else { return None };
        let Shape::Slice(slice) = &spec.item_record(list)?.fields[check.after].shape else {
            return None;
        };
        let (mut draft, address) = place.draft(subject, Among::Only)?;
        draft.pin(&address, resized(spec, address.ty(subject), draft.get(&address)?, items)?)?;
        let case = draft.solved()?.case;

        let pieces = pieces(subject, &case);
        let (pool, contents) = pieces.iter().find(
            |(it, _)| matches!(&it.piece, Piece::Pool(name) if name.ends_with(&slice.pool)),
        )?;
        let site = |item, piece| Site {
            path: address.join(Slot::Item(item)).join(Slot::Field(check.after)).path(subject),
            piece,
        };
        let offset = |item| site(item, Piece::Int(slice.offset, Role::Offset));
        let length = |item| site(item, Piece::Int(slice.length, Role::Length));
        // Blank items give slices of one size.
        let size = contents.len() / items.max(1);
        let (readable, lost) =
            (Fault::Check(check.id), Fault::Bytes(Intent::Destroys(&spec[check.rule])));
        let set = |int, change: Box<dyn Fn(u64) -> Option<u64>>| {
            renumber(int, "", "", Intent::Harmless, change)
        };
        let extra = || appending("", "", Intent::Harmless);
        let ways: Vec<Way<'_>> = match items {
            0 => vec![(
                "no-slices",
                "there are no slices, but their file has a byte",
                readable,
                vec![(pool.clone(), extra())],
            )],
            1 => vec![
                (
                    "gap-at-start",
                    "the first slice starts at 1",
                    readable,
                    vec![(site(0, Piece::BeforeSlice), extra())],
                ),
                (
                    "unowned-tail",
                    "a byte follows the last slice",
                    readable,
                    vec![(pool.clone(), extra())],
                ),
                (
                    "past-the-end",
                    "the slice ends one byte past its file",
                    lost,
                    vec![(length(0), set(slice.length, Box::new(|it| it.checked_add(1))))],
                ),
                (
                    "file-cut",
                    "the file lacks the last byte of its slice",
                    lost,
                    vec![(pool.clone(), keeping(Intent::Harmless, |it| it.checked_sub(1)))],
                ),
                (
                    "length-2-to-the-32-too-many",
                    "the length is right only in its low 32 bits",
                    lost,
                    vec![(length(0), set(slice.length, Box::new(|it| it.checked_add(1 << 32))))],
                ),
                (
                    "offset-2-to-the-32-too-many",
                    "the offset is right only in its low 32 bits",
                    lost,
                    vec![(offset(0), set(slice.offset, Box::new(|it| it.checked_add(1 << 32))))],
                ),
                (
                    "wrong-offset",
                    "the offset is 1, though the slice lies at 0",
                    lost,
                    vec![(offset(0), set(slice.offset, Box::new(|_| Some(1))))],
                ),
            ],
            _ => vec![
                (
                    "gap",
                    "a byte lies between two slices",
                    readable,
                    vec![(site(1, Piece::BeforeSlice), extra())],
                ),
                (
                    "overlap",
                    "two slices are the same bytes",
                    readable,
                    vec![
                        (offset(1), set(slice.offset, Box::new(|_| Some(0)))),
                        (pool.clone(), keeping(Intent::Harmless, move |_| Some(size))),
                    ],
                ),
                (
                    "overlap-and-gap",
                    "two slices are the same bytes, yet the lengths add up",
                    readable,
                    vec![(offset(1), set(slice.offset, Box::new(|_| Some(0))))],
                ),
                (
                    "swap",
                    "the slices fill the file in the wrong order",
                    readable,
                    vec![
                        (offset(0), set(slice.offset, Box::new(move |_| Some(size as u64)))),
                        (offset(1), set(slice.offset, Box::new(|_| Some(0)))),
                    ],
                ),
                (
                    "end-wraps",
                    "offset plus length wraps round to 0",
                    lost,
                    vec![(
                        length(1),
                        set(slice.length, Box::new(move |_| Some((size as u64).wrapping_neg()))),
                    )],
                ),
            ],
        };
        for (way, comment, fault, changes) in
            ways.iter().take(if is_thorough { usize::MAX } else { 1 })
        {
            let changes: Vec<_> =
                changes.iter().map(|(site, change)| (site.clone(), change)).collect();
            self.add_changed(Label::new(place, *way, *comment), &case, *fault, &changes);
        }
        Some(())
    }
}
