//! Notes, as commands show them.

use quorum_experts::notes::{Placed, State};
use serde::Serialize;

use super::Place;
use crate::render::wording::{counted, day};
use crate::render::{Ink, count_fitting, json_bytes};

#[derive(Serialize)]
pub(crate) struct Listing {
    summary: String,
    notes: Vec<Shown>,
    /// How many more there are.
    omitted: usize,
}

#[derive(Serialize)]
struct Shown {
    id: String,
    text: String,
    author: String,
    tags: Vec<String>,
    created: String,
    updated: String,
    /// The worst of those of its places.
    state: State,
    on: Vec<Place>,
}

impl Listing {
    pub(super) fn of(summary: String, notes: Vec<Placed>) -> Listing {
        let shown = |Placed { note, locations }| {
            let on = locations.iter().map(|location| Place::of(&note.anchors, location)).collect();
            let state = locations.iter().map(|location| location.state).max().unwrap_or(State::Orphaned);
            Shown {
                id: note.id,
                text: note.text,
                author: note.author,
                tags: note.tags,
                created: note.created,
                updated: note.updated,
                state,
                on,
            }
        };
        Listing { summary, notes: notes.into_iter().map(shown).collect(), omitted: 0 }
    }

    pub(super) fn counted(notes: Vec<Placed>) -> Listing {
        let mut listing = Listing::of(counted(notes.len(), "note"), notes);
        for (state, words) in [(State::Changed, "on code that has changed"), (State::Orphaned, "orphaned")] {
            let count = listing.notes.iter().filter(|note| note.state == state).count();
            listing.summary.extend((count > 0).then(|| format!(", {count} {words}")));
        }
        listing.summary.push('.');
        listing
    }

    /// Keeps the newest notes that fit in so many bytes, and always one.
    pub(crate) fn shorten(&mut self, bytes: usize) {
        let kept = count_fitting(self.notes.iter().rev().map(json_bytes), bytes).max(1);
        self.omitted = self.notes.len().saturating_sub(kept);
        self.notes.drain(..self.omitted);
    }

    pub(crate) fn text(&self, ink: Ink) -> String {
        let mut out = vec![ink.strong(&self.summary)];
        for note in &self.notes {
            let tags: String = note.tags.iter().map(|tag| format!(" #{tag}")).collect();
            let by = format!("{}, {}{tags}", note.author, day(&note.updated));
            out.push(format!("\n{}  {}", ink.number(&note.id), ink.faint(by)));
            out.extend(note.text.lines().map(|line| ink.plain(format_args!("  {line}"))));
            out.extend(note.on.iter().map(|place| format!("  on {}", place.text(ink))));
        }
        out.extend(
            (self.omitted > 0).then(|| format!("… and {} older. Give words or a tag to narrow them.", self.omitted)),
        );
        out.join("\n") + "\n"
    }
}
