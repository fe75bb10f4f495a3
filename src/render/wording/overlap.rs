//! Sentences about branches that collide.

use quorum_experts::findings::{Cause, ChangeKind, Collision, Definition, Overlap, Pair};

use super::phrases::{agreeing, counted, listed};
use crate::render::Ink;

const LISTED_NAMES: usize = 4;
/// Among more, the pairs that have nothing in common are only counted.
const MAX_PAIRS_ALL_SHOWN: usize = 3;

/// With at most so many collisions for each pair.
pub(crate) fn text(overlap: &Overlap, limit: usize, ink: Ink) -> String {
    let mut lines = vec![ink.strong(verdict(overlap))];
    let (shown, quiet): (Vec<&Pair>, Vec<&Pair>) = overlap.pairs.iter().partition(|pair| {
        overlap.pairs.len() <= MAX_PAIRS_ALL_SHOWN || !pair.collisions.is_empty() || !pair.shared_files.is_empty()
    });
    for pair in &shown {
        lines.push(String::new());
        lines.push(ink.strong(heading(pair)));
        for collision in pair.collisions.iter().take(limit) {
            let Definition { path, line, qualified } = &collision.definition;
            let place = ink.place(format_args!("{path}:{line}"));
            let name = ink.name(qualified);
            lines.push(format!("  {}: {name} ({place})", label(&collision.cause)));
            lines.push(ink.plain(format_args!("    {}", explanation(pair, collision))));
        }
        if pair.collisions.len() > limit {
            lines.push(ink.faint(format_args!("  … and {} more. Raise --limit.", pair.collisions.len() - limit)));
        }
        if !pair.shared_files.is_empty() {
            lines.push(ink.plain(format_args!("  Both change {}.", listed(&pair.shared_files, 2 * LISTED_NAMES))));
        }
    }
    if !shown.is_empty() && !quiet.is_empty() {
        lines.push(format!("\nNothing was found between {}.", counted(quiet.len(), "other pair")));
    }
    if !overlap.unread.is_empty() {
        let unread = listed(&overlap.unread, LISTED_NAMES);
        lines.push(ink.warning(format_args!("! Changed and not read, as too large or not indexed: {unread}.")));
    }
    lines.join("\n") + "\n"
}

fn verdict(overlap: &Overlap) -> String {
    let colliding = overlap.pairs.iter().filter(|pair| !pair.collisions.is_empty()).count();
    let sharing = overlap.pairs.iter().filter(|pair| !pair.shared_files.is_empty()).count();
    match (colliding, sharing) {
        (0, 0) if !overlap.unread.is_empty() => "Unsure: nothing collides in the files that were read.".to_owned(),
        (0, 0) => "No collision was found, and no file is changed in two ways.".to_owned(),
        (0, _) => "No definitions collide, but some files are changed in two ways, so git may conflict.".to_owned(),
        _ => {
            let verb = agreeing(colliding, "collides", "collide");
            format!("{colliding} of {} {verb}.", counted(overlap.pairs.len(), "pair"))
        }
    }
}

fn heading(pair: &Pair) -> String {
    let [first, second] = &pair.revisions;
    let base = &pair.base[..pair.base.floor_char_boundary(8)];
    match pair.changed_files {
        [0, _] => format!("{first} and {second}: {first} changes nothing since {base}."),
        [_, 0] => format!("{first} and {second}: {second} changes nothing since {base}."),
        [one, other] => {
            let found = counted(pair.collisions.len(), "collision");
            let one = counted(one, "file");
            let other = counted(other, "file");
            format!("{first} ({one}) and {second} ({other}), since {base}: {found}.")
        }
    }
}

fn label(cause: &Cause) -> &'static str {
    match cause {
        Cause::SameDefinition { .. } => "Same definition",
        Cause::NewUse { .. } => "New use",
        Cause::SameHub { .. } => "Same hub",
    }
}

fn explanation(pair: &Pair, collision: &Collision) -> String {
    let [first, second] = &pair.revisions;
    match &collision.cause {
        Cause::SameDefinition { changes: [one, other] } => {
            format!("{first} {}, and {second} {}.", verb(*one), verb(*other))
        }
        Cause::NewUse { changed_by, change, used_by, uses } => {
            let how = if *change == Some(ChangeKind::Added) { "implements its type" } else { "uses it" };
            let places = listed(uses.iter().map(use_site), LISTED_NAMES);
            let what = change.map_or("changes an import or an export that leads to it", verb);
            format!("{changed_by} {what}, and {used_by} newly {how} in {places}.")
        }
        Cause::SameHub { dependents, through: [one, other] } => format!(
            "{} use it. {first} changes {}, and {second} changes {}.",
            counted(*dependents, "definition"),
            listed(one, LISTED_NAMES),
            listed(other, LISTED_NAMES)
        ),
    }
}

fn use_site(Definition { path, line, qualified }: &Definition) -> String {
    if qualified == path { format!("{path}:{line}") } else { format!("{qualified} ({path}:{line})") }
}

fn verb(change: ChangeKind) -> &'static str {
    match change {
        ChangeKind::Removed => "removes it",
        ChangeKind::Renamed => "renames it",
        ChangeKind::Moved => "moves it",
        ChangeKind::Signature => "changes its signature",
        ChangeKind::Body => "changes its body",
        ChangeKind::Added => "adds it",
    }
}
