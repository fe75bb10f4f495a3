//! Documents: each heading defines a section, which runs to the next heading of its level or above.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::pack::{Read, Reader};
use crate::tree::Lines;
use crate::{DefId, Definition, Extraction, Facts, Kind};

pub(super) static READERS: [Reader; 2] = [
    Reader::new("Markdown", &["md", "mdx", "markdown"], Read::Plain(markdown)),
    Reader::new("reStructuredText", &["rst"], Read::Plain(restructured_text)),
];

const MAX_TITLE_BYTES: usize = 120;

struct Heading {
    title: String,
    level: usize,
    line: u32,
}

fn markdown(source: &str) -> Extraction {
    let lines = Lines::of(source);
    let mut headings = Vec::new();
    let mut open: Option<Heading> = None;
    for (event, range) in Parser::new_ext(source, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::Heading { level, .. }), _) => {
                open =
                    Some(Heading { title: String::new(), level: level as usize, line: lines.at(range.start as u32) });
            }
            (Event::Text(text) | Event::Code(text), Some(heading)) => heading.title.push_str(&text),
            (Event::End(TagEnd::Heading(_)), _) => headings.extend(open.take()),
            _ => {}
        }
    }
    sections(headings, source)
}

/// A title is underlined with one punctuation mark. Marks rank in the order of their first use.
fn restructured_text(source: &str) -> Extraction {
    let mut marks: Vec<char> = Vec::new();
    let mut headings = Vec::new();
    for ((title, underline), line) in source.lines().zip(source.lines().skip(1)).zip(1..) {
        let title = title.trim();
        let underline = underline.trim_end();
        let Some(mark) = underline.chars().next().filter(char::is_ascii_punctuation) else { continue };
        let is_underline = underline.len() >= title.chars().count().max(2) && underline.chars().all(|c| c == mark);
        if is_underline && title.chars().any(char::is_alphanumeric) {
            if !marks.contains(&mark) {
                marks.push(mark);
            }
            let level = marks.iter().take_while(|&&known| known != mark).count();
            headings.push(Heading { title: title.to_owned(), level, line });
        }
    }
    sections(headings, source)
}

fn sections(headings: Vec<Heading>, source: &str) -> Extraction {
    let last_line = source.lines().count() as u32;
    let mut definitions: Vec<Definition> = Vec::new();
    let mut open: Vec<(usize, DefId)> = Vec::new();
    for Heading { title, level, line } in headings.into_iter().filter(|heading| !heading.title.trim().is_empty()) {
        while let Some((_, ended)) = open.pop_if(|(outer, _)| *outer >= level) {
            let ended = &mut definitions[ended.0 as usize];
            ended.end_line = (line - 1).max(ended.line);
        }
        let title = title.trim();
        definitions.push(Definition {
            parent: open.last().map(|&(_, id)| id),
            end_line: last_line.max(line),
            ..Definition::new(title[..title.floor_char_boundary(MAX_TITLE_BYTES)].to_owned(), Kind::Section, line)
        });
        open.push((level, DefId(definitions.len() as u32 - 1)));
    }
    Extraction { facts: Facts { definitions, ..Facts::default() }, ..Extraction::default() }
}
