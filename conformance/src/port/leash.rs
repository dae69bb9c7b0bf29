//! Ends a port together with all that it has started, such as the program behind `go run`.

use std::io;
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use process_wrap::std::{ChildWrapper, CommandWrap};

/// Holds a port's processes. They are a group of their own, which Ctrl-C does not reach, so a
/// signal handler needs a clone of this.
#[derive(Clone, Debug, Default)]
pub struct Leash(Arc<Mutex<Option<Box<dyn ChildWrapper>>>>);

impl Leash {
    /// Kills the processes, if any are running.
    pub fn pull(&self) {
        if let Some(mut child) = self.held().take() {
            let _ = child.kill();
        }
    }

    pub(super) fn spawn(
        &self,
        mut command: Command,
    ) -> io::Result<(ChildStdin, ChildStdout, ChildStderr)> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let mut held = self.held();
        let child = held.insert(command.spawn()?);
        match (child.stdin().take(), child.stdout().take(), child.stderr().take()) {
            (Some(stdin), Some(stdout), Some(stderr)) => Ok((stdin, stdout, stderr)),
            _ => unreachable!("all three are piped"),
        }
    }

    fn held(&self) -> MutexGuard<'_, Option<Box<dyn ChildWrapper>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
