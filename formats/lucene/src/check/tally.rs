//! What walks add up.

use std::ops::AddAssign;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use segspec_runtime::Error;

use crate::input::{Outcome, about};
use crate::raw::FieldInfo;
use crate::reader::Reader;

/// What some segments hold, in deleted documents too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// The terms of each field of each segment.
    pub terms: u64,
    /// The pairs of a term and a document.
    pub postings: u64,
    /// The sum of their frequencies.
    pub tokens: u64,
    /// The points.
    pub points: u64,
    /// The vectors.
    pub vectors: u64,
}

impl AddAssign for Counts {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.terms += other.terms;
        self.postings += other.postings;
        self.tokens = self.tokens.saturating_add(other.tokens);
        self.points += other.points;
        self.vectors += other.vectors;
    }
}

#[derive(Default)]
pub struct Tally {
    pub counts: Counts,
    pub errors: Vec<Error>,
}

impl Tally {
    /// Runs `check` for each field, on all cores. A fault in one keeps no other from being checked.
    pub fn each_field<'a, T: Sync, R: Send>(
        reader: &Reader<'_>,
        fields: &[(&'a FieldInfo, T)],
        check: impl Fn(&'a FieldInfo, &T) -> Outcome<R> + Sync,
    ) -> (Vec<R>, Vec<Error>) {
        fields.par_iter().with_max_len(1).partition_map(|(field, entry)| {
            reader.turn_to(Some(field));
            let outcome = check(field, entry);
            reader.turn_to(None);
            match outcome {
                Ok(value) => rayon::iter::Either::Left(value),
                Err(finding) => rayon::iter::Either::Right(Error::from(about(
                    format!("field {:?}", field.name),
                    finding,
                ))),
            }
        })
    }

    pub fn of_fields<'a, T: Sync>(
        reader: &Reader<'_>,
        fields: &[(&'a FieldInfo, T)],
        check: impl Fn(&'a FieldInfo, &T) -> Outcome<Counts> + Sync,
    ) -> Self {
        let ((each, errors), mut counts) =
            (Self::each_field(reader, fields, check), Counts::default());
        each.into_iter().for_each(|it| counts += it);
        Self { counts, errors }
    }
}

/// How many bytes have been dealt with.
pub struct Progress<'s> {
    done: AtomicU64,
    total: u64,
    show: &'s (dyn Fn(u64, u64) + Sync),
}

impl<'s> Progress<'s> {
    pub fn new(total: u64, show: &'s (dyn Fn(u64, u64) + Sync)) -> Self {
        Self { done: AtomicU64::new(0), total, show }
    }

    pub fn advance(&self, bytes: u64) {
        (self.show)((self.done.fetch_add(bytes, Relaxed) + bytes).min(self.total), self.total);
    }
}
