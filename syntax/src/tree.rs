//! A syntax tree copied into one array. Walking that is several times cheaper than asking tree-sitter node by node.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use tree_sitter::{ParseOptions, Parser, Query, QueryCursor, QueryCursorOptions, StreamingIterator};

use crate::wiring::Forms;
use crate::{Damage, Extraction};

/// Extraction recurses once or twice for each level.
const MAX_DEPTH: usize = 2_000;
/// Grafts may lie in grafts, so each gets a part of that.
const MAX_GRAFT_DEPTH: usize = 200;
const ERROR_KIND: u16 = u16::MAX;
const MAX_PARSE_TIME: Duration = Duration::from_secs(10);

/// A grammar, with what to do for each kind of its nodes.
pub(crate) struct Grammar {
    language: tree_sitter::Language,
    kinds: Vec<(String, Treatment)>,
    fields: Vec<String>,
    forms: Option<&'static Forms>,
}

#[derive(Clone, Copy, PartialEq)]
enum Treatment {
    Named,
    /// A named node whose children tell nothing.
    Leaf,
    Token,
    Comment,
    Dropped,
}

impl Grammar {
    /// Of the unnamed nodes, only `tokens` and `leaves` are kept. The children of `leaves` are not.
    pub(crate) fn new(language: tree_sitter::Language, tokens: &[&str], leaves: &[&str]) -> Grammar {
        let kinds = (0..language.node_kind_count() as u16).map(|id| {
            let kind = language.node_kind_for_id(id).unwrap_or_default();
            let treatment = match language.node_kind_is_named(id) {
                true if kind.ends_with("comment") => Treatment::Comment,
                true if kind == "line_continuation" || kind.starts_with("preproc_") => Treatment::Dropped,
                true if leaves.contains(&kind) => Treatment::Leaf,
                true => Treatment::Named,
                false if leaves.contains(&kind) => Treatment::Leaf,
                false if tokens.contains(&kind) => Treatment::Token,
                false => Treatment::Dropped,
            };
            (kind.to_owned(), treatment)
        });
        let fields = (0..=language.field_count() as u16).map(|id| language.field_name_for_id(id).unwrap_or_default());
        Grammar { kinds: kinds.collect(), fields: fields.map(str::to_owned).collect(), language, forms: None }
    }

    pub(crate) fn with_forms(self, forms: &'static Forms) -> Grammar {
        Grammar { forms: Some(forms), ..self }
    }

    fn kind(&self, id: u16) -> (&str, Treatment) {
        self.kinds.get(usize::from(id)).map_or(("ERROR", Treatment::Named), |(kind, treatment)| (kind, *treatment))
    }

    /// Rust has one kind for a macro's tokens and an attribute's arguments, and only the arguments are worth copying.
    fn has_children(&self, treatment: Treatment, field: u16) -> bool {
        let is_arguments = || self.fields.get(usize::from(field)).is_some_and(|name| name == "arguments");
        treatment == Treatment::Named || (treatment == Treatment::Leaf && is_arguments())
    }

    fn parse(&self, source: &[u8], deadline: Instant) -> Option<tree_sitter::Tree> {
        thread_local!(static PARSER: RefCell<Parser> = RefCell::new(Parser::new()));
        PARSER.with_borrow_mut(|parser| {
            parser.set_language(&self.language).ok()?;
            let mut checks = 0u32;
            let mut in_time = |_: &_| {
                checks += 1;
                let late = checks.is_multiple_of(16) && Instant::now() > deadline;
                if late { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            let options = ParseOptions::new().progress_callback(&mut in_time);
            parser.parse_with_options(&mut |at, _| source.get(at..).unwrap_or_default(), None, Some(options))
        })
    }
}

/// The captures of one match of a query, by their names.
pub(crate) type Match<'q> = Vec<(&'q str, Range<u32>)>;

struct NodeData {
    kind: u16,
    field: u16,
    start: u32,
    end: u32,
    /// The index after the last descendant.
    after: u32,
}

pub(crate) struct Tree<'s> {
    grammar: &'static Grammar,
    pub(crate) source: &'s str,
    nodes: Vec<NodeData>,
    /// The roots of the parts that were parsed on their own, by where they start.
    grafts: FxHashMap<u32, u32>,
    deadline: Instant,
    pub(crate) lines: Lines,
    pub(crate) comments: Vec<Range<u32>>,
    pub(crate) damage: Option<Damage>,
}

