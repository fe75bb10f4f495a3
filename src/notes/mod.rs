//! Adding, finding, editing and removing notes. The command line and MCP make the same calls.

mod anchors;
mod exchange;
mod listing;

use quorum_experts::notes::{Notebook, Placed, State, share_of_words};
use quorum_notes::{Note, Store};

use crate::router::{Door, new_id};
use crate::{Error, Router};
pub(crate) use anchors::{Place, anchors_on, elsewhere, exported};
pub(crate) use exchange::Imported;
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

fn checked(text: String) -> Result<String, Error> {
    match text.trim() {
        "" => Err(Error::Usage("the note is empty. Give its text.".to_owned())),
        long if long.len() > MAX_TEXT_BYTES => {
            Err(Error::Usage("the note is over the limit of 16 KB. Shorten it.".to_owned()))
        }
        text => Ok(text.to_owned()),
    }
}

pub(crate) fn fresh_id() -> String {
    new_id()[..ID_DIGITS].to_owned()
}

async fn one<'g>(notebook: &Notebook<'g>, id: &str) -> Result<Placed<'g>, Error> {
    let mut found = notebook.notes(|note| !id.is_empty() && note.id.starts_with(id)).await?;
    match (found.pop(), found.is_empty()) {
        (Some(only), true) => Ok(only),
        (Some(_), false) => Err(Error::Usage(format!("several notes' ids start with {id}. Give more of the id."))),
        (None, _) => Err(Error::Usage(format!("no note here has the id {id}. List the notes to see their ids."))),
    }
}

impl Router {
    fn write_notes(&self, removed: &[&str], notes: &[Note]) -> Result<(), Error> {
        Ok(Store::open(&self.notes)?.write(removed, notes)?)
    }

    async fn store_note(&self, notebook: &Notebook<'_>, mut note: Note, done: &str) -> Result<Listing, Error> {
        notebook.settle(note.anchors.iter_mut()).await?;
        self.write_notes(&[], std::slice::from_ref(&note))?;
        Ok(Listing::of(format!("{done} note {}.", note.id), vec![one(notebook, &note.id).await?]))
    }

    pub(crate) async fn add_note(&self, draft: Draft, door: Door) -> Result<Listing, Error> {
        let text = checked(draft.text.unwrap_or_default())?;
        let index = self.index_for(door).await?;
        if draft.on.is_empty() {
            return Err(Error::Usage("a note is on something. Name a symbol or a file.".to_owned()));
        }
        let notebook = self.notebook(&index);
        let anchors = anchors_on(&notebook, &draft.on)?;
        let author = notebook.author(draft.author).await;
        let tags = draft.tags.unwrap_or_default();
        let created = String::new();
        let updated = String::new();
        self.store_note(&notebook, Note { id: fresh_id(), text, author, tags, created, updated, anchors }, "Added")
            .await
    }

    /// An edit also says that the note holds for the code as it is now.
    pub(crate) async fn edit_note(&self, id: &str, draft: Draft, door: Door) -> Result<Listing, Error> {
        let index = self.index_for(door).await?;
        let notebook = self.notebook(&index);
        let Placed { mut note, locations } = one(&notebook, id).await?;
        for location in &locations {
            if let Some(node) = location.node {
                note.anchors[location.anchor] = notebook.anchor(node);
            }
        }
        if !draft.on.is_empty() {
            note.anchors = [anchors_on(&notebook, &draft.on)?, elsewhere(&note.anchors, &locations)].concat();
        }
        let text = checked(draft.text.unwrap_or(note.text))?;
        let tags = draft.tags.unwrap_or(note.tags);
        let note = Note { text, tags, author: draft.author.unwrap_or(note.author), updated: String::new(), ..note };
        self.store_note(&notebook, note, "Edited").await
    }

    /// The note is shown one last time.
    pub(crate) async fn remove_note(&self, id: &str, door: Door) -> Result<Listing, Error> {
        let index = self.index_for(door).await?;
        let placed = one(&self.notebook(&index), id).await?;
        let id = &placed.note.id;
        let anchors = elsewhere(&placed.note.anchors, &placed.locations);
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
        let mut notes = self.notebook(&index).notes(fits).await?;
        notes.retain(|placed| {
            !filter.orphaned || placed.locations.iter().any(|location| location.state == State::Orphaned)
        });
        Ok(Listing::counted(notes))
    }
}
