//! Calls, decorators, records and assignments, in one form for all grammars.

use super::rules::Form;
use crate::tree::Node;

/// Something that a row may match.
#[derive(Clone, Copy)]
pub(crate) struct Call<'t> {
    pub(crate) node: Node<'t>,
    pub(crate) form: Form,
    pub(crate) receiver: Option<Node<'t>>,
    pub(crate) name: Node<'t>,
    /// What holds its arguments or its keys.
    pub(crate) arguments: Option<Node<'t>>,
    /// The key of a member, or what is assigned.
    pub(crate) value: Option<Node<'t>>,
}

impl<'t> Call<'t> {
    pub(super) fn of(node: Node<'t>) -> Option<Call<'t>> {
        if let Some(forms) = node.forms() {
            return (forms.call)(node).filter(|call| call.form != Form::Member);
        }
        let (callee, form) = match node.kind() {
            "call" | "call_expression" => (node.field("function")?, Form::Call),
            "new_expression" => (node.field("constructor")?, Form::Call),
            "object_creation_expression" => (node.field("type")?, Form::Call),
            "method_invocation" => (node, Form::Call),
            "macro_invocation" => (node.field("macro")?, Form::Call),
            "annotation" | "marker_annotation" => (node, Form::Decorator),
            // One with no parentheses.
            "decorator" => (node.first().filter(|inner| !inner.kind().starts_with("call"))?, Form::Decorator),
            "attribute_item" => return Call::of_attribute(node),
            _ => return None,
        };
        let callee = match callee.kind() {
            "await_expression" | "generic_function" | "generic_type" => callee.first().unwrap_or(callee),
            _ => callee,
        };
        let arguments = node.field("arguments").or_else(|| node.child("token_tree"));
        Some(Call { node, form, receiver: receiver(callee), name: last_name(callee), arguments, value: None })
    }

    fn of_attribute(item: Node<'t>) -> Option<Call<'t>> {
        let attribute = item.first()?;
        Some(Call {
            arguments: attribute.field("arguments"),
            ..Call::bare(item, Form::Decorator, last_name(attribute.first()?))
        })
    }

    pub(crate) fn bare(node: Node<'t>, form: Form, name: Node<'t>) -> Call<'t> {
        Call { node, form, receiver: None, name, arguments: None, value: None }
    }

    /// `env.KEY` or `env["KEY"]`.
    pub(super) fn of_member(node: Node<'t>) -> Option<Call<'t>> {
        let (object, key) = match node.kind() {
            "subscript" => (node.field("value")?, node.field("subscript")?),
            "subscript_expression" => (node.field("object")?, node.field("index")?),
            _ => (receiver(node)?, last_name(node)),
        };
        Some(Call { receiver: receiver(object), value: Some(key), ..Call::bare(node, Form::Member, last_name(object)) })
    }

    pub(super) fn all_arguments(self) -> impl Iterator<Item = Node<'t>> {
        self.arguments.into_iter().flat_map(Node::children)
    }

    pub(super) fn positional(self) -> impl Iterator<Item = Node<'t>> {
        let plain = |argument: Node<'t>| if argument.forms().is_some() { unwrapped(argument) } else { argument };
        self.all_arguments().filter(|argument| pair(*argument).is_none()).map(plain)
    }

    /// An argument by this keyword, or such a key of an object that is an argument.
    pub(super) fn keyword(self, key: &str) -> Option<Node<'t>> {
        if self.arguments?.kind() == "token_tree" {
            // A key may be a reserved word, such as `default`, which is no node.
            let tokens = self.arguments?;
            let follows_key = |token: &Node| {
                let before =
                    tokens.text().get(..(token.range().start - tokens.range().start) as usize).unwrap_or_default();
                let before = before.trim_end().strip_suffix('=').and_then(|it| it.trim_end().strip_suffix(key));
                before.is_some_and(|it| !it.ends_with(|c: char| c.is_alphanumeric() || c == '_'))
            };
            return self.all_arguments().find(follows_key);
        }
        let of_objects = self.all_arguments().filter_map(record_in).flat_map(Node::children);
        let mut pairs = self.all_arguments().chain(of_objects).filter_map(pair);
        pairs.find(|(name, _)| key_text(*name) == key).map(|(_, value)| value)
    }

    /// Itself, then the calls that its receiver is made by.
    pub(super) fn chain(self) -> impl Iterator<Item = Call<'t>> {
        std::iter::successors(Some(self), |call| Call::of(call.receiver?))
    }
}

