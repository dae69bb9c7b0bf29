//! The places that a walk over a Lucene index has read.

mod spans;
mod values;

use std::ops::Range;

use anyhow::{Context, Result};
use segspec_language::interpret::Value;
use segspec_language::model::{Spec, TypeId};
use segspec_lucene::{Index, Place, Target, Wanted, raw};
use segspec_runtime::{Directory, Report, Sizes, Source};
pub use values::Parts;

use crate::commands::MAPPED_LUCENE;
use crate::output::progress::Progress;

pub struct Places {
    pub spec: Spec,
    pub directory: Directory,
    pub places: Vec<Place>,
    /// Those of the whole index, if they were asked for.
    pub sizes: Option<Sizes>,
}

pub fn spec() -> Result<Spec> {
    Ok(Spec::load("lucene.yaml", raw::SPEC)?)
}

fn type_named(spec: &Spec, name: &str) -> Result<TypeId> {
    spec.type_named(name).with_context(|| format!("Lucene's spec has no type `{name}`"))
}

impl Places {
    /// What lies in the `window` of each file that `target` means, in order, and all that is wrong.
    pub fn survey(
        target: &Target,
        window: impl Fn(&str) -> Range<usize> + Clone + Send + Sync + 'static,
        with_sizes: bool,
    ) -> Result<(Self, Report)> {
        let wanted = Wanted { sizes: with_sizes, ..Wanted::places(window.clone()) };
        let (checked, mut survey) =
            Progress::during("walking", || Index::survey(target, MAPPED_LUCENE, wanted))?;
        let (mut files, sizes) =
            (survey.take_by_file(), with_sizes.then(|| survey.into_sizes(&checked)));
        let (directory, report, mut places) =
            (checked.index.into_directory(), checked.report, Vec::new());
        if let Some(file) = &target.file {
            files.entry((**file).into()).or_default();
        }
        // The commit is where an index starts.
        let (commits, others): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|it| !it.0.starts_with('_'));
        for (file, own) in commits.into_iter().rev().chain(others) {
            let (Range { start, end }, size) =
                (window(&file), directory.read(&file).map_or(0, <[u8]>::len));
            places.extend(Place::in_order(own, &file, start..end.min(size)));
        }
        Ok((Self { spec: spec()?, directory, places, sizes }, report))
    }

    /// What is read on the way to one term, and of its postings.
    pub fn of_term(target: &Target, field: &str, term: &[u8]) -> Result<(Self, Report)> {
        let (index, report, places) =
            Progress::during("verifying", || Index::follow(target, MAPPED_LUCENE, field, term));
        Ok((Self { spec: spec()?, directory: index.into_directory(), places, sizes: None }, report))
    }

    /// The type of `place`, and its parameters.
    fn typed(&self, place: &Place) -> Result<(TypeId, Vec<Value>)> {
        let ty = type_named(&self.spec, place.type_name)?;
        let params = self.spec[ty].params.iter().zip(&place.arguments).map(|(param, argument)| {
            Ok(Value::from_json(&self.spec, &param.ty, &serde_json::to_value(argument)?)?)
        });
        Ok((ty, params.collect::<Result<_>>()?))
    }
}
