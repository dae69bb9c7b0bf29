//! Files that commands write.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use segspec_runtime::Data;

/// Writes the file at `path`, and the folders that lead to it.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    write_synced(path, contents.as_ref())
        .with_context(|| format!("cannot write {}", path.display()))
}

fn write_synced(path: &Path, contents: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut file = File::create(path)?;
    file.write_all(contents)?;
    file.sync_all()
}

/// Whether something is at `path` whose first line does not say that segspec has generated it.
pub fn is_foreign(path: &Path) -> bool {
    let first_line = || BufReader::new(File::open(path).ok()?.take(1024)).lines().next()?.ok();
    let is_generated =
        path.is_file() && first_line().is_some_and(|it| it.contains(segspec_codegen::MARK));
    path.symlink_metadata().is_ok() && !is_generated
}

/// Makes a file or a folder of `data`, whole or not at all, where nothing is yet.
pub fn create(path: &Path, data: &Data) -> Result<()> {
    ensure!(
        path.symlink_metadata().is_err(),
        "{} exists, and is never overwritten",
        path.display()
    );
    let create = || {
        let parent = path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
        fs::create_dir_all(parent)?;
        let staging = tempfile::tempdir_in(parent)?;
        let staged = staging.path().join("new");
        match data {
            Data::Bytes(bytes) => write_synced(&staged, bytes)?,
            Data::Files(files) => {
                fs::create_dir(&staged)?;
                files
                    .iter()
                    .try_for_each(|(name, bytes)| write_synced(&staged.join(name), bytes))?;
            }
        }
        fs::rename(staged, path)
    };
    create().with_context(|| format!("cannot write {}", path.display()))
}
