//! `segspec stats`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use segspec_lucene::Wanted;
use segspec_lucene::raw::rules::NOT_DECODED;
use segspec_minilucene::{Error, Index};
use segspec_runtime::{Report, Sizes};

use super::{MAPPED, MAPPED_LUCENE, lucene_at, refuse};
use crate::exit::{self, Exit};
use crate::output::findings::Printer;
use crate::output::progress::Progress;
use crate::output::{json, new_files, picture, say, sizes, tell};

/// Show the bytes of an index by structure and by field, and the encodings that each field got
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  segspec stats my-index
  segspec stats my-index --html sizes.html")]
pub struct Arguments {
    /// An index
    path: PathBuf,
    /// Print one JSON object
    #[arg(long, conflicts_with = "html")]
    json: bool,
    /// Write a page with a picture of them
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
}

/// Those of the index at `path`, with what is wrong with it and the folder that holds it.
pub(super) fn sizes(path: &Path) -> Result<(Sizes, Report, PathBuf)> {
    let Some(target) = lucene_at(path) else {
        let index = Index::open_with(path, MAPPED)?;
        return Ok((index.sizes()?, Report::default(), index.folder().to_owned()));
    };
    ensure!(target.file.is_none(), "`stats` takes the folder of an index");
    let (checked, survey) = segspec_lucene::Index::survey(
        &target,
        MAPPED_LUCENE,
        Wanted { sizes: true, places: None },
    )?;
    Ok((survey.into_sizes(&checked), checked.report, target.folder))
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let (found, mut report, folder) = match Progress::during("measuring", || sizes(&self.path))
        {
            Ok(measured) => measured,
            Err(error) => return error.downcast::<Error>().and_then(|it| refuse(it, &self.path)),
        };
        if let Some(unreadable) = report.unreadable.pop() {
            return Err(unreadable.into());
        }
        match &self.html {
            Some(out) => {
                new_files::write_page(out, &picture::page(&self.path.to_string_lossy(), &found))?
            }
            None if self.json => exit::unless_unread(json::print_line(&sizes::as_json(&found)))?,
            None => say(&sizes::as_text(&found)),
        }
        let printer = Printer::new(&folder);
        report
            .findings
            .iter()
            .filter(|it| it.rule != NOT_DECODED)
            .for_each(|it| tell(&printer.finding(it)));
        Ok(report.status().into())
    }
}
