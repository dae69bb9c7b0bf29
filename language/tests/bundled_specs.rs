//! The specs in `spec/`, however they are saved and whichever parser reads them.

use segspec_language::Spec;
use serde_json::Value as Json;
use serde_yaml::Value as Yaml;

fn sources() -> Vec<String> {
    let files = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../spec"));
    let paths = files.into_iter().map(|entry| entry.unwrap().into_path());
    let specs = paths.filter(|path| path.extension().is_some_and(|it| it == "yaml"));
    let sources: Vec<_> = specs.map(|path| std::fs::read_to_string(path).unwrap()).collect();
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
    for source in sources() {
        let by_libyaml = outline(&serde_yaml::from_str(&source).unwrap());
        assert_eq!(segspec_language::yaml_outline(&source), Some(by_libyaml));
    }
}

#[test]
fn a_bom_and_crlf_change_nothing() {
    for source in sources() {
        let as_saved = format!("\u{feff}{}", source.replace('\n', "\r\n"));
        let [clean, saved] =
            [source, as_saved].map(|it| format!("{:?}", Spec::load("spec.yaml", &it).unwrap()));
        assert!(clean == saved);
    }
}
