//! From changed lines to changed symbols, on both sides.

use std::collections::BTreeMap;
use std::path::Path;

use quorum_graph::{EdgeKind, File, Graph, Kind, Node, NodeId};
use quorum_index::Overlay;
use quorum_index::terms::identifiers;
use rustc_hash::FxHashSet;

use super::lines::{self, Side};
use crate::findings::ChangeKind;

/// The share of lines that a removed definition and a new one must have in common to be one that was renamed.
const SIMILAR: f64 = 0.7;
/// Past this many pairs of removed and added definitions, only those of one file or one name are compared.
const MAX_PAIRS: usize = 20_000;

/// A definition, or a file's own code.
pub(crate) struct Changed<'g> {
    pub(crate) change: ChangeKind,
    /// As it is now or, if it was removed, as it was.
    pub(crate) node: Node<'g>,
    /// As it was. None for what is new, and for a file that is not code.
    pub(crate) before: Option<Node<'g>>,
    /// The same, if it is no longer there by that name.
    pub(crate) gone: Option<Node<'g>>,
}

/// What the new side of a diff has at a path.
pub(crate) enum FileVersion {
    Read(Vec<u8>),
    Absent,
    /// It is there, and is not indexed.
    Unread,
}

pub(crate) struct Diff<'g> {
    /// The old and the new.
    pub(crate) graphs: [&'g Graph; 2],
    /// The old and the new version of each file that differs.
    pub(crate) files: BTreeMap<&'g str, [Side; 2]>,
    pub(crate) symbols: Vec<Changed<'g>>,
    /// Those whose signatures changed, as they were.
    pub(super) reshaped: Vec<Node<'g>>,
}

