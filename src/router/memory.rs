//! Puts notes and open work with the hits that they are on.

use quorum_experts::notes::{Notebook, Placed, PlacedItem, State};
use quorum_graph::Node;
use quorum_index::Snapshot;
use quorum_notes::{Anchor, Note};

use crate::{Answer, ExpertError, Hit, HitNote, HitWork, Router};

impl Router {
    pub(crate) fn notebook<'g>(&'g self, index: &'g Snapshot) -> Notebook<'g> {
        Notebook { file: &self.notes, repository: &self.index.repository, index }
    }
}

pub(super) async fn attach(answer: &mut Answer, notebook: &Notebook<'_>) {
    let attached = async {
        attach_notes(answer, notebook).await?;
        attach_work(answer, notebook).await
    };
    if let Err(error) = attached.await {
        answer.warnings.push(format!("Notes are left out: {error}"));
    }
}

async fn attach_notes(answer: &mut Answer, notebook: &Notebook<'_>) -> Result<(), ExpertError> {
    for Placed { note, locations } in notebook.notes(|note| may_be_in(answer, &note.anchors)).await? {
        for location in &locations {
            let Some(node) = location.node else { continue };
            if let Some(hit) = holder(answer, node) {
                let Note { id, text, author, tags, updated, .. } = note.clone();
                let changed = location.state == State::Changed;
                hit.notes.push(HitNote { id, text, author, tags, at: updated, changed, file: file_of(node) });
            } else if is_changed(answer, node) {
                answer.summary += &format!("\nNote on {}: {}", node.qualified(), note.text.replace('\n', " "));
            }
        }
    }
    Ok(())
}

async fn attach_work(answer: &mut Answer, notebook: &Notebook<'_>) -> Result<(), ExpertError> {
    for PlacedItem { item, locations } in
        notebook.work(|item| item.is_open() && may_be_in(answer, &item.anchors)).await?
    {
        for node in locations.iter().filter_map(|location| location.node) {
            let kind = item.kind.as_str().to_owned();
            if let Some(hit) = holder(answer, node) {
                let id = item.id.clone();
                let title = item.title.clone();
                let status = item.status().to_owned();
                hit.work.push(HitWork { id, title, kind, status, file: file_of(node) });
            } else if is_changed(answer, node) {
                answer.summary += &format!("\nOpen {kind} on {}: {} ({})", node.qualified(), item.title, item.id);
            }
        }
    }
    Ok(())
}

/// A quick test by name, before any anchor is looked for.
fn may_be_in(answer: &Answer, anchors: &[Anchor]) -> bool {
    anchors.iter().any(|anchor| {
        let changed = answer.changed.iter().flatten().map(|it| &it.qualified);
        let mut names = answer.hits.iter().map(|hit| &hit.qualified).chain(changed);
        anchor.symbol.is_none() || names.any(|name| *name == anchor.symbol)
    })
}

/// What is on a file goes with the best hit in that file.
fn holder<'a>(answer: &'a mut Answer, node: Node) -> Option<&'a mut Hit> {
    let is_in_file = |hit: &Hit| hit.path.as_deref() == Some(node.path());
    let at = if node.is_file() {
        let whole = answer.hits.iter().position(|hit| is_in_file(hit) && hit.qualified.is_none());
        whole.or_else(|| answer.hits.iter().position(is_in_file))
    } else {
        let qualified = Some(node.qualified());
        let is_it = |hit: &Hit| is_in_file(hit) && hit.qualified == qualified && hit.line == Some(node.start_line());
        answer.hits.iter().position(is_it)
    };
    answer.hits.get_mut(at?)
}

/// What a diff changes is no hit of its own.
fn is_changed(answer: &Answer, node: Node) -> bool {
    answer.changed.iter().flatten().any(|it| it.path == node.path() && it.line == node.line())
}

fn file_of(node: Node) -> Option<String> {
    node.is_file().then(|| node.path().to_owned())
}
