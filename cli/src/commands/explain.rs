//! `segspec explain`.

use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use segspec_language::Spec;
use segspec_language::interpret::{Audience, Reader, Span};
use segspec_lucene::{Index, Target};
use segspec_minilucene::Part;
use segspec_runtime::{Directory, Finding, Path, Report};

use super::lucene_terms::term_bytes;
use super::{Input, MAPPED, MAPPED_LUCENE};
use crate::exit::{self, Exit};
use crate::format::{Format, Opened};
use crate::output::explain::{Answer, FILE_BYTES, Focus, Listing, Page, write_finding, write_span};
use crate::output::findings::Printer;
use crate::output::{json, new_files, picture};
use crate::places::Places;

/// How many bytes on each side of `--at` are listed.
const CONTEXT: usize = 16;

/// Show what every byte means
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  segspec explain my-index/segments/seg_000001/terms.bin
  segspec explain my-index/segments/seg_000001/postings.bin --at 0x1c
  segspec explain my-index/segments/seg_000001 --html segment.html
  segspec explain lucene-index --term body fox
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
    /// In a Lucene index, only what is read on the way to this term, and of its postings
    #[arg(long, num_args = 2, value_names = ["FIELD", "TERM"], conflicts_with_all = ["at", "file"])]
    term: Vec<String>,
    /// The term is given in hex
    #[arg(long, requires = "term")]
    hex: bool,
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

/// Where the spans come from.
enum Teller {
    /// One type covers it all.
    Typed(Box<Format>, Opened),
    Walked(Box<Places>),
}

/// What is to be explained, and what is wrong with it.
struct Job {
    teller: Teller,
    /// The one file that is meant, if it is one.
    file: Option<String>,
    report: Report,
}

impl Job {
    fn spec(&self) -> &Spec {
        match &self.teller {
            Teller::Typed(format, _) => &format.spec,
            Teller::Walked(places) => &places.spec,
        }
    }

