//! The commands, each timed as a whole process with its files in the page cache.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use duct::{Expression, cmd};

use crate::corpora::{Corpus, Prepared, verify_dictionary};
use crate::timing::{heading, lone_row, race, row, time};
use crate::workspace;

const DATA_FILES: [&str; 4] = ["terms.bin", "postings.bin", "stored.bin", "norms.bin"];

pub struct Segspec(pub PathBuf);

pub fn timed(command: &Expression) -> Duration {
    time(|| command.stdout_null().run().expect("the command succeeds"))
}

/// Times a command that makes `out`.
fn timed_afresh(command: &Expression, out: &Path) -> Duration {
    let _ = fs::remove_dir_all(out);
    timed(command)
}

/// The most memory that `command` holds apart from mapped files, where Linux tells.
fn peak_heap(command: &Expression) -> Result<Option<u64>> {
    let (running, mut peak) = (command.stdout_null().start()?, None);
    while running.try_wait()?.is_none() {
        let status =
            fs::read_to_string(format!("/proc/{}/status", running.pids()[0])).unwrap_or_default();
        let kilobytes = status.lines().find_map(|line| {
            line.strip_prefix("RssAnon:")?.trim().strip_suffix(" kB")?.parse().ok()
        });
        peak = peak.max(kilobytes);
    }
    Ok(peak.map(|kilobytes: u64| kilobytes.div_ceil(1000)))
}

pub fn with_heap(work: &str, command: &Expression) -> Result<String> {
    Ok(format!(
        "`{work}`{}",
        peak_heap(command)?.map(|it| format!(", in {it} MB of heap")).unwrap_or_default()
    ))
}

impl Segspec {
    pub fn build() -> Result<Self> {
        cmd!(env!("CARGO"), "build", "--quiet", "--release", "--package", "segspec")
            .dir(workspace())
            .run()?;
        Ok(Self(std::env::current_exe()?.with_file_name("segspec")))
    }

    pub fn compare(&self, prepared: &Prepared, with_reference: bool) -> Result<()> {
        let (segspec, index, out) = (&self.0, prepared.index(), prepared.folder.join("out"));
        let mut arguments: Vec<OsString> = vec!["dgst".into(), "-sha256".into()];
        for segment in index.join("segments").read_dir()? {
            let segment = segment?.path();
            arguments.extend(DATA_FILES.map(|name| segment.join(name).into()));
        }
        let check = cmd!(segspec, "check", &index);
        let [ours, openssl] = race([&|| timed(&check), &|| timed(&cmd("openssl", &arguments))]);
        row(&with_heap("check", &check)?, ours, "`openssl dgst -sha256`", openssl);

        let [documents, schema, value] =
            ["documents.jsonl", "schema.json", "value.json"].map(|name| prepared.folder.join(name));
        let build = cmd!(segspec, "build", &documents, "--schema", &schema, "--out", &out);
        let _ = fs::remove_dir_all(&out);
        let (work, [ours]) = (with_heap("build", &build)?, race([&|| timed_afresh(&build, &out)]));
        if prepared.corpus == Corpus::Dictionary {
            verify_dictionary(&out)?;
        }
        if with_reference {
            let reference = cmd!(
                "python3",
                workspace().join("ports/reference/build.py"),
                &documents,
                index.join("schema.json"),
                &out
            );
            row(&work, ours, "the reference", timed_afresh(&reference, &out));
            verify_dictionary(&out)?;
        } else {
            lone_row(&work, ours);
        }

        let dump = cmd!(segspec, "dump", &index);
        lone_row(&with_heap("dump", &dump)?, race([&|| timed(&dump)])[0]);
        dump.stdout_path(&value).run()?;
        lone_row(
            "`encode`",
            race([&|| timed_afresh(&cmd!(segspec, "encode", &value, "--out", &out), &out)])[0],
        );
        fs::remove_file(value).and_then(|()| fs::remove_dir_all(out))?;
        for (work, command) in [
            ("`terms`, all", cmd!(segspec, "terms", &index)),
            ("`postings`, one term", cmd!(segspec, "postings", &index, "id", "e100")),
            ("`docs`, all", cmd!(segspec, "docs", &index, "--json")),
            ("`docs`, one", cmd!(segspec, "docs", &index, "100")),
        ] {
            lone_row(work, race([&|| timed(&command)])[0]);
        }
        self.explain(&index.join("segments/seg_000001"))
    }

    /// The last byte of a file is the one that takes most reading to explain.
    fn explain(&self, segment: &Path) -> Result<()> {
        let mut runs = Vec::new();
        for file in DATA_FILES.map(|name| segment.join(name)) {
            let last = file.metadata()?.len() - 1;
            let command = cmd!(&self.0, "explain", file, "--at", last.to_string());
            runs.push((race([&|| timed(&command)])[0], command));
        }
        if let Some((slowest, command)) = runs.iter().max_by_key(|it| it.0) {
            lone_row(&with_heap("explain --at", command)?, *slowest);
        }
        Ok(())
    }

    pub fn small_jobs(&self) -> Result<()> {
        heading("small jobs");
        let check =
            cmd!(&self.0, "check", workspace().join("samples/minilucene/two-documents/index"));
        lone_row("`check` of two documents", race([&|| timed(&check)])[0]);
        lone_row(
            "`cargo regen`, once built",
            race([&|| timed(&cmd!(env!("CARGO"), "regen").dir(workspace()))])[0],
        );
        Ok(())
    }
}
