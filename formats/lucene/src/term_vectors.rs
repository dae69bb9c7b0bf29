//! Term vectors: the terms of each document, with their positions, offsets and payloads.

use std::iter::repeat_n;

use segspec_runtime::read::from_zigzag;
use segspec_runtime::{Error, packing::Packed};

use crate::check::Progress;
use crate::chunks::{Boundaries, Expected};
use crate::input::{Input, Outcome, about, parse, read};
use crate::postings::{LAST_POSITION, Occurrence};
use crate::raw::{self, FieldInfo, TermVectorFlags, rules};
use crate::reader::{Reader, Stem};

/// A term of one field of one document.
#[derive(Debug)]
pub struct VectorTerm<'a> {
    /// The document's id.
    pub document: u32,
    /// The field.
    pub field: &'a FieldInfo,
    /// What is kept of each occurrence.
    pub flags: TermVectorFlags,
    /// The term.
    pub term: &'a [u8],
    /// How often it occurs.
    pub frequency: u32,
    /// Where, if anything is kept of that.
    pub occurrences: &'a [Occurrence<'a>],
}

/// A field of a document, as the start of a chunk has it.
struct Field<'a> {
    info: &'a FieldInfo,
    slot: usize,
    flags: TermVectorFlags,
    terms: u64,
}

/// The numbers of a chunk, each taken off as it is used.
#[derive(Default)]
struct Columns<'c> {
    prefixes: &'c [i32],
    suffixes: &'c [i32],
    repeats: &'c [i32],
    positions: &'c [i32],
    starts: &'c [i32],
    lengths: &'c [i32],
    payload_sizes: &'c [i32],
}

fn unsound(at: &Input<'_>, message: impl Into<String>) -> Box<segspec_runtime::Finding> {
    at.broken(&rules::TERM_VECTOR_SOUND, message)
}

/// Takes a column of `count` numbers, of which none may be below `least`.
fn column(input: &mut Input<'_>, count: u64, least: i32) -> Outcome<Vec<i32>> {
    let mut column = Vec::new();
    while let count @ 1.. = (count - column.len() as u64).min(64) {
        let (start, block) = (*input, read!(input, ColumnBlock(count))?);
        let base = block.least.map_or(0, |it| from_zigzag(it.wrapping_add(1)));
        for index in 0..count {
            let above = block.numbers.and_then(|it| it.get(index)).unwrap_or(0);
            let number = base.checked_add_unsigned(above).and_then(|it| i32::try_from(it).ok());
            let number = number.filter(|&it| it >= least);
            column.push(
                number.ok_or_else(|| unsound(&start, "a number of this block is out of range"))?,
            );
        }
    }
    Ok(column)
}

fn total(numbers: &[i32]) -> u64 {
    numbers.iter().map(|&it| it as u64).sum()
}

fn take<'c, T>(items: &mut &'c [T], count: u64) -> &'c [T] {
    items.split_off(..count as usize).unwrap_or_default()
}

