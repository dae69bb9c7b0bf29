//! `segspec generate`. The campaign `packaging` builds what it writes.

use std::fs;

use crate::{Printed, files_in, segspec, workspace};

#[test]
fn it_writes_a_module_a_manual_and_fuzz_targets_over_only_its_own_files() {
    let folder = tempfile::tempdir().unwrap();
    let mut generate = segspec("generate", workspace().join("spec/examples/png.yaml"));
    generate.current_dir(&folder).args(["--out", "src", "--fuzz", "fuzz"]);
    assert!(generate.assert().success().out().contains("with the features checksums."));
    let files = files_in(&folder);
    assert_eq!(
        files.keys().collect::<Vec<_>>(),
        [
            "fuzz/.gitignore",
            "fuzz/Cargo.toml",
            "fuzz/fuzz_targets/png.rs",
            "src/png.md",
            "src/png.rs"
        ]
    );
    assert_eq!(files["src/png.md"], fs::read(workspace().join("docs/formats/png.md")).unwrap());
    generate.assert().success();

    fs::write(folder.path().join("src/png.rs"), "// Mine.").unwrap();
    assert!(generate.assert().code(2).err().contains("never overwritten"));
    assert_eq!(files_in(&folder)["src/png.rs"], b"// Mine.");
}

#[test]
fn a_mistake_in_an_import_is_shown_in_its_own_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("parts")).unwrap();
    let mut generate = segspec("generate", "main.yaml");
    generate.current_dir(&folder).args(["--out", "src"]);
    fs::write(
        folder.path().join("main.yaml"),
        "format: main\nimports: [parts/b.yaml]\ntypes: { A: B }",
    )
    .unwrap();
    let error = generate.assert().code(2).err();
    assert!(
        error.contains("cannot read parts/b.yaml") && error.contains("main.yaml:2:11"),
        "{error}"
    );
    fs::write(folder.path().join("parts/b.yaml"), "\u{feff}format: b\r\ntypes:\r\n  B: u17be")
        .unwrap();
    let error = generate.assert().code(2).err();
    assert!(error.contains("parts/b.yaml:3:6"), "{error}");
}
