//! What the graph adds: a fault often lies a call or two behind the function that a report names, or that its tests use.

use quorum_graph::{EdgeKind, FileId, Graph, NodeId};
use rustc_hash::FxHashMap;

use super::Suspect;
use super::mentions::Mentions;
use crate::semantic::signals::Signals;

/// So many of the best suspects pass their score on to their neighbours.
const LEADERS: usize = 20;

type Scores = FxHashMap<NodeId, f32>;

pub(super) fn add_signals(signals: &mut Signals, suspects: &[Suspect], tests: &[Suspect], mentions: &Mentions) {
    let graph = mentions.graph;
    let of = |scores: &Scores, at: usize| scores.get(&suspects[at].node.id).copied().unwrap_or_default();
    let by_rank = |suspects: &[Suspect]| -> Scores {
        suspects.iter().take(LEADERS).zip(1u8..).map(|(it, rank)| (it.node.id, 1.0 / f32::from(rank).sqrt())).collect()
    };
    let sources = [
        (&mentions.in_title, ["used by a name of the title", "used by a name of the title, at two steps"]),
        (&mentions.in_prose, ["used by a name of the prose", "used by a name of the prose, at two steps"]),
        (&mentions.anywhere, ["used by a name", "used by a name, at two steps"]),
        (&by_rank(suspects), ["used by a leader", "used by a leader, at two steps"]),
        (&by_rank(tests), ["used by a similar test", "used by a similar test, at two steps"]),
    ];
    for (source, [one_step, two_steps]) in sources {
        let used = used_by(graph, source);
        let further = used_by(graph, &used);
        signals.add_relative(one_step, |at| of(&used, at).sqrt());
        signals.add_relative(two_steps, |at| of(&further, at).sqrt());
    }
    let of_files = by_file(graph, &used_by(graph, &by_rank(suspects)));
    let of_file = |at: usize| of_files.get(&suspects[at].node.file().id).copied().unwrap_or_default();
    signals.add_relative("file used by a leader", |at| of_file(at).sqrt());
    signals.add("users", |at| (suspects[at].node.incoming_count() as f32).ln_1p() / 5.0);
    signals.add("file's importers", |at| (suspects[at].node.file().node().incoming_count() as f32).ln_1p() / 5.0);
    signals.add("uses", |at| (suspects[at].node.outgoing().count() as f32).ln_1p() / 5.0);
}

/// Passes each score on to what its definition uses. What everything uses gets little.
fn used_by(graph: &Graph, scores: &Scores) -> Scores {
    let mut used = Scores::default();
    for (source, score) in in_order(scores) {
        let edges = graph.node(source).outgoing().filter(|edge| edge.is_trusted() && edge.to != source);
        let mut targets: Vec<NodeId> = edges
            .filter(|edge| matches!(edge.kind, EdgeKind::Calls | EdgeKind::References))
            .map(|edge| edge.to)
            .collect();
        targets.sort_unstable();
        targets.dedup();
        for &target in &targets {
            let node = graph.node(target);
            *used.entry(target).or_default() += score / ((targets.len() * node.incoming_count()) as f32).sqrt();
        }
    }
    used
}

fn by_file(graph: &Graph, scores: &Scores) -> FxHashMap<FileId, f32> {
    let mut of_files: FxHashMap<FileId, f32> = FxHashMap::default();
    for (node, score) in in_order(scores) {
        *of_files.entry(graph.node(node).file().id).or_default() += score;
    }
    of_files
}

/// A sum of floats depends on their order, and an answer must not.
fn in_order(scores: &Scores) -> Vec<(NodeId, f32)> {
    let mut scores: Vec<(NodeId, f32)> = scores.iter().map(|(&node, &score)| (node, score)).collect();
    scores.sort_unstable_by_key(|(node, _)| *node);
    scores
}
