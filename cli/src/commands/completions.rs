//! `segspec completions`.

use std::io::Write;

use anyhow::Result;
use clap::CommandFactory;

use crate::exit::Exit;

/// Print a script that completes commands and options in your shell
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  segspec completions bash > ~/.local/share/bash-completion/completions/segspec")]
pub struct Arguments {
    shell: clap_complete::Shell,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        // The generator would panic on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Command::command(), "segspec", &mut script);
        std::io::stdout().write_all(&script)?;
        Ok(Exit::Sound)
    }
}
