//! The definitions and files that a report names outright: in its text, or in a stack trace.

use quorum_classifier::Report;
use quorum_graph::{FileId, Graph, Kind, Node, NodeId};
use quorum_index::terms::identifiers;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Suspect;
use crate::grep::traces;
use crate::semantic::signals::Signals;

/// How surely each definition is named, from 0 to 1. One with many namesakes is named less surely.
type Named = FxHashMap<NodeId, f32>;

pub(super) struct Mentions<'s> {
    pub(super) graph: &'s Graph,
    pub(super) in_title: Named,
    /// As code, in the author's own prose.
    pub(super) in_prose: Named,
    pub(super) anywhere: Named,
    /// The innermost frame counts 1, the next a half, and so on.
    pub(super) in_frames: Named,
    /// The `("Cart", "total")` of `Cart.total`, and the `("shop", "cart")` of `shop/cart`.
    pairs: FxHashSet<(&'s str, &'s str)>,
}

impl<'s> Mentions<'s> {
    pub(super) fn find(graph: &'s Graph, text: &'s str, report: &'s Report) -> Mentions<'s> {
        let spelt: Vec<(usize, &str)> = identifiers(text).collect();
        let are_joined = |pair: &&[(usize, &str)]| {
            matches!(&text[pair[0].0 + pair[0].1.len()..pair[1].0], "." | "::" | "/" | "\\" | "#")
        };
        let pairs: FxHashSet<(&str, &str)> =
            spelt.windows(2).filter(are_joined).map(|pair| (pair[0].1, pair[1].1)).collect();

        let mut namesakes: FxHashMap<&str, Vec<Node>> = FxHashMap::default();
        for &(_, name) in &spelt {
            namesakes.entry(name).or_insert_with(|| graph.named(name).into_iter().filter(|&it| is_major(it)).collect());
        }
        let named = |names: &mut dyn Iterator<Item = &str>| {
            let mut named = Named::default();
            for (name, nodes) in names.filter_map(|name| namesakes.get_key_value(name)) {
                for node in nodes {
                    let is_qualified = node.parent().is_some_and(|owner| pairs.contains(&(owner.name(), name)));
                    named.insert(
                        node.id,
                        if is_qualified { 1.0 } else { distinctness(name) / (nodes.len() as f32).sqrt() },
                    );
                }
            }
            named
        };
        let within = |words: &'s [String]| words.iter().flat_map(|word| identifiers(word)).map(|(_, name)| name);
        Mentions {
            graph,
            in_title: named(&mut within(&report.title)),
            in_prose: named(&mut within(&report.names)),
            anywhere: named(&mut namesakes.keys().copied()),
            in_frames: in_frames(graph, text),
            pairs,
        }
    }

    /// What a definition gains towards the shortlist.
    pub(super) fn rough(&self, node: Node) -> f32 {
        let of = |named: &Named| named.get(&node.id).copied().unwrap_or_default();
        of(&self.in_title) + of(&self.in_prose).max(of(&self.in_frames))
    }

    pub(super) fn add_signals(&self, signals: &mut Signals, suspects: &[Suspect]) {
        let places = [
            (&self.in_title, ["named in the title", "owner named in the title", "file holds a name of the title"]),
            (&self.in_prose, ["named in the prose", "owner named in the prose", "file holds a name of the prose"]),
            (&self.anywhere, ["named", "owner named", "file holds a name"]),
            (&self.in_frames, ["is a frame", "owner is a frame", "file holds a frame"]),
        ];
        for (named, [itself, owner, file]) in places {
            let of = |node: Option<Node>| node.and_then(|node| named.get(&node.id).copied()).unwrap_or_default();
            let mut of_files: FxHashMap<FileId, f32> = FxHashMap::default();
            for (&node, &sureness) in named {
                let best = of_files.entry(self.graph.node(node).file().id).or_default();
                *best = best.max(sureness);
            }
            signals.add(itself, |at| of(Some(suspects[at].node)));
            signals.add(owner, |at| of(suspects[at].node.parent().map(Node::extended)));
            signals.add(file, |at| of_files.get(&suspects[at].node.file().id).copied().unwrap_or_default());
        }
        signals.add("file named", |at| f32::from(self.names_file(suspects[at].node.path())));
    }

    /// As `cart.py`, `shop/cart` or `shop.cart`.
    fn names_file(&self, path: &str) -> bool {
        let mut parts = path.rsplit(['/', '.']);
        let (Some(extension), Some(name)) = (parts.next(), parts.next()) else { return false };
        let in_folder =
            |name: &str, folder: Option<&str>| folder.is_some_and(|folder| self.pairs.contains(&(folder, name)));
        match name {
            "__init__" | "index" | "mod" => parts.next().is_some_and(|name| in_folder(name, parts.next())),
            _ => self.pairs.contains(&(name, extension)) || in_folder(name, parts.next()),
        }
    }
}

fn is_major(node: Node) -> bool {
    let kind = node.kind();
    (kind.is_function() || kind.is_type() || kind == Kind::Variable)
        && kind != Kind::Extension
        && !node.file().is_auxiliary()
}

/// A name of one plain word may stand in the text as just that word.
fn distinctness(name: &str) -> f32 {
    match quorum_graph::words::parts(name).count() {
        0 | 1 if name.starts_with(char::is_lowercase) => 0.4,
        0 | 1 => 0.7,
        _ => 1.0,
    }
}

fn in_frames(graph: &Graph, text: &str) -> Named {
    let paths: Vec<&str> = graph.files().filter(|file| file.is_code()).map(|file| file.path()).collect();
    let mut named = Named::default();
    for (frame, place) in traces::frames(text, &paths).into_iter().zip(1u8..) {
        let Some(file) = graph.file_at(frame.path) else { continue };
        // The trace may be of another version, whose lines have moved. Its names have not.
        let is_named =
            |node: &Node| node.kind().is_function() && identifiers(frame.beside).any(|(_, it)| it == node.name());
        let by_name = file.definitions().filter(is_named).min_by_key(|node| node.line().abs_diff(frame.line));
        let node = by_name.unwrap_or_else(|| file.owners()(frame.line));
        named.entry(node.id).or_insert(1.0 / f32::from(place).sqrt());
    }
    named
}
