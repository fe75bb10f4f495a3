//! Assignments, which in JavaScript also define fields, methods and exports.

use super::functions::Naming;
use super::{Hint, Script, This, is_function, unwrapped};
use crate::builder::{BindingId, Signature};
use crate::tree::Node;
use crate::{DefId, Expr, ExprId, Kind, Name, Role, ShapeId, Space};

impl<'t> Script<'t> {
    pub(super) fn assignment(&mut self, node: Node<'t>) -> ExprId {
        let (Some(target), Some(right)) = (node.field("left"), node.field("right")) else { return ExprId::UNKNOWN };
        // The grammar reads `using name = value` as an assignment.
        if node.has_token("using") {
            let value = self.expr(right, Hint::NONE);
            self.bind_pattern(target, value, self.b.scope());
            return value;
        }
        let target = unwrapped(target);
        if let Some(value) = self.defining_assignment(node, target, right) {
            return value;
        }
        let is_pattern = matches!(target.kind(), "object_pattern" | "array_pattern");
        self.b.forget(target.text());
        let before = if is_pattern { ExprId::UNKNOWN } else { self.path(target, Role::Write) };
        let mut value = self.expr(right, Hint::passed(before));
        if node.kind() == "augmented_assignment_expression" {
            value = self.b.union(&[before, value]);
        }
        if is_pattern || target.kind() == "identifier" {
            self.destructure(target, value, &mut |script, name, value| script.b.reassign(name.text(), value));
        } else if let (Some("this"), Some(name)) = (target.field("object").map(Node::kind), target.field("property")) {
            let documented = self.documented(self.doc_above(node.line()), "@type", None);
            let value = self.b.either(documented, value);
            self.assign_field(name, value);
        }
        value
    }

    fn assign_field(&mut self, name: Node<'t>, value: ExprId) {
        let declared = self
            .this
            .class
            .and_then(|class| self.b.find_in(self.b.members_of(class), Name::of(name.text()), Space::Value));
        // TypeScript declares its fields, so one that the class lacks belongs to a base.
        if (self.is_javascript || declared.is_some())
            && let Some(field) = self.own_field(name)
        {
            self.b.assign_member(field, value);
        }
    }

    /// `module.exports = …`, `exports.name = …`, `Name.prototype.name = …` and `name.member = function …`.
    fn defining_assignment(&mut self, node: Node<'t>, target: Node<'t>, right: Node<'t>) -> Option<ExprId> {
        if self.own_exports(target).is_some() {
            let value = self.exported_value(right, node, "exports");
            self.b.bind_member(ShapeId::MODULE, Name::WHOLE_MODULE, Space::Value, value);
            return Some(value);
        }
        let object = target.field("object")?;
        let name = target.field("property")?;
        let (shape, this, parent) = if let Some((exports, _)) = self.own_exports(object) {
            (ShapeId::MODULE, This { value: Some(exports), class: None }, None)
        } else {
            let is_named_function = is_function(unwrapped(right)) && !self.b.in_function() && object.kind() != "this";
            // Nothing leads to `schema.statics.name = function …` but its name, and that is enough to ask about it.
            self.expando_target(object, name, right).or_else(|| {
                is_named_function.then(|| {
                    self.expr(object, Hint::NONE);
                    let holder = self.b.find(object.text().split('.').next().unwrap_or_default(), Space::Value);
                    (self.b.shape(None), This::default(), holder.and_then(|holder| self.b.binding(holder).def))
                })
            })?
        };
        if name.text() == "prototype" {
            let members = self.expr(right, Hint::NONE);
            self.b.shape_mut(shape).bases = self.b.list(&[members]);
            return Some(members);
        }
        let inner = unwrapped(right);
        let kind = match inner.kind() {
            _ if is_function(inner) && shape != ShapeId::MODULE => Some(Kind::Method),
            _ if is_function(inner) => Some(Kind::Function),
            "class" => Some(Kind::Class),
            "identifier" | "member_expression" | "assignment_expression" | "unary_expression" => None,
            _ => (shape == ShapeId::MODULE && !super::modules::is_require(inner)).then_some(Kind::Variable),
        };
        let def = kind.map(|kind| self.b.define(kind, name.text(), name, node));
        if let Some(def) = def {
            self.b.definition(def).parent = parent;
        }
        let value = match def {
            Some(def) if is_function(inner) => {
                self.function(inner, Naming::Is(def), Hint::NONE, (inner.kind() != "arrow_function").then_some(this))
            }
            _ => self.named_value(right, def),
        };
        self.b.bind_member(shape, Name::of(name.text()), Space::Value, value);
        Some(value)
    }

    /// The value of a definition that no variable holds.
    pub(super) fn named_value(&mut self, node: Node<'t>, def: Option<DefId>) -> ExprId {
        let outer = self.b.enter(def);
        let value = self.initializer(node, def, Hint::NONE);
        self.b.leave(outer);
        def.map_or(value, |def| self.b.add(Expr::Named { def, value }))
    }

    /// The shape that `object.name = …` adds to, what `this` is in it, and the definition that it extends.
    fn expando_target(
        &mut self,
        object: Node<'t>,
        name: Node<'t>,
        right: Node<'t>,
    ) -> Option<(ShapeId, This, Option<DefId>)> {
        let on_prototype = object.field("property").is_some_and(|property| property.text() == "prototype");
        let holder = if on_prototype { object.field("object")? } else { object };
        let is_prototype = on_prototype || name.text() == "prototype";
        let last_value = std::iter::successors(Some(right), |node| {
            node.field("right").filter(|_| node.kind() == "assignment_expression")
        })
        .last();
        let adds_member = is_prototype || last_value.map(unwrapped).is_some_and(is_function) || !self.b.in_function();
        let binding =
            self.b.find(holder.text(), Space::Value).filter(|_| adds_member && holder.kind() == "identifier")?;
        // A typed variable has its members from its type.
        let known = self.b.binding(binding);
        let def = known.def;
        if known.declared.is_some_and(|declared| Some(declared) != known.current())
            || !(known.notable || self.is_javascript)
        {
            return None;
        }
        let shape = self.expando(binding, is_prototype);
        let holder = self.path(holder, Role::Mention);
        let this = if is_prototype { self.instance_of(shape) } else { This { value: Some(holder), class: None } };
        Some((shape, this, def.or_else(|| self.function_of(binding))))
    }

    fn function_of(&mut self, binding: BindingId) -> Option<DefId> {
        let value = self.b.binding(binding).current()?;
        match self.b.facts.expr(value) {
            Expr::Function(id) => self.b.facts.function(id).def,
            Expr::Class(id) => self.b.facts.shape(id).def,
            _ => None,
        }
    }

    /// The shape of the members that are assigned to a variable, or to its prototype.
    pub(super) fn expando(&mut self, binding: BindingId, is_prototype: bool) -> ShapeId {
        if let Some(&shape) = self.expandos.get(&(binding, is_prototype)) {
            return shape;
        }
        let shape = self.b.shape(None);
        self.expandos.insert((binding, is_prototype), shape);
        let object = self.b.add(Expr::Object(shape));
        if is_prototype {
            let statics = self.expando(binding, false);
            let constructor = self.b.function(Signature { returns: object, ..Signature::new(None) });
            self.b.bind_member(statics, Name::CONSTRUCT, Space::Value, constructor);
            self.b.bind_member(statics, Name::of("prototype"), Space::Value, object);
        } else {
            self.b.binding(binding).merged.push(object);
        }
        shape
    }
}
