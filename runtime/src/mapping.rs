//! Memory maps, and what happens when a mapped file shrinks.
#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use memmap2::Mmap;

/// For each live mapping's first address: its length, and what to say if it fails.
type Registry = BTreeMap<usize, (usize, String)>;

static MAPPINGS: Mutex<Registry> = Mutex::new(BTreeMap::new());

fn mappings() -> MutexGuard<'static, Registry> {
    MAPPINGS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A file, mapped for reading.
pub(crate) struct Mapping(Mmap);

impl Mapping {
    pub(crate) fn new(file: &File, path: &Path) -> io::Result<Self> {
        #[cfg(unix)]
        sigbus::install();
        // SAFETY: the map is only read. Another process could still change the file; callers
        // accept that through `Directory::mapped`, and a cut ends in the handler below.
        let map = unsafe { Mmap::map(file) }?;
        let message = format!(
            "error: cannot read {path:?}: it shrank while it was being read, or its device failed\n"
        );
        mappings().insert(map.as_ptr().addr(), (map.len(), message));
        Ok(Self(map))
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.0
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        mappings().remove(&self.0.as_ptr().addr());
    }
}

#[cfg(unix)]
mod sigbus {
    use std::sync::Once;

    use libc::{c_int, c_void, siginfo_t};

    /// The exit code of a command that could not run.
    const COULD_NOT_RUN: c_int = 2;

    pub(super) fn install() {
        static INSTALLED: Once = Once::new();
        // SAFETY: an all-zero `sigaction` is valid, and the handler has the signature that
        // SA_SIGINFO calls for.
        INSTALLED.call_once(|| unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = handle as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            libc::sigaction(libc::SIGBUS, &action, std::ptr::null_mut());
        });
    }

    extern "C" fn handle(_signal: c_int, info: *mut siginfo_t, _context: *mut c_void) {
        // SAFETY: the kernel passes a valid `siginfo_t`, and for SIGBUS it holds an address.
        let address = unsafe { (*info).si_addr() }.addr();
        // No thread reads a mapping while it holds this lock, so the one that faulted is free to
        // wait for it. Holding it to the end also keeps a second thread from printing.
        let mappings = super::mappings();
        let mapping = mappings.range(..=address).next_back();
        // SAFETY: `write`, `_exit` and `signal` are async-signal-safe, and `message` is alive.
        unsafe {
            match mapping {
                Some((start, (length, message))) if address - start < *length => {
                    libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
                    libc::_exit(COULD_NOT_RUN)
                }
                // Not ours: the instruction runs again and meets the default action.
                _ => libc::signal(libc::SIGBUS, libc::SIG_DFL),
            };
        }
    }
}
