//! Items, with their attributes and their visibility.

use super::Rust;
use crate::builder::{ScopeId, ScopeKind};
use crate::tree::Node;
use crate::{DefId, Expr, ExprId, Kind, Name, Role, ShapeId, Space};

/// Attributes that register nothing.
const INERT: [&str; 14] = [
    "allow",
    "cfg",
    "cfg_attr",
    "cold",
    "deny",
    "deprecated",
    "derive",
    "doc",
    "expect",
    "inline",
    "must_use",
    "non_exhaustive",
    "repr",
    "track_caller",
];

/// The attributes before an item.
#[derive(Default)]
pub(super) struct Head<'t>(pub(super) Vec<Node<'t>>);

impl<'t> Head<'t> {
    fn names(&self) -> impl Iterator<Item = &'t str> {
        self.0.iter().filter_map(|attribute| attribute.first()).map(Node::text)
    }

    fn is_of_tests(&self) -> bool {
        let is_switch = |it: &Node| ["cfg(test)", "cfg(all(test,"].iter().any(|start| it.text().starts_with(start));
        self.names().any(|name| name.ends_with("test") || name == "bench") || self.0.iter().any(is_switch)
    }
}

pub(super) fn is_item(node: Node) -> bool {
    let kind = node.kind();
    kind.ends_with("_item") || matches!(kind, "use_declaration" | "extern_crate_declaration" | "macro_definition")
}

pub(super) fn is_public(node: Node) -> bool {
    node.child("visibility_modifier").is_some()
}

/// The `B` of `a::B<T>` or `dyn B`.
fn last_name(written: Node<'_>) -> Node<'_> {
    let plain = written.field("type").or(written.field("trait")).unwrap_or(written);
    plain.field("name").unwrap_or(plain)
}

/// The name of a method whose whole body is `self.name(…)` or `Type::name(…)`, which can't be a call of itself.
fn forwarded_name<'t>(method: Node<'t>, own_type: &str) -> Option<&'t str> {
    let name = method.field("name")?.text();
    let body = method.field("body")?;
    let statement = body.first().filter(|_| body.children().count() == 1)?;
    let call = if statement.kind() == "expression_statement" { statement.first()? } else { statement };
    let before = call.field("function")?.text().strip_suffix(name)?;
    (matches!(before, "self." | "Self::") || before.strip_suffix("::") == Some(own_type)).then_some(name)
}

/// The children of a list, each with the attributes before it.
pub(super) fn with_heads(list: Node<'_>) -> impl Iterator<Item = (Node<'_>, Head<'_>)> {
    let mut head = Head::default();
    list.children().filter_map(move |node| {
        if node.kind() == "attribute_item" {
            head.0.extend(node.first());
            return None;
        }
        Some((node, std::mem::take(&mut head)))
    })
}

impl<'t> Rust<'t> {
    pub(super) fn items(&mut self, list: Node<'t>) {
        for (node, head) in with_heads(list) {
            self.item(node, &head);
        }
    }

    pub(super) fn item(&mut self, node: Node<'t>, head: &Head<'t>) {
        let was_in_test = self.b.in_test;
        self.b.in_test |= head.is_of_tests();
        let own_type = self.own_type.take();
        match node.kind() {
            "use_declaration" => self.use_declaration(node),
            "extern_crate_declaration" => self.extern_crate(node),
            "mod_item" => self.module(node, head),
            "struct_item" | "union_item" | "enum_item" => self.data_type(node, head),
            "trait_item" => self.trait_item(node, head),
            "impl_item" => self.impl_item(node),
            "macro_definition" => self.macro_definition(node, head),
            "macro_invocation" => self.item_macro(node),
            "function_item" | "function_signature_item" | "const_item" | "static_item" | "type_item" => {
                if let Some((name, value)) = self.plain_item(node, head, false) {
                    let space = if node.kind() == "type_item" { Space::Type } else { Space::Value };
                    self.bind(name, space, value, is_public(node));
                }
            }
            "call_expression" | "closure_expression" => {
                _ = self.in_scope(ScopeKind::Locals, |rust| rust.optional(Some(node)))
            }
            "inner_attribute_item" => {}
            // An `extern` block, or what a macro was given, such as the branches of `cfg_if!`.
            _ => self.items(node),
        }
        self.b.in_test = was_in_test;
        self.own_type = own_type;
    }

    pub(super) fn define(&mut self, kind: Kind, name: Node<'t>, whole: Node<'t>, head: &Head<'t>) -> DefId {
        let def = self.b.define(kind, name.text(), name, whole);
        let visibility = whole.child("visibility_modifier").map(Node::text);
        let definition = self.b.definition(def);
        definition.start_line = head.0.first().map_or(definition.start_line, |first| first.line().min(name.line()));
        definition.exported = visibility == Some("pub") && !matches!(kind, Kind::Method | Kind::Field);
        definition.private = visibility != Some("pub");
        definition.decorated = head.names().any(|name| !INERT.contains(&name));
        definition.test |= head.is_of_tests();
        def
    }

    /// Two items of one name are for different configurations, and either may be meant.
    pub(super) fn bind(&mut self, name: &str, space: Space, value: ExprId, is_public: bool) {
        let id = self.b.declare(self.items, Name::of(name), space);
        let earlier = self.b.binding(id).current().filter(|_| !self.imported.remove(&id));
        let value = self.b.union(&[earlier.unwrap_or(ExprId::NOTHING), value]);
        self.b.binding(id).notable = true;
        self.b.refine(id, value);
        self.public.extend((is_public && self.items == ScopeId::MODULE).then(|| Name::of(name)));
    }

