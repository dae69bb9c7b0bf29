//! Bytes that are read part by part. Each part is a type of the spec, and a survey hears of it.

use std::fmt::Debug;
use std::ops::Range;

use segspec_runtime::compression::{lz4_block, lz4_block_length};
use segspec_runtime::{Context, Fault, Finding, Parsed, Rule, read as frames, rule};

use crate::folder::File;
use crate::raw::{self, rules};
use crate::survey::{Argument, Place, Spelling};

/// A value, or the rule that the files break.
pub type Outcome<T> = Result<T, Box<Finding>>;

/// Takes a type of the spec off an [`Input`], and gives its view.
macro_rules! read {
    ($input:expr, $ty:ident $(($($argument:expr),+))?) => {
        $input.part(stringify!($ty), || vec![$($($argument.into()),+)?], #[inline(always)] |bytes| {
            $crate::raw::$ty::scan(bytes, $($(Some($argument),)+)? &mut segspec_runtime::Unobserved)
        })
    };
}

/// Likewise, for the owned value.
macro_rules! parse {
    ($input:expr, $ty:ident $(($($argument:expr),+))?) => {
        $input.part(stringify!($ty), || vec![$($($argument.into()),+)?], |bytes| {
            $crate::raw::$ty::parse(bytes, $($(Some($argument),)+)?)
        })
    };
}

pub(crate) use {parse, read};

/// How the bytes that are read relate to those of their file.
#[derive(Clone, Copy)]
enum View {
    Plain,
    /// They are a reversed copy of those that end here.
    Reversed(usize),
    /// They have been worked out from those that start here.
    Derived(usize),
}

#[derive(Clone, Copy)]
pub struct Input<'a> {
    rest: &'a [u8],
    /// What offsets count in.
    whole: &'a [u8],
    file: &'a File,
    view: View,
}

impl<'a> Input<'a> {
    pub fn new(file: &'a File, bytes: &'a [u8]) -> Self {
        Self { rest: bytes, whole: bytes, file, view: View::Plain }
    }

