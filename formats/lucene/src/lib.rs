//! Checks and reads Apache Lucene indexes. It takes no lock and never writes.
//!
//! ```
//! use segspec_lucene::{Index, Options, Target};
//! use segspec_runtime::Status;
//!
//! let target = Target::recognize("../../samples/lucene/10.6.0/compound".as_ref()).unwrap();
//! let checked = Index::check(&target, Options::default());
//! assert_eq!(checked.report.status(), Status::Sound);
//! assert_eq!(checked.index.segments.len(), 3);
//! ```
//!
//! [`Index::documents`] reads stored documents, and [`Index::reader`] all else.

mod check;
mod chunks;
mod columns;
mod doc_values;
mod document_set;
mod documents;
mod entries;
mod folder;
mod index;
mod input;
mod limits;
mod names;
mod norms;
mod numbers;
mod points;
mod postings;
mod reader;
mod segment;
mod stats;
mod stored;
mod survey;
mod target;
mod term_vectors;
mod terms;
mod vectors;

pub use check::{Checked, Counts};
pub use columns::{Columns, Row};
pub use doc_values::{DocValue, DocValues};
pub use documents::{Document, Documents, Event};
pub use folder::SEAL;
pub use index::{Index, Options};
pub use input::Outcome;
pub use norms::Norms;
pub use points::Points;
pub use postings::{Detail, Occurrence, Postings, PostingsBlock, blocks};
pub use reader::Reader;
pub use segment::Segment;
/// The types that the spec generates.
pub use segspec_generated_lucene as raw;
pub use stored::Value;
pub use survey::{Argument, Place, Share, Spelling, Subject, Survey, Wanted};
pub use target::Target;
pub use term_vectors::VectorTerm;
pub use terms::{Cursor, FieldOfIndex, LiveTerm, Shown, TermInfo, Terms};
pub use vectors::{Graph, Quantized, Vector, Vectors};
