//! What a cargo-fuzz target needs, so that each is a few lines.
//!
//! The first byte of an input chooses what the rest is. Odd: choices for a random value and its
//! damage. Even: two bytes that choose a valid value to start from, and then the contents of the
//! files to put in the place of its own, with [`SEPARATOR`] between them.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;

use segspec_language::interpret::{Piece, Site, Writer};
use segspec_language::model::Spec;
use segspec_runtime::{Codec, Data, Files, functions};

use crate::oracle::Oracle;
use crate::{Case, Subject, Vector, random};

/// What stands between two files in an input.
pub const SEPARATOR: &[u8] = b"\xfe\xed\xf1\x1e";

const AS_THEY_ARE: u8 = 0;
const RANDOM: u8 = 1;
/// The files that record checksums are written afresh, so that they do not wall the fuzzer off.
const REPAIRED: u8 = 2;

/// How many choices make a random value of some size.
const CHOICES: usize = 200;
/// From an empty corpus, inputs stay short for minutes. Fewer choices than this would make only
/// trivial values, so they serve as a seed for more.
const FEWEST_CHOICES: usize = 40;

/// A valid value whose files the fuzzer replaces.
struct Base {
    case: Case,
    files: Files,
    /// The files that change when another one does.
    records: Vec<String>,
}

/// A fuzz target for the generated type `C`.
pub struct Target<C> {
    oracle: Oracle<'static, C>,
    /// The files that the fuzzer controls; all of them, if this is empty.
    focus: &'static [&'static str],
    bases: Vec<Base>,
    seeds: Vec<Vec<u8>>,
}

/// Plain bytes count as one file with no name.
fn as_files(data: &Data) -> Files {
    match data {
        Data::Bytes(bytes) => [(String::new(), bytes.clone())].into(),
        Data::Files(files) => files.clone(),
    }
}

fn write_with(
    subject: Subject<'_>,
    case: &Case,
    mut change: impl FnMut(&str, &mut Vec<u8>),
) -> Option<Data> {
    let mut tamper = |site: Site, bytes: &mut Vec<u8>| match &site.piece {
        Piece::File(name) | Piece::Pool(name) => change(name, bytes),
        Piece::Input => change("", bytes),
        _ => {}
    };
    Writer::new(subject.spec)
        .tampering(&mut tamper)
        .write_unchecked(subject.ty, &case.params, &case.value)
        .ok()
}

