//! `segspec encode`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use segspec_language::interpret::{Value, Writer};
use segspec_minilucene::{Error, encode};
use segspec_runtime::{Data, wire};

use super::interruptible;
use crate::exit::{self, Exit};
use crate::format::{self, Format};
use crate::input;
use crate::output::progress::Progress;
use crate::output::{findings, new_files, tell};
use crate::places::Parts;

/// Write the files for a value that `dump` has printed, working out all derived numbers afresh
#[derive(clap::Args)]
#[command(after_help = "\
Examples:

  segspec dump my-index > value.json
  $EDITOR value.json
  segspec encode value.json --out edited-index
  segspec encode --spec png.yaml value.json --out picture.png")]
pub struct Arguments {
    /// The value of an index, a segment or one file; - for standard input
    value: PathBuf,
    /// The folder or file to write. Nothing is ever overwritten
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    #[command(flatten)]
    format: format::Options,
}

/// The value of any file of Lucene's.
#[derive(serde::Deserialize)]
struct Sealed {
    #[serde(rename = "footer")]
    _footer: serde::de::IgnoredAny,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let (format, json) = (self.format.load()?, input::read(&self.value)?);
        let lucene = segspec_lucene::Target::recognize(&self.out).filter(|_| format.is_none());
        if let Some(parts) = lucene.as_ref().and_then(|_| Parts::parse(&json)) {
            return match Progress::during("encoding", || parts.encode()) {
                Ok(bytes) => {
                    new_files::create(&self.out, &Data::Bytes(bytes)).map(|()| Exit::Sound)
                }
                Err(error) => Ok(exit::fail(&format!("{}: {error:#}", input::name(&self.value)))),
            };
        }
        let format = match (format, lucene) {
            // A MiniLucene index may be given any name.
            (None, Some(target)) if serde_json::from_slice::<Sealed>(&json).is_ok() => {
                let whole = Format::of_lucene(&target)?;
                Some(whole.context("a file of that name is written from its `parts`")?)
            }
            (given, _) => given,
        };
        let outcome = match format {
            Some(format) => match Progress::during("encoding", || encode_by_spec(&format, &json)) {
                Ok(data) => return new_files::create(&self.out, &data).map(|()| Exit::Sound),
                Err(error) => Err(error),
            },
            None => {
                let options = interruptible()?;
                Progress::during("encoding", || encode(&json, &self.out, options))
            }
        };
        match outcome {
            Ok(()) => Ok(Exit::Sound),
            Err(Error::Value(problem)) => {
                Ok(exit::fail(&format!("{}: {problem}", input::name(&self.value))))
            }
            Err(Error::Invalid(finding)) => {
                tell(&findings::in_value(&finding, &input::name(&self.value)));
                Ok(Exit::Damaged)
            }
            Err(error) => Err(error.into()),
        }
    }
}

fn encode_by_spec(Format { spec, ty, params }: &Format, json: &[u8]) -> Result<Data, Error> {
    let json = wire::parse::<wire::NoRepeats>(json).and_then(|_| wire::parse(json));
    let value = Value::from_json(
        spec,
        &spec[*ty].ty,
        &json.map_err(|error| Error::Value(error.to_string()))?,
    )?;
    Ok(Writer::new(spec).write(*ty, params, &value)?)
}
