//! Versions the index by the code that makes it, so that no build ever trusts another build's cache.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for source in
        ["src", "../syntax/src", "../graph/src", "../lexicon/src", "../segments/src", "../Cargo.lock"].map(Path::new)
    {
        if source.exists() {
            hash_tree(source, &mut hasher)?;
        }
    }
    println!("cargo::rustc-env=QUORUM_INDEX_VERSION={:016x}", hasher.finish());
    Ok(())
}

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        println!("cargo::rerun-if-changed={}", path.display());
        fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| !entry.ends_with("tests"));
    entries.sort();
    entries.iter().try_for_each(|entry| hash_tree(entry, hasher))
}
