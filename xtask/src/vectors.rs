//! The published vectors of a bundled spec.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result};
use segspec_conformance::{Expect, Vector, VectorFile, publish};
use segspec_language::Spec;
use segspec_runtime::{Directory, Files};

/// Where the vectors of `spec` go, in the workspace.
pub fn folder(spec: &Spec) -> String {
    format!("vectors/{}", spec.format)
}

/// The files of that folder, with the `samples` that another implementation wrote.
pub fn files(workspace: &Path, spec: &Spec, mut samples: Vec<Vector>) -> Result<Files> {
    let vectors = segspec_conformance::derive(spec)?;
    let mut extras = Files::new();
    for (source, name) in [
        ("LICENSE-MIT", "LICENSE-MIT"),
        ("LICENSE-APACHE", "LICENSE-APACHE"),
        ("vectors/README.md", "README.md"),
    ] {
        extras.insert(name.to_owned(), fs::read(workspace.join(source))?);
    }
    // An edit to the layout makes the samples files of another format. That must not block it.
    for refused in samples.extract_if(.., |vector| vector.expect == Expect::Reject) {
        eprintln!(
            "warning: {} is left out, since it breaks {}",
            refused.name,
            refused.rule.unwrap_or_default()
        );
    }
    extras.insert("samples.json".to_owned(), VectorFile(samples).to_json().into());
    Ok(publish::files(spec, &vectors, extras))
}

/// The Rust that builds the vector files among `files` into a program.
pub fn embedding<'f>(spec: &Spec, files: impl Iterator<Item = &'f String>) -> String {
    let (format, constant) = (&spec.format, segspec_language::names::constant(&spec.format));
    let names = files.filter(|name| name.ends_with(".json") && !name.contains('/'));
    let entries: String =
        names.map(|name| format!("({name:?}, include_str!(\"{format}/{name}\")),")).collect();
    format!(
        "/// The name and text of each file of vectors for {format}.\npub static {constant}: &[(&str, &str)] = &[{entries}];\n"
    )
}

/// Packs the vectors of `spec` into `target/`. The archive's bytes depend on nothing but them.
pub fn pack(workspace: &Path, spec: &Spec) -> Result<()> {
    let name = format!("{}-vectors-{}", spec.format, spec.version);
    let path = workspace.join("target").join(format!("{name}.tar.gz"));
    fs::create_dir_all(workspace.join("target"))?;
    let file = File::create(&path).with_context(|| format!("cannot write {}", path.display()))?;
    let mut archive =
        tar::Builder::new(flate2::write::GzEncoder::new(file, flate2::Compression::best()));
    for (file, contents) in Directory::new(workspace.join(folder(spec))).read_all()? {
        let mut header = tar::Header::new_gnu();
        header.set_size(contents.len() as u64);
        header.set_mode(0o644);
        archive.append_data(&mut header, format!("{name}/{file}"), contents.as_slice())?;
    }
    archive.into_inner()?.finish()?;
    println!("wrote {}", path.display());
    Ok(())
}
