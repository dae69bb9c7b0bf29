//! `segspec terms`, `postings` and `docs`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use segspec_minilucene::{Dictionary, Error, Index, Term};
use segspec_runtime::json::Strings;
use segspec_runtime::wire::{As, Int};
use serde::Serialize;

use super::{MAPPED, lucene_at, refuse};
use crate::exit::{self, Exit};
use crate::output::progress::Progress;
use crate::output::{json, printable};

pub(super) const POSTINGS_HEADING: &str = "   doc_id frequency  positions";
pub(super) const DOCUMENTS_HEADING: &str = "   doc_id  field        value";

#[derive(clap::Args)]
pub(super) struct Lookup {
    /// An index, or a segment of a MiniLucene one
    pub path: PathBuf,
    /// Print JSON Lines instead of a table
    #[arg(long)]
    pub json: bool,
}

impl Lookup {
    /// Runs `print`, which streams to standard output what it has verified.
    fn run(&self, print: impl FnOnce(&Index, &mut json::Stdout) -> Result<Exit>) -> Result<Exit> {
        let (index, mut out) = (Index::open_with(&self.path, MAPPED)?, json::stdout());
        match print(&index, &mut out).map_err(anyhow::Error::downcast::<Error>) {
            Ok(exit) => {
                out.flush()?;
                Ok(index.confirm_unchanged().map(|()| exit)?)
            }
            Err(Ok(error)) => refuse(error, index.folder()),
            Err(Err(error)) => Err(error),
        }
    }
}

/// The dictionary of `index`, unless it has segments and `field` is not one of their indexed ones.
fn dictionary<'a>(index: &'a Index, field: Option<&str>) -> Result<Dictionary<'a>> {
    let dictionary = Progress::during("verifying", || index.dictionary())?;
    let known: Vec<&str> = dictionary.fields().collect();
    ensure_indexed(field, &known)?;
    Ok(dictionary)
}

pub(super) fn ensure_indexed(field: Option<&str>, known: &[&str]) -> Result<()> {
    match field.filter(|field| !known.is_empty() && !known.contains(field)) {
        Some(field) => bail!("no field {field:?} is indexed; these are: {known:?}"),
        None => Ok(()),
    }
}

/// A table of terms, with the width of its column of fields.
pub(super) struct TermTable(usize);

impl TermTable {
    pub fn new(fields: &[&str]) -> Self {
        Self(
            fields
                .iter()
                .map(|it| printable(it).chars().count())
                .fold("field".len(), usize::max)
                .min(40),
        )
    }

    pub fn write_heading(&self, out: &mut impl Write) -> std::io::Result<()> {
        writeln!(out, "{:>9} {:>9}  {}  term", "documents", "tokens", self.cell("field"))
    }

    pub fn cell(&self, field: &str) -> String {
        format!("{:1$}", printable(field), self.0)
    }
}

pub(super) fn no_such_term(field: &str, term: &str) -> Exit {
    crate::output::tell(&format!("no live document holds {term:?} in {field:?}"));
    Exit::Sound
}

/// List the terms, with how many live documents hold each and how often
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  segspec terms my-index
  segspec terms my-index body --prefix qu --json")]
pub struct Terms {
    #[command(flatten)]
    pub(super) lookup: Lookup,
    /// Only the terms of this field
    pub(super) field: Option<String>,
    /// Only the terms that start with this
    #[arg(long, default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    pub(super) prefix: String,
    /// In a Lucene index, take the prefix and print every term in hex
    #[arg(long)]
    pub(super) hex: bool,
}

#[derive(Serialize)]
struct TermRow<'a> {
    field: &'a str,
    term: &'a str,
    documents: u64,
    #[serde(with = "As::<Int>")]
    tokens: u64,
}

impl<'a> From<Term<'a>> for TermRow<'a> {
    fn from(term: Term<'a>) -> Self {
        let count = |(documents, tokens): (u64, u64), frequency| {
            (documents + 1, tokens.saturating_add(frequency))
        };
        let (documents, tokens) = term.postings().map(|it| it.term_frequency).fold((0, 0), count);
        Self { field: term.field, term: term.term, documents, tokens }
    }
}

