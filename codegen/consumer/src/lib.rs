//! Generated code, got in the ways that users get it.

/// MiniLucene V1, from a build script.
pub mod built {
    include!(concat!(env!("OUT_DIR"), "/minilucene_v1.rs"));
}

/// MiniLucene V1, from the macro.
pub mod expanded {
    segspec_macros::spec!("../../spec/minilucene-v1.yaml");
}

/// A spec that tries to trip the generator up.
pub mod awkward {
    include!(concat!(env!("OUT_DIR"), "/awkward.rs"));
}
