//! Ties notes to symbols, and finds those symbols again.

use std::collections::BTreeSet;
use std::path::Path;

use quorum_graph::{File, Kind, Node};
use quorum_index::{Repository, Snapshot};
use quorum_notes::{Anchor, Note, Store};
use serde::Serialize;

use super::homes::Home;
use crate::ExpertError;

/// What has become of a note's symbol.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// Its text is as it was.
    Current,
    /// Its text is not.
    Changed,
    /// It is gone, or several things could be it.
    Orphaned,
}

/// Where one of a note's anchors is now.
pub struct Location<'g> {
    /// Its place among them.
    pub anchor: usize,
    /// The path that it was written for, as the index spells it.
    pub path: String,
    /// None if it is orphaned.
    pub node: Option<Node<'g>>,
    /// What has become of it.
    pub state: State,
}

/// A note, with those of its anchors that are in the repositories which are searched.
pub struct Placed<'g> {
    /// As it is stored.
    pub note: Note,
    /// There is at least one.
    pub locations: Vec<Location<'g>>,
}

/// The notes of what is searched.
pub struct Notebook<'g> {
    /// The file of notes.
    pub file: &'g Path,
    /// What is searched.
    pub repository: &'g Repository,
    /// Its index.
    pub index: &'g Snapshot,
}

