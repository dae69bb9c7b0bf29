//! `cargo regen`. It does not depend on `generated/`, so a bad edit can always be undone.

mod random_specs;
mod regen;
mod rustfmt;
mod samples;
mod vectors;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use segspec_language::Diagnostics;

#[derive(Parser)]
enum Task {
    /// Writes all that is derived from the specs.
    Regen,
    /// Packs each set of vectors as a release archive, in `target/`.
    PackVectors,
    /// Writes the random specs that follow from `count` seeds, from `first` on, into `folder`.
    RandomSpecs { first: u64, count: u64, folder: PathBuf },
}

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the workspace")
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Regen => regen::write(workspace()),
        Task::PackVectors => regen::pack(workspace()),
        Task::RandomSpecs { first, count, folder } => (first..first + count).try_for_each(|seed| {
            Ok(std::fs::write(folder.join(format!("{seed}.yaml")), random_specs::spec(seed))?)
        }),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    match error.downcast_ref::<Diagnostics>() {
        Some(diagnostics) => anstream::eprintln!("{}", diagnostics.styled()),
        None => eprintln!("error: {error:#}"),
    }
    ExitCode::from(2)
}
