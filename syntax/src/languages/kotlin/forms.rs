//! How the rows of frameworks see Kotlin's tree.

use super::calls::{navigation, parts_of};
use super::name_of;
use super::properties::value_after_sign;
use crate::tree::Node;
use crate::wiring::{Call, Form, Forms};

pub(super) static FORMS: Forms = Forms {
    call,
    path,
    pair: |node| node.first().zip(value_after_sign(node)).filter(|_| node.kind() == "value_argument"),
    inner: |node| {
        node.children().last().filter(|_| matches!(node.kind(), "value_argument" | "parenthesized_expression"))
    },
    assignment: |node| {
        name_of(Some(node).filter(|it| it.kind() == "property_declaration")?.child("variable_declaration")?)
            .zip(value_after_sign(node))
    },
    bases: |_| None,
    names: &["simple_identifier", "type_identifier", "interpolated_identifier"],
    strings: &["string_literal"],
    lists: &["collection_literal"],
    functions: &["lambda_literal", "anonymous_function"],
};

fn call(node: Node<'_>) -> Option<Call<'_>> {
    match node.kind() {
        "annotation" => {
            let call = node.child("constructor_invocation").unwrap_or(node);
            let name = call.child("user_type")?.children().last()?;
            Some(Call { arguments: call.child("value_arguments"), ..Call::bare(node, Form::Decorator, name) })
        }
        "call_expression" => {
            let parts = parts_of(node)?;
            let (receiver, name) = path(parts.callee)?;
            Some(Call {
                receiver,
                arguments: parts.inner.child("value_arguments"),
                ..Call::bare(node, Form::Call, name)
            })
        }
        _ => None,
    }
}

fn path(node: Node<'_>) -> Option<(Option<Node<'_>>, Node<'_>)> {
    match node.kind() {
        "simple_identifier" | "interpolated_identifier" => Some((None, node)),
        "callable_reference" => Some((None, node.children().last()?)),
        _ => navigation(node).map(|(receiver, name)| (Some(receiver), name)),
    }
}
