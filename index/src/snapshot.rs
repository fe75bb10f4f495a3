//! One complete, unchanging state of the index. Opening it maps its segments; nothing is parsed or loaded.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::time::SystemTime;

use quorum_graph::{FileId, Graph, GraphPlan};
use quorum_segments::{Plain, Plan, Segment, Shelf, Table, native};
use rkyv::{Archive, Deserialize, Serialize};

use crate::Skip;
use crate::content::ContentHash;
use crate::state::{FileState, Folder};
use crate::words::Words;

/// Says which segments make a snapshot, and how.
#[derive(Archive, Serialize, Deserialize)]
pub(crate) struct Manifest {
    graph: GraphPlan,
    states: Plan,
    words: Plan,
    folders: Plan,
    outer_rules: u64,
    edition: u64,
}

/// A repository's graph and words at one moment.
#[derive(Default)]
pub struct Snapshot {
    graph: Graph,
    /// In the order of the graph's files, as `words` are.
    pub(crate) states: Table<Plain<FileState>>,
    pub(crate) words: Table<Words>,
    /// Sorted by path.
    pub(crate) folders: Table<Plain<Folder>>,
    pub(crate) outer_rules: u64,
    /// Tells it from every other snapshot.
    pub(crate) edition: u64,
}

impl Snapshot {
    pub(crate) fn new(
        graph: Graph,
        states: Table<Plain<FileState>>,
        words: Table<Words>,
        folders: Table<Plain<Folder>>,
        outer_rules: u64,
    ) -> Snapshot {
        Snapshot { graph, states, words, folders, outer_rules, edition: RandomState::new().hash_one(outer_rules) }
    }

    /// None if a segment is gone or damaged.
    ///
    /// # Safety
    /// The manifest must be one that this build made.
    pub(crate) unsafe fn open(manifest: Manifest, shelf: &dyn Shelf) -> Option<Snapshot> {
        let Manifest { graph, states, words, folders, outer_rules, edition } = manifest;
        // SAFETY: each plan is in the field that `Snapshot::manifest` put it in.
        unsafe {
            let graph = Graph::open(graph, shelf)?;
            let states = Table::open(states, shelf)?;
            let words = Table::open(words, shelf)?;
            let folders = Table::open(folders, shelf)?;
            Some(Snapshot { graph, states, words, folders, outer_rules, edition })
        }
    }

    pub(crate) fn manifest(&self) -> Manifest {
        Manifest {
            graph: self.graph.plan(),
            states: self.states.plan(),
            words: self.words.plan(),
            folders: self.folders.plan(),
            outer_rules: self.outer_rules,
            edition: self.edition,
        }
    }

    pub(crate) fn segments(&self) -> impl Iterator<Item = &Segment> {
        let own = [self.states.segments(), self.words.segments(), self.folders.segments()];
        self.graph.segments().chain(own.into_iter().flatten())
    }

    /// The same, with those segments merged that are due.
    pub(crate) fn merged(&self, shelf: &dyn Shelf) -> Snapshot {
        let states = self.states.merged(shelf);
        let words = self.words.merged(shelf);
        let folders = self.folders.merged(shelf);
        Snapshot::new(self.graph.merged(shelf), states, words, folders, self.outer_rules)
    }

    /// The same, stored as if it had been built at once.
    pub(crate) fn compacted(&self, shelf: &dyn Shelf) -> Snapshot {
        let states = self.states.compacted(shelf, |it| it);
        let words = self.words.compacted(shelf, |it| it);
        let folders = self.folders.compacted(shelf, |it| it);
        Snapshot::new(self.graph.compacted(shelf), states, words, folders, self.outer_rules)
    }

    /// Its size.
    pub fn len_in_bytes(&self) -> usize {
        self.segments().map(|segment| segment.bytes().len()).sum()
    }

    /// Every file that is not ignored, with the definitions and edges of those that are source.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// When a file was last written.
    pub fn modified(&self, file: FileId) -> SystemTime {
        self.state(file).witness.stamp.modified()
    }

    /// A file's text, if the disk still has what was indexed. One that is only listed, as `.env` is, has none.
    pub fn text(&self, root: &Path, file: FileId) -> Option<String> {
        let state = self.state(file);
        let bytes = crate::read_inside(root, self.graph.file(file).path())?;
        (!state.is_only_listed && ContentHash::of(&bytes, state.seed) == state.hash)
            .then(|| crate::decode(&bytes).into_owned())
    }

    /// Differs whenever the file's bytes do.
    pub fn content_hash(&self, file: FileId) -> [u64; 2] {
        self.state(file).hash.0
    }

    /// What is not ignored, and is still not indexed.
    pub fn skipped(&self) -> impl Iterator<Item = (&str, Skip)> {
        let path = |file: u32| self.graph.file(FileId(file)).path();
        let skips = self.states.each().filter_map(|(file, state)| Some((file, native::<Option<Skip>>(&state.skip)?)));
        let passed_over = self.passed_over().into_iter().filter(|(_, why)| *why != Skip::Ignored);
        passed_over.chain(skips.map(move |(file, why)| (path(file), why)))
    }

    /// Why a file is searched only as text, if it is.
    pub fn skip(&self, file: FileId) -> Option<Skip> {
        self.states.get(file.0).and_then(|state| native(&state.skip))
    }

    /// The outermost files and folders that are ignored.
    pub fn ignored(&self) -> impl Iterator<Item = &str> {
        self.passed_over().into_iter().filter(|(_, why)| *why == Skip::Ignored).map(|(path, _)| path)
    }

    fn passed_over(&self) -> Vec<(&str, Skip)> {
        let all = self.folders.each().flat_map(|(_, folder)| folder.passed_over.iter());
        let mut all: Vec<(&str, Skip)> = all.map(|entry| (entry.0.as_str(), native(&entry.1))).collect();
        all.sort_unstable();
        all
    }

    pub(crate) fn state(&self, file: FileId) -> FileState {
        self.states.get(file.0).map(native).unwrap_or_default()
    }

    pub(crate) fn folder(&self, position: u32) -> Option<Folder> {
        rkyv::deserialize::<Folder, rkyv::rancor::Failure>(self.folders.get(position)?).ok()
    }

    /// How many folders have a path that sorts before this one.
    pub(crate) fn folders_before(&self, path: &str) -> u32 {
        self.folders.partition_point(|folder| folder.path.as_str() < path)
    }

    pub(crate) fn folder_at(&self, path: &str) -> Option<u32> {
        self.folders_starting_with(path).next().filter(|(_, found)| *found == path).map(|(position, _)| position)
    }

    /// The positions and paths of the folders whose paths start so.
    pub(crate) fn folders_starting_with<'s>(&'s self, start: &str) -> impl Iterator<Item = (u32, &'s str)> {
        let later = (self.folders_before(start)..).map_while(|at| Some((at, self.folders.get(at)?.path.as_str())));
        later.take_while(move |(_, path)| path.starts_with(start))
    }
}
