//! Maps what experts point at to definitions, so that hits in one definition are one hit, whoever found them.

use std::collections::HashMap;
use std::path::{Component, Path};

use quorum_experts::Context;
use quorum_graph::{File, FileId, Node, NodeId};

use crate::Candidate;
use crate::answer::Form;

/// What a hit is. The order breaks ties in the fusion.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Key {
    /// A definition or, with the file's own node, what lies outside any. With no node, one line.
    Place {
        path: String,
        line: u32,
        node: Option<NodeId>,
    },
    Commit(String),
    Url(String),
}

impl Key {
    pub(super) fn path(&self) -> Option<&str> {
        if let Key::Place { path, .. } = self { Some(path) } else { None }
    }
}

/// What one expert says of one hit.
pub(super) struct Vote<'r> {
    pub(super) key: Key,
    pub(super) candidate: &'r Candidate,
    pub(super) tier: Option<u32>,
    pub(super) lines: Vec<u32>,
    pub(super) form: Form,
    /// Whether the expert named the definition, rather than a line in it.
    pub(super) is_named: bool,
}

pub(super) struct Locator<'c> {
    context: &'c Context,
    owners: HashMap<FileId, Box<dyn Fn(u32) -> Node<'c> + 'c>>,
}

impl<'c> Locator<'c> {
    pub(super) fn new(context: &'c Context) -> Locator<'c> {
        Locator { context, owners: HashMap::new() }
    }

    /// An expert's distinct hits in its own order, and how many it gave that are not in the root or the scope.
    pub(super) fn votes<'r>(&mut self, candidates: &'r [Candidate]) -> (Vec<Vote<'r>>, usize) {
        let (mut votes, mut dropped): (Vec<Vote>, _) = (Vec::new(), 0);
        let mut places: HashMap<Key, usize> = HashMap::new();
        for candidate in candidates {
            let found = self.locate(candidate);
            dropped += usize::from(found.is_empty());
            for vote in found {
                match places.get(&vote.key).map(|&place| &mut votes[place]) {
                    Some(known) => {
                        known.lines.extend(vote.lines);
                        known.form = known.form.max(vote.form);
                        known.tier = known.tier.into_iter().chain(vote.tier).min();
                    }
                    None => {
                        places.insert(vote.key.clone(), votes.len());
                        votes.push(vote);
                    }
                }
            }
        }
        (votes, dropped)
    }

    fn locate<'r>(&mut self, candidate: &'r Candidate) -> Vec<Vote<'r>> {
        let vote = |key, lines, form| Vote { key, candidate, tier: candidate.tier, lines, form, is_named: false };
        if let Some(key) = candidate.commit.clone().map(Key::Commit).or(candidate.url.clone().map(Key::Url)) {
            return vec![vote(key, Vec::new(), Form::Signature)];
        }
        let in_scope = |path: &String| self.context.scope.as_ref().is_none_or(|scope| scope.holds(path));
        let is_here = candidate
            .repo
            .as_ref()
            .is_none_or(|repo| self.context.repository.roots().iter().any(|(root, _)| root == Path::new(repo)));
        let Some(path) =
            candidate.path.as_deref().and_then(|path| inside(self.context, path)).filter(in_scope).filter(|_| is_here)
        else {
            return Vec::new();
        };
        let file = self.context.index.as_deref().and_then(|index| index.graph().file_at(&path));
        let key = |node: Option<Node>, line| Key::Place {
            path: path.clone(),
            line: node.map_or(line, Node::start_line),
            node: node.map(|node| node.id),
        };
        let whole = if candidate.brief { Form::Signature } else { Form::Body };
        let line = candidate.line.map(|line| line.max(1));

        if file.zip(line).is_some_and(|(file, line)| file.language().is_some() && line > file.node().end_line()) {
            return Vec::new();
        }
        let named =
            file.zip(line).zip(candidate.name.as_deref()).and_then(|((file, line), name)| self.named(file, line, name));
        if named.is_some() {
            let form = if candidate.lines.is_empty() { whole } else { Form::Sites };
            return vec![Vote { is_named: true, ..vote(key(named, 0), candidate.lines.clone(), form) }];
        }
        match (line, &candidate.lines[..]) {
            (None, []) => vec![vote(key(file.map(File::node), 1), Vec::new(), whole)],
            (Some(line), []) => {
                let owner = file.map(|file| self.owner(file, line));
                let is_head =
                    owner.is_some_and(|node| !node.is_file() && (node.start_line()..=node.line()).contains(&line));
                vec![vote(
                    key(owner, line),
                    vec![line],
                    if is_head || candidate.is_passage { whole } else { Form::Sites },
                )]
            }
            (_, lines) => {
                let owned: Vec<(Option<Node>, u32)> =
                    lines.iter().map(|&line| (file.map(|file| self.owner(file, line)), line.max(1))).collect();
                let runs = owned.chunk_by(|a, b| a.0.is_some() && a.0 == b.0);
                runs.map(|run| vote(key(run[0].0, run[0].1), run.iter().map(|&(_, line)| line).collect(), Form::Sites))
                    .collect()
            }
        }
    }

    fn owner(&mut self, file: File<'c>, line: u32) -> Node<'c> {
        self.owners.entry(file.id).or_insert_with(|| Box::new(file.owners()))(line)
    }

    fn named(&mut self, file: File<'c>, line: u32, name: &str) -> Option<Node<'c>> {
        let fits = |node: &Node| node.name() == name && node.lines().contains(&line) && !node.is_file();
        Some(self.owner(file, line))
            .filter(fits)
            .or_else(|| file.definitions().filter(fits).min_by_key(|node| node.line().abs_diff(line)))
    }
}

/// A path relative to the root, if it is a file of the repository. No link and no `..` leads out of it.
pub(super) fn inside(context: &Context, path: &str) -> Option<String> {
    if context.index.as_ref().is_some_and(|index| index.graph().file_at(path).is_some()) {
        return Some(path.to_owned());
    }
    let root = context.repository.root();
    let real = [path.to_owned(), path.replace('\\', "/")]
        .iter()
        .find_map(|path| dunce::canonicalize(root.join(path)).ok())
        .filter(|real| real.is_file())?;
    let names = real
        .strip_prefix(root)
        .ok()?
        .components()
        .map(|name| if let Component::Normal(name) = name { name.to_str() } else { None });
    names
        .collect::<Option<Vec<_>>>()
        .filter(|names| !names.contains(&".git"))
        .map(|names| names.join("/"))
        .filter(|path| context.repository.members().is_empty() || context.repository.member_of(path).is_some())
}