    /// `contents`, which the bytes that start here stand for.
    pub fn derived<'c>(&self, contents: &'c [u8]) -> Input<'c>
    where
        'a: 'c,
    {
        let view =
            View::Derived(self.in_file(self.offset() as usize..self.offset() as usize).start);
        Input { rest: contents, whole: contents, file: self.file, view }
    }

    /// `copy`, which is all that is left, backwards.
    pub fn reversed(&self, copy: &'a [u8]) -> Self {
        let view = View::Reversed(self.end() as usize);
        Self { rest: copy, whole: copy, file: self.file, view }
    }

    #[inline(always)]
    pub fn part<T>(
        &mut self,
        type_name: &'static str,
        arguments: impl FnOnce() -> Vec<Argument>,
        parser: impl FnOnce(&'a [u8]) -> Parsed<'a, T>,
    ) -> Outcome<T> {
        let (rest, value) = match parser(self.rest) {
            Ok(parsed) => parsed,
            Err(fault) => return Err(self.failed(type_name, arguments(), fault.into())),
        };
        if self.file.interest.is_some() {
            self.record(type_name, arguments(), self.rest.len() - rest.len());
        }
        self.rest = rest;
        Ok(value)
    }

    #[cold]
    fn record(self, type_name: &'static str, arguments: Vec<Argument>, length: usize) {
        let (Some(survey), Some(interest)) = (&self.file.survey, &self.file.interest) else {
            return;
        };
        let start = self.offset() as usize;
        let range = self.in_file(start..start + length);
        survey.record((&self.file.path, interest), type_name, range.clone(), |subject| {
            let spelling = match self.view {
                View::Plain => Spelling::Plain,
                View::Reversed(_) => Spelling::Reversed,
                View::Derived(_) => Spelling::Derived(start, self.rest[..length].to_vec()),
            };
            Place { file: self.file.path.clone(), range, spelling, type_name, arguments, subject }
        });
    }

    /// A survey is shown the part up to its fault, so that it can be explained that far.
    #[cold]
    fn failed(
        self,
        type_name: &'static str,
        arguments: Vec<Argument>,
        fault: Fault,
    ) -> Box<Finding> {
        let length = fault.clone().locate(self.rest).offset as usize + 1;
        self.record(type_name, arguments, length.min(self.rest.len()));
        Err::<(), _>(fault).field(type_name).map_err(|it| self.placed(it)).unwrap_err()
    }

    fn in_file(&self, Range { start, end }: Range<usize>) -> Range<usize> {
        match self.view {
            View::Plain => start..end,
            View::Reversed(last) => last - end..last - start,
            View::Derived(at) => at..at,
        }
    }

    #[cold]
    pub fn placed(self, fault: Fault) -> Box<Finding> {
        let mut finding = fault.in_file(&self.file.path, self.whole).locate(self.whole);
        let at = finding.offset as usize;
        if let View::Derived(_) = self.view {
            finding.message += &format!(", at offset {at} of what is packed here");
        }
        let byte = self.in_file(at..self.whole.len().min(at + 1));
        Box::new(Finding { offset: byte.start as u64, has_offset: true, ..finding })
    }

    /// The finding that the bytes which start here break `rule`.
    #[cold]
    pub fn broken(self, rule: &Rule, message: impl Into<String>) -> Box<Finding> {
        self.placed(rule.broken(self.rest, message))
    }

    /// Demands that what is `stated` here of something is what is `found`.
    #[inline(always)]
    pub fn expect<T: PartialEq + Debug>(
        &self,
        rule: &Rule,
        what: &str,
        stated: T,
        found: T,
    ) -> Outcome<()> {
        if stated == found { Ok(()) } else { Err(self.misstated(rule, what, stated, found)) }
    }

    #[cold]
    fn misstated<T: Debug>(&self, rule: &Rule, what: &str, stated: T, found: T) -> Box<Finding> {
        self.broken(rule, format!("{what} is given as {stated:?}, but is {found:?}"))
    }

    #[inline(always)]
    pub fn offset(&self) -> u64 {
        (self.rest.as_ptr().addr() - self.whole.as_ptr().addr()) as u64
    }

    pub fn end(&self) -> u64 {
        self.offset() + self.rest.len() as u64
    }

    /// What is left.
    #[inline(always)]
    pub fn bytes(&self) -> &'a [u8] {
        self.rest
    }

    pub fn file(&self) -> &'a File {
        self.file
    }

    /// What is left from `offset` on, which counts from the start of the file.
    #[inline(always)]
    pub fn at(&self, offset: u64) -> Outcome<Self> {
        let rest =
            offset.checked_sub(self.offset()).and_then(|it| self.rest.get(it.try_into().ok()?..));
        Ok(Self { rest: rest.ok_or_else(|| self.outside(offset))?, ..*self })
    }

    #[cold]
    fn outside(self, offset: u64) -> Box<Finding> {
        let (start, end) = (self.offset(), self.end());
        let message =
            format!("a pointer leads to {offset}, outside the bytes from {start} to {end}");
        self.broken(&rules::FILES_AGREE, message)
    }

    /// Splits off the next `length` bytes.
    #[inline(always)]
    pub fn take(&mut self, length: u64) -> Outcome<Self> {
        let (rest, taken) = frames::bytes(self.rest, frames::given(length))
            .map_err(|fault| self.placed(fault.into()))?;
        self.rest = rest;
        Ok(Self { rest: taken, ..*self })
    }

    /// Splits off as many bytes as a `Count` in front of them says.
    #[inline(always)]
    pub fn counted(&mut self) -> Outcome<Self> {
        let length = read!(self, Count)?;
        self.take(length)
    }

    pub fn range(&self, offset: u64, length: u64) -> Outcome<Self> {
        self.at(offset)?.take(length)
    }

    pub fn extent(&self, extent: &raw::Extent) -> Outcome<Self> {
        self.range(extent.offset, extent.length)
    }

    /// Demands that nothing is left.
    #[inline(always)]
    pub fn finish(&self) -> Outcome<()> {
        match self.rest.len() {
            0 => Ok(()),
            left => Err(self.broken(
                &rule::TRAILING_BYTES,
                format!("nothing reads the {left} bytes from here"),
            )),
        }
    }

    /// Takes an LZ4 block that holds `size` bytes, and puts those into `out`.
    pub fn lz4(&mut self, size: u64, dictionary: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
        let length = lz4_block_length(self.rest, size).map_err(|it| self.placed(it))? as u64;
        let stream = read!(self, Lz4Block(length))?;
        out.resize(size as usize, 0);
        lz4_block(stream, dictionary, out).map_err(|it| self.placed(it))
    }
}

/// `finding`, with what it is about in front of its message.
#[cold]
pub fn about(subject: impl std::fmt::Display, mut finding: Box<Finding>) -> Box<Finding> {
    finding.message = format!("{subject}: {}", finding.message);
    finding
}
