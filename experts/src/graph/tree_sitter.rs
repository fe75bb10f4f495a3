//! The vendor `tree-sitter`, which reads the graph in Quorum's own index.

use async_trait::async_trait;
use quorum_graph::query::Cancelled;
use quorum_index::Overlay;
use tokio_util::sync::CancellationToken;

use crate::change::{Base, Diff};
use crate::expert::{off_thread_async, with_index};
use crate::structure::GraphQuestion;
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
            return off_thread_async(async move {
                let base = Base::read(&request).await?;
                compare(&request, base, &|| cancel.is_cancelled())
            })
            .await;
        }
        with_index(request, move |index, request| {
            GraphQuestion::new(index.graph(), request, &|| cancel.is_cancelled()).in_full()
        })
        .await
    }
}

fn compare(request: &Request, mut base: Base, cancelled: Cancelled) -> Result<Reply, ExpertError> {
    let index = request.index()?;
    let repository = &request.context.repository;
    let with = |overlay: &Overlay| {
        repository.with_overlay(index, overlay).map_err(|error| ExpertError::new("index", error.to_string()))
    };
    let with_ignored = (!base.ignored.is_empty()).then(|| with(&base.ignored)).transpose()?;
    let now = with_ignored.as_ref().unwrap_or(index).graph();
    base.set_aside_unindexed(now, &request.repo);

    let mut old_files = base.ignored.clone();
    old_files.extend(base.files.clone());
    let before = with(&old_files)?;
    let diff = Diff::between(before.graph(), now, &request.repo, &base.files);
    Ok(GraphQuestion::new(now, request, cancelled).change(&base, &diff))
}
