//! Text files as people save them, or standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// What to call `path` in a message.
pub fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

/// The bytes of the file at `path`, or for `-`, of standard input, with their number if known.
pub fn open(path: &Path) -> Result<(Box<dyn Read>, Option<u64>)> {
    if path == Path::new("-") {
        return Ok((Box::new(io::stdin()), None));
    }
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    let size = file.metadata().ok().filter(|it| it.is_file()).map(|it| it.len());
    Ok((Box::new(file), size))
}

/// `bytes` as UTF-8, going by their byte order mark if they have one.
pub fn as_utf8(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let (bytes, size) = open(path)?;
    let mut text = Vec::new();
    text.try_reserve(size.unwrap_or_default().try_into()?)?;
    as_utf8(bytes).read_to_end(&mut text).with_context(|| format!("cannot read {}", name(path)))?;
    Ok(text)
}
