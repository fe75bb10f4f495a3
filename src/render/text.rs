//! The text form: the verdict, then numbered source, then one line of receipt.

use std::collections::{HashMap, HashSet};

use crate::render::wording::{counted, listed};

use super::Ink;
use super::budget::shorten_text;
use crate::answer::{Form, Hit};
use crate::{Answer, CodePath, ExpertStatus, Hop, Provenance, Relation, Via};

/// Columns are padded no wider than this: an agent pays for every space.
const MAX_PADDING: usize = 44;
/// A hit far down a ranking needs only enough of its signature to be known by.
const LOOSE_SIGNATURE_BYTES: usize = 90;
const SHORT_HASH: usize = 10;

pub(super) fn render(answer: &Answer, ink: Ink) -> String {
    let mut out: Vec<String> = Vec::new();
    let mut summary = answer.summary.lines();
    out.extend(summary.next().map(|verdict| ink.strong(verdict)));
    for (path, place) in answer.paths.iter().zip(0..) {
        out.extend((place > 0).then(|| ink.strong("Also:")));
        add_path(&mut out, path, ink);
    }
    out.extend(summary.map(|line| ink.plain(line)));

    let is_on_path = |hit: &&Hit| {
        let is_hit = |hop: &Hop| Some(&hop.path) == hit.path.as_ref() && hop.qualified == hit.qualified;
        // The ends of a path are named in the verdict.
        let is_end =
            hit.excerpt.form == Form::Signature && !hit.is_exact && !answer.paths.is_empty() && hit.path.is_some();
        is_end || (hit.excerpt.form != Form::Body && answer.paths.iter().flat_map(|path| &path.hops).any(is_hit))
    };
    let hits: Vec<&Hit> = answer.hits.iter().filter(|hit| !is_on_path(hit)).collect();
    add_sections(&mut out, answer, hits, ink);
    add_notes(&mut out, answer, ink);
    add_work(&mut out, answer, ink);
    // Repeats are counted beside the hit that stands for them.
    let cut = answer.omitted.saturating_sub(answer.repeated);
    if cut > 0 {
        out.push(ink.faint(format_args!(
            "… {} cut. To see more, raise the limit or the budget, or give a scope.",
            counted(cut, "more hit")
        )));
    }
    out.extend(answer.warnings.iter().map(|warning| ink.warning(format_args!("! {warning}"))));
    out.push(ink.faint(footer(answer)));
    out.join("\n") + "\n"
}

fn add_sections(out: &mut Vec<String>, answer: &Answer, mut hits: Vec<&Hit>, ink: Ink) {
    let has_exact = answer.hits.iter().any(|hit| hit.is_exact);
    // A mere mention in the product may be a use that the graph can't see, and so matters more than a call in a test.
    let are_tests_last = matches!(answer.receipt.relation, Relation::Callers | Relation::Uses)
        && hits.iter().any(|hit| !hit.is_exact && !hit.is_test);
    let is_last = |hit: &Hit| are_tests_last && hit.is_test;
    hits.sort_by_key(|hit| is_last(hit));
    for section in hits.chunk_by(|a, b| (&a.group, a.is_exact, is_last(a)) == (&b.group, b.is_exact, is_last(b))) {
        let first = section[0];
        let heading = first.group.as_deref().or((has_exact && !first.is_exact).then_some("Other mentions"));
        let heading = match heading {
            Some(heading) if is_last(first) => Some(format!("{heading}, in tests")),
            None if is_last(first) => Some("In tests".to_owned()),
            heading => heading.map(str::to_owned),
        };
        out.extend(heading.map(|heading| format!("\n{}", ink.strong(format_args!("{heading}:")))));
        add_hits(out, section, answer.receipt.relation == crate::Relation::Trace, ink);
    }
}

