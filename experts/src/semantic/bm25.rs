//! The vendor `bm25`: ranks files by a topic's words, and functions by a report's. It needs no model.

use async_trait::async_trait;
use tokio_util::sync::CancellationToken;

use super::lexical::{Topic, ranked};
use super::report::Localiser;
use crate::expert::with_index;
use crate::{Expert, ExpertError, Reply, Request};

pub(crate) struct Bm25;

#[async_trait]
impl Expert for Bm25 {
    fn serves_groups(&self) -> bool {
        true
    }

    fn needs_index(&self) -> bool {
        true
    }

    async fn call(&self, request: Request, cancel: CancellationToken) -> Result<Reply, ExpertError> {
        with_index(request, move |index, request| {
            let cancelled = || cancel.is_cancelled();
            if let Some(report) = &request.sub_query.report {
                return Localiser::search(index, request, report, &cancelled).reply(request.limit);
            }
            let topic = Topic::search(index, request, &cancelled);
            let hits = ranked(topic.scored(), request);
            let evidence = hits.first().and_then(|best| topic.evidence(best.path.as_deref()?));
            Reply { evidence, ..Reply::new(hits) }
        })
        .await
    }
}
