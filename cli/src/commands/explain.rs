//! `segspec explain`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use segspec_language::interpret::{Audience, Reader, Span};
use segspec_minilucene::Part;
use segspec_runtime::{Finding, Path, Report};

use super::{Input, MAPPED};
use crate::exit::{self, Exit};
use crate::format::{Format, Opened};
use crate::output::explain::{Answer, Focus, Listing, Page, write_finding, write_span};
use crate::output::findings::Printer;
use crate::output::{json, new_files, printable, say};

/// How many bytes on each side of `--at` are listed.
const CONTEXT: usize = 16;

/// Show what every byte means
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  segspec explain my-index/segments/seg_000001/terms.bin
  segspec explain my-index/segments/seg_000001/postings.bin --at 0x1c
  segspec explain my-index/segments/seg_000001 --html segment.html
  segspec explain --spec png.yaml picture.png --path chunks[0]")]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Only this file of the folder
    #[arg(long, value_name = "NAME")]
    file: Option<String>,
    /// Only the byte at this offset, in decimal or as 0x..., and those round it
    #[arg(long, value_name = "OFFSET", value_parser = offset)]
    at: Option<usize>,
    /// Only this part of the value, as in terms[3].postings
    #[arg(long = "path", value_name = "PATH", conflicts_with = "at")]
    part: Option<Path>,
    /// Print a line of JSON for each span of bytes
    #[arg(long, conflicts_with = "html")]
    json: bool,
    /// Write a page that needs no other file
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
}

fn offset(text: &str) -> Result<usize, std::num::ParseIntError> {
    text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| usize::from_str_radix(digits, 16))
}

