//! The calls that might belong in an answer, and that the graph can't place.

use quorum_graph::query::{self, Via};
use quorum_graph::{Damage, EdgeKind, File, Kind, Language, Name, Node, Unresolved};
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::{Asked, site};
use crate::wording::{counted, listed};

impl<'a> Asked<'a> {
    /// The calls that are spelt like these definitions, and whose targets are unknown: as data, and as a sentence.
    pub(super) fn unresolved(&self, nodes: &[Node<'a>]) -> (Option<Value>, Option<String>) {
        let callable: Vec<Node> =
            nodes.iter().copied().filter(|node| node.kind().is_function() || node.kind() == Kind::Class).collect();
        let names: FxHashSet<Name> = callable.iter().map(|node| Name::of(node.name())).collect();
        if names.is_empty() || self.graph.is_foreign() {
            return (None, None);
        }
        let family = |node: Node| node.file().language().and_then(Language::family);
        let spelt: FxHashSet<_> = callable.iter().map(|&node| (Name::of(node.name()), family(node))).collect();
        let calls = self.graph.unresolved_calls().filter(|call| {
            let name = call.name.filter(|name| names.contains(name));
            name.is_some_and(|name| spelt.contains(&(name, family(self.graph.node(call.from)))))
        });
        let mut open: Vec<(Node, u32)> = calls.map(|call| (self.graph.node(call.from), call.site)).collect();
        let is_guessed = |caller: Node, line| {
            caller.outgoing().any(|edge| {
                edge.site == line
                    && edge.by_name
                    && edge.is_trusted()
                    && names.contains(&Name::of(self.graph.node(edge.to).name()))
            })
        };
        open.retain(|&(caller, line)| !is_guessed(caller, line));
        let all = std::cell::LazyCell::new(|| query::Signatures::of(self.graph));
        let methods = callable.iter().filter(|node| node.kind() == Kind::Method);
        let signatures = methods.flat_map(|&method| all.fitted_by(method));
        let through = signatures.flat_map(Node::incoming).filter(|edge| edge.kind == EdgeKind::Calls);
        open.extend(through.map(|edge| (self.graph.node(edge.from), edge.site)));
        open.sort_by_key(|(caller, line)| (caller.is_test(), caller.file().id, *line));
        open.dedup();
        let name = if names.len() == 1 { "that name" } else { "those names" };
        let sentence = match open.len() {
            0 => format!("No call of {name} stayed unresolved."),
            count => format!(
                "{} of {name} stayed unresolved, and may be more: {}.",
                counted(count, "call"),
                listed(open.iter().map(|&(caller, line)| site(caller, line)), 6)
            ),
        };
        let is_cut = |file: &File| file.damage().is_some_and(|it| !matches!(it, Damage::SyntaxError(_)));
        let cut: Vec<String> = self.graph.files().filter(is_cut).map(|file| file.path().to_owned()).collect();
        let caveats = [
            (callable.len() == 1 && runs_unnamed(callable[0])).then(|| {
                " It implements something from outside, so the language or a library may call it unnamed.".to_owned()
            }),
            (!cut.is_empty()).then(|| format!(" More may be in what was read only in part: {}.", listed(cut, 3))),
        ];
        let sentence = caveats.into_iter().flatten().fold(sentence, |text, caveat| text + &caveat);
        let sites: Vec<Value> = open
            .iter()
            .take(self.request.limit)
            .map(|(caller, line)| json!({"path": caller.path(), "line": line}))
            .collect();
        (Some(json!({"unresolved": {"count": open.len(), "sites": sites}})), Some(sentence))
    }

    /// The calls in `reached` that could go on to a goal: of a value, or spelt like something that leads there.
    pub(super) fn possible_links(&self, reached: &[Node<'a>], goals: &[Node<'a>]) -> Vec<String> {
        let leading =
            query::impact(goals, u32::MAX, self.cancelled).into_iter().filter(|found| found.via <= Via::Dispatch);
        let leading: Vec<Node> =
            goals.iter().flat_map(|goal| goal.with_members()).chain(leading.map(|found| found.node)).collect();
        let names: FxHashSet<Name> =
            leading.iter().filter(|node| node.kind().is_function()).map(|node| Name::of(node.name())).collect();
        let mut links: Vec<(bool, Node, u32)> = Vec::new();
        for &node in reached {
            for call in node.unresolved_calls() {
                let is_named = call.name.is_some_and(|name| names.contains(&name));
                links.extend((is_named || call.why == Unresolved::Value).then_some((!is_named, node, call.site)));
            }
            // Anything with the right members may stand behind an interface.
            let is_open = |to: Node| {
                names.contains(&Name::of(to.name()))
                    && to.parent().is_some_and(|holder| holder.kind() == Kind::Interface)
            };
            let open = node.outgoing().filter(|edge| edge.kind == EdgeKind::Calls && is_open(self.graph.node(edge.to)));
            links.extend(open.map(|edge| (false, node, edge.site)));
        }
        links.sort_by_key(|&(is_vague, ..)| is_vague);
        let mut sites: Vec<String> = links.into_iter().map(|(_, node, line)| site(node, line)).collect();
        sites.dedup();
        sites
    }
}

/// Such as `Drop::drop` or `AutoCloseable.close`.
fn runs_unnamed(method: Node) -> bool {
    let is_marked = match method.file().language() {
        Some(Language::Rust) => true,
        Some(Language::Java) => method.is_decorated() && query::overridden(method).is_empty(),
        _ => false,
    };
    is_marked && method.parent().is_some_and(Node::has_outside_supertype)
}
