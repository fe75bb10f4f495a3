//! The edges that follow from the resolver's: what fits, what is guessed from a name, and what the linker joins.

use std::mem::take;

use quorum_segments::{Table, Writer, native};

use super::resolving::of_structure;
use super::{Steps, distinct};
use crate::citations::Citer;
use crate::ducks::{self, Ducks};
use crate::guess::Guesser;
use crate::stored::{Edges, Joints, Key, Uses, name_key};
use crate::{Edge, EdgeKind, File, FileId, Graph, Provenance, conformance, wiring};

/// Stands among the names of a file whose guesses depend on the hierarchy of classes. No name has this key.
const HIERARCHY: u32 = 1 << 28;

impl Steps<'_> {
    /// Returns how many files' guesses it redid.
    pub(super) fn derive(&mut self, resolved: &[u32]) -> usize {
        // Each step must see only the edges of those before it.
        let tables = &mut self.graph.tables;
        let (fitted, guessed) = (take(&mut tables.fitted), take(&mut tables.guessed));
        let (linked, joints) = (take(&mut tables.linked), take(&mut tables.joints));

        self.graph.tables.fitted = tracing::debug_span!("fit").in_scope(|| self.fit(&fitted));
        let count = tracing::debug_span!("guess").in_scope(|| self.guess(&guessed, resolved));
        let _span = tracing::debug_span!("link").entered();
        let (edges, new_joints) = wiring::link(&self.graph);
        let linked = self.replaced(&linked, novel(&self.graph, edges), |_, _| {});

        let (mut writer, mut new_joints) = (Writer::new(&joints, self.shelf), new_joints.into_iter().peekable());
        if new_joints.peek().is_some() || !joints.segments().is_empty() {
            for file in 0..joints.end() {
                let new = new_joints.next_if(|(id, _)| id.0 == file).map(|(_, joints)| joints);
                let is_same = match (&new, joints.get(file)) {
                    (None, Some(old)) => old.links.is_empty() && old.entries.is_empty(),
                    (Some(new), Some(_)) => joints.records(&[file])[0].as_ref() == Some(new),
                    (_, None) => false,
                };
                if !is_same {
                    writer.replace(file, new.unwrap_or_else(Joints::default));
                }
            }
        }
        let joints = writer.keep_the_rest();
        self.graph = self.graph.with_tables(crate::stored::Tables { linked, joints, ..self.graph.tables.clone() });
        count
    }

    /// A table with just these edges, in which only the files that differ are written. `differs` is told of each.
    fn replaced(
        &self,
        old: &Table<Edges>,
        mut edges: Vec<Edge>,
        mut differs: impl FnMut(&Uses, &Uses),
    ) -> Table<Edges> {
        if edges.is_empty() && old.segments().is_empty() {
            return old.clone();
        }
        edges.sort_unstable_by_key(|edge| edge.from);
        let (mut writer, mut edges) = (Writer::new(old, self.shelf), &edges[..]);
        for file in self.graph.files() {
            let end = file.node().id.0 + file.nodes().len() as u32;
            let (own, later) = edges.split_at(edges.iter().take_while(|edge| edge.from.0 < end).count());
            edges = later;
            let stored = old.at(file.id.0);
            if own.is_empty() && stored.is_some_and(|(data, at)| data.of_files(at..at + 1).is_empty()) {
                continue;
            }
            let (before, now) =
                (stored.map(|(data, at)| data.uses(at)), Uses::new(own.to_vec(), &self.graph.numbering));
            if before.as_ref() != Some(&now) {
                differs(&before.unwrap_or_default(), &now);
                writer.replace(file.id.0, now);
            }
        }
        writer.keep_the_rest()
    }

    /// Each such edge stands at the line of its source, so in an edited file it only has to move along.
    fn fit(&mut self, old: &Table<Edges>) -> Table<Edges> {
        let graph = &self.graph;
        let edge = |kind, from: Key, to: Key| {
            let (from, to) = (graph.node_with(from)?, graph.numbering.id(to)?);
            Some(Edge { provenance: Provenance::Inferred, by_name: true, ..Edge::new(kind, from.id, from.line(), to) })
        };
        if !self.changes.fits {
            let mut writer = Writer::new(old, self.shelf);
            for (&file, before) in self.arrived.iter().zip(old.records(&self.arrived)) {
                let edges = before.iter().flat_map(Uses::structure).filter_map(|(kind, from, to)| edge(kind, from, to));
                let now = Uses::new(edges.collect(), &graph.numbering);
                if before.as_ref() != Some(&now) && !old.segments().is_empty() {
                    writer.replace(file, now);
                }
            }
            return writer.keep_the_rest();
        }
        let mut edges = conformance::conformances(graph);
        let fills = graph.tables.remarks.each().flat_map(|(_, remarks)| remarks.fills.iter()).map(native::<(Key, Key)>);
        edges.extend(fills.filter_map(|(function, field)| edge(EdgeKind::Overrides, function, field)));
        let mut names = Vec::new();
        let fitted = self.replaced(old, edges, |old, new| names.extend(of_structure(graph, old, new).names));
        self.changes.names.extend(names);
        fitted
    }

    fn guess(&mut self, old: &Table<Edges>, resolved: &[u32]) -> usize {
        let (graph, names) = (&self.graph, &self.graph.tables.guessed_names);
        let changed =
            distinct(take(&mut self.changes.names)).into_iter().chain(self.changes.hierarchy.then_some(HIERARCHY));
        let mut is_due = vec![false; graph.files().len()];
        let due = changed.flat_map(|key| names.holders(key)).chain(resolved.iter().chain(&self.unsettled).copied());
        due.for_each(|file| is_due[file as usize] = true);

        let (mut guesser, mut ducks, mut citer) = (Guesser::new(graph), Ducks::new(graph), Citer::new(graph));
        let (mut guessed, mut count) = (Writer::new(old, self.shelf), 0);
        for file in graph.files().filter(|file| is_due[file.id.0 as usize]) {
            let mut edges = guesser.guesses(file);
            edges.extend(ducks.dispatches(file, &edges));
            edges.extend(citer.citations(file));
            let now = Uses::new(novel(graph, edges), &graph.numbering);
            if old.at(file.id.0).is_none_or(|(data, at)| data.uses(at) != now) {
                guessed.replace(file.id.0, now);
            }
            count += 1;
        }
        let mut guessed_names = Writer::new(names, self.shelf);
        resolved.iter().for_each(|&file| guessed_names.replace(file, open_names(graph.file(FileId(file)))));
        (self.graph.tables.guessed_names, self.graph.tables.guessed) =
            (guessed_names.keep_the_rest(), guessed.keep_the_rest());
        count
    }
}

/// The keys of all the names that the resolver left open in a file.
fn open_names(file: File) -> Vec<u32> {
    let untyped = ducks::untyped_uses(file);
    let calls = file.unresolved_calls().filter_map(|call| call.name);
    let names = calls.chain(file.citations().map(|(_, it)| it.name)).chain(untyped.iter().map(|used| used.name));
    distinct(names.map(name_key).chain((!untyped.is_empty()).then_some(HIERARCHY)))
}

/// Without those that the graph has already.
fn novel(graph: &Graph, mut edges: Vec<Edge>) -> Vec<Edge> {
    let identity = |edge: &Edge| (edge.site, edge.to, edge.kind);
    edges.sort_unstable();
    let mut kept = Vec::with_capacity(edges.len());
    for own in edges.chunk_by(|a, b| a.from == b.from) {
        let known: Vec<_> = graph.node(own[0].from).outgoing().map(|edge| identity(&edge)).collect();
        kept.extend(own.iter().filter(|edge| known.binary_search(&identity(edge)).is_err()));
    }
    kept
}
