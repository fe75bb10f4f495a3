//! Writing a file that the user named.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Whole or not at all. A link is followed, permissions are kept, and missing folders are made.
pub(crate) fn replace(file: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // A pipe or a device is written to, and never replaced.
    if file.metadata().is_ok_and(|found| !found.is_file()) {
        return buffered(&mut File::options().write(true).open(file)?, content);
    }
    let file = dunce::canonicalize(file).or_else(|_| std::path::absolute(file))?;
    let folder = file.parent().unwrap_or(&file);
    std::fs::create_dir_all(folder)?;
    // Unlike a temporary file's usual permissions, these are those of any new file.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.metadata().map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))?;
    buffered(draft.as_file_mut(), content)?;
    Ok(draft.persist(&file).map(drop)?)
}

fn buffered(file: &mut File, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    content(&mut out).and_then(|()| out.flush())
}
