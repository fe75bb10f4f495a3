//! Reads the source that hits show. Only the router does so, whichever vendor found them.

use std::collections::{BTreeSet, HashMap};
use std::io::Read;
use std::path::Path;

use quorum_graph::{Kind, Node};
use quorum_index::terms::WINDOW_LINES;
use rayon::prelude::*;

use super::focus::{Focus, Line};
use super::masking::masked;
use crate::answer::{Excerpt, Form};

/// Lines past this much of a file are given by number alone.
const MAX_READ_BYTES: u64 = 32 << 20;
const MAX_LINE_CHARS: usize = 160;
const MAX_SIGNATURE_CHARS: usize = 200;
const MAX_SITES: usize = 50;
const PASSAGE_LINES: usize = 16;
/// A definition that is at most this many times its allowance is shown whole, as folds would save little.
const SPARED_FOR_WHOLE: usize = 2;
/// Lines past this many of one hit are not weighed.
const MAX_FOCUSED_LINES: usize = 5_000;
const COMMENT_STARTS: [&str; 4] = ["//", "#", "/*", "*"];
const IMPORT_STARTS: [&str; 4] = ["import ", "from ", "use ", "} from "];
/// More lines than this above a name are overloads, which say less than the body.
const MAX_DECORATOR_LINES: u32 = 6;
const DOC_LINES: u32 = 3;
/// A class or a file that is longer than this shows an outline.
const OUTLINE_FROM: usize = 60;

/// A file's lines. One that can't be read has none.
pub(super) struct Text {
    text: String,
    starts: Vec<usize>,
}

pub(super) struct Sources<'a> {
    root: &'a Path,
    /// What a long line is cut around.
    sought: Vec<&'a str>,
    focus: Focus,
    masks_secrets: bool,
    files: HashMap<String, Text>,
}

/// What to show of one hit.
pub(super) struct Wanted<'a> {
    pub(super) path: &'a str,
    pub(super) node: Option<Node<'a>>,
    pub(super) form: Form,
    pub(super) lines: &'a [u32],
    /// The most lines of a body.
    pub(super) allowance: usize,
    /// Whether it was found by its words, and is shown by them. Else it was asked for, and is wanted whole.
    pub(super) is_focused: bool,
}

impl Text {
    fn read(root: &Path, path: &str, masks_secrets: bool) -> Text {
        let mut bytes = Vec::new();
        _ = std::fs::File::open(root.join(path)).and_then(|file| {
            bytes.reserve_exact(file.metadata()?.len().min(MAX_READ_BYTES) as usize + 1);
            file.take(MAX_READ_BYTES).read_to_end(&mut bytes)
        });
        let text = Some(quorum_index::decode(&bytes).into_owned())
            .filter(|text| !text[..text.floor_char_boundary(1024)].contains('\0'))
            .unwrap_or_default();
        let text = if masks_secrets { masked(root, path, text) } else { text };
        let starts = std::iter::once(0)
            .chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1))
            .filter(|&start| start < text.len())
            .collect();
        Text { text, starts }
    }

    pub(super) fn line_count(&self) -> u32 {
        self.starts.len() as u32
    }

    fn line(&self, number: u32) -> Option<&str> {
        let index = (number as usize).checked_sub(1)?;
        Some(
            self.text[*self.starts.get(index)?..self.starts.get(index + 1).map_or(self.text.len(), |&next| next)]
                .trim_end(),
        )
    }
}

