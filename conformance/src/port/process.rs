//! The port's process: one request a line in, one reply a line out.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Direction, Leash};

/// The version of the protocol.
const PROTOCOL: u32 = 1;
/// The longest line that is read from a port.
const LONGEST_LINE: u64 = 64 << 20;
/// How many of the last lines on a port's standard error are shown when it fails.
const LAST_WORDS: usize = 12;
/// After this many time-outs in a row, waiting for more would only waste time.
const MOST_TIME_OUTS: usize = 5;

/// Why a port cannot be tested.
#[derive(Debug, thiserror::Error)]
pub enum PortError {
    /// The command could not be run.
    #[error("cannot run {0:?}: {1}")]
    Start(OsString, io::Error),
    /// It did not say what it supports.
    #[error("the port did not answer `hello` with its subjects: {0}")]
    Greeting(String),
}

/// An implementation under test. It is started again after a crash or a time-out.
pub struct Port {
    command: Vec<OsString>,
    timeout: Duration,
    leash: Leash,
    process: Option<Process>,
    supported: BTreeMap<String, Vec<Direction>>,
    requests: u64,
    time_outs: usize,
}

struct Process {
    leash: Leash,
    requests: Sender<String>,
    replies: Receiver<String>,
    complaints: Receiver<String>,
}

impl Port {
    /// Runs `command`, and asks what it supports. Each reply may take up to `timeout`.
    pub fn start(
        command: Vec<OsString>,
        timeout: Duration,
        leash: Leash,
    ) -> Result<Self, PortError> {
        let mut port = Self {
            command,
            timeout,
            leash,
            process: None,
            supported: BTreeMap::new(),
            requests: 0,
            time_outs: 0,
        };
        port.launch()?;
        Ok(port)
    }

    /// The subjects that the port has named, with their directions.
    pub fn supported(&self) -> &BTreeMap<String, Vec<Direction>> {
        &self.supported
    }

    fn launch(&mut self) -> Result<(), PortError> {
        #[derive(Deserialize)]
        struct Greeting {
            subjects: BTreeMap<String, Vec<Direction>>,
        }
        let program = self.command.first().cloned().unwrap_or_default();
        self.process = Some(
            Process::spawn(&self.command, &self.leash)
                .map_err(|error| PortError::Start(program, error))?,
        );
        // The first reply may have to wait for a compiler or a virtual machine.
        let reply = self
            .exchange(json!({ "op": "hello", "protocol": PROTOCOL }), self.timeout * 6)
            .map_err(PortError::Greeting)?;
        self.supported = Greeting::deserialize(reply)
            .map_err(|error| PortError::Greeting(error.to_string()))?
            .subjects;
        Ok(())
    }

    /// The port's reply to `request`, or what happened instead.
    pub(super) fn ask(&mut self, request: Json) -> Result<Json, String> {
        if self.time_outs >= MOST_TIME_OUTS {
            return Err(format!("not asked, after {MOST_TIME_OUTS} time-outs in a row"));
        }
        if self.process.is_none() {
            self.launch().map_err(|error| error.to_string())?;
        }
        self.exchange(request, self.timeout).inspect(|_| self.time_outs = 0)
    }

    fn exchange(&mut self, mut request: Json, timeout: Duration) -> Result<Json, String> {
        let mut process = self.process.take().ok_or("it is not running")?;
        self.requests += 1;
        request["id"] = self.requests.into();
        process.complaints.try_iter().for_each(drop);
        // If the port has gone, the wait below says so.
        let _ = process.requests.send(segspec_runtime::json::ascii(&request.to_string()));
        let problem = match process
            .replies
            .recv_timeout(timeout)
            .map(|line| (segspec_runtime::wire::parse::<Json>(line.as_bytes()), line))
        {
            Ok((Ok(reply), _)) if reply["id"] == request["id"] => {
                self.process = Some(process);
                return Ok(reply);
            }
            Ok((Ok(_), line)) => format!("its reply lacks the request's id: {line:.200}"),
            Ok((Err(_), line)) if serde_json::from_str::<serde::de::IgnoredAny>(&line).is_ok() => {
                format!("its reply has a lone surrogate, which no valid value has: {line:.200}")
            }
            Ok((Err(error), line)) => format!("its reply is not JSON ({error}): {line:.200}"),
            Err(RecvTimeoutError::Timeout) => {
                self.time_outs += 1;
                format!("it did not reply within {timeout:?}")
            }
            Err(RecvTimeoutError::Disconnected) => "it crashed".to_owned(),
        };
        Err(problem + &process.last_words())
    }
}

impl Process {
    fn spawn(command: &[OsString], leash: &Leash) -> io::Result<Self> {
        let (program, arguments) = command.split_first().ok_or(io::ErrorKind::NotFound)?;
        let mut command = Command::new(program);
        command.args(arguments);
        let (mut stdin, stdout, stderr) = leash.spawn(command)?;
        // Each pipe has its own thread, so that a port that stops reading cannot stop us.
        let (requests, pending) = mpsc::channel::<String>();
        thread::spawn(move || {
            pending.iter().try_for_each(|line| stdin.write_all((line + "\n").as_bytes()))
        });
        Ok(Self {
            leash: leash.clone(),
            requests,
            replies: lines_of(stdout, true),
            complaints: lines_of(stderr, false),
        })
    }

    fn last_words(&mut self) -> String {
        self.leash.pull();
        let mut lines: Vec<String> =
            std::iter::from_fn(|| self.complaints.recv_timeout(Duration::from_millis(200)).ok())
                .take(10_000)
                .collect();
        lines.drain(..lines.len().saturating_sub(LAST_WORDS));
        lines.iter().map(|line| format!("\n{line:.200}")).collect()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.leash.pull();
    }
}

/// The lines of `pipe` that are not blank. Unless each `is_needed`, a flood of them is dropped.
fn lines_of(pipe: impl Read + Send + 'static, is_needed: bool) -> Receiver<String> {
    let (sender, receiver) = mpsc::sync_channel(if is_needed { 1 } else { 1000 });
    thread::spawn(move || {
        let (mut pipe, mut line) = (BufReader::new(pipe), Vec::new());
        while pipe
            .by_ref()
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut line)
            .is_ok_and(|length| length > 0)
        {
            let text = String::from_utf8_lossy(&std::mem::take(&mut line))
                .trim_end()
                .trim_start_matches('\u{feff}')
                .to_owned();
            let is_heard = match (text.is_empty(), is_needed) {
                (true, _) => true,
                (false, true) => sender.send(text).is_ok(),
                (false, false) => {
                    !matches!(sender.try_send(text), Err(mpsc::TrySendError::Disconnected(_)))
                }
            };
            if !is_heard {
                break;
            }
        }
    });
    receiver
}
