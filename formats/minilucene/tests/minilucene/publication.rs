//! A writer fails, or loses power, at each of its steps.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Barrier, Mutex};

use segspec_minilucene::{
    Disk, DiskStep, Error, IndexWriter, Interrupter, RealDisk, Schema, WriterOptions, raw,
};
use segspec_runtime::{Codec, Files};

use crate::{read_folder, sample, write_folder};

/// A file or folder as the system sees it, and as the disk holds it.
#[derive(Clone, Default)]
struct Node {
    contents: Option<Vec<u8>>,
    is_synced: bool,
    names: BTreeMap<String, usize>,
    synced_names: BTreeMap<String, usize>,
}

/// A file system in which nothing lasts until it is synced. Node 0 is the root.
#[derive(Clone)]
struct Model(Vec<Node>);

impl Model {
    fn holding(files: &Files) -> Self {
        let mut model = Self(vec![Node::default()]);
        for (path, contents) in files {
            for folder in Path::new(path).ancestors().skip(1).collect::<Vec<_>>().into_iter().rev()
            {
                if model.find(folder).is_none() {
                    model.link(folder, Node::default());
                }
            }
            model.link(path.as_ref(), Node { contents: Some(contents.clone()), ..Node::default() });
        }
        model
            .0
            .iter_mut()
            .for_each(|node| (node.is_synced, node.synced_names) = (true, node.names.clone()));
        model
    }

    fn find(&self, path: &Path) -> Option<usize> {
        path.iter().try_fold(0, |node, name| self.0[node].names.get(name.to_str()?).copied())
    }

    fn entry(&mut self, path: &Path) -> (&mut BTreeMap<String, usize>, String) {
        let parent = self.find(path.parent().unwrap()).unwrap();
        (&mut self.0[parent].names, path.file_name().unwrap().to_str().unwrap().to_owned())
    }

    fn link(&mut self, path: &Path, node: Node) {
        self.0.push(node);
        let (id, (names, name)) = (self.0.len() - 1, self.entry(path));
        names.insert(name, id);
    }

    fn unlink(&mut self, path: &Path) -> usize {
        let (names, name) = self.entry(path);
        names.remove(&name).unwrap()
    }

    fn apply(&mut self, step: DiskStep<'_>, root: &Path) {
        let inside = |path: &Path| path.strip_prefix(root).unwrap().to_owned();
        match step {
            DiskStep::CreateFolder(path) => self.link(&inside(path), Node::default()),
            DiskStep::CreateFile(path, contents) => self
                .link(&inside(path), Node { contents: Some(contents.into()), ..Node::default() }),
            DiskStep::SyncFile(path) | DiskStep::SyncFolder(path) => {
                let id = self.find(&inside(path)).unwrap();
                (self.0[id].is_synced, self.0[id].synced_names) = (true, self.0[id].names.clone());
            }
            DiskStep::Rename(from, to) => {
                let (id, (names, name)) = (self.unlink(&inside(from)), self.entry(&inside(to)));
                names.insert(name, id);
            }
            DiskStep::Remove(path) => _ = self.unlink(&inside(path)),
        }
    }

    /// All that could be in `node` after a power cut: each change that was not synced, kept or lost.
    fn survivors(&self, node: usize, path: &str) -> Vec<Files> {
        let Node { contents, is_synced, names, synced_names } = &self.0[node];
        if let Some(contents) = contents {
            let lengths = if *is_synced {
                vec![contents.len()]
            } else {
                vec![0, contents.len() / 2, contents.len()]
            };
            return lengths
                .into_iter()
                .map(|length| [(path[1..].to_owned(), contents[..length].to_vec())].into())
                .collect();
        }
        let all_names: std::collections::BTreeSet<&String> =
            names.keys().chain(synced_names.keys()).collect();
        all_names.into_iter().fold(vec![Files::new()], |so_far, name| {
            let mut nodes = vec![synced_names.get(name), names.get(name)];
            nodes.dedup();
            let of = |node: Option<&usize>| {
                node.map_or(vec![Files::new()], |&it| self.survivors(it, &format!("{path}/{name}")))
            };
            let options: Vec<Files> = nodes.into_iter().flat_map(of).collect();
            so_far
                .iter()
                .flat_map(|a| {
                    options.iter().map(|b| a.clone().into_iter().chain(b.clone()).collect())
                })
                .collect()
        })
    }
}

