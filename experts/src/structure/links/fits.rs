//! How well each piece of code fits the words of a question about a trace.

use quorum_graph::query::{Match, look_up};
use quorum_graph::{EdgeKind, Entry, File, Kind, Link, Node, NodeId};
use quorum_index::terms::{Term, of_text};
use rustc_hash::{FxHashMap, FxHashSet};

use super::places::is_migration;
use crate::structure::Asked;

/// How well a word fits, by where it stands.
const IN_NAME: f32 = 1.0;
const IN_WRITE: f32 = 0.7;
const IN_PARENT: f32 = 0.7;
const IN_PATH: f32 = 0.45;
const IN_BODY: f32 = 0.3;
/// A text that more code than this shows, or a name that more has, points nowhere.
const MAX_ANCHORS: usize = 6;

pub(super) type Writes<'g> = FxHashMap<NodeId, Vec<Link<'g>>>;

pub(super) struct Fits {
    words: Vec<(String, Term)>,
    weights: Vec<f32>,
    by_node: FxHashMap<NodeId, Vec<f32>>,
    /// For each name and quoted text of the question that the code has, the code that it means.
    pub(super) anchors: Vec<FxHashSet<NodeId>>,
}

impl Fits {
    pub(super) fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.by_node.keys().chain(self.anchors.iter().flatten()).copied()
    }

    /// The share of the question's weight that the nodes hold between them.
    pub(super) fn coverage(&self, nodes: &[Node]) -> f32 {
        let held: f32 = (0..self.words.len()).map(|word| self.weights[word] * self.best(nodes, word)).sum();
        held / self.weights.iter().sum::<f32>().max(f32::EPSILON)
    }

    /// The share of the anchors that the nodes hold.
    pub(super) fn anchored(&self, nodes: &[Node]) -> f32 {
        let held = self.anchors.iter().filter(|anchor| nodes.iter().any(|node| anchor.contains(&node.id)));
        held.count() as f32 / self.anchors.len().max(1) as f32
    }

    /// The words that the nodes hold, and those that they lack.
    pub(super) fn words(&self, nodes: &[Node]) -> (Vec<String>, Vec<String>) {
        let (mut held, mut lacking) = (Vec::new(), Vec::new());
        for (at, (word, _)) in self.words.iter().enumerate() {
            let list = if self.best(nodes, at) > 0.0 { &mut held } else { &mut lacking };
            if !list.contains(word) {
                list.push(word.clone());
            }
        }
        lacking.retain(|word| !held.contains(word));
        (held, lacking)
    }

    fn best(&self, nodes: &[Node], word: usize) -> f32 {
        nodes.iter().filter_map(|node| self.by_node.get(&node.id)).map(|fits| fits[word]).fold(0.0, f32::max)
    }
}

