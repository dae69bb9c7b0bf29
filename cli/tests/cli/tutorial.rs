//! The tutorial does what it says. A block with a file's name is saved, and a console block is run.

use std::fs;
use std::path::Path;

use assert_cmd::Command;

use crate::{Printed, workspace};

/// Follows the page up to its first command for which `is_last` holds, and gives how many it ran.
fn follow(is_last: impl Fn(&str) -> bool) -> usize {
    let (folder, mut commands) = (tempfile::tempdir().unwrap(), 0);
    let page = fs::read_to_string(workspace().join("docs/tutorial.md")).unwrap();
    let binaries = Path::new(env!("CARGO_BIN_EXE_segspec")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    for block in page.split("\n```").skip(1).step_by(2) {
        let (info, text) = block.split_once('\n').unwrap();
        if let Some((_, name)) = info.split_once(' ') {
            fs::write(folder.path().join(name), text).unwrap();
            continue;
        }
        for step in format!("\n{text}").split("\n$ ").skip(1) {
            let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
            if is_last(command) {
                return commands;
            }
            let mut shell = Command::new("sh");
            shell
                .args(["-c", &format!("{command} 2>&1")])
                .current_dir(&folder)
                .env("PATH", &path)
                .env("SEGSPEC", workspace());
            assert_eq!(shell.assert().out().trim_end(), expected, "{command}");
            commands += 1;
        }
    }
    commands
}

#[test]
fn up_to_the_rust() {
    assert!(follow(|command| command.starts_with("cargo ")) >= 10);
}

#[test]
#[ignore = "it builds a crate from nothing; the campaign `packaging` runs it"]
fn to_its_end() {
    assert!(follow(|_| false) >= 14);
}
