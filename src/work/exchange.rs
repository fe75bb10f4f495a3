//! The worklog as JSON Lines, to share or to keep.

use std::collections::HashSet;

use quorum_experts::notes::PlacedItem;
use quorum_notes::Store;
use quorum_notes::work::{Entry, Item};

use super::{Filter, checked_comment, checked_status, checked_title, stored_time};
use crate::notes::{Imported, elsewhere, exported, fresh_id};
use crate::router::Door;
use crate::{Error, Router};

impl Router {
    /// Each anchor has the path where its symbol is now.
    pub(crate) async fn export_items(&self, filter: &Filter, door: Door) -> Result<String, Error> {
        let index = self.index_for(door).await?;
        let line = |PlacedItem { item, locations }| {
            let anchors = exported(&item.anchors, &locations);
            format!("{}\n", serde_json::json!(Item { anchors, ..item }))
        };
        Ok(self.notebook(&index).work(|item| filter.holds(item)).await?.into_iter().map(line).collect())
    }

    /// They become this repository's. One bad line stops all of them.
    pub(crate) async fn import_items(&self, source: &str, text: &str, door: Door) -> Result<Imported, Error> {
        let mut items = Vec::new();
        for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
            let bad = |cause: Error| Error::Usage(format!("{source}:{number}: {cause} Nothing was imported."));
            items.push(read_item(line).map_err(bad)?);
        }
        let index = self.index_for(door).await?;
        let notebook = self.notebook(&index);
        let home = notebook.home().await?;
        let mut ours = notebook.work(|_| true).await?;
        let mut taken_ids: HashSet<String> = Store::read_work(&self.notes)?.into_iter().map(|item| item.id).collect();
        let mut imported = Imported::default();
        for item in &mut items {
            item.home = home.clone();
            match ours.iter().find(|own| are_copies(&own.item, item)) {
                Some(own) => {
                    item.id.clone_from(&own.item.id);
                    item.anchors.extend(elsewhere(&own.item.anchors, &own.locations));
                    if has_news(item, &own.item) {
                        imported.updated += 1;
                    } else {
                        imported.kept += 1;
                    }
                }
                None => {
                    // Another item, or another repository's copy, keeps its id.
                    while !taken_ids.insert(item.id.clone()) {
                        item.id = fresh_id();
                    }
                    // A later line may be a copy of it, as when two exports are joined.
                    let head = Item { anchors: Vec::new(), ..item.clone() };
                    ours.push(PlacedItem { item: head, locations: Vec::new() });
                    imported.added += 1;
                }
            }
        }
        notebook.settle(items.iter_mut().flat_map(|item| &mut item.anchors)).await?;
        Store::open(&self.notes)?.merge_work(&items)?;
        Ok(imported)
    }
}

/// A copy may have been given another id, but it has the status that the item began with.
fn are_copies(own: &Item, other: &Item) -> bool {
    own.statuses.first().is_some_and(|first| other.entries().any(|entry| *entry == first.entry))
}

fn has_news(item: &Item, known: &Item) -> bool {
    let known_ids: HashSet<&str> = known.entries().map(|entry| entry.id.as_str()).collect();
    item.updated > known.updated || item.entries().any(|entry| !known_ids.contains(entry.id.as_str()))
}

fn read_item(line: &str) -> Result<Item, Error> {
    let mut item: Item = serde_json::from_str(line)
        .map_err(|error| Error::Usage(format!("not an item as `work export` writes it: {error}.")))?;
    if item.id.is_empty() || item.statuses.is_empty() {
        return Err(Error::Usage("an item needs an `id` and at least one of `statuses`.".to_owned()));
    }
    let ids: HashSet<&str> = item.entries().map(|entry| entry.id.as_str()).collect();
    if ids.len() < item.entries().count() {
        return Err(Error::Usage("two of the item's statuses or comments have one `id`.".to_owned()));
    }
    item.title = checked_title(&item.title)?;
    item.updated = checked_time(&item.updated)?;
    for status in &mut item.statuses {
        check_entry(&mut status.entry, checked_status)?;
        for comment in &mut status.comments {
            check_entry(comment, checked_comment)?;
        }
    }
    Ok(item)
}

fn check_entry(entry: &mut Entry, checked_text: fn(&str) -> Result<String, Error>) -> Result<(), Error> {
    entry.text = checked_text(&entry.text)?;
    entry.created = checked_time(&entry.created)?;
    Ok(())
}

fn checked_time(text: &str) -> Result<String, Error> {
    match text.parse() {
        Ok(time) => Ok(stored_time(time)),
        Err(_) => Err(Error::Usage(format!("`{text}` is not a time such as 2025-01-31T09:30:00Z."))),
    }
}