/// A note on several hits stands once.
fn add_notes(out: &mut Vec<String>, answer: &Answer, ink: Ink) {
    let mut seen = HashSet::new();
    for note in answer.hits.iter().flat_map(|hit| &hit.notes).filter(|note| seen.insert(&note.id)) {
        let holders = answer.hits.iter().filter_map(|hit| Some((hit, hit.notes.iter().find(|it| it.id == note.id)?)));
        let on = holders.map(|(hit, note)| {
            let name = note.file.as_deref().or(hit.qualified.as_deref()).unwrap_or_default();
            format!("{name}{}", if note.changed { " (changed since)" } else { "" })
        });
        let by = format!("({}, {}, {})", note.author, super::wording::day(&note.at), note.id);
        out.push(format!(
            "{} {} {}",
            ink.strong(format_args!("Note on {}:", listed(on, 6))),
            ink.plain(&note.text),
            ink.faint(by)
        ));
    }
}

/// So does an item of the worklog.
fn add_work(out: &mut Vec<String>, answer: &Answer, ink: Ink) {
    let mut seen = HashSet::new();
    for item in answer.hits.iter().flat_map(|hit| &hit.work).filter(|item| seen.insert(&item.id)) {
        let on = answer.hits.iter().filter_map(|hit| {
            let same = hit.work.iter().find(|it| it.id == item.id)?;
            same.file.as_deref().or(hit.qualified.as_deref())
        });
        let lead = ink.strong(format_args!("Open {} on {}:", item.kind, listed(on, 6)));
        let state = ink.faint(format_args!("({}, {})", item.status, item.id));
        out.push(format!("{lead} {} {state}", ink.plain(&item.title)));
    }
}

/// `are_steps` keeps them in their order.
fn add_hits(out: &mut Vec<String>, hits: &[&Hit], are_steps: bool, ink: Ink) {
    let is_row =
        |hit: &Hit| hit.excerpt.form != Form::Body && hit.path.is_some() && hit.commit.is_none() && hit.url.is_none();
    let mut hits = hits.to_vec();
    // Sites are read file by file, in whatever order they were ranked.
    for sites in hits.chunk_by_mut(|a, b| !are_steps && a.excerpt.form == Form::Sites && b.excerpt.form == Form::Sites)
    {
        let mut files = HashMap::new();
        for (place, hit) in sites.iter().enumerate() {
            files.entry(&hit.path).or_insert(place);
        }
        sites.sort_by_key(|hit| files[&hit.path]);
    }
    let shares_heading = |a: &&Hit, b: &&Hit| {
        is_row(a)
            && is_row(b)
            && a.path == b.path
            && ((a.excerpt.form == Form::Sites && !are_steps) || a.line < b.line)
            && a.excerpt.form == b.excerpt.form
            && !is_figure(a)
    };
    let mut follows_body = false;
    for run in hits.chunk_by(shares_heading) {
        out.extend((follows_body && is_row(run[0])).then(String::new));
        follows_body = run[0].excerpt.form == Form::Body;
        match run[0] {
            first if is_row(first) => add_rows(out, run, are_steps, ink),
            first if follows_body => add_body(out, first, ink),
            first => add_outside(out, first, ink),
        }
    }
}

fn is_figure(hit: &Hit) -> bool {
    hit.is_ranked_by_figure && hit.excerpt.form == Form::Signature
}

fn padded(text: &str, width: usize) -> String {
    format!("{text:width$}", width = width.min(MAX_PADDING))
}

fn widest<'a>(texts: impl Iterator<Item = &'a str>) -> usize {
    texts.map(|text| text.chars().count()).max().unwrap_or(0)
}

