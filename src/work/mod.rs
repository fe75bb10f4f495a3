//! The worklog: adding items, appending to them, and finding them. The command line and MCP make the same calls.

mod exchange;
mod filter;
mod listing;
mod report;

use jiff::{SignedDuration, Timestamp};
use quorum_experts::notes::{Notebook, PlacedItem};
use quorum_notes::Store;
use quorum_notes::work::{Entry, Item, Kind, Status};

use crate::notes::{anchors_on, elsewhere, fresh_id};
use crate::render::wording::{first_line, listed};
use crate::router::Door;
use crate::{Error, Router};
pub(crate) use filter::Filter;
pub(crate) use listing::{Listing, ShownItem};

const MAX_TITLE_BYTES: usize = 300;
const MAX_STATUS_BYTES: usize = 1 << 10;
const MAX_COMMENT_BYTES: usize = 16 << 10;
const FIRST_STATUS: &str = "open";
/// Merging two copies compares each of their entries with each.
const MAX_ENTRIES: usize = 5_000;
const NEAR_ITEMS: usize = 3;

/// What an item is to be. In an edit, what is left out stays.
pub(crate) struct Draft {
    pub(crate) title: Option<String>,
    pub(crate) kind: Option<String>,
    pub(crate) on: Vec<String>,
}

/// What to append to an item.
pub(crate) struct Update {
    pub(crate) status: Option<String>,
    pub(crate) comment: Option<String>,
    /// The status that the comment is on, counted from 1. By default it is the last.
    pub(crate) status_number: Option<usize>,
    pub(crate) author: Option<String>,
}

impl Router {
    pub(crate) async fn add_item(&self, draft: Draft, mut update: Update, door: Door) -> Result<ShownItem, Error> {
        let title = checked_title(&draft.title.unwrap_or_default())?;
        let kind = draft.kind.as_deref().map_or(Ok(Kind::Task), kind_named)?;
        let index = self.index_for(door).await?;
        let notebook = self.notebook(&index);
        let mut item = Item {
            id: fresh_id(),
            title,
            kind,
            updated: now_after(""),
            home: notebook.home().await?,
            anchors: anchors_on(&notebook, &draft.on)?,
            statuses: Vec::new(),
        };
        update.status.get_or_insert_with(|| FIRST_STATUS.to_owned());
        append(&notebook, &mut item, update).await?;
        self.store_item(&notebook, item).await
    }

    pub(crate) async fn update_item(&self, id: &str, update: Update, door: Door) -> Result<ShownItem, Error> {
        let index = self.index_for(door).await?;
        let notebook = self.notebook(&index);
        let mut item = one(&notebook, id).await?.item;
        append(&notebook, &mut item, update).await?;
        self.store_item(&notebook, item).await
    }

    pub(crate) async fn edit_item(&self, id: &str, draft: Draft, door: Door) -> Result<ShownItem, Error> {
        if draft.title.is_none() && draft.kind.is_none() && draft.on.is_empty() {
            return Err(Error::Usage("there is nothing to edit. Give a title, a kind, or what it is on.".to_owned()));
        }
        let index = self.index_for(door).await?;
        let notebook = self.notebook(&index);
        let PlacedItem { mut item, locations } = one(&notebook, id).await?;
        if let Some(title) = &draft.title {
            item.title = checked_title(title)?;
        }
        if let Some(kind) = &draft.kind {
            item.kind = kind_named(kind)?;
        }
        if !draft.on.is_empty() {
            item.anchors = [anchors_on(&notebook, &draft.on)?, elsewhere(&item.anchors, &locations)].concat();
        }
        item.updated = now_after(&item.updated);
        self.store_item(&notebook, item).await
    }

    pub(crate) async fn show_item(&self, id: &str, door: Door) -> Result<ShownItem, Error> {
        let index = self.index_for(door).await?;
        Ok(ShownItem::of(one(&self.notebook(&index), id).await?))
    }

    pub(crate) async fn list_items(&self, filter: &Filter, door: Door) -> Result<Listing, Error> {
        let index = self.index_for(door).await?;
        Ok(Listing::of(self.notebook(&index).work(|item| filter.holds(item)).await?))
    }

    async fn store_item(&self, notebook: &Notebook<'_>, mut item: Item) -> Result<ShownItem, Error> {
        notebook.settle(item.anchors.iter_mut()).await?;
        Store::open(&self.notes)?.merge_work(std::slice::from_ref(&item))?;
        Ok(ShownItem::of(one(notebook, &item.id).await?))
    }
}

