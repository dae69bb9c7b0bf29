//! Committed Rust goes through rustfmt, which lays it out better than the generator's printer.
//!
//! Its last line is a digest of the code before and after. With that, a test can tell a stale or
//! edited file on a machine that has no rustfmt.

use std::path::Path;

use anyhow::{Context, Result};
use segspec_runtime::functions::sha256;

fn seal(code: &str, formatted: &[u8]) -> String {
    format!("\n// {}\n", sha256(&[code.as_bytes(), formatted].concat()))
}

pub fn formatted_copy(code: &str, workspace: &Path) -> Result<Vec<u8>> {
    let rustfmt = duct::cmd!("rustfmt", "--edition", "2024").dir(workspace).stdin_bytes(code);
    let formatted = rustfmt
        .stdout_capture()
        .run()
        .context("rustfmt failed; `rustup component add rustfmt` installs it")?
        .stdout;
    Ok([&formatted, seal(code, &formatted).as_bytes()].concat())
}

pub fn is_formatted_copy(file: &[u8], code: &str) -> bool {
    let (formatted, found) = file.split_at(file.len().saturating_sub(seal("", &[]).len()));
    found == seal(code, formatted).as_bytes()
}

#[test]
fn a_change_to_the_code_or_to_the_copy_shows() {
    let copy = format!("fn a() {{}}\n{}", seal("fn a(){}", b"fn a() {}\n"));
    assert!(is_formatted_copy(copy.as_bytes(), "fn a(){}"));
    assert!(!is_formatted_copy(copy.as_bytes(), "fn b(){}"));
    assert!(!is_formatted_copy(copy.replace("a()", "b()").as_bytes(), "fn a(){}"));
}