/// A row for each hop, at the line that leads on from it.
fn add_path(out: &mut Vec<String>, path: &CodePath, ink: Ink) {
    let row = |(index, hop): (usize, &Hop)| {
        let next = path.hops.get(index + 1);
        let mut marks: Vec<String> = next.and_then(|next| next.detail.clone()).into_iter().collect();
        marks.extend(
            next.and_then(|next| next.via).filter(|via| *via > Via::Dispatch).map(|via| via.as_str().to_owned()),
        );
        marks.extend(
            next.and_then(|next| next.provenance)
                .filter(|sure| *sure != Provenance::Extracted)
                .map(|sure| sure.as_str().to_owned()),
        );
        let source = match next {
            Some(Hop { source: Some(source), .. }) => source,
            Some(Hop { via: Some(Via::Dispatch), .. }) => "dispatches to its override",
            _ => "",
        };
        (
            format!("{}:{}", hop.path, next.and_then(|next| next.site).unwrap_or(hop.line)),
            hop.qualified.clone().or(hop.name.clone()).unwrap_or_default(),
            source.to_owned(),
            marks,
        )
    };
    let rows: Vec<_> = path.hops.iter().enumerate().map(row).collect();
    let places = widest(rows.iter().map(|row| &*row.0));
    let names = widest(rows.iter().map(|row| &*row.1));
    for (place, name, source, marks) in rows {
        let name = if source.is_empty() && marks.is_empty() { name } else { padded(&name, names) };
        out.push(join([
            ink.place(padded(&place, places)),
            ink.name(name),
            ink.plain(source),
            ink.faint(bracketed(&marks)),
        ]));
    }
}

fn bracketed(marks: &[String]) -> String {
    if marks.is_empty() { String::new() } else { format!("[{}]", marks.join(", ")) }
}

fn join<const N: usize>(columns: [String; N]) -> String {
    columns.into_iter().filter(|column| !column.is_empty()).collect::<Vec<_>>().join("  ").trim_end().to_owned()
}

/// What sets a hit apart from a plain, sure call.
fn marks(hit: &Hit) -> String {
    let via = hit
        .via
        .filter(|via| !matches!(via, Via::Calls | Via::Imports) && (*via <= Via::Requests || hit.direct != Some(true)))
        .map(Via::as_str);
    let is_news = |sure: &Provenance| *sure != Provenance::Extracted && Some(*sure) != hit.provenance_of_heading;
    let provenance = hit.provenance.filter(is_news).map(Provenance::as_str);
    bracketed(
        &hit.detail
            .as_deref()
            .into_iter()
            .chain(hit.text.as_deref().filter(|_| hit.commit.is_none() && hit.url.is_none()))
            .chain(via)
            .chain(provenance)
            .map(str::to_owned)
            .chain((hit.other_locales > 0).then(|| format!("and in {}", counted(hit.other_locales, "other locale"))))
            .collect::<Vec<_>>(),
    )
}

/// Hits of one file, a line each. The path is written once.
fn add_rows(out: &mut Vec<String>, hits: &[&Hit], are_steps: bool, ink: Ink) {
    let mut rows: Vec<(Option<u32>, &str, String, String)> = Vec::new();
    for hit in hits {
        let name = hit.qualified.as_deref().unwrap_or_default();
        if hit.excerpt.form == Form::Signature {
            let line = hit.excerpt.lines.first().map(|&(number, _)| number);
            let mut signature = hit.signature.clone().filter(|_| !is_figure(hit)).unwrap_or_default();
            if !hit.is_exact {
                shorten_text(&mut signature, LOOSE_SIGNATURE_BYTES);
            }
            rows.push((line, if signature.contains(name) { "" } else { name }, signature, marks(hit)));
            continue;
        }
        // A detail speaks of all the hit's lines, so it stands once.
        let mut marks = std::iter::successors(Some(marks(hit)), |marks| {
            (hit.detail.is_none() && hit.other_locales == 0).then(|| marks.clone())
        });
        rows.extend(hit.excerpt.lines.iter().map(|(number, text)| {
            let is_heading = hit.kind == Some("section") && text.ends_with(name);
            // A step has the line of its own head, and its other lines stand under that.
            let text = if are_steps && Some(number) != hit.excerpt.lines.first().map(|it| &it.0) {
                format!("  {text}")
            } else {
                text.clone()
            };
            (Some(*number), if is_heading || are_steps { "" } else { name }, text, marks.next().unwrap_or_default())
        }));
        let unseen = &hit.lines[hit.excerpt.lines.len().min(hit.lines.len())..];
        if let Some(count) = Some(unseen.len() + hit.omitted_lines).filter(|&count| count > 0) {
            rows.push((
                unseen.first().copied(),
                name,
                format!("… {} from here on", counted(count, "more line")),
                String::new(),
            ));
        }
    }
    rows.sort_by_key(|row| row.0.unwrap_or(u32::MAX));
    let path = hits[0].path.as_deref().unwrap_or_default();
    if let [(line, name, text, marks)] = &rows[..] {
        let place = line.map_or_else(|| ink.place(path), |line| format!("{}:{}", ink.place(path), ink.number(line)));
        return out.push(join([place, ink.name(name), ink.plain(text), ink.faint(marks)]));
    }
    out.push(ink.place(path));
    let numbers = rows.iter().filter_map(|row| row.0).max().unwrap_or(0).to_string().len();
    let names = widest(rows.iter().map(|row| row.1));
    for (line, name, text, marks) in &rows {
        let line = line.map(|line| line.to_string()).unwrap_or_default();
        let name = if name.is_empty() { String::new() } else { padded(name, names) };
        out.push(join([
            ink.number(format_args!("  {line:>numbers$}")),
            ink.name(name),
            ink.plain(text),
            ink.faint(marks),
        ]));
    }
}