/// What is to be explained, and what is wrong with it.
struct Job {
    format: Format,
    opened: Opened,
    /// The one file that is meant, if it is one.
    file: Option<String>,
    report: Report,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let job = self.job()?;
        let shown = match &self.html {
            Some(out) => self.write_page(&job, out),
            None if self.json => self.print_json(&job),
            None => self.print_listing(&job),
        };
        exit::unless_unread(shown)?;
        Ok(job.report.status().into())
    }

    fn job(&self) -> Result<Job> {
        let (format, (opened, report)) = match (self.input.format()?, self.input.lucene()) {
            (Some(format), _) => {
                format.open(&self.input.path).map(|opened| (format, (opened, None)))?
            }
            (None, Some(target)) => {
                let (format, (opened, report)) =
                    (Format::of_lucene(&target)?, Opened::lucene(&target));
                (format, (opened, Some(report)))
            }
            (None, None) => {
                Format::of(self.input.target()?).map(|(format, opened)| (format, (opened, None)))?
            }
        };
        let own_file = match opened.target.as_ref().map(|it| &it.part) {
            Some(Part::File(name)) => Some(name.clone()),
            _ => opened.file.clone(),
        };
        ensure!(own_file.is_none() || self.file.is_none(), "--file goes with a folder");
        let mut job =
            Job { format, opened, file: own_file.or(self.file.clone()), report: Report::default() };
        ensure!(
            self.at.is_none() || job.file.is_some(),
            "--at needs one file; name it, or give --file"
        );
        job.report = match (report, &job.opened.target) {
            (Some(report), _) => report,
            (_, Some(target)) => target.check(MAPPED).report,
            _ => {
                let mut nobody = self.focus(&job, CONTEXT).heard_until(|_: &Span<'_>| false);
                let reader = Reader::new(&job.format.spec).eliding();
                job.format
                    .read(
                        if self.html.is_some() { reader } else { reader.telling(&mut nobody) },
                        &job.opened,
                    )?
                    .report
            }
        };
        if let Some(unreadable) = job.report.unreadable.pop() {
            return Err(unreadable.into());
        }
        job.report.findings.retain(|it| self.file.as_ref().is_none_or(|file| it.file == *file));
        Ok(job)
    }

    /// What the options ask for, with so many bytes of `context` round `--at`.
    fn focus(&self, job: &Job, context: usize) -> Focus {
        let bytes = self.at.map(|at| at.saturating_sub(context)..at.saturating_add(context + 1));
        Focus { file: job.file.clone(), bytes, path: self.part.clone() }
    }

    /// Reads for `audience`. A listing of everything ends at a broken rule; the rest go on past it.
    fn tell(&self, job: &Job, audience: &mut dyn Audience) -> Result<()> {
        let reader = Reader::new(&job.format.spec).eliding().telling(audience);
        let is_partial = self.at.is_some() || self.part.is_some() || self.html.is_some();
        let report = job
            .format
            .read(if is_partial { reader.without_rules() } else { reader }, &job.opened)?
            .report;
        report.unreadable.into_iter().next().map_or(Ok(()), |it| Err(it.into()))
    }

    /// Has `write` print each span in `focus`. It is an error if there is none, and no finding says why.
    fn stream(
        &self,
        job: &Job,
        focus: Focus,
        mut write: impl FnMut(&Span<'_>) -> Result<()>,
    ) -> Result<()> {
        let (mut outcome, mut spans) = (Ok(()), 0);
        self.tell(
            job,
            &mut focus.heard_until(|span: &Span<'_>| {
                (outcome, spans) = (write(span), spans + 1);
                outcome.is_err()
            }),
        )?;
        outcome.and_then(|()| self.ensure_found(job, spans > 0))
    }

    fn ensure_found(&self, job: &Job, is_found: bool) -> Result<()> {
        let file = job.file.as_deref().unwrap_or("the folder");
        match (self.at, &self.part) {
            _ if is_found || !job.report.findings.is_empty() => Ok(()),
            (Some(at), _) => bail!("no part of {file} lies at offset {at}"),
            (_, Some(path)) => bail!("{file} has no bytes at the path {path}"),
            _ if self.file.is_some() => bail!("{file} is empty, or no part of the format"),
            _ => Ok(()),
        }
    }

    fn print_json(&self, job: &Job) -> Result<()> {
        let (mut out, findings) = (json::stdout(), &job.report.findings);
        self.stream(job, self.focus(job, 0), |span| write_span(&mut out, span))?;
        findings.iter().try_for_each(|finding| write_finding(&mut out, finding))?;
        Ok(out.flush()?)
    }

    fn print_listing(&self, job: &Job) -> Result<()> {
        let (findings, focus): (&[Finding], _) = (&job.report.findings, self.focus(job, CONTEXT));
        let mut listing = Listing::new(findings, self.at, job.file.is_none());
        let mut out = crate::output::styled_stdout();
        if let Some(at) = self.at {
            let (mut rows, mut answer) = (Vec::new(), Answer::new(&job.format.spec, at));
            self.stream(job, focus, |span| {
                answer.consider(span);
                Ok(listing.write(&mut rows, span)?)
            })?;
            self.ensure_found(job, answer.text().is_some())?;
            writeln!(
                out,
                "{}",
                answer.text().unwrap_or(&format!("Offset {at} cannot be read as anything.\n"))
            )?;
            out.write_all(&rows)?;
        } else {
            self.stream(job, focus, |span| Ok(listing.write(&mut out, span)?))?;
        }
        let printer = Printer::new(job.opened.directory.root());
        findings.iter().try_for_each(|finding| write!(out, "\n{}", printer.finding(finding)))?;
        Ok(out.flush()?)
    }

    fn write_page(&self, job: &Job, out: &std::path::Path) -> Result<()> {
        let (directory, target) = (&job.opened.directory, job.opened.target.as_ref());
        // Slices and the file that they lead to are read as one.
        let goes_with =
            |file: &str| self.file.is_none() && target.is_some_and(|it| it.includes(file));
        let mut page = Page::new(&job.format.spec, self.focus(job, 0), &goes_with, &job.report);
        self.tell(job, &mut page)?;
        self.ensure_found(job, !page.is_empty())?;
        let command = |file: &str| self.input.explanation(directory.root(), file, None);
        let html = page
            .finish(&self.input.path.to_string_lossy(), directory, command)
            .context("cannot make the page")?;
        ensure!(
            !new_files::is_foreign(out),
            "{} was not generated by segspec, and is never overwritten",
            out.display()
        );
        new_files::write(out, html)?;
        say(&format!("wrote {}", printable(&out.to_string_lossy())));
        Ok(())
    }
}
