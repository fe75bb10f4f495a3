//! Lets a vendor that knows one repository at a time serve a group: each repository gets an expert of its own.

use std::sync::Arc;

use async_trait::async_trait;
use quorum_index::{Repository, Snapshot};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::expert::off_thread;
use crate::{Context, Expert, ExpertError, Reply, Request, Work};

/// The experts of one slot, each with its repository and what stands before that one's paths in the group's.
pub struct EachMember(pub Vec<(String, Arc<Repository>, Arc<dyn Expert>)>);

async fn refreshed(repository: &Arc<Repository>) -> Result<Arc<Snapshot>, ExpertError> {
    let repository = Arc::clone(repository);
    let failed = |error: quorum_index::Error| ExpertError::new("index", error.to_string());
    off_thread(move || repository.refresh(&|_, _| {}).map(|refreshed| refreshed.snapshot).map_err(failed)).await
}

#[async_trait]
impl Expert for EachMember {
    /// One that fails to start says so when it is called, and costs only its own repository's hits.
    async fn prepare(&self) -> Result<(), ExpertError> {
        for (_, repository, expert) in &self.0 {
            _ = tokio::join!(refreshed(repository), expert.prepare());
        }
        Ok(())
    }

    fn is_prepared(&self) -> bool {
        self.0.iter().all(|(.., expert)| expert.is_prepared())
    }

    async fn build(&self, work: Work) -> Result<(), ExpertError> {
        for (_, repository, expert) in self.0.iter().filter(|(_, repository, _)| repository.root().is_dir()) {
            let mut own = work.clone();
            (own.repo, own.index) = (repository.root().to_owned(), refreshed(repository).await?);
            expert.build(own).await?;
        }
        Ok(())
    }

    async fn call(&self, request: Request, cancel: CancellationToken) -> Result<Reply, ExpertError> {
        let mut calls = JoinSet::new();
        for (place, (prefix, repository, expert)) in self.0.iter().cloned().enumerate() {
            let (mut request, cancel) = (request.clone(), cancel.clone());
            request
                .sub_query
                .names
                .iter_mut()
                .for_each(|name| *name = name.strip_prefix(&prefix).unwrap_or(name).to_owned());
            calls.spawn(async move {
                let ask = async {
                    let index = Some(refreshed(&repository).await?);
                    (request.repo, request.scope) = (repository.root().to_owned(), None);
                    request.context = Context { repository, index, scope: None };
                    expert.call(request, cancel).await
                };
                (place, ask.await)
            });
        }
        let mut replies = calls.join_all().await;
        replies.sort_by_key(|(place, _)| *place);
        if let Some((_, Err(error))) = replies.first().filter(|_| replies.iter().all(|(_, reply)| reply.is_err())) {
            return Err(error.clone());
        }
        Ok(merged(replies.into_iter().map(|(place, reply)| (self.0[place].0.as_str(), reply))))
    }
}

/// Hits of equal rank stand together.
fn merged<'p>(replies: impl Iterator<Item = (&'p str, Result<Reply, ExpertError>)>) -> Reply {
    let (mut all, mut hits, mut verdicts) = (Reply::default(), Vec::new(), Vec::new());
    for (prefix, reply) in replies {
        let name = prefix.trim_end_matches('/');
        let mut reply = reply.unwrap_or_else(|error| Reply { warnings: vec![error.to_string()], ..Reply::default() });
        let hops = reply.paths.iter_mut().flat_map(|path| &mut path.hops).map(|hop| &mut hop.path);
        let places = reply.subjects.iter_mut().flat_map(|subject| &mut subject.candidates).map(|place| &mut place.path);
        let paths = reply.hits.iter_mut().filter_map(|hit| hit.path.as_mut()).chain(hops).chain(places);
        paths.filter(|path| std::path::Path::new(path).is_relative()).for_each(|path| path.insert_str(0, prefix));
        for hit in reply.hits.iter_mut().filter(|hit| hit.commit.is_some()) {
            hit.detail = Some(hit.detail.take().map_or(name.to_owned(), |detail| format!("{name}, {detail}")));
        }
        verdicts.extend(reply.summary.map(|summary| (reply.hits.is_empty(), format!("In {name}: {summary}"))));
        all.warnings.extend(reply.warnings.iter().map(|warning| format!("{name}: {warning}")));
        if all.subjects.is_empty() && !reply.hits.is_empty() {
            (all.subjects, all.report) = (reply.subjects, reply.report);
        }
        all.omitted += reply.omitted;
        all.paths.extend(reply.paths);
        hits.extend(reply.hits.into_iter().enumerate());
    }
    hits.sort_by_key(|(rank, _)| *rank);
    verdicts.sort_by_key(|(is_empty, _)| *is_empty);
    let verdicts: Vec<String> = verdicts.into_iter().map(|(_, verdict)| verdict).collect();
    Reply {
        hits: hits.into_iter().map(|(_, hit)| hit).collect(),
        summary: (!verdicts.is_empty()).then(|| verdicts.join("\n")),
        ..all
    }
}
