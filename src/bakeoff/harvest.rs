//! Drafts fixtures from the questions that people and agents really asked.

use std::path::Path;

use quorum_classifier::classify;
use quorum_receipts::{Receipt, Receipts, TopHit};
use serde_json::{Value, json};

use super::Fixtures;
use crate::{Error, Relation};

/// The most asked first, without those that `known` has. Each expects what was answered, for someone to check.
pub(crate) fn harvest(receipts: &Receipts, repo: &Path, known: &Fixtures, limit: usize) -> Result<Vec<Value>, Error> {
    let is_new = |question: &str| {
        !known.scored.iter().map(|fixture| &fixture.question).chain(&known.drafts).any(|known| known == question)
    };
    let asked = receipts.most_asked(&repo.display().to_string())?;
    let new = asked.into_iter().filter(|(_, question, _)| is_new(question)).take(limit);
    new.map(|(id, _, times)| Ok(draft(&receipts.find(&id)?, times))).collect()
}

fn draft(receipt: &Receipt, times: u32) -> Value {
    let relation = classify(&receipt.question).sub_query.relation;
    let place = |hit: &TopHit| json!({"path": hit.location, "name": hit.name});
    let is_claim = |hit: &&TopHit| hit.votes.iter().any(|vote| vote.expert == "symbol" || vote.expert == "graph");
    let claims: Vec<Value> = receipt.top_hits.iter().filter(is_claim).map(place).collect();
    let best = receipt.top_hits.iter().take(1);
    let expect = match relation {
        Relation::Path => json!({"from": claims.first(), "to": claims.last(), "through": [], "never": []}),
        Relation::Topic => json!({"files": best.map(|hit| &hit.location).collect::<Vec<_>>()}),
        Relation::History => json!({"hits": best.map(|hit| json!({"commit": hit.location})).collect::<Vec<_>>()}),
        Relation::Definition | Relation::Explanation | Relation::Mentions => {
            json!({"hits": best.map(place).collect::<Vec<_>>()})
        }
        Relation::FileHubs | Relation::SymbolHubs | Relation::CallHubs | Relation::FanOut => json!({"hubs": claims}),
        _ => json!({"symbols": claims}),
    };
    json!({"id": receipt.id, "class": receipt.class, "question": receipt.question, "draft": true, "asked": times, "expect": expect})
}
