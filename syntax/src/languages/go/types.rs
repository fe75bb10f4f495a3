//! Types as they are written, and the members of structs and interfaces.

use super::Go;
use crate::builder::Exprs;
use crate::tree::Node;
use crate::{Definition, Expr, ExprId, Kind, Name, Role, ShapeId, Space};

/// A type without its pointers and parentheses.
pub(super) fn bare(node: Node<'_>) -> Node<'_> {
    let is_wrapper = |node: &Node| matches!(node.kind(), "pointer_type" | "parenthesized_type" | "type_elem");
    std::iter::successors(Some(node), |node| node.first().filter(|_| is_wrapper(node))).last().unwrap_or(node)
}

/// The same for two methods that take and give the same types, whatever each file calls their packages. Never 0.
pub(super) fn signature_hash(method: Node) -> u32 {
    let of_type = |hash: Name, written: Node| {
        written.descendants().fold(hash, |hash, part| match (part.kind(), part.text()) {
            ("interface_type", _) | ("type_identifier", "any") => Name::of("any").within(hash),
            // A type parameter may stand for anything, so its name says nothing.
            ("type_identifier", name) if name.len() > 1 => Name::of(name).within(hash),
            (kind @ ("slice_type" | "map_type" | "pointer_type"), _) => Name::of(kind).within(hash),
            _ => hash,
        })
    };
    let of_list = |hash: Name, list: Option<Node>| match list {
        Some(list) if list.kind() == "parameter_list" => list.children().fold(hash, |hash, parameter| {
            let times = parameter.fields("name").count().max(1);
            std::iter::repeat_n(parameter.field("type"), times).flatten().fold(hash, of_type)
        }),
        single => single.into_iter().fold(hash, of_type),
    };
    let parameters = of_list(Name::CALL, method.field("parameters"));
    (of_list(Name::CALL.within(parameters), method.field("result")).0 >> 32) as u32 | 1
}

impl<'t> Go<'t> {
    pub(super) fn type_of(&mut self, node: Option<Node<'t>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.named_type(node, Role::Mention))
    }

    pub(super) fn named_type(&mut self, node: Node<'t>, role: Role) -> ExprId {
        let node = bare(node);
        let mut container = |name: &str, fields: &[&str]| {
            let arguments: Exprs = fields.iter().map(|field| self.type_of(node.field(field))).collect();
            self.b.builtin(name, &arguments)
        };
        match node.kind() {
            "slice_type" | "array_type" | "implicit_length_array_type" => container("Slice", &["element"]),
            "map_type" => container("Map", &["key", "value"]),
            "channel_type" => container("Chan", &["value"]),
            "function_type" => self.function(node, None, None),
            "struct_type" | "interface_type" if node.first().is_some() => {
                let shape = self.b.shape(None);
                self.members(shape, node);
                self.b.add(Expr::Object(shape))
            }
            "type_identifier" if node.text() == "any" => ExprId::UNKNOWN,
            "type_identifier" | "identifier" | "qualified_type" | "selector_expression" | "generic_type" => {
                let arguments: Exprs = node.items("type_arguments").map(|it| self.type_of(Some(it))).collect();
                let class = self.path(node.field("type").unwrap_or(node), role);
                self.b.instance(class, &arguments)
            }
            "unary_expression" => self.type_of(node.field("operand")),
            _ => ExprId::UNKNOWN,
        }
    }

    pub(super) fn type_parameters(&mut self, node: Node<'t>) -> Exprs {
        let mut bounded = Vec::new();
        for declaration in node.items("type_parameters") {
            for name in declaration.fields("name") {
                bounded.push((self.b.type_parameter(name.text(), Space::Value), declaration.items("type").next()));
            }
        }
        for &(parameter, bound) in &bounded {
            // `~[]E` is as good as `[]E`.
            let bound =
                self.type_of(bound.and_then(|it| if it.kind() == "negated_type" { it.first() } else { Some(it) }));
            self.b.set(parameter, Expr::TypeParameter { bound, default: ExprId::UNKNOWN });
        }
        bounded.into_iter().map(|(parameter, _)| parameter).collect()
    }

    /// Those of a struct or an interface. They are definitions if it has a name.
    pub(super) fn members(&mut self, shape: ShapeId, node: Node<'t>) {
        let is_named = self.b.facts.shape(shape).def.is_some();
        let mut embedded = Exprs::new();
        for member in node.child("field_declaration_list").unwrap_or(node).children() {
            match (member.kind(), member.field("name")) {
                ("method_elem", Some(name)) => {
                    let def = is_named.then(|| self.define(Kind::Method, name, member));
                    let is_generic =
                        member.descendants().any(|it| it.kind() == "type_identifier" && it.text().len() == 1);
                    if let Some(def) = def {
                        self.b.definition(def).signature =
                            if is_generic { Definition::ANY_SIGNATURE } else { signature_hash(member) };
                    }
                    let method = self.function(member, def, None);
                    self.b.bind_member(shape, Name::of(name.text()), Space::Value, method);
                }
                (_, Some(_)) => {
                    let value = self.type_of(member.field("type"));
                    for name in member.fields("name") {
                        let def = is_named.then(|| self.define(Kind::Field, name, member));
                        let value = def.map_or(value, |def| self.b.add(Expr::Named { def, value }));
                        self.b.bind_member(shape, Name::of(name.text()), Space::Value, value);
                    }
                }
                ("type_elem", None) if member.children().count() > 1 => self.walk(member),
                (_, None) => {
                    let written = bare(member.field("type").unwrap_or(member));
                    let base = self.named_type(written, if is_named { Role::Inherit } else { Role::Mention });
                    let plain = written.field("type").unwrap_or(written);
                    self.b.bind_member(
                        shape,
                        Name::of(plain.field("name").unwrap_or(plain).text()),
                        Space::Value,
                        base,
                    );
                    embedded.push(base);
                }
            }
        }
        self.b.shape_mut(shape).bases = self.b.list(&embedded);
    }
}
