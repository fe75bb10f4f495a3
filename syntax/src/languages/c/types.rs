//! Types, which are written partly before a name and partly around it. A reference is what it refers to.

use super::Unit;
use super::masking::is_primitive;
use crate::builder::Exprs;
use crate::tree::Node;
use crate::{Expr, ExprId, Name, Role, Space};

/// What a declarator says.
pub(super) struct Declared<'t> {
    pub(super) name: Option<Node<'t>>,
    /// For a function, that of its result.
    pub(super) value: ExprId,
    /// The node with the parameters, if it declares a function and no pointer to one.
    pub(super) function: Option<Node<'t>>,
}

/// The scopes of `a::b::name`, and its last name.
pub(super) fn split_path(mut node: Node<'_>) -> (Vec<Node<'_>>, Node<'_>) {
    let mut scopes = Vec::new();
    while let Some(inner) = node.field("name")
        && node.kind() == "qualified_identifier"
    {
        scopes.extend(node.field("scope"));
        node = inner;
    }
    (scopes, node)
}

/// A name without its template's arguments.
pub(super) fn plain_name(node: Node<'_>) -> Node<'_> {
    let node = node.first().filter(|_| node.kind() == "dependent_name").unwrap_or(node);
    node.field("name").filter(|_| node.kind().starts_with("template_")).unwrap_or(node)
}

impl<'t> Unit<'t> {
    pub(super) fn type_of(&mut self, node: Option<Node<'t>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.named_type(node, Role::Mention))
    }

    pub(super) fn named_type(&mut self, node: Node<'t>, role: Role) -> ExprId {
        match node.kind() {
            "type_identifier" | "qualified_identifier" | "template_type" | "identifier" => {
                let class = self.path(node, Space::Type);
                let arguments = self.template_arguments(node);
                self.b.refer(role, class, plain_name(split_path(node).1));
                self.b.instance(class, &arguments)
            }
            "struct_specifier" | "class_specifier" | "union_specifier" | "enum_specifier" => match node.field("body") {
                Some(_) => self.class(node, None),
                None => self.type_of(node.field("name")),
            },
            "type_descriptor" => {
                let base = self.type_of(node.field("type"));
                self.declared(base, node.field("declarator")).value
            }
            "primitive_type" | "sized_type_specifier" => match node.text() {
                "bool" => self.b.foreign("boolean"),
                word if is_primitive(word) => self.b.foreign(word),
                _ => self.b.foreign("long"),
            },
            "dependent_type" | "trailing_return_type" => self.type_of(node.first()),
            "decltype" => self.optional(node.first()),
            "placeholder_type_specifier" => ExprId::UNKNOWN,
            _ => self.optional(Some(node)),
        }
    }

    /// What a name, qualified or not, stands for.
    pub(super) fn path(&mut self, node: Node<'t>, space: Space) -> ExprId {
        let (scopes, last) = split_path(node);
        let mut holder = node.text().starts_with("::").then(|| self.b.add(Expr::Namespace(Name::ROOT)));
        for scope in scopes {
            holder = Some(self.scope_in(holder, scope));
        }
        self.name_in(holder, plain_name(last).text(), space)
    }

    /// The namespace or the class before a `::`.
    pub(super) fn scope_in(&mut self, holder: Option<ExprId>, scope: Node<'t>) -> ExprId {
        if holder.is_none() && scope.text() == "std" {
            return self.b.add(Expr::Namespace(Name::ROOT.with_path(["std"])));
        }
        let found = self.name_in(holder, plain_name(scope).text(), Space::Type);
        self.b.refer(Role::Mention, found, plain_name(scope));
        match &self.template_arguments(scope)[..] {
            [] => found,
            arguments => self.b.instance(found, arguments),
        }
    }

    fn name_in(&mut self, holder: Option<ExprId>, name: &str, space: Space) -> ExprId {
        let lexical = |unit: &mut Self| (space != Space::Value).then(|| unit.b.lexical_type(name)).flatten();
        match holder {
            Some(holder) if matches!(self.b.facts.expr(holder), Expr::Namespace(_)) => {
                self.b.scoped_in(holder, Name::of(name), space)
            }
            Some(holder) => self.b.member_in(holder, name, space),
            None => lexical(self).unwrap_or_else(|| self.b.scoped(Name::of(name), space)),
        }
    }

    /// Those of a path's last name.
    pub(super) fn template_arguments(&mut self, node: Node<'t>) -> Exprs {
        let last = split_path(node).1;
        let last = last.first().filter(|_| last.kind() == "dependent_name").unwrap_or(last);
        last.items("arguments").map(|argument| self.type_of(Some(argument))).collect()
    }

    pub(super) fn pointer_to(&mut self, target: ExprId) -> ExprId {
        match self.b.facts.expr(target) {
            Expr::Unknown | Expr::Primitive | Expr::Function(_) => target,
            Expr::Foreign(name) if name == Name::of("char") => self.b.foreign("char*"),
            Expr::Foreign(_) => ExprId::PRIMITIVE,
            _ => self.b.builtin("Pointer", &[target]),
        }
    }

    pub(super) fn declared(&mut self, base: ExprId, declarator: Option<Node<'t>>) -> Declared<'t> {
        let mut declared = Declared { name: None, value: base, function: None };
        let mut next = declarator;
        while let Some(node) = next {
            let kind = node.kind().trim_start_matches("abstract_");
            next = node.field("declarator");
            if matches!(kind, "pointer_declarator" | "array_declarator") {
                if let Some(function) = declared.function.take() {
                    declared.value = self.function_type(function, declared.value);
                }
                self.optional(node.field("size"));
                declared.value = self.pointer_to(declared.value);
                continue;
            }
            match kind {
                "function_declarator" => declared.function = Some(node),
                "init_declarator" => {}
                "operator_cast" => {
                    return Declared { name: Some(node), function: next, value: self.type_of(node.field("type")) };
                }
                "reference_declarator" | "parenthesized_declarator" | "variadic_declarator" => {
                    next = node.children().last()
                }
                "attributed_declarator" => next = node.first(),
                _ => {
                    let conversion = Some(split_path(node).1).filter(|last| last.kind() == "operator_cast");
                    let function = declared.function.or(conversion.and_then(|it| it.field("declarator")));
                    return Declared { name: Some(node), function, ..declared };
                }
            }
        }
        declared
    }

    /// The type of the name that a declarator declares, be it a function or not.
    pub(super) fn whole_type(&mut self, declared: &Declared<'t>) -> ExprId {
        declared.function.map_or(declared.value, |function| self.function_type(function, declared.value))
    }
}
