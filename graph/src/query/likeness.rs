//! What a misspelt name, or a few words, may mean.

use super::lookup::{Match, Reading, is_qualified_by, split_name, symbols_of};
use crate::places::module_path;
use crate::{Graph, Kind, Node, places, words};

const MAX_SUGGESTIONS: usize = 5;

pub(super) fn folded(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The names that are a slip or two away.
pub(super) fn corrected<'g>(graph: &'g Graph, asked: &str) -> Reading<'g> {
    let is_path = asked.contains('/');
    let (qualifiers, name) = if is_path { (Vec::new(), places::split(asked).1) } else { split_name(asked) };
    let wanted = folded(name);
    let allowed = match wanted.len() {
        0..=3 => 0,
        4..=8 => 1,
        _ => 2,
    };
    let distance = |node: Node| {
        let name = if is_path { places::split(node.name()).1 } else { node.name() };
        let is_near = node.is_file() == is_path
            && !matches!(node.kind(), Kind::Section | Kind::Extension)
            && name.len().abs_diff(wanted.len()) <= allowed + 4;
        let letters = if is_near { folded(name) } else { return None };
        let distance =
            (letters.len().abs_diff(wanted.len()) <= allowed).then(|| strsim::osa_distance(&letters, &wanted))?;
        (distance <= allowed && !wanted.is_empty()).then_some(distance)
    };
    let mut near: Vec<(usize, Node)> = graph.nodes().filter_map(|node| Some((distance(node)?, node))).collect();
    let holder = qualifiers.last().map(|holder| folded(holder));
    let has_holder = |node: Node| match (&holder, node.parent()) {
        (Some(holder), Some(parent)) if strsim::osa_distance(holder, &folded(parent.name())) <= holder.len() / 5 => {
            true
        }
        // A module is often imported under its file's name in other capitals.
        (Some(holder), None) if *holder == folded(places::split(module_path(node.path())).1) => true,
        _ => is_qualified_by(node, &qualifiers),
    };
    near.sort_by_key(|&(distance, node)| (!has_holder(node), distance));
    let as_module = || {
        graph.files().filter(|file| {
            file.is_code() && wanted.len() > 3 && folded(places::split(module_path(file.path())).1) == wanted
        })
    };
    if near.is_empty() && as_module().count() == 1 {
        return Reading::new(Match::Corrected, as_module().map(|file| file.node()).collect());
    }
    let Some(&(least, best)) = near.first() else { return Reading::new(Match::None, containing(graph, &wanted)) };
    let closest: Vec<Node> =
        near.iter().filter(|&&(distance, node)| distance == least && has_holder(node)).map(|&(_, node)| node).collect();
    if !closest.is_empty() && closest.iter().all(|node| node.name() == best.name()) {
        return Reading::new(Match::Corrected, closest);
    }
    Reading { matched: Match::None, candidates: near.into_iter().take(MAX_SUGGESTIONS).map(|(_, node)| node).collect() }
}

/// The shortest names that hold the asked one.
fn containing<'g>(graph: &'g Graph, wanted: &str) -> Vec<Node<'g>> {
    let is_major = |node: &Node| {
        wanted.len() > 3 && (node.kind().is_function() || node.kind().is_type()) && node.kind() != Kind::Extension
    };
    let mut found: Vec<Node> =
        graph.nodes().filter(is_major).filter(|node| folded(node.name()).contains(wanted)).collect();
    found.sort_by_key(|node| (node.file().is_auxiliary(), node.name().len()));
    found.truncate(MAX_SUGGESTIONS);
    found
}

pub(super) fn is_same_word(a: &str, b: &str) -> bool {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    long.get(..short.len()).is_some_and(|start| start.eq_ignore_ascii_case(short))
        && (long.len() == short.len()
            || (short.len() > 3 && matches!(&long[short.len()..], "s" | "es" | "r" | "er" | "ing" | "d" | "ed")))
}

/// How well something fits some words. The least is the best.
type Fit = (bool, usize, usize, usize, bool);

/// The definitions that have all these words in or around their names, the best first.
pub fn fitting<'g>(graph: &'g Graph, words: &str) -> impl Iterator<Item = Node<'g>> {
    fits(graph, words).into_iter().map(|(_, node)| node).filter(|node| !node.is_file() && !node.file().is_auxiliary())
}

fn fits<'g>(graph: &'g Graph, asked: &str) -> Vec<(Fit, Node<'g>)> {
    let wanted: Vec<&str> = words::parts(asked).collect();
    let fit = |node: Node<'g>| {
        let own = if node.is_file() { places::split(module_path(node.path())).1 } else { node.name() };
        let has = |text: &str, word: &str| words::parts(text).any(|part| is_same_word(part, word));
        let in_name = wanted.iter().filter(|word| has(own, word)).count();
        let around = |word: &&str| {
            has(own, word)
                || node.ancestors().any(|outer| has(outer.name(), word))
                || has(module_path(node.path()), word)
        };
        let is_code = node.file().is_code();
        if in_name == 0
            || !is_code
            || matches!(node.kind(), Kind::Field | Kind::Extension | Kind::Constructor)
            || !wanted.iter().all(around)
        {
            return None;
        }
        let unasked = words::parts(own).count().saturating_sub(in_name);
        let inflected =
            words::parts(own).filter(|part| !wanted.iter().any(|word| word.eq_ignore_ascii_case(part))).count();
        Some(((node.file().is_auxiliary(), unasked, wanted.len() - in_name, inflected, node.is_file()), node))
    };
    let mut fits: Vec<_> = graph.nodes().filter_map(fit).collect();
    fits.sort_by_key(|(rank, _)| *rank);
    fits
}

/// "the mail queue" is `MailQueue`, or `Queue` in `mail/`, or the file `mail/queue.ts`.
pub(super) fn by_words<'g>(graph: &'g Graph, asked: &str) -> Reading<'g> {
    let fits = fits(graph, asked);
    if fits.is_empty() {
        // The words may be a name with a few others around it.
        let named = words::parts(asked)
            .map(|word| symbols_of(graph, word))
            .filter(|found| found.iter().any(|node| !node.kind().is_data() && node.kind() != Kind::Section));
        let suggestions = named.flatten().take(MAX_SUGGESTIONS).collect();
        return Reading::new(Match::None, suggestions);
    }
    let best: Vec<Node> = fits.iter().take_while(|(rank, _)| *rank == fits[0].0).map(|&(_, node)| node).collect();
    if best.len() == 1 {
        return Reading::new(Match::Corrected, best);
    }
    Reading { matched: Match::None, candidates: fits.into_iter().take(MAX_SUGGESTIONS).map(|(_, node)| node).collect() }
}
