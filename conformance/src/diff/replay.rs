//! Reads the vectors and random values of each spec under the other.

use std::collections::BTreeMap;

use segspec_language::interpret::Value;
use segspec_language::model::Medium;
use segspec_runtime::{Data, Finding, Path, Step};

use super::alignment::Alignment;
use crate::random::{Dice, entropy};
use crate::{DeriveError, Subject};

/// The bytes of choices behind one random input.
const ENTROPY: usize = 400;

/// Which spec a file is valid under.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    /// It has been stored under the old one, and meets the new.
    OldToNew,
    /// It is written under the new one, and meets an old reader.
    NewToOld,
}

/// What the other spec makes of a file.
#[derive(Clone, Debug)]
pub enum Break {
    /// It refuses it.
    Refused(Finding),
    /// It accepts it, but reads something else.
    Misread {
        /// Where in the value.
        path: Path,
        /// What was meant.
        meant: String,
        /// What it reads.
        read: String,
    },
}

/// A valid file that the other spec does not read as it was meant.
#[derive(Clone, Debug)]
pub struct Witness {
    /// Which spec it is valid under.
    pub direction: Direction,
    /// The type that it is read as, by its name in that spec.
    pub type_name: String,
    /// What that type is told from outside.
    pub params: serde_json::Map<String, serde_json::Value>,
    /// Its bytes or files.
    pub data: Data,
    /// What goes wrong.
    pub outcome: Break,
}

impl Break {
    /// What it has in common with others of its kind: the rule, or the fields on the way.
    fn kind(&self) -> String {
        match self {
            Self::Refused(finding) => finding.rule.id.to_string(),
            Self::Misread { path, .. } => path
                .0
                .iter()
                .rfind(|it| matches!(it, Step::Field(_)))
                .into_iter()
                .cloned()
                .collect::<Path>()
                .to_string(),
        }
    }
}

/// The smallest witness of each kind in each direction, and the number of inputs.
pub fn witnesses(
    alignment: &Alignment<'_>,
    seed: u64,
    count: usize,
) -> Result<(Vec<Witness>, usize), DeriveError> {
    let (mut smallest, mut inputs): (BTreeMap<_, Witness>, _) = (BTreeMap::new(), 0);
    // Only whole files and folders are stored. A type inside one may change with no harm done.
    let (old_tops, new_tops) = (alignment.old.outermost_types(), alignment.new.outermost_types());
    for (&from, &(to, _)) in &alignment.types {
        let pair =
            [Subject { spec: alignment.old, ty: from }, Subject { spec: alignment.new, ty: to }];
        let [old, new] = pair.map(|it| it.def());
        let is_stored =
            old.medium == Medium::Files || old_tops.contains(&from) || new_tops.contains(&to);
        if !is_stored || old.medium != new.medium || !old.stands_alone() || !new.stands_alone() {
            continue;
        }
        for source in pair {
            let vectors = source.vectors_in_full()?.into_iter();
            let vectors =
                vectors.filter_map(|it| Some((source.params_from_json(&it.params).ok()?, it.data)));
            let mut seeds = fastrand::Rng::with_seed(seed);
            let random = (0..count)
                .filter_map(|_| Dice::new(&entropy(seeds.u64(..), ENTROPY)).input(source));
            for (params, data) in vectors.chain(random) {
                let Some(found) = replay(alignment, pair, &params, &data) else { continue };
                inputs += 1;
                for witness in found {
                    let kept = smallest
                        .entry((witness.direction, witness.outcome.kind()))
                        .or_insert_with(|| witness.clone());
                    if witness.data.size() < kept.data.size() {
                        *kept = witness;
                    }
                }
            }
        }
    }
    let mut witnesses: Vec<Witness> = smallest.into_values().collect();
    witnesses.sort_by_key(|it| (it.direction, it.data.size()));
    Ok((witnesses, inputs))
}

/// What `data` shows, unless one of the two types needs parameters that the other lacks.
fn replay(
    alignment: &Alignment<'_>,
    [old, new]: [Subject<'_>; 2],
    params: &[Value],
    data: &Data,
) -> Option<Vec<Witness>> {
    let (a, b) = (&old.def().params, &new.def().params);
    let is_plain = |index: usize| {
        params.get(index).is_none_or(|it| *it == Value::Absent)
            && [a, b].iter().all(|it| it.get(index).is_none_or(|it| it.ty.is_optional()))
    };
    let is_shared = |index: usize| {
        a.get(index).zip(b.get(index)).is_some_and(|(a, b)| {
            std::mem::discriminant(&a.ty) == std::mem::discriminant(&b.ty) && a.ty.is_key()
        })
    };
    if !(0..a.len().max(b.len())).all(|index| is_plain(index) || is_shared(index)) {
        return None;
    }
    let (before, after) = (old.read(params, data), new.read(params, data));
    let witness = |direction, outcome| {
        let subject = if direction == Direction::OldToNew { old } else { new };
        Witness {
            direction,
            type_name: subject.def().name.clone(),
            params: subject.params_json(params),
            data: data.clone(),
            outcome,
        }
    };
    Some(match (before.report.findings.first(), after.report.findings.first()) {
        (None, Some(finding)) => {
            vec![witness(Direction::OldToNew, Break::Refused(finding.clone()))]
        }
        (Some(finding), None) => {
            vec![witness(Direction::NewToOld, Break::Refused(finding.clone()))]
        }
        (Some(_), Some(_)) => Vec::new(),
        (None, None) => match alignment
            .difference((&old.def().ty, &before.value), (&new.def().ty, &after.value))
        {
            Some((path, a, b)) => {
                let misread = |meant, read| Break::Misread { path: path.clone(), meant, read };
                vec![
                    witness(Direction::OldToNew, misread(a.clone(), b.clone())),
                    witness(Direction::NewToOld, misread(b, a)),
                ]
            }
            None => Vec::new(),
        },
    })
}
