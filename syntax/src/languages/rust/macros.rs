//! Macros. None is expanded, but what is handed to one is parsed as expressions, or else as statements and items.

use super::Rust;
use crate::builder::{Exprs, Signature};
use crate::tree::{Node, Tree};
use crate::{Damage, Expr, ExprId, Kind, Name, Parameter, Role, Space};

/// What these are given is not run where it stands.
const QUOTING: [&str; 7] =
    ["quote", "quote_spanned", "parse_quote", "parse_quote_spanned", "stringify", "cfg", "Token"];
const AS_LIST: [&str; 2] = ["[", "];"];
const AS_BLOCK: [&str; 2] = ["{", "}"];
const MAX_NESTING: usize = 6;

fn last_name(invocation: Node<'_>) -> Option<Node<'_>> {
    invocation.field("macro").map(|path| path.field("name").unwrap_or(path))
}

/// Whether a macro's rule acts as `?` does: `match $first { Ok(x) => x, … }`, or the same with `if let`.
fn unwraps_its_argument(rule: &str) -> bool {
    let rule: String = rule.split_whitespace().collect();
    let Some((first, _)) = rule.strip_prefix("($").and_then(|rest| rest.split_once(":expr")) else { return false };
    let patterns = rule.split("Ok(").skip(1).chain(rule.split("Some(").skip(1));
    let is_matched = rule.contains(&format!("match${first}{{"));
    patterns.filter_map(|rest| rest.split_once(')')).any(|(bound, after)| {
        (is_matched && after.starts_with(&format!("=>{bound},"))) || after.starts_with(&format!("=${first}{{{bound}}}"))
    })
}

pub(super) fn graft_arguments(tree: &mut Tree, source_bytes: usize) {
    // Text in nested macros is parsed once for each.
    let mut first = 0;
    let mut budget = 3 * source_bytes;
    for depth in 0..=MAX_NESTING {
        let is_code = |node: &Node| last_name(*node).is_some_and(|name| !QUOTING.contains(&name.text()));
        let invocations = tree.nodes_from(first).filter(|node| node.kind() == "macro_invocation").filter(is_code);
        let arguments = invocations.filter_map(|node| node.child("token_tree")).filter(|it| it.text().len() > 2);
        let arguments: Vec<_> = arguments.map(|it| (it.range(), it.text().starts_with('{'))).collect();
        first += tree.nodes_from(first).len();
        for (range, has_braces) in arguments {
            let Some(left) = budget.checked_sub(range.len()).filter(|_| depth < MAX_NESTING) else {
                tree.damage.get_or_insert(Damage::DeepMacros);
                return;
            };
            budget = left;
            tree.graft(
                range.start + 1..range.end - 1,
                if has_braces { &[AS_BLOCK, AS_LIST] } else { &[AS_LIST, AS_BLOCK] },
            );
        }
    }
}

impl<'t> Rust<'t> {
    /// The list or the block that an invocation's arguments were parsed as.
    pub(super) fn arguments_of(&self, invocation: Node<'t>) -> Option<Node<'t>> {
        let root = self.b.tree.grafted(invocation.child("token_tree")?.range().start + 1)?;
        let is_frame = |statement: &Node| statement.kind() == "expression_statement" && root.children().count() == 1;
        Some(root.first().filter(is_frame).and_then(Node::first).unwrap_or(root))
    }

    fn name_macro(&mut self, invocation: Node<'t>) -> ExprId {
        invocation.field("macro").map_or(ExprId::UNKNOWN, |path| self.path(path, Space::Macro, Role::Call))
    }

    /// One that stands among items, and may declare more.
    pub(super) fn item_macro(&mut self, invocation: Node<'t>) {
        self.name_macro(invocation);
        let Some(inside) = self.arguments_of(invocation) else { return };
        self.items(inside);
        if last_name(invocation).is_some_and(|name| name.text() == "thread_local") {
            self.wrap_thread_locals(inside);
        }
    }

    /// Each is declared with the type of what it holds, and is a key to that.
    fn wrap_thread_locals(&mut self, list: Node<'t>) {
        for name in list.descendants().filter(|it| it.kind() == "static_item").filter_map(|it| it.field("name")) {
            let binding = self.b.find_in(self.items, Name::of(name.text()), Space::Value);
            if let Some(declared) = binding.and_then(|id| self.b.binding(id).current())
                && let Expr::Named { def, value } = self.b.facts.expr(declared)
            {
                let value = self.b.builtin("LocalKey", &[value]);
                self.b.set(declared, Expr::Named { def, value });
            }
        }
    }

    pub(super) fn expression_macro(&mut self, invocation: Node<'t>) -> ExprId {
        let callee = self.name_macro(invocation);
        let values: Exprs = match self.arguments_of(invocation) {
            Some(list) if list.kind() == "array_expression" => {
                list.children().map(|it| self.optional(Some(it))).collect()
            }
            other => [self.optional(other)].into_iter().collect(),
        };
        let first = values.first().copied().unwrap_or(ExprId::UNKNOWN);
        match last_name(invocation).map_or("", Node::text) {
            "vec" | "smallvec" => self.b.builtin("Vec", &[first]),
            "dbg" | "pin" => first,
            "ready" => self.b.member_in(first, "Ready.0", Space::Field),
            "try" | "tri" => self.b.member(first, "__try__"),
            "concat" | "env" | "include_str" | "stringify" => self.b.foreign("str"),
            "format" => self.b.foreign("String"),
            "panic" | "unreachable" | "todo" | "unimplemented" | "bail" => ExprId::NOTHING,
            _ => {
                let call = self.b.add(Expr::Unknown);
                self.b.set_call(call, callee, &[first], &[]);
                self.b.add(Expr::Ours(call))
            }
        }
    }

    pub(super) fn macro_definition(&mut self, node: Node<'t>, head: &super::items::Head<'t>) {
        let Some(name) = node.field("name") else { return };
        let def = self.define(Kind::Function, name, node, head);
        let mut signature = Signature::new(Some(def));
        if node.children().any(|rule| unwraps_its_argument(rule.text())) {
            let object = self.b.add(Expr::TypeParameter { bound: ExprId::UNKNOWN, default: ExprId::UNKNOWN });
            signature.type_parameters.push(object);
            signature.parameters.push(Parameter::required("", object));
            signature.returns = self.b.add(Expr::Lookup { object, name: Name::of("__try__") });
        }
        let function = self.b.function(signature);
        self.bind(name.text(), Space::Macro, function, true);
        self.b.offer(Name::of(name.text()).within(Name::MACROS), function);
    }
}
