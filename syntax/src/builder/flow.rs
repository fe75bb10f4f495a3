//! What a variable holds at each point: assignments, branches that join, and tests that narrow.

use smallvec::SmallVec;

use super::{BindingId, Builder, Exprs};
use crate::{Expr, ExprId, Name, Space};

/// Only the latest narrowings are consulted, so that a long function costs linear time.
const VISIBLE_NARROWINGS: usize = 24;

/// A variable or a chain of members, by its text, and the type that it is known to have.
#[derive(Clone, Copy)]
pub(crate) struct Narrowing<'t> {
    pub(crate) subject: &'t str,
    /// None where an assignment has ended an earlier narrowing.
    pub(crate) to: Option<ExprId>,
}

/// What a condition proves.
#[derive(Default)]
pub(crate) struct Narrowings<'t> {
    pub(crate) if_true: SmallVec<[Narrowing<'t>; 1]>,
    pub(crate) if_false: SmallVec<[Narrowing<'t>; 1]>,
}

impl<'t> Narrowings<'t> {
    pub(crate) fn proving(subject: &'t str, to: ExprId) -> Narrowings<'t> {
        Narrowings { if_true: [Narrowing { subject, to: Some(to) }].into(), if_false: SmallVec::new() }
    }

    /// For a test that also rules the type out by failing.
    fn deciding(subject: &'t str, to: ExprId, not: ExprId) -> Narrowings<'t> {
        Narrowings { if_false: [Narrowing { subject, to: Some(not) }].into(), ..Narrowings::proving(subject, to) }
    }

    pub(crate) fn negated(self) -> Narrowings<'t> {
        Narrowings { if_true: self.if_false, if_false: self.if_true }
    }

    pub(crate) fn and(mut self, other: Narrowings<'t>) -> Narrowings<'t> {
        self.if_true.extend(other.if_true);
        Narrowings { if_true: self.if_true, if_false: SmallVec::new() }
    }

    pub(crate) fn or(self, other: Narrowings<'t>) -> Narrowings<'t> {
        self.negated().and(other.negated()).negated()
    }
}

/// Where a branch began.
#[must_use]
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    trail: usize,
    narrowings: usize,
}

/// What one branch left in the variables that it assigned.
#[derive(Default)]
pub(crate) struct Branch(Vec<(BindingId, ExprId)>);

pub(super) struct Flow<'t> {
    assignments_narrow: bool,
    /// Each assignment's variable and earlier value, to undo a branch.
    trail: Vec<(BindingId, Option<ExprId>)>,
    narrowings: Vec<Narrowing<'t>>,
}

impl Flow<'_> {
    pub(super) fn new(assignments_narrow: bool) -> Self {
        Flow { assignments_narrow, trail: Vec::new(), narrowings: Vec::new() }
    }
}

impl<'t> Builder<'t> {
    pub(crate) fn assign(&mut self, id: BindingId, value: ExprId) {
        let before = self.binding(id).current.replace(value);
        self.flow.trail.push((id, before));
    }

    /// Replaces what is known of a variable's value with something better, on every branch.
    pub(crate) fn refine(&mut self, id: BindingId, value: ExprId) {
        self.binding(id).current = Some(value);
    }

    /// Assigns to a variable that is declared somewhere else.
    pub(crate) fn reassign(&mut self, name: &'t str, value: ExprId) {
        self.forget(name);
        match self.find(name, Space::Value).filter(|&id| self.scopes.is_local(id)) {
            Some(id) => self.assign(id, value),
            None => self.scopes.late_assignments.push((self.scope(), Name::of(name), value)),
        }
    }

    /// What a local variable holds now, and whether it is notable. None if only the whole scope can tell.
    pub(super) fn value_here(&mut self, id: BindingId) -> Option<(ExprId, bool)> {
        let binding = &self.scopes.bindings[id.0 as usize];
        let declared = binding.declared;
        let def = binding.def;
        let notable = binding.notable;
        // A variable that holds nothing yet is filled by a later turn of a loop, or by a callback.
        let current = binding.current.filter(|&value| value != ExprId::NOTHING)?;
        if !binding.merged.is_empty() {
            return None;
        }
        let value = match declared {
            Some(value) if self.flow.assignments_narrow && current != value && current != ExprId::UNKNOWN => {
                self.add(Expr::Narrowed { value, to: current })
            }
            Some(declared) if declared != current => {
                let assigned = self.inferred(current);
                self.either(declared, assigned)
            }
            _ => current,
        };
        Some((def.map_or(value, |def| self.add(Expr::Named { def, value })), notable))
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark { trail: self.flow.trail.len(), narrowings: self.flow.narrowings.len() }
    }

    pub(crate) fn assume(&mut self, narrowings: &[Narrowing<'t>]) {
        self.flow.narrowings.extend_from_slice(narrowings);
    }

    /// Ends the narrowings made since the mark, and keeps the assignments.
    pub(crate) fn stop_assuming(&mut self, mark: Mark) {
        self.flow.narrowings.truncate(mark.narrowings);
    }

    /// What `isinstance` or `instanceof` proves, either way.
    pub(crate) fn instance_test(&mut self, subject: &'t str, instance: ExprId) -> Narrowings<'t> {
        Narrowings::deciding(subject, instance, self.add(Expr::Not(instance)))
    }

    /// Those since its last assignment, the latest first.
    fn narrowings_of(&self, subject: &str) -> Exprs {
        let visible = self.flow.narrowings.iter().rev().take(VISIBLE_NARROWINGS);
        visible.filter(|known| known.subject == subject).map_while(|known| known.to).collect()
    }

    pub(crate) fn forget(&mut self, subject: &'t str) {
        if !self.narrowings_of(subject).is_empty() {
            self.flow.narrowings.push(Narrowing { subject, to: None });
        }
    }

    /// The value written as `subject`, with what the tests around it prove.
    pub(crate) fn narrowed(&mut self, subject: &str, value: ExprId) -> ExprId {
        self.narrowings_of(subject).into_iter().rev().fold(value, |value, to| self.add(Expr::Narrowed { value, to }))
    }

    /// Undoes what happened since the mark, and returns it.
    pub(crate) fn end_branch(&mut self, mark: Mark) -> Branch {
        self.stop_assuming(mark);
        let mut branch = Branch::default();
        for (id, before) in self.flow.trail.drain(mark.trail..).rev() {
            let binding = &mut self.scopes.bindings[id.0 as usize];
            branch.0.extend(binding.current.map(|value| (id, value)));
            // A name that is first bound in a branch stays bound, for the closures that were made there.
            binding.current = before.or(binding.current);
        }
        // The sort is stable, so the last assignment of each variable stays.
        branch.0.sort_by_key(|(id, _)| id.0);
        branch.0.dedup_by_key(|(id, _)| *id);
        branch
    }

    /// Continues after alternatives, of which exactly one ran. An alternative that does nothing is an empty branch.
    pub(crate) fn join(&mut self, branches: &[Branch]) {
        let mut assigned: Vec<(BindingId, ExprId)> = branches.iter().flat_map(|branch| &branch.0).copied().collect();
        assigned.sort_by_key(|(id, _)| id.0);
        for group in assigned.chunk_by(|a, b| a.0 == b.0) {
            let id = group[0].0;
            let before = self.binding(id).current.filter(|_| group.len() < branches.len());
            let values: Exprs = before.into_iter().chain(group.iter().map(|&(_, value)| value)).collect();
            let value = self.union(&values);
            self.assign(id, value);
        }
    }

    /// Continues after code that may or may not have run.
    pub(crate) fn end_optional(&mut self, mark: Mark) {
        let branch = self.end_branch(mark);
        self.join(&[branch, Branch::default()]);
    }

    /// Forgets how to undo a function's assignments: they are all to its own variables.
    pub(super) fn end_body(&mut self, mark: Mark) {
        self.stop_assuming(mark);
        self.flow.trail.truncate(mark.trail);
    }
}
