//! Makes the next graph from the last. Each step redoes only the files that the steps before it may have changed.

mod arrival;
mod at_once;
mod deriving;
mod resolving;

use quorum_segments::{Keys, Runs, Shelf, Writer};

use crate::stored::{Numbering, Outlines, Tables};
use crate::{File, FileId, Graph, Loader, ReadKey};
pub use arrival::Arrival;
pub use at_once::graph_of;

/// In [`Revision::origins`], the source of the files that the old graph has, and that of the others.
const KEPT: u32 = 0;
const ADDED: u32 = 1;

/// What later steps must take into account.
#[derive(Default)]
struct Changes {
    /// What the resolver may now find otherwise.
    reads: Vec<ReadKey>,
    /// The [`name_key`](crate::stored::name_key)s whose definitions are not as they were.
    names: Vec<u32>,
    /// Whether imports may lead elsewhere, in any file.
    layout: bool,
    /// Whether some class has other bases.
    hierarchy: bool,
    /// Whether something else may fit an interface or fill a field.
    fits: bool,
    /// Whether the linker may find something else, even if no file that it has a part in has changed.
    links: bool,
}

impl Changes {
    fn add(&mut self, other: Changes) {
        self.reads.extend(other.reads);
        self.names.extend(other.names);
        self.layout |= other.layout;
        self.hierarchy |= other.hierarchy;
        self.fits |= other.fits;
        self.links |= other.links;
    }
}

/// How many files a revision did each step for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    /// Resolved.
    pub resolved: usize,
    /// Guessed from names.
    pub guessed: usize,
    /// Whether the linker ran.
    pub was_linked: bool,
}

/// Is told of the files that came, changed or went, in the order of their paths.
pub struct Revision<'a> {
    old: &'a Graph,
    shelf: &'a dyn Shelf,
    outlines: Writer<'a, Outlines>,
    offers: Writer<'a, Keys>,
    /// For each file so far, its id in the old graph.
    origins: Runs,
    keys: Runs,
    next_key: u32,
    /// The first old file that has not been dealt with.
    next_old: u32,
    /// New ids.
    arrived: Vec<u32>,
    added: Vec<u32>,
    removed: Vec<File<'a>>,
    changes: Changes,
}

impl<'a> Revision<'a> {
    /// The first graph is a revision of the empty one.
    pub fn of(old: &'a Graph, shelf: &'a dyn Shelf) -> Revision<'a> {
        Revision {
            old,
            shelf,
            outlines: Writer::new(&old.tables.outlines, shelf),
            offers: Writer::new(&old.tables.offers, shelf),
            origins: Runs::default(),
            keys: Runs::default(),
            next_key: old.numbering.next_key,
            next_old: 0,
            arrived: Vec::new(),
            added: Vec::new(),
            removed: Vec::new(),
            changes: Changes::default(),
        }
    }

    /// Keeps the old files before this one as they are.
    fn keep_up_to(&mut self, end: u32) {
        let files = self.next_old..end;
        let [first, last] = [files.start, files.end].map(|file| match (file as usize) < self.old.files().len() {
            true => self.old.file(FileId(file)).node().id.0,
            false => self.old.node_count() as u32,
        });
        for (source, keys) in self.old.numbering.keys.slice(first..last) {
            self.keys.push(source, keys);
        }
        self.outlines.keep(files.clone());
        self.offers.keep(files.clone());
        self.origins.push(KEPT, files);
        self.next_old = end;
    }

    /// A file is new, or has other content.
    pub fn put(&mut self, arrival: Arrival) {
        let Arrival { outline, position, is_edit, has_same_offers, keys, changes } = arrival;
        self.keep_up_to(position);
        let id = self.origins.end();
        self.arrived.push(id);
        if is_edit {
            self.origins.push(KEPT, position..position + 1);
            self.next_old += 1;
        } else {
            self.origins.push(ADDED, id..id + 1);
            self.added.push(id);
        }
        for at in 0..outline.nodes.len() {
            let kept = keys.get(at).copied().flatten();
            let key = kept.map_or(self.next_key, |key| key.0);
            self.next_key += u32::from(kept.is_none());
            self.keys.push(0, key..key + 1);
        }
        match has_same_offers {
            true => self.offers.keep(position..position + 1),
            false => self.offers.add(outline.offers.clone()),
        }
        self.outlines.add(outline);
        self.changes.add(changes);
    }

    /// A file of the old graph is gone.
    pub fn remove(&mut self, file: FileId) {
        self.keep_up_to(file.0);
        self.next_old += 1;
        let file = self.old.file(file);
        self.changes.add(arrival::of_removal(file));
        self.removed.push(file);
    }

    /// A manifest has changed, so any import may lead elsewhere.
    pub fn doubt_the_layout(&mut self) {
        self.changes.layout = true;
    }

    /// Resolves and links, on the threads of the current pool. The loader is asked by the new graph's ids.
    pub fn finish(mut self, root_name: &str, loader: &dyn Loader) -> (Graph, Work) {
        self.keep_up_to(self.old.files().len() as u32);
        let Revision { old, shelf, arrived, added, removed, mut changes, .. } = self;
        if arrived.is_empty() && removed.is_empty() && !changes.layout {
            return (old.with_tables(old.tables.clone()), Work::default());
        }
        let outlines = self.outlines.finish();
        let offers = self.offers.finish();
        let tables = Tables { outlines, offers, ..old.tables.rearranged(&self.origins) };
        let mut graph = Graph::new(tables, Numbering::new(self.keys, self.next_key));
        graph.findings = old.findings.clone();

        if old.files().len() > 0 {
            let holds = |graph: &Graph, folder: &str| graph.files_starting_with(&format!("{folder}/")).next().is_some();
            for path in added.iter().map(|&id| graph.file(FileId(id)).path()) {
                changes.reads.extend(ReadKey::of_presence(path, |folder| holds(old, folder)));
            }
            for file in &removed {
                changes.reads.extend(ReadKey::of_presence(file.path(), |folder| holds(&graph, folder)));
            }
        }
        changes.layout |= !added.is_empty() || !removed.is_empty();
        changes.links |= !added.is_empty() || !removed.is_empty();

        let mut steps = Steps { graph, shelf, changes, arrived, unsettled: Vec::new() };
        steps.note_removals(&removed);
        let resolved = tracing::debug_span!("resolve").in_scope(|| steps.resolve(root_name, loader));
        let (guessed, was_linked) = tracing::debug_span!("derive").in_scope(|| steps.derive(&resolved));
        (steps.graph, Work { resolved: resolved.len(), guessed, was_linked })
    }
}

/// A graph that has its new files, and whose other tables are brought up to date one after the other.
struct Steps<'a> {
    graph: Graph,
    shelf: &'a dyn Shelf,
    changes: Changes,
    /// The files that are new or edited.
    arrived: Vec<u32>,
    /// Further files whose guesses may no longer hold.
    unsettled: Vec<u32>,
}

/// Sorted and distinct.
fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items.dedup();
    items
}

/// What only one of two sorted lists has.
fn in_only_one<'l, T: Ord>(one: &'l [T], other: &'l [T]) -> impl Iterator<Item = &'l T> {
    let missing = |from: &'l [T], to: &'l [T]| from.iter().filter(move |item| to.binary_search(item).is_err());
    missing(one, other).chain(missing(other, one))
}
