//! Laravel's routes and listeners. A chain of calls and the groups around it make one route, which no row can say.

use super::Php;
use super::expressions::{literal, values};
use crate::builder::Route;
use crate::tree::Node;
use crate::{ExprId, Operand, Role, Space, VERBS, Wire, WireKind, words};

/// Each action of a resource, with its method and the end of its path. A row is `*`.
const RESOURCE: [(&str, &str, &str); 8] = [
    ("index", "GET", ""),
    ("create", "GET", "/create"),
    ("store", "POST", ""),
    ("show", "GET", "/*"),
    ("edit", "GET", "/*/edit"),
    ("update", "PUT", "/*"),
    ("update", "PATCH", "/*"),
    ("destroy", "DELETE", "/*"),
];

/// What a route gets from its own chain, and from the groups around it.
#[derive(Clone, Default)]
pub(super) struct Group {
    prefix: String,
    name: String,
    controller: Option<ExprId>,
}

/// One call of a chain: its name and its arguments.
type Link<'t> = (Node<'t>, Vec<Node<'t>>);

/// The calls of a chain that starts with `Route::`, in their order.
fn chain(node: Node<'_>) -> Option<Vec<Link<'_>>> {
    if !node.text().trim_start_matches('\\').starts_with("Route::") {
        return None;
    }
    let calls = std::iter::successors(Some(node), |call| call.field("object"));
    let mut links: Vec<Link> = calls
        .map(|call| Some((call.field("name")?, values(call.field("arguments")).collect())))
        .collect::<Option<_>>()?;
    links.reverse();
    Some(links)
}

fn option<'t>(array: Node<'t>, key: &str) -> Option<Node<'t>> {
    array
        .children()
        .find(|item| item.children().count() == 2 && item.first().and_then(literal) == Some(key))?
        .children()
        .last()
}

fn strings<'t>(arguments: &[Node<'t>]) -> Vec<&'t str> {
    arguments.iter().flat_map(|it| it.descendants()).filter_map(literal).collect()
}

impl<'t> Php<'t> {
    /// None unless the call declares routes.
    pub(super) fn route(&mut self, node: Node<'t>) -> Option<ExprId> {
        let links = chain(node)?;
        let is_main = |name: &str| {
            crate::wiring::verb(name).is_some()
                || matches!(name, "any" | "match" | "view" | "group" | "resource" | "apiResource")
        };
        let (at, arguments) = links.iter().find(|(name, _)| is_main(name.text()))?;
        let mut group = self.group.clone();
        for (name, arguments) in links.iter().filter(|(name, _)| !is_main(name.text())) {
            self.apply_option(&mut group, name.text(), arguments.first().copied());
        }
        match (at.text(), &arguments[..]) {
            ("group", [options @ .., body]) => {
                for key in ["prefix", "as", "controller", "middleware"] {
                    self.apply_option(&mut group, key, options.first().and_then(|&it| option(it, key)));
                }
                let outer = std::mem::replace(&mut self.group, group);
                self.mount_files(*body);
                self.optional(Some(*body));
                self.group = outer;
            }
            ("resource" | "apiResource", &[name, controller, ..]) => {
                self.resource(*at, node, &group, &links, literal(name)?, controller)
            }
            ("match", [methods, path, handler @ ..]) => {
                self.one_route(*at, node, &group, &strings(&[*methods]), *path, handler.first().copied())
            }
            (name, [path, handler @ ..]) => self.one_route(
                *at,
                node,
                &group,
                &[if name == "view" { "get" } else { name }],
                *path,
                handler.first().copied(),
            ),
            _ => return None,
        }
        Some(ExprId::PRIMITIVE)
    }

    /// A group's routes may be in another file, as in `group(base_path('routes/admin.php'))`.
    fn mount_files(&mut self, body: Node<'t>) {
        let includes = |it: &Node| it.kind().starts_with("require") || it.kind().starts_with("include");
        let statements = body.items("body").filter_map(Node::first).filter(includes);
        for written in statements.chain(Some(body).filter(|it| it.field("body").is_none())) {
            if let Some(file) = strings(&[written]).pop().filter(|file| file.ends_with(".php")) {
                let file = format!("/{}", file.trim_start_matches(['.', '/']));
                let wire = Wire::new(WireKind::MountFile, written.line(), &file, &self.group.prefix, None);
                self.b.facts.wires.push(wire.into());
            }
        }
    }

