//! Resolves the files that arrived, and those that looked at something which has changed.

use quorum_segments::{Writer, in_order};
use quorum_syntax::pack::Typing;
use quorum_syntax::{Kind, MemberUse, Name, WireKind};

use super::{Changes, Steps, distinct, in_only_one};
use crate::ducks::{Passed, UntypedUse};
use crate::resolve::{Resolution, Symbol, resolve};
use crate::stored::{Key, Remarks, StoredImport, Uses, name_key};
use crate::wiring::Holder;
use crate::{Edge, EdgeKind, File, FileId, Graph, Loader, Node, Program, UnresolvedCall};

/// What the resolver made of one file.
#[derive(Default, PartialEq)]
struct Resolved {
    uses: Uses,
    remarks: Remarks,
}

impl Resolved {
    /// None for a file that is new.
    fn stored(file: File) -> Option<Resolved> {
        let tables = &file.node().graph().tables;
        let id = [file.id.0];
        Some(Resolved { uses: tables.resolved.records(&id).pop()??, remarks: tables.remarks.records(&id).pop()?? })
    }
}

/// What follows from a file's other resolution.
#[derive(Default)]
struct Consequences {
    changes: Changes,
    unsettled: Vec<u32>,
}

impl Steps<'_> {
    pub(super) fn note_removals(&mut self, removed: &[File]) {
        for &file in removed {
            let old = Resolved::stored(file).unwrap_or_default();
            self.note(consequences(&self.graph, file, &old, &Resolved::default()));
        }
    }

    fn note(&mut self, consequences: Consequences) {
        self.changes.add(consequences.changes);
        self.unsettled.extend(consequences.unsettled);
    }

    /// Returns the files that it resolved.
    pub(super) fn resolve(&mut self, root_name: &str, loader: &dyn Loader) -> Vec<u32> {
        let (graph, sources) = (&self.graph, self.graph.sources());
        let tables = &graph.tables;
        let program = Program::new(graph, &sources, root_name, loader);
        let layout = self.changes.layout.then(|| {
            let entries = distinct(program.package_entries().map(|file| graph.file(file).node().key()));
            (program.layout_digest(), entries)
        });
        let files = if layout.as_ref().is_some_and(|(digest, _)| *digest != graph.findings.layout_digest) {
            (0..sources.len() as u32).collect()
        } else {
            let keys = distinct(std::mem::take(&mut self.changes.reads));
            let mut is_due = vec![false; sources.len()];
            let readers = keys.iter().flat_map(|key| tables.reads.holders(key.0));
            for file in readers.chain(self.arrived.iter().copied()) {
                is_due[file as usize] = true;
            }
            (0..).zip(is_due).filter_map(|(file, is_due)| is_due.then_some(file)).collect::<Vec<u32>>()
        };

        let is_first = tables.resolved.segments().is_empty();
        let work = |at: usize| {
            let file = graph.file(FileId(files[at]));
            let resolution = resolve(&program, file.id);
            let reads: Vec<u32> = resolution.reads.iter().map(|key| key.0).collect();
            let old = Resolved::stored(file);
            let new = keyed(file, resolution);
            let found =
                (!is_first).then(|| consequences(graph, file, old.as_ref().unwrap_or(&Resolved::default()), &new));
            let Resolved { uses, remarks } = new;
            let uses = Some(uses).filter(|new| old.as_ref().is_none_or(|old| old.uses != *new));
            let remarks = Some(remarks).filter(|new| old.as_ref().is_none_or(|old| old.remarks != *new));
            (uses, remarks, reads, found)
        };
        let mut resolved = Writer::new(&tables.resolved, self.shelf);
        let mut remarks = Writer::new(&tables.remarks, self.shelf);
        let mut reads = Writer::new(&tables.reads, self.shelf);
        let mut all = Consequences::default();
        in_order(files.len(), work, |at, (new_uses, new_remarks, new_reads, found)| {
            if let Some(record) = new_uses {
                resolved.replace(files[at], record);
            }
            if let Some(record) = new_remarks {
                remarks.replace(files[at], record);
            }
            reads.replace(files[at], new_reads);
            if let Some(found) = found {
                all.changes.add(found.changes);
                all.unsettled.extend(found.unsettled);
            }
        });
        drop(program);
        let finished = (resolved.keep_the_rest(), remarks.keep_the_rest(), reads.keep_the_rest());

        (self.graph.tables.resolved, self.graph.tables.remarks, self.graph.tables.reads) = finished;
        if let Some(layout) = layout {
            (self.graph.findings.layout_digest, self.graph.findings.package_entries) = layout;
        }
        all.changes.fits |= is_first;
        self.note(all);
        files
    }
}

