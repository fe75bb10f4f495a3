//! Modules and `use` trees.
//!
//! `mod a;` is the import `./a`, and with `#[path = "b.rs"]` it is `./b.rs`. Any other import names a crate.

use super::Rust;
use super::items::{Head, is_public};
use crate::builder::{ScopeId, ScopeKind};
use crate::tree::Node;
use crate::{Expr, ExprId, Kind, Name, Role, ShapeId, Space};

/// The path so far in a `use` tree, with its last name.
type Prefix<'t> = Option<(ExprId, Node<'t>)>;

impl<'t> Rust<'t> {
    /// The module that is being walked, or one so many further out.
    pub(super) fn own_module(&mut self, outwards: usize) -> ExprId {
        match self.modules.len().checked_sub(outwards) {
            Some(0) => self.b.add(Expr::Object(ShapeId::MODULE)),
            Some(depth) => self.b.add(Expr::Object(self.modules[depth - 1].1)),
            None => self.b.add(Expr::Free { name: Name::of("super"), space: Space::Namespace }),
        }
    }

    pub(super) fn module(&mut self, node: Node<'t>, head: &Head<'t>) {
        let Some(name) = node.field("name") else { return };
        let holder = self.own_module(0);
        let module = match node.field("body") {
            Some(body) => {
                let def = self.define(Kind::Namespace, name, node, head);
                let shape = self.b.shape(Some(def));
                let outer = self.b.enter(Some(def));
                let items = self.items;
                self.modules.push((name.text(), shape));
                self.in_scope(ScopeKind::Block, |rust| {
                    rust.b.expose_scope_as(shape);
                    rust.items = rust.b.scope();
                    rust.b.bind_member(shape, Name::of("super"), Space::Type, holder);
                    rust.items(body);
                });
                self.modules.pop();
                self.items = items;
                self.b.leave(outer);
                self.b.add(Expr::Object(shape))
            }
            None => self.module_in_file(name, holder, head),
        };
        self.bind(name.text(), Space::Type, module, is_public(node));
    }

    fn module_in_file(&mut self, name: Node<'t>, holder: ExprId, head: &Head<'t>) -> ExprId {
        let path = head.0.iter().find(|attribute| attribute.first().is_some_and(|it| it.text() == "path"));
        let path = path.and_then(|attribute| attribute.field("value")).map(|path| path.text().trim_matches('"'));
        let last = path.unwrap_or(name.text().trim_start_matches("r#"));
        let folders: String = self.modules.iter().flat_map(|(folder, _)| [folder, "/"]).collect();
        let import = self.b.import(&format!("./{folders}{last}"), name.line());
        let module = self.b.add(Expr::Module(import));
        // It is a parent's part, and no dependency that could close a cycle.
        self.b.types_only = true;
        self.b.refer(Role::Import, module, name);
        self.b.types_only = false;
        let stem = last.trim_end_matches(".rs").trim_end_matches("/mod").rsplit('/').next().unwrap_or(last);
        let declaration = self.b.several(&[module, holder], Expr::Tuple);
        self.b.offer(Name::of(stem).within(Name::MODULES), declaration);
        module
    }

    pub(super) fn extern_crate(&mut self, node: Node<'t>) {
        if let (Some(name), Some(alias)) = (node.field("name"), node.field("alias")) {
            let name = Name::of(if name.text() == "self" { "crate" } else { name.text() });
            let root = self.b.add(Expr::Free { name, space: Space::Namespace });
            self.bind(alias.text(), Space::Type, root, is_public(node));
        }
    }

    pub(super) fn use_declaration(&mut self, node: Node<'t>) {
        self.b.import_statements.push(node.range());
        if let Some(tree) = node.field("argument") {
            self.use_tree(tree, None, is_public(node));
        }
    }

    fn use_tree(&mut self, node: Node<'t>, prefix: Prefix<'t>, is_public: bool) {
        match node.kind() {
            "use_list" => {
                for inner in node.children() {
                    self.use_tree(inner, prefix, is_public);
                }
            }
            "scoped_use_list" => {
                let prefix = node.field("path").map_or(prefix, |path| self.use_prefix(path, prefix, false));
                if let Some(list) = node.field("list") {
                    self.use_tree(list, prefix, is_public);
                }
            }
            "use_wildcard" => self.glob(node, prefix, is_public),
            "use_as_clause" => {
                let Some((path, alias)) = node.field("path").zip(node.field("alias")) else { return };
                self.use_name(path, Some(alias), prefix, is_public);
            }
            _ => self.use_name(node, None, prefix, is_public),
        }
    }

