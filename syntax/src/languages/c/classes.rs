//! Classes, structs, unions and enums.

use super::types::{plain_name, split_path};
use super::{Place, Unit, has_storage};
use crate::builder::Exprs;
use crate::tree::Node;
use crate::{DefId, Expr, ExprId, Kind, Name, Role, ShapeId, Space};

/// The member that is a struct's field at this position, which an initialiser with no names goes by.
pub(super) fn field_at(position: usize) -> Name {
    Name(position as u64).within(Name::of("<fields>"))
}

impl<'t> Unit<'t> {
    pub(super) fn define(&mut self, kind: Kind, name: &str, at: Node<'t>, whole: Node<'t>) -> DefId {
        let def = self.b.define(kind, name, at, whole);
        let is_private = match self.place.class {
            Some(_) => self.is_private,
            None => self.place.is_internal || has_storage(whole, "static"),
        };
        let is_at_top = self.b.parent.is_none();
        let definition = self.b.definition(def);
        definition.private = is_private;
        definition.exported = is_at_top && !is_private;
        def
    }

    /// Gives a value of it. `typedef` is the name that it takes if it has no tag, with the statement around it.
    pub(super) fn class(&mut self, node: Node<'t>, typedef: Option<(Node<'t>, Node<'t>)>) -> ExprId {
        let parameters = std::mem::take(&mut self.template);
        let named = node.field("name").map(|name| (name, node)).or(typedef);
        let (scopes, name) = named.map(|(name, _)| split_path(name)).unzip();
        let scopes = scopes.unwrap_or_default();
        let is_enum = node.kind() == "enum_specifier";
        let is_specialisation = name.is_some_and(|name| name.kind() == "template_type");
        let name = name.map(plain_name);
        let def = name.zip(named).map(|(name, (_, whole))| {
            self.define(if is_enum { Kind::Enum } else { Kind::Class }, name.text(), name, whole)
        });
        let shape = self.b.shape(def);
        let class = self.b.add(Expr::Class(shape));
        let instance = self.b.add(Expr::Object(shape));
        let around = self.place.whole_name.with_path(scopes.iter().map(|&scope| plain_name(scope).text()));
        match name.filter(|_| !is_specialisation) {
            // C puts the tag of a nested struct into the file's scope.
            Some(name) if !scopes.is_empty() || (!self.is_cpp && !self.b.in_function()) => {
                self.offer(Name::of(name.text()), around, Space::Type, class, false)
            }
            Some(name) => self.bind(name, Space::Type, class, false),
            None => {}
        }
        let outer = self.b.enter(def);
        self.b.end_header(def, node.field("body").map_or(0, Node::line));
        let holders = self.add_scopes(&scopes).0;
        self.b.shape_mut(shape).type_parameters = self.b.list(&parameters);
        if is_enum {
            self.enumerators(node, shape, instance);
        } else {
            let name = name.map_or("", Node::text);
            let whole_name = if self.is_cpp { around.with_path([name]) } else { around };
            self.b.shape_mut(shape).whole_name = Some(whole_name).filter(|&whole| whole != around);
            self.members(node, Place { whole_name, name, class: Some(shape), ..self.place });
        }
        self.b.drop_holders(holders);
        self.b.leave(outer);
        instance
    }

    /// Looks names up in the classes that qualify a definition's name. Gives the mark to drop them by, and the last.
    pub(super) fn add_scopes(&mut self, scopes: &[Node<'t>]) -> (usize, Option<ExprId>) {
        let mark = self.b.holders_mark();
        let mut holder = None;
        for &scope in scopes {
            holder = Some(self.scope_in(holder, scope));
            self.b.add_holders(holder.as_slice());
        }
        (mark, holder)
    }

    fn members(&mut self, node: Node<'t>, place: Place<'t>) {
        let Some(shape) = place.class else { return };
        let written = node.child("base_class_clause").into_iter().flat_map(Node::children);
        let bases: Exprs = written
            .filter(|it| !it.kind().ends_with("specifier"))
            .map(|base| self.named_type(base, Role::Inherit))
            .collect();
        self.b.shape_mut(shape).bases = self.b.list(&bases);
        let this = self.b.facts.shape(shape).this;
        if self.is_cpp {
            self.b.add_holders(&[this]);
        }
        let outer = (self.place, self.this, self.is_private, self.fields, self.block.take());
        self.place = place;
        self.this = this;
        self.is_private = node.has_token("class");
        self.fields = 0;
        if let Some(body) = node.field("body") {
            self.declarations(body);
        }
        (self.place, self.this, self.is_private, self.fields, self.block) = outer;
    }

    fn enumerators(&mut self, node: Node<'t>, shape: ShapeId, instance: ExprId) {
        let is_scoped = node.has_token("class") || node.has_token("struct");
        for enumerator in node.items("body") {
            let Some(name) = enumerator.field("name") else { continue };
            let kind = if self.b.parent.is_some() { Kind::Field } else { Kind::Variable };
            let def = self.b.define(kind, name.text(), name, enumerator);
            self.optional(enumerator.field("value"));
            let value = self.b.named(def, instance);
            self.b.bind_member(shape, Name::of(name.text()), Space::Value, value);
            if !self.is_cpp && !self.b.in_function() {
                self.offer(Name::of(name.text()), Name::ROOT, Space::Value, value, false);
            } else if !is_scoped {
                self.bind(name, Space::Value, value, false);
            }
        }
    }

    /// The fields of a struct or a union with no name are those of the one around it.
    pub(super) fn add_unnamed_member(&mut self, instance: ExprId) {
        if let (Some(shape), Expr::Object(inner)) = (self.place.class, self.b.facts.expr(instance)) {
            self.b.copy_members(inner, shape);
            self.fields += 1;
        }
    }

    pub(super) fn number_field(&mut self, field: ExprId) {
        if let Some(shape) = self.place.class {
            self.b.bind_member(shape, field_at(self.fields), Space::Field, field);
            self.fields += 1;
        }
    }
}
