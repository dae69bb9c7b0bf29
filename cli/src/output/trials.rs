//! How a port has done.

use std::collections::BTreeMap;
use std::fmt::Write as _;

use anyhow::{Result, bail};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use segspec_conformance::port::{Outcome, Trial};
use segspec_conformance::{Subject, VectorFile};
use segspec_language::Spec;
use segspec_runtime::Data;

use super::findings::{hex_rows, reason};
use super::{ERROR, GOOD, MARGIN, STRONG, WARNING, plural, printable, say};
use crate::exit::Exit;

/// How many failures are explained in full. The others get a line each.
const MOST_EXPLAINED: usize = 10;
/// How many bytes of one file a report shows.
const MOST_BYTES: usize = 64;

/// An outcome, held against the list of known failures.
pub enum Verdict {
    Passed,
    Skipped,
    KnownFailure,
    Failed(String),
}

impl Verdict {
    pub fn new(outcome: Outcome, is_known_failure: bool) -> Self {
        match (outcome, is_known_failure) {
            (Outcome::Skipped, _) => Self::Skipped,
            (Outcome::Passed, false) => Self::Passed,
            (Outcome::Passed, true) => {
                Self::Failed("it passes, but is listed as a known failure".to_owned())
            }
            (Outcome::Failed(_), true) => Self::KnownFailure,
            (Outcome::Failed(what), false) => Self::Failed(what),
        }
    }
}

pub struct Scoreboard<'s> {
    spec: &'s Spec,
    results: Vec<(Trial, Verdict)>,
    explained: usize,
    /// The seed, and how many random inputs passed.
    fuzzing: Option<(u64, usize)>,
}

