//! Joins the resolutions of files, new or kept from the last graph, into one graph.

use quorum_syntax::{Difference, MemberUse, Mention};

use crate::ducks::UntypedUse;
use crate::edge::Citation;
use crate::resolve::Symbol;
use crate::wiring::{Holder, WireRecord};
use crate::{
    Edge, File, FileId, Graph, GraphBuilder, GraphData, NodeId, OutsideImport, Program, Resolution, UnresolvedCall,
};

/// The graph that an update starts from.
#[derive(Clone, Copy)]
pub struct Previous<'a> {
    /// That graph.
    pub graph: &'a Graph,
    /// For each file of the program, its id in that graph, if its content is the same.
    pub unchanged: &'a [Option<FileId>],
    /// Files whose content is not, but which kept files may still point into: their old ids, and their new.
    pub edited: &'a [(FileId, FileId, Difference)],
}

/// `resolutions` has an entry for each file. Where it is `None`, the file keeps its previous edges, if it had any.
pub fn assemble(program: &Program, resolutions: &[Option<Resolution>], previous: Option<Previous>) -> GraphData {
    let mut builder = GraphBuilder::default();
    previous.iter().for_each(|previous| builder.reserve_like(previous.graph));
    let old_file = |index: usize| previous.and_then(|previous| Some(previous.graph.file(previous.unchanged[index]?)));
    let mut moved_to = vec![None; previous.map_or(0, |previous| previous.graph.nodes().len())];
    let mut first_nodes = Vec::with_capacity(resolutions.len());
    for (index, source) in program.sources().iter().enumerate() {
        let first = match old_file(index) {
            Some(old) => {
                let first = builder.copy_file(old);
                let moved = |citation: Citation| Citation {
                    from: NodeId(citation.from.0 - old.node().id.0 + first.0),
                    ..citation
                };
                builder.data.citations.extend(old.citations().map(moved));
                let count = builder.data.nodes.len() - first.0 as usize;
                let slots = moved_to[old.node().id.0 as usize..].iter_mut().take(count);
                slots.zip(first.0..).for_each(|(slot, id)| *slot = Some(NodeId(id)));
                first
            }
            None => {
                let facts = program.facts(FileId(index as u32));
                let first =
                    builder.add_file(source.path, source.language, source.lines, facts.damage, &facts.definitions);
                builder.data.citations.extend(facts.mentions.iter().map(
                    |&Mention { owner, line, name, qualifier }| Citation {
                        from: NodeId(first.0 + owner.map_or(0, |def| def.0 + 1)),
                        site: line,
                        name,
                        qualifier,
                    },
                ));
                first
            }
        };
        first_nodes.push(first);
    }
    // An import of a changed file needs nothing from its content, so its importers may well have been kept.
    for old in previous.iter().flat_map(|previous| previous.graph.files()) {
        let slot = &mut moved_to[old.node().id.0 as usize];
        *slot = slot.or_else(|| program.file_at(old.path()).map(|file| first_nodes[file.0 as usize]));
    }
    for Previous { graph, edited, .. } in previous.iter() {
        for (old, new, difference) in *edited {
            let slots = moved_to[graph.file(*old).node().id.0 as usize + 1..].iter_mut().zip(&difference.moved);
            slots.for_each(|(slot, def)| *slot = def.map(|def| NodeId(first_nodes[new.0 as usize].0 + 1 + def.0)));
        }
    }

    for (index, resolution) in resolutions.iter().enumerate() {
        let file = FileId(index as u32);
        match (resolution, old_file(index)) {
            (Some(resolution), _) => add_resolved(&mut builder, file, resolution, &first_nodes),
            (None, Some(old)) => add_kept(&mut builder, file, old, &moved_to),
            (None, None) => {}
        }
    }
    program.package_entries().for_each(|file| builder.data.files[file.0 as usize].is_entry = true);
    crate::conformance::add_conformances(&mut builder);
    crate::guess::add_guesses(&mut builder, program);
    crate::ducks::add_dispatches(&mut builder, program);
    crate::citations::add_citations(&mut builder);
    crate::wiring::add_wiring(&mut builder);
    builder.finish()
}

fn add_resolved(builder: &mut GraphBuilder, file: FileId, resolution: &Resolution, first_nodes: &[NodeId]) {
    let node = |symbol: Symbol| NodeId(first_nodes[symbol.file.0 as usize].0 + symbol.def.map_or(0, |def| def.0 + 1));
    for link in &resolution.links {
        builder.add_edge(Edge {
            from: node(Symbol { file, def: link.from }),
            site: link.site,
            to: node(link.to),
            kind: link.kind,
            provenance: link.provenance,
            in_handler: link.in_handler,
            is_deferred: link.is_deferred,
            by_name: false,
            dispatch: link.dispatch.map(node),
        });
    }
    for &(reference, why) in &resolution.unresolved {
        let from = node(Symbol { file, def: reference.owner });
        builder.add_unresolved(UnresolvedCall {
            from,
            site: reference.line,
            name: reference.name,
            why,
            in_handler: reference.in_handler,
        });
    }
    for used in &resolution.untyped_uses {
        let MemberUse { owner, line: site, receiver, name, is_call, .. } = *used;
        builder.data.untyped_uses.push(UntypedUse {
            from: node(Symbol { file, def: owner }),
            site,
            receiver,
            name,
            is_call,
        });
    }
    builder
        .data
        .passed
        .extend(resolution.passed.iter().filter_map(|it| Some((file, it.map(|symbol| Some(node(symbol)))?))));
    let placed = |Holder { at, local }| Some(Holder { at: node(at), local });
    let wires = resolution.wires.iter().filter_map(|wire| wire.clone().map(placed));
    builder.data.wires.extend(wires.map(|wire| WireRecord { file, wire }));
    for (import, is_dangling) in &resolution.outside_imports {
        builder.add_outside_import(OutsideImport {
            file,
            specifier: &import.specifier,
            line: import.line,
            is_dangling: *is_dangling,
        });
    }
}

/// A kept file read only what is unchanged, so all that it points at has moved along.
fn add_kept(builder: &mut GraphBuilder, file: FileId, old: File, moved_to: &[Option<NodeId>]) {
    let moved = |node: NodeId| moved_to[node.0 as usize];
    for edge in old.edges().filter(|edge| !edge.by_name) {
        if let (Some(from), Some(to)) = (moved(edge.from), moved(edge.to)) {
            let dispatch = edge.dispatch.map(|receiver| moved(receiver).unwrap_or(to));
            builder.add_edge(Edge { from, to, dispatch, ..edge });
        }
    }
    for call in old.unresolved_calls() {
        moved(call.from).into_iter().for_each(|from| builder.add_unresolved(UnresolvedCall { from, ..call }));
    }
    builder
        .data
        .untyped_uses
        .extend(old.untyped_uses().filter_map(|used| Some(UntypedUse { from: moved(used.from)?, ..used })));
    builder.data.passed.extend(old.passed().filter_map(|passed| Some((file, passed.map(moved)?))));
    let wires = old.wires().filter_map(|wire| wire.map(|Holder { at, local }| Some(Holder { at: moved(at)?, local })));
    builder.data.wires.extend(wires.map(|wire| WireRecord { file, wire }));
    old.outside_imports().for_each(|import| builder.add_outside_import(OutsideImport { file, ..import }));
}
