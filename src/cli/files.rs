//! Files that a command writes.

use std::io::Write;
use std::path::Path;

use crate::{Error, Result};

/// The file is whole or as it was.
pub(super) fn save(file: &Path, contents: impl AsRef<[u8]>, replaces: bool) -> Result<()> {
    let write = || {
        let file = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        // A device or a pipe cannot be replaced.
        if file.exists() && !file.is_file() {
            return std::fs::write(file, &contents);
        }
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(
            file.metadata()
                .map_or_else(|_| std::os::unix::fs::PermissionsExt::from_mode(0o666), |facts| facts.permissions()),
        );
        let mut new = builder
            .tempfile_in(file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref()))?;
        new.write_all(contents.as_ref())?;
        if replaces { new.persist(file) } else { new.persist_noclobber(file) }.map(drop).map_err(std::io::Error::from)
    };
    write().map_err(|error| Error::system(format!("cannot write {}: {}", file.display(), error.kind())))
}

pub(super) fn make_folder(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).map_err(|error| Error::system(format!("cannot make {}: {error}", folder.display())))
}
