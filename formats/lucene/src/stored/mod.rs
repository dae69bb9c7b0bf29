//! Walks the stored documents of a segment, chunk by chunk.

mod chunk;
mod value;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use segspec_runtime::{Finding, Report};
pub use value::Value;

use self::chunk::Chunk;
pub use self::chunk::Mode;
use crate::Segment;
use crate::check::Progress;
use crate::chunks::{Boundaries, Boundary, Expected};
use crate::folder::{Folder, broken, noted};
use crate::input::{Input, Outcome, read};
use crate::raw::{self, rules};

/// The documents that a fault has cost.
pub struct Loss {
    pub ids: Range<u64>,
    pub cause: Box<Finding>,
}

impl Loss {
    fn new(ids: Range<u64>, mut cause: Box<Finding>) -> Self {
        match ids.end - ids.start {
            0 => {}
            1 => cause.message += &format!(" (document {} of the segment)", ids.start),
            _ => {
                cause.message +=
                    &format!(" (documents {} to {} of the segment)", ids.start, ids.end - 1)
            }
        }
        Self { ids, cause }
    }
}

type Values<'a> = Vec<(Cow<'a, str>, Value<'a>)>;
type Visit<'v, B> = &'v mut dyn FnMut(Result<(u64, Values<'_>), Loss>) -> ControlFlow<B>;

/// A segment's `.fdt` file, with all that is left of what describes it.
pub struct Store<'a> {
    pub documents: Option<u64>,
    pub is_verified: bool,
    pub mode: Mode,
    /// The file from its first chunk on, and short of its seal if that is sound.
    data: Input<'a>,
    chunk_size: u64,
    boundaries: Option<Boundaries<'a>>,
    names: Option<BTreeMap<u64, &'a str>>,
}

impl<'a> Store<'a> {
    pub fn open(folder: &'a Folder, segment: &'a Segment, report: &mut Report) -> Option<Self> {
        let (path, in_info) =
            (segment.path("fdt")?, segment.info.as_ref().and_then(Mode::of_segment));
        if segment.info.is_some() && in_info.is_none() && !segment.files.contains(&path) {
            let info = format!("{}.si", segment.name);
            return noted(
                report,
                Err(broken(&rules::NOT_DECODED, &info, "a plugin's stored fields")),
            );
        }
        let body = noted(report, folder.body(&path, segment.id(), Mode::of_header));
        let header = folder.header(&path).ok();
        let in_header = header.as_ref().and_then(|(it, _)| Mode::of_header(&it.codec, it.version));
        let mode = match body {
            Some((_, mode)) => mode,
            // A file that is whole has an unknown format, or another segment's documents.
            None if folder.checksum(&path).is_ok() => return None,
            None => in_info.or(in_header)?,
        };
        let meta = folder.decode::<raw::StoredMeta>(&path.replace(".fdt", ".fdm"), segment.id());
        let meta = noted(report, meta);
        let documents = segment.documents().or(meta.as_ref().map(|it| it.chunks.documents.into()));
        let chunk_size = meta.as_ref().map_or(mode.chunk_size(), |it| it.chunk_size);
        let boundaries = meta.zip(documents).and_then(|(meta, documents)| {
            let is_known = |codec: &str, version| {
                ((codec, version) == ("Lucene90FieldsIndexIdx", 0)).then_some(())
            };
            let index = folder.body(&path.replace(".fdt", ".fdx"), segment.id(), is_known);
            let boundaries = index.and_then(|(index, ())| {
                let boundaries = Boundaries::new(&meta.chunks, index, documents)?;
                body.iter().try_for_each(|(data, _)| boundaries.fill(data))?;
                Ok(boundaries)
            });
            noted(report, boundaries)
        });
        let data = body.map(|it| it.0).or_else(|| {
            let start =
                boundaries.as_ref().map(|it| it.get(0).offset).or(header.map(|it| it.1 as u64))?;
            let all = Input::new(folder.file(&path), folder.read(&path).ok()?);
            all.at(start.min(all.end())).ok()
        })?;
        let names = segment
            .fields
            .as_ref()
            .map(|it| it.fields.iter().map(|it| (it.number, &*it.name)).collect());
        Some(Self {
            documents,
            is_verified: body.is_some(),
            mode,
            data,
            chunk_size,
            boundaries,
            names,
        })
    }

    /// Reads every document, up to the first fault.
    pub fn check(&self, progress: &Progress<'_>) -> Outcome<()> {
        let Some(boundaries) = self.boundaries.as_ref().filter(|_| self.is_verified) else {
            let walked = self.walk(0..u64::MAX, &mut |outcome| match outcome {
                Ok(_) => ControlFlow::Continue(()),
                Err(loss) => ControlFlow::Break(loss.cause),
            });
            return walked.break_value().map_or(Ok(()), Err);
        };
        boundaries.check_each(&self.data, progress, |chunk: &mut Chunk, input, expected| {
            let slices = chunk.load(input, expected, self.mode, self.chunk_size)?;
            for (id, (count, document)) in (expected.first..).zip(chunk.documents(&slices)) {
                self.values(count, document, |_, _| {})
                    .map_err(|it| Loss::new(id..id + 1, it).cause)?;
            }
            Ok(chunk.lengths.len() as u64)
        })
    }

    /// Visits the documents with these `ids`, deleted or not. After a fault it goes on at the next
    /// chunk, if it is known where that is.
    pub fn walk<B>(&self, ids: Range<u64>, visit: Visit<'_, B>) -> ControlFlow<B> {
        let (mut here, size) =
            (Boundary { document: 0, offset: self.data.offset() }, self.data.end());
        let mut chunk = Chunk::default();
        for number in 1.. {
            if here.document >= ids.end {
                break;
            }
            if self.documents.map_or(here.offset >= size, |it| here.document >= it) {
                let is_whole =
                    self.documents.is_none_or(|it| here.document == it) && here.offset == size;
                if is_whole || !self.is_verified {
                    break;
                }
                let message = format!("the chunks end here, after {} documents", here.document);
                return visit(Err(Loss::new(
                    0..0,
                    self.from(here).broken(&rules::CHUNKS_AS_INDEXED, message),
                )));
            }
            let indexed = self.boundaries.as_ref().map(|it| it.get(number));
            let follows =
                |next: &Boundary| next.document > here.document && next.offset > here.offset;
            let next = indexed.filter(|it| {
                follows(it) && here.offset < size && Some(it.document) <= self.documents
            });
            here = match next {
                Some(next) if next.document <= ids.start => next,
                _ => match (self.load(&mut chunk, here, indexed), next) {
                    (Ok((slices, end)), _) => {
                        let documents = (here.document..).zip(chunk.documents(&slices));
                        for (id, (count, document)) in documents.filter(|it| ids.contains(&it.0)) {
                            let mut values = Vec::new();
                            let read = self
                                .values(count, document, |name, it| values.push((name, it.into())));
                            visit(
                                read.map(|()| (id, values)).map_err(|it| Loss::new(id..id + 1, it)),
                            )?;
                        }
                        end
                    }
                    (Err(cause), Some(next)) => {
                        visit(Err(Loss::new(here.document..next.document, cause)))?;
                        next
                    }
                    (Err(cause), None) => {
                        let rest = here.document..self.documents.unwrap_or(here.document);
                        return visit(Err(Loss::new(rest, cause)));
                    }
                },
            };
        }
        ControlFlow::Continue(())
    }

    fn from(&self, boundary: Boundary) -> Input<'a> {
        self.data.at(boundary.offset.min(self.data.end())).unwrap_or(self.data)
    }

    /// Loads the chunk that starts `here`. Gives its slices and its end.
    fn load(
        &self,
        chunk: &mut Chunk,
        here: Boundary,
        indexed_end: Option<Boundary>,
    ) -> Outcome<(Input<'a>, Boundary)> {
        let mut input = self.from(here);
        let expected = Expected { first: here.document, end: indexed_end.map(|it| it.document) };
        let slices = chunk.load(&mut input, expected, self.mode, self.chunk_size)?;
        let end = Boundary {
            document: here.document + chunk.lengths.len() as u64,
            offset: input.offset(),
        };
        let stated = indexed_end.unwrap_or(end);
        self.from(here).expect(
            &rules::CHUNKS_AS_INDEXED,
            "what follows this chunk",
            stated,
            end,
        )?;
        Ok((slices, end))
    }

    /// Visits the `count` values that fill `document`, each with its field's name.
    #[inline]
    fn values<'d>(
        &'d self,
        count: u64,
        mut document: Input<'d>,
        mut visit: impl FnMut(Cow<'d, str>, raw::StoredValueView<'d>),
    ) -> Outcome<()> {
        for _ in 0..count {
            let (start, field) = (document, read!(document, StoredField)?);
            let number = field.key.field.into();
            let name = match self.names.as_ref().map(|names| names.get(&number)) {
                Some(Some(&name)) => name.into(),
                Some(None) => {
                    let message = format!("no field has the number {number}");
                    return Err(start.broken(&rules::STORED_FIELD_KNOWN, message));
                }
                None => format!("#{number}").into(),
            };
            visit(name, field.value);
        }
        document.finish()
    }
}
