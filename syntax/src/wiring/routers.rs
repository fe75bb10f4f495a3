//! Which router an expression is, and how routers are put under each other.

use super::calls::{Call, each, is_function, is_path, key_text, last_name, pair, unwrapped};
use super::keys::Key;
use super::rules::{Act, Rule, Table};
use super::scan::{MAX_CHAIN, Scan};
use super::texts::{content, is_literal_path, is_string};
use super::{Operand, Wire, WireKind};
use crate::tree::Node;
use crate::{ExprId, Name};

/// How many of the latest objects are searched for the rows of a table of routers.
const MAX_ROWS: usize = 500;

impl<'t> Scan<'t, '_> {
    /// A variable or a member.
    pub(super) fn named(&self, path: Node) -> Operand {
        let is_around = |(end, name, _): &&(u32, &str, Operand)| path.range().start < *end && *name == path.text();
        if let Some(&(.., handed)) = self.closures.iter().rev().find(is_around) {
            return handed;
        }
        if let Some(def) = self.places().defined(path).filter(|&def| self.facts.definition(def).kind.is_data()) {
            return Operand::of(Some(def));
        }
        let local = self.places().local(self.facts, path.line(), Name::of(last_name(path).text()));
        Operand { expr: self.places().expr(self.facts, path), ..local }
    }

    fn does(&self, call: Call, acts: &[Act]) -> bool {
        let name = call.name.text();
        Table::of(self.family).candidates(name).any(|rule| acts.contains(&rule.does) && !rule.names.is_empty())
    }

    /// Whether a call gives a new router. Hono's `route(prefix, child)` gives its receiver, and Express's doesn't.
    fn makes_router(&self, call: Call) -> bool {
        let is_mount = call.positional().nth(1).is_some_and(|it| !is_function(it)) && self.does(call, &[Act::Mount]);
        self.does(call, &[Act::Group, Act::Router, Act::ServeProcedures]) && !is_mount
    }

    /// Where a chain of calls on a router starts: at a name, or at the call that makes the router.
    pub(super) fn start(&self, mut node: Node<'t>) -> Node<'t> {
        for _ in 0..MAX_CHAIN {
            let call = Call::of(node).filter(|&call| !self.makes_router(call));
            let Some(receiver) = call.and_then(|call| call.receiver) else { break };
            node = receiver;
        }
        node
    }

    /// The router that an expression is.
    pub(super) fn router(&self, node: Node<'t>) -> Operand {
        let node = unwrapped(node);
        // `users.Routes()` is a function of ours that builds a router, and no call on one.
        let builder = Call::of(node).filter(|&call| {
            let name = call.name.text().to_lowercase();
            let is_own = name.contains("route") && call.receiver.is_some_and(is_path) && self.habits.passes_groups;
            is_own && !self.does(call, &[Act::Group, Act::Router, Act::Mount])
        });
        let start = if builder.is_some() { node } else { self.start(node) };
        let Some(call) = Call::of(start) else { return self.named(start) };
        let variable =
            self.assigned.get(&start.range().start).filter(|(_, value)| self.start(*value).range() == start.range());
        let unnamed = || self.places().local(self.facts, start.line(), Name(start.range().end.into()));
        match (call.name.text(), variable) {
            ("require" | "import", _) => {
                let import = self.places().import(self.facts, start.line());
                Operand { expr: import.map_or(ExprId::UNKNOWN, |at| self.facts.references[at].expr), ..unnamed() }
            }
            (_, Some(&(variable, _))) => self.named(variable),
            ("new" | "default", _) => unnamed(),
            _ if self.makes_router(call)
                || (call.receiver.is_none() && self.does(call, &[Act::Mount]))
                || call.node.kind() == "macro_invocation" =>
            {
                unnamed()
            }
            // A function that builds a router stands for it.
            _ => Operand { expr: self.places().callee(self.facts, call), ..unnamed() },
        }
    }

    pub(super) fn add_between(&mut self, kind: WireKind, call: Call, key: Key, holder: Operand, target: Operand) {
        self.add(Wire { holder, target, ..self.wire(kind, call, "", key) });
    }

    /// In `let app = base.route(…)`, all of `base` is a part of `app`.
    pub(super) fn note_reassigned(&mut self, call: Call<'t>) {
        let (Some(&(variable, _)), Some(base)) = (self.assigned.get(&call.node.range().start), call.receiver) else {
            return;
        };
        if is_path(base) && base.text() != variable.text() {
            self.add_between(WireKind::Mount, call, Key::default(), self.named(variable), self.named(base));
        }
    }

    pub(super) fn make_router(&mut self, rule: &Rule, call: Call<'t>) -> Option<()> {
        let router = self.router(call.node);
        let prefix = self.keys(rule, call).pop()?;
        self.add_between(WireKind::Prefix, call, prefix, router, router);
        Some(())
    }

    pub(super) fn make_subrouter(&mut self, rule: &Rule, call: Call<'t>) -> Option<()> {
        let parent = self.router(call.positional().next()?);
        let prefix = self.keys(rule, call).pop();
        self.add_between(WireKind::Mount, call, prefix.unwrap_or_default(), parent, self.router(call.node));
        Some(())
    }

    pub(super) fn group(&mut self, rule: &Rule, call: Call<'t>) -> Option<()> {
        if !self.makes_router(call) {
            return None;
        }
        let parent = self.router(call.receiver?);
        let child = self.router(call.node);
        let closure = call.positional().last().filter(|it| is_function(*it));
        let prefix = self.keys(rule, call).pop().or(closure.map(|_| Key::default()))?;
        self.groups.extend(self.assigned.get(&call.node.range().start).map(|(variable, _)| variable.text()));
        self.add_between(WireKind::Mount, call, prefix, parent, child);
        if let Some(closure) = closure {
            let name = closure.descendants().find(|it| it.kind() == "identifier")?;
            self.closures.retain(|(end, ..)| call.node.range().start < *end);
            self.closures.push((closure.range().end, name.text(), child));
        }
        Some(())
    }

    pub(super) fn mount(&mut self, rule: &Rule, call: Call<'t>) -> Option<()> {
        // What `mount(prefix, child)` gives is itself mounted.
        let parent = self.router(call.receiver.unwrap_or(call.node));
        let mut children: Vec<Node> = call.positional().collect();
        children.extend(call.keyword("app").or(call.keyword("router")));
        if self.mount_rows(call, parent, &children).is_some() {
            return Some(());
        }
        // `use(guard, router)` has no prefix, and `nest(PREFIX, router)` has.
        let is_constant = |it: Node| is_path(it) && !last_name(it).text().contains(char::is_lowercase);
        let is_prefix = |it: &Node| is_constant(*it) || it.descendants().take(12).any(is_string);
        let has_prefix = children.len() > 1 && is_prefix(&children[0]);
        let written = self.node_at(call, &rule.key).or_else(|| has_prefix.then(|| children.remove(0)));
        let prefix = written.and_then(|it| self.key(it));
        let kind = if rule.does == Act::Remount && prefix.is_some() { WireKind::Remount } else { WireKind::Mount };
        self.note_reassigned(call);
        for child in children.into_iter().filter(|&it| is_path(it) || Call::of(it).is_some()) {
            self.add_between(kind, call, prefix.clone().unwrap_or_default(), parent, self.router(child));
        }
        Some(())
    }

    /// `routes![list, add]`, or `all.append(users::routes())`.
    pub(super) fn gather(&mut self, call: Call<'t>) -> Option<()> {
        let is_macro = call.node.kind() == "macro_invocation";
        let inside = call.arguments.and_then(|tokens| self.tree.grafted(tokens.range().start + 1));
        let list = inside.and_then(|root| root.descendants().find(|it| it.kind() == "array_expression"));
        let children: Vec<Node> = if is_macro { list?.children().collect() } else { call.positional().collect() };
        let parent = if is_macro { self.router(call.node) } else { Operand::of(self.subject(call)) };
        for child in children.into_iter().map(unwrapped).filter(|&it| is_path(it) || Call::of(it).is_some()) {
            self.add_between(WireKind::Mount, call, Key::default(), parent, self.router(child));
        }
        Some(())
    }

    /// `use(row.path, row.router)`, in a loop over `[{path: "/users", router: users}, …]`.
    fn mount_rows(&mut self, call: Call<'t>, parent: Operand, arguments: &[Node<'t>]) -> Option<()> {
        let [prefix, .., child] = *arguments else { return None };
        let value = |row: Node<'t>, argument: Node| {
            let key = is_path(argument).then(|| last_name(argument).text())?;
            row.children().filter_map(pair).find(|(name, _)| key_text(*name) == key).map(|(_, value)| value)
        };
        let row = |&row: &Node<'t>| Some((value(row, prefix).filter(|&it| is_literal_path(it))?, value(row, child)?));
        let rows: Vec<_> = self.path_records.iter().rev().take(MAX_ROWS).filter_map(row).collect();
        for &(prefix, child) in &rows {
            self.add_between(WireKind::Mount, call, Key::of(content(prefix)), parent, self.router(child));
        }
        (!rows.is_empty()).then_some(())
    }

    /// A function that is handed a group adds its routes to that.
    pub(super) fn passed_groups(&mut self, call: Call<'t>) {
        if !self.habits.passes_groups {
            return;
        }
        let is_group = |it: &Node| {
            self.groups.contains(it.text()) || Call::of(*it).is_some_and(|made| self.does(made, &[Act::Group]))
        };
        if let Some(group) = call.positional().find(is_group) {
            self.add_between(WireKind::Mount, call, Key::default(), self.router(group), self.named(call.name));
        }
    }

    /// A list of Django's routes, which may take in those of routers: `[path(…), *router.urls] + other.urls`.
    pub(super) fn note_list(&mut self, left: Node<'t>, right: Node<'t>) {
        if right.text().contains("path(") || right.text().contains(".urls") {
            let list = self.named(left);
            self.lists.retain(|(end, _)| right.range().start < *end);
            self.lists.push((right.range().end, list));
            self.mount_routers_in(right, list);
        }
    }

    pub(super) fn mount_routers_in(&mut self, node: Node<'t>, list: Operand) {
        let items = if node.kind() == "binary_operator" { node.children().collect() } else { each(node) };
        for item in items.into_iter().map(unwrapped) {
            if is_path(item)
                && last_name(item).text() == "urls"
                && let Some(router) = item.field("object")
            {
                let wire = Wire::new(WireKind::Mount, item.line(), "", "", None);
                self.add(Wire { holder: list, target: self.named(router), ..wire });
            } else if item.kind() == "list" && item.range() != node.range() {
                self.mount_routers_in(item, list);
            }
        }
    }
}