    fn directory(&self) -> &Directory {
        match &self.teller {
            Teller::Typed(_, opened) => &opened.directory,
            Teller::Walked(places) => &places.directory,
        }
    }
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
        ensure!(
            self.term.is_empty() || self.input.lucene().is_some_and(|it| it.file.is_none()),
            "--term goes with the folder of a Lucene index"
        );
        let mut job = match (self.input.format()?, self.input.lucene()) {
            (Some(format), _) => {
                format.open(&self.input.path).and_then(|it| self.typed_job(format, it))?
            }
            (None, Some(target)) => self.lucene_job(target)?,
            (None, None) => {
                Format::of(self.input.target()?).and_then(|it| self.typed_job(it.0, it.1))?
            }
        };
        if let Some(unreadable) = job.report.unreadable.pop() {
            return Err(unreadable.into());
        }
        job.report.findings.retain(|it| self.file.as_ref().is_none_or(|file| it.file == *file));
        Ok(job)
    }

    /// The one file that is meant, given the one that the path names.
    fn one_file(&self, own: Option<String>) -> Result<Option<String>> {
        ensure!(own.is_none() || self.file.is_none(), "--file goes with a folder");
        let file = own.or(self.file.clone());
        ensure!(
            self.at.is_none() || file.is_some(),
            "--at needs one file; name it, or give --file"
        );
        Ok(file)
    }

    fn typed_job(&self, format: Format, opened: Opened) -> Result<Job> {
        let file = self.one_file(match opened.target.as_ref().map(|it| &it.part) {
            Some(Part::File(name)) => Some(name.clone()),
            _ => opened.file.clone(),
        })?;
        let report = match &opened.target {
            Some(target) => target.check(MAPPED).report,
            None => {
                let mut nobody = self.focus(&file, CONTEXT).heard_until(|_: &Span<'_>| false);
                let reader = Reader::new(&format.spec).eliding();
                format
                    .read(
                        if self.html.is_some() { reader } else { reader.telling(&mut nobody) },
                        &opened,
                    )?
                    .report
            }
        };
        Ok(Job { teller: Teller::Typed(format.into(), opened), file, report })
    }

    fn lucene_job(&self, mut target: Target) -> Result<Job> {
        target.file = self.one_file(target.file)?;
        let file = target.file.clone();
        ensure!(
            file.as_ref().is_none_or(|it| Target::is_file_name(it)),
            "that is no name of a file of Lucene's"
        );
        if let Some(format) = Format::of_lucene(&target)? {
            let (opened, report) = Opened::lucene(&target);
            return Ok(Job { teller: Teller::Typed(format.into(), opened), file, report });
        }
        let (places, report) = match &self.term[..] {
            [field, term] => Places::of_term(&target, field, &term_bytes(term, self.hex)?)?,
            _ => Places::survey(&target, self.window(&target), self.has_picture(&file))?,
        };
        ensure!(
            self.term.is_empty() || !places.places.is_empty() || !report.findings.is_empty(),
            "no segment has that term in that field"
        );
        Ok(Job { teller: Teller::Walked(places.into()), file, report })
    }

    /// The part of each file of `target` that can come to be shown.
    fn window(&self, target: &Target) -> impl Fn(&str) -> Range<usize> + Clone + use<> {
        let (at, is_one_file) = (self.at, target.file.is_some());
        let is_page = self.html.is_some() && self.part.is_none();
        let findings =
            if is_page { Index::check(target, MAPPED_LUCENE).report.findings } else { Vec::new() };
        move |file| {
            let first = findings
                .iter()
                .find(|it| it.has_offset && it.file == file)
                .map(|it| it.offset as usize);
            match at.or(is_page.then(|| first.unwrap_or(0))) {
                Some(centre) => {
                    centre.saturating_sub(FILE_BYTES)..centre.saturating_add(FILE_BYTES)
                }
                None if is_one_file || Target::is_metadata(file) => 0..usize::MAX,
                None => 0..0,
            }
        }
    }

    /// The page of a whole index shows where its bytes go.
    fn has_picture(&self, file: &Option<String>) -> bool {
        self.html.is_some()
            && file.is_none()
            && self.part.is_none()
            && self.input.format.spec.is_none()
    }

    /// What the options ask for, with so many bytes of `context` round `--at`.
    fn focus(&self, file: &Option<String>, context: usize) -> Focus {
        let bytes = self.at.map(|at| at.saturating_sub(context)..at.saturating_add(context + 1));
        Focus { file: file.clone(), bytes, path: self.part.clone() }
    }

    /// Reads for `audience`. A listing of everything ends at a broken rule; the rest go on past it.
    fn tell(&self, job: &Job, audience: &mut dyn Audience) -> Result<()> {
        let (format, opened) = match &job.teller {
            Teller::Typed(format, opened) => (format, opened),
            Teller::Walked(places) => return places.tell(audience, job.file.is_none()),
        };
        let reader = Reader::new(&format.spec).eliding().telling(audience);
        let is_partial = self.at.is_some() || self.part.is_some() || self.html.is_some();
        let report =
            format.read(if is_partial { reader.without_rules() } else { reader }, opened)?.report;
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
        self.stream(job, self.focus(&job.file, 0), |span| write_span(&mut out, span))?;
        findings.iter().try_for_each(|finding| write_finding(&mut out, finding))?;
        Ok(out.flush()?)
    }

    fn print_listing(&self, job: &Job) -> Result<()> {
        let (findings, focus): (&[Finding], _) =
            (&job.report.findings, self.focus(&job.file, CONTEXT));
        let mut listing = Listing::new(
            findings,
            self.at,
            job.file.is_none() && matches!(job.teller, Teller::Typed(..)),
        );
        let mut out = crate::output::styled_stdout();
        if let Some(at) = self.at {
            let (mut rows, mut answer) = (Vec::new(), Answer::new(job.spec(), at));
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
            // Styles are stripped much faster from a whole row than from its pieces.
            let mut row = Vec::new();
            self.stream(job, focus, |span| {
                row.clear();
                listing.write(&mut row, span)?;
                Ok(out.write_all(&row)?)
            })?;
        }
        let printer = Printer::new(job.directory().root());
        findings.iter().try_for_each(|finding| write!(out, "\n{}", printer.finding(finding)))?;
        Ok(out.flush()?)
    }

    fn write_page(&self, job: &Job, out: &std::path::Path) -> Result<()> {
        let directory = job.directory();
        let target =
            if let Teller::Typed(_, opened) = &job.teller { opened.target.as_ref() } else { None };
        // Slices and the file that they lead to are read as one.
        let goes_with =
            |file: &str| self.file.is_none() && target.is_some_and(|it| it.includes(file));
        let mut page = Page::new(job.spec(), self.focus(&job.file, 0), &goes_with, &job.report);
        self.tell(job, &mut page)?;
        self.ensure_found(job, !page.is_empty())?;
        let command = |file: &str| self.input.explanation(directory.root(), file, None);
        let picture = match &job.teller {
            Teller::Walked(places) => places.sizes.as_ref().map(picture::figure),
            Teller::Typed(..) if !self.has_picture(&job.file) => None,
            Teller::Typed(..) => {
                super::stats::sizes(&self.input.path).ok().map(|it| picture::figure(&it.0))
            }
        };
        let picture = picture.unwrap_or_default();
        let title = self.input.path.to_string_lossy();
        let html =
            page.finish(&title, directory, command, &picture).context("cannot make the page")?;
        new_files::write_page(out, &html)
    }
}
