//! Drafts fixtures from the questions that people and agents really asked.

use quorum_classifier::classify;
use quorum_receipts::Receipts;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::Fixtures;
use super::fixtures::LIST_LIMIT;
use super::score::is_claim;
use crate::router::{Door, new_id};
use crate::{Answer, Error, Hit, Hop, Query, Relation, Router};

/// The most asked first, without those that `known` has. Each expects what is answered now, for someone to check.
pub(crate) async fn harvest(
    receipts: &Receipts,
    router: &Router,
    known: &Fixtures,
    limit: usize,
    cancel: CancellationToken,
) -> Result<Vec<Value>, Error> {
    let is_new = |question: &str| {
        !known.scored.iter().map(|fixture| &fixture.question).chain(&known.drafts).any(|known| known == question)
    };
    let asked = receipts.most_asked(&router.index.repository.root().display().to_string())?;
    let mut drafts = Vec::new();
    let replay = Some((new_id(), "harvest".to_owned()));
    for (id, question, times) in asked.into_iter().filter(|(_, question, _)| is_new(question)).take(limit) {
        // A receipt has only the top hits, and no path.
        let relation = classify(&question).sub_query.relation;
        let limit = (!is_hub_ranking(relation)).then_some(LIST_LIMIT);
        let query = Query { limit, door: Door::Bakeoff, replay: replay.clone(), ..Query::new(&question) };
        let answer = match router.search(query, cancel.child_token()).await {
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            outcome => outcome.ok(),
        };
        let (class, expect) =
            answer.map(|answer| (answer.class, expectation(answer.receipt.relation, &answer))).unzip();
        drafts.push(
            json!({"id": id, "class": class, "question": question, "draft": true, "asked": times, "expect": expect}),
        );
    }
    Ok(drafts)
}

/// None if the answer gives nothing to expect.
fn expectation(relation: Relation, answer: &Answer) -> Option<Value> {
    let place = |hit: &Hit| json!({"path": hit.path, "name": hit.name});
    let end = |hop: &Hop| json!({"path": hop.path, "name": hop.name});
    let claims: Vec<Value> = answer.hits.iter().filter(|hit| is_claim(hit)).map(place).collect();
    let best = answer.hits.first();
    Some(match relation {
        Relation::Path => {
            let hops = &answer.paths.first()?.hops;
            json!({"from": end(hops.first()?), "to": end(hops.last()?), "through": [], "never": []})
        }
        Relation::Topic => json!({"files": [best?.path.as_ref()?]}),
        Relation::History => json!({"hits": [{"commit": best?.commit.as_ref()?}]}),
        Relation::Definition | Relation::Explanation | Relation::Mentions => json!({"hits": [place(best?)]}),
        _ if is_hub_ranking(relation) => json!({"hubs": Some(claims).filter(|hubs| !hubs.is_empty())?}),
        _ => json!({"symbols": claims}),
    })
}

fn is_hub_ranking(relation: Relation) -> bool {
    matches!(relation, Relation::FileHubs | Relation::SymbolHubs | Relation::CallHubs | Relation::FanOut)
}
