//! `segspec vectors`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use segspec_conformance::{derive, publish};
use segspec_language::Spec;
use segspec_runtime::Files;

use super::write_files;
use crate::exit::Exit;
use crate::output::{plural, printable, say};

/// Write the golden vectors of a spec
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  segspec vectors my-format.yaml --out vectors/my-format")]
pub struct Arguments {
    /// The spec
    spec: PathBuf,
    /// The folder to write them to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let spec = Spec::load_file(&self.spec)?;
        let vectors = derive(&spec, self.spec.parent().unwrap_or(Path::new("")))?;
        write_files(&self.out, &publish::files(&spec, &vectors, Files::new()))?;
        say(&format!(
            "wrote {} to {}",
            plural(vectors.len() as u64, "vectors"),
            printable(&self.out.to_string_lossy())
        ));
        Ok(Exit::Sound)
    }
}