fn fields<'a>(
    reader: &Reader<'a>,
    input: &mut Input<'_>,
    count: u64,
) -> Outcome<(Vec<Field<'a>>, u64)> {
    let (start, numbers) = (*input, read!(input, TermChunkNumbers)?);
    let numbers = numbers.few.or(numbers.many).into_iter().flat_map(|it| it.iter());
    let infos = numbers.map(|number| {
        let message = || format!("field number {number} has no term vectors");
        let info = reader.numbered(number, |it| it.flags.has_term_vectors);
        info.ok_or_else(|| start.broken(&rules::FIELDS_AGREE, message()))
    });
    let infos = infos.collect::<Outcome<Vec<_>>>()?;
    let distinct = infos.len() as u64;
    let slot_width = match u64::from(((distinct - 1) | 1).ilog2() + 1) {
        bits @ ..=8 => bits.next_power_of_two(),
        bits => bits.next_multiple_of(4),
    };
    let (start, listed) = (*input, read!(input, TermChunkFields(count, distinct, slot_width))?);
    let at =
        |direct: &Option<raw::DirectView<'_>>, index| Packed::get(&direct.as_ref()?.numbers, index);
    let slots = || listed.slots.numbers.iter().zip(0..);
    let flags =
        slots().map(|(slot, index)| at(&listed.flags_by_slot, slot).or(at(&listed.flags, index)));
    let flags: Vec<u8> = flags.map(|it| it.unwrap_or_default() as u8).collect();
    let mut flags = start.derived(&flags);
    let fields = slots().zip(listed.term_counts.numbers.iter()).map(|((slot, _), terms)| {
        let info = infos.get(slot as usize).filter(|_| terms <= i32::MAX as u64);
        let info = info.ok_or_else(|| unsound(&start, "a field has no slot, or too many terms"))?;
        Ok(Field { info, slot: slot as usize, flags: parse!(flags, TermVectorFlags)?, terms })
    });
    Ok((fields.collect::<Outcome<_>>()?, distinct))
}

/// Takes a chunk off `input`. Gives the number of its documents.
fn chunk(
    reader: &Reader<'_>,
    input: &mut Input<'_>,
    expected: Expected,
    contents: &mut Vec<u8>,
    visit: &mut impl FnMut(&VectorTerm<'_>),
) -> Outcome<u64> {
    let (start, head) = (*input, read!(input, TermChunkHead)?);
    expected.admit(&start, head.first_document, head.size.documents.into())?;
    let field_counts = match head.only {
        Some(only) => vec![only.min(i32::MAX as u64) as i32],
        None => column(input, head.size.documents.into(), 0)?,
    };
    if total(&field_counts) == 0 {
        return Ok(field_counts.len() as u64);
    }
    let (fields, distinct) = fields(reader, input, total(&field_counts))?;
    let terms = fields.iter().map(|it| it.terms).sum();
    let (prefixes, suffixes) = (column(input, terms, 0)?, column(input, terms, 0)?);
    let repeats = column(input, terms, 0)?;
    let tokens = |has: fn(&TermVectorFlags) -> bool| {
        let kept = fields.iter().flat_map(|it| repeat_n(has(&it.flags), it.terms as usize));
        kept.zip(&repeats).filter(|it| it.0).map(|it| *it.1 as u64 + 1).sum::<u64>()
    };
    let (positions, with_offsets) =
        (column(input, tokens(|it| it.has_positions), 0)?, tokens(|it| it.has_offsets));
    let slopes = (with_offsets > 0).then(|| read!(input, OffsetSlopes(distinct))).transpose()?;
    let (starts, lengths) =
        (column(input, with_offsets, i32::MIN)?, column(input, with_offsets, i32::MIN)?);
    let payload_sizes = column(input, tokens(|it| it.has_payloads), 0)?;
    input.lz4(total(&suffixes) + total(&payload_sizes), &[], contents)?;

    let mut columns = Columns {
        prefixes: &prefixes,
        suffixes: &suffixes,
        repeats: &repeats,
        positions: &positions,
        starts: &starts,
        lengths: &lengths,
        payload_sizes: &payload_sizes,
    };
    let (mut fields, mut contents) = (&fields[..], &contents[..]);
    for (document, &count) in (expected.first as u32..).zip(&field_counts) {
        let own = take(&mut fields, count as u64);
        let broken = |message| about(format!("document {document}"), unsound(&start, message));
        // Lucene compares names as Java does.
        if !own.is_sorted_by(|a, b| a.info.name.encode_utf16().lt(b.info.name.encode_utf16())) {
            return Err(broken("its fields are out of order"));
        }
        let terms = own.iter().map(|it| it.terms as usize).sum();
        let mut term_bytes = take(&mut contents, total(&columns.suffixes[..terms]));
        for field in own {
            let slope =
                slopes.as_ref().and_then(|it| it.get(field.slot as u64)).unwrap_or_default();
            let bytes = (&mut term_bytes, &mut contents);
            columns.visit_field(document, field, slope, bytes, visit).map_err(broken)?;
        }
    }
    Ok(field_counts.len() as u64)
}

impl Columns<'_> {
    fn visit_field<'b>(
        &mut self,
        document: u32,
        &Field { info: field, flags, terms, .. }: &Field<'_>,
        slope: f32,
        (term_bytes, payloads): (&mut &'b [u8], &mut &'b [u8]),
        visit: &mut impl FnMut(&VectorTerm<'_>),
    ) -> Result<(), &'static str> {
        let next = |column: &mut &[i32]| column.split_off_first().map_or(0, |&it| i64::from(it));
        let next_if = |has: bool, column: &mut &[i32]| if has { next(column) } else { 0 };
        let (mut term, mut occurrences) = (Vec::new(), Vec::new());
        for number in 0..terms {
            let prefix = next(&mut self.prefixes) as usize;
            let suffix = take(term_bytes, next(&mut self.suffixes) as u64);
            if term.get(prefix..).is_none_or(|old| number > 0 && suffix <= old) {
                return Err("its terms are out of order");
            }
            term.truncate(prefix);
            term.extend_from_slice(suffix);
            let frequency = next(&mut self.repeats) as u32 + 1;
            let (mut position, mut start) = (0, 0);
            occurrences.clear();
            for _ in (0..frequency).take_while(|_| flags != TermVectorFlags::default()) {
                let gap = next_if(flags.has_positions, &mut self.positions);
                let guess = i64::from((slope * gap as f32) as i32);
                let step = if flags.has_offsets { next(&mut self.starts) + guess } else { 0 };
                let length = next_if(flags.has_offsets, &mut self.lengths) + term.len() as i64;
                (position, start) = (position + gap, start + step);
                if position > LAST_POSITION as i64
                    || step < 0
                    || length < 0
                    || start + length > i32::MAX.into()
                {
                    return Err("a position or an offset is out of range");
                }
                occurrences.push(Occurrence {
                    position: position as u32,
                    offsets: flags.has_offsets.then_some((start as u32, (start + length) as u32)),
                    payload: take(
                        payloads,
                        next_if(flags.has_payloads, &mut self.payload_sizes) as u64,
                    ),
                });
            }
            visit(&VectorTerm {
                document,
                field,
                flags,
                term: &term,
                frequency,
                occurrences: &occurrences,
            });
        }
        Ok(())
    }
}