    /// In a provider's `$listen`, each event has a list of the classes that hear it.
    pub(super) fn add_listed_listeners(&mut self, list: Node<'t>) {
        let is_class = |it: &Node| it.kind() == "class_constant_access_expression";
        for entry in list.children() {
            let mut classes = entry.descendants().filter(is_class).filter_map(Node::first);
            let Some(event) = classes.next() else { continue };
            let event = self.resolved(event.text(), Space::Type, event.line());
            for listener in classes {
                let wire = Wire::new(WireKind::Listen, listener.line(), "event", "", self.b.owner);
                let target = Operand::value(self.resolved(listener.text(), Space::Type, listener.line()));
                self.b.facts.wires.push(Wire { types: vec![Operand::value(event)], target, ..wire }.into());
            }
        }
    }

    fn apply_option(&mut self, group: &mut Group, key: &str, value: Option<Node<'t>>) {
        let text = value.and_then(literal).unwrap_or_default();
        match key {
            "prefix" if !text.is_empty() => group.prefix = format!("{}/{}", group.prefix, text.trim_matches('/')),
            "name" | "as" => group.name.push_str(text),
            "controller" if value.is_some() => group.controller = Some(self.optional(value)),
            _ => _ = self.optional(value),
        }
    }

    fn one_route(
        &mut self,
        at: Node<'t>,
        whole: Node<'t>,
        group: &Group,
        methods: &[&str],
        path: Node<'t>,
        handler: Option<Node<'t>>,
    ) {
        let methods: Vec<&str> = methods
            .iter()
            .map(|it| VERBS.into_iter().find(|verb| verb.eq_ignore_ascii_case(it)).unwrap_or("ANY"))
            .collect();
        let path = format!("{}/{}", group.prefix, literal(path).unwrap_or("{}").trim_matches('/'));
        let name = if group.name == self.group.name { "" } else { &group.name };
        let def = self.b.route(at, whole, &Route { methods: &methods, path: &path, name, is_tentative: false });
        let outer = self.b.enter(Some(def));
        if let Some(handler) = handler
            && at.text() != "view"
        {
            self.handler(handler, group);
        }
        self.b.leave(outer);
    }

    /// `[Controller::class, 'show']`, `'Controller@show'`, `'show'` in a controller's group, a class or a closure.
    fn handler(&mut self, written: Node<'t>, group: &Group) {
        let method = match (literal(written).map(|text| text.split_once('@').ok_or(text)), group.controller) {
            (Some(Ok((class, action))), _) => {
                let whole = if class.starts_with(['\\']) || class.starts_with("App\\") {
                    class.to_owned()
                } else {
                    format!("App\\Http\\Controllers\\{class}")
                };
                let class = self.resolved(&format!("\\{}", whole.replace("\\\\", "\\")), Space::Type, written.line());
                self.b.member(class, action)
            }
            (Some(Err(action)), Some(class)) => self.b.member(class, action),
            _ if written.kind() == "class_constant_access_expression" => {
                let class = self.optional(Some(written));
                self.b.member(class, "__invoke")
            }
            _ => self.optional(Some(written)),
        };
        self.b.refer_at(Role::Handle, method, None, written.line());
    }

    /// `albums.songs` is nested, as `/albums/{album}/songs`.
    fn resource(
        &mut self,
        at: Node<'t>,
        whole: Node<'t>,
        group: &Group,
        links: &[Link<'t>],
        name: &str,
        controller: Node<'t>,
    ) {
        let listed = |key: &str| {
            let chained = links.iter().find(|(name, _)| name.text() == key).map(|(_, arguments)| strings(arguments));
            chained.or_else(|| Some(strings(&[links.iter().find_map(|(_, all)| option(*all.get(2)?, key))?])))
        };
        let only = listed("only");
        let except = listed("except").unwrap_or_default();
        let row = |plural: &str| {
            format!("{{{}}}", words::singular(plural.rsplit('/').next().unwrap_or(plural)).replace('-', "_"))
        };
        let (parents, own) = name.trim_matches('/').rsplit_once('.').unwrap_or(("", name.trim_matches('/')));
        let parents: String =
            parents.split('.').filter(|it| !it.is_empty()).map(|it| format!("/{it}/{}", row(it))).collect();
        let class = self.optional(Some(controller));
        for (action, method, end) in RESOURCE {
            let is_form = at.text() == "apiResource" && matches!(action, "create" | "edit");
            if is_form || except.contains(&action) || only.as_ref().is_some_and(|only| !only.contains(&action)) {
                continue;
            }
            let path = format!("{}{parents}/{own}{}", group.prefix, end.replace('*', &row(own)));
            let name = format!("{}{}.{action}", self.group.name, name.rsplit('/').next().unwrap_or(name));
            let def =
                self.b.route(at, whole, &Route { methods: &[method], path: &path, name: &name, is_tentative: true });
            let outer = self.b.enter(Some(def));
            let handler = self.b.member(class, action);
            self.b.refer_at(Role::Handle, handler, None, at.line());
            self.b.leave(outer);
        }
    }
}
