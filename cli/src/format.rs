//! A format that `--spec` gives, and the file or folder that it is applied to.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use segspec_conformance::Subject;
use segspec_language::interpret::{Reader, Reading, Value};
use segspec_language::model::{Medium, Spec, Ty, TypeId};
use segspec_minilucene::{Target, raw};
use segspec_runtime::{Depth, Directory, Report, Selection, Source};

use crate::commands::MAPPED_LUCENE;

/// The options that apply a spec.
#[derive(clap::Args)]
pub struct Options {
    /// Go by this spec, with no compile step
    #[arg(long, value_name = "FILE")]
    pub spec: Option<PathBuf>,
    /// The type to go by [default: the one that lies in no other]
    #[arg(long = "type", value_name = "NAME", requires = "spec")]
    pub type_name: Option<String>,
    /// Something that the type must be told from outside
    #[arg(long = "param", value_name = "NAME=VALUE", requires = "spec")]
    pub params: Vec<String>,
}

/// A type of a spec, with its parameters.
pub struct Format {
    pub spec: Spec,
    pub ty: TypeId,
    pub params: Vec<Value>,
}

/// A file or a folder, opened.
pub struct Opened {
    pub directory: Directory,
    /// The file in it, unless the folder itself is meant.
    pub file: Option<String>,
    /// The part of a MiniLucene index that is meant, if there is no `--spec`.
    pub target: Option<Target>,
}

impl Options {
    /// These options, as they are typed.
    pub fn words(&self) -> Vec<String> {
        let spec = self.spec.iter().map(|it| ("--spec", it.to_string_lossy().into_owned()));
        let others = self
            .type_name
            .iter()
            .map(|it| ("--type", it.clone()))
            .chain(self.params.iter().map(|it| ("--param", it.clone())));
        spec.chain(others).flat_map(|(option, value)| [option.to_owned(), value]).collect()
    }

    /// The format, if there is a `--spec`.
    pub fn load(&self) -> Result<Option<Format>> {
        let Some(path) = &self.spec else { return Ok(None) };
        let spec = Spec::load_file(path)?;
        let names = |types: Vec<TypeId>| {
            types.iter().map(|&id| &*spec[id].name).collect::<Vec<_>>().join(", ")
        };
        let all = || names(Subject::all(&spec).map(|it| it.ty).collect());
        let ty = match (&self.type_name, &spec.outermost_types()[..]) {
            (Some(name), _) => {
                Subject::named(&spec, name)
                    .ok_or_else(|| {
                        anyhow!(
                            "`{name}` is no type that can be read by itself; those are {}",
                            all()
                        )
                    })?
                    .ty
            }
            (None, [only]) => *only,
            (None, []) => {
                bail!("{} has no type of its own that can be read by itself", path.display())
            }
            (None, several) => bail!("say which type with --type: {}", names(several.to_vec())),
        };
        let params = self.params(&spec, ty)?;
        Ok(Some(Format { spec, ty, params }))
    }

    fn params(&self, spec: &Spec, ty: TypeId) -> Result<Vec<Value>> {
        let def = &spec[ty];
        let mut values = vec![Value::Absent; def.params.len()];
        for given in &self.params {
            let (name, text) = given.split_once('=').context("--param takes NAME=VALUE")?;
            let index = def.params.iter().position(|it| it.name == name);
            let index = index.with_context(|| format!("{} has no parameter `{name}`", def.name))?;
            let json = match def.params[index].ty.present() {
                Ty::Text | Ty::Bytes | Ty::Enum(_) => text.into(),
                _ => serde_json::from_str(text).unwrap_or_else(|_| text.into()),
            };
            values[index] = Value::from_json(spec, &def.params[index].ty, &json)
                .with_context(|| format!("--param {name}"))?;
        }
        let missing = def
            .params
            .iter()
            .zip(&values)
            .find(|(it, value)| !it.ty.is_optional() && **value == Value::Absent);
        match missing {
            Some((param, _)) => bail!("{} needs --param {}=VALUE", def.name, param.name),
            None => Ok(values),
        }
    }
}

impl Opened {
    /// One file of a Lucene index, and all that is wrong with it.
    pub fn lucene(target: &segspec_lucene::Target) -> (Self, Report) {
        let segspec_lucene::Checked { index, report, .. } =
            segspec_lucene::Index::check(target, MAPPED_LUCENE);
        (
            Self { directory: index.into_directory(), file: target.file.clone(), target: None },
            report,
        )
    }
}

/// The spec of MiniLucene V1.
pub fn minilucene() -> Result<Spec> {
    Ok(Spec::load("minilucene-v1.yaml", raw::SPEC)?)
}

impl Format {
    /// `target`, as its spec has it.
    pub fn of(target: Target) -> Result<(Self, Opened)> {
        let (spec, (name, params)) = (minilucene()?, target.in_spec());
        let ty = spec.type_named(name).context("the built-in spec lacks a type of its own code")?;
        let params = params.into_iter().map(|it| it.map(Value::from).unwrap_or_default()).collect();
        Ok((
            Self { spec, ty, params },
            Opened {
                directory: Directory::mapped(&target.folder),
                file: None,
                target: Some(target),
            },
        ))
    }

    /// The type that describes all of one file of a Lucene index, unless that is walked part by part.
    pub fn of_lucene(target: &segspec_lucene::Target) -> Result<Option<Self>> {
        let Some(name) = target.type_name() else { return Ok(None) };
        let spec = crate::places::spec()?;
        let ty = spec.type_named(name).context("the built-in spec lacks a type of its own code")?;
        Ok(Some(Self { spec, ty, params: Vec::new() }))
    }

    pub fn open(&self, path: &Path) -> Result<Opened> {
        let def = &self.spec[self.ty];
        let is_folder =
            path.metadata().with_context(|| format!("cannot read {}", path.display()))?.is_dir();
        let what = if def.medium == Medium::Files { "a folder" } else { "a file" };
        ensure!(
            is_folder == (def.medium == Medium::Files),
            "{} is not {what}, which {} is",
            path.display(),
            def.name
        );
        if is_folder {
            return Ok(Opened { directory: Directory::mapped(path), file: None, target: None });
        }
        let name = path
            .file_name()
            .and_then(|it| it.to_str())
            .with_context(|| format!("the name of {} is not UTF-8", path.display()))?;
        let folder = path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
        Ok(Opened {
            directory: Directory::mapped(folder),
            file: Some(name.to_owned()),
            target: None,
        })
    }

    /// What `reader` makes of it. Findings name files from the folder that is open.
    pub fn read(
        &self,
        reader: Reader<'_>,
        Opened { directory, file, target }: &Opened,
    ) -> Result<Reading> {
        let mut reading = match file {
            Some(name) => {
                let bytes = directory.read(name).with_context(|| {
                    format!("cannot read {}", directory.root().join(name).display())
                })?;
                reader.read_file(self.ty, &self.params, name, bytes)
            }
            None => {
                let depth = |path: &str| target.as_ref().map_or(Depth::Full, |it| it.depth(path));
                reader.read_files(self.ty, &self.params, &Selection { source: directory, depth })
            }
        };
        reading.report.unreadable.extend(directory.confirm_unchanged().err());
        Ok(reading)
    }
}
