//! `segspec diff`.

use std::path::PathBuf;

use anyhow::Result;
use segspec_conformance::diff::{Break, Difference, Direction, Witness, diff};
use segspec_language::Spec;
use segspec_runtime::Data;

use crate::exit::Exit;
use crate::output::findings::hex_rows;
use crate::output::progress::Progress;
use crate::output::{ERROR, GOOD, MARGIN, STRONG, WARNING, new_files, plural, printable, say};

/// How many bytes of one file are shown.
const MOST_BYTES: usize = 128;

/// Say whether an edit to a spec breaks stored files
#[derive(clap::Args)]
#[command(after_help = "\
Exit codes:
  0  only names or docs have changed
  1  a file that is valid under one spec is refused or misread under the other
  3  the layout or the rules have changed, and no such file was found

Example:
  git show HEAD:my-format.yaml > released.yaml
  segspec diff released.yaml my-format.yaml --out witnesses")]
pub struct Arguments {
    /// The spec as it was
    old: PathBuf,
    /// The spec as it is
    new: PathBuf,
    /// Also write each witness, into this new folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How many random inputs each spec gives for each kind of file or folder
    #[arg(long, value_name = "N", default_value_t = 2000)]
    random: usize,
    /// What the random inputs follow from
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let (old, new) = (Spec::load_file(&self.old)?, Spec::load_file(&self.new)?);
        let Difference { changes, witnesses, inputs } =
            Progress::during("replaying", || diff(&old, &new, self.seed, self.random))?;
        for change in &changes {
            let (style, label) =
                if change.is_cosmetic { (MARGIN, "name or doc") } else { (WARNING, "changed") };
            say(&format!("{style}{label}{style:#}: {}", printable(&change.text)));
        }
        let names: Vec<String> = (1..)
            .zip(&witnesses)
            .map(|(number, it)| {
                format!(
                    "{number}-{}",
                    if it.direction == Direction::OldToNew {
                        "valid-under-old"
                    } else {
                        "valid-under-new"
                    }
                )
            })
            .collect();
        names.iter().zip(&witnesses).for_each(|(name, witness)| say(&shown(name, witness)));
        if let Some(out) = self.out.as_ref().filter(|_| !witnesses.is_empty()) {
            let files = names.iter().zip(&witnesses).flat_map(|(name, witness)| {
                files(&witness.data).into_iter().map(move |(file, bytes)| {
                    (format!("{name}/{file}").trim_end_matches('/').to_owned(), bytes.to_vec())
                })
            });
            new_files::create(out, &Data::Files(files.collect()))?;
        }
        let (exit, style, verdict, detail) = if !witnesses.is_empty() {
            (
                Exit::Damaged,
                ERROR,
                "breaking",
                format!("files break in {}", plural(witnesses.len() as u64, "ways")),
            )
        } else if changes.iter().any(|change| !change.is_cosmetic) {
            (
                Exit::Unsupported,
                WARNING,
                "unproven",
                "the layout or the rules have changed, but no file was found to break".to_owned(),
            )
        } else {
            (
                Exit::Sound,
                GOOD,
                "compatible",
                if changes.is_empty() {
                    "nothing has changed"
                } else {
                    "only names or docs have changed"
                }
                .to_owned(),
            )
        };
        let gap = if changes.is_empty() { "" } else { "\n" };
        say(&format!(
            "{gap}{style}{verdict}{style:#}: {detail} ({} replayed)",
            plural(inputs as u64, "inputs")
        ));
        Ok(exit)
    }
}

/// Each file of `data`. Plain bytes are one with no name.
fn files(data: &Data) -> Vec<(&str, &[u8])> {
    match data {
        Data::Bytes(bytes) => vec![("", bytes)],
        Data::Files(files) => {
            files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())).collect()
        }
    }
}

fn shown(name: &str, Witness { direction, type_name, params, data, outcome }: &Witness) -> String {
    let (own, other) =
        if *direction == Direction::OldToNew { ("old", "new") } else { ("new", "old") };
    let (what, finding) = match outcome {
        Break::Refused(finding) => (format!("refuses it: {finding}"), Some(finding)),
        Break::Misread { path, meant, read } if path.0.is_empty() => {
            (format!("reads it as {read}, not {meant}"), None)
        }
        Break::Misread { path, meant, read } => {
            (format!("reads {path} as {read}, not {meant}"), None)
        }
    };
    let given = if params.is_empty() {
        String::new()
    } else {
        format!(", given {}", serde_json::Value::from(params.clone()))
    };
    let heading =
        printable(&format!("a valid {type_name} of the {own} spec{given}. The {other} one {what}"))
            .into_owned();
    let mut text = format!("\n{ERROR}witness {name}{ERROR:#}{STRONG}: {heading}{STRONG:#}\n");
    for (file, bytes) in files(data) {
        let marked =
            finding.filter(|it| it.has_offset && it.file == file).map_or(u64::MAX, |it| it.offset);
        let start = if marked == u64::MAX {
            0
        } else {
            (marked as usize).saturating_sub(MOST_BYTES / 2) / 16 * 16
        };
        let size = plural(bytes.len() as u64, "bytes");
        text += &format!(
            "  {MARGIN}-->{MARGIN:#} {}\n",
            if file.is_empty() { size } else { format!("{file}, {size}") }
        );
        text += &hex_rows(start as u64, &bytes[start..bytes.len().min(start + MOST_BYTES)], marked);
    }
    text.trim_end_matches('\n').to_owned()
}
