//! The text of a string expression, as far as the source tells it.

use super::calls::{is_path, last_name};
use crate::tree::Node;

/// Longer strings are neither paths nor names.
const MAX_BYTES: usize = 500;
const MAX_PARTS: usize = 12;

pub(super) fn is_string(node: Node) -> bool {
    matches!(node.kind(), "string" | "template_string") || node.kind().ends_with("string_literal")
}

/// What is between a literal's quotes.
pub(super) fn content(node: Node<'_>) -> &str {
    node.text().trim_start_matches(char::is_alphabetic).trim_matches('#').trim_matches(['"', '\'', '`'])
}

pub(super) fn is_literal_path(node: Node) -> bool {
    is_string(node) && content(node).starts_with('/')
}

/// `BASE + "/orders/" + id` is `{BASE}/orders/{id}`. None if it is no string, and no name of one.
pub(super) fn template(node: Node) -> Option<String> {
    if node.text().len() > MAX_BYTES {
        return None;
    }
    let is_sum = |node: &Node| node.kind().starts_with("binary_") && node.text().contains('+');
    let sums: Vec<Node> = std::iter::successors(Some(node), |sum| sum.field("left")).take_while(is_sum).collect();
    let first = sums.last().and_then(|innermost| innermost.field("left")).unwrap_or(node);
    let parts: Vec<Node> =
        std::iter::once(first).chain(sums.iter().rev().filter_map(|sum| sum.field("right"))).collect();
    let part = |part: &Node| match *part {
        text if is_string(text) => content(text).replace("${", "{"),
        name if is_path(name) => format!("{{{}}}", last_name(name).text()),
        _ => "{}".to_owned(),
    };
    let is_text = parts.iter().any(|&part| is_string(part)) || is_path(node);
    (is_text && parts.len() <= MAX_PARTS).then(|| parts.iter().map(part).collect())
}

/// Whether a template starts as a path or an address does.
pub(super) fn is_address(text: &str) -> bool {
    let after_base = text.strip_prefix('{').and_then(|rest| rest.split_once('}')).map_or(text, |(_, after)| after);
    (after_base.starts_with('/') || text.starts_with("http://") || text.starts_with("https://")) && !text.contains('\n')
}

/// Django's `^orders/(?P<id>\d+)/$` is `orders/<id>/`.
pub(super) fn from_regex(regex: &str) -> String {
    let (mut path, mut depth) = (String::new(), 0_usize);
    for (at, character) in regex.char_indices() {
        match (character, depth) {
            ('(', 0) => {
                let named = regex[at..].strip_prefix("(?P<").and_then(|rest| rest.split_once('>'));
                path += &format!("<{}>", named.map_or("arg", |(name, _)| name));
                depth = 1;
            }
            ('(', _) => depth += 1,
            (')', _) => depth = depth.saturating_sub(1),
            ('^' | '$' | '\\' | '?', _) | (_, 1..) => {}
            _ => path.push(character),
        }
    }
    path
}

/// The tables that an SQL statement names.
pub(super) fn tables(text: &str) -> Vec<&str> {
    let is_one_of = |word: &str, keywords: &[&str]| keywords.iter().any(|it| it.eq_ignore_ascii_case(word));
    let start = text.trim_start().split_at_checked(7).map_or("", |(start, _)| start.trim_end());
    if !is_one_of(start, &["select", "insert", "update", "delete", "create"]) {
        return Vec::new();
    }
    let words: Vec<&str> =
        text.split(|c: char| !(c.is_alphanumeric() || c == '_')).filter(|it| !it.is_empty()).collect();
    let names = |(at, before): (usize, &&str)| {
        let is_update = is_one_of(before, &["update"]) && words.get(at + 2).is_some_and(|it| is_one_of(it, &["set"]));
        let is_plain = is_one_of(before, &["from", "into", "join", "table", "exists"]);
        words.get(at + 1).copied().filter(|name| (is_update || is_plain) && !is_one_of(name, &["if", "select", "the"]))
    };
    words.iter().enumerate().filter_map(names).collect()
}
