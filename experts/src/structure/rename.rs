//! Every line that a rename must look at: the typed uses, and then all others that hold the name.

use std::collections::BTreeSet;

use quorum_graph::query::{self, Match, Via};
use quorum_graph::{Kind, Language, Node, Provenance, is_auxiliary, locale_of};

use super::loose_ends::{explained_lines, is_distinctive, is_generated};
use super::{GraphQuestion, blast};
use crate::findings::{FileKind, Finding, Heading, Named, Rename};
use crate::grep::plain_name;
use crate::{Candidate, Reply};

/// In a longer checklist, every file gets its first few lines in before any gets the rest.
const SHORT_CHECKLIST: usize = 40;
const FIRST_LINES: usize = 3;
const TIER_OF_THE_REST: u32 = 100;

/// One file's lines under one heading.
struct Entry<'g> {
    /// None for the definitions and the typed uses.
    kind: Option<FileKind>,
    path: &'g str,
    lines: Vec<u32>,
}

impl<'a> GraphQuestion<'a> {
    pub(super) fn rename(&self) -> Reply {
        // A column or a key may have no definition, and a close name is another thing.
        let is_as_written =
            |matched, asked: &str| matched != Match::None && (matched != Match::Corrected || asked.contains(' '));
        let (mut meant, mut names): (Vec<Node>, Vec<&str>) = (Vec::new(), Vec::new());
        for (asked, reading) in &self.subjects.0 {
            if is_as_written(reading.matched, asked) {
                meant.extend(reading.meant());
                names.extend(reading.meant().iter().map(|node| node.name()));
            } else {
                names.extend(plain_name(asked));
            }
        }
        names.dedup();
        if names.is_empty() || meant.iter().any(|node| node.is_file() || node.kind() == Kind::Route) {
            return self.blast_radius();
        }
        let family: Vec<Node> = meant.iter().flat_map(|&node| with_overrides(node)).collect();
        let typed = self.typed_lines(&family);
        let spellings: BTreeSet<String> = names.iter().flat_map(|name| spellings(name)).collect();
        let spellings: Vec<&str> = spellings.iter().map(String::as_str).collect();

        let mut entries = Vec::new();
        for same_file in Vec::from_iter(&typed).chunk_by(|a, b| a.0 == b.0) {
            entries.push(Entry { kind: None, path: same_file[0].0, lines: same_file.iter().map(|it| it.1).collect() });
        }
        // Data that passes from one type to another keeps its fields' names, so a field's namesakes are listed too.
        let spares_namesakes = meant.iter().all(|node| node.kind() != Kind::Field) && !meant.is_empty()
            || !names.iter().all(|name| is_distinctive(name));
        let mut of_namesakes = 0;
        for (path, found) in self.haystack().occurrences(&spellings, |path| !is_generated(path)) {
            let file = self.graph.file_at(path).filter(|_| spares_namesakes);
            let explained = file.map(|file| explained_lines(file, &spellings)).unwrap_or_default();
            let untyped = found.iter().filter(|it| !typed.contains(&(path, it.line)));
            let (others, own): (Vec<_>, Vec<_>) = untyped.partition(|it| explained.contains(&(it.name, it.line)));
            of_namesakes += others.len();
            let mut lines: Vec<u32> = own.iter().map(|it| it.line).collect();
            lines.dedup();
            if !lines.is_empty() {
                entries.push(Entry { kind: Some(kind_of(path)), path, lines });
            }
        }

        let lines = |kind| entries.iter().filter(|entry| entry.kind == kind).map(|entry| entry.lines.len()).sum();
        let kinds: BTreeSet<FileKind> = entries.iter().filter_map(|entry| entry.kind).collect();
        let rename = Rename {
            typed_lines: lines(None),
            other_lines: kinds.into_iter().map(|kind| (kind, lines(Some(kind)))).collect(),
            files: entries
                .iter()
                .map(|entry| entry.path)
                .collect::<BTreeSet<_>>()
                .into_iter()
                .map(str::to_owned)
                .collect(),
            spellings: spellings.iter().map(|&spelling| spelling.to_owned()).collect(),
            subjects: Named::all(meant.iter().copied()),
            names: names.iter().map(|&name| name.to_owned()).collect(),
            of_namesakes,
            published_at: if meant.is_empty() { Vec::new() } else { blast::published_at(&meant) },
        };
        Reply::of(Finding::Rename(Box::new(rename)), hits(&entries))
    }

