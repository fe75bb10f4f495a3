//! A file's path and definitions, and the table that finds a definition by its name.

use quorum_segments::{Inverted, Layer, native};
use quorum_syntax::{Damage, Definition, Kind, Language, Name, Record};
use rkyv::{Archive, Deserialize, Serialize};
use rustc_hash::FxHashMap;

use crate::citations::{Citation, record_of};
use crate::places;

/// Whoever finds a node by this compares the names too, so it can be short.
pub(crate) fn name_key(name: Name) -> u32 {
    (name.0 ^ name.0 >> 32) as u32 >> 4
}

#[derive(Clone, Copy)]
pub(crate) enum Flag {
    Exported = 1,
    Decorated = 2,
    Private = 4,
    Test = 8,
}

/// What many nodes have in common, as all of it is counted from the node's own line and place. So it is stored once.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Details {
    /// How many nodes back its parent is, or 0 if that is the file.
    pub(crate) parent: u32,
    /// How many nodes on its last child is.
    pub(crate) last_child: u32,
    pub(crate) start_line: i32,
    pub(crate) header_end_line: i32,
    pub(crate) end_line: i32,
    pub(crate) doc_start: i32,
    pub(crate) doc_lines: u32,
    pub(crate) signature: u32,
    pub(crate) supertypes: u8,
}

#[derive(Clone, Copy)]
pub(crate) struct OutlineNode {
    /// Where its name starts in the outline's text. It ends where the next starts.
    name: u32,
    line: u32,
    pub(crate) kind: Kind,
    pub(crate) flags: u8,
    pub(crate) details: Details,
}

#[derive(Archive, Serialize, Deserialize, Clone, Copy, Default)]
pub(crate) struct FileTraits {
    pub(crate) language: Option<Language>,
    pub(crate) damage: Option<Damage>,
    pub(crate) is_test: bool,
    pub(crate) is_auxiliary: bool,
    /// Whether the linker must look at it even if it has no wires.
    pub(crate) is_for_linker: bool,
}

/// One file. Its first node stands for itself, and is named by its path.
pub(crate) struct Outline {
    pub(crate) traits: FileTraits,
    text: String,
    pub(crate) nodes: Vec<OutlineNode>,
    pub(crate) citations: Vec<Citation>,
    /// Sorted.
    pub(crate) offers: Vec<u32>,
}

impl Outline {
    pub(crate) fn new(
        path: &str,
        language: Option<Language>,
        lines: u32,
        damage: Option<Damage>,
        definitions: &[Definition],
    ) -> Outline {
        let is_test = places::is_test(path);
        let is_auxiliary = places::is_auxiliary(path);
        let is_for_linker = crate::wiring::is_found_by_place(path, language)
            || definitions.iter().any(|definition| definition.kind == Kind::Route);
        let mut outline = Outline {
            traits: FileTraits { language, damage, is_test, is_auxiliary, is_for_linker },
            text: String::with_capacity(path.len() + definitions.iter().map(|it| it.name.len()).sum::<usize>()),
            nodes: Vec::with_capacity(definitions.len() + 1),
            citations: Vec::new(),
            offers: Vec::new(),
        };
        outline.push(path, &Definition { end_line: lines.max(1), ..Definition::new(String::new(), Kind::File, 1) });
        for definition in definitions {
            // A component is named by its file.
            let is_component = definition.name.is_empty() && definition.kind == Kind::Function;
            outline.push(if is_component { places::component_name(path) } else { &definition.name }, definition);
        }
        outline
    }

    fn push(&mut self, name: &str, definition: &Definition) {
        let at = self.nodes.len() as u32;
        let line = definition.line;
        let parent = definition.parent.map_or(0, |parent| parent.0 + 1);
        if let Some(holder) = self.nodes.get_mut(parent as usize) {
            holder.details.last_child = at - parent;
        }
        let from_line = |other: u32| other.wrapping_sub(line).cast_signed();
        let details = Details {
            parent: if parent == 0 { 0 } else { at - parent },
            last_child: 0,
            start_line: from_line(definition.start_line),
            header_end_line: from_line(definition.header_end_line),
            end_line: from_line(definition.end_line),
            doc_start: if definition.doc.is_empty() { 0 } else { from_line(definition.doc.start) },
            doc_lines: definition.doc.len() as u32,
            signature: definition.signature,
            supertypes: definition.supertypes,
        };
        let flags = [
            (Flag::Exported, definition.exported),
            (Flag::Decorated, definition.decorated),
            (Flag::Private, definition.private),
            (Flag::Test, definition.test),
        ];
        let flags = flags.into_iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag as u8).sum();
        self.nodes.push(OutlineNode { name: self.text.len() as u32, line, kind: definition.kind, flags, details });
        self.text.push_str(name);
    }

    pub(crate) fn name(&self, at: usize) -> &str {
        let end = self.nodes.get(at + 1).map_or(self.text.len(), |next| next.name as usize);
        &self.text[self.nodes[at].name as usize..end]
    }

    /// The file's own node is its own parent.
    pub(crate) fn parent(&self, at: usize) -> usize {
        match self.nodes[at].details.parent {
            0 => 0,
            distance => at - distance as usize,
        }
    }

    /// The keys that find a node: that of its name, or those of a file's name and its module's, and that of the
    /// decision record which it is.
    pub(crate) fn name_keys(&self, at: usize) -> impl Iterator<Item = u32> + use<> {
        let is_prose = self.traits.language.is_some_and(|language| language.family().is_none());
        let record = is_prose.then(|| record_of(self.nodes[at].kind, self.name(at))).flatten();
        let name = self.name(at);
        let is_file = at == 0;
        let own = if is_file { places::split(name).1 } else { name };
        let module = is_file.then(|| Name::of(places::split(places::module_path(name)).1));
        std::iter::once(Name::of(own)).chain(module).chain(record.map(Record::name)).map(name_key)
    }
}

