//! The command, as its users run it.

mod build;
mod check;
mod conform;
mod diff;
mod dump;
mod encode;
mod examples;
mod explain;
mod generate;
mod lookup;
mod lucene;
mod other_specs;
#[cfg(unix)]
mod tutorial;
mod vectors;

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use tempfile::TempDir;

const SEGMENT: &str = "segments/seg_000001";

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn sample(name: &str) -> PathBuf {
    workspace().join("samples/minilucene").join(name).join("index")
}

/// A copy of a sample's index that a test may damage.
fn copy_of(name: &str) -> TempDir {
    let (original, copy) = (sample(name), tempfile::tempdir().unwrap());
    for entry in walkdir::WalkDir::new(&original).min_depth(1).into_iter().map(Result::unwrap) {
        let target = copy.path().join(entry.path().strip_prefix(&original).unwrap());
        if entry.file_type().is_dir() {
            fs::create_dir(target).unwrap();
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
    copy
}

fn files_in(folder: impl AsRef<Path>) -> segspec_runtime::Files {
    segspec_runtime::Directory::new(folder.as_ref()).read_all().unwrap()
}

fn all_samples() -> Vec<PathBuf> {
    workspace()
        .join("samples/minilucene")
        .read_dir()
        .unwrap()
        .map(|it| it.unwrap().path())
        .collect()
}

fn edit(path: &Path, change: impl FnOnce(&mut Vec<u8>)) {
    let mut contents = fs::read(path).unwrap();
    change(&mut contents);
    fs::write(path, contents).unwrap();
}

/// `segspec COMMAND PATH`, ready for more arguments.
fn segspec(command: &str, path: impl AsRef<Path>) -> Command {
    let mut segspec = Command::new(env!("CARGO_BIN_EXE_segspec"));
    segspec.arg(command).arg(path.as_ref()).timeout(std::time::Duration::from_secs(120));
    segspec
}

trait Printed {
    fn out(&self) -> String;
    fn err(&self) -> String;

    fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out()).unwrap()
    }
}

impl Printed for Assert {
    fn out(&self) -> String {
        String::from_utf8(self.get_output().stdout.clone()).unwrap()
    }

    fn err(&self) -> String {
        String::from_utf8(self.get_output().stderr.clone()).unwrap()
    }
}

#[test]
fn every_command_has_an_example_and_completions() {
    let overview =
        Command::new(env!("CARGO_BIN_EXE_segspec")).arg("--help").assert().success().out();
    let lines = overview
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<&str> = lines
        .filter_map(|line| line.split_whitespace().next())
        .filter(|it| *it != "help")
        .collect();
    let script = segspec("completions", "bash").assert().success().out();
    assert!(commands.len() >= 10, "{overview}");
    for command in commands {
        assert!(
            segspec(command, "--help")
                .assert()
                .success()
                .out()
                .contains(&format!("  segspec {command} ")),
            "{command}"
        );
        assert!(script.contains(command));
    }
}