    fn use_prefix(&mut self, path: Node<'t>, prefix: Prefix<'t>, is_of_glob: bool) -> Prefix<'t> {
        let outer = path.field("path").map_or(prefix, |outer| self.use_prefix(outer, prefix, is_of_glob));
        let name = path.field("name").unwrap_or(path);
        let value = match outer {
            Some((outer, _)) => self.b.member_in(outer, name.text(), Space::Type),
            None => self.first_name(name, Space::Type),
        };
        // In `use Shape::Circle`, the enum is named too.
        if name.text().starts_with(char::is_uppercase) && name.text() != "Self" {
            self.b.refer(Role::Mention, value, name);
        }
        if outer.is_none() && name.kind() == "identifier" && name.text().starts_with(char::is_lowercase) {
            self.roots.push((value, name, is_of_glob));
        }
        Some((value, name))
    }

    fn glob(&mut self, node: Node<'t>, prefix: Prefix<'t>, is_public: bool) {
        let Some((source, _)) = node.first().map_or(prefix, |path| self.use_prefix(path, prefix, true)) else { return };
        // An inline module sees the names around it anyway.
        if !matches!(self.b.facts.expr(source), Expr::Object(_)) {
            self.b.add_star(ShapeId::MODULE, source);
            self.b.refer_at(if is_public { Role::ReexportAll } else { Role::Import }, source, None, node.line());
        }
        if let Some(&(_, inline)) = self.modules.last()
            && is_public
        {
            self.b.add_star(inline, source);
        }
    }

    fn use_name(&mut self, path: Node<'t>, alias: Option<Node<'t>>, prefix: Prefix<'t>, is_public: bool) {
        let outer = path.field("path").map_or(prefix, |outer| self.use_prefix(outer, prefix, false));
        let name = path.field("name").unwrap_or(path);
        let (bound, values) = match outer {
            Some((module, last)) if name.kind() == "self" => (alias.unwrap_or(last), vec![(Space::Type, module)]),
            Some((holder, _)) => {
                let spaces = [(Space::Type, Space::Type), (Space::Value, Space::Static), (Space::Macro, Space::Macro)];
                (
                    alias.unwrap_or(name),
                    spaces.map(|(own, space)| (own, self.b.member_in(holder, name.text(), space))).to_vec(),
                )
            }
            None if let Some(alias) = alias => {
                (alias, [Space::Type, Space::Value].map(|space| (space, self.first_name(name, space))).to_vec())
            }
            None if is_public => (
                name,
                vec![(Space::Type, self.b.add(Expr::Free { name: Name::of(name.text()), space: Space::Namespace }))],
            ),
            None => return,
        };
        // `use anyhow::anyhow` must not hide the crate that it starts from.
        let is_own_root = outer
            .is_some_and(|(root, _)| self.roots.last().is_some_and(|it| it.0 == root && it.1.text() == bound.text()));
        for (space, value) in values.into_iter().filter(|(space, _)| !(is_own_root && *space == Space::Type)) {
            self.b.refer(if is_public { Role::Reexport } else { Role::Import }, value, name);
            let id = self.b.declare(self.items, Name::of(bound.text()), space);
            let earlier = self.b.binding(id).current();
            if earlier.is_none() || self.imported.contains(&id) {
                let value = self.b.union(&[earlier.unwrap_or(ExprId::NOTHING), value]);
                self.b.binding(id).notable = true;
                self.b.refine(id, value);
                self.imported.insert(id);
            }
        }
        self.public.extend((is_public && self.items == ScopeId::MODULE).then(|| Name::of(bound.text())));
        if bound.text() != name.text() {
            self.note_renamed(name.text(), is_public);
        }
    }

    /// `use Trait as _` binds no name, and still brings the trait's methods into scope.
    fn note_renamed(&mut self, original: &str, is_public: bool) {
        let name = Name::of(original).within(Name::RENAMED);
        let id = self.b.declare(self.items, name, Space::Type);
        self.b.refine(id, ExprId::PRIMITIVE);
        if is_public && self.items == ScopeId::MODULE {
            self.public.push(name);
        }
    }
}
