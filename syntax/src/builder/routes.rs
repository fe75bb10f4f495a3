//! For a language whose routes are declared by nested blocks, which its own extraction follows.

use super::Builder;
use crate::tree::Node;
use crate::{DefId, Kind, Operand, Wire, WireKind};

pub(crate) struct Route<'r> {
    pub(crate) methods: &'r [&'r str],
    /// Its whole path.
    pub(crate) path: &'r str,
    /// What links call it, if anything.
    pub(crate) name: &'r str,
    /// Whether it is served only if its handler exists.
    pub(crate) is_tentative: bool,
}

impl Builder<'_> {
    /// Defines a route, whose handler the caller then refers to.
    pub(crate) fn route(&mut self, at: Node, whole: Node, route: &Route) -> DefId {
        let def = self.define(Kind::Route, "", at, whole);
        self.definition(def).column = 0;
        let wire = |kind, label: &str, text: &str| Wire {
            holder: Operand::of(None),
            ..Wire::new(kind, at.line(), label, text, Some(def))
        };
        let path = format!("/{}", route.path.trim_matches('/'));
        for method in route.methods {
            self.facts
                .wires
                .push(Wire { is_tentative: route.is_tentative, ..wire(WireKind::Route, method, &path) }.into());
        }
        self.facts.wires.extend((!route.name.is_empty()).then(|| wire(WireKind::RouteName, "", route.name).into()));
        def
    }
}
