//! The segspec language: from YAML to a checked [`Spec`], and the interpreter that says what a
//! spec means.
//!
//! ```
//! use segspec_language::{Spec, interpret::Reader};
//! use segspec_runtime::Data;
//!
//! let spec = Spec::load("ids.yaml", "
//! format: ids
//! types:
//!   Ids:
//!     list: uvarint
//!     count: uvarint
//!     rules:
//!       ids-sorted: { increasing: item, doc: Readers search the list. }
//! ")?;
//! let ids = spec.type_named("Ids").unwrap();
//! let reading = Reader::new(&spec).read(ids, &[], &Data::Bytes(vec![2, 7, 5]));
//! assert_eq!(reading.report.findings[0].to_string(), "ids-sorted: 5 follows 7 (offset 2, [1])");
//! # Ok::<(), segspec_language::Diagnostics>(())
//! ```

mod check;
mod diagnostic;
pub mod interpret;
pub mod model;
pub mod names;
mod syntax;

pub use diagnostic::{Diagnostic, Diagnostics};
pub use model::Spec;

use self::syntax::{bundle, yaml};

/// The JSON Schema of a spec, for editors.
pub const SCHEMA: &str = include_str!("spec.schema.json");

impl Spec {
    /// Checks the YAML in `source`. Diagnostics call it `path`.
    pub fn load(path: &str, source: &str) -> Result<Self, Diagnostics> {
        let source = bundle::normalized(source);
        let parts = bundle::parts(&source).into_iter();
        let roots: Result<Vec<_>, _> = parts.map(|(part, _)| yaml::parse(&source, part)).collect();
        roots
            .map_err(|diagnostic| vec![diagnostic])
            .and_then(|roots| check::check(&source, &roots))
            .map_err(|list| Diagnostics::new(path, source.clone(), list))
    }

    /// Checks the spec in the file at `path`, with all that it imports.
    pub fn load_file(path: &std::path::Path) -> Result<Self, Diagnostics> {
        let name = path.display().to_string();
        let mut source = bundle::read(path).map_err(|it| Diagnostics::unreadable(&name, &it))?;
        match bundle::gather(path, &mut source) {
            Ok(files) => Ok(Self { files, ..Self::load(&name, &source)? }),
            Err(diagnostic) => Err(Diagnostics::new(&name, source, vec![diagnostic])),
        }
    }
}

/// The YAML in `source` as JSON with every scalar a string: all that a spec's meaning rests on.
pub fn yaml_outline(source: &str) -> Option<serde_json::Value> {
    yaml::parse(source, 0..source.len()).ok().map(|root| root.outline())
}
