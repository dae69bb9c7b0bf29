//! Holds the terms of a field to their index, their postings, their totals and the norms.

use rayon::prelude::*;
use segspec_runtime::Error;

use super::cursor::{Cursor, Frame, Step};
use super::index::{Floor, Found};
use super::{Dictionary, LONGEST, Shown, Terms};
use crate::check::{Counts, Progress, Tally};
use crate::input::{Outcome, about};
use crate::norms::Norms;
use crate::numbers::Seen;
use crate::postings::check::Checker;
use crate::raw::{self, FieldInfo, rules};
use crate::reader::{Reader, Stem, expect_size};

/// The tokens that are worth a job of their own, and the most jobs for one field.
const JOBS: (u64, u64) = (100_000, 256);

/// A term, and where its postings start.
type Landmark = (Vec<u8>, [u64; 3]);

/// What some consecutive terms add up to.
#[derive(Default)]
struct Stretch {
    counts: Counts,
    prefixes: u64,
    block_bytes: u64,
    first: Option<Landmark>,
    last: Vec<u8>,
    /// The term after them.
    next: Option<Landmark>,
    /// Where their postings end.
    ends: [u64; 3],
    most_impacts: [[u32; 2]; 2],
}

impl Stretch {
    fn add(&mut self, other: &Self) {
        self.counts += other.counts;
        self.prefixes += other.prefixes;
        self.block_bytes += other.block_bytes;
        let pairs =
            self.most_impacts.as_flattened_mut().iter_mut().zip(other.most_impacts.as_flattened());
        pairs.for_each(|(most, &other)| *most = other.max(*most));
    }
}

struct FieldCheck<'c, 'a> {
    terms: &'c Terms<'a>,
    norms: Option<Option<&'c Norms<'a>>>,
    seen: Seen,
    progress: &'c Progress<'c>,
}

impl FieldCheck<'_, '_> {
    fn run(&self) -> Outcome<Stretch> {
        let Terms { summary, summary_at, index, .. } = self.terms;
        let jobs = (summary.tokens.unwrap_or(summary.postings) / JOBS.0).clamp(1, JOBS.1);
        // A prefix has about fifty terms.
        let (stride, mut prefixes, mut starts) =
            ((summary.terms / 50 / jobs).max(1), 0, vec![Vec::new()]);
        index.each_prefix(|prefix| {
            prefixes += 1;
            let is_start = jobs > 1 && prefixes % stride == 0 && starts.len() as u64 <= 2 * JOBS.1;
            starts.extend((is_start && !prefix.is_empty()).then(|| prefix.to_vec()));
        })?;
        let stretches = (0..starts.len())
            .into_par_iter()
            .map(|it| self.stretch(&starts[it], starts.get(it + 1)));
        let mut whole = Stretch::default();
        for stretch in stretches.collect::<Vec<_>>() {
            let stretch = stretch?;
            if whole.first.is_some() && whole.next != stretch.first {
                let message = "a seek leads to another term than a scan does";
                return Err(index.bytes().broken(&rules::TERMS_INDEXED, message));
            }
            whole.add(&stretch);
            if stretch.counts.terms > 0 {
                (whole.last, whole.ends) = (stretch.last, stretch.ends);
            }
            (whole.first, whole.next) = (whole.first.or(stretch.first), stretch.next);
        }
        index.bytes().expect(
            &rules::TERMS_INDEXED,
            "the number of prefixes",
            prefixes,
            whole.prefixes,
        )?;
        let first = whole.first.as_ref().map_or(&[][..], |it| &it.0);
        for (what, stated, found) in [
            ("the least term", &summary.first, first),
            ("the greatest term", &summary.last, &whole.last),
        ] {
            if stated != found {
                let message =
                    format!("{what} is given as {}, but is {}", Shown(stated), Shown(found));
                return Err(summary_at.broken(&rules::TERM_TOTALS_MATCH, message));
            }
        }
        let Counts { terms, postings, tokens, .. } = whole.counts;
        summary_at.expect(
            &rules::TERM_TOTALS_MATCH,
            "the number of (terms, postings, tokens, documents)",
            (
                summary.terms,
                summary.postings,
                summary.tokens.unwrap_or(summary.postings),
                summary.documents,
            ),
            (terms, postings, tokens, self.seen.count()),
        )?;
        Ok(whole)
    }

