//! The vendor `scip`: a compiler's index, under our own paths, blast radii and hubs.

mod source;

use std::collections::HashMap;
use std::path::PathBuf;

use protobuf::Message;
use quorum_graph::{Definition, EdgeKind, Kind, Provenance};
use schemars::JsonSchema;
use scip::types::descriptor::Suffix;
use scip::types::occurrence::{Typed_enclosing_range, Typed_range};
use scip::types::{Document, Index, Occurrence, SymbolRole};
use serde::Deserialize;

use super::foreign::{Foreign, Format, Origin, Vouch};
use super::sketch::{Item, Sketch};
use crate::Options;
use source::{Source, Span};

const FORMAT: Format = Format { remake: "its indexer, such as scip-typescript or scip-python", read };

/// Reads a SCIP index.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    /// The file. The default is `{repo}/index.scip`.
    index: Option<PathBuf>,
    /// The folder that the indexer was run in, if that is not the repository's root.
    root: Option<PathBuf>,
}

pub(crate) fn scip(Settings { index, root }: Settings, options: &Options) -> Result<Foreign, String> {
    let repo = &options.setting.repo;
    let file = index.map_or_else(|| repo.join("index.scip"), |index| options.folder("index").join(index));
    Ok(Foreign::new(
        &FORMAT,
        file,
        root.map_or_else(|| repo.clone(), |root| options.folder("root").join(root)),
        options,
    ))
}

/// A document that is a file of the repository.
struct Indexed<'i> {
    document: &'i Document,
    file: Item,
    source: Source,
    /// The definitions that have a body, with its range, the outer ones first.
    bodies: Vec<(Span, Item)>,
}

#[derive(Default)]
struct Reader<'i> {
    sketch: Sketch,
    symbols: HashMap<&'i str, Item>,
}

fn read(bytes: &[u8], origin: &Origin) -> Result<(Sketch, Option<Vouch>), String> {
    let index = Index::parse_from_bytes(bytes).map_err(|error| format!("it is no SCIP index ({error})"))?;
    let mut reader = Reader::default();
    let documents: Vec<Indexed> =
        index.documents.iter().filter_map(|document| reader.define_all(document, origin)).collect();
    for indexed in &documents {
        reader.link_all(indexed);
    }
    Ok((reader.sketch, None))
}

fn range(occurrence: &Occurrence) -> Option<Span> {
    match &occurrence.typed_range {
        Some(Typed_range::SingleLineRange(at)) => Span::of(&[at.line, at.start_character, at.end_character]),
        Some(Typed_range::MultiLineRange(at)) => {
            Span::of(&[at.start_line, at.start_character, at.end_line, at.end_character])
        }
        _ => Span::of(&occurrence.range),
    }
}

fn body(occurrence: &Occurrence) -> Option<Span> {
    match &occurrence.typed_enclosing_range {
        Some(Typed_enclosing_range::SingleLineEnclosingRange(at)) => {
            Span::of(&[at.line, at.start_character, at.end_character])
        }
        Some(Typed_enclosing_range::MultiLineEnclosingRange(at)) => {
            Span::of(&[at.start_line, at.start_character, at.end_line, at.end_character])
        }
        _ => Span::of(&occurrence.enclosing_range),
    }
}

fn is_definition(occurrence: &Occurrence) -> bool {
    occurrence.symbol_roles & SymbolRole::Definition as i32 != 0
}

/// The innermost body around each position. Positions must rise from call to call.
fn owners(bodies: &[(Span, Item)]) -> impl FnMut(Span, Option<Item>) -> Option<Item> {
    let mut coming = bodies.iter().peekable();
    let mut open = Vec::new();
    move |at, except| {
        open.extend(std::iter::from_fn(|| coming.next_if(|(body, _)| body.start <= at.start)));
        open.retain(|(body, _): &&(Span, Item)| body.end >= at.end);
        open.iter().rev().map(|(_, item)| *item).find(|item| Some(*item) != except)
    }
}

