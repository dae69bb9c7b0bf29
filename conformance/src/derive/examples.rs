//! The vectors that a spec's author has added.

use std::path::Path;

use segspec_language::model::{Example, ExampleData, Medium};
use segspec_runtime::{Data, Directory};

use super::DeriveError;
use crate::{Subject, Vector};

pub fn vectors(subject: Subject<'_>) -> Result<Vec<Vector>, DeriveError> {
    let folder = subject.spec.files.first().and_then(|it| it.parent()).unwrap_or(Path::new(""));
    let own = subject.spec.examples.iter().filter(|example| example.ty == subject.ty);
    own.map(|example| {
        vector(subject, example, folder)
            .map_err(|problem| DeriveError::Example { name: example.name.clone(), problem })
    })
    .collect()
}

fn vector(subject: Subject<'_>, example: &Example, folder: &Path) -> Result<Vector, String> {
    let data = match &example.data {
        ExampleData::Inline(data) => data.clone(),
        ExampleData::Path(path) if subject.def().medium == Medium::Files => Data::Files(
            Directory::new(folder.join(path))
                .read_all()
                .map_err(|error| format!("is not there: {path}: {error}"))?,
        ),
        ExampleData::Path(path) => Data::Bytes(
            std::fs::read(folder.join(path))
                .map_err(|error| format!("is not there: {path}: {error}"))?,
        ),
    };
    let findings = subject.read(&example.params, &data).report.findings;
    let promised = example.breaks.as_deref();
    if findings.first().map(|finding| &*finding.rule.id) != promised {
        return Err(match findings.first() {
            Some(finding) => format!("breaks {finding}"),
            None => format!("does not break `{}`", promised.unwrap_or_default()),
        });
    }
    let name =
        format!("{}/{}/example/{}", subject.name(), promised.unwrap_or("valid"), example.name);
    Ok(Vector::judged(subject, name, example.doc.clone(), &example.params, data))
}