fn add_body(out: &mut Vec<String>, hit: &Hit, ink: Ink) {
    let range = format!("{}-{}", hit.line.unwrap_or(1), hit.end_line.unwrap_or(1));
    let what = hit
        .qualified
        .as_ref()
        .map(|name| format!("{} {}", hit.kind.unwrap_or_default(), ink.name(name)))
        .unwrap_or_default();
    out.push(format!(
        "\n{}",
        join([
            format!("{}:{}", ink.place(hit.path.as_deref().unwrap_or_default()), ink.number(range)),
            what,
            ink.faint(marks(hit))
        ])
    ));
    let width = hit.excerpt.lines.last().map_or(0, |(number, _)| number.to_string().len());
    for line in hit.snippet.lines() {
        let (number, text) = line.split_once("  ").unwrap_or((line, ""));
        let is_fold = line.starts_with('…');
        out.push(if is_fold {
            ink.faint(format_args!("  {line}"))
        } else {
            join([ink.number(format_args!("  {number:>width$}")), ink.plain(text)])
        });
    }
}

/// A commit or a page.
fn add_outside(out: &mut Vec<String>, hit: &Hit, ink: Ink) {
    let mut text = hit.text.as_deref().unwrap_or_default().lines();
    let commit = hit.commit.as_deref().map(|hash| &hash[..hash.floor_char_boundary(SHORT_HASH)]);
    let by = join([&hit.date, &hit.author].map(|part| part.clone().unwrap_or_default()));
    out.push(join([
        ink.place(commit.or(hit.url.as_deref()).unwrap_or_default()),
        ink.name(by),
        ink.plain(text.next().or(hit.subject.as_deref()).unwrap_or_default()),
        ink.faint(marks(hit)),
    ]));
    out.extend(text.filter(|line| !line.trim().is_empty()).map(|line| ink.plain(format_args!("  {line}"))));
}

fn footer(answer: &Answer) -> String {
    let with_status =
        |wanted: fn(ExpertStatus) -> bool| answer.receipt.experts.iter().filter(move |expert| wanted(expert.status));
    let asked = with_status(|status| status != ExpertStatus::Gated).map(|expert| match (expert.status, expert.hits) {
        (ExpertStatus::Ok, 0) => format!("{} 0 hits", expert.id),
        (ExpertStatus::Ok, _) => expert.id.clone(),
        (status, _) => format!("{} {}", expert.id, status.as_str()),
    });
    let gated: Vec<&str> = with_status(|status| status == ExpertStatus::Gated).map(|expert| &*expert.id).collect();
    let gated = if gated.is_empty() { String::new() } else { format!("; {} gated", gated.join(", ")) };
    let freshness = match (answer.fresh, answer.receipt.reindexed) {
        (false, _) => "no index yet".to_owned(),
        (true, 0) => "fresh".to_owned(),
        (true, files) => format!("fresh ({} re-read)", counted(files, "file")),
    };
    format!(
        "-- {} · {}{gated} · {freshness} · receipt {}",
        answer.class,
        asked.collect::<Vec<_>>().join(", "),
        answer.receipt.id
    )
}
