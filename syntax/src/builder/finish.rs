//! Once the walk is over: binds the deferred names, and turns scopes into members.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{BindingId, Builder, Exprs};
use crate::{Expr, ExprId, Extraction, Member, Role, ShapeId, Space};

impl Builder<'_> {
    pub(crate) fn finish(mut self) -> Extraction {
        self.close_overloads();
        self.list_methods();
        self.list_stars();
        for (scope, name, value) in std::mem::take(&mut self.scopes.late_assignments) {
            if let Some(id) = self.scopes.look_up(scope, name, Space::Value) {
                self.binding(id).elsewhere.push(value);
            }
        }
        let mut settled = vec![None; self.scopes.bindings.len()];
        let plain_locals = self.bind_deferred(&mut settled);
        self.facts
            .references
            .retain(|reference| reference.role == Role::Call || !plain_locals.contains(&reference.expr));
        self.offer_blocks();
        self.list_offers();
        settled.resize(self.scopes.bindings.len(), None);
        self.collect_members(&mut settled);
        self.attach_comments();
        self.count_supertypes();

        let mut comments = self.tree.comments.clone();
        comments.append(&mut self.docstrings);
        comments.sort_unstable_by_key(|range| range.start);
        Extraction { facts: self.facts, comments, imports: self.import_statements }
    }

    fn count_supertypes(&mut self) {
        for shape in &self.facts.shapes {
            if let Some(def) = shape.def {
                self.facts.definitions[def.0 as usize].supertypes =
                    (shape.bases.len + shape.interfaces.len).try_into().unwrap_or(u8::MAX);
            }
        }
    }

    fn list_stars(&mut self) {
        let mut stars = std::mem::take(&mut self.stars);
        stars.sort_by_key(|(shape, _)| shape.0);
        for group in stars.chunk_by(|a, b| a.0 == b.0) {
            // In Python the last star import wins. Elsewhere two that clash are an error.
            let bases: Exprs = group.iter().rev().map(|&(_, base)| base).collect();
            self.shape_mut(group[0].0).bases = self.list(&bases);
        }
    }

    fn close_overloads(&mut self) {
        let mut all: Vec<_> = std::mem::take(&mut self.overloads).into_values().collect();
        all.sort_unstable_by_key(|overloads| overloads.expr);
        for overloads in all {
            let expr = match overloads.signatures[..] {
                [only] => Expr::Same(only),
                _ => Expr::Overloads(self.list(&overloads.signatures)),
            };
            self.set(overloads.expr, expr);
        }
    }

    /// Returns the names that turned out to be plain local variables.
    fn bind_deferred(&mut self, settled: &mut [Option<ExprId>]) -> FxHashSet<ExprId> {
        let mut plain_locals = FxHashSet::default();
        for deferred in std::mem::take(&mut self.scopes.deferred) {
            let Expr::Free { name, space } = self.facts.expr(deferred.expr) else { continue };
            let Some(id) = self.scopes.look_up(deferred.scope, name, space) else { continue };
            let value = self.settled_value(id, settled);
            self.set(deferred.expr, Expr::Same(value));
            if !self.binding(id).notable {
                plain_locals.insert(deferred.expr);
            }
        }
        plain_locals
    }

    /// What a binding may hold once its scope has run.
    fn settled_value(&mut self, id: BindingId, settled: &mut [Option<ExprId>]) -> ExprId {
        if let Some(value) = settled[id.0 as usize] {
            return value;
        }
        let binding = self.binding(id);
        let def = binding.def;
        let declared = binding.declared;
        let merged = std::mem::take(&mut binding.merged);
        let assigned: Exprs = binding.current.into_iter().chain(binding.elsewhere.iter().copied()).collect();
        let mut value = if assigned.is_empty() { ExprId::UNKNOWN } else { self.union(&assigned) };
        if let Some(declared) = declared.filter(|&declared| declared != value) {
            let assigned = self.inferred(value);
            value = self.either(declared, assigned);
        }
        if let Some(def) = def {
            value = self.add(Expr::Named { def, value });
        }
        if !merged.is_empty() {
            let parts: Exprs = std::iter::once(value).filter(|&main| main != ExprId::UNKNOWN).chain(merged).collect();
            value = self.several(&parts, Expr::Intersection);
        }
        settled[id.0 as usize] = Some(value);
        value
    }

    fn collect_members(&mut self, settled: &mut [Option<ExprId>]) {
        let shape_of: FxHashMap<_, _> = self.scopes.members.iter().copied().zip(0usize..).collect();
        let mut members = Vec::new();
        for id in (0..self.scopes.bindings.len() as u32).map(BindingId) {
            let binding = self.binding(id);
            let Some(&shape) = shape_of.get(&binding.scope) else { continue };
            let name = binding.name;
            let space = binding.space;
            let implicit = binding.declared.is_none() && binding.current.is_none();
            let value = self.settled_value(id, settled);
            // An export names a thing in every space, but the file binds it in only some.
            if !matches!(self.facts.expr(value), Expr::Free { .. } if self.is_export_list(shape)) {
                members.push((shape, Member { name, space, value, implicit }));
            }
        }
        members.sort_unstable_by_key(|(shape, member)| (*shape, member.name, member.space));
        for group in members.chunk_by(|a, b| a.0 == b.0) {
            let start = self.facts.members.len() as u32;
            self.facts.members.extend(group.iter().map(|(_, member)| member));
            self.facts.shapes[group[0].0].members = start..self.facts.members.len() as u32;
        }
    }

    fn is_export_list(&self, shape: usize) -> bool {
        let is_namespace = |def| self.facts.definition(def).kind == crate::Kind::Namespace;
        let is_module = shape == ShapeId::MODULE.0 as usize && self.scopes.members[shape] != super::ScopeId::MODULE;
        is_module || self.facts.shapes[shape].def.is_some_and(is_namespace)
    }

    /// Gives each definition without a docstring the run of comments that ends on the line above it.
    fn attach_comments(&mut self) {
        let mut run_start_by_end: FxHashMap<u32, u32> = FxHashMap::default();
        for comment in &self.tree.comments {
            let first = self.tree.lines.at(comment.start);
            let last = self.tree.lines.at(comment.end - 1);
            if self.tree.starts_its_line(comment.start) {
                let start = run_start_by_end.remove(&(first - 1)).unwrap_or(first);
                run_start_by_end.insert(last, start);
            }
        }
        for definition in self.facts.definitions.iter_mut().filter(|definition| definition.doc.is_empty()) {
            if let Some(&start) = run_start_by_end.get(&(definition.start_line - 1)) {
                definition.doc = start..definition.start_line;
            }
        }
    }
}
