//! Small pieces of English that many sentences share.

use std::fmt::Display;

/// "1 call", "2 calls".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    let ending = if noun.ends_with('s') { "es" } else { "s" };
    format!("{count} {noun}{}", if count == 1 { "" } else { ending })
}

/// "a, b, c and 4 more".
pub(crate) fn listed(items: impl IntoIterator<Item = impl Display>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(most).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// The first line, cut to so many bytes. An ellipsis says that there is more.
pub(crate) fn first_line(text: &str, bytes: usize) -> String {
    let line = text.lines().next().unwrap_or_default();
    let kept = &line[..line.floor_char_boundary(bytes)];
    if kept.len() < text.len() { format!("{kept}…") } else { kept.to_owned() }
}

/// The day of a stored time, as 2025-01-31.
pub(crate) fn day(time: &str) -> &str {
    time.get(..10).unwrap_or_default()
}

/// "Called at a, b.", unless there is no item. One that follows its like is said once.
pub(super) fn list_line(lead: &str, items: &[impl Display], most: usize) -> Option<String> {
    let mut items: Vec<String> = items.iter().map(ToString::to_string).collect();
    items.dedup();
    (!items.is_empty()).then(|| format!("{lead} {}.", listed(items, most)))
}

/// The form of a verb that goes with a count.
pub(super) fn agreeing(count: usize, singular: &'static str, plural: &'static str) -> &'static str {
    if count == 1 { singular } else { plural }
}
