//! The graph in the languages of Graphviz and Mermaid. Names stand only in labels, where they stay text.

use std::cmp::Reverse;

use super::Extract;
use crate::Provenance;
use crate::map::{Arrow, Diagram, Level, Shape};
use crate::render::Ink;

/// Mermaid refuses more, unless its host is configured.
const MERMAID_ARROWS: usize = 500;
const MERMAID_CHARS: usize = 50_000;

pub(crate) fn dot(extract: &Extract, level: Option<Level>) -> String {
    let Diagram { shapes, arrows } = extract.map().whole(level.unwrap_or(Level::Files));
    // Graphviz reads entities and backslashes in a label.
    let quoted = |text: &str| Ink::NONE.plain(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    let shape = |(shape, id): (&Shape, usize)| {
        let place =
            shape.place.file.as_deref().map(|path| format!(", tooltip=\"{}\"", quoted(path))).unwrap_or_default();
        let hub = if shape.is_hub { ", penwidth=3" } else { "" };
        format!("  n{id} [label=\"{}\"{place}{hub}];\n", quoted(&shape.label))
    };
    let arrow = |Arrow { from, to, count, provenance }: &Arrow| {
        let style = match provenance {
            Provenance::Extracted => "",
            Provenance::Inferred => ", style=dashed",
            Provenance::Ambiguous => ", style=dotted",
        };
        format!("  n{from} -> n{to} [weight={count}{style}];\n")
    };
    let body: String = shapes.iter().zip(0..).map(shape).chain(arrows.iter().map(arrow)).collect();
    format!("digraph quorum {{\n  rankdir=LR;\n  node [shape=box, style=rounded, fontname=\"sans-serif\"];\n{body}}}\n")
}

/// With what was done to keep it within Mermaid's limits. That is done only if no level is given.
pub(crate) fn mermaid(extract: &Extract, level: Option<Level>) -> (String, Option<String>) {
    let map = extract.map();
    let fits = |diagram: &Diagram| diagram.arrows.len() <= MERMAID_ARROWS && flowchart(diagram).len() <= MERMAID_CHARS;
    let finest = map.whole(level.unwrap_or(Level::Files));
    if fits(&finest) {
        return (flowchart(&finest), None);
    }
    let limits = format!("Mermaid draws at most {MERMAID_ARROWS} arrows and {MERMAID_CHARS} characters");
    if level.is_some() {
        return (flowchart(&finest), Some(format!("{limits}, and this has more. Narrow it with --scope.")));
    }
    let mut coarse = map.whole(Level::Communities);
    let cut = if coarse.arrows.len() > MERMAID_ARROWS { ", with their strongest dependencies" } else { "" };
    coarse.arrows.sort_by_key(|arrow| Reverse(arrow.count));
    coarse.arrows.truncate(MERMAID_ARROWS);
    (flowchart(&coarse), Some(format!("{limits}, so these are communities{cut}. For files, give a --scope.")))
}

fn flowchart(Diagram { shapes, arrows }: &Diagram) -> String {
    let shape = |(shape, id): (&Shape, usize)| {
        format!("  n{id}[\"{}\"]{}\n", mermaid_text(&shape.label), if shape.is_hub { ":::hub" } else { "" })
    };
    let arrow = |Arrow { from, to, provenance, .. }: &Arrow| {
        format!("  n{from} {} n{to}\n", if *provenance == Provenance::Extracted { "-->" } else { "-.->" })
    };
    let body: String = shapes.iter().zip(0..).map(shape).chain(arrows.iter().map(arrow)).collect();
    format!("flowchart LR\n{body}  classDef hub stroke-width:3px\n")
}

/// A label may be read as Markdown and as HTML, so any sign that could start either becomes an entity.
fn mermaid_text(text: &str) -> String {
    let chars: Vec<char> = Ink::NONE.plain(text).chars().collect();
    let is_in_word =
        |at: usize| [at.wrapping_sub(1), at + 1].iter().all(|&it| chars.get(it).is_some_and(|c| c.is_alphanumeric()));
    let written = |(at, &c): (usize, &char)| match c {
        '_' if is_in_word(at) => c.to_string(),
        ' ' | '/' | '.' | ',' | '-' | '(' | ')' if at > 0 => c.to_string(),
        _ if c.is_alphanumeric() => c.to_string(),
        _ => format!("#{};", u32::from(c)),
    };
    chars.iter().enumerate().map(written).collect()
}
