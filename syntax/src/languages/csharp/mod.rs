//! The facts of C#. Methods, properties and fields share one space, and a type's name includes how many arguments it takes.

mod classes;
mod conventions;
mod events;
mod expressions;
mod forms;
mod members;
mod module_rules;
mod pack;
mod statements;
mod types;

use std::sync::LazyLock;

pub(super) use pack::PACK;

use crate::builder::{Builder, ScopeKind};
use crate::tree::{Grammar, Node, Tree};
use crate::{Expr, ExprId, Extraction, Name, Role, ShapeId, Space, preprocessor};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let tokens = ["global", "static", "params", "=", "??", "!", "==", "!=", "<", ">", "<=", ">=", "&&", "||", "await"];
    let leaves = [
        "this",
        "base",
        "modifier",
        "string_literal",
        "verbatim_string_literal",
        "raw_string_literal",
        "character_literal",
        "predefined_type",
    ];
    Grammar::new(tree_sitter_c_sharp::LANGUAGE.into(), &tokens, &leaves).with_forms(&forms::FORMS)
});

fn read(source: &str) -> (Tree<'_>, Extraction) {
    let tree = match source.contains("#if") {
        true => preprocessor::parse(&GRAMMAR, source, |_, _| {}).0,
        false => Tree::parse(&GRAMMAR, source, source.as_bytes()),
    };
    tree.with(|tree| {
        let unknown = ExprId::UNKNOWN;
        let mut sharp = Sharp {
            b: Builder::new(tree, false),
            namespaces: vec![Name::ROOT],
            class: None,
            result: unknown,
            tested: unknown,
        };
        let of_project = sharp.b.add(Expr::Free { name: Name::IMPORTS, space: Space::Namespace });
        let root = sharp.b.add(Expr::Namespace(Name::ROOT));
        sharp.b.add_holders(&[root, of_project]);
        sharp.in_scope(ScopeKind::Locals, |sharp| tree.root().into_iter().for_each(|root| sharp.declarations(root)));
        sharp.b.finish()
    })
}

struct Sharp<'t> {
    b: Builder<'t>,
    /// The whole names of those around what is being walked, the outermost first.
    namespaces: Vec<Name>,
    class: Option<ShapeId>,
    /// What the current method or lambda should return.
    result: ExprId,
    /// The value before the `?.` that is being walked.
    tested: ExprId,
}

const fn type_name(name: &str, arguments: usize) -> Name {
    if arguments == 0 { Name::of(name) } else { Name::of(name).within(Name(arguments as u64)) }
}

fn has_modifier(node: Node, modifier: &str) -> bool {
    node.children().any(|part| part.kind() == "modifier" && part.text() == modifier)
}

impl<'t> Sharp<'t> {
    fn declarations(&mut self, parent: Node<'t>) {
        let nodes: Vec<Node> = parent.children().collect();
        self.usings(&nodes);
        self.declare_local_functions(
            nodes.iter().filter(|it| it.kind() == "global_statement").filter_map(|it| it.first()),
        );
        for node in nodes.into_iter().filter(|it| it.role() != "name") {
            match node.kind() {
                "using_directive" => {}
                "namespace_declaration" | "file_scoped_namespace_declaration" => self.namespace(node),
                "ERROR" => self.declarations(node),
                _ if let Some(kind) = classes::kind_of_type(node) => self.type_declaration(node, kind),
                _ => self.statement(node),
            }
        }
    }

    /// One with no braces holds to the end of the file.
    fn namespace(&mut self, node: Node<'t>) {
        let depth = self.namespaces.len();
        let holders = self.b.holders_mark();
        for name in node.field("name").map_or("", Node::text).split('.') {
            let whole_name = self.innermost().with_path([name]);
            let namespace = self.b.open_namespace(whole_name);
            self.b.add_holders(&[namespace]);
            self.namespaces.push(whole_name);
        }
        self.declarations(node.field("body").unwrap_or(node));
        if node.field("body").is_some() {
            self.namespaces.truncate(depth);
            self.b.drop_holders(holders);
        }
    }

    fn innermost(&self) -> Name {
        self.namespaces.last().copied().unwrap_or(Name::ROOT)
    }

    fn usings(&mut self, nodes: &[Node<'t>]) {
        let mut holders = Vec::new();
        for &node in nodes.iter().filter(|node| node.kind() == "using_directive") {
            self.b.import_statements.push(node.range());
            let Some(path) = node.children().last() else { continue };
            let first = holders.len();
            if let Some(alias) = node.field("name").filter(|alias| alias.range() != path.range()) {
                let original = self.class_named(path, Role::Import);
                let shape = self.b.shape(None);
                let original = match &self.type_arguments(path)[..] {
                    [] => original,
                    arguments => {
                        let instance = self.b.instance(original, arguments);
                        self.b.add(Expr::ClassOf(instance))
                    }
                };
                self.b.bind_member(shape, Name::of(alias.text()), Space::Type, original);
                holders.push(self.b.add(Expr::Object(shape)));
            } else if node.has_token("static") {
                holders.push(self.class_named(path, Role::Import));
            } else {
                holders.push(self.b.imported_package(path.text().trim_start_matches("global::"), node.line()));
                // Inside a namespace, it may start from any around it.
                for at in 1..self.namespaces.len() {
                    holders.push(self.b.add(Expr::Namespace(self.namespaces[at].with_path(path.text().split('.')))));
                }
            }
            if node.has_token("global") {
                self.b.offer(Name::IMPORTS, holders[first]);
            }
        }
        // An alias hides a namesake in any namespace.
        holders.sort_by_key(|&holder| !matches!(self.b.facts.expr(holder), Expr::Object(_)));
        self.b.add_holders(&holders);
    }

    fn this(&self) -> ExprId {
        self.class.map_or(ExprId::UNKNOWN, |shape| self.b.facts.shape(shape).this)
    }

    fn in_scope<T>(&mut self, kind: ScopeKind, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.b.open_scope(kind);
        let result = walk(self);
        self.b.close_scope();
        result
    }
}
