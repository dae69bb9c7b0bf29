//! Where the bytes of an index go.

use std::collections::BTreeMap;

use segspec_runtime::Sizes;

use crate::{Checked, Survey};

impl Survey {
    /// The bytes of the current commit of what was `checked`, by field and by structure.
    pub fn into_sizes(self, Checked { index, .. }: &Checked) -> Sizes {
        let commit = index.commit.iter().map(|it| &it.0);
        let files = index.segments.iter().flat_map(|it| &it.files).chain(commit);
        let size = |path: &str| index.folder.read(path).map_or(0, |it| it.len() as u64);
        let mut left: BTreeMap<&str, u64> = files.map(|it| (&**it, size(it))).collect();
        for (path, size) in left.clone() {
            let outer = path.split_once('/').and_then(|it| left.get_mut(it.0));
            outer.into_iter().for_each(|outer| *outer = outer.saturating_sub(size));
        }
        let mut sizes = Sizes::default();
        for (share, bytes) in self.sizes {
            if let Some(left) = left.get_mut(&*share.file) {
                *left = left.saturating_sub(bytes);
                sizes.add(share.field.as_deref(), share.structure(), bytes);
            }
        }
        for (path, bytes) in left {
            let is_padding =
                path.ends_with(".cfs") || index.folder.file(path).is_claimed() && bytes < 4096;
            sizes.add(None, if is_padding { "metadata" } else { "not decoded" }, bytes);
        }
        sizes.encodings =
            self.encodings.into_iter().map(|(field, it)| (field.to_string(), it)).collect();
        sizes
    }
}