async fn append(notebook: &Notebook<'_>, item: &mut Item, update: Update) -> Result<(), Error> {
    if item.entries().count() + 2 > MAX_ENTRIES {
        return Err(Error::Usage(format!(
            "{} is at the limit of {MAX_ENTRIES} statuses and comments. Add a new item.",
            item.id
        )));
    }
    let author = notebook.author(update.author).await;
    let created = now_after(item.entries().map(|entry| entry.created.as_str()).max().unwrap_or_default());
    let entry = |text: String| Entry { id: fresh_id(), text, author: author.clone(), created: created.clone() };
    if let Some(status) = &update.status {
        item.statuses.push(Status { entry: entry(checked_status(status)?), comments: Vec::new() });
    }
    if let Some(comment) = &update.comment {
        let count = item.statuses.len();
        let number = update.status_number.unwrap_or(count);
        let Some(status) = number.checked_sub(1).and_then(|at| item.statuses.get_mut(at)) else {
            return Err(Error::Usage(format!("{} has no status {number}. Give one from 1 to {count}.", item.id)));
        };
        status.comments.push(entry(checked_comment(comment)?));
    }
    Ok(())
}

/// The item whose id starts so.
async fn one<'g>(notebook: &Notebook<'g>, id: &str) -> Result<PlacedItem<'g>, Error> {
    let mut found = notebook.work(|item| !id.is_empty() && item.id.starts_with(id)).await?;
    if found.iter().any(|placed| placed.item.id == id) {
        found.retain(|placed| placed.item.id == id);
    }
    if found.len() > 1 {
        let several = listed(found.iter().map(|placed| label(&placed.item)), NEAR_ITEMS);
        return Err(Error::Usage(format!("{id} may mean {several}. Give more of the id.")));
    }
    if let Some(only) = found.pop() {
        return Ok(only);
    }
    let mut all = notebook.work(|_| true).await?;
    if all.is_empty() {
        return Err(Error::Usage(format!("no item has the id {id}: the worklog here is empty. Add an item first.")));
    }
    // A title may have been given in place of an id.
    let likeness = |item: &Item| strsim::jaro(id, &item.id).max(strsim::sorensen_dice(id, &item.title));
    all.sort_by(|a, b| likeness(&b.item).total_cmp(&likeness(&a.item)));
    let near = listed(all.iter().take(NEAR_ITEMS).map(|placed| label(&placed.item)), NEAR_ITEMS);
    Err(Error::Usage(format!("no item here has the id {id}. The nearest: {near}.")))
}

fn label(item: &Item) -> String {
    format!("{} ({})", item.id, first_line(&item.title, 60))
}

fn kind_named(name: &str) -> Result<Kind, Error> {
    Kind::named(name).ok_or_else(|| {
        let mut kinds = Kind::ALL.map(Kind::as_str);
        kinds.sort_by(|a, b| strsim::jaro_winkler(name, b).total_cmp(&strsim::jaro_winkler(name, a)));
        Error::Usage(format!("there is no kind `{name}`. The kinds, the nearest first: {}.", kinds.join(", ")))
    })
}

fn checked_title(title: &str) -> Result<String, Error> {
    checked(&one_line(title), "title", MAX_TITLE_BYTES)
}

fn checked_status(status: &str) -> Result<String, Error> {
    checked(&one_line(status), "status", MAX_STATUS_BYTES)
}

fn checked_comment(comment: &str) -> Result<String, Error> {
    checked(&comment.trim().replace("\r\n", "\n"), "comment", MAX_COMMENT_BYTES)
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn checked(text: &str, what: &str, most_bytes: usize) -> Result<String, Error> {
    if text.is_empty() {
        return Err(Error::Usage(format!("the {what} is empty. Give its text.")));
    }
    if text.len() > most_bytes {
        return Err(Error::Usage(format!(
            "the {what} is over the limit of {most_bytes} bytes. Shorten it, and put the rest in comments."
        )));
    }
    Ok(text.to_owned())
}

/// The time, but later than an earlier one, which may come from a clock that ran fast.
fn now_after(earlier: &str) -> String {
    let next = earlier.parse().and_then(|time: Timestamp| time.checked_add(SignedDuration::from_millis(1)));
    stored_time(Timestamp::now().max(next.unwrap_or(Timestamp::MIN)))
}

/// In this form, times sort as text.
fn stored_time(time: Timestamp) -> String {
    format!("{time:.3}")
}
