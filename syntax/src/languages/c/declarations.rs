//! What a file, a namespace or a class is made of.

use super::types::split_path;
use super::{Place, Unit, has_storage};
use crate::builder::ScopeKind;
use crate::tree::Node;
use crate::{DefId, Expr, ExprId, Kind, Name, Role, Space};

impl<'t> Unit<'t> {
    pub(super) fn declarations(&mut self, parent: Node<'t>) {
        let mut nodes = parent.children().peekable();
        while let Some(node) = nodes.next() {
            let call =
                node.first().filter(|it| node.kind() == "expression_statement" && it.kind() == "call_expression");
            match call.zip(call.and_then(|_| nodes.next_if(|next| next.kind() == "compound_statement"))) {
                Some((call, body)) => self.function_of_macro(call, body),
                None => self.declaration(node),
            }
        }
    }

    pub(super) fn declaration(&mut self, node: Node<'t>) {
        match node.kind() {
            "function_definition" => self.function_definition(node),
            "declaration" | "field_declaration" => self.variables(node),
            "type_definition" => self.type_definition(node),
            "alias_declaration" => {
                let parameters = std::mem::take(&mut self.template);
                let body = self.type_of(node.field("type"));
                if let Some(name) = node.field("name") {
                    self.alias(name, node, body, &parameters);
                }
            }
            "template_declaration" => self.template(node),
            "namespace_definition" => self.namespace(node),
            "namespace_alias_definition" => {
                let (Some(name), Some(original)) = (node.field("name"), node.children().last()) else { return };
                let original = self.namespace_named(original);
                self.bind(name, Space::Type, original, false);
            }
            "using_declaration" => self.using(node),
            "access_specifier" => self.is_private = node.text() == "private",
            "linkage_specification" => {
                if let Some(body) = node.field("body") {
                    self.declaration(body);
                }
            }
            "friend_declaration" => self.friend(node),
            "declaration_list" | "ERROR" => self.declarations(node),
            kind if kind.ends_with("_specifier") => _ = self.type_of(Some(node)),
            _ => self.in_scope(ScopeKind::Locals, |unit| unit.statement(node)),
        }
    }

    fn namespace(&mut self, node: Node<'t>) {
        let outer = self.place;
        let holders = self.b.holders_mark();
        let names =
            node.field("name").into_iter().flat_map(Node::descendants).filter(|it| it.kind() == "namespace_identifier");
        // What is in an inline namespace is in the one around it too.
        if !node.text().starts_with("inline") {
            for name in names {
                self.place = Place {
                    whole_name: self.place.whole_name.with_path([name.text()]),
                    name: name.text(),
                    ..self.place
                };
                let namespace = self.b.open_namespace(self.place.whole_name);
                self.b.add_holders(&[namespace]);
            }
        }
        self.place.is_internal |= node.field("name").is_none();
        if let Some(body) = node.field("body") {
            self.declarations(body);
        }
        self.b.drop_holders(holders);
        self.place = outer;
        self.block = None;
    }

    fn namespace_named(&mut self, path: Node<'t>) -> ExprId {
        let names = path.descendants().filter(|it| it.kind().ends_with("identifier") && it.first().is_none());
        names.fold(None, |holder, name| Some(self.scope_in(holder, name))).unwrap_or(ExprId::UNKNOWN)
    }

    fn using(&mut self, node: Node<'t>) {
        let Some(path) = node.children().last() else { return };
        if node.has_token("namespace") {
            let namespace = self.namespace_named(path);
            self.b.add_holders(&[namespace]);
        } else if self.place.class.is_none() {
            let name = split_path(path).1;
            let shape = self.b.shape(None);
            let original = self.path(path, Space::Callable);
            self.b.refer(Role::Mention, original, name);
            for space in [Space::Type, Space::Value] {
                self.b.bind_member(shape, Name::of(name.text()), space, original);
            }
            let holder = self.b.add(Expr::Object(shape));
            self.b.add_holders(&[holder]);
        }
    }

    /// A friend with a body is a function of the namespace. Any other is declared elsewhere too.
    fn friend(&mut self, node: Node<'t>) {
        match node.first() {
            Some(function) if function.kind() == "function_definition" => {
                let class = self.place.class.take();
                self.function_definition(function);
                self.place.class = class;
            }
            Some(declaration) if declaration.kind() == "declaration" => {
                let declared = self.declared(ExprId::UNKNOWN, declaration.field("declarator"));
                self.whole_type(&declared);
                self.optional(declared.name);
            }
            other => _ = self.type_of(other),
        }
    }

