//! The patch that renames a definition. Nothing here writes to the repository.

mod decide;
mod family;
mod names;
mod patch;
mod risks;

use std::collections::BTreeMap;

use quorum_graph::query::{Match, look_up};
use quorum_graph::{File, FileId, Graph, Kind, Node};
use quorum_index::{Repository, Snapshot};
use serde::Serialize;

use crate::findings::{Named, Site};
use crate::grep::Haystack;
use crate::structure::{is_distinctive, is_generated, reads_in_templates};
use decide::Decision;
use family::Family;

/// A rename, ready to apply.
pub struct Renaming {
    /// What is renamed: the definition that was asked for comes first.
    pub definitions: Vec<Named>,
    /// A unified diff.
    pub patch: String,
    /// How many names it changes.
    pub edits: usize,
    /// In how many files.
    pub files: usize,
    /// Those in code come first.
    pub review: Vec<Review>,
}

/// A line that needs a person's judgement.
pub struct Review {
    /// Where it is.
    pub site: Site,
    /// Why.
    pub reason: Reason,
    /// Its text, before the patch.
    pub text: String,
}

/// Why a line needs judgement. Where several hold, the first counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// The name there may also be another definition's, which keeps it. The patch changes it.
    Shared,
    /// The types don't tell what the name is.
    Untyped,
    /// A member of a like type, whose values may stand in for ours.
    Lookalike,
    /// Outside code may know the definition by its name.
    KnownOutside,
    /// The name is in a macro's body, or in source that was not parsed.
    Unparsed,
    /// The file is not UTF-8, so the patch leaves it out.
    Encoding,
    /// The name is in a string.
    String,
    /// The name is in a template, config or the like.
    OtherFile,
    /// With the patch, something on the line resolves otherwise.
    Rebound,
    /// The name is in a comment or a document.
    Prose,
}

/// Why there is no patch.
pub enum Refusal {
    /// Nothing has that name. Holds close ones.
    Missing(Vec<Named>),
    /// Several unrelated definitions have it.
    Ambiguous(Vec<Named>),
    /// It is a file, a route, a constructor or the like.
    Unsupported(Kind),
    /// In this language, calls are matched by name, and other uses are not known.
    OnlyOutline(&'static str),
    /// An outside trait, or the language, fixes its name.
    Fixed,
    /// It has that name already.
    Unchanged,
    /// The new name is no identifier.
    Invalid,
    /// The new name is a keyword.
    Keyword,
    /// The new name means something else here.
    Taken(Site),
    /// The new name is private to its package, and this line of another uses it.
    Hidden(Site),
    /// The index could not be read.
    Index(quorum_index::Error),
}

impl From<quorum_index::Error> for Refusal {
    fn from(error: quorum_index::Error) -> Refusal {
        Refusal::Index(error)
    }
}

/// The reason for each line that has one.
#[derive(Default)]
struct Reviews<'g>(BTreeMap<(&'g str, u32), Reason>);

impl<'g> Reviews<'g> {
    fn add(&mut self, path: &'g str, line: u32, reason: Reason) {
        let known = self.0.entry((path, line)).or_insert(reason);
        *known = reason.min(*known);
    }

    fn with_text(self, repository: &Repository) -> Vec<Review> {
        let mut reviews = Vec::new();
        for same_file in Vec::from_iter(self.0).chunk_by(|a, b| a.0.0 == b.0.0) {
            let bytes = quorum_index::read_inside(repository.root(), same_file[0].0.0).unwrap_or_default();
            let text = quorum_index::decode(&bytes);
            let lines: Vec<&str> = text.lines().collect();
            for &((path, line), reason) in same_file {
                let text = lines.get(line as usize - 1).map_or("", |text| text.trim());
                reviews.push(Review { site: Site::new(path, line), reason, text: text.to_owned() });
            }
        }
        reviews.sort_by_key(|review| review.reason);
        reviews
    }
}

