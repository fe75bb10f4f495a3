//! The worklog as JSON Lines, to share or to keep.

use std::collections::HashSet;

use quorum_experts::notes::PlacedItem;
use quorum_notes::Store;
use quorum_notes::work::{Entry, Item, Status};

use super::{Filter, MAX_ENTRIES, checked_comment, checked_status, checked_title, stored_time};
use crate::notes::{Imported, elsewhere, exported, fresh_id};
use crate::router::Door;
use crate::{Error, Router};

/// An item whose id is taken gets this and a number after it.
const COPY_MARK: char = '+';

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
            match ours.iter_mut().find(|own| are_copies(&own.item, item)) {
                Some(own) => {
                    item.id.clone_from(&own.item.id);
                    item.anchors.extend(elsewhere(&own.item.anchors, &own.locations));
                    align_entry_ids(item, &own.item);
                    if has_news(item, &own.item) {
                        own.item.statuses.extend(item.statuses.iter().cloned());
                        imported.updated += 1;
                    } else {
                        imported.kept += 1;
                    }
                }
                None => {
                    // Another item, or another repository's copy, keeps its id.
                    let given = item.id.clone();
                    let mut copies = 1;
                    while !taken_ids.insert(item.id.clone()) {
                        copies += 1;
                        item.id = format!("{}{COPY_MARK}{copies}", original_id(&given));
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

/// Ids may come from another tracker, so equal ones don't prove it: a copy also has the status that the item began with.
fn are_copies(own: &Item, other: &Item) -> bool {
    let has_first_status = |first: &Status| other.entries().any(|entry| has_same_content(entry, &first.entry));
    original_id(&own.id) == original_id(&other.id) && own.statuses.first().is_some_and(has_first_status)
}

fn original_id(id: &str) -> &str {
    match id.rsplit_once(COPY_MARK) {
        Some((original, number)) if number.parse::<u32>().is_ok() => original,
        _ => id,
    }
}

fn has_same_content(a: &Entry, b: &Entry) -> bool {
    (&a.text, &a.author, &a.created) == (&b.text, &b.author, &b.created)
}

/// Gives an entry that is known the id that it has here, and one that is new an id that is free.
fn align_entry_ids(item: &mut Item, known: &Item) {
    let align = |entry: &mut Entry, like: &mut dyn Iterator<Item = &Entry>| {
        let twins: Vec<&Entry> = like.filter(|other| has_same_content(entry, other)).collect();
        if let Some(twin) = twins.iter().find(|twin| twin.id == entry.id).or(twins.first()) {
            entry.id.clone_from(&twin.id);
        } else if known.entries().any(|other| other.id == entry.id) {
            entry.id = fresh_id();
        }
    };
    for status in &mut item.statuses {
        align(&mut status.entry, &mut known.statuses.iter().map(|other| &other.entry));
        let same_status = known.statuses.iter().filter(|other| other.entry.id == status.entry.id);
        for comment in &mut status.comments {
            align(comment, &mut same_status.clone().flat_map(|other| &other.comments));
        }
    }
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
    if item.entries().count() > MAX_ENTRIES {
        return Err(Error::Usage(format!("the item is over the limit of {MAX_ENTRIES} statuses and comments.")));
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
