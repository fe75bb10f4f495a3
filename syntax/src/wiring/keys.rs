//! The key that an expression spells, as far as the file tells it.

use super::calls::{Call, is_path, last_name, unwrapped};
use super::rules::{Part, Source};
use super::scan::Scan;
use super::texts::{content, is_string, without_format_verbs};
use super::{HOLE, Operand};
use crate::tree::Node;
use crate::{DefId, Expr, ExprId};

/// Longer expressions are neither paths nor names.
const MAX_BYTES: usize = 600;
/// How many operators, calls and local variables are looked through.
const MAX_DEPTH: u8 = 14;
/// The decorators of one definition lie within so many nodes of each other.
const MAX_DECORATOR_NODES: u32 = 150;
/// These fill the holes of their first argument, or of their receiver.
const FORMATTERS: [&str; 3] = ["Sprintf", "format", "formatted"];
/// These give their receiver's text or name, or their only argument's text.
const CONVERSIONS: [&str; 10] =
    ["getName", "toString", "to_string", "to_owned", "into", "concat", "String", "str", "string", "from"];

#[derive(Clone, Default)]
pub(super) struct Key {
    pub(super) text: String,
    pub(super) values: Vec<Operand>,
}

impl Key {
    pub(super) fn of(text: &str) -> Key {
        Key { text: text.replace(HOLE, ""), values: Vec::new() }
    }

    fn add_hole(&mut self, name: &str, value: Operand) {
        self.text.push(HOLE);
        self.text.push_str(name);
        self.text.push('}');
        self.values.push(value);
    }

    fn add_text(&mut self, text: &str) {
        self.text.extend(text.chars().filter(|&c| c != HOLE));
    }

    /// Whether it is one value and nothing else.
    pub(super) fn is_one_value(&self) -> bool {
        self.values.len() == 1 && self.text.starts_with(HOLE) && self.text.find('}') == Some(self.text.len() - 1)
    }
}

/// Whether a part of a string is code.
fn is_filled_in(part: Node) -> bool {
    matches!(part.kind(), "template_substitution" | "interpolation" | "interpolated_expression")
        || (part.forms().is_some() && (is_path(part) || Call::of(part).is_some()))
}