impl<'a> Sources<'a> {
    pub(super) fn new(root: &'a Path, sought: Vec<&'a str>, focus: Focus, masks_secrets: bool) -> Sources<'a> {
        Sources { root, sought, focus, masks_secrets, files: HashMap::new() }
    }

    /// Reads these on all cores. They have been checked to lie inside the root.
    pub(super) fn read_ahead<'p>(&mut self, paths: impl Iterator<Item = &'p str>) {
        let paths: Vec<&str> = paths.collect::<BTreeSet<_>>().into_iter().collect();
        let read = |path: &&str| ((*path).to_owned(), Text::read(self.root, path, self.masks_secrets));
        self.files = paths.par_iter().with_min_len(4).map(read).collect();
    }

    /// `path` has been checked to lie inside the root.
    pub(super) fn text(&mut self, path: &str) -> &Text {
        self.files.entry(path.to_owned()).or_insert_with(|| Text::read(self.root, path, self.masks_secrets))
    }

    /// One line, without its indentation.
    pub(super) fn line(&mut self, path: &str, number: u32) -> Option<String> {
        self.text(path);
        self.files[path].line(number).map(|line| self.clipped(line.trim_start()))
    }

    fn clipped(&self, line: &str) -> String {
        let Some((end, _)) = line.char_indices().nth(MAX_LINE_CHARS) else { return line.to_owned() };
        match self.sought.iter().filter_map(|text| line.find(text)).min().filter(|&at| at + 20 > end) {
            Some(at) => format!(
                "…{}…",
                line[line.floor_char_boundary(at.saturating_sub(40))..]
                    .chars()
                    .take(MAX_LINE_CHARS)
                    .collect::<String>()
            ),
            None => format!("{}…", &line[..end]),
        }
    }

    /// A definition's head on one line.
    pub(super) fn signature(&mut self, node: Node) -> Option<String> {
        let text = self.text(node.path());
        let words = (node.line()..=node.header_end_line())
            .filter_map(|number| text.line(number))
            .flat_map(str::split_whitespace);
        let joined = words
            .take(MAX_SIGNATURE_CHARS)
            .collect::<Vec<_>>()
            .join(" ")
            .replace("( ", "(")
            .replace(", )", ")")
            .replace(" )", ")");
        let joined = joined.trim_end_matches(['{', ' ']);
        let clipped = joined
            .char_indices()
            .nth(MAX_SIGNATURE_CHARS)
            .map_or(joined.to_owned(), |(end, _)| format!("{}…", &joined[..end]));
        Some(clipped).filter(|signature| !signature.is_empty())
    }

    pub(super) fn excerpt(&mut self, wanted: &Wanted) -> Excerpt {
        self.text(wanted.path);
        let numbers: BTreeSet<u32> = match wanted.form {
            Form::Sites => wanted.lines.iter().copied().take(MAX_SITES).collect(),
            Form::Signature => wanted.node.filter(|node| !node.is_file()).map(Node::line).into_iter().collect(),
            Form::Body => self.focused(wanted).unwrap_or_else(|| self.whole(wanted)),
        };
        let text = &self.files[wanted.path];
        let lines: Vec<(u32, &str)> =
            numbers.into_iter().filter_map(|number| Some((number, text.line(number)?))).collect();
        let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let shared = lines.iter().filter(|(_, line)| !line.is_empty()).map(|(_, line)| indent(line)).min().unwrap_or(0);
        let shown = |line: &str| {
            self.clipped(&line[if wanted.form == Form::Body { shared.min(line.len()) } else { indent(line) }..])
        };
        Excerpt { form: wanted.form, lines: lines.into_iter().map(|(number, line)| (number, shown(line))).collect() }
    }

    /// A definition's head, and the lines of its own that bear on the question. None if it has no such line.
    fn focused(&self, wanted: &Wanted) -> Option<BTreeSet<u32>> {
        let text = &self.files[wanted.path];
        let definition = wanted.node.filter(|node| !node.is_file());
        let is_short = definition.is_some_and(|node| node.lines().len() <= wanted.allowance * SPARED_FOR_WHOLE);
        if !wanted.is_focused {
            return None;
        }
        if let Some(node) = definition
            && is_short
        {
            return Some(body(node, node.lines().len().min(OUTLINE_FROM)).into_iter().collect());
        }
        let range = match (definition, wanted.lines.first()) {
            (Some(node), _) => node.line() + 1..node.end_line() + 1,
            (None, Some(&first)) => first..first.saturating_add(WINDOW_LINES),
            (None, None) => 1..text.line_count() + 1,
        };
        // The methods of a class, and the functions of a file, are hits of their own.
        let holder =
            wanted.node.filter(|node| !node.kind().is_function() && (definition.is_some() || wanted.lines.is_empty()));
        let inner =
            holder.into_iter().flat_map(Node::children).filter(|it| it.kind().is_function() || it.kind().is_type());
        let hidden: BTreeSet<u32> = inner.flat_map(|node| node.lines().chain(node.doc())).collect();
        let doc = definition.map(Node::doc).unwrap_or_default();
        let line = |number: u32| {
            let text = text.line(number)?.trim_start();
            let is_comment = doc.contains(&number) || COMMENT_STARTS.iter().any(|start| text.starts_with(start));
            let is_import = definition.is_none() && IMPORT_STARTS.iter().any(|start| text.starts_with(start));
            (!is_import && !hidden.contains(&number)).then_some(Line { number, text, is_comment })
        };
        let lines: Vec<Line> = range.take(MAX_FOCUSED_LINES).filter_map(line).collect();
        let mut picked = self.focus.pick(&lines, wanted.allowance - usize::from(definition.is_some()));
        if picked.is_empty() && definition.is_none_or(|node| node.kind().is_function()) {
            return None;
        }
        picked.extend(definition.map(Node::line));
        // A fold takes as much room as the line that it hides.
        let gaps: Vec<u32> = picked.iter().filter(|&line| picked.contains(&(line + 2))).map(|line| line + 1).collect();
        picked.extend(gaps);
        Some(picked)
    }

    /// A definition or a passage from its top.
    fn whole(&self, wanted: &Wanted) -> BTreeSet<u32> {
        let has_outline =
            |node: &Node| !node.is_file() || (wanted.lines.is_empty() && node.children().next().is_some());
        if let Some(node) = wanted.node.filter(has_outline) {
            let matching =
                wanted.lines.iter().copied().filter(|line| *line >= node.line() && !node.doc().contains(line));
            return body(node, wanted.allowance).into_iter().chain(matching.take(MAX_SITES / 5)).collect();
        }
        let last = self.files[wanted.path].line_count();
        match wanted.lines.first() {
            Some(&first) => (first..=last).take(wanted.allowance.min(PASSAGE_LINES)).collect(),
            None => (1..=last).take(wanted.allowance).collect(),
        }
    }
}

