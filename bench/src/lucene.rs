//! Lucene indexes, beside a warmed-up JVM that takes turns with segspec.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use duct::cmd;
use segspec_lucene::{Detail, Index, Options, Outcome, Target, Terms};
use segspec_runtime::Status;

use crate::commands::{Segspec, timed, with_heap};
use crate::corpora::Prepared;
use crate::timing::{best_once_warm, heading, lone_row, race, row, time};
use crate::workspace;

const MAPPED: Options = Options { quick: false, map_files: true };
/// A job is run for this long before it is timed, and at least twice.
const WARM_UP: Duration = Duration::from_secs(10);

/// The oracle, waiting for jobs.
struct Jvm(RefCell<Child>);

impl Jvm {
    fn start(version: &str, index: &Path) -> Result<Self> {
        let mut command = Command::new(oracle());
        command
            .args([version, "time"])
            .arg(index)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        Ok(Self(command.spawn()?.into()))
    }

    /// The time that `job` takes, and its sum.
    fn run(&self, job: &str) -> Result<(Duration, u64)> {
        let (child, mut line) = (&mut *self.0.borrow_mut(), String::new());
        writeln!(child.stdin.as_ref().context("no pipe")?, "{job}")?;
        BufReader::new(child.stdout.as_mut().context("no pipe")?).read_line(&mut line)?;
        let (nanoseconds, sum) = line.trim().split_once(' ').context("the oracle has ended")?;
        Ok((Duration::from_nanos(nanoseconds.parse()?), sum.parse()?))
    }

    /// Prints a row for `job`, if `ours` gives the same sum.
    fn compare(&self, work: &str, job: &str, ours: impl Fn() -> Outcome<u64>) -> Result<()> {
        let (mut spent, sum) = self.run(job)?;
        ensure!(ours()? == sum, "segspec and Lucene differ on {work}");
        spent += self.run(job)?.0;
        while spent < WARM_UP {
            spent += self.run(job)?.0;
        }
        let run = |job| self.run(job).expect("it has run before").0;
        let turn = |runner: &dyn Fn() -> Duration| {
            run("settle");
            best_once_warm(runner)
        };
        let [ours, theirs] = race([&|| turn(&|| time(&ours)), &|| turn(&|| run(job))]);
        row(work, ours, "Lucene, warm", theirs);
        Ok(())
    }
}

impl Drop for Jvm {
    fn drop(&mut self) {
        let _ = self.0.get_mut().wait();
    }
}

fn oracle() -> PathBuf {
    workspace().join("oracle/run")
}

/// Has this `version` of Lucene index a corpus in so many `segments`, and compares all on that.
pub fn compare(
    prepared: &Prepared,
    version: &str,
    segments: u32,
    segspec: Option<&Segspec>,
) -> Result<()> {
    let (index, draft) = (
        prepared.folder.join(format!("lucene-{version}-{segments}")),
        prepared.folder.join("draft"),
    );
    if !index.exists() {
        eprintln!("indexing {} with Lucene {version}", prepared.corpus.name());
        let _ = std::fs::remove_dir_all(&draft);
        let documents = prepared.folder.join("documents.jsonl");
        cmd!(oracle(), version, "index", &draft, documents, segments.to_string())
            .stderr_null()
            .run()?;
        std::fs::rename(draft, &index)?;
    }
    let bytes = index.read_dir()?.map(|it| Ok(it?.metadata()?.len())).sum::<Result<u64>>()?;
    heading(&format!(
        "{} by Lucene {version}, segments: {segments}, {:.1} MB",
        prepared.corpus.name(),
        bytes as f64 / 1e6
    ));
    let (jvm, target) =
        (Jvm::start(version, &index)?, Target { folder: index.clone(), file: None });
    jvm.compare("Check, on all cores", "check", || {
        Ok((Index::check(&target, MAPPED).report.status() != Status::Sound).into())
    })?;
    if segments == 1 {
        let (opened, _) = Index::open(&target, MAPPED);
        let reader = opened.reader(&opened.segments[0])?;
        let terms = reader.terms(reader.field("body").context("no body")?)?.context("no terms")?;
        compare_reading(&jvm, &terms)?;
    }
    drop(jvm);
    segspec.map_or(Ok(()), |segspec| compare_commands(&segspec.0, version, &index))
}

