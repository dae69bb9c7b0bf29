//! Places as the spans that `explain` shows.

use std::ops::Range;

use anyhow::Result;
use segspec_language::interpret::{Audience, Level, Part, Reader, Span};
use segspec_language::model::{Shape, Use};
use segspec_lucene::{Place, Spelling};
use segspec_runtime::{Path, Source};

use super::Places;

impl Places {
    /// Tells `audience` what the bytes of each place mean, whatever rules they break.
    pub fn tell(&self, audience: &mut dyn Audience, names_files: bool) -> Result<()> {
        let shapes: Vec<_> =
            self.spec.type_ids().map(|ty| Shape::Named(Use { ty, args: Vec::new() })).collect();
        let mut told: Vec<String> = Vec::new();
        for place in &self.places {
            if !audience.wants(&place.file, place.range.clone()) {
                continue;
            }
            let ((ty, params), file) = (self.typed(place)?, self.directory.read(&place.file)?);
            let is_whole = place.range.len() == file.len();
            let term = place
                .subject
                .term
                .as_deref()
                .map(|it| str::from_utf8(it).map_or_else(|_| hex::encode(it), String::from));
            let names =
                [place.subject.field.as_deref().map(String::from), term].into_iter().flatten();
            let mut names: Vec<String> =
                [place.file.to_string()].into_iter().chain(names).collect();
            let shared = names.iter().zip(&told).take_while(|(a, b)| a == b).count();
            let owners = names.len();
            names.extend((!is_whole).then(|| place.type_name.to_owned()));
            let mut levels: Vec<_> = names
                .iter()
                .map(|it| Level { part: Part::Key(it.clone()), shape: None, labels: Vec::new() })
                .collect();
            levels.last_mut().into_iter().for_each(|it| {
                it.shape = shapes.iter().find(|it| it.used().is_some_and(|it| it.ty == ty))
            });
            let skipped = usize::from(!names_files);
            let Some(path) = below(audience.wanted_path(), &levels[skipped..]) else { continue };
            let mut placed = Placed {
                audience,
                place,
                file,
                levels: &levels[skipped..],
                shared: shared.saturating_sub(skipped),
                path,
                has_told: false,
            };
            Reader::new(&self.spec).without_rules().telling(&mut placed).read_file(
                ty,
                &params,
                &place.file,
                &place.bytes(file),
            );
            if placed.has_told {
                names.truncate(owners);
                told = names;
            }
        }
        Ok(())
    }
}

/// What is left of the `wanted` path below `levels`, unless it leads elsewhere.
fn below(wanted: Option<&Path>, levels: &[Level<'_>]) -> Option<Path> {
    let wanted = wanted.map_or(&[][..], |it| &it.0);
    let is_on_path = levels.iter().zip(wanted).all(|(level, step)| level.step() == *step);
    is_on_path.then(|| wanted.iter().skip(levels.len()).cloned().collect())
}

/// Moves the spans of one place to where that lies, in its file and in the tree.
struct Placed<'p> {
    audience: &'p mut dyn Audience,
    place: &'p Place,
    file: &'p [u8],
    levels: &'p [Level<'p>],
    /// How many of those the span before the first had too.
    shared: usize,
    path: Path,
    has_told: bool,
}

impl Placed<'_> {
    fn in_file(&self, Range { start, end }: Range<usize>) -> Range<usize> {
        let own = &self.place.range;
        match self.place.spelling {
            Spelling::Plain => own.start + start..own.start + end,
            Spelling::Reversed => own.end - end..own.end - start,
            Spelling::Derived(..) => own.clone(),
        }
    }
}

impl Audience for Placed<'_> {
    fn hear(&mut self, span: &Span<'_>) {
        let (levels, range) = ([self.levels, span.levels].concat(), self.in_file(span.range()));
        let shared_levels =
            if self.has_told { self.levels.len() + span.shared_levels } else { self.shared };
        let (offset, stream, bytes) = match self.place.spelling {
            Spelling::Derived(start, _) => (start + span.offset, Some(range.start), span.bytes),
            _ => (range.start, None, &self.file[range]),
        };
        self.has_told = true;
        self.audience.hear(&Span {
            levels: &levels,
            shared_levels,
            offset,
            stream,
            bytes,
            ..*span
        });
    }

    fn wants(&self, file: &str, range: Range<usize>) -> bool {
        self.audience.wants(file, self.in_file(range))
    }

    fn wanted_path(&self) -> Option<&Path> {
        Some(&self.path)
    }
}
