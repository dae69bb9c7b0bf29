//! What the targets for Lucene share.
//!
//! An input's first byte chooses an index that Lucene wrote. Each five after it make an edit: a
//! file, an offset in it, and a change. Checksums are mended, so that they stop nothing.

mod reading;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use segspec_lucene::{Index, Options, SEAL, Target, raw};
use segspec_runtime::{Codec, Directory, Files, Status};
use tempfile::TempDir;

/// A copy of an index, and the files of it that are edited.
struct Sample {
    copy: TempDir,
    files: Vec<(String, Vec<u8>)>,
}

/// A fuzz target for some files of Lucene's.
pub struct LuceneTarget(Vec<Sample>);

impl Sample {
    fn new(index: &Path, extensions: &[&str]) -> Self {
        let (all, copy): (Files, _) =
            (Directory::new(index).read_all().unwrap(), tempfile::tempdir().unwrap());
        all.iter().for_each(|(name, bytes)| fs::write(copy.path().join(name), bytes).unwrap());
        let is_meant =
            |name: &str| extensions.contains(&name.rsplit_once('.').map_or("segments", |it| it.1));
        Self { copy, files: all.into_iter().filter(|it| is_meant(&it.0)).collect() }
    }

    /// It writes in place, since ext4 sends a file to the disk that has been emptied and refilled.
    fn put(&self, number: usize, bytes: &[u8]) {
        let path = self.copy.path().join(&self.files[number].0);
        let mut file = fs::File::options().write(true).open(path).unwrap();
        file.write_all(bytes).and_then(|()| file.set_len(bytes.len() as u64)).unwrap();
    }
}

fn edit(body: &mut Vec<u8>, at: usize, how: u8, byte: u8) {
    let at = at % body.len().max(1);
    match (how, body.get_mut(at)) {
        (0..=9, Some(old)) => *old = byte,
        (10..=12, Some(old)) => *old ^= 1 << (byte % 8),
        (13, Some(_)) => body.drain(at..body.len().min(at + usize::from(byte))).for_each(drop),
        (14, Some(_)) => body.iter_mut().skip(at).take(byte.into()).for_each(|it| *it = 0xff),
        _ => body.insert(at, byte),
    }
}

impl LuceneTarget {
    /// One that edits the files with these `extensions`, in the samples of these `kinds`.
    pub fn new(kinds: &[&str], extensions: &[&str]) -> Self {
        // With more threads, the same input would cover other branches from run to run.
        rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
        let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../samples/lucene");
        let mut versions: Vec<PathBuf> =
            samples.read_dir().unwrap().map(|it| it.unwrap().path()).collect();
        versions.sort();
        let indexes =
            versions.iter().flat_map(|version| kinds.iter().map(|kind| version.join(kind)));
        Self(
            indexes
                .map(|it| Sample::new(&it, extensions))
                .filter(|it| !it.files.is_empty())
                .collect(),
        )
    }

    /// Tests one input. It panics on a bug.
    pub fn run(&self, input: &[u8]) {
        let Some((&choice, edits)) = input.split_first() else { return };
        let sample = &self.0[usize::from(choice) % self.0.len()];
        let mut bodies = std::collections::BTreeMap::new();
        for &[file, low, middle, high, byte] in edits.as_chunks().0 {
            let number = usize::from(file) % sample.files.len();
            let sound = &sample.files[number].1;
            let body = bodies.entry(number).or_insert_with(|| sound[..sound.len() - SEAL].to_vec());
            edit(body, u32::from_le_bytes([low, middle, high % 16, 0]) as usize, high / 16, byte);
        }
        for (&number, body) in &bodies {
            let sealed = raw::SealedFile { body: body.clone(), ..Default::default() };
            sample.put(number, &raw::SealedFile::encode(&sealed, &()).unwrap());
        }
        for file in bodies.keys().map(|&number| &*sample.files[number].0) {
            let check = |file: Option<&str>| {
                let target =
                    Target { folder: sample.copy.path().to_owned(), file: file.map(Into::into) };
                Index::check(&target, Options::default())
            };
            // A check of one file is much quicker, but leaves out what it blames on another.
            let checked = check(Some(file));
            if let Err(error) = reading::all_with(&checked.index, file)
                && checked.report.status() == Status::Sound
            {
                assert_ne!(check(None).report.status(), Status::Sound, "{error}");
            }
        }
        bodies.keys().for_each(|&number| sample.put(number, &sample.files[number].1));
    }
}

/// Defines a target, from the arguments of [`LuceneTarget::new`].
#[macro_export]
macro_rules! lucene_target {
    ($kinds:expr, $extensions:expr) => {
        static TARGET: ::std::sync::LazyLock<$crate::LuceneTarget> =
            ::std::sync::LazyLock::new(|| $crate::LuceneTarget::new(&$kinds, &$extensions));

        ::libfuzzer_sys::fuzz_target!(|input: &[u8]| TARGET.run(input));
    };
}