fn compare_reading(jvm: &Jvm, terms: &Terms<'_>) -> Result<()> {
    let (mut cursor, mut all, mut frequent) = (terms.cursor(), Vec::new(), Vec::new());
    while cursor.next_term()?.is_some() {
        all.push(cursor.term().to_vec());
        frequent.extend((cursor.info()?.documents >= 1000).then(|| cursor.term().to_vec()));
    }
    // The oracle makes the same choices. Every other one is no term.
    let mut state = 1_u64;
    let targets = Vec::from_iter((0..200_000).map(|round| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        [&all[(state >> 33) as usize % all.len()][..], &[0][..round % 2]].concat()
    }));
    jvm.compare("Scan terms, postings and positions, by block", "scan", || scan_blocks(terms))?;
    jvm.compare("Likewise, by document", "scan", || scan(terms))?;
    jvm.compare("200,000 exact seeks", "exact", || {
        let mut cursor = terms.cursor();
        targets
            .iter()
            .map(|it| {
                Ok(if cursor.seek_exact(it)? { cursor.info()?.documents.into() } else { 0_u64 })
            })
            .sum()
    })?;
    jvm.compare("200,000 ceiling seeks", "ceiling", || {
        let mut cursor = terms.cursor();
        targets.iter().map(|it| Ok(cursor.seek_ceil(it)?.map_or(0, |term| term.len() as u64))).sum()
    })?;
    for step in [16, 512, 16384] {
        jvm.compare(&format!("Advance by {step}"), &step.to_string(), || {
            advance(terms, &frequent, step)
        })?;
    }
    Ok(())
}

fn scan(terms: &Terms<'_>) -> Outcome<u64> {
    let (mut cursor, mut postings, mut sum) =
        (terms.cursor(), terms.postings(Detail::Positions), 0);
    while let Some(term) = cursor.next_term()? {
        sum += term.len() as u64;
        postings.start(&cursor.info()?)?;
        while let Some(document) = postings.next_document()? {
            sum += u64::from(document);
            postings.occurrences(|it| sum += u64::from(it.position))?;
        }
    }
    Ok(sum)
}

fn scan_blocks(terms: &Terms<'_>) -> Outcome<u64> {
    let (mut cursor, mut postings, mut sum) =
        (terms.cursor(), terms.postings(Detail::Positions), 0);
    while let Some(term) = cursor.next_term()? {
        sum += term.len() as u64;
        postings.start(&cursor.info()?)?;
        while let Some(block) = postings.next_block()? {
            sum +=
                block.documents.iter().chain(block.positions).map(|&it| u64::from(it)).sum::<u64>();
        }
    }
    Ok(sum)
}

fn advance(terms: &Terms<'_>, frequent: &[Vec<u8>], step: u32) -> Outcome<u64> {
    let (mut cursor, mut postings, mut sum) =
        (terms.cursor(), terms.postings(Detail::Documents), 0);
    for term in frequent {
        cursor.seek_exact(term)?;
        postings.start(&cursor.info()?)?;
        let mut target = step;
        while let Some(document) = postings.advance(target)? {
            (sum, target) = (sum + u64::from(document), document + step);
        }
    }
    Ok(sum)
}

fn compare_commands(segspec: &Path, version: &str, index: &Path) -> Result<()> {
    let java =
        std::env::var_os("JAVA_HOME").map_or("java".into(), |it| Path::new(&it).join("bin/java"));
    let classes = cmd!(oracle(), version).read()?;
    let check_index = |level: &[&str]| {
        let arguments = ["-cp", &classes, "org.apache.lucene.index.CheckIndex"]
            .into_iter()
            .chain(index.to_str());
        cmd(&java, arguments.chain(level.iter().copied())).stderr_null()
    };
    let levels: [&[&str]; 2] = if version.starts_with("9.") {
        [&["-fast"], &[]]
    } else {
        [&["-level", "1"], &["-level", "2"]]
    };
    for (work, level) in ["check --quick", "check"].into_iter().zip(levels) {
        let (ours, theirs) =
            (cmd(segspec, work.split(' ').chain(index.to_str())), check_index(level));
        let [time, their_time] = race([&|| timed(&ours), &|| timed(&theirs)]);
        row(
            &with_heap(work, &ours)?,
            time,
            &format!("`CheckIndex {}`", level.join(" ")),
            their_time,
        );
    }
    let postings = index
        .read_dir()?
        .flatten()
        .map(|it| it.path())
        .find(|it| it.extension().is_some_and(|it| it == "doc"));
    for (work, command) in [
        ("stats", cmd!(segspec, "stats", index)),
        ("terms", cmd!(segspec, "terms", index)),
        ("postings", cmd!(segspec, "postings", index, "id", "e100")),
        ("docs", cmd!(segspec, "docs", index, "--json")),
        ("docs ID --values", cmd!(segspec, "docs", index, "100", "--values")),
        ("explain --term", cmd!(segspec, "explain", index, "--term", "id", "e100")),
        (
            "explain --at",
            cmd!(segspec, "explain", postings.context("no postings")?, "--at", "1000"),
        ),
        ("dump", cmd!(segspec, "dump", index)),
    ] {
        lone_row(&with_heap(work, &command)?, race([&|| timed(&command)])[0]);
    }
    Ok(())
}