/// Plans the rename of `symbol`, which is spelt as in a question.
pub fn plan(repository: &Repository, index: &Snapshot, symbol: &str, new_name: &str) -> Result<Renaming, Refusal> {
    let graph = index.graph();
    let mut family = subject(graph, symbol)?;
    let name = family.name();
    names::check(&family, new_name)?;

    let files = graph.files().map(|file| (file.path(), Some(file.id))).collect();
    let haystack = Haystack::new(repository.root(), Some(index), files, &|| false);
    let mut reviews = Reviews::default();
    let mut sources: Vec<FileId> = Vec::new();
    for (path, occurrences) in haystack.occurrences(&[name], |path| !is_generated(path)) {
        let Some(file) = graph.file_at(path) else { continue };
        if family.speaks_language_of(file) {
            sources.push(file.id);
            continue;
        }
        for found in occurrences {
            if is_distinctive(name) || found.looks_like_code() || found.is_whole_string() {
                reviews.add(path, found.line, reason_of_other(file));
            }
        }
    }
    for (path, line) in reads_in_templates(&haystack, family.nodes()) {
        reviews.add(path, line, Reason::OtherFile);
    }
    let occurrences = repository.occurrences(index, &sources, name)?;
    family.add_namesakes_declared_at_uses(&occurrences);

    let mut edited = Vec::new();
    for in_file in &occurrences {
        let path = graph.file(in_file.file).path();
        let mut edits = Vec::new();
        for (token, decision) in decide::each(&family, in_file) {
            let Decision { edit, review } = decision;
            edits.extend(edit.map(|edit| (token, edit)));
            if let Some(reason) = review {
                reviews.add(path, token.line, reason);
            }
        }
        if !edits.is_empty() {
            edited.push(patch::Edited { source: in_file, file: graph.file(in_file.file), edits });
        }
    }
    let edited_files: Vec<FileId> = edited.iter().map(|it| it.file.id).collect();
    names::check_in_files(&family, &edited, &repository.occurrences(index, &edited_files, new_name)?, new_name)?;
    risks::add_outside_users(&family, &occurrences, &mut reviews);

    let patch = patch::Patch::of(repository, &family, &edited, new_name, &mut reviews);
    risks::add_rebound_lines(graph, repository.with_overlay(index, &patch.contents)?.graph(), &mut reviews);
    Ok(Renaming {
        definitions: Named::all(family.nodes().iter().copied()),
        files: patch.contents.len(),
        edits: patch.edits,
        patch: patch.diff,
        review: reviews.with_text(repository),
    })
}

fn subject<'g>(graph: &'g Graph, symbol: &str) -> Result<Family<'g>, Refusal> {
    let reading = look_up(graph, symbol);
    let (Match::Exact | Match::Several, Some(&first)) = (reading.matched, reading.candidates.first()) else {
        return Err(Refusal::Missing(Named::all(reading.candidates)));
    };
    let first = first.extended();
    if !is_renamable(first) {
        return Err(Refusal::Unsupported(first.kind()));
    }
    if let Some(language) = first.file().language()
        && first.file().is_outline()
    {
        return Err(Refusal::OnlyOutline(language.as_str()));
    }
    let family = Family::of(first);
    if reading.candidates.iter().any(|&other| !family.has(other)) {
        return Err(Refusal::Ambiguous(Named::all(reading.candidates)));
    }
    Ok(family)
}

fn is_renamable(node: Node) -> bool {
    let kind = node.kind();
    let is_named_thing = kind.is_data() || kind.is_type() || kind.is_function();
    node.file().is_code() && is_named_thing && !matches!(kind, Kind::Constructor | Kind::Extension)
}

fn reason_of_other(file: File) -> Reason {
    if quorum_index::terms::is_plain_prose(file.path()) || matches!(file.path().rsplit('.').next(), Some("md" | "rst"))
    {
        Reason::Prose
    } else {
        Reason::OtherFile
    }
}
