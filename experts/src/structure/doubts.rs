//! The calls that might belong in an answer, and that the graph can't place.

use quorum_graph::query::{self, Via};
use quorum_graph::{Damage, EdgeKind, File, Kind, Language, Name, Node};
use rustc_hash::FxHashSet;

use super::{GraphQuestion, site};
use crate::findings::{Site, Unresolved};

/// The calls on the way from a start whose targets are unknown.
#[derive(Default)]
pub(super) struct OpenCalls {
    /// Those that are spelt like something which leads to the goal, or that may be handed the goal itself.
    pub(super) may_lead: Vec<Site>,
    pub(super) others: Vec<Site>,
}

impl<'a> GraphQuestion<'a> {
    /// The calls that are spelt like these definitions, and whose targets are unknown.
    pub(super) fn unresolved(&self, nodes: &[Node<'a>]) -> Option<Unresolved> {
        let callable: Vec<Node> =
            nodes.iter().copied().filter(|node| node.kind().is_function() || node.kind() == Kind::Class).collect();
        let names: FxHashSet<Name> = callable.iter().map(|node| Name::of(node.name())).collect();
        if names.is_empty() || self.graph.is_foreign() {
            return None;
        }
        let family = |node: Node| node.file().language().map(Language::realm);
        let spelt: FxHashSet<_> = callable.iter().map(|&node| (Name::of(node.name()), family(node))).collect();
        let calls = names.iter().flat_map(|&name| self.graph.unresolved_calls_of(name));
        let calls =
            calls.filter(|it| it.name.is_some_and(|name| spelt.contains(&(name, family(self.graph.node(it.from))))));
        let mut open: Vec<(Node, u32)> = calls.map(|call| (self.graph.node(call.from), call.site)).collect();
        let is_guessed = |caller: Node, line| {
            caller.outgoing().any(|edge| {
                edge.site == line
                    && edge.by_name
                    && (edge.kind == EdgeKind::Calls || callable.iter().any(|node| node.id == edge.to))
                    && edge.is_trusted()
                    && names.contains(&Name::of(self.graph.node(edge.to).name()))
            })
        };
        open.retain(|&(caller, line)| !is_guessed(caller, line));
        let all = query::Signatures::of(self.graph);
        let methods = callable.iter().filter(|node| node.kind() == Kind::Method);
        let signatures = methods.flat_map(|&method| all.fitted_by(method));
        let through = signatures.flat_map(Node::incoming).filter(|edge| edge.kind == EdgeKind::Calls);
        open.extend(through.map(|edge| (self.graph.node(edge.from), edge.site)));
        open.sort_by_key(|(caller, line)| (caller.is_test(), caller.file().id, *line, caller.id));
        open.dedup();
        let is_cut = |file: &File| {
            file.damage().is_some_and(|it| !matches!(it, Damage::SyntaxError(_) | Damage::OtherBranch(_)))
        };
        Some(Unresolved {
            count: open.len(),
            sites: open.iter().take(self.request.limit).map(|&(caller, line)| site(caller, line)).collect(),
            names: names.len(),
            runs_unnamed: callable.len() == 1 && runs_unnamed(callable[0]),
            cut_files: self.graph.files().filter(is_cut).map(|file| file.path().to_owned()).collect(),
        })
    }

    /// `leading` is the goals, with all that calls them however indirectly.
    pub(super) fn open_calls(&self, reached: &[Node<'a>], leading: &[Node<'a>], goals: &[Node<'a>]) -> OpenCalls {
        let functions = || leading.iter().filter(|node| node.kind().is_function());
        let is_member = |node: &&Node| node.parent().is_some_and(|holder| holder.kind().is_type());
        let names: FxHashSet<Name> = functions().filter(is_member).map(|node| Name::of(node.name())).collect();
        let is_value =
            |goal: &Node| goal.incoming().any(|edge| Via::of(edge.kind) == Via::References && !edge.kind.is_import());
        let is_handed_out = goals.iter().filter(|goal| !goal.kind().is_type()).any(is_value);
        let mut open = OpenCalls::default();
        for &node in reached {
            for call in node.unresolved_calls() {
                let is_of_value = call.why == quorum_graph::Unresolved::Value;
                let is_outside = call.why == quorum_graph::Unresolved::OutsideResult;
                if (call.name.is_some_and(|name| names.contains(&name)) && !is_outside)
                    || (is_of_value && is_handed_out)
                {
                    open.may_lead.push(site(node, call.site));
                } else if is_of_value {
                    open.others.push(site(node, call.site));
                }
            }
            // Anything with the right members may stand behind an interface.
            let is_open = |to: Node| {
                names.contains(&Name::of(to.name()))
                    && to.parent().is_some_and(|holder| holder.kind() == Kind::Interface)
            };
            let calls =
                node.outgoing().filter(|edge| edge.kind == EdgeKind::Calls && is_open(self.graph.node(edge.to)));
            open.may_lead.extend(calls.map(|edge| site(node, edge.site)));
        }
        open.may_lead.extend(self.sends_on_channels(reached));
        open.may_lead.dedup();
        open.others.dedup();
        open
    }

    /// Whoever receives the value goes on with the work, and no edge leads there.
    fn sends_on_channels(&self, reached: &[Node<'a>]) -> Vec<Site> {
        let mut functions: Vec<Node> = reached.iter().copied().filter(|it| it.kind().is_function()).collect();
        functions.sort_by_key(|it| it.id);
        let mut sites = Vec::new();
        for same_file in functions.chunk_by(|a, b| a.file().id == b.file().id) {
            let Some(hands_over) = same_file[0].family().and_then(|it| it.conventions().hands_over()) else { continue };
            for (text, line) in self.text(same_file[0].path()).lines().zip(1..) {
                if hands_over(text) && same_file.iter().any(|it| it.lines().contains(&line)) {
                    sites.push(site(same_file[0], line));
                }
            }
        }
        sites
    }
}

/// Whether nothing calls it, and a decorator seems to register it.
pub(super) fn is_registered(node: Node) -> bool {
    let may_register = node.by_convention(|customs, it| customs.may_register(it));
    node.is_decorated() && node.kind().is_function() && may_register && query::callers(node).is_empty()
}

/// Such as `Drop::drop`, `AutoCloseable.close`, `__eq__`, or a hook of a framework's base class.
pub(super) fn may_run_unnamed(method: Node) -> bool {
    let has_outside_base = |holder: Node| {
        holder.has_outside_supertype() || query::overridden(holder).iter().any(|base| base.node.has_outside_supertype())
    };
    let is_hook = !method.is_private() && method.parent().is_some_and(has_outside_base);
    method.kind() == Kind::Method && (is_special_method(method) || is_hook)
}

pub(super) fn is_special_method(node: Node) -> bool {
    node.kind() == Kind::Method && node.name().starts_with("__") && node.name().ends_with("__")
}

/// Whether its declaration says that it implements something from outside.
fn runs_unnamed(method: Node) -> bool {
    let is_marked = method.by_convention(|customs, it| customs.fills_outside_method(it));
    is_marked && method.parent().is_some_and(Node::has_outside_supertype)
}
