//! Calls, annotations and assignments, in one form for all grammars.

use crate::tree::Node;

#[derive(Clone, Copy)]
pub(super) struct Call<'t> {
    pub(super) node: Node<'t>,
    pub(super) receiver: Option<Node<'t>>,
    pub(super) name: Node<'t>,
}

impl<'t> Call<'t> {
    pub(super) fn of(node: Node<'t>) -> Option<Call<'t>> {
        let callee = match node.kind() {
            "call" | "call_expression" => node.field("function")?,
            "new_expression" => node.field("constructor")?,
            "annotation" | "marker_annotation" | "method_invocation" => node,
            // One with no parentheses.
            "decorator" => node.first().filter(|inner| !inner.kind().starts_with("call"))?,
            _ => return None,
        };
        let callee = callee.first().filter(|_| callee.kind() == "await_expression").unwrap_or(callee);
        Some(Call { node, receiver: receiver(callee), name: last_name(callee) })
    }

    pub(super) fn positional(self) -> impl Iterator<Item = Node<'t>> {
        self.node.items("arguments").filter(|argument| pair(*argument).is_none())
    }

    /// An argument by one of these keywords, or such a key of an object that is an argument.
    pub(super) fn keyword(self, keys: &[&str]) -> Option<Node<'t>> {
        let arguments = self.node.items("arguments");
        let of_objects = self.node.items("arguments").filter(|it| it.kind() == "object").flat_map(Node::children);
        arguments.chain(of_objects).filter_map(pair).find(|(key, _)| keys.contains(key)).map(|(_, value)| value)
    }

    /// Itself, then the calls that its receiver is made by.
    pub(super) fn chain(self) -> impl Iterator<Item = Call<'t>> {
        std::iter::successors(Some(self), |call| Call::of(call.receiver?))
    }
}

pub(super) fn pair<'t>(node: Node<'t>) -> Option<(&'t str, Node<'t>)> {
    let is_pair = matches!(node.kind(), "keyword_argument" | "pair" | "element_value_pair");
    let key = is_pair.then(|| node.first())??;
    Some((key.text().trim_matches(['"', '\'']), node.field("value")?))
}

pub(super) fn receiver(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        "attribute" | "member_expression" | "method_invocation" | "field_access" => node.field("object"),
        "selector_expression" => node.field("operand"),
        "field_expression" => node.field("value"),
        _ => None,
    }
}

pub(super) fn last_name(node: Node<'_>) -> Node<'_> {
    node.parts().find(|part| matches!(part.role(), "attribute" | "property" | "field" | "name")).unwrap_or(node)
}

/// Whether it is a name, or a member of something.
pub(super) fn is_path(node: Node) -> bool {
    node.kind().ends_with("identifier") || (receiver(node).is_some() && node.kind() != "method_invocation")
}

pub(super) fn is_function(node: Node) -> bool {
    matches!(node.kind(), "arrow_function" | "function_expression" | "func_literal" | "closure_expression" | "lambda")
}

/// The items of a list, or anything else alone.
pub(super) fn each(node: Node<'_>) -> Vec<Node<'_>> {
    let is_list = matches!(node.kind(), "list" | "tuple" | "set" | "array" | "element_value_array_initializer");
    if is_list { node.children().collect() } else { vec![node] }
}

/// What is assigned to, and the value.
pub(super) fn assignment<'t>(node: Node<'t>) -> Option<(Node<'t>, Node<'t>)> {
    let [left, right] = match node.kind() {
        "assignment" | "augmented_assignment" | "assignment_expression" => ["left", "right"],
        "short_var_declaration" | "assignment_statement" => ["left", "right"],
        "variable_declarator" | "public_field_definition" | "const_spec" | "var_spec" => ["name", "value"],
        "const_item" | "static_item" => ["name", "value"],
        "let_declaration" => ["pattern", "value"],
        _ => return None,
    };
    let first = |side: Node<'t>| side.first().filter(|_| side.kind() == "expression_list").unwrap_or(side);
    Some((first(node.field(left)?), first(node.field(right)?)))
}
