//! `segspec dump`.

use std::io::IsTerminal;

use anyhow::Result;
use segspec_language::interpret::{Reader, Reading, Typed};

use super::{Input, MAPPED, refuse};
use crate::exit::Exit;
use crate::format::Format;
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
            return self.by_spec(&format);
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

    fn by_spec(&self, format: &Format) -> Result<Exit> {
        let (spec, opened) = (&format.spec, format.open(&self.input.path)?);
        let Reading { value, report, .. } =
            Progress::during("reading", || format.read(Reader::new(spec), &opened))?;
        match report.into_result() {
            Ok(()) => json::print_document(&Typed { spec, ty: &spec[format.ty].ty, value: &value })
                .map(|()| Exit::Sound),
            Err(error) => refuse(error.into(), opened.directory.root()),
        }
    }
}
