//! Documents as JSON Lines.

use std::io::BufRead;
use std::path::Path;

use segspec_runtime::Show;
use segspec_runtime::serde_with::{As, Map, Same};
use serde_json::Value;

use super::SegmentBuilder;
use crate::Error;

impl SegmentBuilder {
    /// Adds a document for each line of `input` that is not blank: a JSON object of strings.
    ///
    /// It stops at the first bad line, with the documents before that added.
    pub fn add_json_lines(&mut self, mut input: impl BufRead) -> Result<(), Error> {
        let mut text = Vec::new();
        for line in 1.. {
            text.clear();
            if input
                .read_until(b'\n', &mut text)
                .map_err(Error::io("read", Path::new("the documents")))?
                == 0
            {
                break;
            }
            // Files that were joined may each have brought a byte order mark.
            let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text).trim_ascii_end();
            if !text.is_empty() {
                let added = parse(text)
                    .and_then(|document| self.add(document).map_err(|error| error.to_string()));
                added.map_err(|problem| Error::Line { line, problem })?;
            }
        }
        Ok(())
    }
}

fn parse(line: &[u8]) -> Result<Vec<(String, String)>, String> {
    let mut json = serde_json::Deserializer::from_slice(line);
    let entries: Result<Vec<(String, Value)>, _> = As::<Map<Same, Same>>::deserialize(&mut json);
    let entries = entries
        .and_then(|it| json.end().map(|()| it))
        .map_err(|error| syntax_problem(line, &error))?;
    let values = entries.into_iter().map(|(name, value)| match value {
        Value::String(text) => Ok((name, text)),
        other => Err(format!(
            "the field {} is {:.40}, but values must be strings",
            name.show(),
            other.to_string()
        )),
    });
    values.collect()
}

/// Reads a bad line again, to name the field at fault if there is one.
fn syntax_problem(line: &[u8], error: &serde_json::Error) -> String {
    let message = error.to_string();
    let message = format!(
        "{} (column {})",
        message.split(" at line ").next().unwrap_or_default(),
        error.column()
    );
    let traced = serde_path_to_error::deserialize::<_, Value>(
        &mut serde_json::Deserializer::from_slice(line),
    );
    match traced.err().and_then(|it| it.path().iter().next().cloned()) {
        _ if !line.trim_ascii_start().starts_with(b"{") => {
            format!("expected one JSON object on each line: {message}")
        }
        Some(serde_path_to_error::Segment::Map { key }) => {
            format!("in the field {}: {message}", key.show())
        }
        _ => message,
    }
}
