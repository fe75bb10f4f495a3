//! Rails' routes. The blocks around a line give it its path, its controller and its name, which no row can say.

use super::classes::folded;
use super::{Ruby, arguments, literal, literals, option};
use crate::builder::Route;
use crate::tree::Node;
use crate::wiring::verb;
use crate::{Expr, Name, Role, Space, words};

/// Each action of a resource, with its method, whether it is on one row, and the end of its path.
const ACTIONS: [(&str, &[&str], bool, &str); 7] = [
    ("index", &["GET"], false, ""),
    ("create", &["POST"], false, ""),
    ("new", &["GET"], false, "new"),
    ("show", &["GET"], true, ""),
    ("edit", &["GET"], true, "edit"),
    ("update", &["PATCH", "PUT"], true, ""),
    ("destroy", &["DELETE"], true, ""),
];

/// What the blocks around a line give it.
#[derive(Clone, Default)]
pub(super) struct Scope {
    path: String,
    /// The start of its controller's path, such as `admin/`.
    module: String,
    controller: String,
    /// The start of its name.
    name: String,
    /// Whether a route's own name comes first, as in `publish_order`.
    is_named_last: bool,
    /// The paths and names of the resource around it: those of its collection, and those of one row.
    resource: Option<[(String, String); 2]>,
}

/// A file that `draw` takes in has no block around its lines.
pub(super) fn is_file_of_routes(root: Node) -> bool {
    let declares = |node: Node| {
        let name = node.field("method").filter(|_| node.field("receiver").is_none()).map_or("", Node::text);
        matches!(name, "resources" | "resource") || (verb(name).is_some() && option(node, "to").is_some())
    };
    let is_group = |node: &Node| node.field("method").is_some_and(|it| matches!(it.text(), "namespace" | "scope"));
    root.children().any(declares) || root.children().filter(is_group).any(|group| group.descendants().any(declares))
}

fn joined(start: &str, sign: &str, end: &str) -> String {
    [start, end].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(sign)
}

fn text_of<'t>(call: Node<'t>, key: &str) -> Option<&'t str> {
    option(call, key).and_then(literal)
}

impl Scope {
    fn under(&self, path: &str) -> String {
        joined(&self.path, "/", path.trim_matches('/'))
    }

    /// In `collection do` or `member do`.
    fn on(&self, which: &str) -> Option<Scope> {
        let (path, name) =
            self.resource.as_ref()?[["collection", "member"].iter().position(|it| *it == which)?].clone();
        Some(Scope { path, name, is_named_last: true, ..self.clone() })
    }
}

impl<'t> Ruby<'t> {
    /// Returns whether it is `routes.draw do`, and has been walked.
    pub(super) fn draws_routes(&mut self, node: Node<'t>, name: Node<'t>) -> bool {
        let receiver = node.field("receiver").map_or("", Node::text);
        let block = node.field("block").filter(|_| name.text() == "draw" && receiver.ends_with("routes"));
        block.map(|block| self.routes(block, &Scope::default())).is_some()
    }

    pub(super) fn routes(&mut self, node: Node<'t>, scope: &Scope) {
        for line in node.children() {
            match line.field("method").filter(|_| line.field("receiver").is_none()) {
                Some(name) => self.route(line, name, scope),
                None if matches!(line.kind(), "constant" | "scope_resolution" | "assignment") => _ = self.expr(line),
                None => self.routes(line, scope),
            }
        }
    }

    fn route(&mut self, call: Node<'t>, name: Node<'t>, scope: &Scope) {
        let first = arguments(call).next().and_then(literal).unwrap_or_default();
        let inner = match name.text() {
            "resources" | "resource" => {
                return arguments(call).filter_map(literal).for_each(|noun| self.resource(call, name, noun, scope));
            }
            "root" | "match" => return self.single_route(call, name, scope),
            text if verb(text).is_some() => return self.single_route(call, name, scope),
            which @ ("collection" | "member") => scope.on(which).unwrap_or(scope.clone()),
            kind @ ("namespace" | "scope") => {
                let implied = if kind == "namespace" { first } else { "" };
                Scope {
                    path: scope.under(text_of(call, "path").unwrap_or(first)),
                    module: joined(&scope.module, "/", text_of(call, "module").unwrap_or(implied)),
                    controller: text_of(call, "controller").map_or(scope.controller.clone(), str::to_owned),
                    name: joined(&scope.name, "_", text_of(call, "as").unwrap_or(implied)),
                    ..scope.clone()
                }
            }
            "controller" => Scope { controller: first.to_owned(), ..scope.clone() },
            _ => {
                for argument in call.items("arguments") {
                    self.expr(argument);
                }
                scope.clone()
            }
        };
        if let Some(block) = call.field("block") {
            self.routes(block, &inner);
        }
    }

