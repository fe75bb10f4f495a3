//! The vendor `notes`, which gives the symbols of the notes that have a question's words.

use std::path::PathBuf;

use async_trait::async_trait;
use quorum_graph::words::parts;
use quorum_index::terms::stem;
use quorum_notes::{Anchor, Note};
use rustc_hash::FxHashSet;
use tokio_util::sync::CancellationToken;

use super::Notebook;
use crate::expert::off_thread_async;
use crate::findings::Caution;
use crate::structure::definition;
use crate::{Candidate, Expert, ExpertError, Reply, Request};

/// A note must have more than this share of a question's words.
const ENOUGH: f64 = 0.5;

pub(crate) struct Notes(pub(crate) PathBuf);

/// How many of the words are in a note's text, its tags or the names that it is on.
pub fn share_of_words(note: &Note, words: &[String]) -> f64 {
    share_of_words_in([&note.text].into_iter().chain(&note.tags), &note.anchors, words)
}

/// How many of the words are in some texts, or in the names of some anchors.
pub fn share_of_words_in<'a>(
    texts: impl IntoIterator<Item = &'a String>,
    anchors: &'a [Anchor],
    words: &[String],
) -> f64 {
    let names = anchors.iter().map(|anchor| anchor.symbol.as_ref().unwrap_or(&anchor.path));
    let known: FxHashSet<String> = texts.into_iter().chain(names).flat_map(|it| parts(it)).map(stem).collect();
    let wanted: Vec<String> = words.iter().flat_map(|word| parts(word)).map(stem).collect();
    wanted.iter().filter(|word| known.contains(*word)).count() as f64 / wanted.len().max(1) as f64
}

#[async_trait]
impl Expert for Notes {
    fn needs_index(&self) -> bool {
        true
    }

    fn is_sparse(&self) -> bool {
        true
    }

    fn serves_groups(&self) -> bool {
        true
    }

    async fn call(&self, request: Request, _: CancellationToken) -> Result<Reply, ExpertError> {
        off_thread_async(search(self.0.clone(), request)).await
    }
}

async fn search(file: PathBuf, request: Request) -> Result<Reply, ExpertError> {
    let notebook = Notebook { file: &file, repository: &request.context.repository, index: request.index()? };
    let words = &request.sub_query.about;
    let mut notes = notebook.notes(|note| share_of_words(note, words) > ENOUGH).await?;
    notes.sort_by(|a, b| share_of_words(&b.note, words).total_cmp(&share_of_words(&a.note, words)));
    let mut reply = Reply::default();
    for placed in &notes {
        let tier = (share_of_words(&placed.note, words) == 1.0).then_some(0);
        reply.hits.extend(
            placed
                .locations
                .iter()
                .filter_map(|location| location.node)
                .map(|node| Candidate { tier, ..definition(node) }),
        );
        let is_orphaned = placed.locations.iter().all(|location| location.node.is_none());
        if is_orphaned {
            reply.cautions.push(Caution::OrphanedNote { id: placed.note.id.clone(), text: placed.note.text.clone() });
        }
    }
    Ok(reply)
}
