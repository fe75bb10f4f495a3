//! Imports, exports and namespaces, in both ECMAScript's and CommonJS's way.

use super::{Hint, Script, is_function, unquoted, unwrapped};
use crate::tree::Node;
use crate::{Expr, ExprId, Facts, ImportId, Kind, Mention, Name, Role, ShapeId, Space, barrels};

/// An import or an export carries a name in every space.
const SPACES: [Space; 3] = [Space::Value, Space::Type, Space::Namespace];

/// `require("…")`, or a member of it.
pub(super) fn is_require(node: Node) -> bool {
    let call = node.field("object").unwrap_or(node);
    call.kind() == "call_expression" && call.field("function").is_some_and(|function| function.text() == "require")
}

/// `import type …`, or `import { type A, type B }`.
fn is_of_types(statement: Node) -> bool {
    let list = statement.child("import_clause").and_then(Node::first).or(statement.child("export_clause"));
    let names = list.filter(|list| list.first().is_some() && list.kind() != "namespace_import");
    ["import type ", "export type "].iter().any(|start| statement.text().starts_with(start))
        || names.is_some_and(|names| names.children().all(|name| name.text().starts_with("type ")))
}

impl<'t> Script<'t> {
    fn source(&mut self, specifier: Node<'t>, role: Role, is_deferred: bool) -> (ImportId, ExprId) {
        let import = self.b.import(unquoted(specifier), specifier.line());
        let module = self.b.add(Expr::Module(import));
        self.b.types_only = is_deferred;
        self.b.refer_at(role, module, None, specifier.line());
        self.b.types_only = false;
        (import, module)
    }

    pub(super) fn import(&mut self, node: Node<'t>) {
        self.b.import_statements.push(node.range());
        let required = node.child("import_require_clause");
        let Some(specifier) = required.unwrap_or(node).field("source") else { return };
        let (import, module) = self.source(specifier, Role::Import, is_of_types(node));
        let clauses = node.child("import_clause").into_iter().flat_map(Node::children).chain(required);
        for clause in clauses {
            match (clause.kind(), clause.first()) {
                ("identifier", _) => self.bind_import(import, Name::DEFAULT, [clause, clause]),
                ("named_imports", _) => {
                    for (name, alias) in clause.children().filter_map(aliased) {
                        self.bind_import(import, Name::of(unquoted(name)), [name, alias]);
                    }
                }
                (_, Some(name)) => {
                    for space in SPACES {
                        self.b.bind_notable(name.text(), space, module);
                    }
                }
                _ => {}
            }
        }
    }

