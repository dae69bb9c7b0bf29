//! `segspec dump`.

use std::io::IsTerminal;

use anyhow::Result;
use segspec_language::interpret::{Reader, Reading, Typed};
use segspec_lucene::raw::rules::NOT_DECODED;

use super::{Input, MAPPED, refuse};
use crate::exit::Exit;
use crate::format::{Format, Opened};
use crate::output::json;
use crate::output::progress::Progress;

/// Print the value of an index, a segment or one file as JSON, once it is verified
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  segspec dump my-index/segments/seg_000001 > segment.json
  segspec dump my-index/segments/seg_000001/norms.bin
  segspec dump --spec png.yaml picture.png")]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        if let Some(format) = self.input.format()? {
            return print_value(&format, &format.open(&self.input.path)?);
        }
        if let Some(target) = self.input.lucene() {
            let (format, (opened, mut report)) =
                (Format::of_lucene(&target)?, Opened::lucene(&target));
            // The body of a file that is not decoded is printed as bytes.
            let status = report.status();
            report.findings.retain(|it| it.rule != NOT_DECODED);
            return match report.into_result() {
                Ok(()) => print_value(&format, &opened).map(|_| status.into()),
                Err(error) => refuse(error.into(), &target.folder),
            };
        }
        let target = self.input.target()?;
        let progress = Progress::start("dumping", None);
        let outcome = target.read(MAPPED, |view| {
            // The two would write over each other.
            if std::io::stdout().is_terminal() {
                progress.finish();
            }
            json::print_document(view)
        });
        progress.finish();
        match outcome {
            Ok(printed) => printed.map(|()| Exit::Sound),
            Err(error) => refuse(error, &target.folder),
        }
    }
}

fn print_value(format: &Format, opened: &Opened) -> Result<Exit> {
    let spec = &format.spec;
    let Reading { value, report, .. } =
        Progress::during("reading", || format.read(Reader::new(spec), opened))?;
    match report.into_result() {
        Ok(()) => json::print_document(&Typed { spec, ty: &spec[format.ty].ty, value: &value })
            .map(|()| Exit::Sound),
        Err(error) => refuse(error.into(), opened.directory.root()),
    }
}
