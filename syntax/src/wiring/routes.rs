//! The ways in which a route or a command is declared, and a request is sent.

use super::calls::{Call, each, is_function, is_path, key_text, last_name, pair, receiver};
use super::keys::Key;
use super::rules::{Form, Rule, VERBS, verb};
use super::scan::{MAX_CHAIN, Scan, has_word, named_handler};
use super::texts::{content, is_address, is_string};
use super::{Decorated, HOLE, Operand, Wire, WireKind};
use crate::tree::Node;
use crate::{DefId, Expr, ExprId, Import, ImportId, Kind, Name, Role};

/// What stands for the method of a procedure that is called by name.
const PROCEDURE: &str = "RPC";

impl<'t> Scan<'t, '_> {
    fn methods(&self, rule: &Rule, call: Call<'t>) -> Vec<String> {
        let chained =
            self.outer_call.filter(|outer| outer.chain().take(4).any(|it| it.node.range() == call.node.range()));
        let listed =
            ["methods", "method", "Method"].iter().find_map(|key| call.keyword(key)).into_iter().flat_map(each);
        let listed = listed.chain(chained.into_iter().flat_map(Call::positional));
        let listed: Vec<&str> =
            listed.filter_map(|it| verb(if is_string(it) { content(it) } else { it.text() })).collect();
        match verb(call.name.text()) {
            Some(named) => vec![named.to_owned()],
            None if listed.is_empty() => vec![if rule.label.is_empty() { "ANY" } else { &rule.label }.to_owned()],
            None => listed.into_iter().map(str::to_owned).collect(),
        }
    }

    fn add_routes(&mut self, call: Call<'t>, methods: &[String], paths: &[Key], router: Operand, entry: DefId) {
        let target = Operand::of(Some(entry));
        for method in methods {
            for path in paths {
                // These routers add no slash of their own to a prefix.
                let is_root = path.text == "/" && self.habits.has_bare_root;
                let wire =
                    self.wire(WireKind::Route, call, method, if is_root { Key::default() } else { path.clone() });
                self.add(Wire { holder: router, target, ..wire });
            }
        }
        let name = call.keyword("name").or(call.keyword("endpoint")).filter(|name| is_string(*name));
        if let Some(name) = name {
            self.add_between(WireKind::RouteName, call, Key::of(content(name)), router, target);
        }
    }

    /// Defines the route that runs these arguments, of which the last is its handler.
    fn route(&mut self, at: Node<'t>, arguments: &[Node<'t>]) -> DefId {
        let handler = arguments.last().and_then(|&last| named_handler(last));
        if let Some(at) = handler.and_then(|name| self.places().reference(name)) {
            self.facts.references[at].role = Role::Handle;
        }
        self.define_route(at, arguments)
    }

    pub(super) fn serve(&mut self, rule: &Rule, call: Call<'t>) -> Option<()> {
        let mut arguments = call.positional().collect::<Vec<_>>();
        // In `router.route(path).get(handler)` the path is the router's.
        let start = call.receiver.map(|it| self.start(it)).and_then(Call::of);
        let has_own_path =
            start.is_none_or(|it| it.name.text() != "route") || arguments.first().is_some_and(|it| is_string(*it));
        let paths = if has_own_path { self.keys(rule, call) } else { vec![Key::default()] };
        // Koa's router takes a path with no slash. On anything else, that is more likely a look-up with a fallback.
        let is_on_router = call.receiver.is_some_and(|it| has_word(last_name(it).text(), "router"));
        let is_path_like = |path: &Key| {
            let text =
                path.text.split_once(' ').filter(|(method, _)| VERBS.contains(method)).map_or(&*path.text, |it| it.1);
            is_address(text)
                || matches!(text, "" | "*")
                || ((self.habits.passes_groups || is_on_router) && !text.contains(' '))
                || (text.starts_with(HOLE) && !text.contains(char::is_lowercase))
        };
        if paths.is_empty() || !paths.iter().all(is_path_like) {
            return None;
        }
        arguments.drain(..usize::from(has_own_path).min(arguments.len()));
        arguments.extend(self.node_at(call, &rule.handler));
        arguments.retain(|argument| !is_string(*argument) && argument.kind() != "object");
        let handler = *arguments.last()?;
        if !(is_function(handler) || is_path(handler) || Call::of(handler).is_some() || handler.kind() == "array") {
            return None;
        }
        let router = call.receiver.map_or(Operand::of(None), |it| self.router(it));
        let route = self.route(call.name, &arguments);
        self.add_routes(call, &self.methods(rule, call), &paths, router, route);
        Some(())
    }

    pub(super) fn serve_decorated(&mut self, rule: &Rule, call: Call<'t>) -> Option<()> {
        let handler = self.subject(call)?;
        match self.facts.definition(handler).kind {
            Kind::Class if self.habits.decorated == Decorated::OnReceiver => {
                return self.serve_resource(rule, call, handler);
            }
            kind if !kind.is_function() => return None,
            _ => {}
        }
        let mut paths = self.keys(rule, call);
        let is_route = |path: &Key| is_address(&path.text) || path.text.is_empty() || path.is_one_value();
        let router = match (self.habits.decorated, call.receiver) {
            (Decorated::OnReceiver, Some(receiver)) if paths.first().is_some_and(is_route) => self.router(receiver),
            (Decorated::Alone, _) if paths.first().is_some_and(is_route) => Operand::of(Some(handler)),
            (Decorated::OnReceiver | Decorated::Alone, _) => return None,
            _ if self.habits.has_absolute_paths && paths.first().is_some_and(|it| it.text.starts_with(['/', '~'])) => {
                for path in &mut paths {
                    path.text = path.text.replacen("~/", "/", 1);
                }
                Operand::of(None)
            }
            _ => Operand::of(self.facts.definition(handler).parent),
        };
        if paths.is_empty() {
            paths.push(Key::default());
        }
        self.add_routes(call, &self.methods(rule, call), &paths, router, handler);
        Some(())
    }

    /// A decorated class serves each HTTP method that it has a method for.
    fn serve_resource(&mut self, rule: &Rule, call: Call<'t>, class: DefId) -> Option<()> {
        let paths = self.keys(rule, call);
        let router = self.router(call.receiver?);
        let after = self.facts.definitions.iter().zip((0..).map(DefId)).skip(class.0 as usize);
        let inside = after.take_while(|(it, _)| it.line <= self.facts.definition(class).end_line);
        let methods = inside.filter(|(it, _)| it.parent == Some(class) && it.kind == Kind::Method);
        let handlers: Vec<(&str, DefId)> = methods.filter_map(|(it, id)| Some((verb(&it.name)?, id))).collect();
        for (method, handler) in handlers {
            self.add_routes(call, &[method.to_owned()], &paths, router, handler);
        }
        Some(())
    }

    pub(super) fn serve_by_method(&mut self, rule: &Rule, call: Call<'t>) -> Option<()> {
        let router = self.router(call.receiver?);
        let by_method = Call::of(call.positional().last()?)?;
        let path = if call.positional().nth(1).is_some() { self.keys(rule, call).pop()? } else { Key::default() };
        self.note_reassigned(call);
        let chain: Vec<Call> = by_method.chain().take(MAX_CHAIN).collect();
        for (at, &inner) in chain.iter().enumerate().rev() {
            let Some(method) = verb(inner.name.text()).or((inner.name.text() == "any").then_some("ANY")) else {
                continue;
            };
            // In `web::get().to(handler)` the handler comes with the next call.
            let with_handler = if inner.positional().next().is_some() { inner } else { chain[at.saturating_sub(1)] };
            let route = self.route(inner.name, &with_handler.positional().collect::<Vec<_>>());
            self.add_routes(
                Call { name: inner.name, ..call },
                &[method.to_owned()],
                std::slice::from_ref(&path),
                router,
                route,
            );
        }
        Some(())
    }

    pub(super) fn list(&mut self, rule: &Rule, call: Call<'t>) -> Option<()> {
        let path = self.keys(rule, call).pop()?;
        let view = call.positional().nth(1).or(call.keyword("view"))?;
        self.lists.retain(|(end, _)| call.node.range().start < *end);
        let list = self.lists.last().map_or(Operand::of(self.places().owner(call.name.line())), |&(_, list)| list);
        let include = Call::of(view).filter(|it| it.name.text() == "include");
        let is_of_router = |node: Node| is_path(node) && last_name(node).text() == "urls";
        if include.is_none() && !is_of_router(view) {
            let route = self.route(call.name, &[view]);
            self.add_routes(call, &["ANY".to_owned()], &[path], list, route);
            return Some(());
        }
        let included = include.map_or(Some(view), |include| include.positional().next())?;
        let included = included.first().filter(|_| included.kind() == "tuple").unwrap_or(included);
        let mut child = self.places().local(self.facts, call.name.line(), Name(included.range().end.into()));
        if is_string(included) {
            self.facts.imports.push(Import { specifier: content(included).to_owned(), line: included.line() });
            self.facts.exprs.push(Expr::Module(ImportId(self.facts.imports.len() as u32 - 1)));
            child.expr = ExprId(self.facts.exprs.len() as u32 - 1);
        } else if is_path(included) {
            // `router.urls` is the router's, and `shop.urls` may be a module.
            self.mount_routers_in(included, self.named(included));
            child = self.named(included);
        } else {
            self.mount_routers_in(included, child);
        }
        self.lists.push((included.range().end, child));
        self.add_between(WireKind::Mount, call, path, list, child);
        Some(())
    }

    pub(super) fn serve_action(&mut self, call: Call<'t>) -> Option<()> {
        let handler = self.subject(call)?;
        let class = self.facts.definition(handler).parent?;
        let own_name = &self.facts.definition(handler).name;
        let name = call.keyword("url_path").filter(|it| is_string(*it)).map_or(own_name.as_str(), content);
        let row = if call.keyword("detail")?.text() == "True" { "<pk>/" } else { "" };
        let path = format!("{row}{name}/");
        let listed = call.keyword("methods").into_iter().flat_map(each).filter_map(|it| verb(content(it)));
        let mut methods: Vec<&str> = listed.collect();
        methods.extend(methods.is_empty().then_some("GET"));
        let labels: Vec<String> = methods.into_iter().map(|method| format!("{method} {own_name}")).collect();
        for label in labels {
            let wire = self.wire(WireKind::InheritedRoute, call, &label, Key::of(&path));
            self.add(Wire { holder: Operand::of(Some(class)), ..wire });
        }
        Some(())
    }

    /// A handler's name that ends in `?` is served only by a class that has that method.
    pub(super) fn inherit_routes(&mut self, rule: &Rule, call: Call<'t>) -> Option<()> {
        for route in &rule.routes {
            let [method, path, handler] = route.split(' ').collect::<Vec<_>>()[..] else { continue };
            let wire = self.wire(
                WireKind::InheritedRoute,
                call,
                &format!("{method} {}", handler.trim_end_matches('?')),
                Key::of(path),
            );
            self.add(Wire { is_tentative: handler.ends_with('?'), ..wire });
        }
        Some(())
    }

    pub(super) fn serve_procedures(&mut self, call: Call<'t>) -> Option<()> {
        let record = call.positional().next().filter(|it| it.kind() == "object")?;
        let router = self.router(call.node);
        for (name, value) in record.children().filter_map(pair) {
            let path = Key::of(&format!("/{}", key_text(name)));
            match Call::of(value) {
                Some(last) if matches!(last.name.text(), "query" | "mutation" | "subscription") => {
                    let route = self.route(name, &last.positional().collect::<Vec<_>>());
                    self.add_routes(
                        Call::bare(value, Form::Call, name),
                        &[PROCEDURE.to_owned()],
                        &[path],
                        router,
                        route,
                    );
                }
                _ => self.add_between(WireKind::Mount, call, path, router, self.router(value)),
            }
        }
        Some(())
    }

    /// `client.orders.list.query()` asks for `/orders/list`, under any base.
    pub(super) fn call_procedure(&mut self, call: Call<'t>) -> Option<()> {
        let holders = std::iter::successors(call.receiver, |&it| receiver(it)).take(6);
        let mut names: Vec<&str> =
            holders.filter(|it| receiver(*it).is_some()).map(|it| last_name(it).text()).collect();
        names.reverse();
        if names.is_empty() {
            return None;
        }
        let wire = self.wire(WireKind::Request, call, PROCEDURE, Key::of(&format!("/{}", names.join("/"))));
        self.add(Wire { is_tentative: true, ..wire });
        Some(())
    }

    pub(super) fn command(&mut self, rule: &Rule, call: Call<'t>) -> Option<()> {
        let named = call.chain().take(MAX_CHAIN).find(|it| it.name.text() == "command").unwrap_or(call);
        let name = self.keys(rule, named).pop()?.text;
        let is_own_name = self.subject(call).is_some_and(|def| self.facts.definition(def).name == name);
        let entry = match call.form {
            Form::Decorator => self.subject(call)?,
            Form::Assignment => self.subject(call)?,
            _ => self.route(call.name, &[self.node_at(call, &rule.handler)?]),
        };
        let name = if is_own_name { name.replace('_', "-") } else { name };
        let wire = self.wire(WireKind::Command, call, "", Key::of(name.split(' ').next()?));
        self.add(Wire { target: Operand::of(Some(entry)), ..wire });
        Some(())
    }

    pub(super) fn request(&mut self, rule: &Rule, call: Call<'t>) -> Option<()> {
        let named_verb = |node: Node| verb(if is_string(node) { content(node) } else { node.text() });
        let given = call
            .all_arguments()
            .take(3)
            .filter(|it| is_string(*it) || it.text().contains("Method"))
            .find_map(named_verb);
        let candidates = call.keyword("url").into_iter().chain(call.positional().take(3));
        let keys: Vec<Key> = candidates.filter(|it| named_verb(*it).is_none()).filter_map(|it| self.key(it)).collect();
        // A value that is all of the address may be a constant.
        let may_be_address = |key: &&Key| {
            let name = key.text.to_lowercase();
            key.is_one_value()
                && (!rule.tentative || ["url", "uri", "path", "endpoint"].iter().any(|it| name.contains(it)))
        };
        let is_plain_word =
            |key: &&Key| !rule.tentative && key.text.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        let url = keys.iter().find(|key| rule.shape.fits(&key.text));
        let url = url.or(keys.first().filter(|key| may_be_address(key) || is_plain_word(key)))?.clone();
        let in_name = || VERBS.into_iter().find(|verb| has_word(call.name.text(), &verb.to_lowercase()));
        let method = match call.keyword("method").or(call.keyword("type").filter(|it| named_verb(*it).is_some())) {
            Some(method) => named_verb(method).or(in_name()).unwrap_or("ANY"),
            None if call.name.text() == "del" => "DELETE",
            None => given.or(in_name()).unwrap_or(if rule.label.is_empty() { "ANY" } else { &rule.label }),
        };
        let is_tentative = rule.tentative || !(is_address(&url.text) || url.is_one_value());
        self.add(Wire { is_tentative, ..self.wire(WireKind::Request, call, method, url) });
        Some(())
    }
}
