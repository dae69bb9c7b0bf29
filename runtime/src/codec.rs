//! The interface that every generated type shares.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_with::de::DeserializeAsWrap;
use serde_with::ser::SerializeAsWrap;
use serde_with::{DeserializeAs, SerializeAs};

use crate::write::{Out, Written};
use crate::{Files, Finding, Folder, FolderWriter, Parsed, Report, Source, Unreadable, read};

/// Why a value could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A rule is broken.
    #[error(transparent)]
    Invalid(Box<Finding>),
    /// A file could not be read.
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
}

impl Error {
    /// The broken rule, unless the trouble was I/O.
    pub fn finding(&self) -> Option<&Finding> {
        match self {
            Self::Invalid(finding) => Some(finding),
            Self::Unreadable(_) => None,
        }
    }
}

impl From<Finding> for Error {
    fn from(finding: Finding) -> Self {
        Self::Invalid(Box::new(finding))
    }
}

impl From<Box<Finding>> for Error {
    fn from(finding: Box<Finding>) -> Self {
        Self::Invalid(finding)
    }
}

/// A type of a spec: its values, and the way to and from their bytes.
pub trait Codec {
    /// The type's name in the spec.
    const NAME: &'static str;

    /// The owned value.
    type Value: Clone + Debug + PartialEq;
    /// The value, borrowed from its bytes and decoded on demand.
    type View<'a>;
    /// What the type must be told from outside; `()` if nothing.
    type Params: Default + DeserializeOwned;
    /// What is read: a byte slice, or a [`Source`] of files.
    type Input<'a>: Copy;
    /// What is written: a `Vec<u8>`, or [`Files`].
    type Output: Stored;
    /// How values and views are spelled in JSON.
    type Wire: SerializeAs<Self::Value>
        + for<'a> SerializeAs<Self::View<'a>>
        + for<'de> DeserializeAs<'de, Self::Value>;

    /// Reads all of `input` into an owned value, checking every rule.
    fn decode(input: Self::Input<'_>, params: &Self::Params) -> Result<Self::Value, Error>;

    /// Checks every rule without building the value, and gives a view of it.
    fn validate<'a>(input: Self::Input<'a>, params: &Self::Params)
    -> Result<Self::View<'a>, Error>;

    /// Writes `value`, working out all that can be derived, whatever rules it breaks.
    fn draft(value: &Self::Value, params: &Self::Params) -> Result<Draft<Self::Output>, Error>;

    /// What was written, as something to read.
    fn as_input(output: &Self::Output) -> Self::Input<'_>;

    /// Writes `value`, working out all that can be derived, unless it breaks a rule.
    fn encode(value: &Self::Value, params: &Self::Params) -> Result<Self::Output, Error> {
        let Draft { output, is_doubted } = Self::draft(value, params)?;
        if is_doubted {
            Self::validate(Self::as_input(&output), params)?;
        }
        Ok(output)
    }

    /// `value`, ready to be serialized as JSON.
    fn serializable(value: &Self::Value) -> impl Serialize {
        SerializeAsWrap::<_, Self::Wire>::new(value)
    }

    /// `view`, ready to be serialized as JSON. It is spelled as the owned value is.
    fn serializable_view<'a>(view: &Self::View<'a>) -> impl Serialize {
        SerializeAsWrap::<_, Self::Wire>::new(view)
    }

    /// The inverse of [`Codec::serializable`].
    fn deserialize_value<'de, D: serde::Deserializer<'de>>(
        from: D,
    ) -> Result<Self::Value, D::Error> {
        <DeserializeAsWrap<_, Self::Wire> as serde::Deserialize>::deserialize(from)
            .map(DeserializeAsWrap::into_inner)
    }
}

/// What a writer has produced, before anything has refused it.
#[derive(Debug, Default)]
pub struct Draft<T> {
    /// The bytes or files.
    pub output: T,
    /// Whether a rule may be broken; see [`Out`].
    pub is_doubted: bool,
}

/// The stored form of a value of any type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Data {
    /// A type that is made of bytes.
    Bytes(Vec<u8>),
    /// A type that is made of files.
    Files(Files),
}

impl Data {
    /// The number of bytes, in all files.
    pub fn size(&self) -> usize {
        match self {
            Self::Bytes(bytes) => bytes.len(),
            Self::Files(files) => files.values().map(Vec::len).sum(),
        }
    }
}

/// Bytes or files: what a [`Codec`] writes.
pub trait Stored: Sized {
    /// Forgets which of the two it is.
    fn into_data(self) -> Data;

    /// `data`, if it is of this kind.
    fn from_data(data: &Data) -> Option<&Self>;
}

impl Stored for Vec<u8> {
    fn into_data(self) -> Data {
        Data::Bytes(self)
    }

    fn from_data(data: &Data) -> Option<&Self> {
        if let Data::Bytes(bytes) = data { Some(bytes) } else { None }
    }
}

impl Stored for Files {
    fn into_data(self) -> Data {
        Data::Files(self)
    }

    fn from_data(data: &Data) -> Option<&Self> {
        if let Data::Files(files) = data { Some(files) } else { None }
    }
}

/// Runs `parser` over all of `input`.
pub fn read_bytes<'a, T>(
    input: &'a [u8],
    parser: impl FnOnce(&'a [u8]) -> Parsed<'a, T>,
) -> Result<T, Error> {
    read::whole(input, parser).map_err(|fault| fault.locate(input).into())
}

/// Runs `reader` over the top folder of `source`, and gives its first finding if there is one.
pub fn read_files<'a, T>(
    source: &'a dyn Source,
    reader: impl FnOnce(&Folder<'a>, &mut Report) -> Option<T>,
) -> Result<T, Error> {
    let mut report = Report::default();
    let value = reader(&Folder::root(source), &mut report);
    report.into_result()?;
    value.ok_or_else(|| {
        Finding::new(&crate::rule::MISSING_FILE, "", "the source holds back some files").into()
    })
}

/// The bytes that `writer` writes.
pub fn write_bytes(writer: impl FnOnce(&mut Out) -> Written) -> Result<Draft<Vec<u8>>, Error> {
    let mut out = Out::default();
    writer(&mut out).map_err(|fault| fault.locate(&[]))?;
    Ok(Draft { output: out.bytes, is_doubted: out.is_doubted })
}

/// The files that `writer` writes.
pub fn write_files(
    writer: impl FnOnce(&mut FolderWriter<'_>) -> Written,
) -> Result<Draft<Files>, Error> {
    let mut draft = Draft::default();
    writer(&mut FolderWriter::root(&mut draft)).map_err(|fault| fault.locate(&[]))?;
    Ok(draft)
}
