//! What the first pass found at a place in the tree.

use rustc_hash::FxHashMap;

use super::Operand;
use super::calls::{Call, last_name};
use crate::tree::Node;
use crate::{DefId, Definition, Expr, ExprId, Facts, Kind, Name, Role};

pub(super) struct Places {
    /// The innermost definition of each line.
    owners: Vec<Option<DefId>>,
    /// Each reference with its line and column, sorted.
    references: Vec<(u32, u32, usize)>,
    /// Each definition with the line and column of its name, sorted.
    definitions: Vec<(u32, u32, DefId)>,
    /// The call of each callee.
    calls: std::cell::OnceCell<FxHashMap<ExprId, ExprId>>,
}

impl Places {
    pub(super) fn of(facts: &Facts) -> Places {
        let lines = facts.definitions.iter().map(|it| it.end_line as usize + 1).max().unwrap_or(0);
        let mut owners = vec![None; lines];
        let mut definitions = Vec::new();
        for (definition, id) in facts.definitions.iter().zip((0..).map(DefId)) {
            definitions.push((definition.line, definition.column, id));
            if !matches!(definition.kind, Kind::Field | Kind::Namespace) {
                owners[definition.start_line as usize..=definition.end_line as usize].fill(Some(id));
            }
        }
        let mut references: Vec<_> =
            facts.references.iter().enumerate().map(|(at, it)| (it.line, it.column, at)).collect();
        references.sort_unstable();
        definitions.sort_unstable();
        Places { owners, references, definitions, calls: Default::default() }
    }

    pub(super) fn owner(&self, line: u32) -> Option<DefId> {
        self.owners.get(line as usize).copied().flatten()
    }

    fn references_at(&self, line: u32, column: u32) -> impl DoubleEndedIterator<Item = usize> {
        let first = self.references.partition_point(|it| (it.0, it.1) < (line, column));
        let end = self.references.partition_point(|it| (it.0, it.1) <= (line, column));
        self.references[first..end].iter().map(|it| it.2)
    }

    /// The reference that a name or a member is. That of a shorthand's value comes after its key's.
    pub(super) fn reference(&self, path: Node) -> Option<usize> {
        let name = last_name(path);
        self.references_at(name.line(), name.column()).next_back()
    }

    /// What a name or a member stands for, unless it is a plain local variable.
    pub(super) fn expr(&self, facts: &Facts, path: Node) -> ExprId {
        self.reference(path).map_or(ExprId::UNKNOWN, |at| facts.references[at].expr)
    }

    /// The expression of a whole call, which has its callee and its arguments.
    pub(super) fn call(&self, facts: &Facts, call: Call) -> Option<Expr> {
        let written = facts.references[self.reference(call.name)?].expr;
        if let whole @ (Expr::Call { .. } | Expr::New { .. }) = facts.expr(written) {
            return Some(whole);
        }
        let calls = self.calls.get_or_init(|| {
            let callee = |(expr, id): (&Expr, u32)| match *expr {
                Expr::Call { callee, .. } | Expr::New { callee, .. } => Some((callee, ExprId(id))),
                _ => None,
            };
            facts.exprs.iter().zip(0..).filter_map(callee).collect()
        });
        calls.get(&written).map(|&call| facts.expr(call))
    }

    pub(super) fn callee(&self, facts: &Facts, call: Call) -> ExprId {
        let written = self.expr(facts, call.name);
        match facts.expr(written) {
            Expr::Call { callee, .. } | Expr::New { callee, .. } => callee,
            _ => written,
        }
    }

    pub(super) fn import(&self, facts: &Facts, line: u32) -> Option<usize> {
        self.references_at(line, 0).find(|&at| facts.references[at].role == Role::Import)
    }

    /// The definition whose name this is.
    pub(super) fn defined(&self, path: Node) -> Option<DefId> {
        let name = last_name(path);
        let place = (name.line(), name.column());
        self.definitions.binary_search_by_key(&place, |it| (it.0, it.1)).ok().map(|at| self.definitions[at].2)
    }

    /// The first definition whose name comes after a node, as that of a decorator does.
    pub(super) fn defined_after(&self, node: Node) -> Option<DefId> {
        let end = (node.end_line(), if node.end_line() == node.line() { node.column() } else { 0 });
        self.definitions.get(self.definitions.partition_point(|it| (it.0, it.1) <= end)).map(|it| it.2)
    }

    /// A variable of the outermost function around a line, which the functions inside that see too.
    pub(super) fn local(&self, facts: &Facts, line: u32, name: Name) -> Operand {
        let around = std::iter::successors(self.owner(line), |&id| facts.definition(id).parent);
        let function = around.filter(|&id| facts.definition(id).kind.is_function()).last();
        Operand { local: Some(name), ..Operand::of(function.or(self.owner(line))) }
    }

    /// Defines a route at `at`, and hands it the uses that are written in these arguments.
    pub(super) fn define_route(&self, facts: &mut Facts, at: Node, arguments: &[Node]) -> DefId {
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
            for at in self.references_at(name.line(), name.column()) {
                let reference = &mut facts.references[at];
                if reference.role != Role::Import && reference.owner == parent {
                    reference.owner = Some(id);
                }
            }
        }
        id
    }
}
