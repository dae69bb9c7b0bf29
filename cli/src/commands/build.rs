//! `segspec build`.

use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use segspec_minilucene::{Commit, Error, IndexWriter, Schema};

use super::{interruptible, refuse};
use crate::exit::{self, Exit};
use crate::input;
use crate::output::progress::Progress;
use crate::output::{plural, printable, say};

/// Make a MiniLucene index from documents, or add to one
#[derive(clap::Args)]
#[command(
    after_help = r#"The short form of a schema is {"id": "keyword", "body": "text", "notes": "stored"}.

Examples:
  segspec build documents.jsonl --schema schema.json --out my-index
  cat more.jsonl | segspec build - --append --out my-index"#
)]
pub struct Arguments {
    /// One JSON object of strings on each line; - for standard input
    documents: PathBuf,
    /// The fields. With --append it may be left out, and otherwise must be the index's own
    #[arg(long, value_name = "FILE", required_unless_present = "append")]
    schema: Option<PathBuf>,
    /// The index's folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Add a segment to an existing index
    #[arg(long)]
    append: bool,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let schema = self.schema.as_deref().map(read_schema).transpose()?;
        let (documents, size) = input::open(&self.documents)?;
        let writer = match schema.clone().filter(|_| !self.append) {
            Some(schema) => IndexWriter::create_with(&self.out, schema, interruptible()?),
            None => IndexWriter::append_with(&self.out, interruptible()?),
        };
        let mut writer = match writer {
            Err(error @ Error::HoldsAnIndex(_)) => bail!("{error}; --append adds to it"),
            Err(error) => return refuse(error, &self.out),
            Ok(writer) => writer,
        };
        if let Some(difference) = schema.and_then(|schema| difference(&schema, writer.schema())) {
            bail!(
                "the schema differs from the index's in the field {difference:?}; leave --schema out to use the index's"
            );
        }

        let progress = Progress::start("reading", size);
        let lines =
            BufReader::with_capacity(1 << 16, input::as_utf8(progress.0.wrap_read(documents)));
        let committed = writer.add_json_lines(lines).and_then(|()| {
            progress.turn_to("writing", None);
            writer.commit()
        });
        progress.finish();
        match committed {
            Ok(Commit { generation, documents, .. }) => {
                say(&format!(
                    "{}: commit {generation} adds {}",
                    printable(&self.out.to_string_lossy()),
                    plural(documents, "documents")
                ));
                Ok(Exit::Sound)
            }
            Err(error @ Error::Line { .. }) => {
                Ok(exit::fail(&format!("{}, {error}", input::name(&self.documents))))
            }
            Err(error) => refuse(error, &self.out),
        }
    }
}

fn read_schema(path: &Path) -> Result<Schema> {
    Schema::from_json(&input::read(path)?).with_context(|| input::name(path))
}

/// The first field in which two schemas differ.
fn difference(a: &Schema, b: &Schema) -> Option<String> {
    a.fields()
        .keys()
        .chain(b.fields().keys())
        .find(|name| a.fields().get(*name) != b.fields().get(*name))
        .cloned()
}
