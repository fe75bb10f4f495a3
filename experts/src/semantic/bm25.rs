//! The vendor `bm25`: ranks files by a question's words. It needs no model.

use async_trait::async_trait;
use tokio_util::sync::CancellationToken;

use super::lexical::{ranked, scored};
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
            Reply::new(ranked(scored(index, request, &|| cancel.is_cancelled()), request))
        })
        .await
    }
}
