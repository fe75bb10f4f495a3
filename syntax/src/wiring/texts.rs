//! String literals, and what their text looks like.

use super::HOLE;
use super::rules::Shape;
use crate::tree::Node;

const TEMPLATE_ENDINGS: [&str; 17] = [
    ".html",
    ".htm",
    ".jinja",
    ".jinja2",
    ".j2",
    ".tmpl",
    ".gohtml",
    ".hbs",
    ".ejs",
    ".njk",
    ".ftl",
    ".twig",
    ".blade.php",
    ".erb",
    ".haml",
    ".slim",
    ".cshtml",
];

pub(super) fn is_string(node: Node) -> bool {
    if let Some(forms) = node.forms() {
        return forms.strings.contains(&node.kind());
    }
    matches!(node.kind(), "string" | "template_string") || node.kind().ends_with("string_literal")
}

/// What is between a literal's quotes.
pub(super) fn content(node: Node<'_>) -> &str {
    let text = if node.forms().is_some() { node.text().trim_start_matches(['$', '@']) } else { node.text() };
    if let Some(symbol) = text.strip_prefix(':') {
        return symbol;
    }
    text.trim_start_matches(char::is_alphabetic).trim_matches('#').trim_matches(['"', '\'', '`'])
}

pub(super) fn is_literal_path(node: Node) -> bool {
    is_string(node) && content(node).starts_with('/')
}

/// Whether a file's name is that of a template.
pub fn names_template(text: &str) -> bool {
    TEMPLATE_ENDINGS.iter().any(|ending| text.ends_with(ending)) && !text.contains([' ', '\n', ':'])
}

/// A key without the value that it starts with, such as a base address.
fn after_base(text: &str) -> &str {
    text.strip_prefix(HOLE).and_then(|rest| rest.split_once('}')).map_or(text, |(_, after)| after)
}

/// Whether a key starts as a path or an address does.
pub(super) fn is_address(text: &str) -> bool {
    (after_base(text).starts_with('/') || text.starts_with("http://") || text.starts_with("https://"))
        && !text.contains('\n')
}

/// Also `orders/7`, and `{base}orders`.
fn may_be_path(text: &str) -> bool {
    let path = after_base(text).split('?').next().unwrap_or_default();
    let is_relative = path.starts_with(char::is_alphabetic) && (path.contains('/') || text.starts_with(HOLE));
    (is_address(text) || is_relative) && !path.contains([' ', '\n'])
}

fn is_upper(text: &str) -> bool {
    text.len() > 2
        && text.starts_with(|c: char| c.is_ascii_uppercase())
        && text.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
}

fn is_dotted(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_lowercase())
        && text.contains(['.', '_', '-'])
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
}

impl Shape {
    pub(super) fn fits(self, text: &str) -> bool {
        let is_one_value = text.starts_with(HOLE) && after_base(text).is_empty();
        match self {
            Shape::Any => true,
            Shape::Literal => !text.contains(HOLE),
            Shape::Path => may_be_path(text),
            Shape::Upper => is_upper(text),
            Shape::Setting if is_one_value => is_upper(text.trim_matches([HOLE, '}'])),
            Shape::Setting => is_upper(text) || is_dotted(text),
        }
    }
}

/// `/orders/%d` is `/orders/{}`.
pub(crate) fn without_format_verbs(text: &str) -> String {
    ["%s", "%d", "%v", "%q"].iter().fold(text.to_owned(), |text, verb| text.replace(verb, "{}"))
}
