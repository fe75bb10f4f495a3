//! GraphQL: the fields that a schema offers at its roots, and those that a query asks for.

use std::sync::LazyLock;

use super::schemas::define;
use crate::tree::{Grammar, Node, Tree};
use crate::{Claim, DefId, Facts, Kind, Wire, WireKind};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_graphql::LANGUAGE.into(), &[], &[]));

const ROOTS: [&str; 3] = ["Query", "Mutation", "Subscription"];
const LABEL: &str = "GRAPHQL";

pub(super) fn read(source: &str, facts: &mut Facts) {
    let tree = Tree::parse(&GRAMMAR, source, source.as_bytes());
    facts.damage = tree.damage;
    for node in tree.nodes_from(0) {
        let Some(name) = node.child("name") else { continue };
        if node.kind() == "operation_definition" {
            let def = define(facts, Kind::Operation, name, node, None);
            facts.wires.extend(asked_fields(node, 1, Some(def)).map(Claim::from));
        } else if node.kind().ends_with("_type_definition") || node.kind() == "object_type_extension" {
            let holder = define(facts, Kind::Schema, name, node, None);
            let is_root = ROOTS.contains(&name.text());
            for field in node.child("fields_definition").into_iter().flat_map(Node::children) {
                let Some(name) = field.child("name") else { continue };
                let def = define(facts, if is_root { Kind::Operation } else { Kind::Field }, name, field, Some(holder));
                if is_root {
                    facts.add_wire(WireKind::Operation, name.line(), LABEL, name.text(), Some(def));
                }
            }
        }
    }
}

/// Whether a string in code is a query.
pub(crate) fn is_request(text: &str) -> bool {
    let text = text.trim_start();
    ["query ", "mutation ", "subscription "].iter().any(|start| text.starts_with(start)) && text.contains('{')
}

/// The requests of a query that starts on `first_line`.
pub(crate) fn requests(text: &str, first_line: u32, scope: Option<DefId>) -> impl Iterator<Item = Wire> {
    let tree = Tree::parse(&GRAMMAR, text, text.as_bytes());
    let operations = tree.nodes_from(0).filter(|node| node.kind() == "operation_definition");
    operations.flat_map(|operation| asked_fields(operation, first_line, scope)).collect::<Vec<_>>().into_iter()
}

fn asked_fields(operation: Node, first_line: u32, scope: Option<DefId>) -> impl Iterator<Item = Wire> {
    let selections = operation.child("selection_set").into_iter().flat_map(Node::children);
    let names = selections.filter_map(|selection| selection.child("field")?.child("name"));
    names.map(move |name| Wire::new(WireKind::Request, first_line + name.line() - 1, LABEL, name.text(), scope))
}
