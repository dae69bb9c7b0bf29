//! Changes to a disk that are taken back unless they are kept.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Disk, DiskStep, RealDisk};
use crate::Error;

/// How a writer meets the world.
#[derive(Clone)]
pub struct WriterOptions {
    /// What carries out its steps.
    pub disk: Arc<dyn Disk>,
    /// What can stop it from another thread.
    pub interrupter: Interrupter,
}

impl Default for WriterOptions {
    fn default() -> Self {
        Self { disk: Arc::new(RealDisk), interrupter: Interrupter::default() }
    }
}

/// Stops writers from another thread, such as the one that hears Ctrl-C.
#[derive(Clone, Default)]
pub struct Interrupter(Arc<Mutex<Journals>>);

#[derive(Default)]
struct Journals {
    is_interrupted: bool,
    open: Vec<Arc<Mutex<Journal>>>,
}

impl Interrupter {
    /// Waits for the step that is under way, takes back all that is not committed, and releases
    /// the lock. From then on, writers with this interrupter fail with [`Error::Interrupted`].
    pub fn interrupt(&self) {
        let mut journals = lock(&self.0);
        journals.is_interrupted = true;
        journals.open.drain(..).for_each(|journal| lock(&journal).roll_back());
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What has been made and is not yet kept, oldest first.
struct Journal {
    disk: Arc<dyn Disk>,
    made: Vec<PathBuf>,
    /// The one of those that is never kept.
    lock: Option<PathBuf>,
    is_closed: bool,
}

impl Journal {
    fn roll_back(&mut self) {
        self.is_closed = true;
        // Later files rest on earlier ones, so each must be gone for good before the next goes.
        let (mut may_go_on, made) = (true, std::mem::take(&mut self.made));
        for (left, path) in made.iter().enumerate().rev() {
            if may_go_on || Some(path) == self.lock.as_ref() {
                let settle = |()| {
                    if left > 0 {
                        self.disk.run(DiskStep::SyncFolder(parent(path)))
                    } else {
                        Ok(())
                    }
                };
                may_go_on &= self.disk.run(DiskStep::Remove(path)).and_then(settle).is_ok();
            }
        }
    }

    fn run(&mut self, step: DiskStep<'_>) -> Result<(), Error> {
        if self.is_closed {
            return Err(Error::Interrupted);
        }
        let (action, path) = step.describe();
        self.disk.run(step).map_err(Error::io(action, path))?;
        match step {
            DiskStep::CreateFile(path, _) | DiskStep::CreateFolder(path) => {
                self.made.push(path.to_owned())
            }
            DiskStep::Rename(from, to) => {
                for path in &mut self.made {
                    if let Ok(inside) = path.strip_prefix(from) {
                        *path = to.iter().chain(inside).collect();
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// Steps on a disk. When it is dropped or interrupted, it removes what it has made and not kept.
pub(super) struct Transaction {
    journal: Arc<Mutex<Journal>>,
    interrupter: Interrupter,
}

impl Transaction {
    pub fn begin(WriterOptions { disk, interrupter }: WriterOptions) -> Self {
        let mut journals = lock(&interrupter.0);
        let journal = Arc::new(Mutex::new(Journal {
            disk,
            made: Vec::new(),
            lock: None,
            is_closed: journals.is_interrupted,
        }));
        journals.open.push(journal.clone());
        drop(journals);
        Self { journal, interrupter }
    }

    pub fn run(&self, step: DiskStep<'_>) -> Result<(), Error> {
        lock(&self.journal).run(step)
    }

    /// Takes `step`, and with no gap for an interruption keeps all that was made but the lock.
    pub fn run_and_keep(&self, step: DiskStep<'_>) -> Result<(), Error> {
        let mut journal = lock(&self.journal);
        journal.run(step)?;
        journal.made = journal.lock.iter().cloned().collect();
        Ok(())
    }

    /// Makes a file that stands for this transaction, and goes with it.
    pub fn take_lock(&self, path: &Path, contents: &[u8]) -> Result<(), Error> {
        let mut journal = lock(&self.journal);
        journal.run(DiskStep::CreateFile(path, contents))?;
        journal.lock = Some(path.to_owned());
        Ok(())
    }

    /// Makes a file whose contents last.
    pub fn write(&self, path: &Path, contents: &[u8]) -> Result<(), Error> {
        self.run(DiskStep::CreateFile(path, contents))?;
        self.run(DiskStep::SyncFile(path))
    }

    /// Makes `folder`, and those above it that are missing, so that they last.
    pub fn ensure_folder(&self, folder: &Path) -> Result<(), Error> {
        if folder.is_dir() {
            return Ok(());
        }
        self.ensure_folder(parent(folder))?;
        match self.run(DiskStep::CreateFolder(folder)) {
            // Another writer has just made it. The lock will decide between us.
            Err(Error::Io { .. }) if folder.is_dir() => Ok(()),
            created => created.and_then(|()| self.run(DiskStep::SyncFolder(parent(folder)))),
        }
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        lock(&self.journal).roll_back();
        lock(&self.interrupter.0).open.retain(|journal| !Arc::ptr_eq(journal, &self.journal));
    }
}

/// The folder that holds `path`.
pub(super) fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
