//! Ktor's routes. The blocks around one give it its path, which no row can say.

use super::Kotlin;
use super::calls::Parts;
use crate::ExprId;
use crate::builder::Route;
use crate::tree::Node;
use crate::wiring::verb;

impl<'t> Kotlin<'t> {
    /// Returns whether the call is `route("/orders") { … }` or `get("/{id}") { … }`, and has been walked.
    pub(super) fn ktor_route(&mut self, node: Node<'t>, parts: &Parts<'t>) -> bool {
        let (name, Some(lambda)) = (parts.callee.text(), parts.lambda) else { return false };
        let is_server = || {
            self.b
                .facts
                .imports
                .iter()
                .any(|it| it.specifier.starts_with("io.ktor") && it.specifier.ends_with("routing"))
        };
        if !(name == "route" || (name.starts_with(char::is_lowercase) && !name.contains('.') && verb(name).is_some()))
            || !is_server()
        {
            return false;
        }
        let written = parts.inner.child("value_arguments").and_then(Node::first).map_or("", Node::text);
        let own = if written.is_empty() || written.starts_with('"') { written.trim_matches(['"', '/']) } else { "{}" };
        let path = format!("{}/{own}", self.route_prefix.trim_end_matches('/'));
        let route = verb(name).map(|method| {
            self.b.route(parts.callee, node, &Route { methods: &[method], path: &path, name: "", is_tentative: false })
        });
        let outer = self.b.enter(route);
        let prefix = std::mem::replace(&mut self.route_prefix, path);
        self.apply(ExprId::PRIMITIVE, parts.inner, Some((lambda, name)), &[]);
        self.route_prefix = prefix;
        self.b.leave(outer);
        true
    }
}
