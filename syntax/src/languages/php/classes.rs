//! Classes, interfaces, traits and enums, with their properties and constants.

use super::Php;
use super::docblocks::Tag;
use super::names::last_name;
use crate::builder::{Exprs, ScopeKind};
use crate::tree::Node;
use crate::{DefId, Expr, ExprId, Kind, Name, Role, ShapeId, Space};

pub(super) fn kind_of_class(node: Node) -> Option<Kind> {
    match node.kind() {
        "class_declaration" | "trait_declaration" => Some(Kind::Class),
        "interface_declaration" => Some(Kind::Interface),
        "enum_declaration" => Some(Kind::Enum),
        _ => None,
    }
}

fn attributes(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.items("attributes").flat_map(Node::children)
}

/// The class to which one of Laravel's facades hands its calls: the one that it returns, or else the one that it points to.
fn facade_service<'t>(class: Node<'t>, tags: &[Tag<'t>]) -> Option<&'t str> {
    class.child("base_clause").filter(|clause| clause.text().ends_with("Facade"))?;
    let is_accessor = |method: &Node| method.field("name").is_some_and(|name| name.text() == "getFacadeAccessor");
    let mut written = class.items("body").filter(is_accessor).flat_map(Node::descendants);
    let returned = written.find(|it| it.kind() == "class_constant_access_expression").and_then(Node::first);
    returned.map(Node::text).or_else(|| tags.iter().find(|tag| tag.name == "see").map(|tag| tag.written_type))
}

impl<'t> Php<'t> {
    pub(super) fn define(&mut self, kind: Kind, name: Node<'t>, whole: Node<'t>) -> DefId {
        let def = self.b.define(kind, name.text().trim_start_matches('$'), name, whole);
        let text = name.text();
        let is_at_top = self.b.parent.is_none();
        let has_test_tag = self.b.comment_above(whole.line()).is_some_and(|(comment, _)| comment.contains("@test"));
        let definition = self.b.definition(def);
        definition.column += u32::from(text.starts_with('$'));
        definition.private = whole.child("visibility_modifier").is_some_and(|it| it.text() == "private");
        definition.exported = is_at_top;
        definition.decorated = attributes(whole).any(|it| !it.text().ends_with("Override"));
        definition.test = kind == Kind::Method && (has_test_tag || attributes(whole).any(|it| it.text() == "Test"));
        def
    }

    pub(super) fn attributes(&mut self, node: Node<'t>) {
        for attribute in attributes(node) {
            attribute.first().map(|name| self.class_named(name, Role::Mention));
            self.apply(ExprId::UNKNOWN, attribute.field("parameters"));
        }
    }

    pub(super) fn class(&mut self, node: Node<'t>, kind: Kind) {
        let Some(name) = node.field("name") else { return };
        let def = self.define(kind, name, node);
        let shape = self.b.shape(Some(def));
        let class = self.b.add(Expr::Class(shape));
        self.offer(name.text(), Space::Type, class);
        let outer = self.b.enter(Some(def));
        self.attributes(node);
        self.b.end_header(Some(def), node.field("body").map_or(name.line(), Node::line));
        self.class_body(node, shape, Role::Inherit);
        self.b.leave(outer);
    }

    pub(super) fn anonymous_class(&mut self, node: Node<'t>) -> ExprId {
        self.apply(ExprId::UNKNOWN, node.child("arguments"));
        let shape = self.b.shape(None);
        self.class_body(node, shape, Role::Mention);
        self.b.add(Expr::Object(shape))
    }

    fn class_body(&mut self, node: Node<'t>, shape: ShapeId, role: Role) {
        let outer = self.class.replace(shape);
        let tags = self.tags_above(node);
        self.b.open_scope(ScopeKind::Block);
        let parameters = self.templates(&tags);
        let bases = self.bases(node, &tags, role);
        self.b.shape_mut(shape).type_parameters = self.b.list(&parameters);
        self.b.shape_mut(shape).bases = self.b.list(&bases);
        // A facade's `@method` only repeats what its service has.
        if facade_service(node, &tags).is_none() {
            self.magic_members(&tags, shape);
        }
        for member in node.items("body") {
            match member.kind() {
                "method_declaration" => self.method(member, shape),
                "property_declaration" => self.properties(member, shape),
                "const_declaration" => self.constants(member),
                "enum_case" if let Some(name) = member.field("name") => {
                    let def = self.define(Kind::Field, name, member);
                    let case = self.b.add(Expr::Object(shape));
                    let value = self.b.named(def, case);
                    self.b.bind_member(shape, Name::of(name.text()), Space::Field, value);
                }
                _ => {}
            }
        }
        if node.kind() == "enum_declaration" {
            let case = self.b.add(Expr::Object(shape));
            for (name, returns) in [("from", case), ("tryFrom", case), ("cases", self.b.builtin("Arr", &[case]))] {
                let method = self.b.implied_function(&[], returns);
                self.b.bind_member(shape, Name::of(name), Space::Value, method);
            }
        }
        self.b.close_scope();
        self.class = outer;
    }

    /// A trait's methods hide the parent's, and an interface only declares what those lack.
    fn bases(&mut self, node: Node<'t>, tags: &[Tag<'t>], role: Role) -> Exprs {
        let traits = node.items("body").filter(|it| it.kind() == "use_declaration");
        let clauses = traits.chain(node.child("base_clause")).chain(node.child("class_interface_clause"));
        let mut bases = Exprs::new();
        for written in clauses.flat_map(Node::children).filter(|it| it.kind() != "use_list") {
            let class = self.class_named(written, role);
            let is_of_it = |tag: &&Tag| {
                matches!(tag.name, "extends" | "implements")
                    && tag.written_type.contains(&format!("{}<", last_name(written).text()))
            };
            bases.push(match tags.iter().find(is_of_it) {
                Some(tag) => self.type_of_tag(tag),
                None => self.b.instance(class, &[]),
            });
        }
        bases.extend(tags.iter().filter(|tag| tag.name == "mixin").map(|tag| self.type_of_tag(tag)));
        if let Some(service) = facade_service(node, tags) {
            let class = self.resolved(service, Space::Type, node.line());
            bases.insert(0, self.b.instance(class, &[]));
        }
        bases
    }

    fn properties(&mut self, node: Node<'t>, shape: ShapeId) {
        self.attributes(node);
        let tags = self.tags_above(node);
        let documented = self.tagged(&tags, "var", None);
        let declared = self.type_of(node.field("type"));
        let declared = self.b.either(documented, declared);
        for element in node.children().filter(|it| it.kind() == "property_element") {
            let default = self.optional(element.field("default_value"));
            if let Some(list) = element.field("default_value")
                && element.text().starts_with("$listen ")
            {
                self.add_listed_listeners(list);
            }
            if let Some(name) = element.field("name") {
                self.property(name, node, shape, declared, default);
            }
        }
    }

    pub(super) fn property(
        &mut self,
        name: Node<'t>,
        whole: Node<'t>,
        shape: ShapeId,
        declared: ExprId,
        default: ExprId,
    ) {
        let outer = std::mem::replace(&mut self.b.parent, self.b.facts.shape(shape).def);
        let def = self.define(Kind::Field, name, whole);
        self.b.parent = outer;
        let value = if declared == ExprId::UNKNOWN && default != ExprId::UNKNOWN { default } else { ExprId::NOTHING };
        let binding = self.b.bind_member(shape, Name::of(name.text().trim_start_matches('$')), Space::Field, value);
        let binding = self.b.binding(binding);
        binding.def = Some(def);
        binding.declared = Some(declared).filter(|&it| it != ExprId::UNKNOWN);
    }

    pub(super) fn constants(&mut self, node: Node<'t>) {
        for element in node.children().filter(|it| it.kind() == "const_element") {
            let Some(name) = element.first() else { continue };
            let def = self.define(if self.class.is_some() { Kind::Field } else { Kind::Variable }, name, node);
            let value = self.optional(element.children().nth(1));
            let value = self.b.named(def, value);
            match self.class {
                Some(shape) => _ = self.b.bind_member(shape, Name::of(name.text()), Space::Field, value),
                None => self.offer(name.text(), Space::Field, value),
            }
        }
    }
}
