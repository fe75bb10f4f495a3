//! The vendor `tree-sitter`, which reads the graph in Quorum's own index.

use async_trait::async_trait;
use tokio_util::sync::CancellationToken;

use crate::change::{Base, Diff};
use crate::expert::{off_thread, with_index};
use crate::structure::Asked;
use crate::{Expert, ExpertError, Reply, Request};

pub(crate) struct TreeSitter;

#[async_trait]
impl Expert for TreeSitter {
    fn serves_groups(&self) -> bool {
        true
    }

    fn needs_index(&self) -> bool {
        true
    }

    async fn call(&self, request: Request, cancel: CancellationToken) -> Result<Reply, ExpertError> {
        if request.is_about_changes() {
            let base = Base::read(&request).await?;
            return off_thread(move || {
                let (index, cancelled) = (request.index()?, || cancel.is_cancelled());
                let before = request.context.repository.with_overlay(index, &base.files);
                let before = before.map_err(|error| ExpertError::new("index", error.to_string()))?;
                let diff = Diff::between(before.graph(), index.graph(), &request.repo, &base.files);
                Ok(Asked::new(index.graph(), &request, &cancelled).change(&base, &diff))
            })
            .await;
        }
        with_index(request, move |index, request| {
            Asked::new(index.graph(), request, &|| cancel.is_cancelled()).in_full()
        })
        .await
    }
}
