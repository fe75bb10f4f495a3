//! All the English of an answer. Experts find facts, and only this module words them.

mod architecture;
pub(crate) mod brief;
mod change;
mod doubts;
mod history;
mod labels;
mod links;
pub(crate) mod overlap;
pub(crate) mod patch;
mod phrases;
mod rename;
mod summary;
mod symbols;
mod text;

use quorum_experts::findings::{Finding, InMember, Statement, Tests, Unanswerable};

pub(crate) use change::run_lines;
pub(crate) use doubts::{caution, doubt};
pub(crate) use labels::{heading, hop_remark, remark};
pub(crate) use phrases::{counted, day, first_line, listed};
pub(crate) use summary::{Notice, Summary, notice};

/// How the names were read, and then what was found. The first line stands alone.
fn statement(statement: &Statement) -> Vec<String> {
    let mut lines = statement.finding.as_ref().map(finding).unwrap_or_default();
    let mut opening: Vec<String> = statement.names.iter().map(|it| doubts::name(it, statement.has_doubts())).collect();
    if !lines.is_empty() {
        opening.push(lines.remove(0));
    }
    if !opening.is_empty() {
        lines.insert(0, opening.join(" "));
    }
    lines
}

fn finding(finding: &Finding) -> Vec<String> {
    match finding {
        Finding::Definitions(found) => symbols::definitions(found),
        Finding::Members(each) => each.iter().map(symbols::members).collect(),
        Finding::Neighbours(found) => symbols::neighbours(found),
        Finding::Path(found) => symbols::path(found),
        Finding::Links(found) => vec![links::links(found)],
        Finding::Flow(found) => symbols::flow(found),
        Finding::Impact(found) => change::impact(found),
        Finding::Change(found) => change::change(found),
        Finding::Rename(found) => rename::rename(found),
        Finding::Tests(found) => change::tests(found),
        Finding::Hubs(found) => vec![architecture::hubs(found)],
        Finding::EntryPoints(found) => vec![architecture::entry_points(found)],
        Finding::Communities(found) => vec![architecture::communities(found)],
        Finding::Cycles(found) => vec![architecture::cycles(found)],
        Finding::DeadCode(found) => architecture::dead_code(found),
        Finding::Unneeded(found) => architecture::unneeded(found),
        Finding::Diagnosis(found) => architecture::diagnosis(found),
        Finding::Overview(found) => architecture::overview(found),
        Finding::Text(found) => vec![text::matches(found)],
        Finding::Message(found) => vec![text::message(found)],
        Finding::History(found) => history::history(found),
        Finding::Unanswerable(why) => vec![unanswerable(*why).to_owned()],
        Finding::InEach(members) => members.iter().map(in_member).collect(),
    }
}

fn unanswerable(why: Unanswerable) -> &'static str {
    match why {
        Unanswerable::NoSubject => "The question names no symbol or file. Ask \"what breaks if I change NAME\".",
        Unanswerable::NoEnds => "The question names no start and no end. Ask \"how does A reach B\".",
        Unanswerable::NoOldSide => "A diff needs the graph of both its sides, which only the built-in vendor has.",
    }
}

fn in_member(member: &InMember) -> String {
    let mut lines: Vec<String> = member.summary.iter().cloned().chain(statement(&member.statement)).collect();
    lines.extend(member.statement.doubts.iter().map(doubt));
    format!("In {}: {}", member.name, lines.join("\n"))
}

/// The commands that a summary prints.
pub(crate) fn shown_commands(finding: &Finding) -> &[String] {
    let tests: &Tests = match finding {
        Finding::Tests(tests) => tests,
        Finding::Change(change) => &change.tests,
        _ => return &[],
    };
    change::shown_commands(tests)
}