impl<C: Codec> Target<C> {
    /// A target for `C`, which was generated from the spec `source`, that mutates the files in
    /// `focus`, or all if that is empty.
    pub fn new(source: &str, focus: &'static [&'static str]) -> Self {
        let spec: &'static Spec = Box::leak(Box::new(
            Spec::load("the spec", source).expect("code was generated from it"),
        ));
        let mut target =
            Self { oracle: Oracle::new(spec), focus, bases: Vec::new(), seeds: Vec::new() };
        // Accepted vectors come first, so the others find a base.
        for vector in target.oracle.subject.vectors() {
            let seed = target.seed(&vector);
            target.seeds.extend(seed);
        }
        target
            .seeds
            .extend((0..64).map(|seed| [&[RANDOM][..], &random::entropy(seed, CHOICES)].concat()));
        target
    }

    fn controls(&self, name: &str) -> bool {
        self.focus.is_empty() || self.focus.contains(&name)
    }

    fn seed(&mut self, vector: &Vector) -> Option<Vec<u8>> {
        let (subject, files) = (self.oracle.subject, as_files(&vector.data));
        let params = subject.params_from_json(&vector.params).ok()?;
        let has_names = |base: &Base| base.files.keys().eq(files.keys());
        let fits = |base: &Base| {
            base.case.params == params
                && has_names(base)
                && base.files.iter().all(|(name, it)| self.controls(name) || files[name] == *it)
        };
        let mut index = self.bases.iter().position(fits);
        if index.is_none() && vector.value.is_some() {
            index = Some(self.bases.len());
            self.bases.push(Base::new(
                subject,
                Case { value: subject.read(&params, &vector.data).value, params },
            )?);
        }
        let index = index.or_else(|| self.bases.iter().position(has_names))?;
        let contents: Vec<&[u8]> =
            files.iter().filter(|(name, _)| self.controls(name)).map(|(_, it)| &it[..]).collect();
        let mode =
            if vector.value.is_some() && !vector.decode_only { REPAIRED } else { AS_THEY_ARE };
        Some([&[mode][..], &(index as u16).to_le_bytes(), &contents.join(SEPARATOR)].concat())
    }

    /// The vectors, as inputs.
    pub fn seeds(&self) -> &[Vec<u8>] {
        &self.seeds
    }

    /// Tests one input. It panics on a bug.
    pub fn run(&self, input: &[u8]) {
        match input {
            [mode, choices @ ..] if mode & RANDOM != 0 && choices.len() < FEWEST_CHOICES => {
                let seed = BuildHasherDefault::<DefaultHasher>::new().hash_one(input);
                self.oracle.check_random(&random::entropy(seed, CHOICES));
            }
            [mode, choices @ ..] if mode & RANDOM != 0 => drop(self.oracle.check_random(choices)),
            [mode, low, high, contents @ ..] if !self.bases.is_empty() => {
                let base =
                    &self.bases[usize::from(u16::from_le_bytes([*low, *high])) % self.bases.len()];
                if let Some(data) = self.assemble(base, contents, mode & REPAIRED != 0) {
                    self.oracle.check_data(&base.case.params, &data);
                }
            }
            _ => {}
        }
    }

    fn assemble(&self, base: &Base, contents: &[u8], is_repaired: bool) -> Option<Data> {
        let ends = memchr::memmem::find_iter(contents, SEPARATOR).chain([contents.len()]);
        let parts = ends.scan(0, |start, end| {
            Some(&contents[std::mem::replace(start, end + SEPARATOR.len())..end])
        });
        let parts: Vec<(&String, &[u8])> =
            base.files.keys().filter(|name| self.controls(name)).zip(parts).collect();
        if !is_repaired || base.records.is_empty() {
            let mut files = base.files.clone();
            files.extend(parts.into_iter().map(|(name, part)| (name.clone(), part.to_vec())));
            return Some(files.remove("").map_or(Data::Files(files), Data::Bytes));
        }
        write_with(self.oracle.subject, &base.case, |name, bytes| {
            let part = parts.iter().find(|(it, _)| *it == name && !base.records.contains(it));
            part.into_iter().for_each(|(_, part)| *bytes = part.to_vec());
        })
    }
}

impl Base {
    fn new(subject: Subject<'_>, case: Case) -> Option<Self> {
        let (files, mut records) = (as_files(&subject.write(&case)?), Vec::new());
        for changed in files.keys() {
            let after = as_files(&write_with(subject, &case, |name, bytes| {
                bytes.extend((name == changed).then_some(0))
            })?);
            records.extend(
                files
                    .keys()
                    .filter(|name| *name != changed && after[*name] != files[*name])
                    .cloned(),
            );
        }
        Some(Self { case, files, records })
    }
}

/// Puts `seeds` into the corpus that cargo-fuzz keeps for this target, if this run uses it.
/// A corpus that is named on the command line is left as it is.
pub fn plant(seeds: &[Vec<u8>]) {
    let folders = std::env::args_os().skip(1).map(PathBuf::from).filter(|path| path.is_dir());
    for corpus in
        folders.filter(|path| path.parent().is_some_and(|parent| parent.ends_with("corpus")))
    {
        for seed in seeds {
            let path = corpus.join(format!("vector-{}", &functions::sha256(seed)[..16]));
            std::fs::write(&path, seed)
                .unwrap_or_else(|error| panic!("cannot write {path:?}: {error}"));
        }
    }
}

/// Defines a cargo-fuzz target for a generated type. The crate also needs `libfuzzer-sys`.
///
/// It takes the type, the `SPEC` of its module, and optionally the files to concentrate on.
#[macro_export]
macro_rules! fuzz_target {
    ($codec:ty, $spec:expr $(, [$($file:literal),+])?) => {
        static TARGET: ::std::sync::LazyLock<$crate::fuzz::Target<$codec>> =
            ::std::sync::LazyLock::new(|| $crate::fuzz::Target::new($spec, &[$($($file),+)?]));

        ::libfuzzer_sys::fuzz_target!(
            init: $crate::fuzz::plant(TARGET.seeds()),
            |input: &[u8]| TARGET.run(input)
        );
    };
}
