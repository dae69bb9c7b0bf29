//! Feeds a port fresh inputs, and shrinks the first on which it is wrong.

use std::collections::HashSet;

use super::{Outcome, Port, Trial};
use crate::random::{Dice, entropy};
use crate::{Subject, Vector};

/// The bytes of choices behind one input.
const ENTROPY: usize = 400;
/// The most inputs that shrinking asks the port about.
const MOST_SHRINKS: usize = 2000;

struct Explorer<'e, 's> {
    subject: Subject<'s>,
    port: &'e mut Port,
    is_wanted: &'e dyn Fn(&Vector) -> bool,
    name: String,
}

/// Tries `count` inputs that follow from `seed`, taking `subjects` in turn and leaving out
/// those that are not `is_wanted`.
///
/// It gives how many it ran, and the first failure, shrunk, with what the port did.
pub fn explore(
    subjects: &[Subject<'_>],
    port: &mut Port,
    (seed, count): (u64, usize),
    is_wanted: &dyn Fn(&Vector) -> bool,
) -> (usize, Option<(Trial, String)>) {
    let (mut seeds, mut ran) = (fastrand::Rng::with_seed(seed), 0);
    // A subject with more in it gets more of the inputs.
    let share = |subject: Subject<'_>| 1 + crate::derive::checks_in_focus(subject);
    let turns: Vec<_> =
        subjects.iter().flat_map(|&subject| std::iter::repeat_n(subject, share(subject))).collect();
    // The solver gives up now and then, and a filter may leave little.
    for (attempt, &subject) in (0..count.saturating_mul(50)).zip(turns.iter().cycle()) {
        if ran == count {
            break;
        }
        let name = format!("{}/fuzz/seed-{seed}-input-{attempt}", subject.name());
        let (mut explorer, choices) =
            (Explorer { subject, port, is_wanted, name }, entropy(seeds.u64(..), ENTROPY));
        let Some(vector) = explorer.vector(&choices) else { continue };
        ran += 1;
        if let Some(failure) = explorer.failure(vector) {
            return (ran, Some(explorer.shrink(choices, failure)));
        }
    }
    (ran, None)
}

impl Explorer<'_, '_> {
    fn vector(&self, choices: &[u8]) -> Option<Vector> {
        let (params, data) = Dice::new(choices).input(self.subject)?;
        let vector = Vector::judged(
            self.subject,
            self.name.clone(),
            "A random input.".to_owned(),
            &params,
            data,
        );
        (self.is_wanted)(&vector).then_some(vector)
    }

    fn failure(&mut self, vector: Vector) -> Option<(Trial, String)> {
        Trial::of(vector).into_iter().find_map(|trial| match trial.run(self.subject, self.port) {
            Outcome::Failed(what) => Some((trial, what)),
            _ => None,
        })
    }

    /// Drops and lowers choices for as long as the input stays wrong and gets no larger.
    fn shrink(&mut self, mut choices: Vec<u8>, mut failure: (Trial, String)) -> (Trial, String) {
        let mut asked = HashSet::new();
        loop {
            let size = failure.0.vector.data.size();
            for width in [128, 32, 8, 4, 3, 2, 1] {
                for start in (0..choices.len()).step_by(if width > 4 { width } else { 1 }).rev() {
                    for fill in [None, Some(0), Some(1)] {
                        let span = start.min(choices.len())..choices.len().min(start + width);
                        let mut simpler = choices.clone();
                        simpler.splice(span.clone(), fill.into_iter().cycle().take(span.len()));
                        let Some(vector) = self
                            .vector(&simpler)
                            .filter(|_| (simpler.len(), &simpler) < (choices.len(), &choices))
                        else {
                            continue;
                        };
                        if vector.data == failure.0.vector.data
                            && vector.params == failure.0.vector.params
                        {
                            choices = simpler;
                        } else if vector.data.size() <= failure.0.vector.data.size()
                            && asked.len() < MOST_SHRINKS
                            && asked.insert(vector.data.clone())
                            && let Some(smaller) = self.failure(vector)
                        {
                            (choices, failure) = (simpler, smaller);
                        }
                    }
                }
            }
            if failure.0.vector.data.size() == size {
                return failure;
            }
        }
    }
}