/// Passes steps on to the real disk, but for the `failing` ones, and keeps a model after each.
struct FaultyDisk {
    root: PathBuf,
    failing: std::ops::Range<usize>,
    models: Mutex<Vec<Model>>,
    steps: Mutex<Vec<String>>,
}

impl Disk for FaultyDisk {
    fn run(&self, step: DiskStep<'_>) -> io::Result<()> {
        let mut models = self.models.lock().unwrap();
        let mut model = models.last().unwrap().clone();
        let outcome = match step {
            _ if self.failing.contains(&(models.len() - 1)) => {
                Err(io::ErrorKind::StorageFull.into())
            }
            // The model knows what these mean, and the real ones are slow.
            DiskStep::SyncFile(_) | DiskStep::SyncFolder(_) => Ok(()),
            _ => RealDisk.run(step),
        };
        if outcome.is_ok() {
            model.apply(step, &self.root);
        }
        models.push(model);
        let (DiskStep::CreateFolder(path)
        | DiskStep::CreateFile(path, _)
        | DiskStep::SyncFile(path)
        | DiskStep::SyncFolder(path)
        | DiskStep::Rename(_, path)
        | DiskStep::Remove(path)) = step;
        let name = path.file_name().unwrap().to_string_lossy();
        let name = if name.starts_with(".tmp-seg") { "DRAFT" } else { &name };
        self.steps
            .lock()
            .unwrap()
            .push(format!("{} {name}", format!("{step:?}").split('(').next().unwrap()));
        outcome
    }
}

fn schema() -> Schema {
    Schema::from_json(&std::fs::read(sample("two-documents").join("schema.json")).unwrap()).unwrap()
}

fn in_index_folder(files: Files) -> Files {
    files.into_iter().map(|(name, contents)| (format!("index/{name}"), contents)).collect()
}

/// The index in `files`, which must be whole. One with no segments yet counts as none.
fn committed(files: &Files) -> Option<raw::Index> {
    let files: Files = files
        .iter()
        .filter_map(|(name, it)| Some((name.strip_prefix("index/")?.to_owned(), it.clone())))
        .collect();
    let index =
        files.contains_key("manifest.json").then(|| raw::Index::decode(&files, &()).unwrap());
    index.filter(|index| index.manifest.commit_generation > 0)
}

/// Adds a document to what `before` holds, and gives the outcome, the files and the disk.
fn write(
    before: &Files,
    failing: std::ops::Range<usize>,
) -> (Result<(), Error>, Files, Arc<FaultyDisk>) {
    let root = write_folder(before);
    let models = vec![Model::holding(before)].into();
    let disk = Arc::new(FaultyDisk {
        root: root.path().to_owned(),
        failing,
        models,
        steps: Mutex::default(),
    });
    let (folder, options) =
        (root.path().join("index"), WriterOptions { disk: disk.clone(), ..Default::default() });
    let writer = if before.is_empty() {
        IndexWriter::create_with(folder, schema(), options)
    } else {
        IndexWriter::append_with(folder, options)
    };
    let outcome = writer
        .and_then(|mut writer| writer.add([("body", "one more")]).and_then(|()| writer.commit()));
    (outcome.map(drop), read_folder(root.path()), disk)
}

