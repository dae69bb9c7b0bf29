//! `segspec docs`, on a Lucene index.

use std::io::Write;
use std::ops::ControlFlow;

use anyhow::Result;
use segspec_lucene::{Columns, Documents, Event, Index, Row, Target};
use segspec_runtime::{Report, Status};

use super::MAPPED_LUCENE;
use super::lookup::{DOCUMENTS_HEADING, Docs, no_such_document};
use crate::exit::Exit;
use crate::output::findings::Printer;
use crate::output::progress::Progress;
use crate::output::{json, lucene, printable, tell};

impl Docs {
    pub(super) fn of_lucene(&self, target: &Target) -> Result<Exit> {
        anyhow::ensure!(target.file.is_none(), "`docs` takes the folder of an index");
        let (index, mut report) = Index::open(target, MAPPED_LUCENE);
        let documents = Progress::during("verifying", || index.documents(&mut report));
        let columns = index.segments.iter().filter(|_| self.values).map(|segment| {
            match index.reader(segment) {
                Ok(reader) => reader.columns(&mut report),
                Err(error) => {
                    report.add_once(error);
                    Columns::default()
                }
            }
        });
        let (columns, mut printed) = (Progress::during("verifying", || Vec::from_iter(columns)), 0);
        if self.salvage || report.status() != Status::Damaged && report.unreadable.is_empty() {
            printed = self.print(&documents, &columns, &mut report)?;
        }
        documents.confirm_unchanged(&report)?;
        let printer = Printer::new(&target.folder);
        report.findings.iter().for_each(|finding| tell(&printer.finding(finding)));
        if let Some(unreadable) = report.unreadable.pop() {
            return Err(unreadable.into());
        }
        match (self.id, report.findings.is_empty()) {
            (Some(id), true) if printed == 0 => {
                return Ok(no_such_document(id, documents.max_doc()));
            }
            (_, false) if !self.salvage && (printed == 0 || report.status() == Status::Damaged) => {
                tell("--salvage prints the documents that can still be read")
            }
            _ => {}
        }
        Ok(report.status().into())
    }

    /// Gives the number of documents that it has printed.
    fn print(
        &self,
        documents: &Documents<'_>,
        columns: &[Columns<'_>],
        report: &mut Report,
    ) -> Result<u64> {
        let (mut out, mut printed) = (json::stdout(), 0);
        if !self.lookup.json {
            writeln!(out, "{DOCUMENTS_HEADING}")?;
        }
        let ids = self.id.map_or(0..u64::MAX, |id| id..id.saturating_add(1));
        let mut first_fault = None;
        let ended = documents.walk(ids, report, |event| {
            match event {
                Event::Document(document) => {
                    let (segment, id) = document.origin;
                    let row = match columns.get(segment).map(|it| it.row(id)).transpose() {
                        Ok(row) => row.unwrap_or_default(),
                        Err(finding) => {
                            first_fault.get_or_insert(finding);
                            if !self.salvage {
                                return ControlFlow::Break(Ok(()));
                            }
                            Row::default()
                        }
                    };
                    printed += 1;
                    let write =
                        if self.lookup.json { lucene::write_json } else { lucene::write_rows };
                    write(&mut out, &document, &row).map_or_else(
                        |error| ControlFlow::Break(Err(error)),
                        ControlFlow::Continue,
                    )?;
                }
                _ if !self.salvage => return ControlFlow::Break(Ok(())),
                Event::Lost(ids) => {
                    tell(&format!("lost: documents {} to {}", ids.start, ids.end - 1))
                }
                Event::LostSegment(name) => tell(&format!(
                    "lost: the segment {}, so later ids are too low",
                    printable(name)
                )),
            }
            ControlFlow::Continue(())
        });
        first_fault.into_iter().for_each(|it| report.add_once(it.into()));
        ended.break_value().transpose()?;
        out.flush()?;
        Ok(printed)
    }
}
