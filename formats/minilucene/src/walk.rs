//! The one walk over an index, a segment or a file.

use segspec_runtime::{Codec, Depth, Folder, Fork, Report, view};
use serde::Serialize;

use crate::raw::{self, Observer};
use crate::{Committed, Part, Target, names};

/// A view of any [`Part`]. It serializes as the part's value does.
#[derive(Debug, Serialize)]
#[serde(untagged)]
#[allow(missing_docs, reason = "each variant is named after its type")]
pub enum View<'a> {
    Index(Box<raw::IndexView<'a>>),
    Segment(Box<Committed<raw::SegmentView<'a>>>),
    Data(raw::SegmentDataView<'a>),
    Schema(raw::Schema),
    Manifest(raw::Manifest),
    SegmentMeta(Box<raw::SegmentMeta>),
    Terms(view::List<'a, raw::SegmentDataTermsSkimmer<'a>>),
    Stored(raw::StoredView<'a>),
    Norms(raw::NormsView<'a>),
    LiveDocs(raw::LiveDocsView<'a>),
}

impl Target {
    /// The type of the spec that its folder is read as, and the first parameters of that.
    pub fn in_spec(&self) -> (&'static str, Vec<Option<u64>>) {
        match &self.part {
            Part::Data => (raw::SegmentData::NAME, Vec::new()),
            Part::Index => (raw::Index::NAME, Vec::new()),
            Part::File(name) if [names::SCHEMA, names::MANIFEST].contains(&name.as_str()) => {
                (raw::Index::NAME, Vec::new())
            }
            _ => (raw::Segment::NAME, vec![self.generation(), self.live_docs_to_read()]),
        }
    }

    /// How far the file at `path` in its folder is to be read.
    pub fn depth(&self, path: &str) -> Depth {
        self.part.depth(path, false)
    }

    /// Whether the file at `path` in its folder is part of it.
    pub fn includes(&self, path: &str) -> bool {
        self.part.includes(path)
    }

    fn live_docs_to_read(&self) -> Option<u64> {
        match &self.part {
            Part::File(name) => names::generation(name, names::live_docs),
            _ => self.live_docs_generation(),
        }
    }

    /// Checks the part in `folder`, and gives a view of what is sound.
    pub(crate) fn walk<'a>(
        &self,
        folder: &Folder<'a>,
        report: &mut Report,
        observer: &mut (impl Observer + Fork),
    ) -> Option<View<'a>> {
        let name = match &self.part {
            Part::Index => {
                return Some(View::Index(raw::Index::scan(folder, report, observer).into()));
            }
            Part::Data => {
                return Some(View::Data(raw::SegmentData::scan(folder, None, report, observer)));
            }
            Part::Segment => "",
            Part::File(name) => name,
        };
        if let names::SCHEMA | names::MANIFEST = name {
            let index = raw::Index::scan(folder, report, observer);
            return if name == names::SCHEMA {
                index.schema.map(View::Schema)
            } else {
                index.manifest.map(View::Manifest)
            };
        }
        let live_docs = self.live_docs_to_read();
        let segment =
            raw::Segment::scan(folder, self.generation(), live_docs, None, report, observer);
        match name {
            "" => {
                Some(View::Segment(Committed { live_docs_generation: live_docs, segment }.into()))
            }
            names::SEGMENT_META => segment.meta.map(|meta| View::SegmentMeta(meta.into())),
            names::TERMS | names::POSTINGS => segment.data.terms.map(View::Terms),
            names::STORED => segment.data.stored.map(View::Stored),
            names::NORMS => segment.data.norms.map(View::Norms),
            _ => segment.live_docs.map(View::LiveDocs),
        }
    }
}

impl Part {
    /// Whether findings in the file at `path` are findings of this part.
    pub(crate) fn includes(&self, path: &str) -> bool {
        // Neither of these two has a structure without the other.
        let is_dictionary = |name: &str| [names::TERMS, names::POSTINGS].contains(&name);
        match self {
            Self::File(name) => name == path || is_dictionary(name) && is_dictionary(path),
            _ => true,
        }
    }

    /// Whether the rules of this part read the file at `path`, which is not itself included.
    fn consults(&self, path: &str) -> bool {
        let Self::File(name) = self else { return false };
        match name.as_str() {
            names::SCHEMA | names::SEGMENT_META => false,
            names::MANIFEST => path == names::SCHEMA,
            names::TERMS | names::POSTINGS => {
                [names::SEGMENT_META, names::STORED, names::NORMS].contains(&path)
            }
            _ => [names::SEGMENT_META, names::STORED].contains(&path),
        }
    }

    /// How far to read the file at `path` for this part.
    pub(crate) fn depth(&self, path: &str, quick: bool) -> Depth {
        if !self.includes(path) && !self.consults(path) {
            Depth::Skip
        } else if quick && names::DATA_FILES.contains(&names::file_name(path)) {
            Depth::Checksum
        } else {
            Depth::Full
        }
    }
}
