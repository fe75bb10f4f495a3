//! The facts of Kotlin. Its packages, primitives and getters have Java's names, so that each language reads the other's.

mod calls;
mod classes;
mod conventions;
mod expressions;
mod forms;
mod functions;
mod ktor;
mod pack;
mod properties;
mod statements;
mod types;

use std::sync::LazyLock;

pub(super) use pack::PACK;

use crate::builder::{Builder, ScopeKind};
use crate::tree::{Grammar, Node, Tree};
use crate::{Expr, ExprId, Extraction, Name, Role, ShapeId, Space};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let tokens = ["interface", "fun", "this", "=", "::", "!is"];
    Grammar::new(tree_sitter_kotlin_sg::LANGUAGE.into(), &tokens, &["character_literal", "type_modifiers"])
        .with_forms(&forms::FORMS)
});

fn read(source: &str) -> (Tree<'_>, Extraction) {
    Tree::parse(&GRAMMAR, source, &masked(source)).with(|tree| {
        let mut kotlin = Kotlin {
            b: Builder::new(tree, false),
            package: "",
            class: None,
            receivers: Vec::new(),
            route_prefix: String::new(),
            result: ExprId::UNKNOWN,
        };
        if let Some(root) = tree.root() {
            kotlin.file(root);
        }
        kotlin.b.finish()
    })
}

/// Hides what the grammar lacks: an annotation of a function's type, a string that starts with dollars, and `fun interface`.
fn masked(source: &str) -> Vec<u8> {
    let mut bytes = source.as_bytes().to_vec();
    let lacking = [("@Composable (", 0..11), ("($$\"", 1..3), (" $$\"", 1..3), ("fun interface ", 0..3)];
    // The grammar may take a run of modifiers for an infix call. These change nothing that is read here.
    let modifiers = [("\npublic ", 1..7), ("internal expect ", 9..15), ("internal actual ", 9..15)];
    for (written, hidden) in lacking.into_iter().chain(modifiers) {
        for at in memchr::memmem::find_iter(source.as_bytes(), written) {
            bytes[at + hidden.start..at + hidden.end].fill(b' ');
        }
    }
    // With those dollars, a single one is plain text.
    for at in memchr::memmem::find_iter(source.as_bytes(), "$$\"${") {
        bytes[at + 3] = b' ';
    }
    bytes
}

struct Kotlin<'t> {
    b: Builder<'t>,
    package: &'t str,
    /// The class whose members are being declared.
    class: Option<ShapeId>,
    /// Each `this` around what is being walked, with its label, the outermost first.
    receivers: Vec<(&'t str, ExprId)>,
    /// What the current function should return.
    result: ExprId,
    /// The path of the routes around what is being walked.
    route_prefix: String,
}

/// The name that a declaration declares.
fn name_of(node: Node<'_>) -> Option<Node<'_>> {
    node.children().find(|it| matches!(it.kind(), "simple_identifier" | "type_identifier"))
}

fn has_modifier(node: Node, modifier: &str) -> bool {
    node.child("modifiers").is_some_and(|modifiers| modifiers.children().any(|it| it.text() == modifier))
}

impl<'t> Kotlin<'t> {
    fn file(&mut self, root: Node<'t>) {
        self.package = root.child("package_header").and_then(Node::first).map_or("", Node::text);
        let named = self.b.shape(None);
        let own = self.b.open_namespace(Name::of(self.package));
        let mut holders = vec![self.b.add(Expr::Object(named)), own];
        let mut sources = Vec::new();
        for import in root.children().filter(|it| it.kind() == "import_list").flat_map(Node::children) {
            if let Some((text, holder)) = self.import(import, named).filter(|(text, _)| !sources.contains(text)) {
                sources.push(text);
                holders.push(holder);
            }
        }
        self.b.add_holders(&holders);
        let is_head = |node: &Node| matches!(node.kind(), "import_list" | "package_header" | "file_annotation");
        self.in_scope(ScopeKind::Locals, |kotlin| {
            for (node, accessors) in properties::with_accessors(root).into_iter().filter(|(it, _)| !is_head(it)) {
                match node.kind() {
                    "property_declaration" => kotlin.property(node, &accessors, &Vec::new()),
                    _ => _ = kotlin.statement(node),
                }
            }
        });
    }

    /// A class is bound in `named`. Returns the package or the class that it imports from, as it is written and as it is.
    fn import(&mut self, node: Node<'t>, named: ShapeId) -> Option<(&'t str, ExprId)> {
        self.b.import_statements.push(node.range());
        let path = node.first()?;
        if node.child("wildcard_import").is_some() {
            return Some((path.text(), self.qualified(path.text(), node.line())));
        }
        let last = path.children().last()?;
        let alias = node.child("import_alias").and_then(Node::first);
        let source = path.text().rsplit_once('.').map_or("", |(source, _)| source);
        let holder = self.qualified(source, node.line());
        let name = Name::of(last.text());
        let [callable, class, field] =
            [Space::Callable, Space::Type, Space::Field].map(|space| self.b.scoped_in(holder, name, space));
        self.b.refer(Role::Import, callable, last);
        if alias.is_some() || last.text().starts_with(char::is_uppercase) {
            let name = alias.map_or(name, |alias| Name::of(alias.text()));
            for (space, value) in [(Space::Value, callable), (Space::Type, class), (Space::Field, field)] {
                self.b.bind_member(named, name, space, value);
            }
        }
        Some((source, holder))
    }

    /// The package or the class that `a.b.Outer.Inner` names. By custom, the first name with a capital is the first class.
    fn qualified(&mut self, text: &str, line: u32) -> ExprId {
        let capital =
            text.match_indices('.').map(|(at, _)| at).find(|at| text[at + 1..].starts_with(char::is_uppercase));
        let (package, classes) = text.split_at(capital.unwrap_or(text.len()));
        let package = self.b.imported_package(package, line);
        classes
            .split('.')
            .skip(1)
            .fold(package, |outer, name| self.b.scoped_in(outer, Name::of(name.trim()), Space::Type))
    }

    /// Makes a name known in the function, the class or the package around it.
    fn bind(&mut self, node: Node<'t>, name: Name, space: Space, value: ExprId) {
        match self.class {
            Some(shape) if space == Space::Value => self.b.add_method(shape, name, value),
            Some(shape) => _ = self.b.bind_member(shape, name, space, value),
            None => {
                let key = name.in_namespace(Name::of(self.package), space);
                self.b.offer(if has_modifier(node, "private") { key.within(Name::INTERNAL) } else { key }, value);
                // The prelude's names are found in its own file.
                match (self.package, space) {
                    ("kotlin", Space::Value) => self.b.add_method(ShapeId::MODULE, name, value),
                    ("kotlin", _) => _ = self.b.bind_member(ShapeId::MODULE, name, space, value),
                    _ => {}
                }
            }
        }
    }

    /// Walks code whose `this` is this value.
    fn with_receiver<T>(&mut self, label: &'t str, receiver: ExprId, walk: impl FnOnce(&mut Self) -> T) -> T {
        if receiver == ExprId::UNKNOWN {
            return walk(self);
        }
        let holders = self.b.add_holders(&[receiver]);
        self.receivers.push((label, receiver));
        let result = walk(self);
        self.receivers.pop();
        self.b.drop_holders(holders);
        result
    }

    fn in_scope<T>(&mut self, kind: ScopeKind, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.b.open_scope(kind);
        let result = walk(self);
        self.b.close_scope();
        result
    }
}