/// The lines worth showing of a definition: a long docstring is folded, and a long class is an outline.
fn body(node: Node, allowance: usize) -> Vec<u32> {
    let first = if node.line() - node.start_line() > MAX_DECORATOR_LINES { node.line() } else { node.start_line() };
    let doc = node.doc();
    let is_folded = |line: &u32| doc.len() as u32 > DOC_LINES + 2 && (doc.start + DOC_LINES..doc.end).contains(line);
    let comment =
        (doc.start < node.start_line() && allowance > OUTLINE_FROM).then(|| doc.clone()).into_iter().flatten();
    let has_outline = !node.kind().is_function() && node.kind() != Kind::Section && node.children().next().is_some();
    let mut lines: Vec<u32> = if has_outline && node.lines().len() > OUTLINE_FROM.min(allowance) {
        let head = (!node.is_file()).then(|| (first..=node.header_end_line()).chain(doc.clone())).into_iter().flatten();
        // A field that a method assigns says little out of its place.
        let methods: Vec<Node> = node.children().filter(|member| member.kind().is_function()).take(allowance).collect();
        let members = node
            .children()
            .map(Node::line)
            .filter(|line| methods.iter().all(|method| method.line() == *line || !method.lines().contains(line)));
        let mut lines: Vec<u32> =
            comment.chain(head).filter(|line| !is_folded(line)).chain(members.take(allowance)).collect();
        // A file's outline has its classes' methods too, if all of them fit.
        let inner =
            node.children().filter(|class| node.is_file() && class.kind() == Kind::Class).flat_map(Node::children);
        let inner: Vec<u32> = inner.filter(|member| member.kind().is_function()).map(Node::line).collect();
        if lines.len() + inner.len() <= allowance.min(2 * OUTLINE_FROM) {
            lines.extend(inner);
        }
        lines
    } else {
        comment.chain(first..=node.end_line()).filter(|line| !is_folded(line)).take(allowance).collect()
    };
    lines.sort_unstable();
    lines.dedup();
    lines.truncate(allowance);
    lines
}