fn open<'a>(reader: &Reader<'a>) -> Result<(Boundaries<'a>, Input<'a>), Error> {
    let stem = Stem::default();
    let (_, meta) = reader.metadata::<raw::TermVectorsMeta>(&stem, "tvm")?;
    let index = reader.data(&stem, "tvx", ("Lucene90TermVectorsIndexIdx", 0))?;
    let data = reader.data(&stem, "tvd", ("Lucene90TermVectorsData", 0))?;
    Ok((Boundaries::new(&meta.chunks, index, reader.documents.into())?, data))
}

impl Reader<'_> {
    /// Visits every term of every term vector, in order of document, field name and term.
    pub fn term_vectors(&self, mut visit: impl FnMut(&VectorTerm<'_>)) -> Result<(), Error> {
        if !self.fields().any(|it| it.flags.has_term_vectors) {
            return Ok(());
        }
        let ((boundaries, data), contents) = (open(self)?, &mut Vec::new());
        boundaries.fill(&data)?;
        for number in 0..boundaries.chunks {
            boundaries.chunk(number, &data, |input, expected| {
                chunk(self, input, expected, contents, &mut visit)
            })?;
        }
        Ok(())
    }
}

pub(crate) fn check(reader: &Reader<'_>, progress: &Progress<'_>) -> Result<(), Error> {
    let (boundaries, data) = open(reader)?;
    Ok(boundaries.check_each(&data, progress, |contents, input, expected| {
        chunk(reader, input, expected, contents, &mut |_| {})
    })?)
}