/// An object, or a literal of a Go struct, which a helper's call may wrap.
fn record_in(argument: Node<'_>) -> Option<Node<'_>> {
    match argument.kind() {
        "object" => Some(argument),
        "composite_literal" => argument.field("body"),
        "call_expression" => argument.field("arguments")?.child("composite_literal")?.field("body"),
        _ => None,
    }
}

/// A key and its value.
pub(super) fn pair(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    if let Some(forms) = node.forms() {
        return (forms.pair)(node);
    }
    match node.kind() {
        "keyword_argument" | "pair" | "element_value_pair" => Some((node.first()?, node.field("value")?)),
        "keyed_element" => Some((node.field("key")?, node.field("value")?.first()?)),
        "shorthand_property_identifier" => Some((node, node)),
        _ => None,
    }
}

pub(super) fn key_text(key: Node<'_>) -> &str {
    key.text().trim_matches(['"', '\''])
}

pub(super) fn is_record(node: Node) -> bool {
    matches!(node.kind(), "object" | "dictionary" | "literal_value")
}

pub(super) fn receiver(node: Node<'_>) -> Option<Node<'_>> {
    if let Some(forms) = node.forms() {
        return (forms.path)(node)?.0;
    }
    match node.kind() {
        "attribute" | "member_expression" | "method_invocation" | "field_access" => node.field("object"),
        "selector_expression" => node.field("operand"),
        "field_expression" => node.field("value"),
        _ => None,
    }
}

pub(super) fn last_name(node: Node<'_>) -> Node<'_> {
    if let Some(forms) = node.forms() {
        return (forms.path)(node).map_or(node, |(_, name)| name);
    }
    node.parts().find(|part| matches!(part.role(), "attribute" | "property" | "field" | "name")).unwrap_or(node)
}

/// Whether it is a name, or a member of something.
pub(super) fn is_path(node: Node) -> bool {
    if let Some(forms) = node.forms() {
        return (forms.path)(node).is_some();
    }
    node.kind().ends_with("identifier") || (receiver(node).is_some() && node.kind() != "method_invocation")
}

pub(super) fn is_function(node: Node) -> bool {
    if let Some(forms) = node.forms() {
        return forms.functions.contains(&node.kind());
    }
    matches!(
        node.kind(),
        "arrow_function"
            | "function_expression"
            | "func_literal"
            | "closure_expression"
            | "lambda"
            | "lambda_expression"
    )
}

/// What is left without parentheses, casts and `&`.
pub(super) fn unwrapped(mut node: Node<'_>) -> Node<'_> {
    if let Some(forms) = node.forms() {
        return std::iter::successors(Some(node), |&outer| (forms.inner)(outer)).last().unwrap_or(node);
    }
    const WRAPPERS: [&str; 6] = [
        "parenthesized_expression",
        "as_expression",
        "satisfies_expression",
        "non_null_expression",
        "reference_expression",
        "list_splat",
    ];
    while WRAPPERS.contains(&node.kind()) {
        let inner = if node.kind() == "reference_expression" { node.children().last() } else { node.first() };
        let Some(inner) = inner else { break };
        node = inner;
    }
    node
}

/// The items of a list, or anything else alone.
pub(super) fn each(node: Node<'_>) -> Vec<Node<'_>> {
    if let Some(forms) = node.forms() {
        return if forms.lists.contains(&node.kind()) { node.children().map(unwrapped).collect() } else { vec![node] };
    }
    let is_list = matches!(node.kind(), "list" | "tuple" | "set" | "array" | "element_value_array_initializer");
    if is_list { node.children().collect() } else { vec![node] }
}

/// What is assigned to, and the value.
pub(super) fn assignment<'t>(node: Node<'t>) -> Option<(Node<'t>, Node<'t>)> {
    if let Some(forms) = node.forms() {
        return (forms.assignment)(node).map(|(left, right)| (left, unwrapped(right)));
    }
    let [left, right] = match node.kind() {
        "assignment" | "augmented_assignment" | "assignment_expression" => ["left", "right"],
        "short_var_declaration" | "assignment_statement" => ["left", "right"],
        "variable_declarator" | "public_field_definition" | "const_spec" | "var_spec" => ["name", "value"],
        "const_item" | "static_item" | "enum_assignment" => ["name", "value"],
        "let_declaration" => ["pattern", "value"],
        _ => return None,
    };
    let first = |side: Node<'t>| side.first().filter(|_| side.kind() == "expression_list").unwrap_or(side);
    Some((first(node.field(left)?), unwrapped(first(node.field(right)?))))
}
