//! What a project says that it is, in its manifest or its README.

use super::Project;

const MAX_BYTES: usize = 240;
/// A shorter paragraph is a motto or a caption.
const LEAST_WORDS: usize = 4;
const READMES: [&str; 6] = ["README.md", "readme.md", "Readme.md", "README.rst", "README.txt", "README"];

/// The words, and the file that has them.
pub(super) fn description(project: &Project) -> Option<(String, &'static str)> {
    let of_readme = |name: &&'static str| Some((first_paragraph(&project.read(name)?)?, *name));
    let of_manifest = |name: &&'static str| Some((declared(name, &project.read(name)?)?, *name));
    let manifests = ["package.json", "pyproject.toml", "Cargo.toml", "composer.json"];
    let (text, file) = manifests.iter().find_map(of_manifest).or_else(|| READMES.iter().find_map(of_readme))?;
    Some((shortened(&text), file))
}

fn declared(name: &str, manifest: &str) -> Option<String> {
    let description = if name.ends_with(".json") {
        serde_json::from_str::<serde_json::Value>(manifest).ok()?["description"].as_str()?.to_owned()
    } else {
        let table: toml::Table = toml::from_str(manifest).ok()?;
        ["project", "package"].iter().find_map(|section| table.get(*section)?.get("description")?.as_str())?.to_owned()
    };
    Some(description).filter(|text| text.split_whitespace().count() >= LEAST_WORDS)
}

/// Headings, badges, code and rows of links come before it.
fn first_paragraph(readme: &str) -> Option<String> {
    use pulldown_cmark::{Event, Parser, Tag, TagEnd};

    let mut text = String::new();
    let mut html = String::new();
    let mut linked_bytes = 0;
    let mut is_in_link = false;
    let mut is_in_image = false;
    let mut is_in_aside = false;
    for event in Parser::new(readme) {
        match event {
            Event::Start(Tag::Paragraph | Tag::HtmlBlock) => {
                text.clear();
                linked_bytes = 0;
            }
            Event::Start(Tag::Link { .. }) => is_in_link = true,
            Event::End(TagEnd::Link) => is_in_link = false,
            Event::Start(Tag::Image { .. }) => is_in_image = true,
            Event::End(TagEnd::Image) => is_in_image = false,
            Event::Start(Tag::List(_)) => is_in_aside = true,
            Event::End(TagEnd::List(_)) => is_in_aside = false,
            Event::Text(words) | Event::Code(words) if !is_in_image => {
                text += &words;
                linked_bytes += if is_in_link { words.len() } else { 0 };
            }
            Event::Html(markup) => html += &markup,
            Event::SoftBreak | Event::HardBreak => text.push(' '),
            Event::End(TagEnd::Paragraph | TagEnd::HtmlBlock) => {
                text += outside_tags_and_links(&std::mem::take(&mut html)).trim();
                let is_sentence =
                    text.starts_with(char::is_alphanumeric) && text.split_whitespace().count() >= LEAST_WORDS;
                if is_sentence && linked_bytes * 2 < text.len() && !is_in_aside && !text.ends_with(':') {
                    return Some(text);
                }
            }
            _ => {}
        }
    }
    None
}

fn outside_tags_and_links(html: &str) -> String {
    let mut text = String::new();
    let mut is_in_link = false;
    for (tag, after) in html.split('<').filter_map(|piece| piece.split_once('>')) {
        is_in_link = tag.starts_with("a ") || (is_in_link && tag != "/a");
        if !is_in_link {
            text += after;
        }
    }
    text
}

/// On one line, and cut after a sentence if it is long.
fn shortened(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if text.len() <= MAX_BYTES {
        return text;
    }
    let start = &text[..text.floor_char_boundary(MAX_BYTES)];
    format!("{} …", start.rfind(". ").map_or(start, |end| &start[..=end]))
}
