//! `segspec encode`.

use std::path::PathBuf;

use anyhow::Result;
use segspec_minilucene::{Error, encode};

use super::interruptible;
use crate::exit::{self, Exit};
use crate::input;
use crate::output::progress::Progress;
use crate::output::{findings, tell};

/// Write the files for a value that `dump` has printed, working out all derived numbers afresh
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  segspec dump my-index > value.json
  $EDITOR value.json
  segspec encode value.json --out edited-index")]
pub struct Arguments {
    /// The value of an index, a segment or one file; - for standard input
    value: PathBuf,
    /// The folder or file to write. Nothing is ever overwritten
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let (json, options) = (input::read(&self.value)?, interruptible()?);
        match Progress::during("encoding", || encode(&json, &self.out, options)) {
            Ok(()) => Ok(Exit::Sound),
            Err(Error::Value(problem)) => {
                Ok(exit::fail(&format!("{}: {problem}", input::name(&self.value))))
            }
            Err(Error::Invalid(finding)) => {
                tell(&findings::in_value(&finding, &input::name(&self.value)));
                Ok(Exit::Damaged)
            }
            Err(error) => Err(error.into()),
        }
    }
}
