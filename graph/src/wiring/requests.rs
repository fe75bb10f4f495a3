//! `requests` edges: from a client's call, a form or a link to the route that it asks for.

use quorum_syntax::{Kind, WireKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::pattern::Address;
use super::{Draft, Entry, Joined, Linker, table_key};
use crate::{EdgeKind, NodeId, Part, Space, places, words};

/// More routes than this that fit equally well leave a request unplaced.
const MAX_TIES: usize = 4;

pub(super) struct Request {
    from: NodeId,
    line: u32,
    method: String,
    url: String,
    is_tentative: bool,
}

impl Request {
    pub(super) fn of_client(mapping: Entry) -> Request {
        Request {
            from: mapping.node,
            line: mapping.line,
            method: mapping.method,
            url: mapping.path,
            is_tentative: false,
        }
    }

    fn draft(&self, target: Option<NodeId>) -> Draft {
        let key = self.url.clone();
        let name = self.url.clone();
        let label = self.method.clone();
        let node = self.from;
        let line = self.line;
        Draft { space: Space::Request, key, name, part: Part::Writes, label, node, line, end_line: line, target }
    }
}

pub(super) fn link(linker: &Linker, entries: &[Entry], of_clients: &[Request], out: &mut Joined) {
    let mut by_part: FxHashMap<&str, Vec<&Entry>> = FxHashMap::default();
    for entry in entries {
        for part in Address::of(&entry.path).parts.into_iter().chain((entry.path == "/").then_some("")) {
            by_part.entry(part).or_default().push(entry);
        }
    }
    let written = linker.wires(WireKind::Request).filter(|wire| wire.label != "GRAPHQL").map(|wire| Request {
        from: wire.holder.at,
        line: wire.line,
        method: wire.label.clone(),
        url: linker.text(wire),
        is_tentative: wire.is_tentative,
    });
    let first_link = out.links.len();
    for request in written.collect::<Vec<_>>().iter().chain(of_clients) {
        let routes = fitting(linker, &by_part, request);
        for &route in &routes {
            out.join(EdgeKind::Requests, request.from, request.line, route);
            out.links.push(request.draft(Some(route)));
        }
        let is_open_address = request.url.starts_with('/') && request.url.contains('{') && request.method != "ANY";
        if routes.is_empty() && (!request.is_tentative || is_open_address) {
            out.links.push(request.draft(None));
        }
    }
    link_names(linker, entries, out);
    link_attributes(linker, first_link, out);
}

fn fitting(linker: &Linker, by_part: &FxHashMap<&str, Vec<&Entry>>, request: &Request) -> Vec<NodeId> {
    let graph = linker.graph;
    let address = Address::of(&request.url);
    let from = graph.path_of(request.from);
    let parts = address.parts.iter().map(|part| part.split('{').next().unwrap_or(part)).filter(|it| !it.is_empty());
    let is_root = address.parts.is_empty() && request.url.ends_with('/');
    let sharing = parts.chain(is_root.then_some("")).filter_map(|part| by_part.get(part));
    let rank = |entry: &Entry| {
        let fit = address.fit(&request.method, entry).filter(|_| linker.sees(request.from, entry.node))?;
        let is_page = places::split(graph.path_of(entry.node)).1.starts_with("page.");
        if is_page && request.is_tentative {
            return None;
        }
        // A test's own routes are for that test alone.
        let parent = graph.holder_of(entry.node);
        let is_own = [parent, graph.holder_of(parent)].contains(&request.from);
        // Where the base is unknown, the name of the client's file may hint at it.
        let is_in_path = |word: &&str| entry.path.split('/').any(|part| table_key(part) == table_key(word));
        let hints = if fit.0 { 0 } else { words::parts(places::split(from).1).filter(is_in_path).count() };
        // `/carts/{}/total` is `/api/carts/:id/total` under a base, sooner than `/carts/:id/:tab`.
        Some((fit.1, fit, is_own, hints, places::closeness(graph.path_of(entry.node), from)))
    };
    let mut fitting: Vec<_> = sharing.flatten().filter_map(|entry| Some((rank(entry)?, entry.node))).collect();
    let best = fitting.iter().map(|(rank, _)| *rank).max();
    fitting.retain(|(rank, to)| Some(*rank) == best && *to != request.from);
    fitting.sort_unstable();
    fitting.dedup();
    if fitting.len() > MAX_TIES { Vec::new() } else { fitting.into_iter().map(|(_, node)| node).collect() }
}

/// `{% url "orders:detail" %}`, `reverse("detail")` and `url_for("orders.detail")`.
fn link_names(linker: &Linker, entries: &[Entry], out: &mut Joined) {
    if !linker.has_any(WireKind::Address) {
        return;
    }
    let graph = linker.graph;
    let mut by_name: FxHashMap<&str, Vec<NodeId>> = FxHashMap::default();
    for wire in linker.wires(WireKind::RouteName) {
        by_name.entry(&wire.text).or_default().push(wire.target.at);
    }
    let is_named_by_code = |node: NodeId| {
        let is_action = linker.kind(node) == Kind::Method && graph.name_of(node).starts_with(char::is_uppercase);
        linker.kind(node) == Kind::Function || is_action
    };
    for entry in entries.iter().filter(|entry| is_named_by_code(entry.node)) {
        by_name.entry(graph.name_of(entry.node)).or_default().push(entry.node);
    }
    let served: FxHashSet<(NodeId, &str)> = entries.iter().map(|entry| (entry.node, &*entry.method)).collect();
    for wire in linker.wires(WireKind::Address) {
        let (namespace, name) = wire.text.rsplit_once([':', '.']).unwrap_or(("", &wire.text));
        let mut routes = by_name.get(&*wire.text).or(by_name.get(name)).cloned().unwrap_or_default();
        // The routes of a resource share their names, and a form that says nothing else may update it.
        let wanted: &[&str] = match &*wire.label {
            "" => &["GET"],
            "POST" => &["POST", "PATCH", "PUT"],
            label => &[label],
        };
        if let Some(method) = wanted.iter().find(|&&method| routes.iter().any(|&it| served.contains(&(it, method)))) {
            routes.retain(|&route| served.contains(&(route, method)));
        }
        routes.dedup();
        let is_in_namespace = |route: &NodeId| !namespace.is_empty() && graph.path_of(*route).contains(namespace);
        if routes.iter().any(is_in_namespace) {
            routes.retain(is_in_namespace);
        }
        // The product's own code builds an address to send a user there later.
        let is_sent = !wire.label.is_empty() || graph.is_auxiliary(wire.holder.at);
        if routes.len() <= MAX_TIES {
            for &route in &routes {
                out.join(
                    if is_sent { EdgeKind::Requests } else { EdgeKind::References },
                    wire.holder.at,
                    wire.line,
                    route,
                );
                out.links.push(Draft {
                    target: Some(route),
                    ..Draft::of(Space::Request, Part::Writes, &wire.text, &wire.text, wire)
                });
            }
        }
    }
}

/// A script that reads `dataset.saveUrl` requests what the page has in `data-save-url`.
fn link_attributes(linker: &Linker, first_link: usize, out: &mut Joined) {
    let folded = |name: &str| name.replace('-', "").to_lowercase();
    let requested: FxHashMap<_, _> =
        out.links[first_link..].iter().map(|it| ((it.node, it.line), (it.target, it.name.clone()))).collect();
    let mut by_attribute: FxHashMap<String, Vec<(NodeId, &String)>> = FxHashMap::default();
    for wire in linker.wires(WireKind::Attribute) {
        if let Some((Some(route), url)) = requested.get(&(wire.holder.at, wire.line)) {
            let routes = by_attribute.entry(folded(&wire.text)).or_default();
            routes.extend(routes.iter().all(|(known, _)| known != route).then_some((*route, url)));
        }
    }
    for wire in linker.wires(WireKind::ReadsAttribute) {
        let routes = by_attribute.get(&folded(&wire.text)).filter(|routes| routes.len() <= MAX_TIES);
        for &(route, url) in routes.into_iter().flatten() {
            out.join(EdgeKind::Requests, wire.holder.at, wire.line, route);
            out.links.push(Draft { target: Some(route), ..Draft::of(Space::Request, Part::Writes, url, url, wire) });
        }
    }
}
