//! A cargo-fuzz crate for a spec's generated code.

use std::collections::BTreeMap;

use segspec_language::Spec;

use crate::{module_name, notice};

/// The files of a crate with a target for each outermost type of `spec`, by their path in it.
///
/// `module` is the path of the generated Rust, from the crate's `fuzz_targets` folder.
pub fn fuzz_crate(spec: &Spec, module: &str) -> BTreeMap<String, String> {
    let (notice, format, name, version) =
        (notice(spec), &spec.format, module_name(spec), env!("CARGO_PKG_VERSION"));
    let mut manifest = format!(
        r#"# {notice}

[package]
name = "{format}-fuzz"
edition = "2024"
publish = false

[package.metadata]
cargo-fuzz = true

[workspace]

[dependencies]
libfuzzer-sys = "0.4"
segspec-conformance = "{version}"
segspec-runtime = "{version}"
"#
    );
    let mut files = BTreeMap::new();
    for def in spec.outermost_types().into_iter().map(|id| &spec[id]) {
        let (target, ty) = (def.subject(), &def.name);
        manifest += &format!(
            "\n[[bin]]\nname = \"{target}\"\npath = \"fuzz_targets/{target}.rs\"\ntest = false\n"
        );
        let code = format!(
            "// {notice}\n\n#![no_main]\n\n#[path = {module:?}]\nmod {name};\n\n\
             segspec_conformance::fuzz_target!({name}::{ty}, {name}::SPEC);\n"
        );
        files.insert(format!("fuzz_targets/{target}.rs"), code);
    }
    files.insert("Cargo.toml".to_owned(), manifest);
    files.insert(".gitignore".to_owned(), format!("# {notice}\nartifacts\ncorpus\ntarget\n"));
    files
}
