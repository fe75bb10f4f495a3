//! Structs and enums. A variant's fields are its enum's, named as `Some.0` is.

use super::Rust;
use super::items::{Head, is_public, with_heads};
use crate::builder::ScopeKind;
use crate::tree::Node;
use crate::{Expr, ExprId, Kind, Name, Parameter, ShapeId, Space};

impl<'t> Rust<'t> {
    pub(super) fn data_type(&mut self, node: Node<'t>, head: &Head<'t>) {
        let Some(name) = node.field("name") else { return };
        let is_enum = node.kind() == "enum_item";
        let def = self.define(if is_enum { Kind::Enum } else { Kind::Class }, name, node, head);
        let shape = self.b.shape(Some(def));
        let class = self.b.add(Expr::Class(shape));
        self.bind(name.text(), Space::Type, class, is_public(node));
        let outer = self.b.enter(Some(def));
        let instance = self.in_scope(ScopeKind::Block, |rust| {
            let parameters = rust.type_parameters(node);
            rust.b.shape_mut(shape).type_parameters = rust.b.list(&parameters);
            let instance = rust.b.instance(class, &parameters);
            rust.own_type = Some((instance, class));
            if is_enum {
                let variants = node.field("body").into_iter().flat_map(with_heads);
                for (variant, head) in variants {
                    rust.variant(shape, instance, variant, &head);
                }
            } else {
                let fields = rust.fields(shape, "", node.field("body"));
                let constructor = rust.b.implied_function(&fields, instance);
                rust.b.bind_member(shape, super::PACK.semantics.constructor, Space::Value, constructor);
            }
            instance
        });
        self.b.leave(outer);
        match node.field("body").map(Node::kind) {
            Some("ordered_field_declaration_list") => self.bind(name.text(), Space::Value, class, is_public(node)),
            Some(_) => {}
            None => {
                let unit = self.b.add(Expr::Named { def, value: instance });
                self.bind(name.text(), Space::Value, unit, is_public(node));
            }
        }
    }

    fn variant(&mut self, shape: ShapeId, instance: ExprId, node: Node<'t>, head: &Head<'t>) {
        let Some(name) = node.field("name") else { return };
        let def = self.define(Kind::Field, name, node, head);
        let outer = self.b.enter(Some(def));
        let fields = self.fields(shape, &format!("{}.", name.text()), node.field("body"));
        self.b.leave(outer);
        let value = if node.field("body").is_some() { self.b.implied_function(&fields, instance) } else { instance };
        let value = self.b.add(Expr::Named { def, value });
        self.b.bind_member(shape, Name::of(name.text()), Space::Value, value);
    }

    /// Returns them as the parameters of a constructor.
    fn fields(&mut self, shape: ShapeId, prefix: &str, list: Option<Node<'t>>) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        for (node, head) in
            list.into_iter().flat_map(with_heads).filter(|(node, _)| node.kind() != "visibility_modifier")
        {
            let name = node.field("name").filter(|_| node.kind() == "field_declaration");
            let declared = self.type_of(if name.is_some() { node.field("type") } else { Some(node) });
            let def = name.map(|name| self.define(Kind::Field, name, node, &head));
            let value = def.map_or(declared, |def| self.b.add(Expr::Named { def, value: declared }));
            let name = name.map_or_else(|| parameters.len().to_string(), |name| name.text().to_owned());
            self.b.bind_member(shape, Name::of(&format!("{prefix}{name}")), Space::Field, value);
            parameters.push(Parameter { optional: true, ..Parameter::required(&name, declared) });
        }
        parameters
    }
}
