//! One module for each command.

pub mod build;
pub mod check;
pub mod completions;
pub mod conform;
pub mod dump;
pub mod encode;
pub mod lookup;
pub mod vectors;

use std::path::{Path, PathBuf};

use segspec_minilucene::{Error, Options, Target, WriterOptions};

use crate::exit::Exit;
use crate::output::{findings, tell};

/// How commands read an index.
const MAPPED: Options = Options { quick: false, map_files: true };

/// What a command reads.
#[derive(clap::Args)]
struct Input {
    /// An index, a segment or one file
    path: PathBuf,
    /// Take a folder of just the four data files, with no segment.json
    #[arg(long)]
    data_only: bool,
}

impl Input {
    fn target(&self) -> Result<Target, Error> {
        if self.data_only { Target::data_only(&self.path) } else { Target::recognize(&self.path) }
    }
}

/// Ends a command that needs sound data. A broken rule is shown, with its bytes from `folder`.
fn refuse(error: Error, folder: &Path) -> anyhow::Result<Exit> {
    if let Error::Interrupted = error {
        return Ok(Exit::Interrupted);
    }
    let Error::Invalid(finding) = error else { return Err(error.into()) };
    tell(&findings::Printer::new(folder).finding(&finding));
    Ok(Exit::from(&*finding))
}

/// Options under which Ctrl-C takes back what a writer has begun, and releases its lock.
fn interruptible() -> anyhow::Result<WriterOptions> {
    let options = WriterOptions::default();
    let interrupter = options.interrupter.clone();
    on_ctrl_c(move || interrupter.interrupt())?;
    Ok(options)
}

/// Has Ctrl-C, or a request to terminate, `clean_up` before the process ends.
fn on_ctrl_c(clean_up: impl Fn() + Send + 'static) -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(move || {
        clean_up();
        std::process::exit(Exit::Interrupted as i32);
    })
}
