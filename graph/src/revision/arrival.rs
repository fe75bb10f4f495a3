//! A new or edited file: its outline, which of its nodes are the ones that it had before, and what that changes.

use std::collections::VecDeque;

use quorum_syntax::pack::Typing;
use quorum_syntax::{Difference, Facts, Kind, Language, Mention, Role, WireKind};
use rustc_hash::FxHashMap;

use super::{Changes, in_only_one};
use crate::citations::Citation;
use crate::stored::{Key, Outline};
use crate::{File, Graph, ReadKey};

/// One such file. Making it is most of the work of taking it in, and can be done on any thread.
pub struct Arrival {
    pub(super) outline: Outline,
    /// How many old files come before it.
    pub(super) position: u32,
    pub(super) is_edit: bool,
    pub(super) has_same_offers: bool,
    /// For each node, the key that it keeps.
    pub(super) keys: Vec<Option<Key>>,
    pub(super) changes: Changes,
}

impl Arrival {
    /// `before` are the facts that the old graph has for this path. Without them, all that read the file is redone.
    pub fn new(
        old: &Graph,
        path: &str,
        language: Option<Language>,
        lines: u32,
        facts: &Facts,
        before: Option<&Facts>,
    ) -> Arrival {
        let mut outline = Outline::new(path, language, lines, facts.damage, &facts.definitions);
        outline.traits.is_for_linker |= facts.references.iter().any(|reference| reference.role == Role::Handle);
        outline.offers = ReadKey::offers(path, language, facts).into_iter().map(|key| key.0).collect();
        let citation = |&Mention { owner, line, name, qualifier }: &Mention| Citation {
            from: owner.map_or(0, |def| def.0 + 1),
            site: line,
            name,
            qualifier,
        };
        outline.citations = facts.mentions.iter().map(citation).collect();

        let position = old.files_before(path);
        let Some(file) = old.file_at(path) else {
            // With no old files, there is nothing to redo.
            let changes = if old.files().len() == 0 { Changes::default() } else { of_whole(&outline) };
            return Arrival { outline, position, is_edit: false, has_same_offers: false, keys: Vec::new(), changes };
        };
        let earlier = file.outline();
        // Facts that ran out of time are not stored, so stored ones may be of a later parse than the graph's.
        let before = before.filter(|before| file.language() == language && file.damage() == before.damage);
        let difference = before.and_then(|before| Difference::between(before, facts));
        let successors = successors(&earlier, &outline, difference.as_ref());

        let mut changes = of_edit(&earlier, &outline, &successors);
        let is_kept = |(old, new): (usize, &Option<quorum_syntax::DefId>)| {
            new.is_none_or(|new| successors.get(old + 1) == Some(&Some(new.0 as usize + 1)))
        };
        let content = ReadKey::content(path);
        match difference.filter(|difference| difference.moved.iter().enumerate().all(is_kept)) {
            Some(difference) => changes.reads.extend(difference.names.iter().map(|&name| content.export(name))),
            None => changes.reads.push(content),
        }
        let has_aliases = |facts: &Facts| facts.wires.iter().any(|claim| claim.wire.kind == WireKind::Alias);
        changes.layout = language.is_none() || has_aliases(facts) || before.is_none_or(has_aliases);

        let mut keys = vec![None; outline.nodes.len()];
        for (node, successor) in file.nodes().zip(&successors) {
            if let Some(at) = *successor {
                keys[at] = Some(node.key());
            }
        }
        Arrival { has_same_offers: earlier.offers == outline.offers, outline, position, is_edit: true, keys, changes }
    }
}

/// For each old node, the new one that it is: one of the same name and kind, in the same holder.
///
/// They keep their order, as other files' edges are stored in the order of their targets.
fn successors(old: &Outline, new: &Outline, difference: Option<&Difference>) -> Vec<Option<usize>> {
    let mut successors = vec![None; old.nodes.len()];
    successors[0] = Some(0);
    if old.traits.language != new.traits.language {
        return successors;
    }
    // Of namesakes, the difference knows which is which.
    let known = |at: usize| difference?.moved.get(at - 1)?.map(|def| def.0 as usize + 1);
    let mut is_known = vec![false; new.nodes.len()];
    for at in (1..old.nodes.len()).filter_map(known) {
        is_known[at] = true;
    }
    let mut others: FxHashMap<(usize, &str, Kind), VecDeque<usize>> = FxHashMap::default();
    for at in (1..new.nodes.len()).filter(|&at| !is_known[at]) {
        others.entry((new.parent(at), new.name(at), new.nodes[at].kind)).or_default().push_back(at);
    }
    let mut last = 0;
    for at in 1..old.nodes.len() {
        let Some(holder) = successors[old.parent(at)] else { continue };
        let found = known(at).or_else(|| others.get_mut(&(holder, old.name(at), old.nodes[at].kind))?.pop_front());
        successors[at] = found.filter(|&found| found > last && new.parent(found) == holder);
        last = successors[at].unwrap_or(last);
    }
    successors
}

fn of_edit(old: &Outline, new: &Outline, successors: &[Option<usize>]) -> Changes {
    let traits = |outline: &Outline, at: usize| (outline.nodes[at].flags, outline.nodes[at].details.signature);
    let mut changes = Changes::default();
    let mut is_same = vec![false; new.nodes.len()];
    for (at, successor) in successors.iter().enumerate() {
        match successor.filter(|&it| traits(old, at) == traits(new, it) && old.traits.language == new.traits.language) {
            Some(successor) => is_same[successor] = true,
            None => note_node(old, at, &mut changes),
        }
        changes.links |= successor.is_some_and(|successor| !is_same[successor]);
    }
    for at in (0..new.nodes.len()).filter(|&at| !is_same[at]) {
        note_node(new, at, &mut changes);
    }
    changes.links |= old.traits.is_for_linker;
    changes.reads.extend(in_only_one(&old.offers, &new.offers).map(|&key| ReadKey(key)));
    changes
}

/// What it changes that all of a file comes or goes.
fn of_whole(outline: &Outline) -> Changes {
    let mut changes = Changes { reads: outline.offers.iter().map(|&key| ReadKey(key)).collect(), ..Changes::default() };
    for at in 0..outline.nodes.len() {
        note_node(outline, at, &mut changes);
    }
    changes
}

pub(super) fn of_removal(file: File) -> Changes {
    of_whole(&file.outline())
}

/// A node comes, goes or is not as it was.
fn note_node(outline: &Outline, at: usize, changes: &mut Changes) {
    changes.names.extend(outline.name_keys(at));
    // The linker goes through the members of classes, and finds all else by name.
    changes.links |= outline.parent(at) != 0 || outline.nodes[at].kind == Kind::Method;
    let family = outline.traits.language.and_then(Language::family);
    let has_method_sets = family.is_some_and(|family| family.semantics().typing == Typing::MethodSets);
    changes.fits |= has_method_sets && (outline.nodes[at].details.signature != 0 || outline.nodes[at].kind.is_type());
}
