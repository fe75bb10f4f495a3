//! Notes as JSON Lines, to share or to keep.

use std::collections::BTreeMap;

use quorum_experts::notes::Placed;
use quorum_notes::{Note, Store};
use serde::Serialize;

use super::{checked, elsewhere, exported, fresh_id};
use crate::render::wording::counted;
use crate::router::Door;
use crate::{Error, Router};

#[derive(Default, Serialize)]
pub(crate) struct Imported {
    pub(crate) added: usize,
    pub(crate) updated: usize,
    /// Those that are here already, as new or newer.
    pub(crate) kept: usize,
}

impl Imported {
    pub(crate) fn text(&self, noun: &str) -> String {
        format!("Added {}, updated {}, and had {} already.\n", counted(self.added, noun), self.updated, self.kept)
    }
}

impl Router {
    /// Each anchor has the path where its symbol is now.
    pub(crate) async fn export_notes(&self) -> Result<Vec<Note>, Error> {
        let index = self.index_for(Door::Cli).await?;
        let for_export = |Placed { note, locations }| Note { anchors: exported(&note.anchors, &locations), ..note };
        Ok(self.notebook(&index).notes(|_| true).await?.into_iter().map(for_export).collect())
    }

    /// They become this repository's. One bad line stops all of them.
    pub(crate) async fn import_notes(&self, source: &str, text: &str) -> Result<Imported, Error> {
        let mut notes: BTreeMap<String, Note> = BTreeMap::new();
        for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
            let bad = |cause: &dyn std::fmt::Display| {
                Error::Usage(format!("{source}:{number}: {cause} Nothing was imported."))
            };
            let note: Note = serde_json::from_str(line)
                .map_err(|error| bad(&format_args!("not a note as `note export` writes it: {error}.")))?;
            checked(note.text.clone()).map_err(|error| bad(&error))?;
            if note.id.is_empty() || note.anchors.is_empty() {
                return Err(bad(&"a note needs an `id` and at least one of `anchors`."));
            }
            if notes.get(&note.id).is_none_or(|earlier| earlier.updated <= note.updated) {
                notes.insert(note.id.clone(), note);
            }
        }
        let index = self.index_for(Door::Cli).await?;
        let notebook = self.notebook(&index);
        let ours = notebook.notes(|_| true).await?;
        let all = Store::read(&self.notes)?;
        let mut imported = Imported::default();
        let mut written = Vec::new();
        for mut note in notes.into_values() {
            let is_copy =
                |own: &Note| !note.created.is_empty() && (&own.created, &own.text) == (&note.created, &note.text);
            match ours.iter().find(|own| own.note.id == note.id || is_copy(&own.note)) {
                Some(own) if own.note.updated >= note.updated => {
                    imported.kept += 1;
                    continue;
                }
                Some(own) => {
                    note.anchors.extend(elsewhere(&own.note.anchors, &own.locations));
                    note.id = own.note.id.clone();
                    imported.updated += 1;
                }
                // Another repository keeps its own copy.
                None if all.iter().any(|other| other.id == note.id) => {
                    note.id = fresh_id();
                    imported.added += 1;
                }
                None => imported.added += 1,
            }
            written.push(note);
        }
        notebook.settle(written.iter_mut().flat_map(|note| &mut note.anchors)).await?;
        self.write_notes(&[], &written).map(|()| imported)
    }
}
