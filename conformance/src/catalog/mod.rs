//! What ports get wrong: awkward values, and ways to damage bytes. Vectors take each entry in
//! turn, and random tests draw from them.

pub mod bytes;
pub mod json;
pub mod values;

use segspec_runtime::Rule;

/// How widely an entry is used in vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spread {
    /// At every place of its kind, since each may have its own code.
    Everywhere,
    /// At one place, since one routine serves them all.
    Once,
}

/// What a change to some bytes is meant to do.
#[derive(Clone, Copy, Debug)]
pub enum Intent<'r> {
    /// It leaves the value as it is.
    Harmless,
    /// It breaks this rule, and with that rule switched off there is still a value to read.
    Breaks(&'r Rule),
    /// It breaks this rule, and leaves no value.
    Destroys(&'r Rule),
}

type Rewrite = Box<dyn Fn(&[u8]) -> Option<Vec<u8>>>;

/// A change to one piece of what a writer produces.
pub struct Change<'r> {
    pub way: String,
    pub comment: String,
    pub intent: Intent<'r>,
    pub spread: Spread,
    /// Text that the value must hold for the change to have something to work on.
    pub needs: Option<String>,
    /// Gives the new bytes, or `None` if it does not apply to these.
    pub rewrite: Rewrite,
}

impl<'r> Change<'r> {
    fn new(
        way: &str,
        comment: &str,
        intent: Intent<'r>,
        rewrite: impl Fn(&[u8]) -> Option<Vec<u8>> + 'static,
    ) -> Self {
        let (way, comment) = (way.to_owned(), comment.to_owned());
        Self {
            way,
            comment,
            intent,
            spread: Spread::Everywhere,
            needs: None,
            rewrite: Box::new(rewrite),
        }
    }

    fn once(self) -> Self {
        Self { spread: Spread::Once, ..self }
    }

    fn needing(self, text: &str) -> Self {
        Self { needs: Some(text.to_owned()), ..self }
    }
}

/// A rewrite that replaces the last `old` by `new`.
fn replacing(
    old: impl AsRef<[u8]>,
    new: impl AsRef<[u8]>,
) -> impl Fn(&[u8]) -> Option<Vec<u8>> + 'static {
    let (old, new) = (old.as_ref().to_vec(), new.as_ref().to_vec());
    move |bytes| {
        let at = memchr::memmem::rfind(bytes, &old)?;
        Some([&bytes[..at], &new, &bytes[at + old.len()..]].concat())
    }
}
