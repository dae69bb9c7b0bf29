//! Prepares the corpora, and prints how segspec compares with code written by hand, in one run.

mod baselines;
mod commands;
mod corpora;
mod library;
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
        let segments = prepared.segments()?;
        let bytes: usize = segments.iter().flat_map(|it| it.values()).map(Vec::len).sum();
        timing::heading(&format!("{}: {:.1} MB", corpus.name(), bytes as f64 / 1e6));
        library::compare(&prepared, &segments)?;
        drop(segments);
        if let Some(segspec) = &segspec {
            segspec.compare(&prepared, arguments.reference && corpus == Corpus::Dictionary)?;
        }
    }
    segspec.map_or(Ok(()), |segspec| segspec.small_jobs())
}
