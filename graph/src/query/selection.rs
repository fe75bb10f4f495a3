//! Which tests reach some code. A test that is missed costs more than one that is run for nothing, so this also
//! follows what the rest of the graph leaves out: doubtful edges, unresolved calls, and methods that run unnamed.
//! Such a step, or a dispatch, counts only for the tests that can also make an instance of the method's class.

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::coverage::is_script_of_tests;
use super::{Cancelled, hierarchy, impact, is_test_case, is_test_class};
use crate::pack::ModuleSystem;
use crate::{EdgeKind, File, Graph, Kind, Name, Node, NodeId, Provenance, places};

/// With more pairs of a goal and a test than this, every test that was found is taken, whatever it can make.
const MAX_BITS: usize = 1 << 30;

const MIN_ROW: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Goal {
    Run(NodeId),
    /// An instance of a class, or of a subclass.
    Make(NodeId),
}

/// A test meets the goal `to` if it meets `from`, and `gate` if there is one. Each is an index of a goal.
struct Step {
    to: usize,
    from: usize,
    gate: Option<usize>,
}

struct Search<'g> {
    graph: &'g Graph,
    changed: &'g [Node<'g>],
    unresolved: FxHashMap<Name, Vec<NodeId>>,
    goals: Vec<Goal>,
    places: FxHashMap<Goal, usize>,
    steps: Vec<Step>,
    /// Each with the goal that it is.
    tests: Vec<(NodeId, usize)>,
    /// The goals that any test may meet in a way that can't be seen.
    open: Vec<usize>,
}

/// The test cases, and the files of unnamed ones, that may run any of the symbols. They are in the order of their files.
pub fn tests_reaching<'g>(changed: &[Node<'g>], cancelled: Cancelled) -> Vec<Node<'g>> {
    let Some(graph) = changed.first().map(|first| first.graph()) else { return Vec::new() };
    let (unresolved, goals, places, steps, tests, open) = Default::default();
    let mut search = Search { graph, changed, unresolved, goals, places, steps, tests, open };
    for call in graph.unresolved_calls() {
        if let Some(name) = call.name {
            search.unresolved.entry(name).or_default().push(call.from);
        }
    }
    changed.iter().flat_map(|node| node.with_members()).for_each(|node| _ = search.place(Goal::Run(node.id)));
    let seeds = search.goals.len();
    let mut next = 0;
    while let Some(&goal) = search.goals.get(next)
        && !cancelled()
    {
        match goal {
            Goal::Run(id) => search.add_ways_to_run(graph.node(id), next),
            Goal::Make(id) => search.add_ways_to_make(graph.node(id), next),
        }
        next += 1;
    }
    let mut tests: Vec<NodeId> = search.meeting(seeds, cancelled).ones().map(|test| search.tests[test].0).collect();
    tests.sort_unstable();
    tests.dedup();
    tests.into_iter().map(|id| graph.node(id)).collect()
}

impl Search<'_> {
    fn place(&mut self, goal: Goal) -> usize {
        *self.places.entry(goal).or_insert_with(|| {
            self.goals.push(goal);
            self.goals.len() - 1
        })
    }

    fn add(&mut self, to: usize, from: Goal, gate: Option<Goal>) {
        let step = Step { to, from: self.place(from), gate: gate.map(|gate| self.place(gate)) };
        self.steps.push(step);
    }

    fn add_ways_to_run(&mut self, node: Node, goal: usize) {
        if node.is_test() && is_script_of_tests(node) {
            self.tests.push((node.file().node().id, goal));
        } else if is_test_case(node) || is_test_class(node) {
            self.tests.push((node.id, goal));
        }
        let namesakes = self.unresolved.get(&Name::of(node.name())).filter(|_| node.kind() == Kind::Method);
        let mut all: Vec<NodeId> = users(node, self.changed.contains(&node)).iter().map(|user| user.id).collect();
        all.extend(namesakes.into_iter().flatten());
        let sure = node.incoming().filter(|edge| edge.is_trusted() && !edge.by_name).map(|edge| edge.from);
        let sure: FxHashSet<NodeId> = sure.collect();
        let class = node.parent().map(Node::extended).filter(|it| it.kind() == Kind::Class && !it.is_test());
        for user in all {
            self.add(goal, Goal::Run(user), class.filter(|_| !sure.contains(&user)).map(|class| Goal::Make(class.id)));
        }
    }

    fn add_ways_to_make(&mut self, class: Node, goal: usize) {
        let is_use = |kind: EdgeKind| !kind.is_import() && !matches!(kind, EdgeKind::Inherits | EdgeKind::Extends);
        let uses = class.incoming().filter(|edge| edge.is_trusted() && is_use(edge.kind));
        let users: Vec<Node> = uses.map(|edge| self.graph.node(edge.from)).collect();
        let heirs = hierarchy::subtypes(class);
        let mut inherited = hierarchy::overridden(class).into_iter().flat_map(|base| base.node.children());
        // It is registered when its module is loaded, or else found by a framework.
        if inherited.any(|member| member.name() == "__init_subclass__")
            || users.iter().any(|user| user.is_file() && !user.is_test())
            || class.is_decorated()
            || (heirs.is_empty() && users.is_empty())
        {
            self.open.push(goal);
        }
        for user in &users {
            self.add(goal, Goal::Run(user.id), None);
        }
        for heir in heirs.iter().map(|heir| heir.node) {
            self.add(goal, if heir.is_test() { Goal::Run(heir.id) } else { Goal::Make(heir.id) }, None);
        }
    }

    /// The tests that meet any of the first goals.
    fn meeting(&self, seeds: usize, cancelled: Cancelled) -> FixedBitSet {
        let none = FixedBitSet::with_capacity(self.tests.len());
        let all: FixedBitSet = (0..self.tests.len()).collect();
        if self.goals.len() * self.tests.len() > MAX_BITS {
            return all;
        }
        let mut met = vec![none.clone(); self.goals.len()];
        self.tests.iter().enumerate().for_each(|(test, &(_, goal))| met[goal].insert(test));
        for &goal in &self.open {
            met[goal].union_with(&all);
        }
        let mut has_grown = true;
        let mut passed = none.clone();
        while std::mem::take(&mut has_grown) && !cancelled() {
            // The steps were found from the change outwards, so this order needs few rounds.
            for &Step { to, from, gate } in self.steps.iter().rev() {
                passed.clone_from(&met[from]);
                if let Some(gate) = gate {
                    passed.intersect_with(&met[gate]);
                }
                has_grown |= !passed.is_subset(&met[to]);
                met[to].union_with(&passed);
            }
        }
        met[..seeds].iter().fold(none, |any, tests| &any | tests)
    }
}

