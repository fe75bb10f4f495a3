//! How the rows of frameworks see the trees of C and C++.

use super::types::{plain_name, split_path};
use crate::tree::Node;
use crate::wiring::{Call, Form, Forms};

pub(super) static FORMS: Forms = Forms {
    call,
    path,
    pair: |_| None,
    inner: |node| node.first().filter(|_| node.kind() == "parenthesized_expression"),
    assignment: |_| None,
    bases: |_| None,
    names: &["identifier", "field_identifier", "type_identifier", "namespace_identifier"],
    strings: &["string_literal"],
    lists: &["initializer_list"],
    functions: &["lambda_expression"],
};

fn call(node: Node<'_>) -> Option<Call<'_>> {
    let (receiver, name) = path(Some(node).filter(|it| it.kind() == "call_expression")?.field("function")?)?;
    Some(Call { receiver, arguments: node.field("arguments"), ..Call::bare(node, Form::Call, name) })
}

fn path(node: Node<'_>) -> Option<(Option<Node<'_>>, Node<'_>)> {
    match node.kind() {
        "field_expression" => Some((node.field("argument"), plain_name(node.field("field")?))),
        "identifier" | "qualified_identifier" | "template_function" => {
            Some((node.field("scope"), plain_name(split_path(node).1)))
        }
        _ => None,
    }
}
