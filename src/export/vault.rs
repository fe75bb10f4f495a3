//! The graph as an Obsidian vault: a page for each community and each file, whose symbols link to one another.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use crate::render::wording::counted;
use quorum_graph::query::Community;
use quorum_graph::{File, FileId, Node, NodeId};

use super::Extract;
use crate::Provenance;
use crate::render::markdown::{code, escaped};
use crate::render::plain;

/// Leaves room for a number and `.md` within any file system's limit.
const MAX_NAME_BYTES: usize = 200;

/// By the kind of edge and whether it leads in: the other ends, each with its surest provenance.
type Relations = BTreeMap<(bool, &'static str), BTreeMap<NodeId, Provenance>>;

/// Each page's path in the vault, and its text.
pub(crate) fn pages(extract: &Extract) -> Vec<(String, String)> {
    let map = extract.map();
    let mut taken = HashSet::new();
    let files: Vec<File> = extract.graph.files().filter(|&it| it.language().is_some() && extract.holds(it)).collect();
    let file_page = |file: &File| {
        let names: Vec<String> = file.path().split('/').map(page_name).collect();
        (file.id, unique(format!("files/{}", names.join("/")), &mut taken))
    };
    let mut vault = Vault { pages: files.iter().map(file_page).collect(), relations: HashMap::new() };
    for link in extract.links().filter(|link| link.kind != "contains" && link.from != link.to) {
        for (own, other, leads_in) in [(link.from, link.to, false), (link.to, link.from, true)] {
            let ends = vault.relations.entry(own.id).or_default().entry((leads_in, link.kind)).or_default();
            ends.entry(other.id).and_modify(|it| *it = link.provenance.min(*it)).or_insert(link.provenance);
        }
    }
    let part_page = |part: &Community| unique(format!("communities/{}", page_name(&part.name)), &mut taken);
    let part_pages: Vec<String> = map.parts.iter().map(part_page).collect();
    let part_link = |at: usize| wikilink(&part_pages[at], &map.parts[at].name);

    let parts = map
        .parts
        .iter()
        .zip(0..)
        .map(|(part, at)| format!("- {}, {}\n", part_link(at), counted(part.files.len(), "file")));
    let mut pages = vec![("Index".to_owned(), format!("# Communities\n\n{}", parts.collect::<String>()))];
    for (part, page) in map.parts.iter().zip(&part_pages) {
        let uses =
            part.uses.iter().map(|&(other, edges)| format!("- {}, by {}\n", part_link(other), counted(edges, "edge")));
        let uses =
            if part.uses.is_empty() { String::new() } else { format!("## Uses\n\n{}\n", uses.collect::<String>()) };
        let files: String = part.files.iter().map(|file| format!("- {}\n", vault.link(file.node()))).collect();
        pages.push((page.clone(), format!("# {}\n\n{uses}## Files\n\n{files}", escaped(&part.name))));
    }
    for file in files {
        let part = map.part_of(file.node()).map(|at| format!("In {}.\n\n", part_link(at))).unwrap_or_default();
        let symbols: String = file.definitions().map(|node| vault.section(node)).collect();
        let text = format!("# {}\n\n{part}{}{symbols}", code(file.path()), vault.related(file.node()));
        pages.push((vault.pages[&file.id].clone(), text));
    }
    pages.into_iter().map(|(page, text)| (page + ".md", text)).collect()
}

struct Vault {
    pages: HashMap<FileId, String>,
    relations: HashMap<NodeId, Relations>,
}

impl Vault {
    fn section(&self, node: Node) -> String {
        let name = code(&node.qualified());
        let kind = node.kind().as_str();
        format!(
            "## {name}\n\n{kind}, lines {} to {} ^{}\n\n{}",
            node.start_line(),
            node.end_line(),
            block(node),
            self.related(node)
        )
    }

    fn related(&self, node: Node) -> String {
        let line = |(&(leads_in, kind), ends): (&(bool, &str), &BTreeMap<NodeId, Provenance>)| {
            let end = |(&id, provenance): (&NodeId, &Provenance)| match provenance {
                Provenance::Extracted => self.link(node.graph().node(id)),
                unsure => format!("{} ({})", self.link(node.graph().node(id)), unsure.as_str()),
            };
            let ends: BTreeSet<String> = ends.iter().map(end).collect();
            format!("- {kind} {}: {}\n", if leads_in { "from" } else { "to" }, Vec::from_iter(ends).join(", "))
        };
        self.relations.get(&node.id).map(|all| all.iter().map(line).collect::<String>() + "\n").unwrap_or_default()
    }

    fn link(&self, node: Node) -> String {
        match self.pages.get(&node.file().id) {
            None => code(node.path()),
            Some(page) if node.is_file() => wikilink(page, node.path()),
            Some(page) => wikilink(&format!("{page}#^{}", block(node)), &node.qualified()),
        }
    }
}

/// The id of the paragraph that links to a symbol lead to.
fn block(node: Node) -> String {
    format!("s{}", node.id.0 - node.file().node().id.0)
}

/// A link's text has no escapes, so what would end it or start markup becomes its full-width twin.
fn wikilink(target: &str, text: &str) -> String {
    let twin = |c: char| match c {
        '[' | ']' | '|' | '<' | '>' | '`' | '*' | '\\' => char::from_u32(c as u32 + 0xfee0).unwrap_or(c),
        '\n' => ' ',
        _ => c,
    };
    format!("[[{target}|{}]]", plain(text).chars().map(twin).collect::<String>())
}

/// Without what a link or some file system can't hold, and without a leading dot, which hides a page.
fn page_name(name: &str) -> String {
    let safe = |(at, c): (usize, char)| match c {
        '.' if at > 0 => c,
        '_' | '-' | ' ' | '(' | ')' | ',' | '+' | '@' => c,
        _ if c.is_alphanumeric() => c,
        _ => '-',
    };
    name[..name.floor_char_boundary(MAX_NAME_BYTES)].char_indices().map(safe).collect()
}

/// Many file systems ignore case. A page whose name ends in `.md` would be taken for that without it.
fn unique(page: String, taken: &mut HashSet<String>) -> String {
    let page = page.strip_suffix(".md").map_or(page.clone(), |stem| format!("{stem}-md"));
    let mut forms = (1..).map(|number: u32| if number == 1 { page.clone() } else { format!("{page} {number}") });
    forms.find(|form| taken.insert(form.to_lowercase())).unwrap_or(page)
}