    /// Checks the terms from `start` up to `end`, and the blocks that a scan enters after the first.
    fn stretch(&self, start: &[u8], end: Option<&Vec<u8>>) -> Outcome<Stretch> {
        let (mut cursor, mut found, mut stretch) =
            (self.terms.cursor(), Found::default(), Stretch::default());
        let mut checker = Checker::new(self.terms.format, self.norms, &self.seen);
        let survey = &self.terms.blocks.file().survey;
        let mut step = match start {
            [] => cursor.step()?,
            _ => cursor.seek_ceil(start)?.map_or(Step::End, |_| Step::Term),
        };
        // `end` is a prefix of the index, so it is reached only by entering a block.
        let mut may_end = true;
        while step != Step::End {
            if step == Step::Block {
                self.block(&cursor, &mut found, &mut stretch)?;
                (step, may_end) = (cursor.step()?, true);
                continue;
            }
            let in_term = |cursor: &Cursor<'_>, finding| {
                about(format!("term {}", Shown(cursor.term())), finding)
            };
            let is_own =
                !std::mem::take(&mut may_end) || end.is_none_or(|end| cursor.term() < &end[..]);
            survey.iter().for_each(|it| it.turn_to_term(Some(cursor.term())));
            let info = cursor.info().map_err(|it| in_term(&cursor, it))?;
            if stretch.first.is_none() {
                (stretch.first, stretch.ends) =
                    (Some((cursor.term().to_vec(), info.offsets)), info.offsets);
            }
            let what = "where it starts in (.doc, .pos, .pay)";
            let [stated, found] = [info.offsets, stretch.ends].map(<(u64, u64, u64)>::from);
            let tiled = cursor.frame().block.at.expect(&rules::POSTINGS_TILE, what, stated, found);
            tiled.map_err(|it| in_term(&cursor, it))?;
            if !is_own {
                stretch.next = Some((cursor.term().to_vec(), info.offsets));
                break;
            }
            stretch.ends = checker.check(&info).map_err(|it| in_term(&cursor, it))?;
            stretch.counts += Counts {
                terms: 1,
                postings: info.documents.into(),
                tokens: info.tokens,
                ..Counts::default()
            };
            if cursor.frame().block.is_spent() {
                cursor.term().clone_into(&mut stretch.last);
            }
            survey.iter().for_each(|it| it.turn_to_term(None));
            step = cursor.step()?;
        }
        survey.iter().for_each(|it| it.turn_to_term(None));
        let starts = stretch.first.iter().flat_map(|it| it.1);
        self.progress.advance(starts.zip(stretch.ends).map(|(start, end)| end - start).sum());
        Ok(Stretch { most_impacts: checker.most_impacts, ..stretch })
    }

    /// Checks the block that `cursor` has just entered. All terms are in order if each block is.
    fn block(&self, cursor: &Cursor<'_>, found: &mut Found, stretch: &mut Stretch) -> Outcome<()> {
        let (Frame { block, first, .. }, prefix) = (cursor.frame(), cursor.term());
        for pair in block.entries.windows(2) {
            let [before, after] = [&pair[0], &pair[1]].map(|it| block.suffix(it));
            if before >= after || pair[0].distance.is_some() && after.starts_with(before) {
                let [before, after] = [before, after].map(|it| [prefix, it].concat());
                let message = format!("{} follows {}", Shown(&after), Shown(&before));
                return Err(block.at.broken(&rules::TERMS_SORTED, message));
            }
        }
        if block.entries.iter().any(|it| prefix.len() + block.suffix(it).len() > LONGEST) {
            return Err(block.at.broken(&rules::TERMS_SORTED, "a term is too long"));
        }
        self.terms.index.find(prefix, found)?;
        let labels = [block.entries.first(), block.entries.last()]
            .map(|it| block.suffix(it?).first().copied());
        let offset = block.at.offset();
        let own = Floor {
            label: labels[0].filter(|_| offset != *first),
            offset,
            has_terms: block.terms() > 0,
        };
        let next =
            found.floors.iter().position(|it| *it == own).map(|place| found.floors.get(place + 1));
        let is_indexed = found.length == prefix.len()
            && next.is_some_and(|next| {
                next.map_or(block.is_last, |it| {
                    !block.is_last && it.offset == block.end && it.label > labels[1]
                })
            });
        if !is_indexed {
            let message = format!(
                "it does not lead from the prefix {} to the block at offset {offset} of .tim",
                Shown(prefix)
            );
            return Err(self.terms.index.bytes().broken(&rules::TERMS_INDEXED, message));
        }
        if block.compression != raw::SuffixCompression::None {
            block
                .at
                .file()
                .note_encoding(|| format!("term suffixes: {}", block.compression.name()));
        }
        stretch.prefixes += u64::from(offset == *first);
        stretch.block_bytes += block.end - offset;
        Ok(())
    }

    fn norms_match(&self, reader: &Reader<'_>, norms: &Norms<'_>) -> Outcome<()> {
        let is_live = |document: &u32| reader.segment.is_live((*document).into());
        let differs =
            |&it: &u32| norms.get(it).is_some_and(|it| it != 0) != self.seen.contains(it.into());
        match norms.set.iter().chain(self.seen.iter()).filter(is_live).find(differs) {
            Some(document) if reader.segment.knows_deletions => {
                let (norm, has_terms) =
                    (norms.get(document).unwrap_or(0), self.seen.contains(document.into()));
                let terms = if has_terms { "but has terms" } else { "but no term" };
                Err(norms.file.broken(
                    &rules::NORMS_MATCH_POSTINGS,
                    format!("document {document} has the norm {norm}, {terms}"),
                ))
            }
            _ => Ok(()),
        }
    }
}

