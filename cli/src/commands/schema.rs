//! `segspec schema`.

use std::io::Write;

use anyhow::Result;

use crate::exit::Exit;

/// Print the JSON Schema of specs, with which editors complete and check them
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  segspec schema > spec.schema.json

Then start a spec with the line
  # yaml-language-server: $schema=spec.schema.json")]
pub struct Arguments {}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        std::io::stdout().write_all(segspec_language::SCHEMA.as_bytes())?;
        Ok(Exit::Sound)
    }
}
