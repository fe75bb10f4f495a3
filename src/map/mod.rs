//! The graph at a size that can be drawn: definitions merged into their files, and files into their communities.

mod levels;

use std::collections::{BTreeMap, HashMap};

use quorum_graph::query::{self, Community, HubMeasure};
use quorum_graph::{Edge, EdgeKind, File, Graph, Node, NodeId};
use serde::{Deserialize, Serialize};

use crate::Provenance;
pub(crate) use levels::Level;

/// So many of the most depended-on files, and of the symbols, are hubs, if that is at most a tenth of them.
const MAX_HUBS: usize = 25;
const MIN_HUB_FAN_IN: usize = 3;
/// A community is a hub if it is the target of one in so many of the edges between communities.
const HUB_SHARE: usize = 8;
const OTHER_FILES: &str = "Tests and unconnected files";

#[derive(Serialize)]
pub(crate) struct Diagram {
    pub(crate) shapes: Vec<Shape>,
    pub(crate) arrows: Vec<Arrow>,
}

/// A community, a file or a definition.
#[derive(Serialize)]
pub(crate) struct Shape {
    pub(crate) label: String,
    pub(crate) kind: &'static str,
    /// A community's files, or the lines of anything else.
    size: usize,
    /// The communities that use it, the files that import it, or the definitions that depend on it.
    fan_in: usize,
    pub(crate) is_hub: bool,
    /// Whether it is shown only because it uses, or is used by, what was opened.
    is_neighbour: bool,
    pub(crate) place: Place,
}

/// All the edges from one shape to another, each of which is given by its index.
#[derive(Serialize)]
pub(crate) struct Arrow {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) count: usize,
    /// That of the surest edge.
    pub(crate) provenance: Provenance,
}

/// The address of a shape, in names that outlive an edit. With nothing given, it is the whole.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Place {
    #[serde(skip_serializing_if = "Option::is_none")]
    part: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symbol: Option<String>,
    /// Picks among namesakes.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Spot {
    Part(usize),
    Node(NodeId),
}

pub(crate) struct Map<'g> {
    graph: &'g Graph,
    /// The communities, and last, if there are any, the wanted files that are in none.
    pub(crate) parts: Vec<Community<'g>>,
    /// For each file.
    part_of: Vec<Option<usize>>,
    /// With whether that makes it a hub.
    fan_in: HashMap<NodeId, (usize, bool)>,
    with_ambiguous: bool,
}

impl<'g> Map<'g> {
    pub(crate) fn new(graph: &'g Graph, is_wanted: &dyn Fn(File) -> bool, with_ambiguous: bool) -> Map<'g> {
        let mut parts = query::communities(graph, is_wanted, &|| false);
        let mut part_of = vec![None; graph.files().len()];
        for (at, part) in parts.iter().enumerate() {
            for file in &part.files {
                part_of[file.id.0 as usize] = Some(at);
            }
        }
        let is_left = |file: &File| file.is_code() && is_wanted(*file) && part_of[file.id.0 as usize].is_none();
        let files: Vec<File> = graph.files().filter(is_left).collect();
        for file in &files {
            part_of[file.id.0 as usize] = Some(parts.len());
        }
        parts.extend((!files.is_empty()).then(|| Community { name: OTHER_FILES.to_owned(), files, uses: Vec::new() }));

        let mut fan_in = HashMap::new();
        for hubs in [HubMeasure::Importers, HubMeasure::Dependents].map(|by| query::hubs(graph, by, &|| false)) {
            let is_hub = |rank, count| rank < hubs.len().div_ceil(10).min(MAX_HUBS) && count >= MIN_HUB_FAN_IN;
            fan_in.extend(hubs.iter().zip(0..).map(|(hub, rank)| (hub.node.id, (hub.count, is_hub(rank, hub.count)))));
        }
        Map { graph, parts, part_of, fan_in, with_ambiguous }
    }

    pub(crate) fn part_of(&self, node: Node) -> Option<usize> {
        self.part_of[node.file().id.0 as usize]
    }

    fn edges(&self) -> impl Iterator<Item = Edge> {
        self.graph.edges().filter(|it| it.is_trusted() || (self.with_ambiguous && it.kind != EdgeKind::Cites))
    }

    /// The shapes `inside`, those that an edge joins to them, and the arrows. `spot_of` says which shape holds a node.
    fn draw(&self, inside: Vec<Spot>, spot_of: &dyn Fn(Node<'g>) -> Option<Spot>) -> Diagram {
        self.draw_only(inside, spot_of, &|_| true)
    }

    /// The same, from just some of the edges.
    fn draw_only(
        &self,
        inside: Vec<Spot>,
        spot_of: &dyn Fn(Node<'g>) -> Option<Spot>,
        is_wanted: &dyn Fn(&Edge) -> bool,
    ) -> Diagram {
        let count = inside.len();
        let mut spots = inside;
        let mut index: HashMap<Spot, usize> = spots.iter().copied().zip(0..).collect();
        let holders: Vec<Option<Spot>> = self.graph.nodes().map(spot_of).collect();
        let mut arrows: BTreeMap<[usize; 2], (usize, Provenance)> = BTreeMap::new();
        for edge in self.edges().filter(is_wanted) {
            let [Some(from), Some(to)] = [edge.from, edge.to].map(|node| holders[node.0 as usize]) else { continue };
            if from != to && [from, to].iter().any(|end| index.get(end).is_some_and(|&at| at < count)) {
                let ends = [from, to].map(|spot| {
                    *index.entry(spot).or_insert_with(|| {
                        spots.push(spot);
                        spots.len() - 1
                    })
                });
                let (count, surest) = arrows.entry(ends).or_insert((0, edge.provenance));
                *count += 1;
                *surest = edge.provenance.min(*surest);
            }
        }
        let shape = |(spot, at)| Shape { is_neighbour: at >= count, ..self.shape(spot) };
        let arrow = |([from, to], (count, provenance)): ([usize; 2], _)| Arrow { from, to, count, provenance };
        Diagram {
            shapes: spots.into_iter().zip(0..).map(shape).collect(),
            arrows: arrows.into_iter().map(arrow).collect(),
        }
    }

    fn shape(&self, spot: Spot) -> Shape {
        match spot {
            Spot::Part(at) => {
                let Community { name, files, .. } = &self.parts[at];
                let fan_in = self.parts.iter().filter(|user| user.uses.iter().any(|&(used, _)| used == at)).count();
                let uses = || self.parts.iter().flat_map(|user| &user.uses);
                let load: usize = uses().filter(|(used, _)| *used == at).map(|(_, edges)| edges).sum();
                let is_hub = fan_in >= MIN_HUB_FAN_IN && load * HUB_SHARE >= uses().map(|(_, edges)| edges).sum();
                let place = Place { part: Some(name.clone()), ..Place::default() };
                Shape {
                    label: name.clone(),
                    kind: "community",
                    size: files.len(),
                    fan_in,
                    is_hub,
                    is_neighbour: false,
                    place,
                }
            }
            Spot::Node(id) => {
                let node = self.graph.node(id);
                let (fan_in, is_hub) = self.fan_in.get(&id).copied().unwrap_or_default();
                let (symbol, line) = (!node.is_file()).then(|| (node.qualified(), node.line())).unzip();
                let place = Place { part: None, file: Some(node.path().to_owned()), symbol, line };
                let kind = node.kind().as_str();
                let size = node.lines().len();
                Shape { label: node.qualified(), kind, size, fan_in, is_hub, is_neighbour: false, place }
            }
        }
    }
}
