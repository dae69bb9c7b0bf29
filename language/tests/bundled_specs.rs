//! The specs in `spec/`, however they are saved and whichever parser reads them.

use std::fs;
use std::path::{Path, PathBuf};

use segspec_language::Spec;
use serde_json::Value as Json;
use serde_yaml::Value as Yaml;

/// Each spec, after its path in `spec/`.
fn sources() -> Vec<(PathBuf, String)> {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../spec");
    let files = walkdir::WalkDir::new(root);
    let entries = files.into_iter().map(Result::unwrap);
    let specs = entries.filter(|entry| entry.path().extension().is_some_and(|it| it == "yaml"));
    let sources: Vec<_> = specs
        .map(|it| {
            (
                it.path().strip_prefix(root).unwrap().to_owned(),
                fs::read_to_string(it.path()).unwrap(),
            )
        })
        .collect();
    assert!(!sources.is_empty());
    sources
}

fn outline(yaml: &Yaml) -> Json {
    match yaml {
        Yaml::Null => Json::Null,
        Yaml::Bool(value) => value.to_string().into(),
        Yaml::Number(value) => value.to_string().into(),
        Yaml::String(text) => text.as_str().into(),
        Yaml::Sequence(items) => items.iter().map(outline).collect(),
        Yaml::Mapping(entries) => entries
            .iter()
            .map(|(key, value)| (outline(key).as_str().unwrap().to_owned(), outline(value)))
            .collect(),
        Yaml::Tagged(tagged) => panic!("a spec has no tags, but found {}", tagged.tag),
    }
}

#[test]
fn libyaml_reads_the_same() {
    for (_, source) in sources() {
        let by_libyaml = outline(&serde_yaml::from_str(&source).unwrap());
        assert_eq!(segspec_language::yaml_outline(&source), Some(by_libyaml));
    }
}

#[test]
fn a_bom_and_crlf_change_nothing() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("saved-specs");
    let load_all = |save: fn(&str) -> String| -> Vec<String> {
        for (path, source) in sources() {
            fs::create_dir_all(folder.join(&path).parent().unwrap()).unwrap();
            fs::write(folder.join(path), save(&source)).unwrap();
        }
        // Lucene's parts share rules that not each of them applies, so they load only together.
        let is_whole = |path: &Path| !path.starts_with("lucene") || path.ends_with("lucene.yaml");
        let whole = sources().into_iter().filter(|(path, _)| is_whole(path));
        whole
            .map(|(path, _)| format!("{:?}", Spec::load_file(&folder.join(path)).unwrap()))
            .collect()
    };
    assert!(
        load_all(str::to_owned) == load_all(|it| format!("\u{feff}{}", it.replace('\n', "\r\n")))
    );
}