    fn template(&mut self, node: Node<'t>) {
        self.in_scope(ScopeKind::Block, |unit| {
            for parameter in node.items("parameters") {
                let name = parameter
                    .field("name")
                    .or(parameter.child("type_identifier"))
                    .filter(|_| parameter.kind().contains("type_parameter"));
                let bound = unit.b.type_parameter(name.map_or("", Node::text), Space::Type);
                let default = unit.type_of(parameter.field("default_type"));
                unit.b.set(bound, Expr::TypeParameter { bound: ExprId::UNKNOWN, default });
                unit.template.push(bound);
            }
            for inner in node.children().skip(1) {
                unit.declaration(inner);
            }
            unit.template.clear();
        });
    }

    fn type_definition(&mut self, node: Node<'t>) {
        let Some(written) = node.field("type") else { return };
        let plain = node.fields("declarator").find(|it| it.kind() == "type_identifier");
        let base = match written.field("body") {
            Some(_) => self.class(written, plain.map(|name| (name, node))),
            None => self.type_of(Some(written)),
        };
        // A struct with no tag takes the name, and one with the same tag has it already.
        let own_name = written
            .field("name")
            .filter(|_| written.kind().ends_with("_specifier"))
            .or(plain.filter(|_| written.field("body").is_some()));
        for declarator in node.fields("declarator") {
            let declared = self.declared(base, Some(declarator));
            let value = self.whole_type(&declared);
            match declared.name {
                Some(name) if own_name.map(Node::text) != Some(name.text()) => self.alias(name, node, value, &[]),
                Some(name) if written.field("name").is_some() => _ = self.type_of(Some(name)),
                _ => {}
            }
        }
    }

    fn alias(&mut self, name: Node<'t>, whole: Node<'t>, body: ExprId, parameters: &[ExprId]) {
        let def = self.b.define(Kind::Type, name.text(), name, whole);
        let list = self.b.list(parameters);
        let alias = self.b.add(if parameters.is_empty() {
            Expr::ClassOf(body)
        } else {
            Expr::Alias { parameters: list, body }
        });
        let named = self.b.named(def, alias);
        self.bind(name, Space::Type, named, false);
    }

    /// Those of a namespace or a class, and prototypes.
    fn variables(&mut self, node: Node<'t>) {
        let written = node.field("type");
        let template = self.template.clone();
        let first_reference = self.b.facts.references.len();
        let base = self.type_of(written);
        let of_type = first_reference..self.b.facts.references.len();
        if node.field("declarator").is_none() && written.is_some_and(|it| it.field("name").is_none()) {
            self.add_unnamed_member(base);
        }
        for declarator in node.fields("declarator") {
            let declared = self.declared(base, Some(declarator));
            let Some(name) = declared.name else { continue };
            let is_plain_type = written.is_none_or(|it| it.field("body").is_none());
            let def = match declared.function {
                Some(_) => {
                    self.template.clone_from(&template);
                    self.function(node, &declared)
                }
                None => self.variable(node, declarator, name, declared.value),
            };
            if let Some(def) = def.filter(|&def| is_plain_type && self.b.definition(def).kind != Kind::Field) {
                for it in &mut self.b.facts.references[of_type.clone()] {
                    it.owner = Some(def);
                }
            }
        }
    }

    fn variable(&mut self, node: Node<'t>, declarator: Node<'t>, name: Node<'t>, declared: ExprId) -> Option<DefId> {
        let value = declarator.field("value").or(node.field("default_value"));
        // This only declares one that is defined elsewhere, or gives a class's own its value.
        if (has_storage(node, "extern") && value.is_none()) || name.kind() == "qualified_identifier" {
            self.optional(Some(name));
            self.initialise(node, value, declared);
            return None;
        }
        let kind = if self.place.class.is_some() { Kind::Field } else { Kind::Variable };
        let def = self.define(kind, name.text(), name, node);
        let outer = self.b.enter(Some(def));
        let value = self.in_scope(ScopeKind::Locals, |unit| unit.initialise(node, value, declared));
        self.b.leave(outer);
        let named = self.b.named(def, value);
        self.bind(name, Space::Value, named, !has_storage(node, "static"));
        self.number_field(named);
        Some(def)
    }
}
