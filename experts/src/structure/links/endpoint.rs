//! What serves an address, and what requests it.

use quorum_classifier::LinkQuery;
use quorum_graph::query::{look_up, routes_ending_in};
use quorum_graph::{EdgeKind, Entry, Kind, Link, Node, Space, address_fit};

use super::places::{Places, is_document};
use crate::Reply;
use crate::findings::{KeySort, Role};
use crate::structure::GraphQuestion;

/// A proxy may put so many parts before the path that the application sees.
const MAX_PROXY_PARTS: usize = 2;

impl<'a> GraphQuestion<'a> {
    /// `address` is a path, or a word that one ends in.
    pub(super) fn endpoint(&self, address: &str, query: &LinkQuery) -> Option<Reply> {
        let name = query.method.iter().map(String::as_str).chain([address]).collect::<Vec<_>>().join(" ");
        let mut nodes = match address.starts_with('/') {
            true => self.serving(address, query),
            false => routes_ending_in(self.graph, address),
        };
        let entries: Vec<Entry> =
            self.graph.entries().filter(|it| nodes.iter().any(|node| node.id == it.node)).collect();
        nodes.retain(|node| entries.iter().any(|entry| entry.node == node.id) && !node.is_test());

        let mut places = Places::default();
        let mut requesters = Vec::new();
        for &node in &nodes {
            let own = entries.iter().filter(|entry| entry.node == node.id);
            let Some(entry) =
                own.max_by_key(|it| (Some(&it.method) == query.method.as_ref(), address_fit(address, &it.path)))
            else {
                continue;
            };
            self.add_served(
                &mut places,
                node,
                entry,
                (!query.wants_writers || query.has_several_parts) && nodes.len() == 1,
            );
            for edge in node.incoming().filter(|edge| edge.kind == EdgeKind::Requests) {
                let from = self.graph.node(edge.from);
                if !from.is_test() {
                    places.add(Role::Requests, from, edge.site, "");
                    requesters.push(from);
                }
            }
        }
        if places.count(Role::Requests) == 0 && address.starts_with('/') {
            for link in self.requests_like(address, query) {
                places.add(Role::Requests, link.node, link.line, "");
                requesters.push(link.node);
            }
        }
        let has_requests = places.count(Role::Requests) > 0;
        // With no handler, only requests that were asked for are an answer. Else the text may tell more.
        if nodes.is_empty() && !(query.wants_writers && has_requests) {
            return None;
        }
        if query.wants_writers {
            if !has_requests {
                self.add_lines_like(&mut places, address);
            }
            self.add_callers(&mut places, &requesters);
            places.expect(Role::Requests);
        }
        places.reply(KeySort::Address, &name, Vec::new())
    }

    fn serving(&self, address: &str, query: &LinkQuery) -> Vec<Node<'a>> {
        let ends = address.match_indices('/').map(|(at, _)| &address[at..]).take(1 + MAX_PROXY_PARTS);
        let after_language = address.get(3..).filter(|rest| rest.starts_with('/'));
        let ends = ends.filter(|end| *end == address || Some(*end) == after_language || end.matches('/').count() > 2);
        let name = |path: &str| query.method.as_ref().map_or(path.to_owned(), |method| format!("{method} {path}"));
        // With its start cut off, `/v2/a` must not be taken for the end of `/v1/a`.
        let is_whole = |node: &Node, path: &str| {
            let mut own = self.graph.entries().filter(|entry| entry.node == node.id);
            path == address || own.any(|entry| entry.path.matches('/').count() <= path.matches('/').count() + 1)
        };
        let serving = |path: &str| {
            look_up(self.graph, &name(path)).meant().iter().copied().filter(|it| is_whole(it, path)).collect()
        };
        ends.map(serving).find(|nodes: &Vec<Node>| !nodes.is_empty()).unwrap_or_default()
    }

    fn add_served(&self, places: &mut Places<'a>, node: Node<'a>, entry: &Entry, is_whole: bool) {
        let handles = node.outgoing().filter(|edge| edge.kind == EdgeKind::Handles && !edge.by_name);
        let named = handles.map(|edge| self.graph.node(edge.to)).find(|_| node.kind() == Kind::Route);
        let handler = named.unwrap_or(node);
        if is_whole && !handler.kind().is_type() {
            places.add_whole(Role::Serves, handler, &entry.name());
        } else {
            places.add(Role::Serves, handler, handler.line(), &entry.name());
        }
        match named {
            Some(_) => places.add(Role::Registers, node, entry.line, ""),
            None => places.add_context(Role::Serves, node, entry.line),
        }
        if let Some((file, line)) = entry.registration {
            places.add(Role::Registers, self.graph.file(file).owners()(line), line, "");
        }
    }

    /// A request in a form that is not understood still has the end of its address.
    fn add_lines_like(&self, places: &mut Places<'a>, address: &str) {
        let Some(last) = last_word(address) else { return };
        let mut lines = self.lines_with(&[last.to_owned()]);
        lines.retain(|line| {
            let is_own = !line.node.is_test() && !line.is_in_comment && !is_document(line.node.path());
            is_own && self.source_line(line.node, line.number).contains(&format!("/{last}"))
        });
        for line in lines {
            places.add_unless_shown(Role::Names, line.node, line.number);
        }
    }

    /// Of the requests that reach no route here, those that share the most with it.
    fn requests_like(&self, address: &str, query: &LinkQuery) -> Vec<Link<'a>> {
        let has_method =
            |link: &Link| query.method.as_ref().is_none_or(|it| it == link.label || matches!(link.label, "" | "ANY"));
        let requests = self
            .graph
            .links(Space::Request)
            .filter(|link| link.target.is_none() && self.is_of_application(link) && has_method(link));
        // An address that ends in a hole fits any other under its base.
        let last = last_word(address);
        let requests = requests.filter(|link| last.is_some_and(|last| link.name.contains(last)));
        let fits: Vec<(usize, Link)> =
            requests.filter_map(|link| Some((address_fit(address, link.name)?, link))).collect();
        let best = fits.iter().map(|(fit, _)| *fit).max().filter(|&fit| fit > 0);
        fits.into_iter().filter(|(fit, _)| Some(*fit) == best).map(|(_, link)| link).collect()
    }
}

/// The last part of a path that is no parameter and no id.
fn last_word(address: &str) -> Option<&str> {
    address
        .rsplit('/')
        .find(|part| !part.is_empty() && !part.contains(|c: char| c.is_ascii_digit() || "{:<".contains(c)))
}
