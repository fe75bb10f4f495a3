//! The text of a brief. Each part of a broad one has a share of the bytes, so that it stays near 900 tokens.

use quorum_experts::findings::{Briefing, EntryPoints, Overview};

use super::architecture;
use super::phrases::{counted, first_line, listed};
use crate::render::{count_fitting, plain};

pub(crate) const LINE: &str = "Quorum's `search` answers questions about this code base, its docs and its history.\n";

pub(crate) const LOOK_UP: &str = "\
Ask Quorum's `search` before you grep or read files. One question gives numbered source:
- `NAME` for a definition, `\"some text\"` or `/regex/` for text
- `who calls NAME`, `how does A reach B`
- `what breaks if I change NAME` before an edit, and `what do my changes break` after it
";

const HOW_TO_ASK: &str = "Ask Quorum's `search` in plain words before you grep or read files. \
    After an edit, ask `what do my changes break`.";

const BRIEF_BYTES: usize = 3_500;
const DESCRIPTION_BYTES: usize = 240;
const COMMANDS_BYTES: usize = 130;
const LEAST_PARTS_BYTES: usize = 700;
const PROGRAMS_BYTES: usize = 160;
const ROUTES_BYTES: usize = 300;
const TABLES_BYTES: usize = 260;
const HUBS_BYTES: usize = 450;
const MEMOS_BYTES: usize = 400;
/// The most of one note, or of the names that it is on.
const MEMO_BYTES: usize = 130;

/// A note, or an item of the worklog.
pub(crate) struct Memo {
    pub(crate) id: String,
    pub(crate) text: String,
    pub(crate) on: Vec<String>,
}

pub(crate) fn broad(briefing: &Briefing, work: &[Memo], notes: &[Memo]) -> String {
    let Briefing { overview, entry_points, route_files, tables, hubs } = briefing;
    let mut lines = vec![architecture::size(overview)];
    lines.extend(overview.description.iter().map(|text| first_line(text, DESCRIPTION_BYTES)));
    lines.extend(commands(overview));
    let place_of_parts = lines.len();
    lines.extend(entries(entry_points, route_files));
    lines.extend(list("Tables, the most used first:", tables.clone(), TABLES_BYTES));
    let mut hubs: Vec<String> = hubs.iter().map(|(hub, dependents)| format!("{hub} {dependents}")).collect();
    hubs.truncate(count_shown(&hubs, HUBS_BYTES));
    lines.extend(list("The top hubs, with how many definitions use each:", hubs, HUBS_BYTES));
    lines.extend(rows("Open work:", work.iter().map(memo).collect(), MEMOS_BYTES, "work list"));
    lines.extend(rows("Notes:", notes.iter().map(memo).collect(), MEMOS_BYTES, "note list"));
    lines.push(HOW_TO_ASK.to_owned());

    // The parts get all the room that is left.
    let room = BRIEF_BYTES.saturating_sub(lines.iter().map(String::len).sum()).max(LEAST_PARTS_BYTES);
    let parts = rows("Parts:", overview.parts.iter().map(architecture::part).collect(), room, "overview --json");
    lines.splice(place_of_parts..place_of_parts, parts);
    lines.iter().map(|line| plain(line).replace('\n', " ") + "\n").collect()
}

fn commands(overview: &Overview) -> impl Iterator<Item = String> {
    let as_code = |commands: &[String]| commands.iter().map(|command| format!("`{command}`")).collect();
    let run = list("To run it:", as_code(&overview.run), COMMANDS_BYTES);
    run.into_iter().chain(list("To test it:", as_code(&overview.test), COMMANDS_BYTES))
}

fn entries(found: &EntryPoints, route_files: &[(String, usize)]) -> impl Iterator<Item = String> {
    let mut programs: Vec<String> = found.entry_points.iter().map(|site| site.path.clone()).collect();
    programs.sort_by_key(|path| path.matches('/').count());
    let commands = found.commands.iter().map(|command| command.name.clone());
    let lead = format!("{}, in", counted(found.routes.len(), "route"));
    let lines = [
        list("Entry points:", programs, PROGRAMS_BYTES),
        list("Commands:", commands.collect(), PROGRAMS_BYTES),
        list(&lead, route_files.iter().map(|(path, count)| format!("{path} ({count})")).collect(), ROUTES_BYTES),
    ];
    lines.into_iter().flatten()
}

fn memo(memo: &Memo) -> String {
    let text = first_line(&memo.text, MEMO_BYTES);
    if memo.on.is_empty() {
        return format!("  {} {text}", memo.id);
    }
    format!("  {} on {}: {text}", memo.id, first_line(&listed(&memo.on, 2), MEMO_BYTES))
}

/// One line, unless there is no item.
fn list(lead: &str, items: Vec<String>, bytes: usize) -> Option<String> {
    let items: Vec<String> = items.iter().map(|item| first_line(item, bytes)).collect();
    (!items.is_empty()).then(|| format!("{lead} {}.", listed(&items, count_shown(&items, bytes))))
}

/// A line for each row that fits, and one that names the command which has the rest.
fn rows(lead: &str, mut rows: Vec<String>, bytes: usize, command: &str) -> Vec<String> {
    if rows.is_empty() {
        return rows;
    }
    let cut = rows.split_off(count_shown(&rows, bytes)).len();
    rows.insert(0, lead.to_owned());
    if cut > 0 {
        rows.push(format!("  … and {cut} more: `quorum {command}`."));
    }
    rows
}

/// At least one.
fn count_shown(items: &[String], bytes: usize) -> usize {
    count_fitting(items.iter().map(|item| item.len() + 2), bytes).max(1)
}
