//! Holds a skip index to the values that it covers.

use crate::input::{Input, Outcome, read};
use crate::raw::{self, rules::SKIP_INDEX_MATCHES};

/// The intervals that one range on the next level covers.
const FAN_OUT: usize = 8;

/// What some consecutive documents have.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Bounds {
    first_document: u32,
    last_document: u32,
    least: i64,
    greatest: i64,
    documents: u32,
}

impl Bounds {
    fn and(self, later: Self) -> Self {
        Self {
            last_document: later.last_document,
            least: self.least.min(later.least),
            greatest: self.greatest.max(later.greatest),
            documents: self.documents + later.documents,
            ..self
        }
    }
}

impl From<raw::SkipRangeView> for Bounds {
    fn from(
        raw::SkipRangeView { last_document, first_document, greatest, least, documents }: raw::SkipRangeView,
    ) -> Self {
        Self { first_document, last_document, least, greatest, documents }
    }
}

/// A skip index, as far as documents have been added.
pub struct SkipCheck<'a> {
    summary: raw::SkipSummary,
    start: Input<'a>,
    /// The ranges of each interval from its own up, and where it lies.
    intervals: Vec<(Vec<Bounds>, Input<'a>)>,
    found: Vec<Bounds>,
    most_values: u64,
}

impl<'a> SkipCheck<'a> {
    pub fn new(file: &Input<'a>, summary: &raw::SkipSummary) -> Outcome<Self> {
        let start = file.extent(&summary.intervals)?;
        let (mut input, mut intervals) = (start, Vec::new());
        while !input.bytes().is_empty() {
            let (at, mut ranges) =
                (input, Vec::from_iter(read!(input, SkipInterval)?.iter().map(Bounds::from)));
            ranges.reverse();
            intervals.push((ranges, at));
        }
        Ok(Self { summary: summary.clone(), start, intervals, found: Vec::new(), most_values: 0 })
    }

    #[inline]
    pub fn add(&mut self, document: u32, least: i64, greatest: i64, values: u64) {
        let own = Bounds {
            first_document: document,
            last_document: document,
            least,
            greatest,
            documents: 1,
        };
        let size = self
            .intervals
            .get(self.found.len().wrapping_sub(1))
            .map_or(u32::MAX, |it| it.0[0].documents);
        match self.found.last_mut().filter(|it| it.documents != size) {
            Some(current) => *current = current.and(own),
            None => self.found.push(own),
        }
        self.most_values = self.most_values.max(values);
    }

    pub fn finish(&self) -> Outcome<()> {
        let merged = |found: &[Bounds]| found.iter().copied().reduce(Bounds::and);
        for (number, (ranges, at)) in self.intervals.iter().enumerate() {
            for (range, level) in ranges.iter().zip(0..) {
                let span = FAN_OUT.pow(level);
                let found = self
                    .found
                    .get(number..number + span)
                    .filter(|_| number % span == 0)
                    .and_then(merged);
                at.expect(&SKIP_INDEX_MATCHES, "a range of this interval", Some(*range), found)?;
            }
        }
        let (summary, all) = (&self.summary, merged(&self.found));
        self.start.expect(
            &SKIP_INDEX_MATCHES,
            "the number of (intervals, documents, values in one), the last document and the range",
            (
                self.intervals.len(),
                summary.documents,
                summary.most_values.map_or(self.most_values, u64::from),
                summary.last_document,
                summary.least..=summary.greatest,
            ),
            match all {
                Some(it) => (
                    self.found.len(),
                    it.documents,
                    self.most_values,
                    it.last_document as i32,
                    it.least..=it.greatest,
                ),
                None => (0, 0, 0, -1, std::ops::RangeInclusive::new(i64::MAX, i64::MIN)),
            },
        )
    }
}
