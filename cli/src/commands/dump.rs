//! `segspec dump`.

use std::io::IsTerminal;

use anyhow::Result;
use segspec_language::interpret::{Reader, Reading, Typed};
use segspec_lucene::Target;
use segspec_lucene::raw::rules::NOT_DECODED;
use segspec_runtime::{Report, Status};

use super::{Input, MAPPED, refuse};
use crate::exit::Exit;
use crate::format::{Format, Opened};
use crate::output::json;
use crate::output::progress::Progress;
use crate::places::Places;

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
            return of_lucene(&target);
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

fn of_lucene(target: &Target) -> Result<Exit> {
    // The body of a file that is not decoded is printed as bytes.
    let unless_damaged = |mut report: Report, print: &dyn Fn() -> Result<Exit>| {
        let status = report.status();
        report.findings.retain(|it| it.rule != NOT_DECODED);
        match report.into_result() {
            Ok(()) => {
                print().map(|exit| if status == Status::Sound { exit } else { status.into() })
            }
            Err(error) => refuse(error.into(), &target.folder),
        }
    };
    if let Some(format) = Format::of_lucene(target)? {
        let (opened, report) = Opened::lucene(target);
        return unless_damaged(report, &|| print_value(&format, &opened));
    }
    let is_one_file = target.file.is_some();
    let window = move |file: &str| {
        if is_one_file || Target::is_metadata(file) { 0..usize::MAX } else { 0..0 }
    };
    let (all, report) = Places::survey(target, window, false)?;
    unless_damaged(report, &|| {
        if is_one_file {
            json::print_document(&all.value(&all.places))
        } else {
            json::print_document(&all.values())
        }
        .map(|()| Exit::Sound)
    })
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
