//! Prepares the corpora, and prints how segspec compares with code written by hand, in one run.

mod baselines;
mod commands;
mod corpora;
mod library;
mod lucene;
mod timing;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Parser;

use crate::corpora::Corpus;

#[derive(Parser)]
struct Arguments {
    /// Only these corpora
    #[arg(value_enum)]
    corpora: Vec<Corpus>,
    /// Only the library, and no commands
    #[arg(long)]
    library: bool,
    /// Also time the Python reference, whose package `minilucene` must be importable. It takes minutes
    #[arg(long)]
    reference: bool,
    /// Time indexes that this version of Lucene writes, beside it. It needs Maven and a JDK
    #[arg(long, value_name = "VERSION")]
    lucene: Option<String>,
    /// With --lucene, the numbers of segments that each corpus is indexed in
    #[arg(long, default_value = "1", value_delimiter = ',', requires = "lucene")]
    segments: Vec<u32>,
    /// Where Debian's dict-gcide is installed
    #[arg(long, default_value = "/usr/share/dictd")]
    gcide: PathBuf,
}

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("bench lies in the workspace")
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let corpora = if arguments.corpora.is_empty() {
        <Corpus as clap::ValueEnum>::value_variants()
    } else {
        &arguments.corpora
    };
    let segspec = (!arguments.library).then(commands::Segspec::build).transpose()?;
    for &corpus in corpora {
        let prepared = corpus.prepare(&workspace().join("target/bench"), &arguments.gcide)?;
        if let Some(version) = &arguments.lucene {
            let compare = |&it: &u32| lucene::compare(&prepared, version, it, segspec.as_ref());
            arguments.segments.iter().try_for_each(compare)?;
            continue;
        }
        let segments = prepared.segments()?;
        let bytes: usize = segments.iter().flat_map(|it| it.values()).map(Vec::len).sum();
        timing::heading(&format!("{}: {:.1} MB", corpus.name(), bytes as f64 / 1e6));
        library::compare(&prepared, &segments)?;
        drop(segments);
        if let Some(segspec) = &segspec {
            segspec.compare(&prepared, arguments.reference && corpus == Corpus::Dictionary)?;
        }
    }
    segspec.filter(|_| arguments.lucene.is_none()).map_or(Ok(()), |it| it.small_jobs())
}