fn users(node: Node<'_>, is_changed: bool) -> Vec<Node<'_>> {
    let graph = node.graph();
    // What is only imported is not run, but a file's own code is.
    if node.is_file() {
        let importers = node
            .incoming()
            .filter(|edge| is_changed || edge.kind == EdgeKind::Injects)
            .map(|edge| graph.node(edge.from));
        let definitions = loaded_together(node).into_iter().flat_map(File::definitions);
        return importers.chain(definitions.filter(|&it| is_test_case(it))).collect();
    }
    let mut users: Vec<Node> = impact::users(node).into_iter().map(|(user, ..)| graph.node(user)).collect();
    users.extend(
        node.incoming().filter(|edge| edge.provenance == Provenance::Ambiguous).map(|edge| graph.node(edge.from)),
    );
    let holder = node.parent().map(Node::extended);
    let is_hook = || {
        let is_protocol = node.name().starts_with("__") && node.name().ends_with("__");
        let lineage =
            holder.into_iter().flat_map(|it| hierarchy::overridden(it).into_iter().map(|base| base.node).chain([it]));
        // Outside code calls what overrides its own methods.
        let is_called = node.incoming_count() > 0 || node.outgoing().any(|edge| edge.kind == EdgeKind::Overrides);
        is_protocol || (!is_called && lineage.chain(node.parent()).any(Node::has_outside_supertype))
    };
    match node.kind() {
        // Set-up and helpers of a class of tests run with its cases, and a class in a test is made for it.
        Kind::Class if node.is_test() => {
            users.extend(node.children().filter(|&it| is_test_case(it)));
            users.extend(node.parent());
        }
        Kind::Method | Kind::Property if node.is_test() && !is_test_case(node) => users.extend(holder),
        Kind::Method if is_test_case(node) => {
            let heirs = holder.map(hierarchy::subtypes).unwrap_or_default();
            users.extend(heirs.into_iter().map(|heir| heir.node));
        }
        Kind::Method if is_hook() => users.extend(holder),
        // A test that sends requests from a table names no route, but calls the function that declares them.
        Kind::Route if node.incoming().all(|edge| !graph.node(edge.from).is_test()) => {
            let callers = node.parent().map(impact::callers).unwrap_or_default();
            users.extend(callers.iter().map(|call| graph.node(call.edge.from)).filter(|caller| caller.is_test()));
        }
        Kind::Property => users.extend(hierarchy::overridden(node).into_iter().map(|base| base.node)),
        _ => {}
    }
    // What nothing names runs by reflection, if it runs at all.
    let is_member = matches!(node.kind(), Kind::Method | Kind::Property) && !node.is_test();
    if users.is_empty() && is_member && (is_changed || is_picked_by_name(node)) {
        users.extend(holder);
    }
    users
}

/// Where a folder is a package, the top level of one test file runs with the cases of all. Ginkgo's specs are such code.
fn loaded_together(file: Node<'_>) -> Vec<File<'_>> {
    if !file.is_test() || !file.by_semantics(|it| it.modules == ModuleSystem::Folders) {
        return vec![file.file()];
    }
    let folder = places::split(file.path()).0;
    let is_sibling = |other: &File| other.is_test() && places::split(other.path()).0 == folder;
    file.graph().files_starting_with(folder).filter(is_sibling).collect()
}

/// Whether it is one of a row of methods that share a prefix and that nothing names, as a visitor's are.
fn is_picked_by_name(method: Node) -> bool {
    let Some((prefix, _)) = method.name().trim_start_matches('_').split_once('_') else { return false };
    let is_alike =
        |it: &Node| it.name().trim_start_matches('_').split_once('_').is_some_and(|(start, _)| start == prefix);
    let siblings = method.parent().into_iter().flat_map(Node::children);
    siblings.filter(|it| is_alike(it) && it.incoming_count() == 0).count() >= MIN_ROW
}
