//! What generated code and the interpreter both call: primitives, rule checks and findings.
//!
//! Programs mostly meet this crate through [`Codec`], which every generated type implements, and
//! through the [`Finding`] that says what is wrong with some bytes.

pub mod check;
#[cfg(feature = "checksums")]
pub mod checksums;
pub mod codec;
#[cfg(feature = "compression")]
pub mod compression;
#[cfg(feature = "directory")]
mod directory;
mod finding;
mod fixed;
mod folder;
pub mod functions;
#[cfg(feature = "json")]
pub mod json;
mod key;
pub mod lanes;
#[cfg(feature = "directory")]
mod mapping;
pub mod packing;
mod path;
mod pool;
pub mod read;
mod report;
pub mod rule;
mod show;
pub mod simd;
mod sizes;
mod threads;
pub mod view;
pub mod wire;
pub mod write;

pub use codec::{Codec, Data, Draft, Error};
#[cfg(feature = "directory")]
pub use directory::Directory;
pub use finding::{Context, Fault, Finding};
pub use fixed::ByteOrder;
pub use folder::{Depth, Files, Folder, FolderWriter, Selection, Source};
pub use lanes::Lanes;
pub use path::{Path, Step};
pub use pool::{Extent, Pool};
pub use read::Parsed;
pub use report::{Aside, Report, Status, Unreadable};
pub use rule::{Level, Rule};
pub use show::{Show, show_parts};
pub use sizes::Sizes;
pub use {nom, serde, serde_with};

/// An observer that takes no interest in anything.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unobserved;

/// An observer that stops at the first rule of level `note`, so that it can be reported.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoteSeeker;

/// An observer that can follow several folders at once.
pub trait Fork: Send {
    /// An observer for one folder, which has seen nothing yet.
    fn fork(&self) -> Self;

    /// Takes in what a fork has seen. Forks are joined in the order of their folders.
    fn join(&mut self, fork: Self);
}

impl Fork for Unobserved {
    fn fork(&self) -> Self {
        Self
    }

    fn join(&mut self, _fork: Self) {}
}
