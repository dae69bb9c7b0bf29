//! `segspec vectors`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use segspec_conformance::{derive, publish};
use segspec_language::Spec;
use segspec_runtime::Files;

use crate::exit::Exit;
use crate::output::{new_files, plural, printable, say};

/// Write the golden vectors of a spec
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  segspec vectors my-format.yaml --out vectors/my-format")]
pub struct Arguments {
    /// The spec
    spec: PathBuf,
    /// The folder to write them to. An earlier set there is replaced, and no other file
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let spec = Spec::load_file(&self.spec)?;
        let vectors = derive(&spec)?;
        replace_set(&self.out, &publish::files(&spec, &vectors, Files::new()))?;
        say(&format!(
            "wrote {} to {}",
            plural(vectors.len() as u64, "vectors"),
            printable(&self.out.to_string_lossy())
        ));
        Ok(Exit::Sound)
    }
}

/// Writes `files` into `folder`, in the place of those that its checksum list names.
fn replace_set(folder: &Path, files: &Files) -> Result<()> {
    let earlier = publish::listed_in(folder);
    let is_foreign = |name: &&String| !earlier.contains(name) && folder.join(name).exists();
    if let Some(name) = files.keys().find(is_foreign) {
        bail!(
            "{} is no part of a set of vectors, and is never overwritten",
            folder.join(name).display()
        );
    }
    // A name from the list is only ever compared, so it cannot lead out of the folder.
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with(".json") && earlier.contains(&name) && !files.contains_key(&name) {
            fs::remove_file(entry.path()).with_context(|| format!("cannot remove {name}"))?;
        }
    }
    files.iter().try_for_each(|(name, contents)| new_files::write(&folder.join(name), contents))
}
