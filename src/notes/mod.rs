//! Adding, finding, editing and removing notes. The command line and MCP make the same calls.

mod exchange;
mod listing;

use crate::render::wording::listed;
use quorum_experts::notes::{Notebook, Placed, Spot, State, share_of_words};
use quorum_graph::Node;
use quorum_graph::query::look_up;
use quorum_index::Snapshot;
use quorum_notes::{Anchor, Note, Store};

use crate::router::Door;
use crate::router::new_id;
use crate::{Answer, Error, ExpertError, HitNote, Match, Router};
pub(crate) use listing::Listing;

const MAX_TEXT_BYTES: usize = 16 << 10;
const ID_DIGITS: usize = 8;

/// What a note is to say, and what it is to be on. In an edit, what is left out stays.
#[derive(Default)]
pub(crate) struct Draft {
    pub(crate) on: Vec<String>,
    pub(crate) text: Option<String>,
    pub(crate) tags: Option<Vec<String>>,
    pub(crate) author: Option<String>,
}

/// Which notes to list.
#[derive(Default)]
pub(crate) struct Filter {
    /// Words that each must have.
    pub(crate) words: Vec<String>,
    pub(crate) tags: Vec<String>,
    pub(crate) orphaned: bool,
}

fn failed(error: ExpertError) -> Error {
    if error.class() == ExpertError::BAD_QUESTION {
        Error::Usage(error.to_string())
    } else {
        Error::Failed(error.to_string())
    }
}

fn checked(text: String) -> Result<String, Error> {
    match text.trim() {
        "" => Err(Error::Usage("the note is empty. Give its text.".to_owned())),
        long if long.len() > MAX_TEXT_BYTES => {
            Err(Error::Usage("the note is over the limit of 16 KB. Shorten it.".to_owned()))
        }
        text => Ok(text.to_owned()),
    }
}

fn fresh_id() -> String {
    new_id()[..ID_DIGITS].to_owned()
}

/// A note is never put on a guess.
fn anchor(notebook: &Notebook, name: &str) -> Result<Anchor, Error> {
    let reading = look_up(
        notebook.index.graph(),
        name.strip_prefix(&format!("{}/", notebook.repository.root().display())).unwrap_or(name),
    );
    let place = |node: &Node| {
        if node.is_file() {
            node.path().to_owned()
        } else {
            format!("{}:{} ({})", node.path(), node.line(), node.qualified())
        }
    };
    let candidates = listed(reading.candidates.iter().map(place), 8);
    match reading.matched {
        Match::Exact => Ok(notebook.anchor(reading.candidates[0])),
        Match::Several => Err(Error::Usage(format!("{name} may mean {candidates}. Give one as path:line."))),
        _ if candidates.is_empty() => {
            Err(Error::Usage(format!("nothing is named {name}. Give a symbol, a file or path:line.")))
        }
        _ => Err(Error::Usage(format!("nothing is named {name}. Close to it: {candidates}."))),
    }
}

/// A note's anchors in repositories that are not searched now, which no command here may touch.
fn elsewhere(note: &Note, spots: &[Spot]) -> Vec<Anchor> {
    let others = note.anchors.iter().enumerate().filter(|(at, _)| spots.iter().all(|spot| spot.anchor != *at));
    others.map(|(_, anchor)| anchor.clone()).collect()
}

async fn one<'g>(notebook: &Notebook<'g>, id: &str) -> Result<Placed<'g>, Error> {
    let mut found = notebook.notes(|note| !id.is_empty() && note.id.starts_with(id)).await.map_err(failed)?;
    match (found.pop(), found.is_empty()) {
        (Some(only), true) => Ok(only),
        (Some(_), false) => Err(Error::Usage(format!("several notes' ids start with {id}. Give more of the id."))),
        (None, _) => Err(Error::Usage(format!("no note here has the id {id}. List the notes to see their ids."))),
    }
}

impl Router {
    fn notebook<'g>(&'g self, index: &'g Snapshot) -> Notebook<'g> {
        Notebook { file: &self.notes, repository: &self.index.repository, index }
    }

    fn write_notes(&self, removed: &[&str], notes: &[Note]) -> Result<(), Error> {
        Store::open(&self.notes)
            .and_then(|mut store| store.write(removed, notes))
            .map_err(|error| Error::Failed(error.to_string()))
    }

    async fn store_note(&self, notebook: &Notebook<'_>, mut note: Note, done: &str) -> Result<Listing, Error> {
        notebook.settle(note.anchors.iter_mut()).await.map_err(failed)?;
        self.write_notes(&[], std::slice::from_ref(&note))?;
        Ok(Listing::of(format!("{done} note {}.", note.id), vec![one(notebook, &note.id).await?]))
    }

