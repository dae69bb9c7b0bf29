//! `segspec terms` and `postings`, on a Lucene index.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::Write;

use anyhow::{Context, Result, ensure};
use segspec_lucene::raw::IndexOptions;
use segspec_lucene::{FieldOfIndex, Index, Reader, Target};
use segspec_runtime::wire::{As, Int};
use segspec_runtime::{Error, Level};
use serde::Serialize;

use super::lookup::{POSTINGS_HEADING, Postings, TermTable, Terms, ensure_indexed, no_such_term};
use super::{MAPPED_LUCENE, refuse};
use crate::exit::Exit;
use crate::output::progress::Progress;
use crate::output::{json, printable};

pub(super) fn term_bytes(given: &str, is_hex: bool) -> Result<Vec<u8>> {
    if is_hex {
        hex::decode(given).with_context(|| format!("{given:?} is not hex"))
    } else {
        Ok(given.into())
    }
}

/// Runs `print` for the indexed fields, or for the one that is `wanted`.
fn look_up(
    target: &Target,
    wanted: Option<&str>,
    print: impl FnOnce(&[Reader<'_>], &[&str], &mut json::Stdout) -> Result<Exit>,
) -> Result<Exit> {
    ensure!(target.file.is_none(), "terms are looked up in the folder of an index");
    let ((index, report), mut out) = (Index::open(target, MAPPED_LUCENE), json::stdout());
    let fields = index.segments.iter().flat_map(|it| &it.fields).flat_map(|it| &it.fields);
    let fields: BTreeSet<_> =
        fields.filter(|it| it.index_options != IndexOptions::None).map(|it| &*it.name).collect();
    let mut fields = Vec::from_iter(fields);
    let printed = report.into_result().map_err(Into::into).and_then(|()| {
        ensure_indexed(wanted, &fields)?;
        fields.retain(|it| wanted.is_none_or(|wanted| wanted == *it));
        print(&index.readers()?, &fields, &mut out)
    });
    out.flush()?;
    index.directory().confirm_unchanged()?;
    printed.or_else(|error| refuse(error.downcast::<Error>()?.into(), &target.folder))
}

#[derive(Serialize)]
struct TermRow<'a> {
    field: &'a str,
    term: Cow<'a, str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    hex: bool,
    documents: u64,
    #[serde(with = "As::<Int>")]
    tokens: u64,
}

impl Terms {
    pub(super) fn of_lucene(&self, target: &Target) -> Result<Exit> {
        let prefix = term_bytes(&self.prefix, self.hex)?;
        look_up(target, self.field.as_deref(), |readers, fields, out| {
            let (table, mut exit) = (TermTable::new(fields), Exit::Sound);
            if !self.lookup.json {
                table.write_heading(out)?;
            }
            for field in fields {
                let terms =
                    match Progress::during("verifying", || FieldOfIndex::new(readers, field)) {
                        // One unknown format does not stand in the way of the other fields.
                        Err(error)
                            if error
                                .finding()
                                .is_some_and(|it| it.rule.level == Level::Unsupported) =>
                        {
                            exit = refuse(error.into(), &target.folder)?;
                            continue;
                        }
                        terms => terms?,
                    };
                let cell = table.cell(field);
                terms.terms(&prefix, |it| {
                    let text = str::from_utf8(&it.term).ok().filter(|_| !self.hex);
                    let (term, hex) = text.map_or_else(
                        || (hex::encode(&it.term).into(), true),
                        |it| (it.into(), false),
                    );
                    if self.lookup.json {
                        return json::write_line(
                            out,
                            &TermRow {
                                field,
                                term,
                                hex,
                                documents: it.documents,
                                tokens: it.tokens,
                            },
                        );
                    }
                    let mark = if hex && !self.hex { " (hex)" } else { "" };
                    Ok(writeln!(
                        out,
                        "{:>9} {:>9}  {cell}  {}{mark}",
                        it.documents,
                        it.tokens,
                        printable(&term)
                    )?)
                })?;
            }
            Ok(exit)
        })
    }
}

#[derive(Default, Serialize)]
struct PostingRow {
    doc_id: u64,
    term_frequency: u32,
    positions: Vec<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    offsets: Vec<(u32, u32)>,
    #[serde(skip_serializing_if = "are_all_empty")]
    payloads: Vec<String>,
}

fn are_all_empty(payloads: &[String]) -> bool {
    payloads.iter().all(String::is_empty)
}

impl PostingRow {
    fn write_text(&self, out: &mut impl Write) -> std::io::Result<()> {
        write!(out, "{:>9} {:>9} ", self.doc_id, self.term_frequency)?;
        for (number, (position, payload)) in self.positions.iter().zip(&self.payloads).enumerate() {
            write!(out, " {position}")?;
            self.offsets
                .get(number)
                .map_or(Ok(()), |(start, end)| write!(out, "@{start}-{end}"))?;
            write!(out, "{}{payload}", if payload.is_empty() { "" } else { "#" })?;
        }
        writeln!(out)
    }
}

impl Postings {
    pub(super) fn of_lucene(&self, target: &Target) -> Result<Exit> {
        let term = term_bytes(&self.term, self.hex)?;
        look_up(target, Some(&self.field), |readers, _, out| {
            let (terms, mut is_found) =
                (Progress::during("verifying", || FieldOfIndex::new(readers, &self.field))?, false);
            terms.postings(&term, |doc_id, postings| {
                if !std::mem::replace(&mut is_found, true) && !self.lookup.json {
                    writeln!(out, "{POSTINGS_HEADING}")?;
                }
                let mut row = PostingRow {
                    doc_id,
                    term_frequency: postings.frequency(),
                    ..PostingRow::default()
                };
                let listed = postings.occurrences(|it| {
                    row.positions.push(it.position);
                    row.offsets.extend(it.offsets);
                    row.payloads.push(hex::encode(it.payload));
                });
                listed.map_err(Error::from)?;
                if self.lookup.json {
                    json::write_line(out, &row)
                } else {
                    Ok(row.write_text(out)?)
                }
            })?;
            Ok(if is_found { Exit::Sound } else { no_such_term(&self.field, &self.term) })
        })
    }
}