impl<'a> Asked<'a> {
    pub(super) fn fits(&self, entries: &[Entry], writes: &Writes) -> Fits {
        let mut words: Vec<(String, Term)> = Vec::new();
        let phrases = self.request.sub_query.words.iter();
        for word in
            phrases.flat_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '_')).filter(|it| it.len() > 2)
        {
            for term in of_text(word) {
                if words.iter().all(|(_, known)| *known != term) {
                    words.push((word.to_owned(), term));
                }
            }
        }
        let mut addresses: FxHashMap<NodeId, Vec<Term>> = FxHashMap::default();
        for entry in entries {
            addresses.entry(entry.node).or_default().extend(of_text(&entry.path));
        }
        let (mut by_node, mut total) = (FxHashMap::default(), 0.0);
        for file in self.graph.files().filter(|&file| self.may_be_traced(file)) {
            let (in_path, in_bodies) = (of_text(file.path()), self.in_bodies(file, &words));
            for node in
                file.definitions().chain([file.node()]).filter(|&node| runs(node) || addresses.contains_key(&node.id))
            {
                let mut in_name = of_text(node.name());
                in_name.extend(addresses.get(&node.id).into_iter().flatten());
                let in_parent = node.parent().map(|it| of_text(it.name())).unwrap_or_default();
                let in_writes = writes.get(&node.id).into_iter().flatten().flat_map(|it| of_text(it.name)).collect();
                let places =
                    [(&in_name, IN_NAME), (&in_writes, IN_WRITE), (&in_parent, IN_PARENT), (&in_path, IN_PATH)];
                let fit = |(_, term): &(String, Term)| match places.iter().find(|it| it.0.contains(term)) {
                    Some(place) => place.1,
                    None if in_bodies.contains(&(node.id, *term)) => IN_BODY,
                    None => 0.0,
                };
                let fits: Vec<f32> = words.iter().map(fit).collect();
                total += 1.0;
                if fits.iter().any(|&fit| fit > 0.0) {
                    by_node.insert(node.id, fits);
                }
            }
        }
        // A word that few names have is more likely the asker's own than a rare and telling one.
        let weight = |word: usize| {
            let count: f32 = by_node.values().map(|fits: &Vec<f32>| fits[word].powi(2)).sum();
            (1.0_f32 + total / (count + 8.0)).ln() * ((count + 0.3) / 3.0).min(1.0)
        };
        let weights = (0..words.len()).map(weight).collect();
        Fits { words, weights, by_node, anchors: self.anchors(writes) }
    }

    fn may_be_traced(&self, file: File) -> bool {
        let path = file.path();
        let is_aside = is_migration(path) || path.starts_with("scripts/") || quorum_graph::is_generated_code(path);
        !file.is_test() && !file.is_auxiliary() && !is_aside && self.request.is_in_scope(path)
    }

    fn in_bodies(&self, file: File, words: &[(String, Term)]) -> Vec<(NodeId, Term)> {
        let Some(index) = self.request.index().ok().filter(|_| !self.graph.is_foreign()) else { return Vec::new() };
        let terms = index.terms(file.id);
        let mut found = Vec::new();
        for &(_, term) in words {
            let definitions = terms.counts(term).filter_map(|(chunk, _)| terms.chunk(chunk).definition);
            found.extend(definitions.map(|at| (file.definition(at).id, term)));
        }
        found
    }

    fn anchors(&self, writes: &Writes) -> Vec<FxHashSet<NodeId>> {
        let keys = self.request.sub_query.links.iter().flat_map(|links| &links.keys);
        let anchor = |key: &String| {
            let is_quoted = self.request.question.contains(&format!("\"{key}\""));
            let nodes = if is_quoted { self.showing(key) } else { self.named(key, writes) };
            nodes.into_iter().filter(|it| self.may_be_traced(it.file())).map(|it| it.id).collect::<FxHashSet<_>>()
        };
        keys.map(anchor).filter(|it| !it.is_empty()).collect()
    }

    /// A table stands for the code that writes it, and a class for its methods.
    fn named(&self, name: &str, writes: &Writes) -> Vec<Node<'a>> {
        let key = quorum_graph::table_key(name);
        let writers = writes.iter().filter(|(_, links)| links.iter().any(|link| link.key == key));
        let writers: Vec<Node> = writers.map(|(&id, _)| self.graph.node(id)).collect();
        let reading = look_up(self.graph, name);
        if !writers.is_empty()
            || !matches!(reading.matched, Match::Exact | Match::Several)
            || reading.meant().len() > MAX_ANCHORS
        {
            return writers;
        }
        reading.meant().iter().flat_map(|node| node.with_members()).filter(|&it| runs(it)).collect()
    }

    /// The code that shows a text, itself or by a translation's key.
    fn showing(&self, text: &str) -> Vec<Node<'a>> {
        let (mut nodes, mut keys) = (Vec::new(), Vec::new());
        let texts = [text];
        for (path, found) in self.haystack().occurrences(&texts, |_| true) {
            let Some(file) = self.graph.file_at(path) else { continue };
            let (owner, source) = (file.owners(), self.text(path));
            for line in found.iter().filter(|it| !it.is_in_comment()).map(|it| it.line) {
                let lines: Vec<&str> = source.lines().take(line as usize).collect();
                let is_whole = |line: &&str| {
                    ["\"", "'", ">", " "].iter().any(|open| {
                        line.split_once(&format!("{open}{text}"))
                            .is_some_and(|(_, rest)| !rest.trim_start().starts_with(char::is_alphanumeric))
                    })
                };
                match lines.last().filter(|it| is_whole(it)) {
                    Some(_) if runs(owner(line)) => nodes.push(owner(line)),
                    Some(_) if !file.is_code() => {
                        keys.extend(crate::grep::keys_of_line(path, &lines).into_iter().take(1))
                    }
                    _ => {}
                }
            }
        }
        keys.sort();
        keys.dedup();
        let keys: Vec<&str> = keys.iter().map(String::as_str).filter(|key| *key != text).take(MAX_ANCHORS).collect();
        for (path, found) in self.haystack().occurrences(&keys, |_| true) {
            let owners = self.graph.file_at(path).map(File::owners);
            nodes.extend(owners.iter().flat_map(|owner| found.iter().map(|it| owner(it.line))).filter(|&it| runs(it)));
        }
        nodes.dedup();
        if nodes.len() > MAX_ANCHORS { Vec::new() } else { nodes }
    }
}

fn runs(node: Node) -> bool {
    node.kind().is_function()
        || super::trail::is_component(node)
        || matches!(node.kind(), Kind::Route | Kind::Element)
        || (node.kind() == Kind::Variable && node.outgoing().any(|edge| edge.kind == EdgeKind::Calls))
}