    /// A function, a constant or an alias: its name and its value.
    fn plain_item(&mut self, node: Node<'t>, head: &Head<'t>, is_member: bool) -> Option<(&'t str, ExprId)> {
        let name = node.field("name")?;
        let kind = match node.kind() {
            "function_item" | "function_signature_item" => {
                if is_member {
                    Kind::Method
                } else {
                    Kind::Function
                }
            }
            "const_item" | "static_item" => {
                if is_member {
                    Kind::Field
                } else {
                    Kind::Variable
                }
            }
            "type_item" | "associated_type" => {
                if is_member {
                    Kind::Field
                } else {
                    Kind::Type
                }
            }
            _ => return None,
        };
        let def = self.define(kind, name, node, head);
        if let (Kind::Type, Some(body)) = (kind, node.field("type")) {
            self.aliases.insert(name.text(), last_name(body).text());
        }
        if kind.is_function() {
            return Some((name.text(), self.function(node, def)));
        }
        let outer = self.b.enter(Some(def));
        let value = self.in_scope(ScopeKind::Block, |rust| {
            let parameters = rust.type_parameters(node);
            let body = match node.field("bounds") {
                Some(bounds) => rust.bounds(bounds, Role::Mention),
                None => rust.type_of(node.field("type")),
            };
            rust.in_scope(ScopeKind::Locals, |rust| rust.hinted(node.field("value"), body));
            let parameters = rust.b.list(&parameters);
            if kind == Kind::Type { rust.b.add(Expr::Alias { parameters, body }) } else { body }
        });
        self.b.leave(outer);
        Some((name.text(), self.b.add(Expr::Named { def, value })))
    }

    fn members(&mut self, shape: ShapeId, list: Node<'t>) {
        for (node, head) in with_heads(list) {
            if let Some(inside) = self.arguments_of(node) {
                self.members(shape, inside);
            } else if let Some((name, value)) = self.plain_item(node, &head, true) {
                // Another `impl` of the same type may give the name another meaning.
                if node.kind() == "type_item"
                    && let Expr::Named { value, .. } = self.b.facts.expr(value)
                {
                    self.b.bind_local(&format!("Self::{name}"), Space::Type, value);
                }
                let id = self.b.declare(self.b.members_of(shape), Name::of(name), Space::Value);
                let earlier = self.b.binding(id).current().unwrap_or(ExprId::NOTHING);
                let value = self.b.union(&[earlier, value]);
                self.b.refine(id, value);
            } else if matches!(node.kind(), "ERROR" | "expression_statement") {
                self.members(shape, node);
            }
        }
    }

    fn trait_item(&mut self, node: Node<'t>, head: &Head<'t>) {
        let Some(name) = node.field("name") else { return };
        let def = self.define(Kind::Interface, name, node, head);
        let shape = self.b.shape(Some(def));
        let class = self.b.add(Expr::Class(shape));
        self.bind(name.text(), Space::Type, class, is_public(node));
        let outer = self.b.enter(Some(def));
        self.own_type = Some((self.b.facts.shape(shape).this, ExprId::UNKNOWN));
        self.in_scope(ScopeKind::Block, |rust| {
            let parameters = rust.type_parameters(node);
            let mut bases = rust.each_bound(node.items("bounds"), Role::Inherit);
            // `where Self: Other` names supertraits too, and has narrowed `Self` by now.
            if let Some(Expr::Intersection(parts)) = rust.own_type.map(|(instance, _)| rust.b.facts.expr(instance)) {
                bases.extend_from_slice(&rust.b.facts.list(parts)[1..]);
            }
            rust.b.shape_mut(shape).type_parameters = rust.b.list(&parameters);
            rust.b.shape_mut(shape).bases = rust.b.list(&bases);
            if let Some(body) = node.field("body") {
                rust.body(def, shape, body);
            }
        });
        self.b.leave(outer);
    }

    fn body(&mut self, def: DefId, shape: ShapeId, body: Node<'t>) {
        self.b.end_header(Some(def), body.line());
        self.members(shape, body);
    }

    fn impl_item(&mut self, node: Node<'t>) {
        let Some(written) = node.field("type").map(super::types::bare) else { return };
        let name = last_name(written);
        let is_parameter =
            node.items("type_parameters").any(|it| it.field("name").is_some_and(|it| it.text() == name.text()));
        let key = match written.kind() {
            _ if is_parameter => Name::ANY_TYPE,
            "array_type" => Name::of(super::types::sequence_name(written)),
            _ => Name::of(self.aliases.get(name.text()).unwrap_or(&name.text())),
        };
        let shown = if written.kind() == "array_type" { written } else { name };
        let (def, shape) = self.b.extension(&shown.text().replace(['\r', '\n'], ""), key, shown, node);
        let outer = self.b.enter(Some(def));
        self.in_scope(ScopeKind::Block, |rust| {
            let instance = rust.b.add(Expr::Unknown);
            rust.own_type = Some((instance, ExprId::UNKNOWN));
            rust.type_parameters(node);
            let own = rust.named_type(written, Role::Extend);
            rust.b.set(instance, Expr::Same(own));
            let class = if let Expr::Type { target, .. } = rust.b.facts.expr(own) { target } else { ExprId::UNKNOWN };
            rust.own_type = Some((instance, class));
            rust.b.shape_mut(shape).this = instance;
            let traits = rust.each_bound(node.field("trait").into_iter(), Role::Inherit);
            rust.b.shape_mut(shape).interfaces = rust.b.list(&traits);
            if let Some(body) = node.field("body") {
                rust.body(def, shape, body);
            }
        });
        self.b.leave(outer);
        for forwarder in node.items("body").filter_map(|method| forwarded_name(method, name.text())) {
            self.b.bind_member(shape, Name::of(forwarder).within(Name::FORWARDS), Space::Value, ExprId::PRIMITIVE);
        }
    }
}
