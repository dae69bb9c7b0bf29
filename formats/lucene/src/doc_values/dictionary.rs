//! The terms that ordinals stand for.

use crate::input::{Input, Outcome, read};
use crate::numbers::Sequence;
use crate::raw::{self, rules};
use crate::terms::Shown;

/// The terms in a block.
const BLOCK: u64 = 64;

pub struct Dictionary<'a> {
    pub entry: raw::DictionaryEntry,
    file: Input<'a>,
    blocks: Input<'a>,
    starts: Sequence<'a>,
}

impl<'a> Dictionary<'a> {
    pub fn open(file: &Input<'a>, entry: &raw::DictionaryEntry) -> Outcome<Self> {
        let (blocks, starts) =
            (file.extent(&entry.blocks)?, file.extent(&entry.block_starts_data)?);
        if entry.count.div_ceil(BLOCK) > entry.blocks.length {
            return Err(blocks.broken(
                &rules::DICTIONARY_SOUND,
                format!("this is too little for {} terms", entry.count),
            ));
        }
        let starts = Sequence::new(
            starts,
            &entry.block_starts,
            entry.shift.into(),
            entry.count.div_ceil(BLOCK),
        )?;
        Ok(Self { entry: entry.clone(), file: *file, blocks, starts })
    }

    /// Takes the block with this `number`, and visits each term with its ordinal. Gives the size of
    /// all but the first.
    fn block(
        &self,
        number: u64,
        input: &mut Input<'_>,
        buffer: &mut Vec<u8>,
        mut visit: impl FnMut(u64, &[u8]) -> Outcome<()>,
    ) -> Outcome<u64> {
        let (first, others) =
            (read!(input, Blob)?, number * BLOCK + 1..self.entry.count.min((number + 1) * BLOCK));
        visit(number * BLOCK, first)?;
        if others.is_empty() {
            return Ok(0);
        }
        let (size, stream) = (read!(input, Count)?, *input);
        input.lz4(size, first, buffer)?;
        let (mut term, mut input) = (first.to_vec(), stream.derived(buffer));
        for ordinal in others {
            let (at, next) = (input, read!(input, NextTerm)?);
            let prefix = next.more_prefix.unwrap_or(0).saturating_add(next.lengths.prefix.into());
            if prefix > term.len() as u64 {
                return Err(at.broken(
                    &rules::DICTIONARY_SOUND,
                    "a term shares more than the one before has",
                ));
            }
            term.truncate(prefix as usize);
            term.extend_from_slice(next.suffix.or(next.long_suffix).unwrap_or_default());
            visit(ordinal, &term)?;
        }
        input.finish().map(|()| size)
    }

    pub fn get(&self, ordinal: u64) -> Outcome<Vec<u8>> {
        if ordinal >= self.entry.count {
            return Err(self
                .blocks
                .broken(&rules::VALUES_IN_RANGE, format!("there is no term {ordinal}")));
        }
        let (number, mut found) = (ordinal / BLOCK, Vec::new());
        let mut input =
            self.blocks.at(self.blocks.offset().saturating_add(self.starts.get(number)))?;
        self.block(number, &mut input, &mut Vec::new(), |it, term| {
            (it == ordinal).then(|| term.clone_into(&mut found));
            Ok(())
        })?;
        Ok(found)
    }

    pub fn check(&self) -> Outcome<()> {
        let (entry, rule) = (&self.entry, &rules::DICTIONARY_SOUND);
        let (key_count, keys_at) =
            (entry.count.div_ceil(1 << entry.key_shift), self.file.extent(&entry.keys)?);
        let key_starts = self.file.extent(&entry.key_starts_data)?;
        let key_starts =
            Sequence::new(key_starts, &entry.key_starts, entry.shift.into(), key_count + 1)?;
        let keys = read!({ keys_at }, Run(entry.keys.length))?;
        let (mut input, mut buffer, mut previous) = (self.blocks, Vec::new(), Vec::new());
        let (mut longest_term, mut longest_block, mut key_end) = (0, 0, 0);
        for number in 0..entry.count.div_ceil(BLOCK) {
            let at = input;
            at.expect(
                rule,
                "the start of this block",
                self.starts.get(number),
                at.offset() - self.blocks.offset(),
            )?;
            let size = self.block(number, &mut input, &mut buffer, |ordinal, term| {
                if ordinal > 0 && term <= &previous[..] {
                    return Err(
                        at.broken(rule, format!("{} follows {}", Shown(term), Shown(&previous)))
                    );
                }
                if ordinal.trailing_zeros() >= entry.key_shift {
                    let shared = previous.iter().zip(term).take_while(|(a, b)| a == b).count();
                    let key = &term[..if ordinal == 0 { 0 } else { shared + 1 }];
                    let stated = (
                        key_starts.get(ordinal >> entry.key_shift),
                        keys.get(key_end..key_end + key.len()),
                    );
                    keys_at.expect(
                        rule,
                        "the start and the bytes of a key",
                        stated,
                        (key_end as u64, Some(key)),
                    )?;
                    key_end += key.len();
                }
                longest_term = longest_term.max(term.len() as u64);
                term.clone_into(&mut previous);
                Ok(())
            })?;
            longest_block = longest_block.max(size);
        }
        input.finish()?;
        let stated = (
            entry.longest_term.into(),
            entry.longest_block.into(),
            key_starts.get(key_count),
            keys.len(),
        );
        let found = (longest_term, longest_block, key_end as u64, key_end);
        self.blocks.expect(
            rule,
            "the size of (the longest term, the longest block, the keys, their bytes)",
            stated,
            found,
        )
    }
}
