//! Applies the rules to a file's calls.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::{self, Call, each, is_path};
use super::places::Places;
use super::rules::{Act, PATH_KEYS, RULES, Rule, verb};
use super::texts::{self, is_address, is_string, template};
use super::{Operand, Wire, WireKind};
use crate::tree::{Node, Tree};
use crate::{DefId, Facts, Family};

/// A chain of calls that is longer than this is not searched for its start.
pub(super) const MAX_CHAIN: usize = 2_000;

pub(super) struct Scan<'t, 'f> {
    source: &'t str,
    pub(super) family: Family,
    pub(super) facts: &'f mut Facts,
    /// Made when it is first needed, as most files have no wires.
    pub(super) places: OnceCell<Places>,
    signs: FxHashMap<&'static str, bool>,
    /// Where the decorator that was seen last starts its call.
    decorated: Option<u32>,
    /// The variable that the value which starts at each byte is assigned to, with that value.
    pub(super) assigned: FxHashMap<u32, (Node<'t>, Node<'t>)>,
    /// Django's lists around what is being scanned, each with its end.
    pub(super) lists: Vec<(u32, Operand)>,
    /// Go's variables that hold a group of routes.
    pub(super) groups: FxHashSet<&'t str>,
    /// The objects so far that have a path among their values.
    pub(super) path_records: Vec<Node<'t>>,
    /// The routes that were defined, each with its end.
    pub(super) routes: Vec<(u32, DefId)>,
}

pub(crate) fn scan<'t>(tree: &'t Tree<'t>, family: Family, facts: &mut Facts) {
    let (places, signs, assigned, lists, groups, path_records, routes) = Default::default();
    let mut scan = Scan {
        source: tree.source,
        family,
        facts,
        places,
        signs,
        decorated: None,
        assigned,
        lists,
        groups,
        path_records,
        routes,
    };
    let rules: Vec<&Rule> = RULES.iter().filter(|rule| rule.family == family).collect();
    for node in tree.nodes_from(0) {
        match node.kind() {
            "identifier" => {}
            "function_definition" => scan.needs(node),
            "parameter_declaration" if node.text().ends_with("RouterGroup") => {
                scan.groups.extend(node.field("name").map(Node::text));
            }
            "decorator" if let Some(call) = node.first().filter(|it| it.kind().starts_with("call")) => {
                scan.decorated = Some(call.range().start);
            }
            "object" if node.children().filter_map(calls::pair).any(|(_, value)| texts::is_literal_path(value)) => {
                scan.path_records.push(node);
            }
            _ if is_string(node) => scan.tables(node),
            _ if let Some((left, right)) = calls::assignment(node) => scan.assignment(left, right),
            _ if let Some(call) = Call::of(node) => {
                let name = call.name.text();
                if !rules.iter().any(|rule| rule.names.contains(&name) && scan.apply(rule, call).is_some()) {
                    scan.passed_groups(call);
                }
            }
            _ => {}
        }
    }
}

