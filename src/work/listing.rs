//! Items, as commands show them.

use quorum_experts::notes::{PlacedItem, State};
use quorum_notes::work::{Entry, Kind};
use serde::Serialize;

use crate::notes::Place;
use crate::render::wording::{counted, day};
use crate::render::{Ink, count_fitting, json_bytes};

/// The open items first, and otherwise the oldest first.
pub(crate) struct Listing {
    pub(crate) items: Vec<ShownItem>,
    /// How many more there are.
    pub(crate) omitted: usize,
    summary: String,
}

#[derive(Serialize)]
pub(crate) struct ShownItem {
    pub(super) id: String,
    pub(super) title: String,
    pub(super) kind: Kind,
    /// The text of its last status.
    pub(super) status: String,
    pub(super) open: bool,
    created: String,
    /// When anything was last written to it.
    updated: String,
    pub(super) on: Vec<Place>,
    /// The oldest first.
    pub(super) statuses: Vec<ShownStatus>,
    /// How many of the first statuses were cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    omitted_statuses: Option<usize>,
}

#[derive(Serialize)]
pub(super) struct ShownStatus {
    #[serde(flatten)]
    pub(super) entry: ShownEntry,
    pub(super) comments: Vec<ShownEntry>,
}

#[derive(Serialize)]
pub(super) struct ShownEntry {
    pub(super) text: String,
    pub(super) author: String,
    pub(super) created: String,
}

impl ShownEntry {
    fn of(Entry { text, author, created, .. }: Entry) -> ShownEntry {
        ShownEntry { text, author, created }
    }

    fn signature(&self) -> String {
        format!("({}, {})", self.author, day(&self.created))
    }
}

impl ShownItem {
    pub(super) fn of(PlacedItem { item, locations }: PlacedItem) -> ShownItem {
        let times = || item.entries().map(|entry| &entry.created);
        let created = times().min().unwrap_or(&item.updated).clone();
        let updated = times().fold(&item.updated, Ord::max).clone();
        let status = item.status().to_owned();
        let open = item.is_open();
        let mut on: Vec<Place> = locations.iter().map(|location| Place::of(&item.anchors, location)).collect();
        // Work is meant to change its code, so that is no news.
        for place in on.iter_mut().filter(|place| place.state == State::Changed) {
            place.state = State::Current;
        }
        let statuses = item.statuses.into_iter().map(|status| ShownStatus {
            entry: ShownEntry::of(status.entry),
            comments: status.comments.into_iter().map(ShownEntry::of).collect(),
        });
        ShownItem {
            id: item.id,
            title: item.title,
            kind: item.kind,
            status,
            open,
            created,
            updated,
            on,
            statuses: statuses.collect(),
            omitted_statuses: None,
        }
    }

    /// Keeps the last statuses that fit in so many bytes of JSON. The text of the last stays in `status`.
    pub(crate) fn shorten(&mut self, bytes: usize) {
        let kept = count_fitting(self.statuses.iter().rev().map(json_bytes), bytes);
        let cut = self.statuses.drain(..self.statuses.len() - kept).count();
        self.omitted_statuses = (cut > 0).then_some(cut);
    }

    /// With all its statuses and comments.
    pub(crate) fn text(&self, ink: Ink) -> String {
        let mut lines = self.head(ink);
        let cut = self.omitted_statuses.unwrap_or(0);
        if cut > 0 {
            lines.push(format!("  … {} cut. `quorum work show` has all.", counted(cut, "earlier status")));
        }
        for (status, number) in self.statuses.iter().zip(cut + 1..) {
            let entry = &status.entry;
            lines.push(format!("  {number}. {} {}", ink.plain(&entry.text), ink.faint(entry.signature())));
            for comment in &status.comments {
                let text: Vec<String> = comment.text.lines().map(|line| ink.plain(line)).collect();
                lines.push(format!("     - {} {}", text.join("\n       "), ink.faint(comment.signature())));
            }
        }
        lines.join("\n") + "\n"
    }

    fn head(&self, ink: Ink) -> Vec<String> {
        let closed = if self.open { "" } else { ", closed" };
        let title = format!(
            "{}  {}  {}  {}",
            ink.number(&self.id),
            self.kind.as_str(),
            ink.strong(&self.title),
            ink.faint(format_args!("[{}, {}{closed}]", self.status, day(&self.updated)))
        );
        std::iter::once(title).chain(self.on.iter().map(|place| format!("  on {}", place.text(ink)))).collect()
    }
}

impl Listing {
    pub(super) fn of(placed: Vec<PlacedItem>) -> Listing {
        let mut items: Vec<ShownItem> = placed.into_iter().map(ShownItem::of).collect();
        items.sort_by(|a, b| (!a.open, &a.created).cmp(&(!b.open, &b.created)));
        let open = items.iter().filter(|item| item.open).count();
        Listing { summary: format!("{}, {open} open.", counted(items.len(), "item")), items, omitted: 0 }
    }

    /// Keeps the first items that fit in so many bytes of JSON, each without its statuses.
    pub(crate) fn shorten(&mut self, bytes: usize) {
        for item in &mut self.items {
            item.shorten(0);
        }
        let kept = count_fitting(self.items.iter().map(json_bytes), bytes).max(1);
        self.omitted = self.items.len().saturating_sub(kept);
        self.items.truncate(kept);
    }

    pub(crate) fn text(&self, ink: Ink) -> String {
        let mut lines = vec![ink.strong(&self.summary)];
        lines.extend(self.items.iter().flat_map(|item| item.head(ink)));
        if self.omitted > 0 {
            lines.push(format!("… and {} more. Give a kind, a status or a date to narrow them.", self.omitted));
        }
        lines.join("\n") + "\n"
    }
}
