//! A code base's parts as its authors laid them out: by folder, each with what it offers and which others it uses.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use quorum_graph::{File, FileId, Node};
use rustc_hash::FxHashMap;

/// A folder that holds more of the code than this is told by the folders in it.
const LARGEST_SHARE: f32 = 0.4;
/// One of this few files is never split.
const SMALL: usize = 12;
const LEADERS: usize = 3;

pub(super) struct Part<'g> {
    /// With a final `/`. The root's is empty.
    pub(super) folder: &'g str,
    /// Whether its folders are parts of their own, which leaves it just its loose files.
    pub(super) is_rest: bool,
    pub(super) files: Vec<File<'g>>,
    /// What the other parts use most.
    pub(super) leaders: Vec<Node<'g>>,
    /// Positions of other parts, the most used first.
    pub(super) uses: Vec<usize>,
}

impl Part<'_> {
    pub(super) fn name(&self) -> String {
        if self.is_rest { format!("{}*", self.folder) } else { self.folder.trim_end_matches('/').to_owned() }
    }
}

/// The largest first.
pub(super) fn of<'g>(files: &[File<'g>]) -> Vec<Part<'g>> {
    let mut parts = Vec::new();
    divide("", files.to_vec(), files.len(), &mut parts);
    parts.sort_by_key(|part| Reverse(part.files.len()));
    let part_of: FxHashMap<FileId, usize> =
        parts.iter().enumerate().flat_map(|(at, part)| part.files.iter().map(move |file| (file.id, at))).collect();

    let mut edges: Vec<BTreeMap<usize, usize>> = vec![BTreeMap::new(); parts.len()];
    for (at, part) in parts.iter_mut().enumerate() {
        let mut offered: Vec<(usize, usize, Node)> = Vec::new();
        for node in part.files.iter().flat_map(|file| file.definitions()).filter(|node| node.parent().is_none()) {
            let users = node.incoming().filter(|edge| edge.is_trusted());
            let users = users.filter_map(|edge| part_of.get(&node.graph().node(edge.from).file().id));
            let mut from_outside = 0;
            for &user in users.filter(|&&user| user != at) {
                *edges[user].entry(at).or_default() += 1;
                from_outside += 1;
            }
            if node.kind().is_function() || node.kind().is_type() || from_outside > 0 {
                offered.push((from_outside, node.incoming_count(), node));
            }
        }
        offered.sort_by_key(|&(from_outside, uses, _)| Reverse((from_outside, uses)));
        part.leaders =
            offered.into_iter().filter(|(_, uses, _)| *uses > 0).map(|(.., node)| node).take(LEADERS).collect();
    }
    for (part, edges) in parts.iter_mut().zip(edges) {
        part.uses = edges.keys().copied().collect();
        part.uses.sort_by_key(|other| Reverse(edges[other]));
    }
    parts
}

fn divide<'g>(folder: &'g str, files: Vec<File<'g>>, total: usize, parts: &mut Vec<Part<'g>>) {
    let part = |is_rest, files| Part { folder, is_rest, files, leaders: Vec::new(), uses: Vec::new() };
    let mut inner: BTreeMap<&str, Vec<File>> = BTreeMap::new();
    for &file in &files {
        let end = file.path()[folder.len()..].find('/').map_or(folder.len(), |at| folder.len() + at + 1);
        inner.entry(&file.path()[..end]).or_default().push(file);
    }
    let loose = inner.remove(folder).unwrap_or_default();
    let holds_packages = ["packages/", "apps/", "libs/", "crates/", "services/"].contains(&folder);
    let is_large = files.len() > SMALL && files.len() as f32 > LARGEST_SHARE * total as f32;
    let is_split = folder.is_empty() || holds_packages || is_large || (files.len() == total && loose.is_empty());
    if !is_split || (inner.is_empty() && !folder.is_empty()) {
        return parts.push(part(false, files));
    }
    parts.extend((!loose.is_empty()).then(|| part(true, loose)));
    for (folder, files) in inner {
        divide(folder, files, total, parts);
    }
}
