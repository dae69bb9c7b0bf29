//! The pairs of a frequency and a norm that bound the scores of some documents.

use crate::input::{Input, Outcome, read};
use crate::raw::rules::IMPACTS_MATCH;

/// The pairs that no other beats, in rising order of both. Norms compare as unsigned.
#[derive(Clone, Default)]
pub struct Frontier(Vec<(u32, u64)>);

impl Frontier {
    #[inline]
    fn add(&mut self, frequency: u32, norm: u64) {
        if self.0.iter().find(|it| it.0 >= frequency).is_none_or(|it| it.1 > norm) {
            self.insert(frequency, norm);
        }
    }

    /// Makes it that of one block.
    pub fn set(&mut self, frequencies: &[u32], norms: &[i64]) {
        /// Most frequencies are below this. Their least norms rule out most pairs at once.
        const USUAL: usize = 16;
        let mut least = [u64::MAX; USUAL];
        self.clear();
        for (&frequency, &norm) in frequencies.iter().zip(norms) {
            let norm = norm as u64;
            match least.get_mut(frequency as usize).filter(|_| norm < u64::MAX) {
                Some(least) if norm < *least => *least = norm,
                Some(_) => {}
                None => self.add(frequency, norm),
            }
        }
        let met = (0..USUAL).rev().filter(|&it| least[it] < u64::MAX);
        met.for_each(|it| self.add(it as u32, least[it]));
    }

    fn insert(&mut self, frequency: u32, norm: u64) {
        self.0.retain(|it| it.0 > frequency || it.1 < norm);
        self.0.insert(self.0.partition_point(|it| it.0 < frequency), (frequency, norm));
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|&(frequency, norm)| self.add(frequency, norm));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Demands that `stored` has just these pairs. Gives their number and their size.
    pub fn expect(&self, stored: Input<'_>) -> Outcome<[u32; 2]> {
        let (mut input, mut pair, mut pairs) =
            (stored, (0_u32, 0_u64), Vec::with_capacity(self.0.len()));
        while !input.bytes().is_empty() && pairs.len() <= self.0.len() {
            let impact = read!(input, Impact)?;
            pair.0 = pair.0.saturating_add(impact.token.frequency_gap + 1);
            pair.1 = pair.1.wrapping_add_signed(impact.norm_gap.unwrap_or(0)).wrapping_add(1);
            pairs.push(pair);
        }
        stored.expect(&IMPACTS_MATCH, "the list of unbeaten (frequency, norm)", &pairs, &self.0)?;
        Ok([pairs.len() as u32, stored.bytes().len() as u32])
    }
}
