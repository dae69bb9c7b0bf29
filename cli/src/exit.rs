//! Exit codes, and the last words that go with them.

use std::io;
use std::process::ExitCode;

use segspec_runtime::{Finding, Level, Status};

use crate::output::{ERROR, printable, tell};

pub const HELP: &str = "\
Exit codes:
  0  sound
  1  damaged, or failed
  2  could not run: usage, I/O or a bad spec
  3  sound as far as it was read, but part is in an unknown format or version";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Sound = 0,
    Damaged = 1,
    CouldNotRun = 2,
    Unsupported = 3,
    /// What shells report for Ctrl-C.
    Interrupted = 130,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

impl From<Status> for Exit {
    fn from(status: Status) -> Self {
        match status {
            Status::Sound => Self::Sound,
            Status::Damaged => Self::Damaged,
            Status::Unsupported => Self::Unsupported,
        }
    }
}

impl From<&Finding> for Exit {
    fn from(finding: &Finding) -> Self {
        if finding.rule.level == Level::Unsupported { Self::Unsupported } else { Self::Damaged }
    }
}

/// Whether the reader of our output has gone, as `head` does once it has enough.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let kind = match error.downcast_ref::<serde_json::Error>() {
        Some(error) => error.io_error_kind(),
        None => error.downcast_ref::<io::Error>().map(io::Error::kind),
    };
    kind == Some(io::ErrorKind::BrokenPipe)
}

/// Says why a command could not finish.
pub fn report(error: &anyhow::Error) -> Exit {
    if is_closed_pipe(error) {
        return Exit::Sound;
    }
    match error.downcast_ref::<segspec_language::Diagnostics>() {
        Some(diagnostics) => tell(&diagnostics.styled().to_string()),
        None if matches!(
            error.downcast_ref(),
            Some(segspec_minilucene::Error::Unrecognized { .. })
        ) =>
        {
            complain(&format!(
                "{error:#}\nNor is it a Lucene index, a shard with one, or a file of one."
            ))
        }
        None => complain(&format!("{error:#}")),
    }
    Exit::CouldNotRun
}

/// Says that a command ran, and found its input wanting.
pub fn fail(message: &str) -> Exit {
    complain(message);
    Exit::Damaged
}

pub fn complain(message: &str) {
    let lines: Vec<_> = message.lines().map(printable).collect();
    tell(&format!("{ERROR}error{ERROR:#}: {}", lines.join("\n")));
}

/// A verdict stands even if nobody reads its output to the end.
pub fn unless_unread(printed: anyhow::Result<()>) -> anyhow::Result<()> {
    printed.or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })
}
