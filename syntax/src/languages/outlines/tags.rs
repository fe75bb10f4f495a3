//! A tags query's matches as facts.
//!
//! A pattern captures `@name`, and the whole as `@definition.KIND` or `@reference.call`, as tree-sitter's own queries do.
//! With `@ignore.call`, that name is no call.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashSet;
use tree_sitter::Query;

use crate::builder::Builder;
use crate::tree::{Grammar, Match, Tree};
use crate::{DefId, Definition, ExprId, Extraction, Kind, Name, Role};

/// A longer one is generated, or is no name.
const MAX_NAME_BYTES: usize = 256;

pub(super) struct Tags {
    grammar: Grammar,
    query: Query,
}

struct Tag {
    /// None for a call.
    kind: Option<Kind>,
    name: Range<u32>,
    whole: Range<u32>,
}

impl Tags {
    pub(super) fn new(language: tree_sitter::Language, query: &str) -> Tags {
        let query = Query::new(&language, query).expect("the tests compile each query");
        Tags { grammar: Grammar::new(language, &[], &[]), query }
    }

    pub(super) fn read(&'static self, source: &str) -> Extraction {
        let (tree, matches) = Tree::query(&self.grammar, source, &self.query);
        let mut tags: Vec<Tag> = matches.iter().filter_map(tag).collect();
        // Of two tags of one name, a definition wins over a call, and the earlier pattern over the later.
        tags.sort_by_key(|tag| tag.kind.is_none());
        let ignored = matches.iter().filter(|captures| captured(captures, "ignore.call").is_some());
        let mut taken: FxHashSet<u32> = ignored.filter_map(|it| Some(captured(it, "name")?.start)).collect();
        tags.retain(|tag| taken.insert(tag.name.start));
        tags.sort_by_key(|tag| (tag.whole.start, Reverse(tag.whole.end)));

        let mut builder = Builder::new(&tree, false);
        let mut open: Vec<(DefId, u32)> = Vec::new();
        for tag in tags {
            open.retain(|&(_, end)| tag.whole.start < end);
            let around = open.last().map(|&(id, _)| id);
            let name = tree.text(tag.name.clone());
            match tag.kind {
                Some(kind) => open.push((define(&mut builder, kind, &tag, around), tag.whole.end)),
                None => {
                    builder.owner = around;
                    builder.refer_to_byte(Role::Call, ExprId::UNKNOWN, Name::of(name), tag.name.start);
                }
            }
        }
        builder.finish()
    }
}

fn captured(captures: &Match, wanted: &str) -> Option<Range<u32>> {
    captures.iter().find(|(capture, _)| *capture == wanted).map(|(_, range)| range.clone())
}

fn tag(captures: &Match) -> Option<Tag> {
    let name = captured(captures, "name")?;
    let (capture, whole) = captures.iter().find(|(capture, _)| capture.contains('.'))?;
    let kind = match *capture {
        "definition.class" => Some(Kind::Class),
        "definition.interface" => Some(Kind::Interface),
        "definition.enum" => Some(Kind::Enum),
        "definition.type" => Some(Kind::Type),
        "definition.module" => Some(Kind::Module),
        "definition.extension" => Some(Kind::Extension),
        "definition.function" => Some(Kind::Function),
        "definition.constructor" => Some(Kind::Constructor),
        "definition.variable" => Some(Kind::Variable),
        _ => None,
    };
    // A call lies where its name does, so that those of a chain come in order.
    let whole = if kind.is_some() { whole.clone() } else { name.clone() };
    (1..=MAX_NAME_BYTES).contains(&name.len()).then_some(Tag { kind, name, whole })
}

fn define(builder: &mut Builder, kind: Kind, tag: &Tag, parent: Option<DefId>) -> DefId {
    let (name, line) = (builder.tree.text(tag.name.clone()), builder.line_at(tag.name.start));
    let end_line = builder.line_at(tag.whole.end.saturating_sub(1)).max(line);
    let is_member = parent.is_some_and(|parent| builder.definition(parent).kind.is_type());
    let kind = match kind {
        Kind::Function if is_member => Kind::Method,
        Kind::Variable if is_member => Kind::Field,
        kind => kind,
    };
    let definition = Definition {
        parent,
        column: builder.tree.lines.column(tag.name.start),
        start_line: builder.line_at(tag.whole.start).min(line),
        end_line,
        ..Definition::new(name.to_owned(), kind, line)
    };
    let definitions = &mut builder.facts.definitions;
    match definitions.last_mut() {
        // The clauses or overloads of a function stand together, and no name could tell them apart.
        Some(last) if (last.name.as_str(), last.kind, last.parent) == (name, kind, parent) => last.end_line = end_line,
        _ => definitions.push(definition),
    }
    DefId(definitions.len() as u32 - 1)
}
