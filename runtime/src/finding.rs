//! What is wrong, and where.

use std::borrow::Cow;
use std::fmt;

use crate::{Path, Rule, Step, rule};

/// A broken rule, and its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The rule that is broken.
    pub rule: Rule,
    /// The file, relative to the folder that was read. Empty if plain bytes were read.
    pub file: String,
    /// Bytes from the start of `file`.
    pub offset: u64,
    /// False if the finding is about its file as a whole. `offset` is then 0.
    pub has_offset: bool,
    /// The value at fault, from the field that stands for its file.
    pub path: Path,
    /// The way from the outermost value to where `path` starts.
    pub outer_path: Path,
    /// The values at fault, in words.
    pub message: String,
}

impl Finding {
    /// A finding about `file` as a whole.
    pub fn new(rule: &Rule, file: impl Into<String>, message: impl Into<String>) -> Self {
        Self {
            rule: rule.clone(),
            file: file.into(),
            offset: 0,
            has_offset: false,
            path: Path::default(),
            outer_path: Path::default(),
            message: message.into(),
        }
    }

    /// The file, the offset and the path, as far as it has them.
    pub fn place(&self) -> String {
        let offset =
            if self.has_offset { format!("offset {}", self.offset) } else { String::new() };
        let parts = [self.file.clone(), offset, self.path.to_string()];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    }

    /// The way from the outermost value to the one at fault.
    pub fn full_path(&self) -> Path {
        self.outer_path.0.iter().chain(&self.path.0).cloned().collect()
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.rule.id, self.message)?;
        match self.place() {
            place if place.is_empty() => Ok(()),
            place => write!(f, " ({place})"),
        }
    }
}

impl std::error::Error for Finding {}

/// The error of a parser: a [`Finding`] that gathers its place on the way out.
///
/// A nom parser sees only the rest of its input, so a fault remembers an address.
/// [`Fault::locate`] turns that into an offset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(Box<Unplaced>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Unplaced {
    finding: Finding,
    address: Option<usize>,
}

impl Fault {
    pub(crate) fn new(rule: &Rule, message: String) -> Self {
        Self(Box::new(Unplaced { finding: Finding::new(rule, "", message), address: None }))
    }

    pub(crate) fn pointing_at(mut self, at: &[u8]) -> Self {
        self.0.address = Some(at.as_ptr().addr());
        self
    }

    /// The rule that is broken.
    pub fn rule(&self) -> &Rule {
        &self.0.finding.rule
    }

    /// Reports this fault under another rule.
    pub(crate) fn under(mut self, rule: &Rule) -> Self {
        self.0.finding.rule = rule.clone();
        self
    }

    /// Places the fault in the file `name`, unless a file further in has claimed it.
    pub fn in_file(mut self, name: &str, contents: &[u8]) -> Self {
        let Unplaced { finding, address } = &mut *self.0;
        if finding.file.is_empty() {
            finding.file = name.to_owned();
        }
        if let Some(address) = address.take() {
            let offset = address.wrapping_sub(contents.as_ptr().addr());
            finding.has_offset = offset <= contents.len();
            finding.offset = if finding.has_offset { offset as u64 } else { 0 };
        }
        self
    }

    /// The finding, with its offset counted from the start of `input`.
    pub fn locate(self, input: &[u8]) -> Finding {
        self.in_file("", input).0.finding
    }

    /// Says that the input which has ended too early is this `frame`, and not the file.
    #[cold]
    pub fn bounded_by(mut self, frame: &[u8]) -> Self {
        const BOUNDS: &str = ", within bounds of size ";
        let Finding { rule, file, message, .. } = &mut self.0.finding;
        if *rule == rule::TRUNCATED && file.is_empty() && !message.contains(BOUNDS) {
            *message += &format!("{BOUNDS}{}", frame.len());
        }
        self
    }

    /// Moves a fault in the `contents` of a compressed `stream` to the stream.
    #[cfg(feature = "compression")]
    pub fn inflated_from(self, stream: &[u8], contents: &[u8]) -> Self {
        let mut finding = self.locate(contents);
        finding.message += &format!(", at offset {} of what is compressed here", finding.offset);
        Self(Box::new(Unplaced { finding, address: None })).pointing_at(stream)
    }

    #[cold]
    fn within(mut self, step: Step) -> Self {
        self.0.finding.path.prepend(step);
        self
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.rule().id, self.0.finding.message)
    }
}

impl std::error::Error for Fault {}

impl From<Fault> for nom::Err<Fault> {
    fn from(fault: Fault) -> Self {
        Self::Error(fault)
    }
}

impl From<nom::Err<Fault>> for Fault {
    fn from(error: nom::Err<Fault>) -> Self {
        match error {
            nom::Err::Error(fault) | nom::Err::Failure(fault) => fault,
            nom::Err::Incomplete(_) => rule::TRUNCATED.refuses("the input ends early"),
        }
    }
}

/// Lets nom's own combinators run beside generated parsers.
impl<'a> nom::error::ParseError<&'a [u8]> for Fault {
    fn from_error_kind(input: &'a [u8], kind: nom::error::ErrorKind) -> Self {
        static NOM: Rule = Rule::new("nom", rule::Level::Required, "A nom parser matches.");
        NOM.broken(input, kind.description())
    }

    fn append(_: &'a [u8], _: nom::error::ErrorKind, other: Self) -> Self {
        other
    }
}

/// Adds a step to the path of a fault as it passes.
pub trait Context: Sized {
    /// Applies `change` to the fault, if there is one.
    fn map_fault(self, change: impl FnOnce(Fault) -> Fault) -> Self;

    /// The fault lies in the field `name`.
    #[inline(always)]
    fn field(self, name: &'static str) -> Self {
        self.map_fault(|fault| fault.within(Step::Field(Cow::Borrowed(name))))
    }

    /// The fault lies under the key `name`.
    #[inline(always)]
    fn key(self, name: &str) -> Self {
        self.map_fault(|fault| fault.within(Step::field(name)))
    }

    /// The fault lies in the item at `index`.
    #[inline(always)]
    fn item(self, index: usize) -> Self {
        self.map_fault(|fault| fault.within(Step::Item(index)))
    }
}

impl<T> Context for Result<T, Fault> {
    #[inline(always)]
    fn map_fault(self, change: impl FnOnce(Fault) -> Fault) -> Self {
        self.map_err(change)
    }
}

impl<T> Context for Result<T, nom::Err<Fault>> {
    #[inline(always)]
    fn map_fault(self, change: impl FnOnce(Fault) -> Fault) -> Self {
        self.map_err(|error| error.map(change))
    }
}