impl<'t> Scan<'t, '_> {
    pub(super) fn places(&self) -> &Places {
        self.places.get_or_init(|| Places::of(self.facts))
    }

    pub(super) fn holds(&mut self, sign: &'static str) -> bool {
        *self.signs.entry(sign).or_insert_with(|| self.source.contains(sign))
    }

    pub(super) fn add(&mut self, kind: WireKind, at: Node, method: &str, text: &str, holder: Operand, target: Operand) {
        self.facts.wires.push(Wire {
            kind,
            line: at.line(),
            method: method.to_owned(),
            text: text.to_owned(),
            holder,
            target,
        });
    }

    /// A wire of the code around `at`.
    fn add_here(&mut self, kind: WireKind, at: Node, method: &str, text: &str) {
        let start = at.range().start;
        let route = self.routes.iter().rev().take(8).find(|(end, _)| start < *end).map(|&(_, route)| route);
        let owner = self.places().owner(at.line());
        let route = route.filter(|&route| {
            self.facts.definition(route).parent == owner && self.facts.definition(route).line <= at.line()
        });
        let holder = Operand::of(route.or(owner));
        self.add(kind, at, method, text, holder, holder);
    }

    fn tables(&mut self, string: Node) {
        texts::tables(texts::content(string))
            .into_iter()
            .for_each(|table| self.add_here(WireKind::Table, string, "", table));
    }

    fn assignment(&mut self, left: Node<'t>, right: Node<'t>) {
        if matches!(left.text(), "__tablename__" | "db_table") && is_string(right) {
            return self.add_here(WireKind::Table, right, "", texts::content(right));
        }
        let is_text = is_string(right) || right.kind().starts_with("binary_");
        // A prefix may be empty by default, or start with no slash.
        let is_prefix = is_text && ["prefix", "Prefix", "PREFIX"].iter().any(|end| left.text().ends_with(end));
        let text = (is_prefix || is_text && right.text().contains('/')).then(|| template(right)).flatten();
        if let Some(text) = text.filter(|it| is_prefix || is_address(it)) {
            let constant = self.places().defined(self.facts, left).map(|def| Operand::of(Some(def)));
            constant.into_iter().for_each(|it| self.add(WireKind::Constant, left, "", &text, it, it));
        } else if is_path(left) && Call::of(right).is_some() {
            self.assigned.insert(right.range().start, (left, right));
        } else if self.family == Family::Python && is_path(left) && right.text().contains("path(") {
            let list = self.named(left);
            self.lists.push((right.range().end, list));
        }
    }

    /// None if the rule doesn't fit after all.
    fn apply(&mut self, rule: &Rule, call: Call<'t>) -> Option<()> {
        let is_annotation = call.node.kind().ends_with("annotation")
            || call.node.kind() == "decorator"
            || self.decorated == Some(call.node.range().start);
        let wants_annotation = matches!(rule.act, Act::ServeAnnotated | Act::Control | Act::Fixture)
            || (rule.act == Act::Command && self.family == Family::Python);
        if (is_annotation != wants_annotation && rule.act != Act::UseFixtures) || !self.holds(rule.sign) {
            return None;
        }
        let given = call.keyword(&PATH_KEYS).filter(|_| rule.act != Act::Serve || self.family == Family::Python);
        let first = call.positional().next();
        let paths: Vec<String> = given.or(first).into_iter().flat_map(each).filter_map(template).collect();
        let path = paths.first().map_or("", String::as_str);
        match rule.act {
            Act::Serve => self.serve(rule, call, &paths),
            Act::ServeAnnotated => self.serve_annotated(rule, call, &paths),
            Act::ServeByMethod => self.serve_by_method(call, path),
            Act::List => self.list(call, first.and_then(template)?),
            Act::Make => {
                let (router, prefix) = (self.router(call.node), template(given?)?);
                self.add(WireKind::Prefix, call.name, "", &prefix, router, router);
                Some(())
            }
            Act::Control => {
                let class = self.annotated(call).filter(|&def| self.facts.definition(def).kind.is_type())?;
                self.add(WireKind::Prefix, call.name, "", path, Operand::of(Some(class)), Operand::of(Some(class)));
                Some(())
            }
            Act::Group => {
                let (parent, child) = (self.router(call.receiver?), self.router(call.node));
                self.groups.extend(self.assigned.get(&call.node.range().start).map(|(variable, _)| variable.text()));
                self.add(WireKind::Mount, call.name, "", paths.first()?, parent, child);
                Some(())
            }
            Act::Mount | Act::Remount => self.mount(rule, call, given),
            Act::SetGlobalPrefix => {
                self.add_here(WireKind::GlobalPrefix, call.name, "", path);
                Some(())
            }
            Act::Command => self.command(call),
            Act::Request => self.request(rule, call),
            Act::Fixture => {
                let name = call.keyword(&["name"]).map(texts::content).map(str::to_owned);
                let name = name.or_else(|| Some(self.facts.definition(self.annotated(call)?).name.clone()))?;
                let is_automatic = call.keyword(&["autouse"]).is_some_and(|it| it.text() == "True");
                self.add_here(
                    if is_automatic { WireKind::AutomaticFixture } else { WireKind::Fixture },
                    call.name,
                    "",
                    &name,
                );
                Some(())
            }
            Act::UseFixtures => {
                let names = call.positional().filter(|name| is_string(*name));
                names.for_each(|name| self.add_here(WireKind::Needs, call.name, "", texts::content(name)));
                Some(())
            }
        }
    }

    pub(super) fn annotated(&self, annotation: Call) -> Option<DefId> {
        // A class that is written on one line shares it with its members.
        let around =
            std::iter::successors(self.places().owner(annotation.name.line()), |&id| self.facts.definition(id).parent);
        around.into_iter().find(|&id| self.facts.definition(id).line >= annotation.name.line())
    }

    fn command(&mut self, call: Call<'t>) -> Option<()> {
        let named = |call: Call| {
            call.keyword(&["name"])
                .or(call.positional().next())
                .filter(|it| is_string(*it))
                .map(texts::content)
                .map(str::to_owned)
        };
        let (name, entry) = if self.family == Family::Python {
            let function = self.annotated(call)?;
            (named(call).unwrap_or_else(|| self.facts.definition(function).name.replace('_', "-")), function)
        } else {
            let name = named(call.chain().take(MAX_CHAIN).find(|it| it.name.text() == "command")?)?;
            (name, self.route(call.name, &call.positional().collect::<Vec<_>>()))
        };
        let entry = Operand::of(Some(entry));
        self.add(WireKind::Command, call.name, "", name.split(' ').next()?, entry, entry);
        Some(())
    }

    fn request(&mut self, rule: &Rule, call: Call<'t>) -> Option<()> {
        let mut arguments = call.positional().peekable();
        let leading = arguments.next_if(|it| is_string(*it) && verb(texts::content(*it)).is_some());
        let url = arguments.next().filter(|it| it.kind() != "object").or(call.keyword(&["url"]))?;
        let is_named = is_path(url) && (call.name.text().ends_with("fetch") || url.text().contains("URL"));
        let url = (is_named || url.text().contains('/'))
            .then(|| template(url))
            .flatten()
            .filter(|it| is_named || is_address(it))?;
        let method = match (leading.and_then(|it| verb(texts::content(it))), call.keyword(&["method"])) {
            (Some(method), _) => method,
            (_, Some(given)) if !is_string(given) && verb(call.name.text()).is_none() => "ANY",
            _ => self.methods(rule, call)[0],
        };
        self.add_here(WireKind::Request, call.name, method, &url);
        Some(())
    }

    /// pytest fills the parameters of tests and of fixtures.
    fn needs(&mut self, function: Node<'t>) {
        let Some(name) = function.field("name") else { return };
        let is_fixture = self.facts.wires.iter().rev().take(8).any(|wire| {
            let is_own = wire.holder.scope.is_some_and(|def| self.facts.definition(def).line == name.line());
            is_own && matches!(wire.kind, WireKind::Fixture | WireKind::AutomaticFixture)
        });
        if is_fixture || name.text().starts_with("test") {
            let plain = function.items("parameters").filter(|it| matches!(it.kind(), "identifier" | "typed_parameter"));
            for parameter in plain.map(|it| it.first().unwrap_or(it)).filter(|it| it.text() != "self") {
                self.add_here(WireKind::Needs, parameter, "", parameter.text());
            }
        }
    }
}
