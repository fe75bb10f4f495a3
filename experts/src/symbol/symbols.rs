//! The vendor `symbols`, which reads Quorum's own index.

use async_trait::async_trait;
use tokio_util::sync::CancellationToken;

use crate::expert::with_index;
use crate::structure::GraphQuestion;
use crate::{Expert, ExpertError, Reply, Request};

pub(crate) struct Symbols;

#[async_trait]
impl Expert for Symbols {
    fn serves_groups(&self) -> bool {
        true
    }

    fn needs_index(&self) -> bool {
        true
    }

    async fn call(&self, request: Request, cancel: CancellationToken) -> Result<Reply, ExpertError> {
        with_index(request, move |index, request| {
            GraphQuestion::new(index.graph(), request, &|| cancel.is_cancelled()).within_one_hop()
        })
        .await
    }
}
