//! Folders of files, wherever they are kept.

use std::collections::BTreeMap;
use std::io;

use crate::write::{Out, Written};
use crate::{Draft, Fault, rule, threads};

/// The number of items from which writing takes longer than handing it to threads.
const WORTH_THREADS: usize = 2000;

/// Files in memory, by their path. Paths are relative and use `/`.
pub type Files = BTreeMap<String, Vec<u8>>;

/// How far a file is to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// Not at all. It need not exist.
    Skip,
    /// As a whole, for its length and checksum.
    Checksum,
    /// Field by field.
    Full,
}

/// Somewhere that files come from.
pub trait Source: Sync {
    /// The contents of the file at `path`. One that is missing gives [`io::ErrorKind::NotFound`].
    fn read(&self, path: &str) -> io::Result<&[u8]>;

    /// How far the file at `path` is to be read.
    fn depth(&self, _path: &str) -> Depth {
        Depth::Full
    }
}

impl Source for Files {
    fn read(&self, path: &str) -> io::Result<&[u8]> {
        self.get(path).map(Vec::as_slice).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

/// A source of which only some files are wanted.
#[derive(Debug)]
pub struct Selection<'a, S: ?Sized, F> {
    /// Where the files come from.
    pub source: &'a S,
    /// How far the file at a path is to be read.
    pub depth: F,
}

impl<S: Source + ?Sized, F: Fn(&str) -> Depth + Sync> Source for Selection<'_, S, F> {
    fn read(&self, path: &str) -> io::Result<&[u8]> {
        self.source.read(path)
    }

    fn depth(&self, path: &str) -> Depth {
        (self.depth)(path)
    }
}

/// A folder of a [`Source`].
#[derive(Clone)]
pub struct Folder<'a> {
    pub(crate) source: &'a dyn Source,
    prefix: String,
}

impl<'a> Folder<'a> {
    /// The top folder of `source`.
    pub fn root(source: &'a dyn Source) -> Self {
        Self { source, prefix: String::new() }
    }

    /// The folder `name` in this one.
    pub fn child(&self, name: &str) -> Self {
        Self { source: self.source, prefix: format!("{}{name}/", self.prefix) }
    }

    /// The path, from the top, of the file `name` in this folder.
    pub fn path(&self, name: &str) -> String {
        [&self.prefix, name].concat()
    }

    /// The contents of the file `name`.
    pub fn read(&self, name: &str) -> io::Result<&'a [u8]> {
        self.source.read(&self.path(name))
    }
}

/// A folder that a writer is filling.
#[derive(Debug)]
pub struct FolderWriter<'a> {
    draft: &'a mut Draft<Files>,
    prefix: String,
}

impl<'a> FolderWriter<'a> {
    /// The top folder of `draft`.
    pub fn root(draft: &'a mut Draft<Files>) -> Self {
        Self { draft, prefix: String::new() }
    }

    /// The folder `name` in this one.
    pub fn child(&mut self, name: &str) -> FolderWriter<'_> {
        FolderWriter { prefix: format!("{}{name}/", self.prefix), draft: self.draft }
    }

    /// The path, from the top, of the file `name` in this folder.
    pub fn path(&self, name: &str) -> String {
        [&self.prefix, name].concat()
    }

    /// Adds the file `name`.
    pub fn insert(&mut self, name: &str, contents: Out) {
        let is_twin = self.draft.output.insert(self.path(name), contents.bytes).is_some();
        self.draft.is_doubted |= contents.is_doubted || is_twin;
    }

    /// Has the files read back.
    pub fn doubt(&mut self) {
        self.draft.is_doubted = true;
    }

    /// Adds the file `name`, with what `contents` writes.
    pub fn file(&mut self, name: &str, contents: impl FnOnce(&mut Out) -> Written) -> Written {
        let mut out = Out::default();
        contents(&mut out)?;
        self.insert(name, out);
        Ok(())
    }

    /// Runs `writers`, which add different files. With many `items` to write, they share the cores.
    pub fn each(
        &mut self,
        items: usize,
        writers: &[&(dyn Fn(&mut FolderWriter<'_>) -> Written + Sync)],
    ) -> Written {
        if items < WORTH_THREADS {
            return writers.iter().try_for_each(|write| write(self));
        }
        let written = threads::map(writers.to_vec(), |write| {
            let mut draft = Draft::default();
            write(&mut FolderWriter { draft: &mut draft, prefix: self.prefix.clone() })
                .map(|()| draft)
        });
        for draft in written {
            let Draft { output, is_doubted } = draft?;
            let mut top = FolderWriter::root(self.draft);
            output
                .into_iter()
                .for_each(|(path, bytes)| top.insert(&path, Out { bytes, is_doubted }));
        }
        Ok(())
    }

    /// The contents of a file that has been added.
    pub fn written(&self, name: &str) -> Option<&[u8]> {
        self.draft.output.get(&self.path(name)).map(Vec::as_slice)
    }

    /// Pairs a file that may be absent with its name, which must be absent with it.
    pub fn named<T>(name: Option<String>, value: Option<T>) -> Result<Option<(String, T)>, Fault> {
        match (name, value) {
            (Some(name), Some(value)) => Ok(Some((name, value))),
            (None, None) => Ok(None),
            (Some(name), None) => Err(rule::VALUE_SHAPE.refuses(format!("{name} needs a value"))),
            (None, Some(_)) => {
                Err(rule::VALUE_SHAPE.refuses("nothing names this file, so it must be null"))
            }
        }
    }

    /// Checks that there are as many `folders` as the list `over` has `entries`.
    pub fn one_each(over: &str, entries: usize, folders: usize) -> Written {
        crate::check::require(entries == folders, || {
            rule::VALUE_SHAPE.refuses(format!("it has {folders} items, but {over} has {entries}"))
        })
    }
}
