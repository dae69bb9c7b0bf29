//! Looks things up in an index, across its segments and without its deleted documents.

mod dictionary;
mod documents;
mod landmarks;
mod sizes;

use std::path::Path;

pub use dictionary::{Dictionary, Term, Terms};
pub use documents::Documents;
use segspec_runtime::{Depth, Directory, Folder, Report, Source, Unobserved, functions};

use crate::{Error, Options, Part, Target, names, raw};

/// An index, or one segment, that is open for reading. It takes no lock.
///
/// Nothing is read until it is asked for, and then it is verified first: checksums and all rules.
/// What has been read stays as it was, whatever is committed later.
///
/// ```
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
/// let index = segspec_minilucene::Index::open("samples/minilucene/two-documents/index")?;
/// let dictionary = index.dictionary()?;
/// let from_f: Vec<&str> = dictionary.seek("body", "f").map(|it| it.term).collect();
/// assert_eq!(from_f[0], "fox");
/// # Ok::<(), segspec_minilucene::Error>(())
/// ```
pub struct Index {
    everything: Files,
    documents_only: Files,
    /// The generation of a segment that is read with no index around it.
    lone_segment: Option<Option<u64>>,
}

/// The files of an index that one kind of reading needs.
struct Files {
    directory: std::sync::Arc<Directory>,
    /// The folder of the only segment that is wanted, if not all are.
    only: Option<String>,
    skipped: &'static [&'static str],
}

impl Source for Files {
    fn read(&self, path: &str) -> std::io::Result<&[u8]> {
        self.directory.read(path)
    }

    fn depth(&self, path: &str) -> Depth {
        let is_elsewhere =
            path.contains('/') && self.only.as_ref().is_some_and(|it| !path.starts_with(it));
        if is_elsewhere || self.skipped.contains(&names::file_name(path)) {
            Depth::Skip
        } else {
            Depth::Full
        }
    }
}

/// A verified segment, and its place among the index's documents.
struct Segment<'a> {
    data: raw::SegmentDataView<'a>,
    numbering: Numbering<'a>,
    /// Empty if it was not asked for.
    postings_file: &'a [u8],
}

/// Which of the index's document ids are a segment's, and which of those are live.
#[derive(Clone, Copy, Debug)]
struct Numbering<'a> {
    first_id: u64,
    live_docs: Option<&'a [u8]>,
}

impl Numbering<'_> {
    /// The index's id for the segment's document `local_id`, unless that is deleted.
    #[inline(always)]
    fn live_id(&self, local_id: u64) -> Option<u64> {
        self.live_docs
            .is_none_or(|bits| functions::bit(bits, local_id))
            .then_some(self.first_id + local_id)
    }
}

impl Index {
    /// Opens the index or segment in `folder`.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_with(folder, Options::default())
    }

    /// Like [`Index::open`]. Of the `options`, only [`Options::map_files`] matters.
    pub fn open_with(folder: impl AsRef<Path>, options: Options) -> Result<Self, Error> {
        let target = Target::recognize(folder.as_ref())?;
        let (root, only, lone_segment) = match (&target.part, target.enclosing_index()) {
            (Part::Index, _) => (target.folder, None, None),
            (Part::Segment, Some((root, prefix))) => (root, Some(prefix), None),
            (Part::Segment, None) => (target.folder.clone(), None, Some(target.generation())),
            _ => {
                return Err(Error::Exists {
                    path: folder.as_ref().to_owned(),
                    what: "is one file; give its index or segment",
                });
            }
        };
        let directory = std::sync::Arc::new(options.open(&root));
        let files = |skipped| Files { directory: directory.clone(), only: only.clone(), skipped };
        Ok(Self {
            everything: files(&[]),
            documents_only: files(&[names::TERMS, names::POSTINGS, names::NORMS]),
            lone_segment,
        })
    }

    /// The folder from which findings name their files.
    pub fn folder(&self) -> &Path {
        self.everything.directory.root()
    }

    /// The terms and their postings. Their rules reach into every file, so all are verified.
    pub fn dictionary(&self) -> Result<Dictionary<'_>, Error> {
        self.segments(&self.everything).map(Dictionary::new)
    }

    /// The stored documents. Damage to the terms, postings or norms does not stand in their way.
    pub fn documents(&self) -> Result<Documents<'_>, Error> {
        self.segments(&self.documents_only).map(Documents::new)
    }

    /// Checks that no mapped file has been cut since it was verified.
    pub fn confirm_unchanged(&self) -> Result<(), Error> {
        Ok(self.everything.directory.confirm_unchanged()?)
    }

    fn segments<'a>(&self, files: &'a Files) -> Result<Vec<Segment<'a>>, Error> {
        let (folder, mut report) = (Folder::root(files), Report::default());
        let views = match self.lone_segment {
            Some(generation) => vec![raw::Segment::scan(
                &folder,
                generation,
                None,
                None,
                &mut report,
                &mut Unobserved,
            )],
            None => {
                raw::Index::scan(&folder, &mut report, &mut Unobserved).segments.unwrap_or_default()
            }
        };
        self.confirm_unchanged()?;
        report.into_result()?;
        let mut next_id = 0;
        let segments = views.into_iter().filter_map(|view| {
            let numbering =
                Numbering { first_id: next_id, live_docs: view.live_docs.map(|it| it.bits) };
            let meta = view.meta?;
            next_id += meta.max_doc;
            let own = if self.lone_segment.is_some() {
                folder.clone()
            } else {
                folder.child(&names::segment_path(meta.generation))
            };
            let postings_file =
                view.data.terms.and_then(|_| own.read(names::POSTINGS).ok()).unwrap_or_default();
            Some(Segment { data: view.data, numbering, postings_file })
        });
        Ok(segments.collect())
    }
}
