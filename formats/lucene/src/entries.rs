//! What metadata files say of each field. A reader decodes each file once, however many it has.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use segspec_runtime::Error;

use crate::input::Outcome;
use crate::raw::FieldInfo;
use crate::reader::Stem;

/// Each field that some files have, with its entry.
pub type Entries<'a, T> = Vec<(&'a FieldInfo, T)>;

type ByNumber<T> = BTreeMap<u64, Arc<T>>;

/// The entries of the files that have been opened, or what is wrong with those.
pub struct Known<T>(Mutex<BTreeMap<Stem, Outcome<ByNumber<T>>>>);

impl<T> Default for Known<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Known<T> {
    /// The entry of `field` in the files with this `stem`, which `open` reads if they are new.
    pub fn entry<'a>(
        &self,
        stem: &Stem,
        field: &FieldInfo,
        open: impl FnOnce() -> Result<Entries<'a, T>, Error>,
    ) -> Result<Option<Arc<T>>, Error> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !known.contains_key(stem) {
            let opened = match open() {
                Ok(all) => Ok(all.into_iter().map(|it| (it.0.number, it.1.into())).collect()),
                Err(Error::Invalid(finding)) => Err(finding),
                Err(unreadable) => return Err(unreadable),
            };
            known.insert(stem.clone(), opened);
        }
        Ok(known[stem].as_ref().map_err(Clone::clone)?.get(&field.number).cloned())
    }
}
