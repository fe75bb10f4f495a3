//! The ways in which a route is declared.

use super::calls::{Call, each, is_function, is_path, last_name};
use super::places::Places;
use super::rules::{Rule, verb};
use super::scan::{MAX_CHAIN, Scan};
use super::texts::{self, is_address, is_string};
use super::{Operand, WireKind};
use crate::tree::Node;
use crate::{DefId, Expr, ExprId, Family, Import, ImportId, Name, Role};

impl<'t> Scan<'t, '_> {
    pub(super) fn methods(&self, rule: &Rule, call: Call) -> Vec<&'static str> {
        let listed = call.keyword(&["methods", "method"]).into_iter().flat_map(each);
        let listed: Vec<&str> =
            listed.filter_map(|it| verb(if is_string(it) { texts::content(it) } else { it.text() })).collect();
        match verb(call.name.text()) {
            Some(named) => vec![named],
            None if listed.is_empty() => vec![rule.method],
            None => listed,
        }
    }

    fn add_routes(&mut self, at: Node, methods: &[&str], paths: &[String], router: Operand, entry: DefId) {
        for (method, path) in methods.iter().flat_map(|method| paths.iter().map(move |path| (method, path))) {
            // These routers add no slash of their own to a prefix.
            let path = if path == "/" && matches!(self.family, Family::Script | Family::Rust) { "" } else { path };
            self.add(WireKind::Route, at, method, path, router, Operand::of(Some(entry)));
        }
    }

    /// Defines the route that runs these arguments, of which the last is its handler.
    pub(super) fn route(&mut self, at: Node<'t>, arguments: &[Node<'t>]) -> DefId {
        let mut handler = arguments.last().copied();
        // `View.as_view()`, or `guarded(handler)`.
        while let Some(call) = handler.and_then(Call::of) {
            let inner = call.positional().find(|&it| is_path(it) || Call::of(it).is_some());
            handler = call.receiver.filter(|_| matches!(call.name.text(), "as_view" | "bind")).or(inner);
        }
        if let Some(at) = handler.filter(|&it| is_path(it)).and_then(|it| self.places().reference(self.facts, it)) {
            self.facts.references[at].role = Role::Handle;
        }
        let mut places = self.places.take().unwrap_or_else(|| Places::of(self.facts));
        let route = places.define_route(self.facts, at, arguments);
        self.places = places.into();
        self.routes.push((arguments.last().map_or(0, |last| last.range().end), route));
        route
    }

    pub(super) fn serve(&mut self, rule: &Rule, call: Call<'t>, paths: &[String]) -> Option<()> {
        let (receiver, mut arguments) = (call.receiver?, call.positional().collect::<Vec<_>>());
        let start = self.start(receiver);
        let has_own_path =
            !(self.family == Family::Script && Call::of(start).is_some_and(|it| it.name.text() == "route"));
        let is_path_like =
            |path: &String| is_address(path) || path.is_empty() || path == "*" || self.family == Family::Go;
        if has_own_path && (paths.is_empty() || !paths.iter().all(is_path_like)) {
            return None;
        }
        arguments.drain(..usize::from(has_own_path).min(arguments.len()));
        arguments.extend(call.keyword(&["view_func", "endpoint"]).filter(|_| self.family == Family::Python));
        arguments.retain(|argument| !is_string(*argument));
        let handler = *arguments.last()?;
        if self.family == Family::Script && !self.is_server(start, handler) {
            return None;
        }
        let (router, route) = (self.router(receiver), self.route(call.name, &arguments));
        self.add_routes(
            call.name,
            &self.methods(rule, call),
            if has_own_path { paths } else { const { &[String::new()] } },
            router,
            route,
        );
        Some(())
    }

    /// `router.post(path, handler)` and `client.post(path, body)` are written alike.
    fn is_server(&mut self, receiver: Node, handler: Node) -> bool {
        let name = Call::of(receiver).map_or(last_name(receiver), |call| call.name).text().to_lowercase();
        let is_named = ["app", "router", "route", "routes", "server", "fastify"].iter().any(|end| name.ends_with(end));
        let is_client = Call::of(receiver).is_some()
            || ["axios", "client", "http", "request"].iter().any(|end| name.ends_with(end));
        let could_run =
            is_function(handler) || is_path(handler) || Call::of(handler).is_some() || handler.kind() == "array";
        could_run && (is_named || (!is_client && (self.holds("express") || self.holds("Router("))))
    }

    pub(super) fn serve_annotated(&mut self, rule: &Rule, call: Call<'t>, paths: &[String]) -> Option<()> {
        let handler = self.annotated(call)?;
        let router = match (self.family, call.receiver) {
            (Family::Python, receiver) => {
                let is_route = |path: &String| {
                    is_address(path) || path.is_empty() || (rule.method == "GET" && path.starts_with('{'))
                };
                receiver.filter(|_| paths.first().is_some_and(is_route)).map(|receiver| self.router(receiver))?
            }
            _ => Operand::of(self.facts.definition(handler).parent),
        };
        let paths = if paths.is_empty() { const { &[String::new()] } } else { paths };
        self.add_routes(call.name, &self.methods(rule, call), paths, router, handler);
        Some(())
    }

    pub(super) fn serve_by_method(&mut self, call: Call<'t>, path: &str) -> Option<()> {
        let (router, by_method) = (self.router(call.receiver?), Call::of(call.positional().nth(1)?)?);
        self.note_reassigned(call);
        for inner in by_method.chain().take(MAX_CHAIN).collect::<Vec<_>>().into_iter().rev() {
            if let Some(method) = verb(inner.name.text()).or((inner.name.text() == "any").then_some("ANY")) {
                let route = self.route(inner.name, &inner.positional().collect::<Vec<_>>());
                self.add_routes(inner.name, &[method], &[path.to_owned()], router, route);
            }
        }
        Some(())
    }

    pub(super) fn list(&mut self, call: Call<'t>, path: String) -> Option<()> {
        let view = call.positional().nth(1).or(call.keyword(&["view"]))?;
        let path = if call.name.text() == "path" { path } else { texts::from_regex(&path) };
        self.lists.retain(|(end, _)| call.node.range().start < *end);
        let list = self.lists.last().map_or(Operand::of(self.places().owner(call.name.line())), |&(_, list)| list);
        let Some(include) = Call::of(view).filter(|it| it.name.text() == "include") else {
            // An outside application brings routes of its own.
            let route = (last_name(view).text() != "urls").then(|| self.route(call.name, &[view]))?;
            self.add_routes(call.name, &["ANY"], &[path], list, route);
            return Some(());
        };
        let included = include.positional().next()?;
        let included = included.first().filter(|_| included.kind() == "tuple").unwrap_or(included);
        let mut child = self.places().local(self.facts, call.name.line(), Name(included.range().end.into()));
        if is_string(included) {
            self.facts.imports.push(Import { specifier: texts::content(included).to_owned(), line: included.line() });
            self.facts.exprs.push(Expr::Module(ImportId(self.facts.imports.len() as u32 - 1)));
            child.expr = ExprId(self.facts.exprs.len() as u32 - 1);
        } else if is_path(included) {
            child = self.named(included);
        }
        self.lists.push((included.range().end, child));
        self.add(WireKind::Mount, call.name, "", &path, list, child);
        Some(())
    }
}
