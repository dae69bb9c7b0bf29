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

/// Frees `value` on another thread. That takes a while for millions of postings, and nothing
/// needs to wait for it.
fn discard(value: impl Send + 'static) {
    // If there is no thread to be had, the closure is dropped here, and the value with it.
    let _ = std::thread::Builder::new().spawn(move || drop(value));
}
