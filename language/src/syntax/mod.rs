//! From text to trees that remember where each part stood.

pub mod bundle;
pub mod expr;
pub mod yaml;
