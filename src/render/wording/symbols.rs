//! Sentences about a symbol, and about the way from one to another.

use quorum_experts::findings::{
    Callers, Chain, Defined, Definitions, End, Flow, FlowEntry, Length, Members, MissingPath, Named, Neighbourhood,
    Neighbours, NeighboursOf, Path, Relatives, Surroundings, Unresolved,
};
use quorum_graph::Kind;

use super::phrases::{counted, list_line, listed};

/// The definitions of a shared name that get a line of their own.
const SUMMARISED: usize = 12;

pub(super) fn definitions(found: &Definitions) -> Vec<String> {
    let mut lines: Vec<String> = found.each.iter().map(defined).collect();
    lines.extend(found.surroundings.iter().flat_map(|around| surroundings(around)));
    lines
}

fn defined(defined: &Defined) -> String {
    match defined {
        Defined::Several { asked, count } => {
            format!("{asked} has {}. To ask about one, use its path:line.", counted(*count, "definition"))
        }
        Defined::SourceFile { path, lines, definitions } => {
            format!("{path} has {} and {}.", counted(*lines, "line"), counted(*definitions, "definition"))
        }
        Defined::One { named, kind: Kind::File } => format!("{named} is a file."),
        Defined::One { named, kind: Kind::Section } => format!("\"{}\" is at {}.", named.qualified, named.site),
        Defined::One { named, kind } => {
            let article = if kind.as_str().starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" };
            format!("{} is {article} {} at {}.", named.qualified, kind.as_str(), named.site)
        }
    }
}

fn surroundings(around: &Surroundings) -> Vec<String> {
    let most = if around.is_full { 12 } else { 5 };
    let lines = [
        list_line("Serves", &around.serves, most),
        list_line("Handled by", &around.handled_by, most),
        list_line("Requested at", &around.requested_at, most),
        list_line("Extends", &around.extends, most),
        list_line("Overrides", &around.overrides, most),
        list_line(
            if around.is_function { "Overridden by" } else { "Extended or implemented by" },
            &around.subtypes,
            most,
        ),
        list_line("Called at", &around.called_at, most),
        list_line("Calls", &around.calls, most),
        list_line("Also used at", &around.used_at, most),
        list_line("Imports", &around.imports, most),
        list_line("Imported at", &around.imported_at, most),
        list_line("Mentioned at", &around.mentioned_at, most),
        list_line("Cites", &around.cites, most),
        around.unresolved.as_ref().map(unresolved),
    ];
    lines.into_iter().flatten().collect()
}

pub(super) fn members(members: &Members) -> String {
    let noun = if members.holder.is_file { "top-level definition" } else { "member" };
    let inherited = list_line(" It inherits more from", &members.bases, 5).unwrap_or_default();
    format!("{} has {}.{inherited}", members.holder, counted(members.count, noun))
}

pub(super) fn unresolved(open: &Unresolved) -> String {
    let name = if open.names == 1 { "that name" } else { "those names" };
    let mut text = match open.count {
        0 => format!("No call of {name} stayed unresolved."),
        count => {
            let shown = open.sites.len().min(6);
            let more = if count > shown { format!(" and {} more", count - shown) } else { String::new() };
            let sites = listed(&open.sites[..shown], shown);
            format!("{} of {name} stayed unresolved, and may be more: {sites}{more}.", counted(count, "call"))
        }
    };
    if open.runs_unnamed {
        text += " It implements something from outside, so the language or a library may call it unnamed.";
    }
    text + &list_line(" More may be in what was read only in part:", &open.cut_files, 3).unwrap_or_default()
}

pub(super) fn neighbours(found: &Neighbours) -> Vec<String> {
    let mut lines = match &found.each[..] {
        [only] => neighbours_of(only),
        each => {
            let count = counted(each.len(), "definition");
            let mut lines = vec![format!("{count}; answered for each. To ask about one, use its path:line.")];
            for one in each.iter().take(SUMMARISED) {
                lines.push(neighbours_of(one).into_iter().take(2).collect::<Vec<_>>().join(" "));
            }
            if each.len() > SUMMARISED {
                lines.push(format!("… and {} more.", each.len() - SUMMARISED));
            }
            lines
        }
    };
    lines.extend(found.unresolved.as_ref().map(unresolved));
    lines
}

/// The most telling line first.
fn neighbours_of(NeighboursOf { subject, found }: &NeighboursOf) -> Vec<String> {
    let (first, note) = match found {
        Neighbourhood::Callers(found) => return callers(subject, found),
        Neighbourhood::Uses { uses, files } => {
            (format!("{} of {subject}, in {}.", counted(*uses, "use"), counted(*files, "file")), None)
        }
        Neighbourhood::Importers { files } => (format!("{subject} is imported by {}.", counted(*files, "file")), None),
        Neighbourhood::Callees { count, unknown_lines } => (
            format!("{subject} calls {} in this repository.", counted(*count, "definition")),
            list_line("Calls with unknown targets are on lines", unknown_lines, 10),
        ),
        Neighbourhood::Imports { files, outside } => (
            format!("{subject} imports {} of this repository.", counted(*files, "file")),
            list_line("From outside it:", outside, 20),
        ),
        Neighbourhood::Implementations { relatives, anonymous } => {
            let verb = if relatives.is_of_function { "override" } else { "extend or implement" };
            let first = match relatives.direct {
                0 if anonymous.is_empty() => format!("Nothing is declared to {verb} {subject}."),
                0 => format!("Only anonymous classes {verb} {subject}."),
                _ => format!("These {verb} {subject}: {}.", counts(relatives)),
            };
            (first, list_line("Anonymous classes override its methods at", anonymous, 8))
        }
        Neighbourhood::Bases(relatives) => {
            let verb = if relatives.is_of_function { "overrides" } else { "extends or implements" };
            match relatives.direct {
                0 => (format!("{subject} {verb} nothing in this repository."), None),
                _ => (format!("{subject} {verb} these: {}.", counts(relatives)), None),
            }
        }
    };
    std::iter::once(first).chain(note).collect()
}

