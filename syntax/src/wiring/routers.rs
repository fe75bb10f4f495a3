//! Which router an expression is, and how routers are put under each other.

use super::calls::{Call, is_path, last_name, pair};
use super::rules::{Act, RULES, Rule};
use super::scan::{MAX_CHAIN, Scan};
use super::texts::{content, is_literal_path, template};
use super::{Operand, WireKind};
use crate::tree::Node;
use crate::{ExprId, Family, Name};

/// How many of the latest objects are searched for the rows of a table of routers.
const MAX_ROWS: usize = 500;

impl<'t> Scan<'t, '_> {
    /// A variable or a member.
    pub(super) fn named(&self, path: Node) -> Operand {
        if let Some(def) =
            self.places().defined(self.facts, path).filter(|&def| self.facts.definition(def).kind.is_data())
        {
            return Operand::of(Some(def));
        }
        let expr =
            self.places().reference(self.facts, path).map_or(ExprId::UNKNOWN, |at| self.facts.references[at].expr);
        Operand { expr, ..self.places().local(self.facts, path.line(), Name::of(last_name(path).text())) }
    }

    fn act_of(&self, call: Call) -> Option<Act> {
        let is_it = |rule: &&Rule| rule.family == self.family && rule.names.contains(&call.name.text());
        RULES.iter().find(is_it).map(|rule| rule.act)
    }

    /// Where a chain of calls on a router starts: at a name, or at the call that makes the router.
    pub(super) fn start(&self, mut node: Node<'t>) -> Node<'t> {
        for _ in 0..MAX_CHAIN {
            let call = Call::of(node).filter(|&call| !matches!(self.act_of(call), Some(Act::Group | Act::Make)));
            let Some(receiver) = call.and_then(|call| call.receiver) else { break };
            node = receiver;
        }
        node
    }

    /// The router that an expression is.
    pub(super) fn router(&self, node: Node<'t>) -> Operand {
        let start = self.start(node);
        let Some(call) = Call::of(start) else { return self.named(start) };
        let variable =
            self.assigned.get(&start.range().start).filter(|(_, value)| self.start(*value).range() == start.range());
        let unnamed = || self.places().local(self.facts, start.line(), Name(start.range().end.into()));
        let expr_at = |at: Option<usize>| at.map_or(ExprId::UNKNOWN, |at| self.facts.references[at].expr);
        match (call.name.text(), variable) {
            ("require", _) => Operand { expr: expr_at(self.places().import(self.facts, start.line())), ..unnamed() },
            (_, Some(&(variable, _))) => self.named(variable),
            ("new" | "default", _) => unnamed(),
            _ if self.act_of(call).is_some() => unnamed(),
            // A function that builds a router stands for it.
            _ => Operand { expr: expr_at(self.places().reference(self.facts, call.name)), ..unnamed() },
        }
    }

    /// In `let app = base.route(…)`, all of `base` is a part of `app`.
    pub(super) fn note_reassigned(&mut self, call: Call<'t>) {
        let (Some(&(variable, _)), Some(base)) = (self.assigned.get(&call.node.range().start), call.receiver) else {
            return;
        };
        if is_path(base) && base.text() != variable.text() {
            self.add(WireKind::Mount, call.name, "", "", self.named(variable), self.named(base));
        }
    }

    pub(super) fn mount(&mut self, rule: &Rule, call: Call<'t>, keyword: Option<Node<'t>>) -> Option<()> {
        let (parent, mut children) = (self.router(call.receiver?), call.positional().collect::<Vec<_>>());
        if self.mount_rows(call, parent, &children).is_some() {
            return Some(());
        }
        // `use(guard, router)` has no prefix, and `nest(PREFIX, router)` has.
        let is_constant = |it: &Node| is_path(*it) && !last_name(*it).text().contains(char::is_lowercase);
        let is_prefix = |it: &Node| !is_path(*it) && template(*it).is_some() || is_constant(it);
        let prefix = keyword.or_else(|| children.first().is_some_and(is_prefix).then(|| children.remove(0)));
        let prefix = prefix.and_then(template);
        let kind = if rule.act == Act::Remount && prefix.is_some() { WireKind::Remount } else { WireKind::Mount };
        self.note_reassigned(call);
        for child in children.into_iter().filter(|&it| is_path(it) || Call::of(it).is_some()) {
            self.add(kind, call.name, "", prefix.as_deref().unwrap_or(""), parent, self.router(child));
        }
        Some(())
    }

    /// `use(row.path, row.router)`, in a loop over `[{path: "/users", router: users}, …]`.
    fn mount_rows(&mut self, call: Call<'t>, parent: Operand, arguments: &[Node<'t>]) -> Option<()> {
        let [prefix, .., child] = *arguments else { return None };
        let value = |row: Node<'t>, argument: Node| {
            let key = is_path(argument).then(|| last_name(argument).text())?;
            row.children().filter_map(pair).find(|(name, _)| *name == key).map(|(_, value)| value)
        };
        let row = |&row: &Node<'t>| Some((value(row, prefix).filter(|&it| is_literal_path(it))?, value(row, child)?));
        let rows: Vec<_> = self.path_records.iter().rev().take(MAX_ROWS).filter_map(row).collect();
        for &(prefix, child) in &rows {
            self.add(WireKind::Mount, call.name, "", content(prefix), parent, self.router(child));
        }
        (!rows.is_empty()).then_some(())
    }

    /// In Go, a function that is handed a group adds its routes to that.
    pub(super) fn passed_groups(&mut self, call: Call<'t>) {
        let is_group = |scan: &Self, it: Node| {
            scan.groups.contains(it.text()) || Call::of(it).is_some_and(|made| made.name.text() == "Group")
        };
        let group = (self.family == Family::Go).then(|| call.positional().find(|&it| is_group(self, it))).flatten();
        if let Some((group, at)) =
            group.and_then(|group| Some((group, self.places().reference(self.facts, call.name)?)))
        {
            let function = Operand { expr: self.facts.references[at].expr, ..self.named(call.name) };
            self.add(WireKind::Mount, call.name, "", "", self.router(group), function);
        }
    }
}
