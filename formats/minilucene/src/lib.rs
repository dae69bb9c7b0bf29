//! MiniLucene V1 indexes on disk: check them, read them and write them.
//!
//! Every byte layout and rule comes from the spec, through [`raw`]. This crate only walks.
//!
//! ```
//! use segspec_minilucene::{Index, IndexWriter, Schema};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let folder = scratch.path().join("index");
//! let schema = Schema::from_json(br#"{"id": "keyword", "body": "text"}"#)?;
//! let mut writer = IndexWriter::create(&folder, schema)?;
//! writer.add([("id", "1"), ("body", "The quick brown fox")])?;
//! writer.add([("id", "2"), ("body", "A fox, and another fox")])?;
//! writer.commit()?;
//!
//! let index = Index::open(&folder)?;
//! let fox = index.dictionary()?.get("body", "fox").unwrap();
//! let found: Vec<_> = fox.postings().map(|it| (it.doc_id, it.term_frequency)).collect();
//! assert_eq!(found, [(0, 1), (1, 2)]);
//! assert_eq!(index.documents()?.get(1).unwrap().get("id").unwrap(), "2");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod committed;
mod error;
mod leftovers;
mod names;
mod read;
mod target;
mod totals;
mod walk;
mod write;

pub use check::{Checked, Options};
pub use committed::Committed;
pub use error::Error;
pub use read::{Dictionary, Documents, Index, Term, Terms};
/// The types that are generated from the spec.
pub use segspec_generated_minilucene_v1 as raw;
pub use target::{Part, Target};
pub use totals::Counts;
pub use walk::View;
pub use write::{
    Commit, Disk, DiskStep, IndexWriter, Interrupter, RealDisk, Schema, SegmentBuilder,
    WriterOptions, encode,
};
