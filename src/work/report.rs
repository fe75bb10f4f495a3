//! The worklog as Markdown: a roadmap of what is open, and a log of what happened.

use std::cmp::Reverse;

use quorum_experts::notes::State;
use quorum_notes::work::Kind;

use super::listing::ShownEntry;
use super::{Filter, Listing, ShownItem};
use crate::notes::Place;
use crate::render::markdown::{code, escaped};
use crate::render::wording::day;

impl Listing {
    /// The log keeps to the filter's days.
    pub(crate) fn report(&self, filter: &Filter) -> String {
        format!("# Worklog\n\n## Roadmap\n{}\n## Log\n{}", roadmap(&self.items), log(&self.items, filter))
    }
}

fn roadmap(items: &[ShownItem]) -> String {
    let mut out = String::new();
    for kind in Kind::ALL {
        let rows: String = items.iter().filter(|item| item.open && item.kind == kind).map(roadmap_row).collect();
        if !rows.is_empty() {
            out += &format!("\n### {}\n\n{rows}", heading(kind));
        }
    }
    if out.is_empty() { "\nNothing is open.\n".to_owned() } else { out }
}

fn heading(kind: Kind) -> &'static str {
    match kind {
        Kind::Bug => "Bugs",
        Kind::Feature => "Features",
        Kind::Task => "Tasks",
        Kind::Refactor => "Refactoring",
        Kind::Perf => "Performance",
        Kind::Docs => "Docs",
    }
}

fn roadmap_row(item: &ShownItem) -> String {
    let places: String = item.on.iter().map(place_row).collect();
    format!("- {}: {}\n{places}", title(item), escaped(&item.status))
}

fn place_row(place: &Place) -> String {
    let name = place.qualified.as_ref().map(|name| format!("{} in ", code(name))).unwrap_or_default();
    let gone = if place.state == State::Orphaned { ", which is gone" } else { "" };
    format!("  - {name}{}{gone}\n", code(&place.location()))
}

/// The id leads, as a title at the start of a line could be taken for a list's marker.
fn title(item: &ShownItem) -> String {
    format!("{} {}", code(&item.id), escaped(&item.title))
}

/// By day, the latest first.
fn log(items: &[ShownItem], filter: &Filter) -> String {
    let mut rows: Vec<(&str, String)> = Vec::new();
    for item in items {
        for status in &item.statuses {
            let text = escaped(&status.entry.text);
            rows.push((&status.entry.created, format!("{}: {text}{}", title(item), by(&status.entry))));
            for comment in &status.comments {
                let row = format!("{}, on \"{text}\": {}{}", title(item), escaped(&comment.text), by(comment));
                rows.push((&comment.created, row));
            }
        }
    }
    rows.retain(|(time, _)| filter.has_day(day(time)));
    rows.sort_by_key(|&(time, _)| (Reverse(day(time)), time));
    let mut out = String::new();
    for of_day in rows.chunk_by(|a, b| day(a.0) == day(b.0)) {
        out += &format!("\n### {}\n\n", day(of_day[0].0));
        out.extend(of_day.iter().map(|(_, row)| format!("- {row}\n")));
    }
    if out.is_empty() { "\nNothing is logged.\n".to_owned() } else { out }
}

fn by(entry: &ShownEntry) -> String {
    if entry.author.is_empty() { String::new() } else { format!(" ({})", escaped(&entry.author)) }
}
