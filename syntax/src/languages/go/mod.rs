//! The facts of Go. Types and values share one space, and a pointer is what it points to.

mod channels;
mod conventions;
mod declarations;
mod expressions;
mod module_rules;
mod pack;
mod runner;
mod statements;
mod types;

use std::sync::LazyLock;

pub(super) use pack::PACK;

use crate::builder::{Builder, Exprs, ScopeKind};
use crate::tree::{Grammar, Node, Tree};
use crate::{DefId, Expr, ExprId, Extraction, Name, Role, ShapeId, Space};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let leaves = ["interpreted_string_literal", "raw_string_literal"];
    Grammar::new(tree_sitter_go::LANGUAGE.into(), &["<-", ":=", "!="], &leaves)
});

fn read(source: &str) -> (Tree<'_>, Extraction) {
    Tree::parse(&GRAMMAR, source, source.as_bytes()).with(extract)
}

fn extract<'t>(tree: &'t Tree<'t>) -> Extraction {
    let mut go =
        Go { b: Builder::new(tree, false), package: Name::PACKAGE, methods: None, unnamed_imports: Exprs::new() };
    go.b.expose_scope_as(ShapeId::MODULE);
    for node in tree.root().into_iter().flat_map(Node::children) {
        go.top_level(node);
    }
    let package = go.b.add(Expr::Foreign(go.package));
    let imports = go.b.several(&go.unnamed_imports, Expr::Tuple);
    go.b.bind_member(ShapeId::MODULE, Name::PACKAGE, Space::Value, package);
    go.b.bind_member(ShapeId::MODULE, Name::IMPORTS, Space::Value, imports);
    go.b.finish()
}

struct Go<'t> {
    b: Builder<'t>,
    /// What qualifies the names that the file offers to the others in its folder.
    package: Name,
    /// The receiver of the method just before, with its block, which the next method may share.
    methods: Option<(&'t str, DefId, ShapeId)>,
    unnamed_imports: Exprs,
}

impl<'t> Go<'t> {
    fn top_level(&mut self, node: Node<'t>) {
        if node.kind() != "method_declaration" {
            self.methods = None;
        }
        match node.kind() {
            "package_clause" => self.package_clause(node.first().map_or("", Node::text)),
            "import_declaration" => {
                self.b.import_statements.push(node.range());
                for spec in node.descendants().filter(|spec| spec.kind() == "import_spec") {
                    self.import(spec);
                }
            }
            "function_declaration" => self.function_declaration(node),
            "method_declaration" => self.method_declaration(node),
            "var_declaration" | "const_declaration" => self.globals(node),
            "ERROR" => {
                for inner in node.children() {
                    self.top_level(inner);
                }
            }
            _ => self.statement(node),
        }
    }

    /// A folder may also hold a program or outside tests, which nothing can import.
    fn package_clause(&mut self, name: &str) {
        if name == "main" || name.ends_with("_test") {
            self.package = Name::of(name);
        } else {
            self.b.offer(Name::PACKAGE, ExprId::NOTHING);
            self.b.offer(Name::of(name).within(Name::MODULES), ExprId::NOTHING);
        }
    }

    fn import(&mut self, spec: Node<'t>) {
        let Some(path) = spec.field("path").map(|path| path.text().trim_matches(['"', '`'])) else { return };
        let import = self.b.import(path, spec.line());
        let module = self.b.add(Expr::Module(import));
        match spec.field("name").map(Node::text) {
            Some("_") => {}
            Some(".") => self.b.add_base(ShapeId::MODULE, module, spec.line()),
            Some(alias) => _ = self.b.bind_local(alias, Space::Value, module),
            None => {
                self.b.bind_local(usual_name(path), Space::Value, module);
                self.unnamed_imports.push(module);
            }
        }
    }

    fn in_block<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.b.open_scope(ScopeKind::Locals);
        let result = walk(self);
        self.b.close_scope();
        result
    }

    fn name(&mut self, node: Node<'t>, role: Role) -> ExprId {
        let local = self.b.local(node.text());
        let value = local.unwrap_or_else(|| self.b.deferred(Name::of(node.text()), Space::Value));
        if local.is_none() || role == Role::Call {
            self.b.refer(role, value, node);
        }
        value
    }
}

/// What a package is called by custom: `yaml` for `example.com/go-yaml/v3` or `example.com/yaml.v3`.
fn usual_name(path: &str) -> &str {
    let is_version =
        |part: &&str| part.strip_prefix('v').is_some_and(|number| number.parse::<u8>().is_ok_and(|n| n > 1));
    let last = path.rsplit('/').find(|part| !is_version(part)).unwrap_or(path);
    last.trim_start_matches("go-").split(['.', '-']).next().unwrap_or(last)
}