    /// `get "orders/:id", to: "orders#show"`, `get "orders" => "orders#index"` or `post :publish, on: :member`.
    fn single_route(&mut self, call: Node<'t>, name: Node<'t>, scope: &Scope) {
        let scope = &text_of(call, "on").and_then(|which| scope.on(which)).unwrap_or(scope.clone());
        let arrow = call.items("arguments").find(|it| it.field("key").is_some_and(|key| key.kind() == "string"));
        let first = arguments(call)
            .next()
            .or(arrow.and_then(|it| it.field("key")))
            .map(|it| literal(it).unwrap_or("{}"))
            .unwrap_or_default();
        let to = option(call, "to").or(arrow.and_then(|it| it.field("value")));
        let (path, target) = if name.text() == "root" {
            ("", to.and_then(literal).unwrap_or(first))
        } else {
            (first, to.and_then(literal).unwrap_or_default())
        };
        let (folder, last) = path.trim_matches('/').rsplit_once('/').unwrap_or(("", path.trim_matches('/')));
        let own =
            text_of(call, "controller").unwrap_or(if scope.controller.is_empty() { folder } else { &scope.controller });
        let implied =
            text_of(call, "action").unwrap_or(if target.is_empty() { last } else { target }).replace('-', "_");
        let (controller, action) = target.split_once('#').unwrap_or((own, &implied));
        let via = option(call, "via").into_iter().flat_map(literals).filter_map(|it| verb(literal(it)?));
        let mut methods: Vec<&str> = via.chain(verb(name.text())).collect();
        methods.extend(methods.is_empty().then_some(if name.text() == "root" { "GET" } else { "ANY" }));
        let by_default =
            if name.text() == "root" { "root".to_owned() } else { path.trim_matches('/').replace(['/', '-'], "_") };
        let own_name = text_of(call, "as").unwrap_or(&by_default);
        let route_name =
            if scope.is_named_last { joined(own_name, "_", &scope.name) } else { joined(&scope.name, "_", own_name) };
        let path = scope.under(text_of(call, "path").unwrap_or(path));
        let route = Route { methods: &methods, path: &path, name: &route_name, is_tentative: false };
        self.add_route(name, call, &route, (&scope.module, controller), action);
    }

    fn resource(&mut self, call: Node<'t>, at: Node<'t>, noun: &str, scope: &Scope) {
        let is_many = at.text() == "resources";
        let name = text_of(call, "as").unwrap_or(noun);
        let singular = if is_many { words::singular(name) } else { name.to_owned() };
        let parameter = text_of(call, "param").unwrap_or("id");
        let all = scope.under(text_of(call, "path").unwrap_or(noun));
        let row = if is_many { format!("{all}/:{parameter}") } else { all.clone() };
        let plural = if is_many && singular == name { format!("{name}_index") } else { name.to_owned() };
        let by_default = if is_many || noun.ends_with('s') { noun.to_owned() } else { format!("{noun}s") };
        let inner = Scope {
            path: if is_many { format!("{all}/:{singular}_{parameter}") } else { all.clone() },
            module: joined(&scope.module, "/", text_of(call, "module").unwrap_or_default()),
            controller: text_of(call, "controller").map_or(by_default, str::to_owned),
            name: joined(&scope.name, "_", &singular),
            is_named_last: false,
            resource: Some([
                (all.clone(), joined(&scope.name, "_", &plural)),
                (row.clone(), joined(&scope.name, "_", &singular)),
            ]),
        };
        let lists = |key: &str, action: &str| {
            option(call, key).map(|list| literals(list).into_iter().any(|it| literal(it) == Some(action)))
        };
        for (action, methods, is_on_row, end) in ACTIONS {
            if lists("only", action) != Some(false)
                && lists("except", action) != Some(true)
                && (is_many || action != "index")
            {
                let name = if is_on_row || action == "new" {
                    joined(end, "_", &inner.name)
                } else {
                    joined(&scope.name, "_", &plural)
                };
                let path = joined(if is_on_row { &row } else { &all }, "/", end);
                let route = Route { methods, path: &path, name: &name, is_tentative: lists("only", action).is_none() };
                self.add_route(at, call, &route, (&inner.module, &inner.controller), action);
            }
        }
        if let Some(block) = call.field("block") {
            self.routes(block, &inner);
        }
    }

    /// `controller` is its module and its own path, which may start from the root.
    fn add_route(&mut self, at: Node<'t>, call: Node<'t>, route: &Route, controller: (&str, &str), action: &str) {
        let def = self.b.route(at, call.field("arguments").unwrap_or(at), route);
        let path = if controller.1.starts_with('/') {
            controller.1.to_owned()
        } else {
            joined(controller.0, "/", controller.1)
        };
        let root = self.b.add(Expr::Namespace(Name::ROOT));
        let class = self.b.scoped_in(root, folded(&format!("{path}controller")), Space::Type);
        let instance = self.b.instance(class, &[]);
        let outer = self.b.enter(Some(def));
        let method = self.b.member(instance, action);
        self.b.refer_at(Role::Handle, method, None, at.line());
        self.b.leave(outer);
    }
}
