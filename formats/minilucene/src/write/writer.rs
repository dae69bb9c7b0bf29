//! Publishes a segment and a commit, so that a crash at any point leaves one commit or the other.

use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, ErrorKind};
use std::path::{Path, PathBuf};

use segspec_runtime::{Codec, Depth, Directory, Files, Selection, Source};

use super::transaction::Transaction;
use super::{DiskStep, Schema, SegmentBuilder, WriterOptions};
use crate::{Error, Part, Target, names, raw};

/// Adds one segment to an index, in one commit.
///
/// It holds the index's lock for as long as it lives. If it is dropped before
/// [`IndexWriter::commit`] has succeeded, the folder is left as it was found.
pub struct IndexWriter {
    folder: PathBuf,
    transaction: Transaction,
    schema: Schema,
    /// The current commit. A new index has none.
    manifest: Option<raw::Manifest>,
    builder: SegmentBuilder,
}

/// What a commit has added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Commit {
    /// The commit's number.
    pub generation: u64,
    /// The new segment's number. No documents means no segment.
    pub segment: Option<u64>,
    /// The number of documents in that segment.
    pub documents: u64,
}

impl IndexWriter {
    /// Starts a new index in `folder`, which must be empty or not exist.
    pub fn create(folder: impl AsRef<Path>, schema: Schema) -> Result<Self, Error> {
        Self::create_with(folder, schema, WriterOptions::default())
    }

    /// Starts to add to the index in `folder`.
    pub fn append(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Self::append_with(folder, WriterOptions::default())
    }

    /// Like [`IndexWriter::create`], with `options`.
    pub fn create_with(
        folder: impl AsRef<Path>,
        schema: Schema,
        options: WriterOptions,
    ) -> Result<Self, Error> {
        let (folder, transaction) = (folder.as_ref().to_owned(), Transaction::begin(options));
        transaction.ensure_folder(&folder)?;
        // Before the lock so as not to touch what is not ours, and after it to be sure.
        require_vacant(&folder, &schema)?;
        take_lock(&folder, &transaction)?;
        require_vacant(&folder, &schema)?;
        Ok(Self {
            folder,
            transaction,
            builder: SegmentBuilder::new(&schema),
            schema,
            manifest: None,
        })
    }

    /// Like [`IndexWriter::append`], with `options`.
    pub fn append_with(folder: impl AsRef<Path>, options: WriterOptions) -> Result<Self, Error> {
        let (folder, transaction) = (folder.as_ref().to_owned(), Transaction::begin(options));
        if Target::recognize(&folder)?.part != Part::Index {
            return Err(Error::Exists { path: folder, what: "is only a part of an index" });
        }
        take_lock(&folder, &transaction)?;
        let depth = |path: &str| if path.contains('/') { Depth::Skip } else { Depth::Full };
        let metadata = Selection { source: &Directory::new(&folder), depth };
        let raw::IndexView { schema, manifest, .. } = raw::Index::validate(&metadata, &())?;
        let schema = Schema::new(schema.unwrap_or_default().fields)?;
        Ok(Self { folder, transaction, builder: SegmentBuilder::new(&schema), schema, manifest })
    }

    /// The index's schema.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// See [`SegmentBuilder::add`].
    pub fn add<K: Into<String>, V: Into<String>>(
        &mut self,
        document: impl IntoIterator<Item = (K, V)>,
    ) -> Result<(), Error> {
        self.builder.add(document)
    }

    /// See [`SegmentBuilder::add_json_lines`].
    pub fn add_json_lines(&mut self, input: impl BufRead) -> Result<(), Error> {
        self.builder.add_json_lines(input)
    }

    /// Publishes the documents as a segment, commits it, and releases the lock.
    pub fn commit(self) -> Result<Commit, Error> {
        let Self { folder, transaction, schema, manifest, builder } = self;
        let publisher = Publisher { folder: &folder, transaction: &transaction, schema: &schema };
        let is_new = manifest.is_none();
        let empty = raw::Manifest {
            format_version: 1,
            next_commit_generation: 1,
            next_segment_generation: 1,
            ..Default::default()
        };
        let (mut manifest, documents) =
            (manifest.unwrap_or_else(|| empty.clone()), builder.documents());

        let is_free = |&generation: &u64| {
            folder.join(names::segment_path(generation)).symlink_metadata().is_err()
        };
        let generation =
            (manifest.next_segment_generation..u64::MAX).find(is_free).unwrap_or(u64::MAX);
        let segment = (documents > 0)
            .then(|| publisher.encode_segment(generation, builder.finish()))
            .transpose()?;
        if segment.is_some() {
            manifest
                .segments
                .push(raw::SegmentEntry { segment_generation: generation, ..Default::default() });
            manifest.next_segment_generation = generation.saturating_add(1);
        }
        manifest.commit_generation = manifest.next_commit_generation;
        manifest.next_commit_generation = manifest.commit_generation.saturating_add(1);
        let manifest_bytes = publisher.encode_manifest(&manifest)?;

        if is_new {
            publisher.start_index(&empty)?;
        }
        if let Some(files) = &segment {
            publisher.publish_segment(generation, files)?;
        }
        let (draft, path) = (
            publisher.draft(names::MANIFEST_DRAFT, &manifest_bytes)?,
            folder.join(names::MANIFEST),
        );
        transaction.run_and_keep(DiskStep::Rename(&draft, &path))?;
        transaction.run(DiskStep::SyncFolder(&folder)).map_err(|error| match error {
            Error::Io { path, error, .. } => {
                Error::Io { action: "be sure that the new commit lasts, in", path, error }
            }
            other => other,
        })?;
        Ok(Commit {
            generation: manifest.commit_generation,
            segment: segment.map(|_| generation),
            documents,
        })
    }
}