impl<'t> Scan<'t, '_> {
    /// `BASE + "/orders/" + id` is `{BASE}/orders/{id}`. None if it is no string, and no name of one.
    pub(super) fn key(&self, node: Node<'t>) -> Option<Key> {
        let node = unwrapped(node);
        let may_be_text = is_string(node)
            || is_path(node)
            || Call::of(node).is_some()
            || matches!(
                node.kind(),
                "binary_expression" | "binary_operator" | "concatenated_string" | "binary" | "additive_expression"
            );
        if !may_be_text || node.text().len() > MAX_BYTES {
            return None;
        }
        let mut key = Key::default();
        self.spell(node, &mut key, MAX_DEPTH);
        Some(key)
    }

    fn spell(&self, node: Node<'t>, key: &mut Key, depth: u8) {
        let node = unwrapped(node);
        match node.kind() {
            _ if depth == 0 || key.text.len() > MAX_BYTES => key.add_hole("", Operand::of(None)),
            _ if is_string(node) => self.spell_string(node, key, depth),
            "concatenated_string" | "array_expression" => {
                for it in node.children() {
                    self.spell(it, key, depth - 1);
                }
            }
            "binary_expression" | "binary_operator" | "binary" | "additive_expression"
                if let (Some(left), Some(right)) = (node.first(), node.children().nth(1)) =>
            {
                self.spell(left, key, depth - 1);
                match self.tree.text(left.range().end..right.range().start).trim() {
                    "+" | "." => self.spell(right, key, depth - 1),
                    "%" => key.text = without_format_verbs(&key.text),
                    _ => {}
                }
            }
            _ if is_path(node) => match self.local_text(node) {
                Some(value) => self.spell(value, key, depth / 2),
                None => key.add_hole(last_name(node).text(), self.named(node)),
            },
            _ if let Some(call) = Call::of(node) => self.spell_call(call, key, depth - 1),
            _ => key.add_hole("", Operand::of(None)),
        }
    }

    fn spell_string(&self, node: Node<'t>, key: &mut Key, depth: u8) {
        let text = content(node);
        let first = node.range().start + (text.as_ptr() as usize - node.text().as_ptr() as usize) as u32;
        let mut start = first;
        let end = first + text.len() as u32;
        for part in node.children().filter(|&part| is_filled_in(part)) {
            key.add_text(
                self.tree
                    .text(start..part.range().start)
                    .trim_end_matches(|c| node.forms().is_some() && "${".contains(c)),
            );
            match if is_path(part) { Some(part) } else { part.children().find(|it| it.kind() != "interpolation_brace") }
            {
                Some(value) if is_path(value) => self.spell(value, key, depth - 1),
                _ => key.add_hole("", Operand::of(None)),
            }
            let has_brace = node.forms().is_some()
                && !part.text().ends_with('}')
                && self.tree.source[part.range().end as usize..].starts_with('}');
            start = part.range().end + u32::from(has_brace);
        }
        key.add_text(self.tree.text(start..end));
    }

    fn spell_call(&self, call: Call<'t>, key: &mut Key, depth: u8) {
        let name = call.name.text();
        let first = call.positional().next();
        let format = call.receiver.filter(|it| is_string(*it)).or(first);
        match (format, call.receiver.filter(|_| first.is_none()).or(first)) {
            (Some(format), _) if FORMATTERS.contains(&name) && is_string(format) => {
                self.spell(format, key, depth);
                key.text = without_format_verbs(&key.text);
            }
            (_, Some(inner)) if CONVERSIONS.contains(&name) => self.spell(inner, key, depth),
            // A helper that builds an address puts its strings at the end.
            _ => {
                let callee = Operand { expr: self.places().callee(self.facts, call), ..self.named(call.name) };
                key.add_hole(name, callee);
                for part in call.positional().filter(|part| is_string(*part)) {
                    key.text.extend((!content(part).starts_with('/')).then_some('/'));
                    self.spell(part, key, depth);
                }
            }
        }
    }

    /// What was last assigned to a local variable of this function, if that spells something.
    fn local_text(&self, name: Node<'t>) -> Option<Node<'t>> {
        let value = *self.local_texts.get(name.text())?;
        let function = |node: Node| self.places().local(self.facts, node.line(), crate::Name(0)).scope;
        let is_before = value.range().end <= name.range().start;
        (is_before && function(value).is_some() && function(value) == function(name)).then_some(value)
    }

    /// The first of these parts that the call has.
    pub(super) fn node_at(&self, call: Call<'t>, sources: &[Source]) -> Option<Node<'t>> {
        sources.iter().find_map(|source| match source {
            Source::Position(at) => call.positional().nth(usize::from(*at)).filter(|it| it.kind() != "object"),
            Source::Keyword(keyword) => call.keyword(keyword.name()),
            Source::Part(Part::Last) => call.positional().last(),
            Source::Part(Part::Receiver) => call.receiver,
            Source::Part(Part::Value) => call.value,
            Source::Part(Part::RouteAttribute) => self.route_beside(call),
            Source::Part(_) => None,
        })
    }

    fn route_beside(&self, decorator: Call<'t>) -> Option<Node<'t>> {
        let definition = self.facts.definition(self.subject(decorator)?);
        let near = decorator
            .node
            .around(MAX_DECORATOR_NODES)
            .filter(|it| (definition.start_line..=definition.line).contains(&it.line()));
        near.filter_map(Call::of).find(|it| it.form == decorator.form && it.name.text() == "Route")?.positional().next()
    }

    /// The keys in the first of these parts that has any. A list has one for each item.
    pub(super) fn keys_at(&self, call: Call<'t>, sources: &[Source]) -> Vec<Key> {
        let first_name = |node: Node<'t>| {
            let names = node.descendants().filter(|it| it.kind() == "identifier" && it.first().is_none());
            names.map(Node::text).find(|name| !matches!(*name, "schema" | "db" | "models")).map(Key::of)
        };
        let keys_of = |source: &Source| -> Vec<Key> {
            match source {
                Source::Part(Part::ReceiverName) => {
                    Vec::from_iter(call.receiver.map(|it| Key::of(last_name(it).text())))
                }
                Source::Part(Part::ReceiverRoot) => Vec::from_iter(call.receiver.and_then(first_name)),
                Source::Part(Part::ArgumentRoot) => Vec::from_iter(call.arguments.and_then(first_name)),
                Source::Part(Part::Defined) => {
                    Vec::from_iter(self.subject(call).map(|def| Key::of(&self.facts.definition(def).name)))
                }
                Source::Part(Part::Value)
                    if let Some(name) = call.value.filter(|it| {
                        it.role() != "index" && matches!(it.role(), "attribute" | "property" | "field")
                    }) =>
                {
                    vec![Key::of(name.text())]
                }
                _ => {
                    let nodes =
                        self.node_at(call, std::slice::from_ref(source)).into_iter().flat_map(super::calls::each);
                    nodes.filter_map(|node| self.key(node)).collect()
                }
            }
        };
        sources.iter().map(keys_of).find(|keys| !keys.is_empty()).unwrap_or_default()
    }

    /// The values in all of these parts.
    pub(super) fn values_at(&self, call: Call<'t>, sources: &[Source]) -> Vec<Operand> {
        let mut values = Vec::new();
        for source in sources {
            match source {
                Source::Part(Part::Receiver) => match self.facts.expr(self.places().callee(self.facts, call)) {
                    Expr::Member { object, .. } => values.push(object),
                    _ => continue,
                },
                Source::Part(Part::Parameters) => values.extend(self.parameters(call)),
                _ => values.extend(self.node_at(call, std::slice::from_ref(source)).map(|it| self.value_of(call, it))),
            }
        }
        values.into_iter().filter(|&value| value > ExprId::PRIMITIVE).map(Operand::value).collect()
    }

    /// A plain local variable has no reference, but the call has its value.
    pub(super) fn value_of(&self, call: Call<'t>, argument: Node<'t>) -> ExprId {
        let position = call.all_arguments().position(|it| it.range().contains(&argument.range().start));
        let passed = match (self.places().call(self.facts, call), position) {
            (Some(Expr::Call { arguments, .. } | Expr::New { arguments, .. }), Some(position)) => {
                self.facts.list(arguments).get(position).copied()
            }
            _ => None,
        };
        let named = argument.descendants().filter(|it| is_path(*it) || it.kind() == "type_identifier");
        let mut written = named.map(|it| self.places().expr(self.facts, it));
        match passed {
            Some(value) if value > ExprId::PRIMITIVE && call.form != super::rules::Form::Decorator => value,
            _ => written.find(|&it| it != ExprId::UNKNOWN).unwrap_or(ExprId::UNKNOWN),
        }
    }

    /// The type of the parameter that is decorated, or else those of the function's.
    fn parameters(&self, call: Call<'t>) -> Vec<ExprId> {
        if let Some(parameter) = self.parameter.filter(|it| it.range().contains(&call.node.range().start)) {
            let names = parameter.field("type").into_iter().flat_map(Node::descendants);
            return names.map(|name| self.places().expr(self.facts, name)).collect();
        }
        let def: Option<DefId> = self.subject(call);
        let function = self.facts.functions.iter().find(|function| function.def.is_some() && function.def == def);
        function.into_iter().flat_map(|it| self.facts.parameters(it)).map(|parameter| parameter.declared).collect()
    }
}
