//! The trials that a port is known to fail.

use std::collections::BTreeMap;

use super::Trial;

/// A list of expected failures. It is strict both ways: a listed trial must fail.
#[derive(Debug, Default)]
pub struct KnownFailures {
    /// The line of each entry, by its vector and direction.
    lines: BTreeMap<String, usize>,
}

impl Trial {
    /// The trial as a list of known failures names it.
    pub fn id(&self) -> String {
        format!("{} {}", self.vector.name, self.direction)
    }
}

impl KnownFailures {
    /// Reads lines of a vector's name and a direction. `#` starts a comment.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut lines = BTreeMap::new();
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            match line.split('#').next().unwrap_or_default().split_whitespace().collect::<Vec<_>>()
                [..]
            {
                [] => {}
                [name, direction @ ("decode" | "encode")] => {
                    lines.insert(format!("{name} {direction}"), number);
                }
                _ => {
                    return Err(format!(
                        "line {number}: expected a vector's name, and `decode` or `encode`"
                    ));
                }
            }
        }
        Ok(Self { lines })
    }

    /// Whether `trial` is listed.
    pub fn contains(&self, trial: &Trial) -> bool {
        self.lines.contains_key(&trial.id())
    }

    /// The entries that are none of `trials`, with their lines.
    pub fn strangers(&self, trials: &[Trial]) -> Vec<(usize, String)> {
        let mut lines = self.lines.clone();
        for trial in trials {
            lines.remove(&trial.id());
        }
        lines.into_iter().map(|(id, line)| (line, id)).collect()
    }
}