struct Publisher<'p> {
    folder: &'p Path,
    transaction: &'p Transaction,
    schema: &'p Schema,
}

impl Publisher<'_> {
    fn encode_segment(&self, generation: u64, data: raw::SegmentData) -> Result<Files, Error> {
        let meta = raw::SegmentMeta {
            magic: "MINILUCENE_SEGMENT".into(),
            format_version: 1,
            codec: "educational-v1".into(),
            ..Default::default()
        };
        let params = raw::SegmentParams {
            generation: Some(generation),
            fields: Some(self.schema.fields().clone()),
            ..Default::default()
        };
        let segment = raw::Segment { meta, data, live_docs: None };
        let files = raw::Segment::encode(&segment, &params)?;
        super::discard(segment);
        Ok(files)
    }

    fn encode_manifest(&self, manifest: &raw::Manifest) -> Result<Vec<u8>, Error> {
        Ok(raw::Manifest::encode(
            manifest,
            &raw::ManifestParams { fields: Some(self.schema.fields().clone()) },
        )?)
    }

    /// Writes the file `name`, in the place of one that a crash has left.
    fn draft(&self, name: &str, contents: &[u8]) -> Result<PathBuf, Error> {
        let path = self.folder.join(name);
        if path.symlink_metadata().is_ok() {
            self.transaction.run(DiskStep::Remove(&path))?;
        }
        self.transaction.write(&path, contents).map(|()| path)
    }

    /// Commits an index of no segments. A segment then never lies in a folder with no manifest,
    /// which could not be told from an index that has lost its own.
    fn start_index(&self, empty: &raw::Manifest) -> Result<(), Error> {
        let schema =
            (names::SCHEMA_DRAFT, names::SCHEMA, raw::Schema::encode(self.schema.as_raw(), &())?);
        for (draft, name, contents) in
            [schema, (names::MANIFEST_DRAFT, names::MANIFEST, self.encode_manifest(empty)?)]
        {
            self.transaction
                .run(DiskStep::Rename(&self.draft(draft, &contents)?, &self.folder.join(name)))?;
            self.transaction.run(DiskStep::SyncFolder(self.folder))?;
        }
        Ok(())
    }

    fn publish_segment(&self, generation: u64, files: &Files) -> Result<(), Error> {
        let (segments, name) = (self.folder.join(names::SEGMENTS), names::segment(generation));
        let draft =
            segments.join(format!(".tmp-{name}-{:016x}", RandomState::new().hash_one(generation)));
        self.transaction.ensure_folder(&segments)?;
        self.transaction.run(DiskStep::CreateFolder(&draft))?;
        for name in names::DATA_FILES.into_iter().chain([names::SEGMENT_META]) {
            self.transaction.write(&draft.join(name), &files[name])?;
        }
        self.transaction.run(DiskStep::SyncFolder(&draft))?;
        self.transaction.run(DiskStep::Rename(&draft, &segments.join(name)))?;
        self.transaction.run(DiskStep::SyncFolder(&segments))
    }
}

/// Checks that `folder` holds nothing but what a crash of the same `create` could have left.
fn require_vacant(folder: &Path, schema: &Schema) -> Result<(), Error> {
    let exists = |what| Err(Error::Exists { path: folder.to_owned(), what });
    if folder.join(names::MANIFEST).exists() {
        return Err(Error::HoldsAnIndex(folder.to_owned()));
    }
    for entry in folder.read_dir().map_err(Error::io("read", folder))? {
        let name = entry.map_err(Error::io("read", folder))?.file_name();
        let is_same_schema = || {
            Directory::new(folder).read(names::SCHEMA).ok()
                == raw::Schema::encode(schema.as_raw(), &()).ok().as_deref()
        };
        let is_left_over =
            [names::LOCK, names::SCHEMA_DRAFT, names::MANIFEST_DRAFT].iter().any(|it| name == *it);
        if !(is_left_over || name == names::SCHEMA && is_same_schema()) {
            return exists("is not empty");
        }
    }
    Ok(())
}

fn take_lock(folder: &Path, transaction: &Transaction) -> Result<(), Error> {
    let path = folder.join(names::LOCK);
    match transaction.take_lock(&path, format!("{{\"pid\":{}}}", std::process::id()).as_bytes()) {
        Err(Error::Io { error, .. }) if error.kind() == ErrorKind::AlreadyExists => {
            let lock = Directory::new(folder)
                .read(names::LOCK)
                .ok()
                .and_then(|it| serde_json::from_slice::<serde_json::Value>(it).ok());
            let holder = lock
                .and_then(|it| it["pid"].as_u64())
                .map_or("an unknown process".to_owned(), |pid| format!("process {pid}"));
            Err(Error::Locked { path, holder })
        }
        outcome => outcome,
    }
}
