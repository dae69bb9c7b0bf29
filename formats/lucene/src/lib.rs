//! Checks Apache Lucene indexes and reads their documents. It takes no lock and never writes.
//!
//! ```
//! use segspec_lucene::{Index, Options, Target};
//! use segspec_runtime::Status;
//!
//! let target = Target::recognize("../../samples/lucene/10.6.0/compound".as_ref()).unwrap();
//! let (index, report) = Index::check(&target, Options { quick: true, ..Options::default() });
//! assert_eq!(report.status(), Status::Sound);
//! assert_eq!(index.segments.len(), 3);
//! ```

mod check;
mod documents;
mod folder;
mod index;
mod names;
mod segment;
mod stored;
mod target;

pub use documents::{Document, Documents, Event};
pub use index::{Index, Options};
pub use segment::Segment;
/// The types that the spec generates.
pub use segspec_generated::lucene as raw;
pub use stored::Value;
pub use target::Target;
