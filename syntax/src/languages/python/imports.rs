//! `import` and `from … import`.

use super::Python;
use crate::tree::Node;
use crate::{Expr, Name, Role, ShapeId, Space};

impl<'t> Python<'t> {
    pub(super) fn import(&mut self, node: Node<'t>) {
        self.b.import_statements.push(node.range());
        for (path, alias) in node.fields("name").map(aliased) {
            let import = self.b.import(path.text(), path.line());
            let mut module = self.b.add(Expr::Module(import));
            self.b.refer_at(Role::Import, module, None, path.line());
            // `import a.b` binds `a`.
            let top = path.first().unwrap_or(path);
            if alias.is_none() && top.text() != path.text() {
                let import = self.b.import(top.text(), path.line());
                module = self.b.add(Expr::Module(import));
            }
            self.bind_import(alias.unwrap_or(top).text(), module, path.text());
        }
    }

    pub(super) fn import_from(&mut self, node: Node<'t>) {
        self.b.import_statements.push(node.range());
        let Some(module) = node.field("module_name") else { return };
        let import = self.b.import(module.text(), module.line());
        if node.child("wildcard_import").is_some() {
            let all = self.b.add(Expr::Module(import));
            self.b.refer_at(Role::Import, all, None, module.line());
            self.b.add_base(ShapeId::MODULE, all, module.line());
        }
        for (name, alias) in node.fields("name").map(aliased) {
            let value = self.b.add(Expr::Imported { import, name: Name::of(name.text()), space: Space::Value });
            self.b.refer(Role::Import, value, name);
            self.bind_import(alias.unwrap_or(name).text(), value, module.text());
        }
    }

    fn bind_import(&mut self, name: &'t str, value: crate::ExprId, module: &str) {
        if matches!(module, "typing" | "typing_extensions") {
            self.typing_names.push(name);
        }
        if self.outer_names.contains(&name) {
            self.b.reassign(name, value);
        } else {
            self.b.bind_notable(name, Space::Value, value);
        }
    }
}

fn aliased(node: Node<'_>) -> (Node<'_>, Option<Node<'_>>) {
    (node.field("name").unwrap_or(node), node.field("alias"))
}
