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
    /// A schema cannot be used.
    #[error("{0}")]
    Schema(String),
    /// A document cannot be added.
    #[error("{0}")]
    Document(String),
    /// A line of JSON Lines is no document, or its document cannot be added.
    #[error("line {line}: {problem}")]
    Line {
        /// Its number, from 1.
        line: u64,
        /// What is wrong with it.
        problem: String,
    },
    /// JSON is not the value of any part of an index.
    #[error("{0}")]
    Value(String),
    /// Something is already there, and would be overwritten.
    #[error("{path} {what}")]
    Exists {
        /// Where it is.
        path: PathBuf,
        /// What it is, as the rest of a sentence.
        what: &'static str,
    },
    /// A new index was asked for where there is one.
    #[error("{0} already holds an index")]
    HoldsAnIndex(PathBuf),
    /// Another writer has the index, or had it when it crashed.
    #[error(
        "another writer ({holder}) has the index. If none is running, one has crashed, which does no harm: delete {path} and try again"
    )]
    Locked {
        /// The lock.
        path: PathBuf,
        /// What the lock says of its holder.
        holder: String,
    },
    /// An [`Interrupter`](crate::Interrupter) has stopped the writer.
    #[error("the writer was interrupted")]
    Interrupted,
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
