//! Collects another tool's files, definitions and edges, in any order, into a graph.

use std::collections::BTreeMap;

use quorum_graph::{DefId, Definition, Edge, EdgeKind, Graph, GraphBuilder, Kind, Language, NodeId, Provenance};

/// No chain of parents is followed further: a file may hold a circle of them.
const MAX_NESTING: usize = 64;

/// A file or a definition of a sketch.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Item(usize);

struct Entry {
    file: Item,
    parent: Option<Item>,
    definition: Definition,
}

#[derive(Default)]
pub(super) struct Sketch {
    files: BTreeMap<String, Item>,
    entries: Vec<Entry>,
    edges: Vec<(Item, u32, Item, EdgeKind, Provenance)>,
}

impl Sketch {
    pub(super) fn file(&mut self, path: &str) -> Item {
        let next = Item(self.entries.len());
        let file = *self.files.entry(path.to_owned()).or_insert(next);
        if file == next {
            self.entries.push(Entry { file, parent: None, definition: Definition::new(String::new(), Kind::File, 1) });
        }
        file
    }

    pub(super) fn define(&mut self, file: Item, mut definition: Definition) -> Item {
        definition.private = definition.name.starts_with(['_', '#']) && !definition.name.ends_with("__");
        if matches!(&*definition.name, "__init__" | "constructor") && definition.kind.is_function() {
            definition.kind = Kind::Constructor;
        }
        self.entries.push(Entry { file, parent: None, definition });
        Item(self.entries.len() - 1)
    }

    pub(super) fn definition(&self, item: Item) -> &Definition {
        &self.entries[item.0].definition
    }

    pub(super) fn file_of(&self, item: Item) -> Item {
        self.entries[item.0].file
    }

    pub(super) fn parent(&self, item: Item) -> Option<Item> {
        self.entries[item.0].parent
    }

    fn ancestors(&self, item: Item) -> impl Iterator<Item = Item> {
        std::iter::successors(self.parent(item), |&outer| self.parent(outer)).take(MAX_NESTING)
    }

    pub(super) fn nest(&mut self, inner: Item, outer: Item) {
        let are_definitions = [inner, outer].iter().all(|&item| self.file_of(item) != item);
        if are_definitions && inner != outer && self.file_of(inner) == self.file_of(outer) {
            self.entries[inner.0].parent = Some(outer);
        }
    }

    pub(super) fn link(&mut self, from: Item, site: u32, to: Item, kind: EdgeKind, provenance: Provenance) {
        self.edges.push((from, site, to, kind, provenance));
    }

    /// `lines` says how many lines a file has.
    pub(super) fn finish(self, lines: impl Fn(&str) -> u32) -> Graph {
        let mut in_file: Vec<Vec<Item>> = vec![Vec::new(); self.entries.len()];
        let definitions = (0..self.entries.len()).map(Item).filter(|&item| self.file_of(item) != item);
        for item in definitions {
            in_file[self.file_of(item).0].push(item);
        }
        let mut builder = GraphBuilder::default();
        let mut nodes = vec![NodeId(0); self.entries.len()];
        let mut places: Vec<Option<DefId>> = vec![None; self.entries.len()];
        for (path, &file) in &self.files {
            let items = &mut in_file[file.0];
            let lines = lines(path).max(1);
            // Parents come before their children.
            items.sort_by_cached_key(|&item| (self.ancestors(item).count(), self.definition(item).line));
            let mut definitions: Vec<Definition> = Vec::new();
            for &item in items.iter() {
                let mut definition = self.definition(item).clone();
                definition.parent = self.parent(item).and_then(|parent| places[parent.0]);
                let is_member = definition.parent.is_some_and(|parent| definitions[parent.0 as usize].kind.is_type());
                definition.kind = match definition.kind {
                    Kind::Function if is_member => Kind::Method,
                    Kind::Variable if is_member => Kind::Field,
                    kind => kind,
                };
                definition.start_line = definition.start_line.min(definition.line).min(lines);
                definition.end_line = definition.end_line.clamp(definition.start_line, lines);
                places[item.0] = Some(DefId(definitions.len() as u32));
                definitions.push(definition);
            }
            nodes[file.0] = builder.add_file(path, Language::of_path(path), lines, &definitions);
            for (item, offset) in items.iter().zip(1..) {
                nodes[item.0] = NodeId(nodes[file.0].0 + offset);
            }
        }
        for (from, site, to, kind, provenance) in self.edges {
            builder.add_edge(Edge { provenance, ..Edge::new(kind, nodes[from.0], site, nodes[to.0]) });
        }
        builder.finish()
    }
}
