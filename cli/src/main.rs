//! The `segspec` command: arguments and output. The work is done by the libraries.

mod commands;
mod exit;
mod format;
mod input;
mod output;
mod places;

use std::process::ExitCode;

use clap::Parser;

/// Checks, dumps and writes binary formats that are described in YAML.
#[derive(Parser)]
#[command(name = "segspec", version, after_help = exit::HELP)]
enum Command {
    Check(commands::check::Arguments),
    Dump(commands::dump::Arguments),
    Encode(commands::encode::Arguments),
    Explain(commands::explain::Arguments),
    Build(commands::build::Arguments),
    Terms(commands::lookup::Terms),
    Postings(commands::lookup::Postings),
    Docs(commands::lookup::Docs),
    Stats(commands::stats::Arguments),
    Generate(commands::generate::Arguments),
    Vectors(commands::vectors::Arguments),
    Conform(commands::conform::Arguments),
    Diff(commands::diff::Arguments),
    Schema(commands::schema::Arguments),
    Completions(commands::completions::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Check(arguments) => arguments.run(),
        Command::Dump(arguments) => arguments.run(),
        Command::Encode(arguments) => arguments.run(),
        Command::Explain(arguments) => arguments.run(),
        Command::Build(arguments) => arguments.run(),
        Command::Terms(arguments) => arguments.run(),
        Command::Postings(arguments) => arguments.run(),
        Command::Docs(arguments) => arguments.run(),
        Command::Stats(arguments) => arguments.run(),
        Command::Generate(arguments) => arguments.run(),
        Command::Vectors(arguments) => arguments.run(),
        Command::Conform(arguments) => arguments.run(),
        Command::Diff(arguments) => arguments.run(),
        Command::Schema(arguments) => arguments.run(),
        Command::Completions(arguments) => arguments.run(),
    };
    outcome.unwrap_or_else(|error| exit::report(&error)).into()
}