impl Terms {
    pub fn run(self) -> Result<Exit> {
        if let Some(target) = lucene_at(&self.lookup.path) {
            return self.of_lucene(&target);
        }
        ensure!(!self.hex, "--hex takes a Lucene index");
        self.lookup.run(|index, out| {
            let dictionary = dictionary(index, self.field.as_deref())?;
            let fields: Vec<&str> = dictionary
                .fields()
                .filter(|it| self.field.as_ref().is_none_or(|wanted| wanted == it))
                .collect();
            let table = TermTable::new(&fields);
            if !self.lookup.json {
                table.write_heading(out)?;
            }
            for field in fields {
                let terms = dictionary
                    .seek(field, &self.prefix)
                    .take_while(|it| it.field == field && it.term.starts_with(&self.prefix));
                let shown = table.cell(field);
                for row in terms.map(TermRow::from) {
                    if self.lookup.json {
                        json::write_line(out, &row)?;
                    } else {
                        writeln!(
                            out,
                            "{:>9} {:>9}  {shown}  {}",
                            row.documents,
                            row.tokens,
                            printable(row.term)
                        )?;
                    }
                }
            }
            Ok(Exit::Sound)
        })
    }
}

/// List the live documents that hold a term, with its positions in each
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  segspec postings my-index body fox")]
pub struct Postings {
    #[command(flatten)]
    pub(super) lookup: Lookup,
    /// The field
    pub(super) field: String,
    /// The term, exactly as `terms` lists it. It is not analyzed
    pub(super) term: String,
    /// In a Lucene index, the term is given in hex
    #[arg(long)]
    pub(super) hex: bool,
}

impl Postings {
    pub fn run(self) -> Result<Exit> {
        if let Some(target) = lucene_at(&self.lookup.path) {
            return self.of_lucene(&target);
        }
        ensure!(!self.hex, "--hex takes a Lucene index");
        self.lookup.run(|index, out| {
            let Some(term) = dictionary(index, Some(&self.field))?.get(&self.field, &self.term)
            else {
                return Ok(no_such_term(&self.field, &self.term));
            };
            if !self.lookup.json {
                writeln!(out, "{POSTINGS_HEADING}")?;
            }
            for posting in term.postings() {
                if self.lookup.json {
                    json::write_line(out, &posting)?;
                    continue;
                }
                write!(out, "{:>9} {:>9} ", posting.doc_id, posting.term_frequency)?;
                posting.positions.iter().try_for_each(|position| write!(out, " {position}"))?;
                writeln!(out)?;
            }
            Ok(Exit::Sound)
        })
    }
}

/// Print the stored values of the live documents, or of one
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  segspec docs my-index 42
  segspec docs my-index --json
  segspec docs broken-shard --salvage --json > saved.jsonl")]
pub struct Docs {
    #[command(flatten)]
    pub(super) lookup: Lookup,
    /// The document's id, as `postings` lists it
    pub(super) id: Option<u64>,
    /// Print all that can still be read of a damaged Lucene index, and say what is lost
    #[arg(long)]
    pub(super) salvage: bool,
    /// In a Lucene index, print the doc values and vectors too
    #[arg(long)]
    pub(super) values: bool,
}

/// Ends a search for a document that is not live.
pub(super) fn no_such_document(id: u64, max_doc: u64) -> Exit {
    match id < max_doc {
        true => exit::fail(&format!("document {id} is deleted")),
        false => exit::fail(&format!("there is no document {id}: ids are below {max_doc}")),
    }
}

#[derive(Serialize)]
struct DocumentRow<'a> {
    doc_id: u64,
    fields: Strings<'a>,
}

impl Docs {
    pub fn run(self) -> Result<Exit> {
        if let Some(target) = lucene_at(&self.lookup.path) {
            return self.of_lucene(&target);
        }
        ensure!(!self.salvage && !self.values, "--salvage and --values take a Lucene index");
        self.lookup.run(|index, out| {
            let documents = Progress::during("verifying", || index.documents())?;
            let chosen = match self.id.map(|id| (id, documents.get(id))) {
                Some((id, None)) => return Ok(no_such_document(id, documents.max_doc())),
                Some((id, Some(document))) => Some((id, document)),
                None => None,
            };
            if !self.lookup.json {
                writeln!(out, "{DOCUMENTS_HEADING}")?;
            }
            for (doc_id, fields) in chosen
                .into_iter()
                .chain(documents.iter().take(if chosen.is_some() { 0 } else { usize::MAX }))
            {
                if self.lookup.json {
                    json::write_line(out, &DocumentRow { doc_id, fields })?;
                } else if fields.iter().next().is_none() {
                    writeln!(out, "{doc_id:>9}")?;
                } else {
                    fields.iter().try_for_each(|(name, value)| {
                        writeln!(out, "{doc_id:>9}  {:12} {}", printable(&name), printable(&value))
                    })?;
                }
            }
            Ok(Exit::Sound)
        })
    }
}