/// `file` may be of the old graph.
fn consequences(graph: &Graph, file: File, old: &Resolved, new: &Resolved) -> Consequences {
    let mut changes = of_structure(graph, &old.uses, &new.uses);
    changes.fits &= file.node().by_semantics(|it| it.typing == Typing::MethodSets);
    changes.fits |= old.remarks.fills != new.remarks.fills;
    // The linker puts a constant's text into other files' keys, wherever its line is.
    let [old_texts, new_texts] =
        [old, new].map(|it| it.remarks.constants.iter().map(|it| (it.holder, &it.text, &it.values)));
    changes.links = old.remarks.wires != new.remarks.wires || old_texts.ne(new_texts);
    let passed = in_only_one(&old.remarks.passed, &new.remarks.passed);
    let unsettled = passed.filter_map(|passed| Some(graph.node_with(passed.function)?.file().id.0)).collect();
    Consequences { changes, unsettled }
}

/// What it changes that a file's types and methods are related otherwise.
pub(super) fn of_structure(graph: &Graph, old: &Uses, new: &Uses) -> Changes {
    let [old, new] = [old, new].map(|uses| distinct(uses.structure()));
    let mut changes = Changes::default();
    for &(kind, from, _) in in_only_one(&old, &new) {
        changes.hierarchy |= kind == EdgeKind::Inherits;
        changes.fits |= matches!(kind, EdgeKind::Inherits | EdgeKind::Extends);
        // No guess leads to an override or a prototype.
        if matches!(kind, EdgeKind::Overrides | EdgeKind::Declares) {
            changes.names.extend(graph.node_with(from).map(|node| name_key(Name::of(node.name()))));
        }
    }
    changes
}

/// A resolution in the form that is stored.
fn keyed(file: File, resolution: Resolution) -> Resolved {
    let graph = file.node().graph();
    // A definition may be missing from the outline of a file whose parse ran out of time.
    let node = |Symbol { file, def }: Symbol| {
        let file = Some(file).filter(|file| (file.0 as usize) < graph.files().len()).map(|file| graph.file(file))?;
        let at = def.map_or(0, |def| def.0 + 1);
        ((at as usize) < file.nodes().len()).then(|| file.node().later(at))
    };
    let own = |def| node(Symbol { file: file.id, def });
    let edges = resolution.links.iter().filter_map(|link| {
        let from = own(link.from)?.id;
        let to = node(link.to)?.id;
        Some(Edge {
            provenance: link.provenance,
            in_handler: link.in_handler,
            is_deferred: link.is_deferred,
            dispatch: link.dispatch.map(|receiver| node(receiver).map_or(to, |receiver| receiver.id)),
            ..Edge::new(link.kind, from, link.site, to)
        })
    });
    let uses = Uses::new(edges.collect(), &graph.numbering);

    let Resolution { mut unresolved, outside_imports, wires, untyped_uses, passed, .. } = resolution;
    unresolved.sort_by_key(|(reference, _)| reference.owner);
    let mut remarks = Remarks::default();
    remarks.unresolved.extend(unresolved.into_iter().filter_map(|(it, why)| {
        Some(UnresolvedCall {
            from: own(it.owner)?.key(),
            site: it.line,
            name: it.name,
            why,
            in_handler: it.in_handler,
        })
    }));
    remarks.outside_imports.extend(outside_imports.into_iter().map(|(import, is_dangling)| StoredImport {
        specifier: import.specifier,
        line: import.line,
        is_dangling,
    }));
    remarks.untyped_uses.extend(untyped_uses.into_iter().filter_map(|used| {
        let MemberUse { owner, line: site, receiver, name, is_call, .. } = used;
        Some(UntypedUse { from: own(owner)?.key(), site, receiver, name, is_call })
    }));
    remarks.passed =
        distinct(passed.into_iter().filter_map(|passed: Passed<Symbol>| passed.map(|it| Some(node(it)?.key()))));
    let mut fills: Vec<(Key, Key)> = Vec::new();
    for wire in wires.into_iter().filter_map(|wire| wire.map(|holder| holder.map(node))) {
        let holder = wire.holder.at;
        let target = wire.target.at;
        let list = match wire.kind {
            WireKind::Fills => {
                let is_filled = holder.kind() == Kind::Field && target.kind().is_function();
                fills.extend(is_filled.then(|| (target.key(), holder.key())));
                continue;
            }
            WireKind::Constant if holder.file().id == file.id => &mut remarks.constants,
            _ => &mut remarks.wires,
        };
        list.extend(wire.map(|holder: Holder<Node>| holder.map(|node| Some(node.key()))));
    }
    remarks.fills = distinct(fills);
    Resolved { uses, remarks }
}
