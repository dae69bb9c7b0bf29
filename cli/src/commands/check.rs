//! `segspec check`.

use std::collections::BTreeSet;
use std::io::Write;

use anyhow::Result;
use segspec_language::interpret::Reader;
use segspec_lucene::raw::rules::NOT_DECODED;
use segspec_minilucene::{Checked, Counts, Options};
use segspec_runtime::serde_with::ser::SerializeAsWrap;
use segspec_runtime::{Report, Status, rule, wire};
use serde::{Serialize, Serializer};

use super::{Input, MAPPED, MAPPED_LUCENE};
use crate::exit::{self, Exit};
use crate::output::findings::{JsonFinding, Printer};
use crate::output::progress::Progress;
use crate::output::{ERROR, GOOD, MARGIN, WARNING, lucene, plural, printable, say};

/// Verify an index, a segment or one file. It never writes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  segspec check my-index
  segspec check my-index/segments/seg_000001/terms.bin --json
  segspec check /var/lib/opensearch/nodes/0/indices/UUID/0 --quick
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
        if let Some(target) = self.input.lucene() {
            return self.of_lucene(&target);
        }
        let target = self.input.target()?;
        let Checked { report, counts } =
            Progress::during("checking", || target.check(Options { quick: self.quick, ..MAPPED }));
        self.conclude(&report, &self.named(counts), &Printer::new(&target.folder))
    }

    fn of_lucene(&self, target: &segspec_lucene::Target) -> Result<Exit> {
        let options = segspec_lucene::Options { quick: self.quick, ..MAPPED_LUCENE };
        let progress = Progress::start("checking", Some(0));
        let show = |done, total| {
            progress.0.update(|it| {
                it.set_len(total);
                it.set_pos(done);
            })
        };
        let segspec_lucene::Checked { index, report, counts: found } =
            segspec_lucene::Index::check_showing(target, options, &show);
        drop(progress);
        let segments = if target.file.is_none() { &index.segments[..] } else { &[] };
        if !self.json && !segments.is_empty() {
            say(&lucene::overview(&index));
        }
        let mut counts = vec![
            ("segments", Some(segments.len() as u64)),
            ("documents", Some(segments.iter().filter_map(|it| it.documents()).sum())),
            (
                "deleted",
                Some(
                    segments.iter().flat_map(|it| &it.entry).map(|it| u64::from(it.deleted)).sum(),
                ),
            ),
        ];
        let segspec_lucene::Counts { terms, postings, tokens, points, vectors } = found;
        let deep = [
            ("terms", terms),
            ("postings", postings),
            ("tokens", tokens),
            ("points", points),
            ("vectors", vectors),
        ];
        counts.extend(deep.map(|(key, count)| (key, (!self.quick).then_some(count))));
        self.conclude(&report, &counts, &Printer::new(&target.folder))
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
        exit::unless_unread(printed)?;
        for unreadable in &report.unreadable {
            exit::complain(&unreadable.to_string());
        }
        Ok(if report.unreadable.is_empty() { report.status().into() } else { Exit::CouldNotRun })
    }

    fn print_text(&self, report: &Report, counts: &NamedCounts, printer: &Printer) -> Result<()> {
        let mut out = anstream::stdout().lock();
        let (skipped, findings): (Vec<_>, Vec<_>) =
            report.findings.iter().partition(|it| it.rule == NOT_DECODED);
        for finding in &findings {
            // Nothing of a Lucene index can show a file that is not there.
            if finding.rule == rule::MISSING_FILE && self.input.lucene().is_some() {
                writeln!(out, "{}", printer.finding(finding))?;
                continue;
            }
            let command =
                self.input.explanation(printer.folder(), &finding.file, Some(finding.offset));
            writeln!(
                out,
                "{}   {MARGIN}= see:{MARGIN:#} {}\n",
                printer.finding(finding),
                printable(&command)
            )?;
        }
        if !skipped.is_empty() {
            let formats: BTreeSet<_> = skipped.iter().map(|it| printable(&it.message)).collect();
            let files = plural(skipped.len() as u64, "files");
            writeln!(
                out,
                "{WARNING}unsupported[{}]{WARNING:#}: only the checksum is verified of {files}, in these formats:",
                NOT_DECODED.id
            )?;
            formats.iter().try_for_each(|format| writeln!(out, "  {format}"))?;
        }
        for note in &report.notes {
            writeln!(out, "{}", printer.note(note))?;
        }
        let (status, findings) = (status_name(report), plural(findings.len() as u64, "findings"));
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
