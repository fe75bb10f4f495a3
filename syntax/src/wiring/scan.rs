//! Applies the rows to a file's tree.

use std::cell::{OnceCell, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::{self, Call, is_function, is_path, last_name, pair};
use super::keys::Key;
use super::places::Places;
use super::rules::{Act, Form, Part, Rule, Source, Table, VERBS};
use super::texts::{self, content, is_string};
use super::{Claim, Forms, Frameworks, Guard, Operand, Trust, Wire, WireKind, accessors, sql};
use crate::tree::{Node, Tree};
use crate::{DefId, ExprId, Facts, Family, Kind, Name, ShapeId, Space};

/// A chain of calls that is longer than this is not searched for its start.
pub(super) const MAX_CHAIN: usize = 2_000;
/// So many of the latest routes are searched for the one that a wire is written in.
const RECENT_ROUTES: usize = 8;

pub(super) struct Scan<'t, 'f> {
    pub(super) tree: &'t Tree<'t>,
    pub(super) family: Family,
    pub(super) habits: &'static Frameworks,
    pub(super) facts: &'f mut Facts,
    own_rules: &'f [Rule],
    /// Made when it is first needed, as many files have no wires.
    places: OnceCell<Places>,
    signs: RefCell<FxHashMap<&'f str, bool>>,
    /// The guard of the wires that the current row adds.
    guard: Option<Guard>,
    /// Where the decorator that was seen last starts its call.
    decorated: Option<u32>,
    /// The parameter that was seen last.
    pub(super) parameter: Option<Node<'t>>,
    /// The variable that the value which starts at each byte is assigned to, with that value.
    pub(super) assigned: FxHashMap<u32, (Node<'t>, Node<'t>)>,
    /// What was last assigned to each local variable that holds a string.
    pub(super) local_texts: FxHashMap<&'t str, Node<'t>>,
    /// Django's lists around what is being scanned, each with its end.
    pub(super) lists: Vec<(u32, Operand)>,
    /// The closures around it that were handed a router: each with its end and its name for that.
    pub(super) closures: Vec<(u32, &'t str, Operand)>,
    /// Go's variables that hold a group of routes.
    pub(super) groups: FxHashSet<&'t str>,
    /// The objects so far that have a path among their values.
    pub(super) path_records: Vec<Node<'t>>,
    /// The routes that were defined, each with its end.
    pub(super) routes: Vec<(u32, DefId)>,
    /// The last call that was made on the result of another, such as `.Methods("GET")`.
    pub(super) outer_call: Option<Call<'t>>,
    pub(super) accessors: Vec<(Name, ExprId)>,
}

/// `own_rules` are the user's, for this family.
pub(crate) fn scan<'t>(tree: &'t Tree<'t>, family: Family, facts: &mut Facts, own_rules: &[Rule]) {
    let mut scan = Scan {
        tree,
        family,
        habits: &family.pack().frameworks,
        facts,
        own_rules,
        places: OnceCell::new(),
        signs: RefCell::default(),
        guard: None,
        decorated: None,
        parameter: None,
        assigned: FxHashMap::default(),
        local_texts: FxHashMap::default(),
        lists: Vec::new(),
        closures: Vec::new(),
        groups: FxHashSet::default(),
        path_records: Vec::new(),
        routes: Vec::new(),
        outer_call: None,
        accessors: Vec::new(),
    };
    for node in tree.nodes_from(0) {
        match node.forms() {
            Some(forms) => scan.visit_with(forms, node),
            None => scan.visit(node),
        }
    }
    scan.add_exports();
    accessors::offer(scan.facts, &scan.accessors);
}

impl<'t, 'f> Scan<'t, 'f> {
    fn visit_with(&mut self, forms: &Forms, node: Node<'t>) {
        if is_string(node) {
            self.visit_string(node);
        } else if let Some(call) = (forms.call)(node) {
            if !self.apply_rows(call) {
                self.passed_groups(call);
            }
        } else if let Some((left, right)) = calls::assignment(node) {
            self.visit_assignment(node, left, right);
        } else if let Some((bases, name)) = (forms.bases)(node).zip(node.field("name")) {
            self.apply_rows(Call::bare(node, Form::Class, name));
            for base in bases {
                let arguments = base.children().last().filter(|it| it.kind().contains("type_argument"));
                self.apply_rows(Call {
                    arguments,
                    value: Some(last_name(base)),
                    ..Call::bare(node, Form::Class, last_name(base))
                });
            }
        }
    }

    fn visit(&mut self, node: Node<'t>) {
        match node.kind() {
            "identifier" | "property_identifier" | "type_identifier" | "field_identifier" => {}
            "member_expression" | "attribute" | "subscript" | "subscript_expression" => {
                Call::of_member(node).map(|member| self.apply_rows(member));
            }
            "function_definition" => self.needs(node),
            "return_statement" => self.note_return(node),
            "required_parameter" => self.parameter = Some(node),
            "parameter_declaration" if node.text().ends_with("Group") || node.text().ends_with("Router") => {
                self.groups.extend(node.field("name").map(Node::text));
            }
            "decorator" if let Some(call) = node.first().filter(|it| it.kind().starts_with("call")) => {
                self.decorated = Some(call.range().start);
            }
            "class_definition" | "type_spec" => self.visit_class(node),
            _ if calls::is_record(node) => self.visit_record(node),
            _ if is_string(node) => self.visit_string(node),
            _ if let Some((left, right)) = calls::assignment(node) => self.visit_assignment(node, left, right),
            _ if let Some(mut call) = Call::of(node) => {
                if self.decorated == Some(node.range().start) {
                    call.form = Form::Decorator;
                    self.decorated = None;
                }
                if !self.apply_rows(call) {
                    self.passed_groups(call);
                }
                if call.receiver.is_some_and(|it| Call::of(it).is_some()) && call.name.text() == "Methods" {
                    self.outer_call = Some(call);
                }
            }
            _ => {}
        }
    }

    fn visit_class(&mut self, node: Node<'t>) {
        let Some(name) = node.field("name") else { return };
        self.apply_rows(Call::bare(node, Form::Class, name));
        for base in node.items("superclasses") {
            let base = base.field("value").filter(|_| base.kind() == "subscript").unwrap_or(base);
            let name = last_name(base);
            self.apply_rows(Call { value: Some(name), ..Call::bare(node, Form::Class, name) });
        }
    }

    fn visit_record(&mut self, node: Node<'t>) {
        for (key, value) in node.children().filter_map(pair) {
            if texts::is_literal_path(value) && self.path_records.last().is_none_or(|it| it.range() != node.range()) {
                self.path_records.push(node);
            }
            self.apply_rows(Call { arguments: Some(node), value: Some(value), ..Call::bare(node, Form::Record, key) });
        }
    }

    fn visit_string(&mut self, string: Node<'t>) {
        let text = content(string);
        if sql::is_statement(text) {
            let scope = self.holder_of(string).scope;
            self.facts.wires.extend(sql::wires(text, string.line(), scope).into_iter().map(Claim::from));
        } else if texts::names_template(text) {
            let wire = Wire::new(WireKind::Render, string.line(), "", text, self.holder_of(string).scope);
            self.facts.wires.push(wire.into());
        } else if self.habits.has_graphql_strings && crate::formats::graphql::is_request(text) {
            let scope = self.holder_of(string).scope;
            self.facts.wires.extend(crate::formats::graphql::requests(text, string.line(), scope).map(Claim::from));
        }
    }

    fn visit_assignment(&mut self, node: Node<'t>, left: Node<'t>, right: Node<'t>) {
        self.apply_rows(Call { value: Some(right), ..Call::bare(node, Form::Assignment, last_name(left)) });
        self.note_assignment(left, right);
        if is_path(left) && Call::of(right).is_some() {
            self.assigned.insert(right.range().start, (left, right));
        } else if self.habits.has_route_lists && is_path(left) && right.kind() != "string" {
            self.note_list(left, right);
        }
    }

    pub(super) fn places(&self) -> &Places {
        self.places.get_or_init(|| Places::of(self.facts))
    }

    /// Defines a route at `at`, which owns the uses in these arguments.
    pub(super) fn define_route(&mut self, at: Node, arguments: &[Node]) -> DefId {
        let places = self.places.take().unwrap_or_else(|| Places::of(self.facts));
        let route = places.define_route(self.facts, at, arguments);
        self.places = places.into();
        self.routes.push((arguments.last().map_or(0, |last| last.range().end), route));
        route
    }

    fn holds(&self, sign: &'f str) -> bool {
        *self.signs.borrow_mut().entry(sign).or_insert_with(|| self.tree.source.contains(sign))
    }

    /// Returns whether a row that declares routes has taken the call. No later row sees it then.
    fn apply_rows(&mut self, call: Call<'t>) -> bool {
        let name = calls::key_text(call.name);
        for rule in self.own_rules.iter().chain(Table::of(self.family).candidates(name)) {
            if rule.on != call.form || !self.is_named_by(rule, call, name) {
                continue;
            }
            let Some(trust) = self.trust(rule, call) else { continue };
            self.guard = (!rule.from.is_empty() && !matches!(call.form, Form::Record | Form::Assignment))
                .then(|| Guard { callee: self.places().callee(self.facts, call), packages: rule.from.clone(), trust });
            let is_taken = self.apply(rule, call, trust).is_some();
            self.guard = None;
            if is_taken && matches!(rule.does, Act::Serve | Act::ServeByMethod | Act::List | Act::Group | Act::Mount) {
                return true;
            }
        }
        false
    }

    fn is_named_by(&self, rule: &Rule, call: Call, name: &str) -> bool {
        if rule.on == Form::Class && rule.names.is_empty() {
            return call.value.is_none();
        }
        if rule.words.is_empty() {
            return rule.names.iter().any(|known| known == name) && (rule.on != Form::Class || call.value.is_some());
        }
        // Words are tried on every call, so the cheap tests come first.
        let may_fit = match rule.receivers.is_empty() {
            true => call.positional().take(2).any(|it| !is_function(it) && it.text().contains(['"', '\'', '`', '_'])),
            false => has_customary_receiver(rule, call),
        };
        may_fit && rule.words.iter().any(|word| has_word(name, word))
    }

    /// None if the file itself rules the row out.
    fn trust(&self, rule: &'f Rule, call: Call<'t>) -> Option<Trust> {
        let has_sign =
            if call.form == Form::Class { call.node.text().contains(&rule.sign) } else { self.holds(&rule.sign) };
        if !has_sign || !(rule.needs.is_empty() || rule.needs.iter().any(|key| call.keyword(key).is_some())) {
            return None;
        }
        if !rule.unless.is_empty() {
            let definition = self.facts.definition(self.subject(call)?);
            let text =
                self.tree.text(self.tree.lines.bytes(definition.start_line..=definition.end_line, self.tree.source));
            if rule.unless.iter().any(|sign| text.contains(sign)) {
                return None;
            }
        }
        if has_customary_receiver(rule, call) {
            Some(Trust::UnlessOwn)
        } else if rule.receivers.iter().any(|name| name == "*") || rule.from.iter().any(|it| self.holds(it)) {
            Some(Trust::UnlessOther)
        } else if rule.from.is_empty() {
            rule.receivers.is_empty().then_some(Trust::UnlessOwn)
        } else {
            (!matches!(call.form, Form::Record | Form::Assignment)).then_some(Trust::None)
        }
    }

    /// None if the row doesn't fit after all.
    fn apply(&mut self, rule: &Rule, call: Call<'t>, trust: Trust) -> Option<()> {
        let kind = match rule.does {
            // These define a node, which can't be taken back.
            Act::Serve | Act::ServeByMethod | Act::List | Act::ServeProcedures
                if trust == Trust::None && call.form != Form::Decorator =>
            {
                return None;
            }
            Act::Serve if call.form == Form::Decorator => return self.serve_decorated(rule, call),
            Act::Serve => return self.serve(rule, call),
            Act::ServeByMethod => return self.serve_by_method(rule, call),
            Act::List => return self.list(rule, call),
            Act::ServeAction => return self.serve_action(call),
            Act::InheritRoutes => return self.inherit_routes(rule, call),
            Act::ServeProcedures => return self.serve_procedures(call),
            Act::CallProcedure => return self.call_procedure(call),
            Act::Router => return self.make_router(rule, call),
            Act::Subrouter => return self.make_subrouter(rule, call),
            Act::Group => return self.group(rule, call),
            Act::Mount | Act::Remount => return self.mount(rule, call),
            Act::Gather => return self.gather(call),
            Act::Request => return self.request(rule, call),
            Act::Command => return self.command(rule, call),
            Act::Aliases => return self.aliases(call),
            Act::Relate => return self.relate(rule, call),
            Act::Fixture if call.keyword("autouse").is_some_and(|it| it.text() == "True") => WireKind::AutomaticFixture,
            Act::Fixture => WireKind::Fixture,
            Act::UseFixtures => {
                for name in call.positional().filter(|name| is_string(*name)) {
                    self.add_here(WireKind::Needs, call, "", Key::of(content(name)));
                }
                return Some(());
            }
            Act::Prefix => WireKind::Prefix,
            Act::Controller => WireKind::Controller,
            Act::Client => WireKind::Client,
            Act::GlobalPrefix => WireKind::GlobalPrefix,
            Act::Unprefixed => WireKind::Unprefixed,
            Act::Version => WireKind::Version,
            Act::Dependency => WireKind::Dependency,
            Act::Address => WireKind::Address,
            Act::Flag => WireKind::Flag,
            Act::Listen => WireKind::Listen,
            Act::Hook => WireKind::Hook,
            Act::Send => WireKind::Send,
            Act::Table => WireKind::Table,
            Act::StandsFor => WireKind::StandsFor,
            Act::Read => WireKind::Read,
            Act::Write => WireKind::Write,
            Act::Default => WireKind::Default,
            Act::Setting => WireKind::Setting,
            Act::Render => WireKind::Render,
            Act::Template => WireKind::Template,
            Act::ReadAttribute => WireKind::ReadsAttribute,
            Act::Provide => WireKind::Provide,
            Act::Inject => WireKind::Inject,
            Act::StepDefinition => WireKind::StepDefinition,
            Act::Names => WireKind::Names,
            Act::Constant => WireKind::Constant,
            Act::SetUp => WireKind::SetUp,
            Act::GlobImport => WireKind::GlobImport,
        };
        self.add_keyed(kind, rule, call)
    }

    /// The plain case: a wire for each key, or one for the types.
    fn add_keyed(&mut self, kind: WireKind, rule: &Rule, call: Call<'t>) -> Option<()> {
        let types = self.values_at(call, &rule.types);
        let is_by_type = rule.key.is_empty() && !rule.types.is_empty();
        let mut keys = if is_by_type { Vec::new() } else { self.keys(rule, call) };
        let needs_no_key = matches!(kind, WireKind::Controller | WireKind::Client | WireKind::Dependency);
        if keys.is_empty() && (needs_no_key || (is_by_type && !types.is_empty())) {
            keys.push(Key::default());
        }
        let subject = self.subject(call).map(|def| self.facts.definition(def).kind);
        if kind == WireKind::Prefix && !subject.is_some_and(Kind::is_type) {
            return None;
        }
        let has_handler =
            !rule.handler.is_empty() || matches!(kind, WireKind::Listen | WireKind::Hook | WireKind::StepDefinition);
        let target = if has_handler { Some(self.handler(rule, call)?) } else { None };
        for key in keys {
            let mut wire = self.wire(kind, call, &rule.label, key);
            if matches!(kind, WireKind::Table | WireKind::StandsFor) {
                wire.holder = self.declared_by(call);
            }
            wire.target = target.unwrap_or(wire.holder);
            self.add(Wire { types: types.clone(), is_tentative: rule.tentative, ..wire });
        }
        Some(())
    }

    pub(super) fn keys(&self, rule: &Rule, call: Call<'t>) -> Vec<Key> {
        let first = [if call.value.is_some() { Source::Part(Part::Value) } else { Source::Position(0) }];
        let mut keys = self.keys_at(call, if rule.key.is_empty() { &first } else { &rule.key });
        keys.retain(|key| rule.shape.fits(&key.text));
        keys
    }

    /// What is decorated, or else the definition that the call is in.
    pub(super) fn subject(&self, call: Call) -> Option<DefId> {
        match call.form {
            Form::Decorator => self.places().defined_after(call.node),
            Form::Class => self.places().defined(call.node.field("name")?),
            _ => self.places().owner(call.name.line()),
        }
    }

    /// The model that a line declares. A class inside a class only holds its options, as Django's `Meta` does.
    fn declared_by(&self, call: Call) -> Operand {
        let subject = self.subject(call);
        let is_class = |def: &DefId| self.facts.definition(*def).kind == Kind::Class;
        let outer = subject.filter(is_class).and_then(|def| self.facts.definition(def).parent).filter(is_class);
        Operand::of(if call.form == Form::Assignment { outer.or(subject) } else { subject })
    }

    /// The code around a node: a route that was defined around it, or else its definition.
    fn holder_of(&self, node: Node) -> Operand {
        let owner = self.places().owner(node.line());
        let is_around = |(end, route): &&(u32, DefId)| {
            let route = self.facts.definition(*route);
            node.range().start < *end && route.parent == owner && route.line <= node.line()
        };
        let route = self.routes.iter().rev().take(RECENT_ROUTES).find(is_around).map(|&(_, route)| route);
        Operand::of(route.or(owner))
    }

    /// What runs: the function that is named, or else the code around the call, on the call's lines.
    fn handler(&self, rule: &Rule, call: Call<'t>) -> Option<Operand> {
        if call.form == Form::Decorator || rule.handler.contains(&Source::Part(Part::Defined)) {
            return Some(Operand::of(self.subject(call)));
        }
        let last = [Source::Part(Part::Last)];
        let written = self.node_at(call, if rule.handler.is_empty() { &last } else { &rule.handler })?;
        match named_handler(written).or_else(|| Call::of(written).map(|made| made.name)) {
            Some(name) => Some(self.named(name)),
            None => (!is_string(written)).then(|| self.holder_of(call.name)),
        }
    }

    /// A wire of the code around a call, or of what it decorates.
    pub(super) fn wire(&self, kind: WireKind, call: Call, label: &str, key: Key) -> Wire {
        let holder = match call.form {
            Form::Decorator | Form::Class => Operand::of(self.subject(call)),
            _ => self.holder_of(call.name),
        };
        let Key { text, values } = key;
        let end_line = if call.form == Form::Class { call.name.line() } else { call.node.end_line() };
        Wire { end_line, text, values, ..Wire::new(kind, call.name.line(), label, "", holder.scope) }
    }

    pub(super) fn add(&mut self, wire: Wire) {
        self.facts.wires.push(Claim { wire, guard: self.guard.clone() });
    }

    pub(super) fn add_here(&mut self, kind: WireKind, call: Call, label: &str, key: Key) {
        self.add(self.wire(kind, call, label, key));
    }

    /// `{ "@": resolve(root, "src") }`, or `[{ find: "@", replacement: … }]`.
    fn aliases(&mut self, call: Call<'t>) -> Option<()> {
        let mut entries: Vec<(Node, Node)> = call.value?.children().filter_map(pair).collect();
        for row in call.value?.children().filter(|row| calls::is_record(*row)) {
            let row = Call { arguments: Some(row), ..call };
            entries.extend(row.keyword("find").zip(row.keyword("replacement")));
        }
        for (name, value) in entries {
            let path: Vec<&str> = value.descendants().filter(|it| is_string(*it)).map(content).collect();
            self.add(Wire::new(WireKind::Alias, name.line(), &path.join("/"), calls::key_text(name), None));
        }
        Some(())
    }

    /// A framework may serve a file's exports by their names, whatever they are called inside it.
    fn add_exports(&mut self) {
        if self.habits.serves_exports {
            for name in VERBS.into_iter().chain(["default"]) {
                if let Some(export) = self.facts.member(ShapeId::MODULE, Name::of(name), Space::Value) {
                    let wire =
                        Wire { target: Operand::value(export.value), ..Wire::new(WireKind::Export, 1, "", name, None) };
                    self.facts.wires.push(wire.into());
                }
            }
        }
    }

    /// pytest fills the parameters of tests and of fixtures.
    fn needs(&mut self, function: Node<'t>) {
        let Some(name) = function.field("name") else { return };
        let is_fixture = self.facts.wires.iter().rev().take(8).any(|Claim { wire, .. }| {
            let is_own = wire.holder.scope.is_some_and(|def| self.facts.definition(def).line == name.line());
            is_own && matches!(wire.kind, WireKind::Fixture | WireKind::AutomaticFixture)
        });
        if is_fixture || name.text().starts_with("test") {
            let plain = function.items("parameters").filter(|it| matches!(it.kind(), "identifier" | "typed_parameter"));
            for parameter in plain.map(|it| it.first().unwrap_or(it)).filter(|it| it.text() != "self") {
                let scope = self.places().defined(name);
                self.add(Wire::new(WireKind::Needs, parameter.line(), "", parameter.text(), scope));
            }
        }
    }
}

/// The name in `handler`, `View.as_view()`, `handler.bind(this)` or `guarded(handler)`.
pub(super) fn named_handler(mut node: Node<'_>) -> Option<Node<'_>> {
    while let Some(call) = Call::of(node) {
        let inner = call.positional().find(|&it| is_path(it) || Call::of(it).is_some());
        node = call.receiver.filter(|_| matches!(call.name.text(), "as_view" | "bind")).or(inner)?;
    }
    is_path(node).then_some(node)
}

fn has_customary_receiver(rule: &Rule, call: Call) -> bool {
    let Some(receiver) = call.receiver.filter(|_| !rule.receivers.is_empty()) else { return false };
    let name = Call::of(receiver).map_or(last_name(receiver), |made| made.name).text();
    let ends_so = |end: &String| {
        let Some(start) = name.len().checked_sub(end.len()).filter(|&start| name.is_char_boundary(start)) else {
            return false;
        };
        // A name of a letter or two must be the whole name.
        name[start..].eq_ignore_ascii_case(end) && (end.len() > 2 || start == 0)
    };
    rule.receivers.iter().any(ends_so)
}

/// Whether one of the words of `sendPOSTRequest` or `get_from_env` is this one, which is in lower case.
pub(super) fn has_word(name: &str, word: &str) -> bool {
    let bytes = name.as_bytes();
    let is_boundary = |at: usize| match (at.checked_sub(1).map(|before| bytes[before]), bytes.get(at)) {
        (Some(before), Some(&next)) if before.is_ascii_alphabetic() && next.is_ascii_alphabetic() => {
            next.is_ascii_uppercase()
                && (before.is_ascii_lowercase() || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase))
        }
        _ => true,
    };
    let mut places = bytes.windows(word.len().max(1)).enumerate();
    places
        .any(|(at, part)| part.eq_ignore_ascii_case(word.as_bytes()) && is_boundary(at) && is_boundary(at + word.len()))
}
