//! Generated code, got in the ways that users get it.
#![cfg(not(packaged))]

use std::sync::atomic::AtomicUsize;

/// MiniLucene V1, from a build script.
pub mod built {
    include!(concat!(env!("OUT_DIR"), "/minilucene_v1.rs"));
}

/// MiniLucene V1, from the macro.
pub mod expanded {
    segspec_macros::spec!("../../spec/minilucene-v1.yaml");
}

/// MiniLucene V1, with the check that [`SWITCHED_OFF`] names left out.
#[allow(clippy::all, reason = "the switches are not meant to read well")]
pub mod switchable {
    include!(concat!(env!("OUT_DIR"), "/switchable.rs"));
}

/// A place in [`switchable::CHECKS`].
pub static SWITCHED_OFF: AtomicUsize = AtomicUsize::new(usize::MAX);

/// Something to do with each generated type.
pub trait Visitor {
    /// Does it with `C`, which was generated from `spec`.
    fn visit<C: segspec_runtime::Codec>(&mut self, spec: &'static str);
}

// A module for each spec in `specs/`, and the functions that visit their types.
include!(concat!(env!("OUT_DIR"), "/modules.rs"));
