//! `segspec dump`.

use anyhow::Result;

use super::{Input, MAPPED, refuse};
use crate::exit::Exit;
use crate::output::json;

/// Print the value of an index, a segment or one file as JSON, once it is verified
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  segspec dump my-index/segments/seg_000001 > segment.json
  segspec dump my-index/segments/seg_000001/norms.bin")]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let target = self.input.target()?;
        match target.read(MAPPED, |view| json::print_document(view)) {
            Ok(printed) => printed.map(|()| Exit::Sound),
            Err(error) => refuse(error, &target.folder),
        }
    }
}
