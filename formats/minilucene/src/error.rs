//! Why an operation could not be done.

use std::io;
use std::path::{Path, PathBuf};

use segspec_runtime::{Finding, Unreadable};

/// Why an operation could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The path holds nothing of this format.
    #[error("{path} is not a MiniLucene index, segment or file: {reason}")]
    Unrecognized {
        /// The path.
        path: PathBuf,
        /// What was expected there.
        reason: &'static str,
    },
    /// A rule is broken.
    #[error(transparent)]
    Invalid(Box<Finding>),
    /// A file of the index could not be read.
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
    /// The file system refused.
    #[error("cannot {action} {path}: {error}")]
    Io {
        /// What was tried, as a verb.
        action: &'static str,
        /// What it was tried on.
        path: PathBuf,
        /// What went wrong.
        error: io::Error,
    },
}

impl Error {
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::Io { action, path: path.to_owned(), error }
    }
}

impl From<segspec_runtime::Error> for Error {
    fn from(error: segspec_runtime::Error) -> Self {
        match error {
            segspec_runtime::Error::Invalid(finding) => Self::Invalid(finding),
            segspec_runtime::Error::Unreadable(unreadable) => Self::Unreadable(unreadable),
        }
    }
}
