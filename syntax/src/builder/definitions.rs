//! Definitions and shapes.

use super::{Builder, ScopeId};
use crate::tree::Node;
use crate::{DefId, Definition, Expr, Kind, List, Shape, ShapeId};

/// Longer names are generated, or are not names.
const MAX_NAME_BYTES: usize = 256;

/// What [`Builder::enter`] replaced.
#[must_use]
pub(crate) struct Outer {
    owner: Option<DefId>,
    parent: Option<DefId>,
}

impl Builder<'_> {
    /// Defines `name`, written at `at`, over the lines of `whole`.
    pub(crate) fn define(&mut self, kind: Kind, name: &str, at: Node, whole: Node) -> DefId {
        let line = at.line();
        self.facts.definitions.push(Definition {
            parent: self.parent,
            column: at.column(),
            start_line: whole.line().min(line),
            end_line: whole.end_line().max(line),
            test: self.in_test,
            private: name.starts_with(['_', '#']),
            ..Definition::new(name[..name.floor_char_boundary(MAX_NAME_BYTES)].to_owned(), kind, line)
        });
        DefId(self.facts.definitions.len() as u32 - 1)
    }

    pub(crate) fn definition(&mut self, id: DefId) -> &mut Definition {
        &mut self.facts.definitions[id.0 as usize]
    }

    pub(crate) fn end_header(&mut self, id: Option<DefId>, line: u32) {
        if let Some(definition) = id.map(|id| self.definition(id)) {
            definition.header_end_line = line.max(definition.line).min(definition.end_line);
        }
    }

    /// Attributes what follows to a definition. What is written in a field belongs to the type that has it.
    pub(crate) fn enter(&mut self, def: Option<DefId>) -> Outer {
        let outer = Outer { owner: self.owner, parent: self.parent };
        if let Some(id) = def {
            self.parent = def;
            if !matches!(self.definition(id).kind, Kind::Field | Kind::Namespace) {
                self.owner = def;
            }
        }
        outer
    }

    pub(crate) fn leave(&mut self, outer: Outer) {
        self.owner = outer.owner;
        self.parent = outer.parent;
    }

    /// A new shape. The bindings of [`Builder::members_of`] become its members.
    pub(crate) fn shape(&mut self, def: Option<DefId>) -> ShapeId {
        let id = ShapeId(self.facts.shapes.len() as u32);
        let this = self.add(Expr::This(id));
        let none = List::default();
        self.facts.shapes.push(Shape {
            def,
            type_parameters: none,
            bases: none,
            interfaces: none,
            this,
            whole_name: None,
            members: 0..0,
        });
        self.scopes.add_members_scope();
        id
    }

    pub(crate) fn shape_mut(&mut self, id: ShapeId) -> &mut Shape {
        &mut self.facts.shapes[id.0 as usize]
    }

    /// Adds a star import or export to a module or namespace.
    pub(crate) fn add_base(&mut self, shape: ShapeId, base: crate::ExprId, line: u32) {
        self.refer_at(crate::Role::ReexportAll, base, None, line);
        self.add_star(shape, base);
    }

    pub(crate) fn add_star(&mut self, shape: ShapeId, base: crate::ExprId) {
        self.stars.push((shape, base));
    }

    pub(crate) fn members_of(&self, shape: ShapeId) -> ScopeId {
        self.scopes.members[shape.0 as usize]
    }
}
