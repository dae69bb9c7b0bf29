//! The vectors that are not derived from a spec alone.

use std::fs;
use std::iter::repeat_with;
use std::path::Path;

use anyhow::{Context, Result};
use segspec_conformance::{Subject, Vector};
use segspec_language::Spec;
use segspec_runtime::{Data, Directory, Files};
use serde_json::{Map, json};

fn names_in(folder: &Path) -> Result<Vec<String>> {
    let names = folder.read_dir()?.map(|it| Ok(it?.file_name().to_string_lossy().into_owned()));
    let mut names: Vec<_> = names.collect::<Result<_>>()?;
    names.sort();
    Ok(names)
}

/// Each sample as an index, and its last segment as a segment and as data files.
pub fn minilucene(spec: &Spec, samples: &Path) -> Result<Vec<Vector>> {
    let mut vectors = Vec::new();
    for name in names_in(samples)? {
        let index = Directory::new(samples.join(&name).join("index")).read_all()?;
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
    Ok(vectors)
}

/// The metadata files that each version wrote, and blocks of noise in each order of lanes.
pub fn lucene(spec: &Spec, samples: &Path) -> Result<Vec<Vector>> {
    let subject = |name| Subject::named(spec, name).with_context(|| format!("no type is {name}"));
    let mut vectors = Vec::new();
    for version in names_in(samples)? {
        for (own, file) in [
            ("commit", "compound/segments_2"),
            ("segment-info", "sorted/_0.si"),
            ("field-infos", "compound/_0_1.fnm"),
            ("compound-entries", "compound/_0.cfe"),
            ("stored-meta", "plain/_0.fdm"),
            ("norms-meta", "tutorial/_0.nvm"),
        ] {
            let name = format!("{own}/valid/sample/{version}");
            let data = Data::Bytes(fs::read(samples.join(&version).join(file))?);
            let comment = format!("Written by Lucene {version}.");
            vectors.push(Vector::judged(subject(own)?, name, comment, &[], data));
        }
    }
    let mut random = fastrand::Rng::with_seed(0);
    for own in ["gap-block", "patched-block"] {
        for (generation, size) in
            [("lucene99", 128), ("lucene912", 128), ("lucene101", 128), ("lucene104", 256)]
        {
            let params = Map::from_iter([("generation".to_owned(), json!(generation))]);
            let params = subject(own)?.params_from_json(&params)?;
            // Above 16 bits, all widths have the same lanes.
            for width in (1..=17).chain([31]) {
                let noise = repeat_with(|| random.u8(..)).take(size / 8 * usize::from(width));
                let data = Data::Bytes([width].into_iter().chain(noise).collect());
                let name = format!("{own}/valid/noise/{generation}-width-{width}");
                let comment = "Each number differs, so their order shows.".to_owned();
                vectors.push(Vector::judged(subject(own)?, name, comment, &params, data));
            }
        }
    }
    Ok(vectors)
}
