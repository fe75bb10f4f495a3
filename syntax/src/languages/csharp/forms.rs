//! How the rows of frameworks see C#'s tree.

use super::types::last_name;
use crate::tree::Node;
use crate::wiring::{Call, Form, Forms};

pub(super) static FORMS: Forms = Forms {
    call,
    path,
    pair: |node| node.field("name").zip(node.children().nth(1)).filter(|_| node.kind().ends_with("argument")),
    inner: |node| {
        node.children().last().filter(|_| {
            matches!(node.kind(), "argument" | "attribute_argument" | "parenthesized_expression" | "await_expression")
        })
    },
    assignment: |node| {
        node.first()
            .zip(node.children().nth(1))
            .filter(|_| matches!(node.kind(), "assignment_expression" | "variable_declarator"))
    },
    bases: |node| {
        matches!(node.kind(), "class_declaration" | "record_declaration")
            .then(|| node.child("base_list").into_iter().flat_map(Node::children).collect())
    },
    names: &["identifier"],
    strings: &["string_literal", "verbatim_string_literal", "raw_string_literal", "interpolated_string_expression"],
    lists: &["collection_expression", "initializer_expression"],
    functions: &["lambda_expression", "anonymous_method_expression"],
};

fn call(node: Node<'_>) -> Option<Call<'_>> {
    let (form, callee, arguments) = match node.kind() {
        "invocation_expression" => (Form::Call, node.field("function")?, node.field("arguments")),
        "object_creation_expression" => (Form::Call, node.field("type")?, node.field("arguments")),
        "attribute" => (Form::Decorator, node.field("name")?, node.child("attribute_argument_list")),
        "element_access_expression" => {
            let key = node.field("subscript")?.first()?.first();
            return Some(Call { value: key, ..Call::bare(node, Form::Member, path(node.field("expression")?)?.1) });
        }
        _ => return None,
    };
    let (receiver, name) = path(callee)?;
    Some(Call { receiver, arguments, ..Call::bare(node, form, name) })
}

fn path(node: Node<'_>) -> Option<(Option<Node<'_>>, Node<'_>)> {
    let is_path = matches!(
        node.kind(),
        "identifier" | "generic_name" | "member_access_expression" | "qualified_name" | "member_binding_expression"
    );
    is_path.then(|| (node.field("expression").or(node.field("qualifier")), last_name(node)))
}