impl<'s> Tree<'s> {
    /// The parser reads `masked`, which has the same offsets as the source.
    pub(crate) fn parse(grammar: &'static Grammar, source: &'s str, masked: &[u8]) -> Tree<'s> {
        Tree::with_original(grammar, source, masked).0
    }

    fn with_original(grammar: &'static Grammar, source: &'s str, masked: &[u8]) -> (Self, Option<tree_sitter::Tree>) {
        let (nodes, grafts, comments) = Default::default();
        let deadline = Instant::now() + MAX_PARSE_TIME;
        let mut tree =
            Tree { grammar, source, nodes, grafts, deadline, lines: Lines::of(source), comments, damage: None };
        let parsed = grammar.parse(masked, deadline);
        match &parsed {
            Some(parsed) => tree.copy(parsed, None),
            None => tree.damage = Some(Damage::TooSlow),
        }
        (tree, parsed)
    }

    /// The tree, and what a query matches in it within the time limit.
    pub(crate) fn query<'q>(grammar: &'static Grammar, source: &'s str, query: &'q Query) -> (Self, Vec<Match<'q>>) {
        let (mut tree, parsed) = Tree::with_original(grammar, source, source.as_bytes());
        let Some(parsed) = parsed else { return (tree, Vec::new()) };
        let mut cursor = QueryCursor::new();
        let deadline = tree.deadline;
        let mut found = Vec::new();
        cursor.set_max_start_depth(Some(MAX_DEPTH as u32));
        let mut in_time =
            |_: &_| if Instant::now() > deadline { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let options = QueryCursorOptions::new().progress_callback(&mut in_time);
        let mut matches = cursor.matches_with_options(query, parsed.root_node(), source.as_bytes(), options);
        while let Some(one) = matches.next() {
            let captures = one.captures().iter().map(|capture| {
                let name = query.capture_names()[capture.index as usize];
                let node = capture.node;
                (name, node.start_byte() as u32..node.end_byte() as u32)
            });
            found.push(captures.collect());
        }
        if Instant::now() > deadline {
            tree.damage = Some(Damage::TooSlow);
        }
        (tree, found)
    }

    /// Itself, with what an extractor makes of it.
    pub(crate) fn with(self, extract: impl for<'t> FnOnce(&'t Tree<'t>) -> Extraction) -> (Tree<'s>, Extraction) {
        let extraction = extract(&self);
        (self, extraction)
    }

    /// Parses a part of the source on its own, between the first of these pairs with which it has no error.
    pub(crate) fn graft(&mut self, range: Range<u32>, frames: &[[&str; 2]]) {
        let mut best: Option<(tree_sitter::Tree, usize)> = None;
        for [before, after] in frames.iter().take_while(|_| Instant::now() < self.deadline) {
            let text = [before, self.text(range.clone()), "\n", after].concat();
            let Some(parsed) = self.grammar.parse(text.as_bytes(), self.deadline) else { break };
            let is_clean = !parsed.root_node().has_error();
            if is_clean || best.is_none() {
                best = Some((parsed, before.len()));
            }
            if is_clean {
                break;
            }
        }
        match best {
            Some((parsed, shift)) => {
                self.grafts.insert(range.start, self.nodes.len() as u32);
                self.copy(&parsed, Some((range, shift)));
            }
            None => self.damage = Some(Damage::TooSlow),
        }
    }

    /// The root of the part that was grafted from this byte on.
    pub(crate) fn grafted(&self, start: u32) -> Option<Node<'_>> {
        self.grafts.get(&start).map(|&index| Node { tree: self, index })
    }

    /// Every node from this one on, those of grafts included.
    pub(crate) fn nodes_from(&self, first: usize) -> impl ExactSizeIterator<Item = Node<'_>> {
        (first as u32..self.nodes.len() as u32).map(|index| Node { tree: self, index })
    }

    /// `graft` is the range that was parsed, and the length of what was put before it.
    fn copy(&mut self, parsed: &tree_sitter::Tree, graft: Option<(Range<u32>, usize)>) {
        let has_error = parsed.root_node().has_error() && graft.is_none();
        let place = |byte: usize| match &graft {
            Some((range, shift)) => (range.start + byte.saturating_sub(*shift) as u32).min(range.end),
            None => byte as u32,
        };
        self.nodes.reserve(parsed.root_node().descendant_count());
        let mut cursor = parsed.walk();
        let mut open: Vec<usize> = Vec::new();
        loop {
            let node = cursor.node();
            let kind = node.kind_id();
            let treatment = self.grammar.kind(kind).1;
            if has_error && self.damage.is_none() && (node.is_error() || node.is_missing()) {
                self.damage = Some(Damage::SyntaxError(self.lines.at(node.start_byte() as u32)));
            }
            if treatment == Treatment::Comment {
                self.comments.extend(graft.is_none().then(|| node.start_byte() as u32..node.end_byte() as u32));
            } else if treatment != Treatment::Dropped {
                let index = self.nodes.len();
                let field = if treatment == Treatment::Token { 0 } else { cursor.field_id().map_or(0, u16::from) };
                let start = place(node.start_byte());
                let end = place(node.end_byte());
                self.nodes.push(NodeData { kind, field, start, end, after: index as u32 + 1 });
                if open.len() == if graft.is_some() { MAX_GRAFT_DEPTH } else { MAX_DEPTH } {
                    // With its own kind, it would be taken to have the children of that kind.
                    self.nodes[index].kind = ERROR_KIND;
                    self.damage.get_or_insert(Damage::TooDeep(self.lines.at(start)));
                } else if self.grammar.has_children(treatment, field) && cursor.goto_first_child() {
                    open.push(index);
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = open.pop() else { return };
                self.nodes[parent].after = self.nodes.len() as u32;
                cursor.goto_parent();
            }
        }
    }

    pub(crate) fn text(&self, range: Range<u32>) -> &'s str {
        self.source.get(range.start as usize..range.end as usize).unwrap_or_default()
    }

    pub(crate) fn starts_its_line(&self, byte: u32) -> bool {
        let before = &self.source.as_bytes()[..byte as usize];
        before.iter().rev().find(|byte| !matches!(byte, b' ' | b'\t')).is_none_or(|&byte| byte == b'\n')
    }

    pub(crate) fn root(&self) -> Option<Node<'_>> {
        (!self.nodes.is_empty()).then_some(Node { tree: self, index: 0 })
    }
}

