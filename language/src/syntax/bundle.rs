//! A spec and all that it imports, as one text with a YAML document for each file.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::yaml::{self, Kind, LARGEST_SOURCE};
use crate::diagnostic::{Diagnostic, Span};

/// What starts the line before each imported file. Its path from the spec's folder follows.
const HEADING: &str = "\n--- # imported from ";

/// `source`, however it was saved.
pub fn normalized(source: &str) -> String {
    source.strip_prefix('\u{feff}').unwrap_or(source).replace("\r\n", "\n")
}

/// Where each file lies in `bundle`, and its path from the spec's folder unless it is the spec.
pub fn parts(bundle: &str) -> Vec<(Span, Option<&str>)> {
    let mut start = 0;
    let parts = bundle.split(HEADING).map(|part| {
        let (name, text) = match start {
            0 => (None, part),
            _ => part.split_once('\n').map_or((Some(part), ""), |(name, text)| (Some(name), text)),
        };
        let end = start + part.len();
        start = end + HEADING.len();
        (end - text.len()..end, name)
    });
    parts.collect()
}

/// The text of a spec file. It reads little more than a spec may have.
pub fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(2 * LARGEST_SOURCE as u64).read_to_end(&mut bytes)?;
    match String::from_utf8(bytes) {
        Ok(text) => Ok(normalized(&text)),
        Err(error) if error.as_bytes().len() > LARGEST_SOURCE => {
            Err(io::Error::other("a spec is at most 1 MiB"))
        }
        Err(error) => {
            let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = before.split(|&byte| byte == b'\n').count();
            Err(io::Error::other(format!("line {line} is not UTF-8")))
        }
    }
}

/// Adds to `bundle`, which is the spec at `path`, all that it imports. Gives the path of each file.
pub fn gather(path: &Path, bundle: &mut String) -> Result<Vec<PathBuf>, Diagnostic> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut files = vec![path.to_owned()];
    if bundle.contains(HEADING) {
        return Ok(files);
    }
    let mut seen = Vec::from_iter(path.canonicalize());
    let mut pending = vec![(0..bundle.len(), PathBuf::new())];
    while let Some((part, own_folder)) = pending.pop() {
        let root = yaml::parse(bundle, part)?;
        for node in root.get("imports").map_or(&[][..], |it| it.one_or_many()) {
            let failure = |message: String| Diagnostic::new(&node.span, message);
            let relative = match &node.kind {
                Kind::Text(name) if !name.contains(char::is_control) => own_folder.join(name),
                _ => {
                    return Err(failure(
                        "expected the path of a spec, from this one's folder".into(),
                    ));
                }
            };
            let file = folder.join(&relative);
            let unreadable = |error| failure(format!("cannot read {}: {error}", file.display()));
            let identity = file.canonicalize().map_err(unreadable)?;
            if seen.contains(&identity) {
                continue;
            }
            let text = read(&file).map_err(unreadable)?;
            *bundle += &format!("{HEADING}{}\n{text}", relative.display());
            let own_folder = relative.parent().map(Path::to_owned).unwrap_or_default();
            pending.push((bundle.len() - text.len()..bundle.len(), own_folder));
            seen.push(identity);
            files.push(file);
        }
    }
    Ok(files)
}
