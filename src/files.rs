//! Writing a file that the user named.

use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Whole or not at all. A link is followed, permissions are kept, and missing folders are made.
pub(crate) fn replace(file: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let file = file.canonicalize().or_else(|_| std::path::absolute(file))?;
    let folder = file.parent().unwrap_or(&file);
    std::fs::create_dir_all(folder)?;
    // Unlike a temporary file's usual permissions, these are those of any new file.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    file.metadata().map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))?;
    let mut out = BufWriter::new(draft.as_file_mut());
    content(&mut out).and_then(|()| out.flush())?;
    drop(out);
    Ok(draft.persist(&file).map(drop)?)
}
