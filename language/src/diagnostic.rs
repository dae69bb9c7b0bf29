//! What is wrong with a spec, shown as a compiler would.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// Bytes of a spec's source.
pub type Span = Range<usize>;

/// The most diagnostics that one run prints.
const MOST_SHOWN: usize = 50;

/// One mistake in a spec.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// What is wrong.
    pub message: String,
    /// The text at fault.
    pub span: Option<Span>,
    /// How to put it right.
    pub help: Option<String>,
}

impl Diagnostic {
    pub(crate) fn new(span: &Span, message: impl Into<String>) -> Self {
        Self { message: message.into(), span: Some(span.clone()), help: None }
    }

    /// Adds advice, unless there is some already.
    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.help.get_or_insert_with(|| help.into());
        self
    }

    /// Suggests the one of `known` that `name` may be a misspelling of.
    pub(crate) fn suggest<'k>(self, name: &str, known: impl IntoIterator<Item = &'k str>) -> Self {
        let lower = name.to_lowercase();
        let distance = |known: &str| strsim::osa_distance(&lower, &known.to_lowercase());
        let known = known.into_iter().filter(|known| known.len().abs_diff(name.len()) <= 8);
        match known.map(|known| (distance(known), known)).min() {
            Some((distance, known)) if distance <= name.len().div_ceil(3) && known != name => {
                self.help(format!("did you mean `{known}`?"))
            }
            _ => self,
        }
    }
}

/// All the mistakes in a spec, in the order of its text.
#[derive(Clone, PartialEq, Eq)]
pub struct Diagnostics {
    path: String,
    source: String,
    list: Vec<Diagnostic>,
}

impl Diagnostics {
    pub(crate) fn new(path: &str, source: String, mut list: Vec<Diagnostic>) -> Self {
        list.sort_by_key(|diagnostic| diagnostic.span.as_ref().map(|span| span.start));
        list.dedup();
        Self { path: path.to_owned(), source, list }
    }

    pub(crate) fn unreadable(path: &str, error: &std::io::Error) -> Self {
        let message = format!("cannot read {path}: {error}");
        Self::new(path, String::new(), vec![Diagnostic { message, span: None, help: None }])
    }

    /// The mistakes.
    pub fn list(&self) -> &[Diagnostic] {
        &self.list
    }

    /// The text that `diagnostic` underlines.
    pub fn underlined(&self, diagnostic: &Diagnostic) -> &str {
        diagnostic.span.clone().and_then(|span| self.source.get(span)).unwrap_or_default()
    }

    /// The diagnostics, with the colours of a terminal.
    pub fn styled(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let shown = self.list.iter().take(MOST_SHOWN);
        let mut parts: Vec<String> = shown.map(|one| renderer.render(&[self.group(one)])).collect();
        if self.list.len() > 1 {
            let title = format!("{} has {} errors", self.path, self.list.len());
            parts.push(renderer.render(&[Group::with_title(Level::ERROR.primary_title(title))]));
        }
        parts.join("\n\n")
    }

    fn group<'a>(&'a self, diagnostic: &'a Diagnostic) -> Group<'a> {
        let mut group = Group::with_title(Level::ERROR.primary_title(&diagnostic.message));
        if let Some(span) = &diagnostic.span {
            let parts = crate::syntax::bundle::parts(&self.source).into_iter();
            let (part, imported) =
                parts.rev().find(|(it, _)| it.start <= span.start).unwrap_or_default();
            let (source, span) =
                (&self.source[part.clone()], span.start - part.start..span.end - part.start);
            let span = if source.get(span.clone()).is_some() { span } else { 0..0 };
            let path = imported.map_or(self.path.clone(), |name| {
                std::path::Path::new(&self.path).with_file_name(name).display().to_string()
            });
            let snippet = Snippet::source(source).path(path);
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(span)));
        }
        if let Some(help) = &diagnostic.help {
            // Unlike a title, a message reaches the terminal as it is.
            group = group.element(Level::HELP.message(help.replace(char::is_control, " ")));
        }
        group
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

/// Prints as `Display` does, so that `unwrap` in a build script reads well.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}
