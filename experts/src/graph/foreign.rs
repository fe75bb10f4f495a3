//! What the vendors share that read another tool's file: loading it once, answering from it, and saying when it is old.

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use async_trait::async_trait;
use quorum_graph::Graph;
use quorum_index::Snapshot;
use rustc_hash::FxHashSet;
use tokio_util::sync::CancellationToken;

use super::sketch::Sketch;
use crate::expert::off_thread;
use crate::findings::Caution;
use crate::structure::GraphQuestion;
use crate::{Expert, ExpertError, Options, Reply, Request};

const MAX_BYTES: u64 = 1 << 30;

/// Says whether a file's bytes are known to be those that the tool read.
pub(super) type Vouch = Box<dyn Fn(&str, &[u8]) -> bool + Send + Sync>;

type Reader = fn(&[u8], &Origin) -> Result<(Sketch, Option<Vouch>), String>;

/// A tool's format.
pub(super) struct Format {
    /// What makes the file anew.
    pub(super) remake: &'static str,
    pub(super) read: Reader,
}

/// Where the file is, and what its paths mean.
pub(super) struct Origin {
    pub(super) file: PathBuf,
    pub(super) repo: PathBuf,
    /// The folder that the tool was run in.
    pub(super) root: PathBuf,
}

impl Origin {
    /// A path of the tool's as one of ours, without a look at the disk. None if it is outside the repository.
    pub(super) fn inside(&self, path: &str) -> Option<String> {
        let mut whole = PathBuf::new();
        for part in self.root.join(path.replace('\\', "/")).components() {
            if part == Component::ParentDir { _ = whole.pop() } else { whole.push(part) }
        }
        let names: Option<Vec<&str>> = whole.strip_prefix(&self.repo).ok()?.iter().map(|name| name.to_str()).collect();
        names.filter(|names| !names.is_empty() && !names.contains(&"node_modules")).map(|names| names.join("/"))
    }
}

struct Loaded {
    graph: Graph,
    stamp: (SystemTime, u64),
    vouch: Option<Vouch>,
}

pub(crate) struct Foreign {
    format: &'static Format,
    origin: Arc<Origin>,
    /// In the slot `symbol` it keeps to one hop, as the built-in vendor does.
    is_one_hop: bool,
    loaded: Mutex<Option<Arc<Loaded>>>,
}

impl Foreign {
    pub(super) fn new(format: &'static Format, file: PathBuf, root: PathBuf, options: &Options) -> Foreign {
        let root = dunce::canonicalize(&root).unwrap_or(root);
        let origin = Arc::new(Origin { file, root, repo: options.setting.repo.clone() });
        Foreign { format, origin, is_one_hop: options.setting.slot == "symbol", loaded: Mutex::new(None) }
    }

    fn loaded(&self) -> std::sync::MutexGuard<'_, Option<Arc<Loaded>>> {
        self.loaded.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn stamp(file: &Path) -> std::io::Result<(SystemTime, u64)> {
    let metadata = file.metadata()?;
    if metadata.is_file() {
        Ok((metadata.modified()?, metadata.len()))
    } else {
        Err(std::io::Error::other("it is no file"))
    }
}

fn load(format: &Format, origin: &Origin) -> Result<Loaded, ExpertError> {
    let failed = |class, cause: &dyn std::fmt::Display| {
        let file = origin.file.display();
        let remake = format.remake;
        ExpertError::new(
            class,
            format!("cannot use {file}: {cause}. Make it with {remake}, or mend the slot's options."),
        )
    };
    let stamp = stamp(&origin.file).map_err(|error| failed("missing", &error))?;
    if stamp.1 > MAX_BYTES {
        return Err(failed("format", &"it is over the limit of 1 GB"));
    }
    let bytes = std::fs::read(&origin.file).map_err(|error| failed("missing", &error))?;
    let (sketch, vouch) = (format.read)(&bytes, origin).map_err(|cause| failed("format", &cause))?;
    let lines = |path: &str| {
        quorum_index::read_inside(&origin.repo, path)
            .map_or(1, |bytes| quorum_index::decode(&bytes).lines().count() as u32)
    };
    let graph = sketch.finish(lines);
    if !graph.files().any(|file| origin.repo.join(file.path()).is_file()) {
        return Err(failed("format", &format_args!("it names no file under {}", origin.root.display())));
    }
    Ok(Loaded { graph, stamp, vouch })
}

/// The files that were changed, added or deleted since the tool ran.
fn outdated<'a>(loaded: &'a Loaded, index: &'a Snapshot, origin: &Origin) -> Vec<&'a str> {
    let extension = |path: &'a str| path.rsplit_once('.').map(|(_, extension)| extension);
    let mut covered: FxHashSet<_> =
        loaded.graph.files().filter(|file| file.is_code()).map(|file| extension(file.path())).collect();
    // A tool writes its own output after it has read the manifests.
    covered.remove(&Some("json"));
    let is_vouched = |path: &str| {
        loaded
            .vouch
            .as_ref()
            .is_some_and(|vouch| quorum_index::read_inside(&origin.repo, path).is_some_and(|bytes| vouch(path, &bytes)))
    };
    let newer = index.graph().files().filter(|file| index.modified(file.id) > loaded.stamp.0);
    let changed = newer.map(|file| file.path()).filter(|path| {
        covered.contains(&extension(path)) && origin.repo.join(path).starts_with(&origin.root) && !is_vouched(path)
    });
    let is_gone = |path: &&str| index.graph().file_at(path).is_none() && !origin.repo.join(path).exists();
    // A tool may make up a file for an import that leads nowhere.
    let read = loaded.graph.files().filter(|file| file.definitions().next().is_some());
    changed.chain(read.map(|file| file.path()).filter(is_gone)).collect()
}

#[async_trait]
impl Expert for Foreign {
    fn needs_own_index(&self) -> bool {
        true
    }

    async fn prepare(&self) -> Result<(), ExpertError> {
        let format = self.format;
        let origin = Arc::clone(&self.origin);
        let loaded = off_thread(move || load(format, &origin)).await?;
        *self.loaded() = Some(Arc::new(loaded));
        Ok(())
    }

    fn is_prepared(&self) -> bool {
        self.loaded().as_ref().is_some_and(|loaded| stamp(&self.origin.file).is_ok_and(|now| now == loaded.stamp))
    }

    async fn call(&self, request: Request, cancel: CancellationToken) -> Result<Reply, ExpertError> {
        let loaded = self.loaded().clone().ok_or_else(|| ExpertError::new("missing", "its file is not loaded"))?;
        let origin = Arc::clone(&self.origin);
        let is_one_hop = self.is_one_hop;
        let remake = self.format.remake;
        off_thread(move || {
            let cancelled = || cancel.is_cancelled();
            let asked = GraphQuestion::new(&loaded.graph, &request, &cancelled);
            let mut reply = if is_one_hop { asked.within_one_hop() } else { asked.in_full() };
            let outdated = request.index().map(|index| outdated(&loaded, index, &origin)).unwrap_or_default();
            if !outdated.is_empty() {
                let changed = outdated.into_iter().map(str::to_owned).collect();
                reply.cautions.push(Caution::OutdatedGraph {
                    file: origin.file.display().to_string(),
                    changed,
                    remake,
                });
            }
            Ok(reply)
        })
        .await
    }
}
