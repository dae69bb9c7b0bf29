//! From documents or values to files, and those safely onto a disk.

mod analysis;
mod builder;
mod disk;
mod encode;
mod json_lines;
mod schema;
mod transaction;
mod writer;

pub use builder::SegmentBuilder;
pub use disk::{Disk, DiskStep, RealDisk};
pub use encode::encode;
pub use schema::Schema;
pub use transaction::{Interrupter, WriterOptions};
pub use writer::{Commit, IndexWriter};
