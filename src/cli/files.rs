//! Files that a command writes.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use engine::machine::sync_folder;

use crate::{Error, Result};

/// The file is whole or as it was.
pub(super) fn save(file: &Path, contents: impl AsRef<[u8]>, replaces: bool) -> Result<()> {
    let write = || {
        let file = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        // A device or a pipe cannot be replaced.
        if file.exists() && !file.is_file() {
            return std::fs::write(file, &contents);
        }
        let builder = &mut tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(
            file.metadata()
                .map_or_else(|_| std::os::unix::fs::PermissionsExt::from_mode(0o666), |facts| facts.permissions()),
        );
        let mut new = builder
            .tempfile_in(file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref()))?;
        new.write_all(contents.as_ref())?;
        new.as_file().sync_all()?;
        let folder = new.path().with_file_name("");
        if replaces { new.persist(file) } else { new.persist_noclobber(file) }?;
        sync_folder(&folder);
        Ok(())
    };
    write().map_err(|error| Error::system(format!("cannot write {}: {}", file.display(), error.kind())))
}

/// Waits until no other command is changing `file`, and keeps them waiting until the result is dropped.
///
/// `file` itself is replaced, so the lock is on its folder, or where that cannot be locked on an empty file in it.
pub(super) fn lock(file: &Path) -> Result<File> {
    let file = file.canonicalize().unwrap_or_else(|_| file.to_owned());
    let path = file.with_file_name(".movespace.lock");
    let held = |lock: File| lock.lock().map(|()| lock);
    let locked = File::open(file.with_file_name("")).and_then(held);
    let locked =
        locked.or_else(|_| File::options().write(true).create(true).truncate(false).open(&path).and_then(held));
    locked.map_err(|error| Error::system(format!("cannot lock {}: {}", path.display(), error.kind())))
}

pub(super) fn make_folder(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).map_err(|error| Error::system(format!("cannot make {}: {error}", folder.display())))
}
