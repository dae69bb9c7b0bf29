//! Walks the stored documents of a segment, chunk by chunk.

mod boundaries;
mod chunk;
mod value;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use segspec_runtime::{Fault, Finding, Report, read};
pub use value::Value;

use self::boundaries::{Boundaries, Boundary};
use self::chunk::{Chunk, Mode};
use crate::Segment;
use crate::check::not_decoded;
use crate::folder::{Folder, broken, noted};
use crate::raw::{self, rules};

/// The documents that a fault has cost.
pub struct Loss {
    pub ids: Range<u64>,
    pub cause: Box<Finding>,
}

type Values<'a> = Vec<(Cow<'a, str>, Value<'a>)>;
type Visit<'v, B> = &'v mut dyn FnMut(Result<(u64, Values<'_>), Loss>) -> ControlFlow<B>;

/// A segment's `.fdt` file, with all that is left of what describes it.
pub struct Store<'a> {
    pub documents: Option<u64>,
    pub is_verified: bool,
    path: String,
    /// The file, short of its footer if that is sound.
    bytes: &'a [u8],
    /// Where the first chunk starts.
    start: u64,
    mode: Mode,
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
        let (body, header) =
            (noted(report, folder.verify(&path, segment.id())), folder.header(&path).ok());
        let in_header = header.as_ref().and_then(|it| Mode::of_header(&it.0));
        let mode = match (body, in_header) {
            (Some(_), None) => return noted(report, Err(not_decoded(folder, &path))),
            (Some(_), Some(mode)) => mode,
            // A file that is whole, but another segment's, has none of these documents.
            (None, _) if folder.is_sealed(&path) => return None,
            (None, _) => in_info.or(in_header)?,
        };
        let meta = noted(
            report,
            folder.decode::<raw::StoredMeta>(&path.replace(".fdt", ".fdm"), segment.id()),
        );
        let documents = segment.documents().or(meta.as_ref().map(|it| it.documents.into()));
        let chunk_size = meta.as_ref().map_or(mode.chunk_size(), |it| it.chunk_size);
        let boundaries = meta.and_then(|meta| {
            let index = path.replace(".fdt", ".fdx");
            let boundaries =
                Boundaries::new(meta, noted(report, folder.verify(&index, segment.id()))?);
            let agreement = boundaries.agreement(documents, body.map(<[u8]>::len));
            noted(report, agreement.map_err(|it| broken(&rules::CHUNKS_AS_INDEXED, &index, it)))
                .map(|()| boundaries)
        });
        let header_end =
            header.map(|it| it.1 as u64).filter(|_| body.is_some() || boundaries.is_none());
        Some(Self {
            documents,
            is_verified: body.is_some(),
            bytes: body.or(folder.read(&path).ok())?,
            start: header_end.or_else(|| Some(boundaries.as_ref()?.get(0)?.offset))?,
            names: segment
                .fields
                .as_ref()
                .map(|it| it.fields.iter().map(|it| (it.number, &*it.name)).collect()),
            path,
            mode,
            chunk_size,
            boundaries,
        })
    }

    /// Visits the documents with these `ids`, deleted or not. After a fault it goes on at the next
    /// chunk, if it is known where that is.
    pub fn walk<B>(&self, ids: Range<u64>, visit: Visit<'_, B>) -> ControlFlow<B> {
        let (mut here, size) =
            (Boundary { document: 0, offset: self.start }, self.bytes.len() as u64);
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
                let fault = rules::CHUNKS_AS_INDEXED.broken(
                    self.from(here),
                    format!("the chunks end here, after {} documents", here.document),
                );
                return visit(Err(self.loss(0..0, fault)));
            }
            let indexed = self.boundaries.as_ref().and_then(|it| it.get(number));
            let follows =
                |next: &Boundary| next.document > here.document && next.offset > here.offset;
            let next = indexed.filter(|it| {
                follows(it) && here.offset < size && Some(it.document) <= self.documents
            });
            here = match next {
                Some(next) if next.document <= ids.start => next,
                _ => match (self.chunk(here, indexed), next) {
                    (Ok((chunk, end)), _) => {
                        self.visit_documents(&chunk, here, &ids, visit)?;
                        end
                    }
                    (Err(fault), Some(next)) => {
                        visit(Err(self.loss(here.document..next.document, fault)))?;
                        next
                    }
                    (Err(fault), None) => {
                        let rest = here.document..self.documents.unwrap_or(here.document);
                        return visit(Err(self.loss(rest, fault)));
                    }
                },
            };
        }
        ControlFlow::Continue(())
    }

    fn from(&self, boundary: Boundary) -> &'a [u8] {
        &self.bytes[boundary.offset.min(self.bytes.len() as u64) as usize..]
    }

    /// The chunk that starts `here`, and its end.
    fn chunk(
        &self,
        here: Boundary,
        indexed_end: Option<Boundary>,
    ) -> Result<(Chunk, Boundary), Fault> {
        let input = self.from(here);
        let (rest, chunk) = Chunk::parse(input, self.mode, self.chunk_size)?;
        let end = Boundary {
            document: here.document + chunk.documents().count() as u64,
            offset: here.offset + (input.len() - rest.len()) as u64,
        };
        let message = match indexed_end {
            _ if chunk.first_document != here.document => {
                format!("it starts with document {}", chunk.first_document)
            }
            Some(indexed) if indexed != end => {
                format!("it ends {end}, but is indexed to end {indexed}")
            }
            None if self.boundaries.is_some() => "it is not indexed".to_owned(),
            _ => return Ok((chunk, end)),
        };
        Err(rules::CHUNKS_AS_INDEXED.broken(input, message))
    }

    fn visit_documents<B>(
        &self,
        chunk: &Chunk,
        here: Boundary,
        ids: &Range<u64>,
        visit: Visit<'_, B>,
    ) -> ControlFlow<B> {
        for (id, (count, bytes)) in
            (here.document..).zip(chunk.documents()).filter(|it| ids.contains(&it.0))
        {
            let outcome = self.values(count, bytes).map(|values| (id, values));
            visit(outcome.map_err(|fault| {
                self.loss(id..id + 1, fault.inflated_from(self.from(here), bytes))
            }))?;
        }
        ControlFlow::Continue(())
    }

    fn values<'d>(&'d self, count: u64, bytes: &'d [u8]) -> Result<Values<'d>, Fault> {
        let fields = read::whole(bytes, |it| {
            raw::StoredDocument::scan(it, Some(count), &mut segspec_runtime::Unobserved)
        })?;
        let named = fields.iter().map(|field| {
            let number = field.key.field.into();
            let name = match self.names.as_ref().map(|names| names.get(&number)) {
                Some(Some(&name)) => name.into(),
                Some(None) => {
                    return Err(rules::STORED_FIELD_KNOWN
                        .broken(bytes, format!("no field has the number {number}")));
                }
                None => format!("#{number}").into(),
            };
            Ok((name, field.value.into()))
        });
        named.collect()
    }

    fn loss(&self, ids: Range<u64>, fault: Fault) -> Loss {
        let mut cause = Box::new(fault.in_file(&self.path, self.bytes).locate(self.bytes));
        match ids.end - ids.start {
            0 => {}
            1 => cause.message += &format!(" (document {} of the segment)", ids.start),
            _ => {
                cause.message +=
                    &format!(" (documents {} to {} of the segment)", ids.start, ids.end - 1)
            }
        }
        Loss { ids, cause }
    }
}
