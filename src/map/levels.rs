//! What is drawn at each level: everything at one grain, or the inside of one shape with its neighbours.

use std::collections::{HashMap, HashSet};

use quorum_graph::{Edge, EdgeKind, Kind, Node};
use serde::Serialize;

use super::{Diagram, Map, OTHER_FILES, Place, Shape, Spot};
use crate::Error;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Level {
    Communities,
    Files,
    Symbols,
}

#[derive(Serialize)]
pub(crate) struct Opened {
    /// What holds the opened shape, from the outside in, and then that shape.
    trail: Vec<Shape>,
    #[serde(flatten)]
    diagram: Diagram,
}

impl<'g> Map<'g> {
    pub(crate) fn whole(&self, level: Level) -> Diagram {
        let is_wanted = |node: &Node| self.part_of(*node).is_some();
        let nodes = |keeps: fn(&Node) -> bool| {
            self.graph.nodes().filter(is_wanted).filter(keeps).map(|node| Spot::Node(node.id)).collect()
        };
        match level {
            Level::Communities => {
                self.draw((0..self.parts.len()).map(Spot::Part).collect(), &|node| self.community(node))
            }
            Level::Files => self.draw(nodes(|it| it.is_file()), &|node| is_wanted(&node).then(|| file_of(node))),
            Level::Symbols => self.draw(nodes(|it| !it.is_file() && symbol_of(*it) == *it), &|node| {
                (is_wanted(&node) && !node.is_file()).then(|| Spot::Node(symbol_of(node).id))
            }),
        }
    }

    /// Tests use everything, so their edges would hide the rest.
    fn community(&self, node: Node) -> Option<Spot> {
        self.part_of(node).filter(|&at| self.parts[at].name != OTHER_FILES).map(Spot::Part)
    }

    pub(crate) fn open(&self, place: &Place) -> Result<Opened, Error> {
        let gone = |what: &str, name: &str| {
            Error::Usage(format!("the map has no {what} named {name}. It may have changed since the link was made."))
        };
        if let Some(path) = &place.file {
            let file = self.graph.file_at(path).ok_or_else(|| gone("file", path))?;
            let Some(name) = &place.symbol else { return Ok(self.inside_file(file.node())) };
            let namesakes = file.definitions().filter(|node| node.qualified() == *name);
            let nearest = namesakes.min_by_key(|node| node.line().abs_diff(place.line.unwrap_or_default()));
            return nearest.map(|node| self.inside_symbol(node)).ok_or_else(|| gone("symbol", name));
        }
        let Some(name) = &place.part else {
            return Ok(Opened { trail: Vec::new(), diagram: self.whole(Level::Communities) });
        };
        let at = self.parts.iter().position(|part| part.name == *name).ok_or_else(|| gone("community", name))?;
        let files = self.parts[at].files.iter().map(|file| file_of(file.node())).collect();
        let spot_of = |node| if self.part_of(node) == Some(at) { Some(file_of(node)) } else { self.community(node) };
        Ok(Opened { trail: vec![self.shape(Spot::Part(at))], diagram: self.draw(files, &spot_of) })
    }

    fn inside_file(&self, file: Node<'g>) -> Opened {
        let outermost = |node: Node<'g>| {
            let top = node.ancestors().last().unwrap_or(node);
            Some(top.extended()).filter(|extended| extended.file().id == top.file().id).unwrap_or(top)
        };
        let inside = file.file().definitions().filter(|&node| outermost(node) == node).map(|node| Spot::Node(node.id));
        let spot_of = |node: Node<'g>| match node.file().node() == file {
            true if node.is_file() => Some(file_of(file)),
            true => Some(Spot::Node(outermost(node).id)),
            false => (file.is_test() || !node.is_test()).then(|| file_of(node)),
        };
        let file_at = |id| self.graph.node(id).file().node().id;
        let touches_file = |edge: &Edge| [edge.from, edge.to].into_iter().any(|end| file_at(end) == file.id);
        let ends = |edge: &Edge| [edge.from, edge.to].map(file_at);
        // An import says nothing new of two files that a use joins. Of a barrel, it says all there is.
        let joined: HashSet<_> =
            self.edges().filter(|it| touches_file(it) && !is_import(it)).map(|it| ends(&it)).collect();
        let is_wanted = |edge: &Edge| match edge.kind {
            EdgeKind::Imports => !joined.contains(&ends(edge)),
            EdgeKind::ImportsName => edge.from != file.id,
            _ => true,
        };
        // The file's own shape stands for its top level, where that uses something or is used.
        let is_drawn = |edge: &Edge| {
            let is_shown = |end| spot_of(self.graph.node(end)).is_some();
            edge.from != edge.to && is_wanted(edge) && is_shown(edge.from) && is_shown(edge.to)
        };
        let has_top_level = self.edges().any(|edge| [edge.from, edge.to].contains(&file.id) && is_drawn(&edge));
        let inside = inside.chain(has_top_level.then(|| file_of(file))).collect();
        Opened { trail: self.trail(file), diagram: self.draw_only(inside, &spot_of, &is_wanted) }
    }

    fn inside_symbol(&self, symbol: Node<'g>) -> Opened {
        let members = symbol.members().filter(|member| !symbol.kind().is_function() && symbol_of(*member) == *member);
        let inside: Vec<Node> = std::iter::once(symbol).chain(members).collect();
        let spots: HashMap<_, _> = inside.iter().map(|node| (node.id, Spot::Node(node.id))).collect();
        let spot_of = |node: Node<'g>| {
            // Every method would have an arrow to its own class.
            if node.kind() == Kind::Field && node.parent() == Some(symbol) {
                return None;
            }
            let holder = std::iter::once(node).chain(node.ancestors()).find_map(|it| spots.get(&it.extended().id));
            let is_shown = symbol.is_test() || !node.is_test();
            holder.copied().or(is_shown.then(|| Spot::Node(symbol_of(node).id)))
        };
        let inside = inside.iter().map(|node| Spot::Node(node.id)).collect();
        // A file is a user by its top-level code, or as a barrel. One that imports has its own definitions to show.
        let diagram = self.draw_only(inside, &spot_of, &|edge| !is_import(edge));
        Opened { trail: self.trail(symbol), diagram }
    }

    fn trail(&self, node: Node<'g>) -> Vec<Shape> {
        let outer = std::iter::once(node).chain(node.ancestors()).filter(|it| !it.is_file());
        let mut spots: Vec<Spot> = outer.map(|it| Spot::Node(it.extended().id)).collect();
        spots.extend([file_of(node)].into_iter().chain(self.part_of(node).map(Spot::Part)));
        spots.into_iter().rev().map(|spot| self.shape(spot)).collect()
    }
}

fn is_import(edge: &Edge) -> bool {
    matches!(edge.kind, EdgeKind::Imports | EdgeKind::ImportsName)
}

fn file_of(node: Node) -> Spot {
    Spot::Node(node.file().node().id)
}

/// A field or a block of methods is drawn as part of its type.
fn symbol_of(node: Node<'_>) -> Node<'_> {
    if node.kind() == Kind::Field { node.parent().unwrap_or(node) } else { node }.extended()
}
