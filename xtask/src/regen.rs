//! The files that are derived from the specs.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use segspec_language::Spec;

use crate::rustfmt;

/// The specs whose output is committed.
const SPECS: [&str; 1] = ["spec/minilucene-v1.yaml"];

/// A file that is derived from a spec.
enum Derived {
    /// Rust, before rustfmt has seen it.
    Rust(String),
}

impl Derived {
    fn is_in(&self, file: &[u8]) -> bool {
        match self {
            Self::Rust(code) => rustfmt::is_formatted_copy(file, code),
        }
    }

    fn contents(self, workspace: &Path) -> Result<Vec<u8>> {
        match self {
            Self::Rust(code) => rustfmt::formatted_copy(&code, workspace),
        }
    }
}

/// The derived files, by their path in the workspace.
fn derive(workspace: &Path) -> Result<BTreeMap<PathBuf, Derived>> {
    let mut files = BTreeMap::new();
    for path in SPECS {
        let source = fs::read_to_string(workspace.join(path))
            .with_context(|| format!("cannot read {path}"))?;
        let spec = Spec::load(path, &source)?;
        let module = format!("generated/src/{}.rs", segspec_codegen::module_name(&spec));
        files.insert(module.into(), Derived::Rust(segspec_codegen::rust(&spec)));
    }
    Ok(files)
}

/// The derived files that differ from what is on disk.
fn stale(workspace: &Path) -> Result<BTreeMap<PathBuf, Derived>> {
    let mut files = derive(workspace)?;
    files.retain(|path, derived| {
        !fs::read(workspace.join(path)).is_ok_and(|file| derived.is_in(&file))
    });
    Ok(files)
}

/// Writes the stale files, and leaves the others with their timestamps.
pub fn write(workspace: &Path) -> Result<()> {
    for (path, derived) in stale(workspace)? {
        let (target, contents) = (workspace.join(&path), derived.contents(workspace)?);
        target
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&target, contents))
            .with_context(|| format!("cannot write {}", path.display()))?;
        println!("wrote {}", path.display());
    }
    Ok(())
}

#[test]
fn derived_files_are_up_to_date() {
    let stale: Vec<PathBuf> = stale(crate::workspace()).unwrap().into_keys().collect();
    assert!(stale.is_empty(), "these files are stale; run `cargo regen`: {stale:#?}");
}
