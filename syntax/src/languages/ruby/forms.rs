//! How the rows of frameworks see Ruby's tree.

use super::classes::{last_name, mixins};
use crate::tree::Node;
use crate::wiring::{Call, Form, Forms};

pub(super) static FORMS: Forms = Forms {
    call,
    path: |node| {
        matches!(node.kind(), "identifier" | "constant" | "scope_resolution" | "instance_variable")
            .then(|| (node.field("scope"), last_name(node)))
    },
    pair: |node| node.field("key").zip(node.field("value")),
    inner: |node| node.first().filter(|_| node.kind() == "parenthesized_statements"),
    assignment: |node| {
        node.field("left")
            .zip(node.field("right"))
            .filter(|_| node.kind() == "assignment")
            .map(|(left, right)| (left.field("method").unwrap_or(left), right))
    },
    bases,
    names: &["identifier", "constant"],
    strings: &["string", "simple_symbol", "heredoc_body"],
    lists: &["array"],
    functions: &["lambda"],
};

fn call(node: Node<'_>) -> Option<Call<'_>> {
    match node.kind() {
        "call" => Some(Call {
            receiver: node.field("receiver"),
            arguments: node.field("arguments"),
            ..Call::bare(node, Form::Call, node.field("method")?)
        }),
        "element_reference" => {
            Some(Call { value: node.children().nth(1), ..Call::bare(node, Form::Member, node.first()?) })
        }
        _ => None,
    }
}

fn bases(node: Node<'_>) -> Option<Vec<Node<'_>>> {
    (node.kind() == "class").then(|| node.items("superclass").chain(mixins(node, &["include"])).collect())
}