impl<'i> Reader<'i> {
    fn define_all(&mut self, document: &'i Document, origin: &Origin) -> Option<Indexed<'i>> {
        let path = origin.inside(&document.relative_path)?;
        let source = Source::new(document, quorum_index::read_inside(&origin.repo, &path));
        let mut indexed = Indexed { document, file: self.sketch.file(&path), source, bodies: Vec::new() };
        let definitions = document.occurrences.iter().filter(|occurrence| is_definition(occurrence));
        let mut defined: Vec<(Span, Item, &str)> = definitions
            .filter_map(|occurrence| {
                Some((range(occurrence)?, self.define(occurrence, &mut indexed)?, &*occurrence.symbol))
            })
            .collect();
        defined.sort_by_key(|(at, ..)| at.start);
        indexed.bodies.sort_by_key(|(body, _)| (body.start, std::cmp::Reverse(body.end)));
        let mut owner = owners(&indexed.bodies);
        for (at, item, symbol) in defined {
            // A field that a method assigns belongs to the class that its symbol names.
            let class = symbol.rfind('#').and_then(|end| self.symbols.get(&symbol[..=end])).copied();
            let class = class.filter(|class| *class != item);
            let around = owner(at, Some(item));
            let outer = if self.sketch.definition(item).kind.is_data() { class.or(around) } else { around.or(class) };
            if let Some(outer) = outer {
                self.sketch.nest(item, outer);
            }
        }
        drop(owner);
        Some(indexed)
    }

    fn define(&mut self, occurrence: &'i Occurrence, indexed: &mut Indexed) -> Option<Item> {
        let at = range(occurrence)?;
        let body = body(occurrence);
        let descriptors = scip::symbol::parse_symbol(&occurrence.symbol).ok()?.descriptors;
        let suffixes: Vec<Suffix> =
            descriptors.iter().map(|descriptor| descriptor.suffix.enum_value_or_default()).collect();
        let name = descriptors.last()?.name.trim_matches(['<', '>']);
        let kind = match suffixes.last()? {
            _ if at.start == at.end || matches!(suffixes.last(), Some(Suffix::Namespace | Suffix::Package)) => {
                self.symbols.entry(&occurrence.symbol).or_insert(indexed.file);
                return None;
            }
            Suffix::Type => indexed.source.kind_of_type(at),
            Suffix::Method | Suffix::Macro => Kind::Function,
            Suffix::Term | Suffix::Meta if body.is_some() => Kind::Function,
            Suffix::Term if !suffixes.contains(&Suffix::Parameter) => Kind::Variable,
            _ => return None,
        };
        // An overload, a setter or another assignment is the same definition.
        if let Some(&known) = self.symbols.get(&*occurrence.symbol) {
            indexed
                .bodies
                .extend(body.filter(|_| self.sketch.file_of(known) == indexed.file).map(|body| (body, known)));
            return None;
        }
        let name = indexed.source.name(at).unwrap_or(name).to_owned();
        let [start_line, end_line] = body.unwrap_or(at).lines();
        let definition = Definition { start_line, end_line, ..Definition::new(name, kind, at.lines()[0]) };
        let item = self.sketch.define(indexed.file, definition);
        self.symbols.insert(&occurrence.symbol, item);
        indexed.bodies.extend(body.map(|body| (body, item)));
        Some(item)
    }

    /// scip-python writes an imported variable as `name.name.`.
    fn target(&self, symbol: &str) -> Option<Item> {
        let shorter = || {
            Some(&symbol[..=symbol.strip_suffix('.')?.rfind('.')?])
                .filter(|start| start.ends_with(&symbol[start.len()..]))
        };
        self.symbols.get(symbol).or_else(|| self.symbols.get(shorter()?)).copied()
    }

    fn link_all(&mut self, Indexed { document, file, source, bodies }: &Indexed) {
        let uses = document.occurrences.iter().filter(|occurrence| !is_definition(occurrence));
        let mut uses: Vec<(Span, Item)> =
            uses.filter_map(|used| Some((range(used)?, self.target(&used.symbol)?))).collect();
        uses.sort_by_key(|(at, _)| at.start);
        let is_module = |item: Item| self.sketch.file_of(item) == item;
        let with_module: Vec<_> =
            uses.iter().filter(|(_, to)| is_module(*to)).filter_map(|(at, _)| source.import_at(*at)).collect();
        let mut owner = owners(bodies);
        for (at, to) in uses {
            let from = owner(at, None).unwrap_or(*file);
            let to_file = self.sketch.file_of(to);
            let kind = self.sketch.definition(to).kind;
            let to = self
                .sketch
                .parent(to)
                .filter(|_| kind == Kind::Constructor && source.name(at) != Some(&self.sketch.definition(to).name))
                .unwrap_or(to);
            let is_in_header =
                self.sketch.definition(from).kind.is_type() && self.sketch.definition(from).line == at.lines()[0];
            let mut link = |from, site, to, kind| self.sketch.link(from, site, to, kind, Provenance::Extracted);
            let site = at.lines()[0];
            match source.import_at(at) {
                Some(statement) if to_file != *file => {
                    // Where the indexer lost the module, the names that it gives say which it is.
                    if to == to_file || !with_module.contains(&statement) {
                        link(*file, statement, to_file, EdgeKind::Imports);
                    }
                    if to != to_file {
                        link(*file, site, to, EdgeKind::ImportsName);
                    }
                }
                Some(_) => {}
                None if to == to_file => {}
                None if kind.is_type() && is_in_header && source.is_base(at) => {
                    link(from, site, to, EdgeKind::Inherits)
                }
                None if source.is_called(at, kind) => link(from, site, to, EdgeKind::Calls),
                None if from != to => link(from, site, to, EdgeKind::References),
                None => {}
            }
        }
        for information in &document.symbols {
            let bases = information.relationships.iter().filter(|relationship| relationship.is_implementation);
            for (from, to) in bases
                .filter_map(|base| self.target(&information.symbol).zip(self.target(&base.symbol)))
                .collect::<Vec<_>>()
            {
                let line = self.sketch.definition(from).line;
                let is_type = self.sketch.definition(from).kind.is_type();
                let kind = if is_type { EdgeKind::Inherits } else { EdgeKind::Overrides };
                if from != to && self.sketch.definition(from).kind != Kind::Constructor {
                    self.sketch.link(from, line, to, kind, Provenance::Extracted);
                }
            }
        }
    }
}
