//! How the rows of frameworks see PHP's tree.

use super::names::last_name;
use crate::tree::Node;
use crate::wiring::{Call, Form, Forms};

pub(super) static FORMS: Forms = Forms {
    call,
    path,
    pair,
    inner: |node| {
        node.children()
            .last()
            .filter(|_| matches!(node.kind(), "argument" | "array_element_initializer" | "parenthesized_expression"))
    },
    assignment,
    bases,
    names: &["name"],
    strings: &["string", "encapsed_string", "heredoc", "nowdoc"],
    lists: &["array_creation_expression"],
    functions: &["anonymous_function", "arrow_function"],
};

fn call(node: Node<'_>) -> Option<Call<'_>> {
    let (form, name) = match node.kind() {
        "attribute" => (Form::Decorator, node.first()?),
        "object_creation_expression" => (Form::Call, node.first()?),
        "subscript_expression" => {
            return Some(Call {
                value: node.children().nth(1),
                ..Call::bare(node, Form::Member, path(node.first()?)?.1)
            });
        }
        kind if kind.ends_with("call_expression") => (Form::Call, node.field("name").or(node.field("function"))?),
        _ => return None,
    };
    let receiver = node.field("object").or(node.field("scope"));
    Some(Call { receiver, arguments: node.child("arguments"), ..Call::bare(node, form, last_name(name)) })
}

fn path(node: Node<'_>) -> Option<(Option<Node<'_>>, Node<'_>)> {
    match node.kind() {
        "name" | "qualified_name" | "variable_name" => Some((None, last_name(node))),
        "class_constant_access_expression" if node.text().ends_with("::class") => {
            Some((None, last_name(node.first()?)))
        }
        kind if kind.ends_with("access_expression") => Some((node.first(), node.children().last()?)),
        _ => None,
    }
}

fn pair(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    node.first().zip(node.children().nth(1)).filter(|_| matches!(node.kind(), "argument" | "array_element_initializer"))
}

fn assignment(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    node.first()
        .zip(node.children().nth(1))
        .filter(|_| matches!(node.kind(), "assignment_expression" | "property_element" | "const_element"))
}

fn bases(node: Node<'_>) -> Option<Vec<Node<'_>>> {
    (node.kind() == "class_declaration").then(|| {
        let traits = node.items("body").filter(|it| it.kind() == "use_declaration");
        traits
            .chain(node.child("base_clause"))
            .chain(node.child("class_interface_clause"))
            .flat_map(Node::children)
            .collect()
    })
}
