//! The places of a key, by what they do with it.

use std::collections::{BTreeMap, BTreeSet};

use quorum_graph::{FileId, Link, Node, NodeId};
use rustc_hash::FxHashSet;

use crate::findings::{Finding, Heading, KeySort, Links, Remark, Role};
use crate::structure::sites_in;
use crate::{Candidate, Reply};

/// With no more places than this, there is room for the head of each function.
const FEW_PLACES: usize = 6;

struct Place<'g> {
    node: Node<'g>,
    lines: BTreeSet<u32>,
    /// Each is one use. Other lines only go with one.
    uses: BTreeSet<u32>,
    keys: BTreeSet<String>,
    is_whole: bool,
}

#[derive(Default)]
pub(super) struct Places<'g> {
    by_role: BTreeMap<Role, BTreeMap<NodeId, Place<'g>>>,
    shown: FxHashSet<(FileId, u32)>,
}

impl<'g> Places<'g> {
    fn place(&mut self, role: Role, node: Node<'g>) -> &mut Place<'g> {
        let empty =
            || Place { node, lines: BTreeSet::new(), uses: BTreeSet::new(), keys: BTreeSet::new(), is_whole: false };
        self.by_role.entry(role).or_default().entry(node.id).or_insert_with(empty)
    }

    pub(super) fn add(&mut self, role: Role, node: Node<'g>, line: u32, key: &str) {
        self.shown.insert((node.file().id, line));
        let place = self.place(role, node);
        place.lines.insert(line);
        place.uses.insert(line);
        if !key.is_empty() {
            place.keys.insert(key.to_owned());
        }
    }

    pub(super) fn add_unless_shown(&mut self, role: Role, node: Node<'g>, line: u32) {
        if !self.shown.contains(&(node.file().id, line)) {
            self.add(role, node, line, "");
        }
    }

    pub(super) fn nodes(&self, role: Role) -> Vec<Node<'g>> {
        self.by_role.get(&role).into_iter().flat_map(BTreeMap::values).map(|place| place.node).collect()
    }

    /// A line that makes sense of a use.
    pub(super) fn add_context(&mut self, role: Role, node: Node<'g>, line: u32) {
        self.shown.insert((node.file().id, line));
        self.place(role, node).lines.insert(line);
    }

    /// A definition, with its body.
    pub(super) fn add_whole(&mut self, role: Role, node: Node<'g>, key: &str) {
        self.add(role, node, node.line(), key);
        self.place(role, node).is_whole = true;
    }

    /// A listener is shown where it is registered, and with the head of its handler if that is the same place.
    pub(super) fn add_listener(&mut self, link: &Link<'g>, key: &str) {
        let handler = link.target.filter(|it| it.lines().contains(&link.line) && it.path() == link.node.path());
        let node = handler.unwrap_or(link.node);
        self.add(Role::Listens, node, link.line, key);
        if let Some(handler) = handler {
            self.add_context(Role::Listens, node, handler.line());
        }
    }

    /// Has the summary count a role even if it has no place.
    pub(super) fn expect(&mut self, role: Role) {
        self.by_role.entry(role).or_default();
    }

    pub(super) fn is_empty(&self) -> bool {
        self.shown.is_empty()
    }

    pub(super) fn count(&self, role: Role) -> usize {
        self.by_role.get(&role).map_or(0, |places| places.values().map(|place| place.uses.len()).sum())
    }

    pub(super) fn hits(&self, has_headings: bool) -> Vec<Candidate> {
        let mut hits = Vec::new();
        let is_short = self.by_role.values().map(BTreeMap::len).sum::<usize>() <= FEW_PLACES;
        for (&role, places) in &self.by_role {
            let mut places: Vec<&Place> = places.values().collect();
            places.sort_by_key(|it| (it.node.file().is_auxiliary(), is_migration(it.node.path())));
            for place in places {
                let head = Some(place.node.line())
                    .filter(|_| is_short && role < Role::Sets && place.node.kind().is_function());
                let lines = if place.is_whole { Vec::new() } else { place.lines.iter().copied().chain(head).collect() };
                hits.push(Candidate {
                    tier: Some(hits.len() as u32),
                    heading: has_headings.then_some(Heading::Role(role)),
                    remark: (!place.keys.is_empty()).then(|| Remark::Keys(place.keys.iter().cloned().collect())),
                    ..sites_in(place.node, lines)
                });
            }
        }
        hits
    }

    pub(super) fn reply(&self, sort: KeySort, name: &str, spellings: Vec<String>) -> Option<Reply> {
        let hits = self.hits(true);
        let counts = self.by_role.keys().map(|&role| (role, self.count(role))).collect();
        let finding = Finding::Links(Links::OfKey { sort, name: name.to_owned(), counts, spellings });
        (!hits.is_empty()).then(|| Reply::of(finding, hits))
    }
}

/// Such a file is in a folder that says so, and is named by a number. Code that imports a user's data is neither.
pub(super) fn is_migration(path: &str) -> bool {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let is_numbered = name.contains(|c: char| c.is_ascii_digit()) || name.starts_with("migrations.");
    let says_so = ["migrat", "Migrat", "alembic", "revisions", "drizzle"].iter().any(|word| path.contains(word));
    says_so && (is_numbered || folder.to_lowercase().ends_with("migrations") || name.ends_with(".sql"))
}

pub(super) fn is_document(path: &str) -> bool {
    quorum_index::terms::is_plain_prose(path)
        || [".md", ".mdx", ".rst", ".adoc", ".1", ".po"].iter().any(|end| path.ends_with(end))
}
