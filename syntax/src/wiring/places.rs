//! What the first pass found at a place in the tree.

use rustc_hash::FxHashMap;

use super::Operand;
use super::calls::{last_name, receiver};
use crate::tree::Node;
use crate::{DefId, Definition, Expr, ExprId, Facts, Kind, Name, Role};

const MAX_NAMESAKES: usize = 8;

pub(super) struct Places {
    /// The innermost definition of each line.
    owners: Vec<Option<DefId>>,
    /// The references of each line.
    references: FxHashMap<u32, Vec<usize>>,
    /// The definitions whose name is on each line.
    definitions: FxHashMap<u32, Vec<DefId>>,
}

impl Places {
    pub(super) fn of(facts: &Facts) -> Places {
        let lines = facts.definitions.iter().map(|it| it.end_line as usize + 1).max().unwrap_or(0);
        let mut places =
            Places { owners: vec![None; lines], references: Default::default(), definitions: Default::default() };
        for (definition, id) in facts.definitions.iter().zip((0..).map(DefId)) {
            places.definitions.entry(definition.line).or_default().push(id);
            if !matches!(definition.kind, Kind::Field | Kind::Namespace) {
                places.owners[definition.start_line as usize..=definition.end_line as usize].fill(Some(id));
            }
        }
        for (at, reference) in facts.references.iter().enumerate() {
            places.references.entry(reference.line).or_default().push(at);
        }
        places
    }

    pub(super) fn owner(&self, line: u32) -> Option<DefId> {
        self.owners.get(line as usize).copied().flatten()
    }

    /// The reference that a name or a member is.
    pub(super) fn reference(&self, facts: &Facts, path: Node) -> Option<usize> {
        let on_receiver = |object: ExprId| {
            receiver(path).is_some_and(|it| self.namesakes(facts, it).any(|at| facts.references[at].expr == object))
        };
        // In `check(rules.login), views.login`, only the receivers tell the two apart.
        let fits = |&at: &usize| match facts.expr(facts.references[at].expr) {
            Expr::Member { object, .. } => on_receiver(object),
            _ => receiver(path).is_none(),
        };
        self.namesakes(facts, path).take(MAX_NAMESAKES).find(fits).or(self.namesakes(facts, path).next())
    }

    fn namesakes(&self, facts: &Facts, path: Node) -> impl Iterator<Item = usize> {
        let (line, name) = (last_name(path).line(), Name::of(last_name(path).text()));
        let on_line = self.references.get(&line).into_iter().flatten().copied();
        on_line.filter(move |&at| facts.references[at].name == Some(name))
    }

    pub(super) fn import(&self, facts: &Facts, line: u32) -> Option<usize> {
        self.references.get(&line)?.iter().copied().find(|&at| facts.references[at].role == Role::Import)
    }

    /// The definition whose name this is.
    pub(super) fn defined(&self, facts: &Facts, path: Node) -> Option<DefId> {
        let name = last_name(path);
        self.definitions.get(&name.line())?.iter().copied().find(|&id| facts.definition(id).name == name.text())
    }

    /// A variable of the outermost function around a line, which the functions inside that see too.
    pub(super) fn local(&self, facts: &Facts, line: u32, name: Name) -> Operand {
        let around = std::iter::successors(self.owner(line), |&id| facts.definition(id).parent);
        let function = around.filter(|&id| facts.definition(id).kind.is_function()).last();
        Operand { local: Some(name), ..Operand::of(function.or(self.owner(line))) }
    }

    /// Defines a route at `at`, and hands it the uses that are written in these arguments.
    pub(super) fn define_route(&mut self, facts: &mut Facts, at: Node, arguments: &[Node]) -> DefId {
        let (id, line, parent) = (DefId(facts.definitions.len() as u32), at.line(), self.owner(at.line()));
        let end_line = arguments.last().map_or(line, |last| last.end_line().max(line));
        let test = parent.is_some_and(|parent| facts.definition(parent).test);
        facts.definitions.push(Definition {
            parent,
            end_line,
            test,
            ..Definition::new(String::new(), Kind::Route, line)
        });
        for name in arguments.iter().flat_map(|argument| argument.descendants()).filter(|it| it.first().is_none()) {
            for &at in self.references.get(&name.line()).into_iter().flatten() {
                let reference = &mut facts.references[at];
                let is_inside = reference.name == Some(Name::of(name.text())) && reference.role != Role::Import;
                if is_inside && reference.owner == parent {
                    reference.owner = Some(id);
                }
            }
        }
        id
    }
}
