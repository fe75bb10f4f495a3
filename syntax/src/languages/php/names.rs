//! Namespaces, `use`, and the types that code declares.

use super::Php;
use crate::builder::Exprs;
use crate::tree::Node;
use crate::{Expr, ExprId, Name, Role, ShapeId, Space};

pub(super) fn last_name(node: Node<'_>) -> Node<'_> {
    node.children().last().filter(|_| matches!(node.kind(), "qualified_name" | "relative_name")).unwrap_or(node)
}

impl<'t> Php<'t> {
    pub(super) fn namespace(&mut self, node: Node<'t>) {
        self.namespace = node.field("name").map_or("", Node::text);
        self.uses.clear();
        self.b.open_namespace(self.whole_namespace());
        node.field("body").map(|body| self.statements(body));
    }

    fn whole_namespace(&self) -> Name {
        Name::ROOT.with_path(self.namespace.split('\\'))
    }

    /// Lets other files find a class, a function or a constant of this namespace.
    pub(super) fn offer(&mut self, name: &str, space: Space, value: ExprId) {
        self.b.offer(Name::of(name).in_namespace(self.whole_namespace(), space), value);
        // The prelude's names are found whatever namespace they are written with.
        if self.namespace == "Prelude" {
            self.b.bind_member(ShapeId::MODULE, Name::of(name), space, value);
        }
    }

    pub(super) fn import(&mut self, node: Node<'t>) {
        self.b.import_statements.push(node.range());
        let prefix = node.child("namespace_name").map_or("", Node::text);
        for clause in node.field("body").unwrap_or(node).children().filter(|it| it.kind() == "namespace_use_clause") {
            let Some(path) = clause.first() else { continue };
            let has = |token| node.has_token(token) || clause.has_token(token);
            let space = match () {
                _ if has("function") => Space::Value,
                _ if has("const") => Space::Field,
                _ => Space::Type,
            };
            let whole = format!("{prefix}\\{}", path.text());
            let value = self.by_whole_name(&whole, space, node.line());
            self.b.refer(Role::Import, value, last_name(path));
            self.uses.insert((clause.field("alias").unwrap_or(last_name(path)).text(), space), (whole, value));
        }
    }

    fn by_whole_name(&mut self, whole: &str, space: Space, line: u32) -> ExprId {
        let (namespace, name) = whole.rsplit_once('\\').unwrap_or(("", whole));
        let holder = match namespace.trim_matches('\\') {
            "" => self.b.add(Expr::Namespace(Name::ROOT)),
            namespace => self.b.imported_package(namespace, line),
        };
        self.b.scoped_in(holder, Name::of(name), space)
    }

    /// A class, a function or a constant, as it is written. Only the last two fall back on the global namespace.
    pub(super) fn resolved(&mut self, text: &str, space: Space, line: u32) -> ExprId {
        match (text, text.split_once('\\'), self.class) {
            ("self", _, Some(shape)) => self.b.add(Expr::Class(shape)),
            ("static", ..) => self.b.wrap(self.this(), Expr::ClassOf),
            ("parent", _, Some(shape)) => self.b.add(Expr::Super(shape)),
            (_, Some(("", _)), _) => self.by_whole_name(text, space, line),
            (_, Some((first, rest)), _) => {
                let start = self
                    .uses
                    .get(&(first, Space::Type))
                    .map_or(format!("{}\\{first}", self.namespace), |it| it.0.clone());
                self.by_whole_name(&format!("{start}\\{rest}"), space, line)
            }
            _ if let Some(&(_, value)) = self.uses.get(&(text, space)) => value,
            _ => {
                let namespaces =
                    [self.whole_namespace(), Name::ROOT].into_iter().take(if space == Space::Type { 1 } else { 2 });
                let holders: Exprs = namespaces.map(|it| self.b.add(Expr::Namespace(it))).collect();
                let holders = self.b.list(&holders);
                self.b.add(Expr::Scoped { holders, name: Name::of(text), space })
            }
        }
    }

    pub(super) fn class_named(&mut self, node: Node<'t>, role: Role) -> ExprId {
        if !matches!(node.kind(), "name" | "qualified_name" | "relative_name" | "relative_scope") {
            return self.expr(node, ExprId::UNKNOWN);
        }
        let class = self.resolved(node.text(), Space::Type, node.line());
        if role == Role::Call || !matches!(node.text(), "self" | "static" | "parent") {
            self.b.refer(role, class, last_name(node));
        }
        class
    }

    pub(super) fn type_of(&mut self, node: Option<Node<'t>>) -> ExprId {
        let Some(node) = node else { return ExprId::UNKNOWN };
        match (node.kind(), node.first()) {
            ("named_type", Some(name)) => {
                let class = self.class_named(name, Role::Mention);
                self.b.instance(class, &[])
            }
            ("primitive_type", _) => match node.text() {
                "null" | "void" | "never" | "false" => ExprId::NOTHING,
                "mixed" | "object" | "callable" | "array" | "iterable" => ExprId::UNKNOWN,
                _ => ExprId::PRIMITIVE,
            },
            (kind, _) => {
                let parts: Exprs = node.children().map(|part| self.type_of(Some(part))).collect();
                if kind == "intersection_type" { self.b.all_of(&parts) } else { self.b.union(&parts) }
            }
        }
    }
}