fn counts(relatives: &Relatives) -> String {
    match relatives.indirect {
        0 => format!("{} directly", relatives.direct),
        indirect => format!("{} directly, and {indirect} through those", relatives.direct),
    }
}

fn callers(subject: &Named, found: &Callers) -> Vec<String> {
    let through = found.through.as_ref().map(|base| format!(" Those marked dispatch call {base}, which it overrides."));
    let mut lines = vec![match found.calls {
        0 => format!("Nothing calls {subject}."),
        calls => {
            format!(
                "{} of {subject}, in {}.{}",
                counted(calls, "call"),
                counted(found.files, "file"),
                through.unwrap_or_default()
            )
        }
    }];
    lines.extend(list_line("Used without being called at", &found.used_as_value, 6));
    lines.extend(list_line("Overridden by", &found.overrides, 4));
    if found.is_special_method {
        lines.push("Python also calls it by its syntax, which is followed only for `with`.".to_owned());
    }
    if found.calls == 0 && found.is_decorated {
        lines.push("It is decorated, so a framework may call it.".to_owned());
    }
    lines
}

pub(super) fn path(path: &Path) -> Vec<String> {
    match path {
        Path::Found { chain: found, is_choice } => {
            let mut lines = chain(found);
            if *is_choice {
                let advice = "This is the best path among them; to pick one, use its path:line.";
                lines.push(format!("A name has several definitions. {advice}"));
            }
            lines
        }
        Path::SameEnds(both) => vec![format!("Both ends are {}.", end(both))],
        Path::Reversed { start, goal, chain: found } => {
            let mut lines = chain(found);
            lines[0] = format!("No path from {} to {}. The other way round, {}", end(start), end(goal), lines[0]);
            lines
        }
        Path::Missing(missing) => missing_path(missing),
    }
}

fn end(end: &End) -> String {
    match end {
        End::One(named) => named.to_string(),
        End::Several { name, count } => format!("{name} ({})", counted(*count, "definition")),
    }
}

fn chain(chain: &Chain) -> Vec<String> {
    let length = match chain.length {
        Length::Calls { calls, dispatches: 0 } => counted(calls, "call"),
        Length::Calls { calls, dispatches } => format!("{} and {dispatches} by dispatch", counted(calls, "call")),
        Length::OverHttp { steps, requests: 0 } => counted(steps, "step"),
        Length::OverHttp { steps, requests } => {
            format!("{}, with {}", counted(steps, "step"), counted(requests, "HTTP request"))
        }
        Length::Imports(steps) => counted(steps, "import"),
        Length::Mixed(steps) => format!("{}, not all of them calls", counted(steps, "step")),
    };
    let first = format!("{} reaches {} in {length}.", chain.start, chain.end);
    std::iter::once(first).chain(list_line("The last call may dispatch to", &chain.overrides, 4)).collect()
}

fn missing_path(missing: &MissingPath) -> Vec<String> {
    let [start, goal] = [&missing.start, &missing.goal].map(|end| match end {
        End::One(named) => &named.qualified,
        End::Several { name, .. } => name,
    });
    let mut lines = vec![format!("No path, either way, between {} and {}.", end(&missing.start), end(&missing.goal))];
    lines.push(match missing.reached {
        0 => format!("{start} calls nothing in this repository."),
        count => format!(
            "Searched to the end: {start} reaches {}, as far as {}.",
            counted(count, "definition"),
            listed(&missing.last_reached, usize::MAX)
        ),
    });
    lines.push(match missing.leading {
        0 => format!("{goal} has no caller outside tests."),
        count if missing.first_leading.is_empty() => {
            format!("{goal} is reached from {}.", counted(count, "definition"))
        }
        count => format!(
            "{goal} is reached from {}, back to {}.",
            counted(count, "definition"),
            listed(&missing.first_leading, usize::MAX)
        ),
    });
    let lead = format!("{} on the way could hide a path:", counted(missing.dynamic_calls.len(), "dynamic call"));
    lines.extend(list_line(&lead, &missing.dynamic_calls, 4));
    lines
}

pub(super) fn flow(flow: &Flow) -> Vec<String> {
    let what = match &flow.entry {
        Some(FlowEntry { name, inline_at: Some(site) }) => format!("{name} ({site})"),
        Some(FlowEntry { name, inline_at: None }) => format!("{name} is handled by {}, which", flow.start),
        None => flow.start.to_string(),
    };
    let chain = if flow.steps > 0 { " The longest chain:" } else { "" };
    let mut lines = vec![format!("{what} runs {} in this repository.{chain}", counted(flow.steps, "step"))];
    lines.extend(list_line("A dynamic call ends the chain at", &flow.dynamic_calls, 6));
    if let Some(depth) = flow.cut_at {
        lines.push(format!("More lies deeper than {depth}. Ask for a greater depth, or name a chain's end."));
    }
    lines.extend(list_line("It may also mean", &flow.namesakes, 4));
    lines
}