/// Each range ends where that of the next file starts.
#[derive(Archive, Serialize)]
pub(crate) struct FileRecord {
    pub(crate) first_node: u32,
    first_citation: u32,
    first_offer: u32,
    /// Its path, without a visit to its node.
    path: [u32; 2],
    pub(crate) traits: FileTraits,
}

#[derive(Archive, Serialize)]
pub(crate) struct NodeRecord {
    name: u32,
    pub(crate) line: u32,
    pub(crate) details: u32,
    pub(crate) file: u16,
    pub(crate) kind: Kind,
    pub(crate) flags: u8,
}

/// `files` and `nodes` have one more record, which ends the last.
#[derive(Archive, Serialize)]
pub(crate) struct Outlines {
    pub(crate) files: Vec<FileRecord>,
    /// Apart from the names, so that a pass over all paths reads few pages.
    paths: String,
    pub(crate) nodes: Vec<NodeRecord>,
    pub(crate) details: Vec<Details>,
    text: String,
    citations: Vec<Citation>,
    offers: Vec<u32>,
    /// From a [`name_key`] to nodes.
    pub(crate) names: Inverted,
}

impl Layer for Outlines {
    type Record = Outline;

    const SEGMENT_BYTES: usize = 48 << 20;

    fn weight(outline: &Outline) -> usize {
        outline.text.len() + size_of_val(&outline.nodes[..]) + size_of_val(&outline.citations[..])
    }

    fn of(outlines: Vec<Outline>) -> Outlines {
        let mut files = Vec::new();
        let mut paths = String::new();
        let mut text = String::new();
        let mut nodes = Vec::with_capacity(outlines.iter().map(|it| it.nodes.len()).sum::<usize>() + 1);
        let mut citations = Vec::new();
        let mut offers = Vec::new();
        let mut names = Vec::with_capacity(nodes.capacity());
        let mut details = Vec::new();
        let mut known = FxHashMap::default();
        let last = Outline::new("", None, 0, None, &[]);
        for (file, outline) in outlines.into_iter().chain([last]).enumerate() {
            let [first_node, first_citation, first_offer, path] =
                [nodes.len(), citations.len(), offers.len(), paths.len()].map(|it| it as u32);
            paths.push_str(outline.name(0));
            let path = [path, paths.len() as u32];
            files.push(FileRecord { first_node, first_citation, first_offer, path, traits: outline.traits });
            for (at, &OutlineNode { name, line, kind, flags, details: own }) in outline.nodes.iter().enumerate() {
                let details = *known.entry(own).or_insert_with(|| {
                    details.push(own);
                    details.len() as u32 - 1
                });
                names.extend(outline.name_keys(at).map(|key| (key, nodes.len() as u32, ())));
                nodes.push(NodeRecord {
                    name: text.len() as u32 + name,
                    line,
                    details,
                    file: file as u16,
                    kind,
                    flags,
                });
            }
            text.push_str(&outline.text);
            citations.extend(outline.citations);
            offers.extend(outline.offers);
        }
        Outlines { files, paths, nodes, details, text, citations, offers, names: Inverted::of(names.iter().copied()) }
    }

    fn records(segment: &ArchivedOutlines, wanted: &[u32]) -> Vec<Outline> {
        wanted.iter().map(|&file| segment.outline(file as usize)).collect()
    }
}

impl ArchivedOutlines {
    #[inline]
    pub(crate) fn name(&self, node: usize) -> &str {
        &self.text[self.nodes[node].name.to_native() as usize..self.nodes[node + 1].name.to_native() as usize]
    }

    #[inline]
    pub(crate) fn path(&self, file: &ArchivedFileRecord) -> &str {
        &self.paths[file.path[0].to_native() as usize..file.path[1].to_native() as usize]
    }

    pub(crate) fn citations(&self, file: usize) -> impl Iterator<Item = Citation> {
        let [start, end] = [file, file + 1].map(|it| self.files[it].first_citation.to_native() as usize);
        self.citations[start..end].iter().map(native)
    }

    pub(crate) fn outline(&self, file: usize) -> Outline {
        let [own, next] = [&self.files[file], &self.files[file + 1]];
        let [first, end] = [own, next].map(|it| it.first_node.to_native() as usize);
        let [text_start, text_end] = [first, end].map(|node| self.nodes[node].name.to_native());
        let node = |record: &ArchivedNodeRecord| OutlineNode {
            name: record.name.to_native() - text_start,
            line: record.line.to_native(),
            kind: native(&record.kind),
            flags: record.flags,
            details: native(&self.details[record.details.to_native() as usize]),
        };
        let offers = &self.offers[own.first_offer.to_native() as usize..next.first_offer.to_native() as usize];
        Outline {
            traits: native(&own.traits),
            text: self.text[text_start as usize..text_end as usize].to_owned(),
            nodes: self.nodes[first..end].iter().map(node).collect(),
            citations: self.citations(file).collect(),
            offers: offers.iter().map(|key| key.to_native()).collect(),
        }
    }
}
