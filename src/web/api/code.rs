//! The routes that read the index: suggestions, a file's source and the map.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::get;
use quorum_graph::query::{self, HubMeasure};
use quorum_graph::{EdgeKind, Kind, Node};
use serde::Deserialize;
use serde_json::json;

use super::{Arguments, Refusal, Reply, Shared, Site, reply};
use crate::map::{Map, Place};
use crate::router::Door;

pub(super) fn routes() -> axum::Router<Arc<Site>> {
    axum::Router::new()
        .route("/api/about", get(about))
        .route("/api/examples", get(examples))
        .route("/api/source", get(source))
        .route("/api/map", get(map))
}

#[derive(Deserialize)]
struct ByPath {
    path: String,
}

async fn about(State(site): Shared) -> Reply {
    let roots = site.router.index.repository.roots();
    reply(json!({
        "root": site.router.index.repository.root().display().to_string(),
        "repos": roots.iter().map(|(root, _)| root.display().to_string()).collect::<Vec<_>>(),
        "progress": site.router.progress.get().map(|step| [step.done, step.total]),
    }))
}

/// Questions about this very code, for a page that has none yet.
async fn examples(State(site): Shared) -> Reply {
    let questions = site.router.with_index(Door::Web, |index| {
        let hubs = query::hubs(index.graph(), HubMeasure::Callers, &|| false);
        let callers = |node| std::iter::successors(Some(node), |&node| caller(node));
        let ends = hubs.iter().filter(|hub| is_plain_function(hub.node)).find_map(|hub| {
            let start = callers(hub.node).take(4).last().filter(|start| *start != hub.node)?;
            Some([start, hub.node].map(Node::qualified))
        });
        let about = |[from, to]: [String; 2]| {
            [format!("how does {from} reach {to}"), format!("what breaks if I change {to}"), format!("who calls {to}")]
        };
        Ok(ends.into_iter().flat_map(about).collect::<Vec<_>>())
    });
    reply(questions.await?)
}

fn is_plain_function(node: Node) -> bool {
    let is_nested = node.ancestors().any(|outer| outer.kind().is_function());
    matches!(node.kind(), Kind::Function | Kind::Method) && !(is_nested || node.is_private() || node.is_test())
}

/// The most used of those that call a node.
fn caller(node: Node<'_>) -> Option<Node<'_>> {
    let calls =
        node.incoming().filter(|edge| edge.kind == EdgeKind::Calls && edge.is_trusted() && edge.from != edge.to);
    let callers = calls.map(|edge| node.graph().node(edge.from)).filter(|&it| is_plain_function(it));
    callers.max_by_key(|it| it.incoming_count())
}

async fn source(State(site): Shared, Arguments(ByPath { path }): Arguments<ByPath>) -> Reply {
    let root = site.router.index.repository.root().to_owned();
    let missing = format!("{path} is not an indexed file.");
    let source = site.router.with_index(Door::Web, move |index| {
        let of_file =
            |file: quorum_graph::File| Some(json!({"text": index.text(&root, file.id)?, "is_code": file.is_code()}));
        Ok(index.graph().file_at(&path).and_then(of_file))
    });
    reply(source.await?.ok_or(Refusal(StatusCode::NOT_FOUND, missing))?)
}

async fn map(State(site): Shared, Arguments(place): Arguments<Place>) -> Reply {
    reply(site.router.with_index(Door::Web, move |index| Map::new(index.graph(), &|_| true, true).open(&place)).await?)
}
