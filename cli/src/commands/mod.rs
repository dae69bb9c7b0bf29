//! One module for each command.

pub mod build;
pub mod check;
pub mod completions;
pub mod conform;
pub mod diff;
pub mod dump;
pub mod encode;
pub mod explain;
pub mod generate;
pub mod lookup;
mod lucene_docs;
mod lucene_terms;
pub mod schema;
pub mod stats;
pub mod vectors;

use std::path::{Path, PathBuf};

use segspec_minilucene::{Error, Options, Target, WriterOptions};

use crate::exit::Exit;
use crate::format::{self, Format};
use crate::output::{findings, tell};

/// How commands read an index.
const MAPPED: Options = Options { quick: false, map_files: true };
pub const MAPPED_LUCENE: segspec_lucene::Options =
    segspec_lucene::Options { quick: false, map_files: true };

/// What a command reads.
#[derive(clap::Args)]
struct Input {
    /// An index, a segment or one file; with --spec, a file or a folder
    path: PathBuf,
    /// Take a folder of just the four data files, with no segment.json
    #[arg(long, conflicts_with = "spec")]
    data_only: bool,
    #[command(flatten)]
    format: format::Options,
}

impl Input {
    /// The format that `--spec` gives, if there is one.
    fn format(&self) -> anyhow::Result<Option<Format>> {
        self.format.load()
    }

    /// The command that explains `file`, which is named from `folder`, round the byte `at`.
    fn explanation(&self, folder: &Path, file: &str, at: Option<u64>) -> String {
        let (spelled, path) =
            (|path: &Path| path.to_string_lossy().into_owned(), folder.join(file));
        let is_file = path.is_file() || is_in_a_file(&path);
        let stands_alone = !self.data_only && self.format.spec.is_none() && is_file;
        let mut words = match () {
            _ if stands_alone => vec![spelled(&path)],
            _ if file.is_empty() || !self.path.is_dir() => vec![spelled(&self.path)],
            _ => vec![spelled(&self.path), "--file".to_owned(), file.to_owned()],
        };
        words.extend(
            self.data_only.then(|| "--data-only".to_owned()).into_iter().chain(self.format.words()),
        );
        words.extend(
            at.filter(|_| is_file).into_iter().flat_map(|at| ["--at".to_owned(), at.to_string()]),
        );
        format!(
            "segspec explain {}",
            shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
        )
    }

    fn lucene(&self) -> Option<segspec_lucene::Target> {
        lucene_at(&self.path).filter(|_| !self.data_only && self.format.spec.is_none())
    }

    fn target(&self) -> Result<Target, Error> {
        if self.data_only { Target::data_only(&self.path) } else { Target::recognize(&self.path) }
    }
}

/// A file in a compound file is named as if that were a folder.
fn is_in_a_file(path: &Path) -> bool {
    path.parent().is_some_and(Path::is_file)
}

/// What `path` is of a Lucene index, unless it is part of a MiniLucene one.
fn lucene_at(path: &Path) -> Option<segspec_lucene::Target> {
    segspec_lucene::Target::recognize(path)
        .filter(|_| (path.exists() || is_in_a_file(path)) && Target::recognize(path).is_err())
}

/// Ends a command that needs sound data. A broken rule is shown, with its bytes from `folder`.
fn refuse(error: Error, folder: &Path) -> anyhow::Result<Exit> {
    if let Error::Interrupted = error {
        return Ok(Exit::Interrupted);
    }
    let Error::Invalid(finding) = error else { return Err(error.into()) };
    tell(&findings::Printer::new(folder).finding(&finding));
    Ok(Exit::from(&*finding))
}

/// Options under which Ctrl-C takes back what a writer has begun, and releases its lock.
fn interruptible() -> anyhow::Result<WriterOptions> {
    let options = WriterOptions::default();
    let interrupter = options.interrupter.clone();
    on_ctrl_c(move || interrupter.interrupt())?;
    Ok(options)
}

/// Has Ctrl-C, or a request to terminate, `clean_up` before the process ends.
fn on_ctrl_c(clean_up: impl Fn() + Send + 'static) -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(move || {
        clean_up();
        std::process::exit(Exit::Interrupted as i32);
    })
}