impl<'g> Diff<'g> {
    /// The new side is what is on the disk.
    pub(crate) fn between(old: &'g Graph, new: &'g Graph, root: &Path, before: &'g Overlay) -> Diff<'g> {
        let on_disk = |path: &str| match new.file_at(path).and_then(|_| quorum_index::read_inside(root, path)) {
            Some(bytes) => FileVersion::Read(bytes),
            None if root.join(path).symlink_metadata().is_ok() => FileVersion::Unread,
            None => FileVersion::Absent,
        };
        Diff::of([old, new], before, &on_disk)
    }

    pub(crate) fn of([old, new]: [&'g Graph; 2], before: &'g Overlay, after: &dyn Fn(&str) -> FileVersion) -> Diff<'g> {
        let mut diff = Diff { graphs: [old, new], files: BTreeMap::new(), symbols: Vec::new(), reshaped: Vec::new() };
        let mut removed = Vec::new();
        let mut added = Vec::new();
        for (path, bytes) in before {
            let now = match after(path) {
                FileVersion::Read(bytes) => Some(bytes),
                FileVersion::Absent if bytes.is_some() => None,
                FileVersion::Absent | FileVersion::Unread => continue,
            };
            let sides = lines::compare(bytes.as_deref().unwrap_or_default(), now.as_deref().unwrap_or_default());
            if bytes.is_some() == now.is_some() && sides.iter().all(|side| side.own_lines().next().is_none()) {
                continue;
            }
            let files = [old, new].map(|graph| graph.file_at(path).filter(|file| file.is_code()));
            let [mut was, mut is] = files.map(|file| file.map(by_name).unwrap_or_default());
            let pairs = take_pairs(&mut was, &mut is, &sides);
            let count = |symbols: &[Changed], others: [&[Node]; 2]| symbols.len() + others[0].len() + others[1].len();
            let earlier = count(&diff.symbols, [&removed, &added]);
            removed.extend(was.into_values().flatten());
            added.extend(is.into_values().flatten());
            if let [Some(old_file), Some(new_file)] = files {
                diff.add_edited(&sides, [old_file, new_file], pairs.into_iter());
                // Loading a module may be all that an import is for.
                if count(&diff.symbols, [&removed, &added]) == earlier && loses_a_word(old_file.node(), &sides) {
                    diff.symbols.push(Changed {
                        change: ChangeKind::Body,
                        node: new_file.node(),
                        before: Some(old_file.node()),
                        gone: None,
                    });
                }
            }
            // Data, a template or a spec that code loads is a part of that code.
            let is_loaded =
                |file: &File| file.node().incoming().any(|edge| edge.is_trusted() && edge.kind != EdgeKind::Cites);
            if let Some(file) = new.file_at(path).filter(|file| !file.is_code() && bytes.is_some() && is_loaded(file)) {
                diff.symbols.push(Changed { change: ChangeKind::Body, node: file.node(), before: None, gone: None });
            }
            diff.files.insert(path, sides);
        }
        diff.add_manifests();
        diff.add_replaced(outermost(removed), outermost(added));
        diff.symbols.sort_by_key(|it| (it.change, it.node.is_test(), it.node.path(), it.node.line()));
        diff
    }

    /// The code of a changed definition, as it is on the new side.
    pub(crate) fn new_code<'d>(&'d self, node: Node<'d>) -> Vec<&'d str> {
        self.files.get(node.path()).map(|[_, new]| new.code(node).collect()).unwrap_or_default()
    }

    pub(crate) fn had_graph(&self, path: &str) -> bool {
        self.graphs[0].file_at(path).is_some_and(File::is_code)
    }

    fn add_edited(
        &mut self,
        sides: &[Side; 2],
        files: [File<'g>; 2],
        pairs: impl Iterator<Item = (Node<'g>, Node<'g>)>,
    ) {
        let [touched_before, touched] = [0, 1].map(|side| touched(files[side], &sides[side]));
        for (then, now) in pairs.filter(|(then, now)| touched_before.contains(&then.id) || touched.contains(&now.id)) {
            let has_head = !now.is_file() && now.kind() != Kind::Route;
            if has_head && sides[0].signature(then) != sides[1].signature(now) {
                self.symbols.push(Changed { change: ChangeKind::Signature, node: now, before: Some(then), gone: None });
                self.reshaped.push(then);
            } else if !sides[0].code(then).eq(sides[1].code(now)) {
                self.symbols.push(Changed { change: ChangeKind::Body, node: now, before: Some(then), gone: None });
            }
        }
    }

    fn add_replaced(&mut self, removed: Vec<Node<'g>>, mut added: Vec<Node<'g>>) {
        let is_small = removed.len() * added.len() <= MAX_PAIRS;
        for then in removed.iter().copied() {
            let could_be = |now: &Node| {
                now.kind() == then.kind() && (is_small || now.name() == then.name() || now.path() == then.path())
            };
            let similar = added
                .iter()
                .enumerate()
                .filter(|(_, now)| could_be(now))
                .map(|(at, &now)| (self.similarity(then, now), at));
            let best = similar.filter(|(share, _)| *share >= SIMILAR).max_by(|a, b| a.0.total_cmp(&b.0));
            let (change, node) = match best.map(|(_, at)| added.swap_remove(at)) {
                Some(now) if now.qualified() == then.qualified() || now.is_file() => (ChangeKind::Moved, now),
                Some(now) => (ChangeKind::Renamed, now),
                None => (ChangeKind::Removed, then),
            };
            self.symbols.push(Changed { change, node, before: Some(then), gone: Some(then) });
        }
        self.symbols.extend(added.into_iter().map(|node| Changed {
            change: ChangeKind::Added,
            node,
            before: None,
            gone: None,
        }));
    }

    /// The share of their lines that are the same, but for their own names.
    fn similarity(&self, then: Node, now: Node) -> f64 {
        let old: Vec<String> =
            self.files[then.path()][0].code(then).map(|line| line.trim().replace(then.name(), now.name())).collect();
        let new: Vec<&str> = self.files[now.path()][1].code(now).map(str::trim).collect();
        let known: FxHashSet<&str> = new.iter().copied().collect();
        old.iter().filter(|line| known.contains(line.as_str())).count() as f64 / old.len().max(new.len()).max(1) as f64
    }
}

type ByName<'g> = BTreeMap<String, Vec<Node<'g>>>;

/// A file and its definitions.
fn by_name(file: File<'_>) -> ByName<'_> {
    let mut all = ByName::new();
    let definitions = file.definitions().filter(|node| node.kind() != Kind::Extension);
    for node in std::iter::once(file.node()).chain(definitions) {
        all.entry(node.qualified()).or_default().push(node);
    }
    all
}

/// Takes out those that both sides have. Namesakes are paired by their heads, and the rest of them in order.
fn take_pairs<'g>(was: &mut ByName<'g>, is: &mut ByName<'g>, sides: &[Side; 2]) -> Vec<(Node<'g>, Node<'g>)> {
    let mut pairs = Vec::new();
    for (name, old) in was {
        let Some(new) = is.get_mut(name) else { continue };
        if (2..=MAX_PAIRS).contains(&(old.len() * new.len())) {
            old.retain(|&then| {
                let head = sides[0].signature(then);
                let twin = new.iter().position(|&now| sides[1].signature(now) == head);
                twin.map(|at| pairs.push((then, new.remove(at)))).is_none()
            });
        }
        let shared = old.len().min(new.len());
        pairs.extend(old.drain(..shared).zip(new.drain(..shared)));
    }
    pairs
}

/// Whether the old lines of code have a word that the new ones lack.
fn loses_a_word(file: Node, [old, new]: &[Side; 2]) -> bool {
    let words = |side, line| identifiers(Side::line(side, line)).map(|(_, word)| word);
    let (kept, owners): (FxHashSet<&str>, _) =
        (new.own_lines().flat_map(|line| words(new, line)).collect(), file.file().owners());
    let mut code = old.own_lines().filter(|&line| !old.is_idle(owners(line), line));
    code.any(|line| words(old, line).any(|word| !kept.contains(word)))
}

/// Those that lie in no other of them. A file stands aside for its definitions.
fn outermost(mut nodes: Vec<Node>) -> Vec<Node> {
    let ids: FxHashSet<NodeId> = nodes.iter().map(|node| node.id).collect();
    nodes.retain(|node| {
        !(node.ancestors().any(|outer| ids.contains(&outer.id)) || (node.is_file() && node.children().next().is_some()))
    });
    nodes
}

/// The definitions that own a changed line of code. An import is part of none.
fn touched(file: File, side: &Side) -> FxHashSet<NodeId> {
    let owners = file.owners();
    let whole = file.node();
    let sites = whole.outgoing().filter(|edge| edge.kind.is_import()).map(|edge| edge.site);
    let imports: FxHashSet<u32> = sites.chain(file.outside_imports().map(|import| import.line)).collect();
    let owner = |line: u32| {
        let owner = owners(line);
        let field = owner.kind().is_type().then(|| owner.children().find(|it| it.lines().contains(&line))).flatten();
        let starts = |words: &[&str]| words.iter().any(|word| side.line(line).trim_start().starts_with(word));
        let is_import = owner.is_file()
            && (imports.contains(&line) || starts(&["import ", "use ", "package ", "from ", "} from", ")", "}"]));
        (!side.is_idle(owner, line) && !is_import).then(|| field.unwrap_or(owner).id)
    };
    side.own_lines().filter_map(owner).collect()
}
