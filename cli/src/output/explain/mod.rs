//! Spans of bytes and their meaning: as a listing, as JSON and as a page.

mod json;
mod listing;
mod page;
mod words;

use std::ops::Range;

pub use json::{write_finding, write_span};
pub use listing::{Answer, Listing};
pub use page::{FILE_BYTES, Page, STYLE};
use segspec_language::interpret::{Audience, Span};
use segspec_language::model::Shape;
use segspec_runtime::Path;

/// Which spans are asked for.
pub struct Focus {
    pub file: Option<String>,
    pub bytes: Option<Range<usize>>,
    pub path: Option<Path>,
}

/// Whether `range` has bytes in `window`, or has none and stands there.
fn touches(range: &Range<usize>, window: &Range<usize>) -> bool {
    range.start < window.end && range.end.max(range.start + 1) > window.start
}

impl Focus {
    /// An audience that hands each of these spans to `hear`, until that has had enough.
    pub fn heard_until(self, hear: impl FnMut(&Span<'_>) -> bool) -> impl Audience {
        Focused { focus: self, hear, has_had_enough: false }
    }

    /// `span`, with its path from the field for its file if only that is asked for, as in a finding.
    fn narrowed<'r>(&self, span: &Span<'r>) -> Span<'r> {
        let file = span.levels.iter().position(|level| matches!(level.shape, Some(Shape::File(_))));
        let above = file.filter(|_| self.file.is_some()).unwrap_or_default();
        Span {
            levels: &span.levels[above..],
            shared_levels: span.shared_levels.saturating_sub(above),
            ..*span
        }
    }

    fn wants_folder(&self, prefix: &str) -> bool {
        self.file.as_ref().is_none_or(|file| file.starts_with(prefix))
    }
}

struct Focused<F> {
    focus: Focus,
    hear: F,
    has_had_enough: bool,
}

impl<F: FnMut(&Span<'_>) -> bool> Audience for Focused<F> {
    fn hear(&mut self, span: &Span<'_>) {
        self.has_had_enough = (self.hear)(&self.focus.narrowed(span));
    }

    fn wants(&self, file: &str, range: Range<usize>) -> bool {
        let Focus { file: wanted, bytes, .. } = &self.focus;
        !self.has_had_enough
            && bytes.as_ref().is_none_or(|it| touches(&range, it))
            && wanted.as_ref().is_none_or(|it| it == file)
    }

    fn wants_folder(&self, prefix: &str) -> bool {
        !self.has_had_enough && self.focus.wants_folder(prefix)
    }

    fn wanted_path(&self) -> Option<&Path> {
        self.focus.path.as_ref()
    }
}
