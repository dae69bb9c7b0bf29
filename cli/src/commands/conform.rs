//! `segspec conform`.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use segspec_conformance::port::{Direction, KnownFailures, Leash, Port, Trial, explore};
use segspec_conformance::{Subject, Vector, VectorFile, derive};
use segspec_language::Spec;
use segspec_runtime::Data;

use super::on_ctrl_c;
use crate::exit::Exit;
use crate::output::trials::{Scoreboard, Verdict};

/// Test a port, in any language, against the golden vectors
#[derive(clap::Args)]
#[command(after_help = "\
The port reads requests from its standard input and writes replies, one JSON object a line.
docs/porting.md has the protocol.

Examples:
  segspec conform -- python3 my_port.py
  segspec conform --subject posting-list --fuzz 10000 -- ./my-port
  segspec conform --spec my-format.yaml -- node port.js")]
pub struct Arguments {
    /// Test against the vectors of this spec [default: MiniLucene V1]
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// Only vectors of these subjects
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    subject: Vec<String>,
    /// Only vectors that break these rules
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    rule: Vec<String>,
    /// Only rejected vectors of this level. `required` keeps the accepted ones too
    #[arg(long, value_parser = ["required", "canonical"])]
    level: Option<String>,
    /// A list of the trials that must fail: a vector's name and a direction on each line
    #[arg(long, value_name = "FILE")]
    known_failures: Option<PathBuf>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Then try N random inputs, and shrink the first that fails
    #[arg(long, value_name = "N")]
    fuzz: Option<usize>,
    /// What the random inputs follow from [default: a fresh one]
    #[arg(long, requires = "fuzz")]
    seed: Option<u64>,
    /// Leave the vectors out, and only fuzz
    #[arg(long, requires = "fuzz", conflicts_with_all = ["vectors", "known_failures"])]
    no_vectors: bool,
    /// Take the vectors from this folder instead of the spec's own
    #[arg(long, value_name = "DIR")]
    vectors: Option<PathBuf>,
    /// How long one reply may take
    #[arg(long, value_name = "SECONDS", default_value_t = 10.0)]
    timeout: f32,
    /// The port's command
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let spec = match &self.spec {
            Some(path) => Spec::load_file(path)?,
            None => crate::format::minilucene()?,
        };
        self.check_filters(&spec)?;
        let mut vectors = self.load_vectors(&spec)?;
        // The first failure is then in the smallest subject that has one.
        vectors.sort_by_cached_key(|it| {
            spec.type_named(&it.subject).map(|ty| (matches!(it.data, Data::Files(_)), ty))
        });
        let trials: Vec<Trial> = vectors.into_iter().flat_map(Trial::of).collect();
        let known = self
            .known_failures
            .as_deref()
            .map(|path| load_known_failures(path, &trials))
            .transpose()?
            .unwrap_or_default();
        let timeout = Duration::try_from_secs_f32(self.timeout.clamp(f32::MIN, 86_400.0))
            .context("--timeout is no duration")?;
        let leash = Leash::default();
        let for_ctrl_c = leash.clone();
        on_ctrl_c(move || for_ctrl_c.pull())?;
        let mut port = Port::start(self.command.clone(), timeout, leash)?;
        let mut scoreboard = Scoreboard::new(&spec, port.supported().keys());
        for trial in trials.into_iter().filter(|trial| self.wants(&trial.vector)) {
            let subject = Subject::named(&spec, &trial.vector.subject).ok_or_else(|| {
                anyhow!("the subject of {} is not in {}", trial.vector.name, spec.format)
            })?;
            let verdict = Verdict::new(trial.run(subject, &mut port), known.contains(&trial));
            scoreboard.record(trial, verdict);
        }
        if let Some(count) = self.fuzz {
            self.explore(&spec, &mut port, count, &mut scoreboard);
        }
        if let Some(path) = &self.junit {
            fs::write(path, scoreboard.junit()?)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        scoreboard.conclude()
    }

    fn explore(&self, spec: &Spec, port: &mut Port, count: usize, scoreboard: &mut Scoreboard<'_>) {
        let is_tested = |subject: &Subject<'_>| {
            port.supported().get(&subject.name()).is_some_and(|it: &Vec<Direction>| !it.is_empty())
                && (self.subject.is_empty() || self.subject.contains(&subject.name()))
        };
        let subjects: Vec<_> = Subject::all(spec).filter(is_tested).collect();
        let seed = self.seed.unwrap_or_else(|| fastrand::u32(..).into());
        let (ran, failure) = explore(&subjects, port, (seed, count), &|vector| self.wants(vector));
        scoreboard.record_fuzzing(seed, ran, failure);
    }

    fn check_filters(&self, spec: &Spec) -> Result<()> {
        let subjects: Vec<String> = Subject::all(spec).map(|subject| subject.name()).collect();
        if let Some(unknown) = self.subject.iter().find(|name| !subjects.contains(name)) {
            bail!("there is no subject `{unknown}`; there are {}", subjects.join(", "));
        }
        if let Some(unknown) = self.rule.iter().find(|id| spec.rule_named(id).is_none()) {
            bail!("there is no rule `{unknown}`");
        }
        Ok(())
    }

    fn wants(&self, vector: &Vector) -> bool {
        (self.subject.is_empty() || self.subject.contains(&vector.subject))
            && (self.rule.is_empty()
                || vector.rule.as_ref().is_some_and(|rule| self.rule.contains(rule)))
            && self
                .level
                .as_ref()
                .is_none_or(|level| level == vector.level.as_deref().unwrap_or("required"))
    }

    fn load_vectors(&self, spec: &Spec) -> Result<Vec<Vector>> {
        let mut files: Vec<(String, String)> = Vec::new();
        if let Some(folder) = &self.vectors {
            for entry in
                folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?
            {
                let (path, name) = entry.map(|it| (it.path(), it.path().display().to_string()))?;
                if name.ends_with(".json") {
                    files.push((
                        fs::read_to_string(path).with_context(|| format!("cannot read {name}"))?,
                        name,
                    ));
                }
            }
            files.sort_by(|a, b| a.1.cmp(&b.1));
        } else if !self.no_vectors && self.spec.is_some() {
            return Ok(derive(spec)?);
        } else if !self.no_vectors {
            files.extend(
                segspec_vectors::MINILUCENE_V1
                    .iter()
                    .map(|&(name, text)| (text.to_owned(), name.to_owned())),
            );
        }
        let files = files.iter().map(|(text, name)| {
            VectorFile::from_json(text).with_context(|| format!("{name} holds no vectors"))
        });
        Ok(files.collect::<Result<Vec<_>>>()?.into_iter().flat_map(|file| file.0).collect())
    }
}

fn load_known_failures(path: &Path, trials: &[Trial]) -> Result<KnownFailures> {
    let text =
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    let known =
        KnownFailures::parse(&text).map_err(|problem| anyhow!("{}, {problem}", path.display()))?;
    if let Some((line, id)) = known.strangers(trials).into_iter().min() {
        bail!("{}, line {line}: there is no trial `{id}`", path.display());
    }
    Ok(known)
}
