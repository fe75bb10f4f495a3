//! Lets a vendor that knows one repository at a time serve a group: each repository gets an expert of its own.

use std::sync::Arc;

use async_trait::async_trait;
use quorum_index::{Repository, Snapshot};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::expert::off_thread;
use crate::findings::{Caution, Doubt, Finding, InMember, Remark};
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
            if expert.needs_own_index() {
                _ = tokio::join!(refreshed(repository), expert.prepare());
            } else {
                _ = expert.prepare().await;
            }
        }
        Ok(())
    }

    fn is_prepared(&self) -> bool {
        self.0.iter().all(|(.., expert)| expert.is_prepared())
    }

    async fn build(&self, work: Work) -> Result<(), ExpertError> {
        for (_, repository, expert) in self.0.iter().filter(|(_, repository, _)| repository.root().is_dir()) {
            let mut own = work.clone();
            own.repo = repository.root().to_owned();
            if expert.needs_own_index() {
                own.index = refreshed(repository).await?;
            }
            expert.build(own).await?;
        }
        Ok(())
    }

    async fn call(&self, request: Request, cancel: CancellationToken) -> Result<Reply, ExpertError> {
        let mut calls = JoinSet::new();
        for (place, (prefix, repository, expert)) in self.0.iter().cloned().enumerate() {
            let mut request = request.clone();
            let cancel = cancel.clone();
            for name in &mut request.sub_query.names {
                *name = name.strip_prefix(&prefix).unwrap_or(name).to_owned();
            }
            calls.spawn(async move {
                let ask = async {
                    let index = if expert.needs_own_index() {
                        Some(refreshed(&repository).await?)
                    } else {
                        request.index_prefix = prefix;
                        request.context.index.take()
                    };
                    request.repo = repository.root().to_owned();
                    request.scope = None;
                    request.context = Context { repository, index, scope: None };
                    expert.call(request, cancel).await
                };
                (place, ask.await)
            });
        }
        let mut replies = calls.join_all().await;
        replies.sort_by_key(|(place, _)| *place);
        if let Some((_, Err(error))) = replies.first()
            && replies.iter().all(|(_, reply)| reply.is_err())
        {
            return Err(error.clone());
        }
        Ok(merged(replies.into_iter().map(|(place, reply)| (self.0[place].0.as_str(), reply))))
    }
}

/// Hits of equal rank stand together.
fn merged<'p>(replies: impl Iterator<Item = (&'p str, Result<Reply, ExpertError>)>) -> Reply {
    let mut all = Reply::default();
    let mut hits = Vec::new();
    let mut members = Vec::new();
    for (prefix, reply) in replies {
        let name = prefix.trim_end_matches('/');
        let mut reply = match reply {
            Ok(reply) => reply,
            Err(error) => {
                all.warnings.push(format!("{name}: {error}"));
                all.statement.doubts.push(Doubt::Unanswered(vec![name.to_owned()]));
                continue;
            }
        };
        let hops = reply.paths.iter_mut().flat_map(|path| &mut path.hops).map(|hop| &mut hop.path);
        let places = reply.subjects.iter_mut().flat_map(|subject| &mut subject.candidates).map(|place| &mut place.path);
        let paths = reply.hits.iter_mut().filter_map(|hit| hit.path.as_mut()).chain(hops).chain(places);
        for path in paths.filter(|path| std::path::Path::new(path).is_relative()) {
            path.insert_str(0, prefix);
        }
        for hit in reply.hits.iter_mut().filter(|hit| hit.commit.is_some()) {
            hit.remark = Some(Remark::InMember { name: name.to_owned(), remark: hit.remark.take().map(Box::new) });
        }
        if reply.summary.is_some() || !reply.statement.is_empty() {
            let summary = reply.summary;
            let statement = reply.statement;
            members.push(InMember { name: name.to_owned(), has_hits: !reply.hits.is_empty(), summary, statement });
        }
        let in_member = |caution| Caution::InMember { name: name.to_owned(), caution: Box::new(caution) };
        all.cautions.extend(reply.cautions.into_iter().map(in_member));
        all.warnings.extend(reply.warnings.iter().map(|warning| format!("{name}: {warning}")));
        if all.subjects.is_empty() && !reply.hits.is_empty() {
            all.subjects = reply.subjects;
            all.report = reply.report;
        }
        all.omitted += reply.omitted;
        all.paths.extend(reply.paths);
        hits.extend(reply.hits.into_iter().enumerate());
    }
    hits.sort_by_key(|(rank, _)| *rank);
    all.hits = hits.into_iter().map(|(_, hit)| hit).collect();
    members.sort_by_key(|member| !member.has_hits);
    all.statement.finding = (!members.is_empty()).then_some(Finding::InEach(members));
    all
}