    pub(crate) async fn add_note(&self, draft: Draft, door: Door) -> Result<Listing, Error> {
        let (text, index) = (checked(draft.text.unwrap_or_default())?, self.index_for(door).await?);
        if draft.on.is_empty() {
            return Err(Error::Usage("a note is on something. Name a symbol or a file.".to_owned()));
        }
        let notebook = self.notebook(&index);
        let mut anchors = draft.on.iter().map(|name| anchor(&notebook, name)).collect::<Result<Vec<_>, _>>()?;
        anchors.dedup();
        let author = match draft.author {
            Some(given) => given,
            None => notebook.user().await.or(std::env::var("USER").ok()).unwrap_or("unknown".to_owned()),
        };
        let (tags, created, updated) = (draft.tags.unwrap_or_default(), String::new(), String::new());
        self.store_note(&notebook, Note { id: fresh_id(), text, author, tags, created, updated, anchors }, "Added")
            .await
    }

    /// An edit also says that the note holds for the code as it is now.
    pub(crate) async fn edit_note(&self, id: &str, draft: Draft, door: Door) -> Result<Listing, Error> {
        let index = self.index_for(door).await?;
        let notebook = self.notebook(&index);
        let Placed { mut note, spots } = one(&notebook, id).await?;
        for spot in &spots {
            spot.node.into_iter().for_each(|node| note.anchors[spot.anchor] = notebook.anchor(node));
        }
        if !draft.on.is_empty() {
            let given = draft.on.iter().map(|name| anchor(&notebook, name));
            note.anchors = given.chain(elsewhere(&note, &spots).into_iter().map(Ok)).collect::<Result<_, _>>()?;
        }
        let (text, tags) = (checked(draft.text.unwrap_or(note.text))?, draft.tags.unwrap_or(note.tags));
        let note = Note { text, tags, author: draft.author.unwrap_or(note.author), updated: String::new(), ..note };
        self.store_note(&notebook, note, "Edited").await
    }

    /// The note is shown one last time.
    pub(crate) async fn remove_note(&self, id: &str, door: Door) -> Result<Listing, Error> {
        let index = self.index_for(door).await?;
        let placed = one(&self.notebook(&index), id).await?;
        let (id, anchors) = (&placed.note.id, elsewhere(&placed.note, &placed.spots));
        let kept = (!anchors.is_empty()).then(|| Note { anchors, ..placed.note.clone() });
        self.write_notes(&[id], kept.as_slice())?;
        let rest = if kept.is_some() { " It stays on its symbols in other repositories." } else { "" };
        Ok(Listing::of(format!("Removed note {id}.{rest}"), vec![placed]))
    }

    pub(crate) async fn list_notes(&self, filter: Filter, door: Door) -> Result<Listing, Error> {
        let index = self.index_for(door).await?;
        let fits = |note: &Note| {
            (filter.words.is_empty() || share_of_words(note, &filter.words) == 1.0)
                && filter.tags.iter().all(|tag| note.tags.contains(tag))
        };
        let mut notes = self.notebook(&index).notes(fits).await.map_err(failed)?;
        notes.retain(|placed| !filter.orphaned || placed.spots.iter().any(|spot| spot.state == State::Orphaned));
        Ok(Listing::counted(notes))
    }

    pub(crate) async fn attach_notes(&self, answer: &mut Answer, index: &Snapshot) {
        let may_be_hit = |anchor: &Anchor| {
            let changed = answer.changed.iter().flatten().map(|it| &it.qualified);
            anchor.symbol.is_none()
                || answer.hits.iter().map(|hit| &hit.qualified).chain(changed).any(|it| *it == anchor.symbol)
        };
        let notes = match self.notebook(index).notes(|note| note.anchors.iter().any(may_be_hit)).await {
            Ok(notes) => notes,
            Err(error) => return answer.warnings.push(format!("Notes are left out: {error}")),
        };
        for Placed { note, spots } in &notes {
            for (node, spot) in spots.iter().filter_map(|spot| Some((spot.node?, spot))) {
                let in_file =
                    || answer.hits.iter().enumerate().filter(|(_, hit)| hit.path.as_deref() == Some(node.path()));
                let is_it = |hit: &crate::Hit| {
                    hit.qualified == (!node.is_file()).then(|| node.qualified())
                        && (node.is_file() || hit.line == Some(node.start_line()))
                };
                // A file's note goes with the best hit in that file.
                let holder = in_file().find(|(_, hit)| is_it(hit)).or(in_file().next().filter(|_| node.is_file()));
                let Some((at, _)) = holder else {
                    // What a diff changes is no hit of its own.
                    if answer.changed.iter().flatten().any(|it| it.path == node.path() && it.line == node.line()) {
                        answer.summary += &format!("\nNote on {}: {}", node.qualified(), note.text.replace('\n', " "));
                    }
                    continue;
                };
                let Note { id, text, author, tags, updated, .. } = note.clone();
                let (changed, file) = (spot.state == State::Changed, node.is_file().then(|| node.path().to_owned()));
                answer.hits[at].notes.push(HitNote { id, text, author, tags, at: updated, changed, file });
            }
        }
    }
}