impl<'s> Scoreboard<'s> {
    pub fn new<'n>(spec: &'s Spec, claimed: impl Iterator<Item = &'n String>) -> Self {
        for name in
            claimed.filter(|name| Subject::all(spec).all(|subject| subject.name() != **name))
        {
            say(&format!(
                "{WARNING}warning{WARNING:#}: the port names `{}`, which is no subject",
                printable(name)
            ));
        }
        Self { spec, results: Vec::new(), explained: 0, fuzzing: None }
    }

    pub fn record(&mut self, trial: Trial, verdict: Verdict) {
        if let Verdict::Failed(what) = &verdict {
            let heading =
                format!("{ERROR}FAILED{ERROR:#} {STRONG}{}{STRONG:#}", printable(&trial.id()));
            self.explained += 1;
            say(&if self.explained > MOST_EXPLAINED {
                heading
            } else {
                format!("{heading}\n{}", self.explanation(&trial, what))
            });
        }
        self.results.push((trial, verdict));
    }

    pub fn record_fuzzing(&mut self, seed: u64, ran: usize, failure: Option<(Trial, String)>) {
        self.fuzzing = Some((seed, ran - usize::from(failure.is_some())));
        if let Some((trial, what)) = failure {
            let file = VectorFile(vec![trial.vector.clone()]).to_json();
            self.explained = 0;
            self.record(trial, Verdict::Failed(what));
            say(&format!("Shrunk, as a file for --vectors:\n{file}"));
        }
    }

    /// What the port did, what the vector is about, its rule's reason, and its bytes.
    fn explanation(&self, Trial { vector, .. }: &Trial, what: &str) -> String {
        let mut text: String =
            what.lines().map(|line| format!("  {}\n", printable(line))).collect();
        let _ = writeln!(text, "  {}", printable(&vector.comment));
        if !vector.params.is_empty() {
            let _ = writeln!(
                text,
                "  params: {}",
                printable(&serde_json::Value::from(vector.params.clone()).to_string())
            );
        }
        let finding = Subject::named(self.spec, &vector.subject).and_then(|subject| {
            let params = subject.params_from_json(&vector.params).ok()?;
            subject.read(&params, &vector.data).report.findings.into_iter().next()
        });
        let mut files = match &vector.data {
            Data::Bytes(bytes) => vec![("", bytes)],
            Data::Files(files) => {
                files.iter().map(|(name, contents)| (name.as_str(), contents)).collect()
            }
        };
        let is_at_fault = |name: &str| {
            finding.as_ref().map_or(what.contains(&format!(" of {name} ")), |it| it.file == name)
        };
        if files.iter().any(|(name, _)| is_at_fault(name)) {
            files.retain(|(name, _)| is_at_fault(name));
        }
        for (name, contents) in files {
            let marked =
                finding.as_ref().filter(|it| it.file == name && it.has_offset).map(|it| it.offset);
            let start = marked.map_or(0, |offset| offset as usize / 16 * 16).saturating_sub(16);
            let shown = &contents[start..contents.len().min(start + MOST_BYTES)];
            let _ = writeln!(
                text,
                "  {MARGIN}-->{MARGIN:#} {} ({})",
                if name.is_empty() { "the input".into() } else { printable(name) },
                plural(contents.len() as u64, "bytes")
            );
            match str::from_utf8(contents)
                .ok()
                .filter(|it| it.starts_with('{') && it.len() > MOST_BYTES)
            {
                Some(json) => {
                    _ = writeln!(text, "   {MARGIN}|{MARGIN:#} {:.1000}", printable(json))
                }
                None => text += &hex_rows(start as u64, shown, marked.unwrap_or(u64::MAX)),
            }
        }
        if let Some(finding) = finding {
            let _ = write!(
                text,
                "  It must be refused: {}\n{}",
                printable(&finding.to_string()),
                reason(&finding.rule)
            );
        }
        text
    }

    pub fn junit(&self) -> Result<String> {
        let mut suites: BTreeMap<&str, Vec<TestCase>> = BTreeMap::new();
        for (trial, verdict) in &self.results {
            let (mut status, message) = match verdict {
                Verdict::Passed => (TestCaseStatus::success(), ""),
                Verdict::Skipped => (TestCaseStatus::skipped(), "the port does not support this"),
                Verdict::KnownFailure => (TestCaseStatus::skipped(), "a known failure"),
                Verdict::Failed(what) => (
                    TestCaseStatus::non_success(NonSuccessKind::Failure),
                    what.lines().next().unwrap_or_default(),
                ),
            };
            status.set_message(&*printable(message));
            if let Verdict::Failed(what) = verdict {
                status.set_description(
                    anstream::adapter::strip_str(&self.explanation(trial, what)).to_string(),
                );
            }
            let mut case = TestCase::new(&*printable(&trial.id()), status);
            case.set_classname(&*printable(&trial.vector.subject));
            suites.entry(&trial.vector.subject).or_default().push(case);
        }
        if let Some((seed, passed @ 1..)) = self.fuzzing {
            suites.insert(
                "fuzz",
                vec![TestCase::new(
                    format!("{passed} random inputs from seed {seed}"),
                    TestCaseStatus::success(),
                )],
            );
        }
        let mut report = Report::new(self.spec.format.as_str());
        for (name, cases) in suites {
            let mut suite = TestSuite::new(name);
            suite.add_test_cases(cases);
            report.add_test_suite(suite);
        }
        Ok(report.to_string()?)
    }

    /// Prints the counts by subject and in all.
    pub fn conclude(&self) -> Result<Exit> {
        let (mut by_subject, mut total) = (BTreeMap::<&str, [usize; 4]>::new(), [0; 4]);
        for (trial, verdict) in &self.results {
            let column = match verdict {
                Verdict::Passed => 0,
                Verdict::Failed(_) => 1,
                Verdict::Skipped => 2,
                Verdict::KnownFailure => 3,
            };
            by_subject.entry(&trial.vector.subject).or_default()[column] += 1;
            total[column] += 1;
        }
        if !by_subject.is_empty() {
            say(&format!("{STRONG}{:<20} passed  failed skipped   known{STRONG:#}", "subject"));
        }
        for (subject, counts) in by_subject {
            say(&format!(
                "{:<19}{}",
                printable(subject),
                counts.map(|count| format!("{count:>8}")).concat()
            ));
        }
        if let Some((seed, passed)) = self.fuzzing {
            say(&format!("{} passed, with --seed {seed}", plural(passed as u64, "random inputs")));
            total[0] += passed;
        }
        let [passed, failed, skipped, known] = total;
        let (style, exit) = if failed == 0 { (GOOD, Exit::Sound) } else { (ERROR, Exit::Damaged) };
        let known_note = if known > 0 {
            format!(", {}", plural(known as u64, "known failures"))
        } else {
            String::new()
        };
        say(&format!(
            "{style}{passed} passed, {failed} failed, {skipped} skipped{known_note}{style:#}"
        ));
        if passed + failed + known == 0 {
            bail!("nothing was tested: the port's subjects and the filters leave no vector");
        }
        Ok(exit)
    }
}