    fn typed_lines(&self, family: &[Node<'a>]) -> BTreeSet<(&'a str, u32)> {
        let mut lines = BTreeSet::new();
        for node in family {
            lines.insert((node.path(), node.line()));
            let uses = node.incoming().filter(|edge| edge.is_trusted() && Via::of(edge.kind) != Via::Requests);
            lines.extend(uses.map(|edge| (self.graph.node(edge.from).path(), edge.site)));
        }
        lines
    }
}

fn hits(entries: &[Entry]) -> Vec<Candidate> {
    let is_short = entries.iter().map(|entry| entry.lines.len()).sum::<usize>() <= SHORT_CHECKLIST;
    let mut hits = Vec::new();
    for entry in entries {
        let (tier, heading) = match entry.kind {
            None if is_auxiliary(entry.path) => (2 * FileKind::Test as u32, Heading::DirectUsesInTests),
            None => (0, Heading::TypedUses),
            Some(kind) => (2 * kind as u32 + 1, Heading::OtherLines(kind)),
        };
        let (first, rest) =
            entry.lines.split_at(if is_short { entry.lines.len() } else { FIRST_LINES.min(entry.lines.len()) });
        for (lines, tier, heading) in [(first, tier, heading), (rest, tier + TIER_OF_THE_REST, Heading::FurtherLines)] {
            if lines.is_empty() {
                continue;
            }
            let hit = Candidate {
                path: Some(entry.path.to_owned()),
                lines: lines.to_vec(),
                tier: Some(tier),
                heading: Some(heading),
                ..Candidate::default()
            };
            hits.push(match entry.kind {
                Some(_) => hit,
                None => {
                    Candidate { depth: Some(1), direct: Some(true), provenance: Some(Provenance::Extracted), ..hit }
                }
            });
        }
    }
    hits.sort_by_key(|hit| hit.tier);
    hits
}

/// A method shares its name with all that it overrides, and with all that overrides any of those.
fn with_overrides(node: Node<'_>) -> Vec<Node<'_>> {
    if !node.kind().is_function() {
        return vec![node];
    }
    let bases = query::overridden(node).into_iter().map(|base| base.node).chain([node]);
    bases.flat_map(|base| query::overriders(base).into_iter().map(|it| it.node).chain([base])).collect()
}

/// As it is written, in snake_case, in camelCase and in PascalCase.
fn spellings(name: &str) -> Vec<String> {
    std::iter::once(name.to_owned()).chain(quorum_graph::words::cases(name).into_iter().flatten()).collect()
}

fn kind_of(path: &str) -> FileKind {
    const TEMPLATES: [&str; 9] = ["html", "htm", "jinja", "j2", "hbs", "ejs", "tmpl", "twig", "erb"];
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    match Language::of_path(path) {
        _ if is_auxiliary(path) => FileKind::Test,
        _ if path.split('/').any(|folder| matches!(folder, "migrations" | "Migrations" | "migrate")) => {
            FileKind::Migration
        }
        _ if locale_of(path).is_some() => FileKind::Translation,
        Some(language) if language.family().is_some() => FileKind::Code,
        Some(_) => FileKind::Document,
        None if TEMPLATES.contains(&extension) => FileKind::Template,
        None if quorum_index::language_without_grammar(path).is_some() => FileKind::Code,
        None => FileKind::Config,
    }
}
