//! The facts of Java. A name that is no variable is looked up in the classes around it, then in imports and packages.

mod classes;
mod conventions;
mod expressions;
mod lombok;
mod methods;
mod pack;
mod runner;
mod statements;
mod types;

use std::sync::LazyLock;

pub(super) use pack::PACK;

use crate::builder::{Builder, ScopeId, ScopeKind};
use crate::tree::{Grammar, Node, Tree};
use crate::{Expr, ExprId, Extraction, Name, Role, ShapeId, Space};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let tokens = ["static", "public", "private", "new", "+", "!", "==", "!=", "<", ">", "<=", ">=", "&&", "||"];
    Grammar::new(tree_sitter_java::LANGUAGE.into(), &tokens, &["string_literal"])
});

fn read(source: &str) -> (Tree<'_>, Extraction) {
    Tree::parse(&GRAMMAR, source, source.as_bytes()).with(extract)
}

fn extract<'t>(tree: &'t Tree<'t>) -> Extraction {
    let mut java = Java {
        b: Builder::new(tree, false),
        package: "",
        classes: Vec::new(),
        result: ExprId::UNKNOWN,
        returned: Vec::new(),
    };
    java.b.expose_scope_as(ShapeId::MODULE);
    if let Some(root) = tree.root() {
        java.file(root);
    }
    java.b.finish()
}

/// The namespace in which Java finds the top-level functions of a package's Kotlin files.
pub(super) fn file_classes(package: &str) -> Name {
    Name::of("Kt").within(Name::of(package))
}

struct Java<'t> {
    b: Builder<'t>,
    package: &'t str,
    /// Each class around what is being walked, with its name.
    classes: Vec<(&'t str, ShapeId)>,
    /// What the current method or lambda should return, and what it does.
    result: ExprId,
    returned: Vec<ExprId>,
}

impl<'t> Java<'t> {
    fn file(&mut self, root: Node<'t>) {
        let declaration = root.child("package_declaration");
        self.package = declaration.and_then(|node| node.children().last()).map_or("", Node::text);
        self.b.open_namespace(Name::of(self.package));
        let mut holders = vec![self.b.add(Expr::Object(ShapeId::MODULE)), self.b.imported_package(self.package, 1)];
        for import in root.children().filter(|node| node.kind() == "import_declaration") {
            holders.extend(self.import(import));
        }
        self.b.add_holders(&holders);
        let is_head =
            |node: &Node| matches!(node.kind(), "import_declaration" | "package_declaration" | "module_declaration");
        for node in root.children().filter(|node| !is_head(node)) {
            self.statement(node);
        }
    }

    /// The class that `a.b.Outer.Inner` names. By custom, the first name with a capital is the first class.
    fn qualified_class(&mut self, text: &str, line: u32) -> Option<ExprId> {
        let capital =
            text.match_indices('.').map(|(at, _)| at).find(|at| text[at + 1..].starts_with(char::is_uppercase));
        let (package, classes) = text.split_at(capital.or(text.rfind('.'))?);
        let mut names = classes[1..].split('.').map(str::trim);
        let holder = self.b.imported_package(package, line);
        let name = names.next()?;
        let outermost = self.b.scoped_in(holder, Name::of(name), Space::Type);
        let outermost = self.or_file_class(outermost, name, package);
        Some(names.fold(outermost, |outer, name| self.b.member_in(outer, name, Space::Type)))
    }

    /// Kotlin puts a file's functions into a class whose name ends in `Kt`.
    fn or_file_class(&mut self, class: ExprId, name: &str, package: &str) -> ExprId {
        if !name.ends_with("Kt") {
            return class;
        }
        let ours = self.b.add(Expr::Ours(class));
        let functions = self.b.add(Expr::Namespace(file_classes(package)));
        self.b.either(ours, functions)
    }

    /// Returns what a wildcard imports from.
    fn import(&mut self, node: Node<'t>) -> Option<ExprId> {
        self.b.import_statements.push(node.range());
        let path = node.first()?;
        let line = node.line();
        if node.child("asterisk").is_some() {
            if !path.text().contains(char::is_uppercase) {
                return Some(self.b.imported_package(path.text(), line));
            }
            let class = self.qualified_class(path.text(), line)?;
            self.b.refer_at(Role::Import, class, None, line);
            return Some(class);
        }
        let name = path.field("name")?;
        let values = if node.has_token("static") {
            let class = self.qualified_class(path.field("scope")?.text(), line)?;
            [Space::Value, Space::Field, Space::Type]
                .map(|space| (space, self.b.member_in(class, name.text(), space)))
                .to_vec()
        } else {
            vec![(Space::Type, self.qualified_class(path.text(), line)?)]
        };
        for (space, value) in values {
            self.b.refer(Role::Import, value, name);
            let binding = self.b.declare(ScopeId::MODULE, Name::of(name.text()), space);
            let earlier = self.b.binding(binding).current().unwrap_or(ExprId::UNKNOWN);
            let value = self.b.either(earlier, value);
            self.b.refine(binding, value);
        }
        None
    }

    fn scoped(&mut self, name: &str, space: Space) -> ExprId {
        self.b.scoped(Name::of(name), space)
    }

    /// The class that is being walked, or the one of this name around it.
    fn enclosing(&self, name: Option<&str>) -> Option<ShapeId> {
        let mut classes = self.classes.iter().rev().copied();
        classes.find(|(own, _)| name.is_none_or(|name| name == *own)).map(|(_, shape)| shape)
    }

    fn in_scope<T>(&mut self, kind: ScopeKind, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.b.open_scope(kind);
        let result = walk(self);
        self.b.close_scope();
        result
    }
}
