//! The published vectors of a bundled spec.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result};
use segspec_conformance::{Expect, Subject, Vector, VectorFile, publish};
use segspec_language::Spec;
use segspec_runtime::{Data, Directory, Files};

/// Where the vectors of `spec` go, in the workspace.
pub fn folder(spec: &Spec) -> String {
    format!("vectors/{}", spec.format)
}

/// The files of that folder. `samples` holds indexes that another implementation wrote.
pub fn files(workspace: &Path, spec: &Spec, samples: Option<&str>) -> Result<Files> {
    let vectors = segspec_conformance::derive(spec)?;
    let mut extras = Files::new();
    for (source, name) in [
        ("LICENSE-MIT", "LICENSE-MIT"),
        ("LICENSE-APACHE", "LICENSE-APACHE"),
        ("vectors/README.md", "README.md"),
    ] {
        extras.insert(name.to_owned(), fs::read(workspace.join(source))?);
    }
    if let Some(samples) = samples {
        extras.insert(
            "samples.json".to_owned(),
            VectorFile(sample_vectors(spec, &workspace.join(samples))?).to_json().into(),
        );
    }
    Ok(publish::files(spec, &vectors, extras))
}

/// Each sample as an index, and its last segment as a segment and as data files.
fn sample_vectors(spec: &Spec, samples: &Path) -> Result<Vec<Vector>> {
    let mut names: Vec<_> =
        samples.read_dir()?.map(|entry| Ok(entry?.file_name())).collect::<Result<_>>()?;
    names.sort();
    let mut vectors = Vec::new();
    for name in names {
        let (index, name) =
            (Directory::new(samples.join(&name).join("index")).read_all()?, name.to_string_lossy());
        let last = index.keys().filter_map(|path| path.strip_suffix("segment.json")).next_back();
        let segment = last.map(|folder| {
            let own = index.iter().filter_map(|(path, bytes)| {
                Some((path.strip_prefix(folder)?.to_owned(), bytes.clone()))
            });
            own.filter(|(name, _)| !name.starts_with("live_")).collect::<Files>()
        });
        let data = segment
            .clone()
            .map(|files| files.into_iter().filter(|(name, _)| name.ends_with(".bin")).collect());
        for (subject, files) in
            [("segment-data", data), ("segment", segment), ("index", Some(index.clone()))]
        {
            let (Some(subject), Some(files)) = (Subject::named(spec, subject), files) else {
                continue;
            };
            let (name, comment) = (
                format!("{}/valid/sample/{name}", subject.name()),
                "Written by the reference implementation.".to_owned(),
            );
            vectors.push(Vector::judged(subject, name, comment, &[], Data::Files(files)));
        }
    }
    // An edit to the layout makes the samples files of another format. That must not block it.
    for refused in vectors.extract_if(.., |vector| vector.expect == Expect::Reject) {
        eprintln!(
            "warning: {} is left out, since it breaks {}",
            refused.name,
            refused.rule.unwrap_or_default()
        );
    }
    Ok(vectors)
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
