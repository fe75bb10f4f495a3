//! What the rankers weigh, for the program that fits their weights.

use quorum_graph::Node;
use quorum_index::Snapshot;

use super::lexical::Topic;
use super::report::Localiser;
pub use super::signals::Signals;
use crate::Request;
use crate::structure::GraphQuestion;
pub use crate::structure::TraceSignals;

/// A question's candidates, and their signals. They are functions for a report, and files for a topic.
pub fn signals<'s>(index: &'s Snapshot, request: &'s Request) -> (Vec<Node<'s>>, Signals) {
    if let Some(report) = &request.sub_query.report {
        let localiser = Localiser::search(index, request, report, &|| false);
        return (localiser.shortlist.iter().map(|suspect| suspect.node).collect(), localiser.signals());
    }
    let topic = Topic::search(index, request, &|| false);
    (topic.files().map(|file| file.node()).collect(), topic.signals())
}

/// None if the repository is no application, or has none of the words.
pub fn trace_signals<'s>(index: &'s Snapshot, request: &'s Request) -> Option<TraceSignals<'s>> {
    GraphQuestion::new(index.graph(), request, &|| false).trace_signals()
}
