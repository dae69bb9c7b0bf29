//! The output of `cargo regen`: one module for each spec in `spec/`.

pub mod lucene;
pub mod minilucene_v1;