fn at_every_step(before: &Files) {
    let (outcome, after, disk) = write(before, 0..0);
    outcome.unwrap();
    let (old, new, models) = (committed(before), committed(&after), disk.models.lock().unwrap());
    assert!(old != new && new.is_some());
    assert!(
        models.last().unwrap().survivors(0, "").iter().all(|files| committed(files) == new),
        "a commit lasts"
    );

    let mut images = 0;
    for step in 0..models.len() - 1 {
        for failing in [step..step + 1, step..usize::MAX] {
            let (outcome, after, disk) = write(before, failing.clone());
            if outcome.is_ok() {
                assert_eq!(committed(&after), new);
            } else if failing.len() == 1 && committed(&after) != new {
                assert_eq!(after, *before, "a failure at step {step} leaves nothing behind");
            }
            for files in
                disk.models.lock().unwrap()[step..].iter().flat_map(|model| model.survivors(0, ""))
            {
                assert!([&old, &new].contains(&&committed(&files)), "step {step}");
                images += 1;
            }
        }
    }
    println!("{} steps, {images} images of the disk", models.len() - 1);
}

#[test]
fn an_append_leaves_the_old_commit_or_the_new() {
    at_every_step(&in_index_folder(read_folder(&sample("two-documents"))));
}

#[test]
fn a_new_index_is_empty_or_whole() {
    at_every_step(&Files::new());
}

#[test]
fn the_steps_come_in_the_documented_order() {
    let (_, _, disk) = write(&in_index_folder(read_folder(&sample("two-documents"))), 0..0);
    let written = ["terms.bin", "postings.bin", "stored.bin", "norms.bin", "segment.json"]
        .map(|it| format!("CreateFile {it}, SyncFile {it}"));
    let expected = format!(
        "CreateFile .writer.lock, CreateFolder DRAFT, {}, SyncFolder DRAFT, Rename seg_000002, SyncFolder segments, \
         CreateFile manifest.tmp, SyncFile manifest.tmp, Rename manifest.json, SyncFolder index, Remove .writer.lock",
        written.join(", ")
    );
    assert_eq!(disk.steps.lock().unwrap().join(", "), expected);
}

#[test]
fn of_two_writers_at_once_one_is_refused() {
    for is_new in [true, false].repeat(20) {
        let root = write_folder(&if is_new {
            Files::new()
        } else {
            in_index_folder(read_folder(&sample("two-documents")))
        });
        let (folder, barrier) = (root.path().join("index"), Barrier::new(2));
        let open = || {
            barrier.wait();
            if is_new {
                IndexWriter::create(&folder, schema())
            } else {
                IndexWriter::append(&folder)
            }
        };
        let writers = std::thread::scope(|scope| {
            [scope.spawn(open), scope.spawn(open)].map(|it| it.join().unwrap())
        });
        let ([Ok(winner), Err(refusal)] | [Err(refusal), Ok(winner)]) = writers else {
            panic!("exactly one gets the lock")
        };
        assert!(matches!(refusal, Error::Locked { .. }), "{refusal}");
        winner.commit().unwrap();
    }
}

#[test]
fn an_interrupted_writer_releases_its_lock_and_does_no_more() {
    let (before, interrupter) = (read_folder(&sample("two-documents")), Interrupter::default());
    let root = write_folder(&before);
    let options = WriterOptions { interrupter: interrupter.clone(), ..Default::default() };
    let writer = IndexWriter::append_with(root.path(), options).unwrap();
    interrupter.interrupt();
    assert!(matches!(writer.commit(), Err(Error::Interrupted)));
    assert_eq!(read_folder(root.path()), before);
}

#[test]
fn a_new_segment_passes_over_what_a_crash_has_left() {
    let mut files = read_folder(&sample("two-documents"));
    files.extend(
        ["segments/seg_000002/terms.bin", "manifest.tmp"]
            .map(|name| (name.to_owned(), b"left".to_vec())),
    );
    let root = write_folder(&files);
    let mut writer = IndexWriter::append(root.path()).unwrap();
    writer.add([("body", "x")]).unwrap();
    assert_eq!(writer.commit().unwrap().segment, Some(3));
    assert_eq!(
        raw::Index::decode(&read_folder(root.path()), &())
            .unwrap()
            .manifest
            .next_segment_generation,
        4
    );
}