    fn bind_import(&mut self, import: ImportId, name: Name, written: [Node<'t>; 2]) {
        for (space, value) in self.imported(import, name, written, Role::Import) {
            self.b.bind_notable(written[1].text(), space, value);
        }
    }

    /// `written` is the name and its alias, or the name twice.
    fn imported(&mut self, import: ImportId, name: Name, written: [Node<'t>; 2], role: Role) -> [(Space, ExprId); 3] {
        let values = SPACES.map(|space| (space, self.b.add(Expr::Imported { import, name, space })));
        let [original, alias] = written;
        for (_, value) in values {
            self.b.refer_as(role, value, Some(name), original);
            if alias.range() != original.range() {
                self.b.refer_as(role, value, Some(name), alias);
            }
        }
        values
    }

    /// `import Name = a.b.Name`.
    pub(super) fn import_alias(&mut self, node: Node<'t>) {
        if let (Some(name), Some(target)) = (node.first(), node.children().nth(1)) {
            for space in SPACES {
                let value = self.qualified(target, space, Role::Mention);
                self.b.bind_notable(name.text(), space, value);
            }
        }
    }

    /// `require("…")` or `import("…")`. The second is a promise as a value, and the module in a type.
    pub(super) fn module_call(&mut self, call: Node<'t>) -> Option<ExprId> {
        let function = call.field("function").filter(|function| matches!(function.text(), "require" | "import"))?;
        let is_literal =
            |node: &Node| node.kind() == "string" || (node.kind() == "template_string" && !node.text().contains("${"));
        let specifier = call.items("arguments").next().filter(is_literal)?;
        let (_, module) = self.source(specifier, Role::Import, function.text() == "import");
        if function.text() == "require" {
            return Some(module);
        }
        let promise = self.b.builtin("Promise", &[module]);
        Some(self.b.several(&[promise, module], Expr::Intersection))
    }

    /// The file's own exports, if the node is `exports` or `module.exports`.
    pub(super) fn own_exports(&mut self, node: Node<'t>) -> Option<(ExprId, bool)> {
        let holder = match node.text() {
            "exports" => "exports",
            "module.exports" => "module",
            _ => return None,
        };
        let is_global = self
            .b
            .find(holder, Space::Value)
            .is_none_or(|_| self.is_javascript && self.b.in_function() && holder == "module");
        is_global.then(|| (self.b.add(Expr::Object(ShapeId::MODULE)), false))
    }

    pub(super) fn export(&mut self, node: Node<'t>) {
        if let Some(specifier) = node.field("source") {
            self.reexport(node, specifier);
        } else if let Some(declaration) = node.field("declaration") {
            self.declaration(declaration, node);
            match declaration.field("name").filter(|_| node.has_token("default")) {
                Some(name) => self.export_name(name.text(), Name::DEFAULT),
                None => self.export_declared(declaration),
            }
        } else if let Some(clause) = node.child("export_clause") {
            for (name, alias) in clause.children().filter_map(aliased) {
                self.export_name(name.text(), Name::of(unquoted(alias)));
                for space in [Space::Value, Space::Type] {
                    let passed_on = self.b.deferred(Name::of(name.text()), space);
                    self.b.refer(Role::Reexport, passed_on, name);
                }
            }
        } else if let Some(value) = node.children().last()
            && (node.has_token("default") || node.has_token("="))
        {
            let name = if node.has_token("=") { Name::WHOLE_MODULE } else { Name::DEFAULT };
            if value.kind() == "identifier" {
                self.export_name(value.text(), name);
            } else {
                let value = self.exported_value(value, node, "default");
                for space in [Space::Value, Space::Type] {
                    self.b.bind_member(self.exports, name, space, value);
                }
            }
        }
    }

    /// The value of `export default …` or `module.exports = …`. A function or class with no name gets `fallback`.
    pub(super) fn exported_value(&mut self, node: Node<'t>, statement: Node<'t>, fallback: &str) -> ExprId {
        let inner = unwrapped(node);
        let kind = match inner.kind() {
            _ if is_function(inner) => Kind::Function,
            "class" => Kind::Class,
            "call_expression" | "new_expression" if fallback == "default" => Kind::Variable,
            _ => return self.expr(node, Hint::NONE),
        };
        let name = inner.field("name");
        let def = self.b.define(kind, name.map_or(fallback, Node::text), name.unwrap_or(inner), statement);
        self.named_value(node, Some(def))
    }

    fn reexport(&mut self, node: Node<'t>, specifier: Node<'t>) {
        self.b.import_statements.push(node.range());
        let (import, module) = self.source(specifier, Role::Reexport, is_of_types(node));
        if let Some(clause) = node.child("export_clause") {
            for (name, alias) in clause.children().filter_map(aliased) {
                if alias.text() != name.text() {
                    self.b.facts.mentions.push(Mention {
                        owner: None,
                        line: name.line(),
                        name: Name::of(unquoted(alias)),
                        qualifier: None,
                    });
                }
                for (space, value) in self.imported(import, Name::of(unquoted(name)), [name, alias], Role::Reexport) {
                    self.b.bind_member(self.exports, Name::of(unquoted(alias)), space, value);
                }
            }
        } else if let Some(name) = node.child("namespace_export") {
            let name = name.first().map_or(Name::DEFAULT, |name| Name::of(unquoted(name)));
            for space in SPACES {
                self.b.bind_member(self.exports, name, space, module);
            }
            self.b.refer_at(Role::ReexportAll, module, None, specifier.line());
        } else {
            self.b.add_base(self.exports, module, specifier.line());
            if self.exports == ShapeId::MODULE {
                self.b.offer(barrels::star(unquoted(specifier)), module);
            }
        }
    }

    pub(super) fn export_declared(&mut self, declaration: Node<'t>) {
        let mut names: Vec<Node> = Vec::new();
        match declaration.kind() {
            "ambient_declaration" => {
                for inner in declaration.children() {
                    self.export_declared(inner);
                }
            }
            "lexical_declaration" | "variable_declaration" => {
                for name in declaration.children().filter_map(|declarator| declarator.field("name")) {
                    bound_names(name, &mut names);
                }
            }
            "import_alias" => names.extend(declaration.first()),
            _ => names.extend(declaration.field("name")),
        }
        for name in names {
            let first = name.text().split('.').next().unwrap_or_default();
            self.export_name(first, Name::of(first));
        }
    }

    fn export_name(&mut self, local: &str, exported: Name) {
        for space in SPACES {
            let value = self.b.deferred(Name::of(local), space);
            self.b.bind_member(self.exports, exported, space, value);
        }
    }

    pub(super) fn namespace(&mut self, node: Node<'t>, whole: Node<'t>) {
        let (Some(name), Some(body)) = (node.field("name"), node.field("body")) else { return };
        let def = self.b.define(Kind::Namespace, unquoted(name), name, whole);
        let shape = self.b.shape(Some(def));
        let outer = self.b.enter(Some(def));
        let is_ambient = self.exports_everything || whole.text().trim_start_matches("export ").starts_with("declare");
        let outer_exports =
            (std::mem::replace(&mut self.exports, shape), std::mem::replace(&mut self.exports_everything, is_ambient));
        self.in_block(|script| script.statements(body));
        (self.exports, self.exports_everything) = outer_exports;
        self.b.leave(outer);

        // `namespace a.b` is `b` inside `a`.
        let (first, rest) = name.text().split_once('.').unwrap_or((name.text(), ""));
        let mut object = self.b.add(Expr::Object(shape));
        for inner in rest.rsplit_terminator('.') {
            let wrapper = self.b.shape(None);
            for space in [Space::Value, Space::Namespace] {
                self.b.bind_member(wrapper, Name::of(inner), space, object);
            }
            object = self.b.add(Expr::Object(wrapper));
        }
        for space in [Space::Value, Space::Namespace] {
            let binding = self.b.declare(self.b.scope(), Name::of(first), space);
            let binding = self.b.binding(binding);
            binding.merged.push(object);
            binding.notable = true;
        }
    }
}

/// The name and the alias of `name as alias`, or the name twice.
fn aliased(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    node.field("name").map(|name| (name, node.field("alias").unwrap_or(name)))
}

fn bound_names<'t>(pattern: Node<'t>, names: &mut Vec<Node<'t>>) {
    match pattern.kind() {
        "identifier" | "shorthand_property_identifier_pattern" => names.push(pattern),
        _ => {
            for part in pattern.children().filter(|part| !matches!(part.role(), "key" | "right")) {
                bound_names(part, names);
            }
        }
    }
}

/// Marks the definitions that the module's members lead to, those of `module.exports = { … }` included.
pub(super) fn mark_exports(facts: &mut Facts) {
    let mut pending: Vec<(ExprId, bool)> =
        facts.members(ShapeId::MODULE).iter().map(|member| (member.value, member.name == Name::WHOLE_MODULE)).collect();
    let mut seen = vec![false; facts.exprs.len()];
    while let Some((value, is_whole)) = pending.pop() {
        if std::mem::replace(&mut seen[value.0 as usize], true) {
            continue;
        }
        let def = match facts.expr(value) {
            Expr::Named { def, .. } => Some(def),
            Expr::Function(id) => facts.function(id).def,
            Expr::Object(id) if is_whole || facts.shape(id).def.is_some() => {
                pending.extend(facts.members(id).iter().map(|member| (member.value, false)));
                facts.shape(id).def
            }
            Expr::Class(id) => facts.shape(id).def,
            Expr::Same(inner) => {
                pending.push((inner, is_whole));
                None
            }
            Expr::Overloads(parts) | Expr::Intersection(parts) => {
                pending.extend(facts.list(parts).iter().map(|&part| (part, is_whole)));
                None
            }
            _ => None,
        };
        if let Some(def) = def {
            facts.definitions[def.0 as usize].exported = true;
        }
    }
}