/// Where each line starts.
pub(crate) struct Lines(Vec<u32>);

impl Lines {
    pub(crate) fn of(source: &str) -> Lines {
        Lines(std::iter::once(0).chain(memchr::memchr_iter(b'\n', source.as_bytes()).map(|at| at as u32 + 1)).collect())
    }

    /// The line of a byte, counted from 1.
    pub(crate) fn at(&self, byte: u32) -> u32 {
        self.0.partition_point(|&start| start <= byte) as u32
    }

    /// The bytes of these lines of the source.
    pub(crate) fn bytes(&self, lines: std::ops::RangeInclusive<u32>, source: &str) -> Range<u32> {
        let start = |line: u32| self.0.get(line as usize - 1).copied().unwrap_or(source.len() as u32);
        start(*lines.start())..start(lines.end() + 1)
    }

    /// The place of a byte in its line, counted from 1.
    pub(crate) fn column(&self, byte: u32) -> u32 {
        byte - self.0[self.at(byte) as usize - 1] + 1
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'t> {
    tree: &'t Tree<'t>,
    index: u32,
}

impl<'t> Node<'t> {
    fn data(self) -> &'t NodeData {
        &self.tree.nodes[self.index as usize]
    }

    pub(crate) fn kind(self) -> &'t str {
        self.tree.grammar.kind(self.data().kind).0
    }

    /// Those of its grammar.
    pub(crate) fn forms(self) -> Option<&'static Forms> {
        self.tree.grammar.forms
    }

    /// The field of its parent that it fills, or the empty string.
    pub(crate) fn role(self) -> &'t str {
        &self.tree.grammar.fields[usize::from(self.data().field)]
    }

    pub(crate) fn range(self) -> Range<u32> {
        self.data().start..self.data().end
    }

    pub(crate) fn text(self) -> &'t str {
        self.tree.text(self.range())
    }

    pub(crate) fn line(self) -> u32 {
        self.tree.lines.at(self.data().start)
    }

    pub(crate) fn column(self) -> u32 {
        self.tree.lines.column(self.data().start)
    }

    pub(crate) fn end_line(self) -> u32 {
        self.tree.lines.at(self.data().end.saturating_sub(1).max(self.data().start))
    }

    /// Its children, tokens included.
    pub(crate) fn parts(self) -> impl Iterator<Item = Node<'t>> + Clone + use<'t> {
        let tree = self.tree;
        let after = self.data().after;
        let within = move |index: u32| (index < after).then_some(Node { tree, index });
        std::iter::successors(within(self.index + 1), move |node| within(node.data().after))
    }

    fn is_token(self) -> bool {
        self.tree.grammar.kind(self.data().kind).1 == Treatment::Token
    }

    /// Its named children.
    pub(crate) fn children(self) -> impl Iterator<Item = Node<'t>> + Clone + use<'t> {
        self.parts().filter(|node| !node.is_token())
    }

    pub(crate) fn first(self) -> Option<Node<'t>> {
        self.children().next()
    }

    pub(crate) fn field(self, name: &str) -> Option<Node<'t>> {
        self.parts().find(|node| node.role() == name)
    }

    pub(crate) fn fields(self, name: &'static str) -> impl Iterator<Item = Node<'t>> + use<'t> {
        self.parts().filter(move |node| node.role() == name)
    }

    /// The named children of a field, if the field is there.
    pub(crate) fn items(self, field: &str) -> impl Iterator<Item = Node<'t>> + use<'t> {
        self.field(field).into_iter().flat_map(Node::children)
    }

    pub(crate) fn child(self, kind: &str) -> Option<Node<'t>> {
        self.children().find(|node| node.kind() == kind)
    }

    /// Itself and all inside it, in the order of the source.
    pub(crate) fn descendants(self) -> impl Iterator<Item = Node<'t>> + use<'t> {
        (self.index..self.data().after).map(move |index| Node { index, ..self })
    }

    /// The nodes up to so many before and after it, in the order of the source.
    pub(crate) fn around(self, count: u32) -> impl Iterator<Item = Node<'t>> + use<'t> {
        let end = (self.index + count).min(self.tree.nodes.len() as u32);
        (self.index.saturating_sub(count)..end).map(move |index| Node { index, ..self })
    }

    pub(crate) fn has_token(self, token: &str) -> bool {
        self.parts().any(|node| node.is_token() && node.kind() == token)
    }
}
