//! Classes, structs, records, interfaces, enums and delegates.

use super::types::{item_name, last_name};
use super::{PACK, Sharp, has_modifier, type_name};
use crate::builder::{Exprs, ScopeKind, Signature};
use crate::pack::lists;
use crate::tree::Node;
use crate::{DefId, Expr, ExprId, Kind, Name, Role, ShapeId, Space};

/// Attributes that register nothing.
const INERT: &str =
    "Obsolete Serializable Flags MethodImpl DebuggerStepThrough SuppressMessage ExcludeFromCodeCoverage Pure";
/// Those of xUnit, NUnit and MSTest.
const OF_TESTS: &str = "Test TestCase TestCaseSource TestMethod DataTestMethod";

pub(super) fn kind_of_type(node: Node) -> Option<Kind> {
    match node.kind() {
        "class_declaration" | "struct_declaration" | "record_declaration" => Some(Kind::Class),
        "interface_declaration" => Some(Kind::Interface),
        "enum_declaration" => Some(Kind::Enum),
        "delegate_declaration" => Some(Kind::Type),
        _ => None,
    }
}

fn attributes(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let lists = node.children().filter(|it| it.kind() == "attribute_list");
    lists.flat_map(Node::children).filter(|it| it.kind() == "attribute")
}

impl<'t> Sharp<'t> {
    pub(super) fn define(&mut self, kind: Kind, name: &str, at: Node<'t>, whole: Node<'t>) -> DefId {
        let is_in_class = self.b.parent.is_some_and(|def| self.b.definition(def).kind == Kind::Class);
        let is_open = ["public", "protected", "internal"].iter().any(|it| has_modifier(whole, it))
            || whole.child("explicit_interface_specifier").is_some()
            || whole.kind() == "parameter";
        let names = || attributes(whole).map(|it| last_name(last_name(it)).text());
        let def = self.b.define(kind, name, at, whole);
        let definition = self.b.definition(def);
        definition.private = is_in_class && !is_open;
        definition.exported = kind.is_type() && has_modifier(whole, "public");
        definition.decorated = names().any(|name| !lists(INERT, name));
        definition.test =
            names().any(|name| lists(OF_TESTS, name) || name.ends_with("Fact") || name.ends_with("Theory"));
        def
    }

    pub(super) fn attributes(&mut self, node: Node<'t>) {
        for attribute in attributes(node) {
            let Some(name) = attribute.field("name").map(last_name) else { continue };
            let whole = format!("{}Attribute", name.text().trim_end_matches("Attribute"));
            let [long, short] = [&*whole, name.text()].map(|it| self.b.scoped(Name::of(it), Space::Type));
            let ours = self.b.add(Expr::Ours(long));
            let class = self.b.either(ours, short);
            self.b.refer(Role::Mention, class, name);
            attribute.field("name").map(|written| self.type_arguments(written));
            for argument in attribute.child("attribute_argument_list").into_iter().flat_map(Node::children) {
                self.optional(argument.children().last());
            }
        }
    }

    pub(super) fn type_declaration(&mut self, node: Node<'t>, kind: Kind) {
        let Some(name) = node.field("name") else { return };
        let def = self.define(kind, name.text(), name, node);
        let shape = self.b.shape(Some(def));
        let count = node.child("type_parameter_list").map_or(0, |it| it.children().count());
        self.bind_type(
            type_name(name.text(), if name.text() == "DbSet" { 0 } else { count }),
            shape,
            has_modifier(node, "partial"),
        );
        let outer = self.b.enter(Some(def));
        let outer_class = self.class.replace(shape);
        self.attributes(node);
        self.b.end_header(Some(def), node.field("body").map_or(node.end_line(), Node::line));
        self.in_scope(ScopeKind::Block, |sharp| {
            let parameters = sharp.type_parameters(node);
            sharp.b.shape_mut(shape).type_parameters = sharp.b.list(&parameters);
            sharp.bases(node, shape);
            let holders = sharp.b.add_holders(&[sharp.this()]);
            sharp.namespaces.push(type_name(name.text(), count).within(sharp.innermost()));
            sharp.head(node, shape);
            for member in node.field("body").into_iter().flat_map(Node::children) {
                sharp.member(shape, member);
            }
            sharp.namespaces.pop();
            sharp.b.drop_holders(holders);
        });
        self.class = outer_class;
        self.b.leave(outer);
    }

    fn bind_type(&mut self, name: Name, shape: ShapeId, is_partial: bool) {
        let class = self.b.add(Expr::Class(shape));
        let whole_name = name.within(self.innermost());
        match self.class {
            Some(outer) => _ = self.b.bind_member(outer, name, Space::Type, class),
            None if self.innermost() == Name::ROOT => _ = self.b.bind_member(ShapeId::MODULE, name, Space::Type, class),
            None => {}
        }
        if self.class.is_none() || is_partial {
            self.b.offer(whole_name, class);
        }
        if is_partial {
            self.b.offer(whole_name.within(Name::PARTS), class);
            self.b.shape_mut(shape).whole_name = Some(whole_name);
        }
    }

    fn bases(&mut self, node: Node<'t>, shape: ShapeId) {
        let written = node.child("base_list").into_iter().flat_map(Node::children);
        let types = written.filter(|it| it.kind() != "argument_list" && node.kind() != "enum_declaration");
        let types =
            types.map(|it| it.field("type").filter(|_| it.kind() == "primary_constructor_base_type").unwrap_or(it));
        let bases: Exprs = types.map(|base| self.named_type(base, Role::Inherit)).collect();
        self.b.shape_mut(shape).bases = self.b.list(&bases);
    }

    /// A delegate's signature, or a primary constructor, whose parameters all members see.
    fn head(&mut self, node: Node<'t>, shape: ShapeId) {
        let Some(list) = node.child("parameter_list") else { return };
        let mut signature = Signature { returns: self.type_of(node.field("type")), ..Signature::new(None) };
        let variables = self.parameters(list, &mut signature);
        let function = self.b.function(signature);
        if node.kind() == "delegate_declaration" {
            return [Name::CALL, Name::of("Invoke")]
                .into_iter()
                .for_each(|name| self.b.add_method(shape, name, function));
        }
        self.b.add_method(shape, PACK.semantics.constructor, function);
        for (position, (name, declared)) in variables.into_iter().enumerate() {
            let def = self.b.define(Kind::Field, name.text(), name, name);
            self.b.definition(def).private = node.kind() != "record_declaration";
            let value = self.b.named(def, declared);
            self.b.bind_member(shape, Name::of(name.text()), Space::Value, value);
            self.b.bind_member(shape, Name::of(&item_name(position)), Space::Value, declared);
        }
        let to_base =
            node.child("base_list").and_then(|list| list.descendants().find(|it| it.kind() == "argument_list"));
        self.apply(ExprId::UNKNOWN, to_base, &[], ExprId::UNKNOWN);
    }
}