pub fn check(reader: &Reader<'_>, stem: &Stem, progress: &Progress<'_>) -> Result<Tally, Error> {
    let dictionary = Dictionary::open(reader, stem)?;
    // The walk over the norms reports what is wrong with them. They are opened here, so that a survey
    // puts their metadata down to no field.
    let sound = reader.strict();
    dictionary.fields.iter().for_each(|it| drop(sound.norms_entry(it.0)));
    let check_field = |field: &FieldInfo, terms: &Terms<'_>| {
        let norms = sound.norms(field).ok();
        let seen = Seen::below(reader.documents.into());
        let check = FieldCheck { terms, norms: norms.as_ref().map(Option::as_ref), seen, progress };
        let format = terms.format;
        terms.blocks.file().note_encoding(|| {
            let index = if format.files.has_trie() { "trie" } else { "FST" };
            format!(
                "postings: {}, {}, {index}",
                format.generation.name(),
                field.index_options.name()
            )
        });
        let stretch = check.run()?;
        norms.iter().flatten().try_for_each(|norms| check.norms_match(reader, norms))?;
        Ok((stretch, norms.is_some()))
    };
    let (stretches, errors) = Tally::each_field(reader, &dictionary.fields, check_field);
    let mut whole = Stretch::default();
    stretches.iter().for_each(|it| whole.add(&it.0));
    let mut tally = Tally { counts: whole.counts, errors };
    let meta = (dictionary.files.generation != raw::Generation::Lucene99)
        .then(|| reader.metadata::<raw::PostingsMeta>(stem, "psm"));
    let meta = meta.transpose()?;
    if tally.errors.is_empty() {
        let impacts = stretches.iter().all(|it| it.1).then_some(whole.most_impacts);
        tally.errors.extend(
            fill_files(&dictionary, &stretches, whole.block_bytes).map_err(Error::from).err(),
        );
        tally.errors.extend(meta.and_then(|meta| postings_meta(&dictionary, &meta, impacts).err()));
    }
    Ok(tally)
}

/// Demands that the fields lie end to end in each file.
fn fill_files(
    dictionary: &Dictionary<'_>,
    stretches: &[(Stretch, bool)],
    block_bytes: u64,
) -> Outcome<()> {
    let Dictionary { files, blocks, fields } = dictionary;
    blocks.expect(
        &rules::BLOCKS_TILE,
        "the size of all blocks",
        blocks.bytes().len() as u64,
        block_bytes,
    )?;
    for (file, body) in files.bodies.iter().enumerate().take(files.count) {
        let mut reached = body.offset();
        for ((field, terms), (stretch, _)) in fields.iter().zip(stretches) {
            if let Some((_, starts)) =
                stretch.first.as_ref().filter(|_| file < terms.format.features.files())
            {
                body.expect(
                    &rules::POSTINGS_TILE,
                    &format!("the start of {:?}", field.name),
                    starts[file],
                    reached,
                )?;
                reached = stretch.ends[file];
            }
        }
        body.at(reached)?.finish()?;
    }
    Ok(())
}

fn postings_meta(
    Dictionary { files, .. }: &Dictionary<'_>,
    (path, meta): &(String, raw::PostingsMeta),
    most_impacts: Option<[[u32; 2]; 2]>,
) -> Result<(), Error> {
    let broken = |rule, message: String| Err(crate::folder::broken(rule, path, message));
    let raw::Header { codec, version, .. } = &meta.header;
    if (codec.strip_suffix("Meta"), *version, meta.sizes.len())
        != (Some(files.codec), files.version, files.count)
    {
        return broken(
            &rules::FILES_AGREE,
            format!("it is {codec} version {version} for {} files, unlike .doc", meta.sizes.len()),
        );
    }
    files.bodies.iter().zip(&meta.sizes).try_for_each(|(body, &size)| expect_size(body, size))?;
    let stated = [
        [meta.most_block_impacts, meta.most_block_impact_bytes],
        [meta.most_group_impacts, meta.most_group_impact_bytes],
    ];
    match most_impacts.filter(|found| *found != stated) {
        Some(found) => broken(
            &rules::IMPACTS_MATCH,
            format!("the most impacts are given as {stated:?}, but are {found:?}"),
        ),
        None => Ok(()),
    }
}
