//! The edges that follow from the resolver's: what fits, what is guessed from a name, and what the linker joins.

use std::collections::BTreeMap;
use std::mem::take;

use quorum_segments::{Plain, Table, Writer, native};

use super::resolving::of_structure;
use super::{Steps, distinct};
use crate::citations::Citer;
use crate::ducks::{self, Ducks};
use crate::guess::Guesser;
use crate::stored::{Edges, Joints, Key, Tables, Uses, name_key};
use crate::{Edge, EdgeKind, File, FileId, Graph, Provenance, conformance, wiring};

/// Stands among the names of a file whose guesses depend on the hierarchy of classes. No name has this key.
const HIERARCHY: u32 = 1 << 28;

impl Steps<'_> {
    /// Returns how many files' guesses it redid, and whether the linker ran.
    pub(super) fn derive(&mut self, resolved: &[u32]) -> (usize, bool) {
        // Each step must see only the edges of those before it.
        let tables = &mut self.graph.tables;
        let fitted = take(&mut tables.fitted);
        let guessed = take(&mut tables.guessed);
        let mut linked = take(&mut tables.linked);
        let mut joints = take(&mut tables.joints);

        self.graph.tables.fitted = tracing::debug_span!("fit").in_scope(|| self.fit(&fitted));
        let redone = tracing::debug_span!("guess").in_scope(|| self.guess(&guessed, resolved));
        let must_link = self.concerns_the_linker(&redone, &linked, &joints);
        if must_link {
            let _span = tracing::debug_span!("link").entered();
            let found = wiring::link(&self.graph);
            linked = self.replaced(&linked, novel(&self.graph, found.edges), |_, _| {});
            joints = self.with_joints(&joints, found.joints);
            self.graph.findings.interests = found.interests;
        }
        self.graph = self.graph.with_tables(Tables { linked, joints, ..self.graph.tables.clone() });
        (redone.len(), must_link)
    }

    /// `redone` are all the files whose nodes or edges may have changed. The tables are the linker's last.
    fn concerns_the_linker(&self, redone: &[u32], linked: &Table<Edges>, joints: &Table<Plain<Joints>>) -> bool {
        let changes = &self.changes;
        let interests = &self.graph.findings.interests;
        let has_a_part = |file: File| {
            file.is_for_linker()
                || file.remarks().is_some_and(|remarks| !remarks.wires.is_empty())
                || linked.at(file.id.0).is_some_and(|(data, at)| !data.sources_in(at..at + 1).is_empty())
                || joints.get(file.id.0).is_some_and(|joints| !joints.is_empty())
        };
        [changes.links, changes.hierarchy, changes.fits, interests.is_in_any_use].contains(&true)
            || changes.names.iter().any(|name| interests.names.binary_search(name).is_ok())
            || redone.iter().any(|&file| has_a_part(self.graph.file(FileId(file))))
    }

    /// A table with just these edges, in which only the files that differ are written. `differs` is told of each.
    fn replaced(&self, old: &Table<Edges>, edges: Vec<Edge>, mut differs: impl FnMut(&Uses, &Uses)) -> Table<Edges> {
        if edges.is_empty() && old.segments().is_empty() {
            return old.clone();
        }
        let mut by_file: BTreeMap<u32, Vec<Edge>> = BTreeMap::new();
        by_file.extend(
            old.missing_or(|data, at| !data.sources_in(at..at + 1).is_empty()).into_iter().map(|it| (it, Vec::new())),
        );
        for edge in edges {
            by_file.entry(self.graph.node(edge.from).file().id.0).or_default().push(edge);
        }
        let mut writer = Writer::new(old, self.shelf);
        for (file, own) in by_file {
            let before = old.at(file).map(|(data, at)| data.uses(at));
            let now = Uses::new(own, &self.graph.numbering);
            if before.as_ref() != Some(&now) {
                differs(&before.unwrap_or_default(), &now);
                writer.replace(file, now);
            }
        }
        writer.keep_the_rest()
    }

    /// The same for what else the linker found.
    fn with_joints(&self, old: &Table<Plain<Joints>>, mut by_file: BTreeMap<FileId, Joints>) -> Table<Plain<Joints>> {
        if by_file.is_empty() && old.segments().is_empty() {
            return old.clone();
        }
        for file in old.missing_or(|data, at| !data.0[at].is_empty()) {
            by_file.entry(FileId(file)).or_default();
        }
        let mut writer = Writer::new(old, self.shelf);
        for (file, joints) in
            by_file.into_iter().filter(|(file, now)| old.get(file.0).is_none_or(|old| !now.is_as(old)))
        {
            writer.replace(file.0, joints);
        }
        writer.keep_the_rest()
    }

    /// Each such edge stands at the line of its source, so in an edited file it only has to move along.
    fn fit(&mut self, old: &Table<Edges>) -> Table<Edges> {
        let graph = &self.graph;
        let edge = |kind, from: Key, to: Key| {
            let from = graph.node_with(from)?;
            let to = graph.numbering.id(to)?;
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

    /// Returns the files that it redid, which include those that were resolved.
    fn guess(&mut self, old: &Table<Edges>, resolved: &[u32]) -> Vec<u32> {
        let (graph, names) = (&self.graph, &self.graph.tables.guessed_names);
        let changed =
            distinct(self.changes.names.iter().copied()).into_iter().chain(self.changes.hierarchy.then_some(HIERARCHY));
        let mut is_due = vec![false; graph.files().len()];
        let due = changed.flat_map(|key| names.holders(key)).chain(resolved.iter().chain(&self.unsettled).copied());
        for file in due {
            is_due[file as usize] = true;
        }

        let mut guesser = Guesser::new(graph);
        let mut ducks = Ducks::new(graph);
        let mut citer = Citer::new(graph);
        let mut guessed = Writer::new(old, self.shelf);
        let redone: Vec<u32> = (0..).zip(is_due).filter_map(|(file, is_due)| is_due.then_some(file)).collect();
        for file in redone.iter().map(|&file| graph.file(FileId(file))) {
            let mut edges = guesser.guesses(file);
            edges.extend(ducks.dispatches(file, &edges));
            edges.extend(citer.citations(file));
            let now = Uses::new(novel(graph, edges), &graph.numbering);
            if old.at(file.id.0).is_none_or(|(data, at)| data.uses(at) != now) {
                guessed.replace(file.id.0, now);
            }
        }
        let mut guessed_names = Writer::new(names, self.shelf);
        for &file in resolved {
            guessed_names.replace(file, open_names(graph.file(FileId(file))));
        }
        self.graph.tables.guessed_names = guessed_names.keep_the_rest();
        self.graph.tables.guessed = guessed.keep_the_rest();
        redone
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
