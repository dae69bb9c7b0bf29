//! `segspec check`.

use std::io::Write;

use anyhow::Result;
use segspec_language::interpret::Reader;
use segspec_minilucene::{Checked, Counts, Options};
use segspec_runtime::serde_with::ser::SerializeAsWrap;
use segspec_runtime::{Report, Status, wire};
use serde::{Serialize, Serializer};

use super::{Input, MAPPED};
use crate::exit::{self, Exit};

use crate::output::findings::{JsonFinding, Printer};
use crate::output::progress::Progress;
use crate::output::{ERROR, GOOD, MARGIN, WARNING, plural, printable};

/// Verify an index, a segment or one file. It never writes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  segspec check my-index
  segspec check my-index/segments/seg_000001/terms.bin --json
  segspec check --spec png.yaml picture.png")]
pub struct Arguments {
    #[command(flatten)]
    input: Input,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Stop at metadata and checksums
    #[arg(long, conflicts_with_all = ["data_only", "spec"])]
    quick: bool,
}

/// Each count by its key in JSON. One that was not taken has no value.
type NamedCounts = Vec<(&'static str, Option<u64>)>;

#[derive(Serialize)]
struct JsonReport<'a> {
    status: &'static str,
    #[serde(serialize_with = "counts_as_object")]
    counts: &'a NamedCounts,
    findings: Vec<JsonFinding<'a>>,
    notes: Vec<JsonFinding<'a>>,
}

fn counts_as_object<S: Serializer>(
    counts: &&NamedCounts,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(
        counts
            .iter()
            .map(|(key, count)| (key, SerializeAsWrap::<_, Option<wire::Int>>::new(count))),
    )
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        if let Some(format) = self.input.format()? {
            let (opened, reader) =
                (format.open(&self.input.path)?, Reader::new(&format.spec).eliding());
            let report = Progress::during("checking", || format.read(reader, &opened))?.report;
            return self.conclude(&report, &Vec::new(), &Printer::new(opened.directory.root()));
        }
        let target = self.input.target()?;
        let Checked { report, counts } =
            Progress::during("checking", || target.check(Options { quick: self.quick, ..MAPPED }));
        self.conclude(&report, &self.named(counts), &Printer::new(&target.folder))
    }

    fn named(
        &self,
        Counts { segments, documents, deleted, terms, postings, tokens }: Counts,
    ) -> NamedCounts {
        let deep = |count| (!self.quick).then_some(count);
        vec![
            ("segments", Some(segments)),
            ("documents", Some(documents)),
            ("deleted", Some(deleted)),
            ("terms", deep(terms)),
            ("postings", deep(postings)),
            ("tokens", deep(tokens)),
        ]
    }

    fn conclude(&self, report: &Report, counts: &NamedCounts, printer: &Printer) -> Result<Exit> {
        let printed = if self.json {
            print_json(report, counts)
        } else {
            self.print_text(report, counts, printer)
        };
        // The verdict stands even if nobody reads it to the end.
        printed.or_else(|error| if exit::is_closed_pipe(&error) { Ok(()) } else { Err(error) })?;
        for unreadable in &report.unreadable {
            exit::complain(&unreadable.to_string());
        }
        Ok(if report.unreadable.is_empty() { report.status().into() } else { Exit::CouldNotRun })
    }

    fn print_text(&self, report: &Report, counts: &NamedCounts, printer: &Printer) -> Result<()> {
        let mut out = anstream::stdout().lock();
        for finding in &report.findings {
            let command =
                self.input.explanation(printer.folder(), &finding.file, Some(finding.offset));
            writeln!(
                out,
                "{}   {MARGIN}= see:{MARGIN:#} {}\n",
                printer.finding(finding),
                printable(&command)
            )?;
        }
        for note in &report.notes {
            writeln!(out, "{}", printer.note(note))?;
        }
        let (status, findings) =
            (status_name(report), plural(report.findings.len() as u64, "findings"));
        let (style, detail) = match report.status() {
            _ if !report.unreadable.is_empty() => {
                (ERROR, format!("{findings} in what could be read"))
            }
            Status::Damaged => (ERROR, findings),
            Status::Unsupported => (WARNING, "sound as far as it could be read".to_owned()),
            Status::Sound => (GOOD, self.summary(counts)),
        };
        Ok(writeln!(
            out,
            "{}: {style}{status}{style:#} ({detail})",
            printable(&self.input.path.to_string_lossy())
        )?)
    }

    fn summary(&self, counts: &NamedCounts) -> String {
        let taken = counts
            .iter()
            .filter_map(|&(noun, count)| Some(plural(count.filter(|&it| it > 0)?, noun)));
        let parts: Vec<String> =
            taken.chain(self.quick.then(|| "checksums and metadata only".to_owned())).collect();
        if parts.is_empty() { "every rule holds".to_owned() } else { parts.join(", ") }
    }
}

fn status_name(report: &Report) -> &'static str {
    match report.status() {
        _ if !report.unreadable.is_empty() => "unreadable",
        Status::Sound => "sound",
        Status::Damaged => "damaged",
        Status::Unsupported => "unsupported",
    }
}

fn print_json(report: &Report, counts: &NamedCounts) -> Result<()> {
    let [findings, notes] =
        [&report.findings, &report.notes].map(|it| it.iter().map(JsonFinding::from).collect());
    crate::output::json::print_line(&JsonReport {
        status: status_name(report),
        counts,
        findings,
        notes,
    })
}
