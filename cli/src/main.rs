//! The `segspec` command: arguments and output. The work is done by the libraries.

mod commands;
mod exit;
mod output;

use std::process::ExitCode;

use clap::Parser;

/// Checks, dumps and writes binary formats that are described in YAML.
#[derive(Parser)]
#[command(name = "segspec", version, after_help = exit::HELP)]
enum Command {
    Check(commands::check::Arguments),
    Dump(commands::dump::Arguments),
    Vectors(commands::vectors::Arguments),
    Conform(commands::conform::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Check(arguments) => arguments.run(),
        Command::Dump(arguments) => arguments.run(),
        Command::Vectors(arguments) => arguments.run(),
        Command::Conform(arguments) => arguments.run(),
    };
    outcome.unwrap_or_else(|error| exit::report(&error)).into()
}