impl<'g> Notebook<'g> {
    /// `is_wanted` comes first, so that git is asked nothing where no note is of interest.
    pub async fn notes(&self, is_wanted: impl Fn(&Note) -> bool) -> Result<Vec<Placed<'g>>, ExpertError> {
        let mut notes = Store::read(self.file).map_err(|error| ExpertError::new("notes", error.to_string()))?;
        notes.retain(is_wanted);
        if notes.is_empty() {
            return Ok(Vec::new());
        }
        let commits = notes.iter().flat_map(|note| &note.anchors).filter_map(|anchor| anchor.first_commit.as_deref());
        let homes = Home::all(self.repository, &commits.collect()).await?;
        let placed = |note: Note| {
            let locations = self.locations(&homes, &note.anchors);
            (!locations.is_empty()).then_some(Placed { note, locations })
        };
        Ok(notes.into_iter().filter_map(placed).collect())
    }

    pub(super) fn locations(&self, homes: &[Home], anchors: &[Anchor]) -> Vec<Location<'g>> {
        let location = |(at, anchor)| homes.iter().rev().find_map(|home| self.location(home, at, anchor));
        anchors.iter().enumerate().filter_map(location).collect()
    }

    fn location(&self, home: &Home, at: usize, anchor: &Anchor) -> Option<Location<'g>> {
        let path = home.path_of(anchor)?;
        // With no history to go by, a folder that is gone has moved to where the very same code is.
        let may_have_moved = anchor.first_commit.is_none() && !Path::new(&anchor.folder).exists();
        let found = (home.owns(anchor) || may_have_moved).then(|| self.find(&path, anchor)).flatten();
        let is_same =
            found.is_some_and(|node| anchor.fingerprint.is_empty() || self.fingerprint(node) == anchor.fingerprint);
        let state = match found {
            Some(node) if !home.owns(anchor) && node.path() != path => return None,
            Some(_) if is_same => State::Current,
            Some(_) if home.owns(anchor) => State::Changed,
            // A history that was rewritten leaves its notes listed, though on nothing.
            None if home.owns(anchor) || home.is_at(anchor) => State::Orphaned,
            _ => return None,
        };
        Some(Location { anchor: at, path, node: found, state })
    }

    fn namesakes(&self, path: &str, symbol: Option<&str>) -> Vec<Node<'g>> {
        let graph = self.index.graph();
        let mut found: Vec<Node> = match symbol {
            Some(symbol) => {
                // A name may itself hold dots, so any end of the full name may be it.
                let ends = symbol.match_indices('.').map(|(dot, _)| &symbol[dot + 1..]).chain([symbol]);
                let named = ends.flat_map(|name| graph.named(name));
                named.filter(|node| node.kind() != Kind::Extension && node.qualified() == symbol).collect()
            }
            None => graph.files_called(path.rsplit('/').next().unwrap_or(path)).into_iter().map(File::node).collect(),
        };
        let member = |path| self.repository.member_of(path).map(|(member, _)| member);
        found.retain(|node| member(node.path()) == member(path));
        found
    }

    fn find(&self, path: &str, anchor: &Anchor) -> Option<Node<'g>> {
        let namesakes = self.namesakes(path, anchor.symbol.as_deref());
        let is_same = |node: &Node| self.fingerprint(*node) == anchor.fingerprint;
        let here: Vec<Node> = namesakes.iter().copied().filter(|node| node.path() == path).collect();
        let only = |all: Vec<Node<'g>>| all.first().copied().filter(|_| all.len() == 1);
        // A file may also have been given another name.
        let is_alike =
            |file: &Node| file.is_file() && file.path().rsplit('.').next() == path.rsplit('.').next() && is_same(file);
        let renamed =
            || anchor.symbol.is_none().then(|| only(self.index.graph().nodes().filter(is_alike).collect()))?;
        let has_same_head =
            |node: &Node| self.fingerprint(*node).split('-').nth(1) == anchor.fingerprint.split('-').nth(1);
        if let [first, others @ ..] = &here[..] {
            let by_head = || only(here.iter().copied().filter(has_same_head).collect());
            return here.iter().copied().find(is_same).or(others.is_empty().then_some(*first)).or_else(by_head);
        }
        only(namesakes.iter().copied().filter(is_same).collect())
            .or_else(|| only(namesakes).filter(|_| anchor.was_unique))
            .or_else(renamed)
    }

    /// A hash of its text and one of its head, which tells it from its overloads after an edit.
    fn fingerprint(&self, node: Node) -> String {
        let bytes = quorum_index::read_inside(self.repository.root(), node.path()).unwrap_or_default();
        let text = quorum_index::decode(&bytes);
        let hash = |first: u32, last: u32| {
            let lines = text.lines().take(last as usize).skip(first as usize - 1);
            xxhash_rust::xxh3::xxh3_64(lines.flat_map(str::split_whitespace).collect::<String>().as_bytes())
        };
        match node.is_file() {
            true => format!("{:016x}", hash(1, u32::MAX)),
            false => format!(
                "{:016x}-{:016x}",
                hash(node.start_line(), node.end_line()),
                hash(node.line(), node.header_end_line())
            ),
        }
    }

    /// An anchor for a symbol or a file as it is now. Its path is still the index's: see [`Notebook::settle`].
    pub fn anchor(&self, node: Node) -> Anchor {
        let symbol = (!node.is_file()).then(|| node.qualified());
        let was_unique = self.namesakes(node.path(), symbol.as_deref()).len() == 1;
        Anchor {
            path: node.path().to_owned(),
            fingerprint: self.fingerprint(node),
            symbol,
            was_unique,
            ..Anchor::default()
        }
    }

    /// Gives the anchors that have no repository yet the one that their path is in.
    pub async fn settle(&self, anchors: impl Iterator<Item = &mut Anchor>) -> Result<(), ExpertError> {
        let mut homes = Vec::new();
        for home in Home::all(self.repository, &BTreeSet::new()).await? {
            homes.push((home.first_commit().await, home));
        }
        for anchor in anchors.filter(|anchor| anchor.folder.is_empty()) {
            let outside = || {
                ExpertError::new(
                    ExpertError::BAD_QUESTION,
                    format!("{} is in none of these repositories. Give just its own with --repo.", anchor.path),
                )
            };
            let place = homes
                .iter()
                .rev()
                .find_map(|(first, home)| home.anchor(&anchor.path, first.clone()))
                .ok_or_else(outside)?;
            anchor.folder = place.folder;
            anchor.first_commit = place.first_commit;
            anchor.path = place.path;
        }
        Ok(())
    }

    /// The one that is given, or else the user.
    pub async fn author(&self, given: Option<String>) -> String {
        match given {
            Some(given) => given,
            None => self.user().await.or(std::env::var("USER").ok()).unwrap_or("unknown".to_owned()),
        }
    }

    /// The name that git has for the user.
    async fn user(&self) -> Option<String> {
        Home::all(self.repository, &BTreeSet::new()).await.ok()?.first()?.user().await
    }
}
