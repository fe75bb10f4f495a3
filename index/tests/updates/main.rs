//! What an update gives, and what it costs.

mod equality;
mod watching;
mod work;

use std::fs;
use std::path::PathBuf;

use quorum_graph::Space;
use quorum_index::{Refreshed, Repository, Snapshot, Spelling, terms};

/// A repository and a cache, in a folder of their own.
struct Scratch {
    folder: tempfile::TempDir,
    root: PathBuf,
    cache: PathBuf,
}

impl Scratch {
    fn new() -> Scratch {
        let folder = tempfile::tempdir().unwrap();
        let (root, cache) = (folder.path().join("repo"), folder.path().join("cache"));
        fs::create_dir(&root).unwrap();
        Scratch { folder, root, cache }
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// As a new process would have it.
    fn open(&self) -> Repository {
        Repository::open(&self.root, &self.cache, Default::default()).unwrap()
    }

    /// The index of the same files, built from nothing.
    fn rebuilt(&self) -> Vec<String> {
        let cache = tempfile::tempdir_in(self.folder.path()).unwrap();
        described(&refresh(&Repository::open(&self.root, cache.path(), Default::default()).unwrap()).snapshot)
    }
}

fn refresh(repository: &Repository) -> Refreshed {
    let refreshed = repository.refresh(&|_, _| {}).unwrap();
    assert!(refreshed.unsaved.is_none());
    refreshed
}

/// Waits until the last write is older than a tick of the clock, so that stamps taken from now on are trusted.
fn let_stamps_settle() {
    std::thread::sleep(std::time::Duration::from_millis(60));
}

/// All that can be asked of a snapshot, with its ids.
fn described(snapshot: &Snapshot) -> Vec<String> {
    let (graph, mut lines) = (snapshot.graph(), Vec::new());
    let postings = snapshot.postings(&["tool", "run", "void"].map(terms::Term::of));
    for (file, postings) in graph.files().zip(postings) {
        let postings: Vec<_> = postings.iter().map(|it| (it.term, it.chunk, it.count)).collect();
        let chunks: Vec<_> = snapshot.terms(file.id).chunks().collect();
        lines.push(format!("{} {:?} {postings:?} {chunks:?}", file.path(), file.language()));
    }
    for node in graph.nodes() {
        let (incoming, outgoing) = (Vec::from_iter(node.incoming()), Vec::from_iter(node.outgoing()));
        assert_eq!(node.incoming_count(), incoming.len());
        assert!(node.is_file() || graph.named(node.name()).contains(&node));
        let structure = Vec::from_iter(node.incoming_structure().chain(node.outgoing_structure()));
        let open = Vec::from_iter(node.unresolved_calls());
        lines.push(format!("{} {:?} {incoming:?} {outgoing:?} {structure:?} {open:?}", node.qualified(), node.lines()));
    }
    assert_eq!(graph.edge_count(), graph.edges().count());
    lines.extend(graph.edges().map(|edge| format!("{edge:?}")));
    lines.extend(graph.outside_imports().map(|import| format!("{import:?}")));
    lines.extend(graph.entries().map(|entry| format!("{entry:?}")));
    let links = [Space::Request, Space::Message, Space::Table, Space::Setting].map(|space| graph.links(space));
    lines.extend(links.into_iter().flatten().map(|it| {
        format!("{} {:?} {:?} {} {:?}", it.key, it.part, it.node.id, it.line, it.target.map(|node| node.id))
    }));
    lines.extend(Spelling::all(b"run tool kit").map(|spelling| format!("{:?}", snapshot.spelling(spelling))));
    lines.extend(snapshot.skipped().map(|skipped| format!("{skipped:?}")));
    lines.extend(snapshot.ignored().map(str::to_owned));
    lines
}
