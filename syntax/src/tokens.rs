//! Every place in a file that spells one name, with the part that it plays there. A rename starts from these.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::Language;
use crate::pack::Read;
use crate::tree::{Node, Tree};
use crate::wiring::Forms;

/// One whole word.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    /// Its first byte in the file.
    pub start: u32,
    /// Its line.
    pub line: u32,
    /// Its first byte in that line, counted from 1.
    pub column: u32,
    /// The part that it plays.
    pub form: Form,
}

/// The part that a word plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A name that scopes bind.
    Bare,
    /// A name after a dot or `::`.
    Member,
    /// A key of a literal, of a type or of a pattern, or the keyword of an argument.
    Key,
    /// Both a key and a variable, as in `{ total }`. Holds the byte at which a key would be written out.
    Shorthand(u32),
    /// The name in a function's or a method's declaration.
    Signature,
    /// An item of `__all__`, or a shorthand in `module.exports = { … }`.
    ListedExport,
    /// In a pattern that is assigned to and declares nothing, as in `[a, b] = pair`.
    Reassigned,
    /// The name in `</Name>`.
    ClosingTag,
    /// In a string or in markup.
    Text,
    /// In a comment or a docstring.
    Comment,
    /// In a macro's body, or in text that did not parse.
    Unparsed,
}

/// In the order of the source. The paths of imports are left out, and prose has none.
pub fn tokens(language: Language, source: &str, name: &str) -> Vec<Token> {
    let (Read::Code(parse), Some(family)) = (language.reader().read, language.family()) else { return Vec::new() };
    let (tree, extraction) = parse(source);
    let forms = forms_in_tree(&tree, name);
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let signs = family.conventions().name_signs();
    let mut tokens = Vec::new();
    for (at, _) in source.match_indices(name) {
        let before = &source[..at];
        let after = &source[at + name.len()..];
        let start = at as u32;
        let is_within = |ranges: &[Range<u32>]| ranges.iter().any(|range| range.contains(&start));
        let form = match forms.get(&start) {
            Some(&form) => form,
            None if before.ends_with(is_in_word) || after.starts_with(is_in_word) => continue,
            // `total$` and `$total` are other names.
            None if before.ends_with(signs) || after.starts_with(signs) => continue,
            None if is_within(&extraction.comments) => Form::Comment,
            None if is_within(&extraction.imports) => continue,
            None if before.ends_with("</") => Form::ClosingTag,
            None => Form::Text,
        };
        tokens.push(Token { start, line: tree.lines.at(start), column: tree.lines.column(start), form });
    }
    tokens
}

/// By where each starts. A macro's arguments are in the tree twice, and the parsed form comes last.
fn forms_in_tree(tree: &Tree, name: &str) -> BTreeMap<u32, Form> {
    let mut forms = BTreeMap::new();
    // What a node further out says outranks what the parent does.
    let mut settled = Vec::new();
    for parent in tree.nodes_from(0) {
        if let Some(list) = export_list(parent) {
            for item in list.children().filter(|item| item.text().trim_matches(['"', '\'']) == name) {
                let opening_quote = (item.text().len() - name.len()) / 2;
                settled.push((item.range().start + opening_quote as u32, Form::ListedExport));
            }
        }
        let pattern = parent.field("left").filter(|left| left.kind().ends_with("_pattern"));
        if let ("assignment_expression", Some(pattern)) = (parent.kind(), pattern) {
            let is_bound = |it: &Node| it.text() == name && it.kind() != "property_identifier";
            settled.extend(pattern.descendants().filter(is_bound).map(|it| (it.range().start, Form::Reassigned)));
        }
        for child in parent.children() {
            if let Some(own) = child.forms() {
                forms.extend(
                    (child.text() == name && own.names.contains(&child.kind()))
                        .then(|| (child.range().start, form_by(own, child, parent))),
                );
            } else if child.text() == name && child.kind().contains("identifier") {
                forms.insert(child.range().start, form_of(child, parent));
            } else if parent.kind() == "keyed_element" && child.role() == "key" && child.text() == name {
                settled.push((child.range().start, Form::Key));
            }
        }
    }
    forms.extend(settled);
    forms
}

fn export_list(node: Node<'_>) -> Option<Node<'_>> {
    let is_assignment = node.kind().contains("assignment");
    if is_assignment && matches!(node.field("left")?.text(), "__all__" | "module.exports") {
        return node.field("right");
    }
    None
}

fn form_by(forms: &Forms, name: Node, parent: Node) -> Form {
    let is_it = |other: Node| other.range() == name.range();
    let call = (forms.call)(parent).map(|call| (call.receiver, call.name));
    match (forms.path)(parent).or(call) {
        _ if parent.kind() == "ERROR" => Form::Unparsed,
        _ if (forms.pair)(parent).is_some_and(|(key, _)| is_it(key)) => Form::Key,
        Some((Some(_), last)) if is_it(last) => Form::Member,
        _ if parent.kind().ends_with("_suffix") => Form::Member,
        _ => Form::Bare,
    }
}

fn form_of(name: Node, parent: Node) -> Form {
    match (parent.kind(), name.role()) {
        ("ERROR", _) => Form::Unparsed,
        (kind, _) if kind.starts_with("token_") => Form::Unparsed,
        _ if name.kind().starts_with("shorthand_property") => Form::Shorthand(name.range().start),
        // The key goes before `ref` and `mut`.
        ("field_pattern", _) if name.kind() == "shorthand_field_identifier" => Form::Shorthand(parent.range().start),
        ("shorthand_field_initializer", _) => Form::Shorthand(name.range().start),
        (kind, "name") if kind.starts_with("function_") || kind.contains("method_signature") => Form::Signature,
        ("method_definition", "name") => Form::Signature,
        ("keyword_argument" | "property_signature" | "field_pattern", "name") | ("jsx_attribute", _) => Form::Key,
        ("keyword_pattern", _) => Form::Key,
        ("field_initializer", "field") | (_, "key") => Form::Key,
        (_, "attribute" | "property" | "field") => Form::Member,
        ("method_invocation", "name") if parent.field("object").is_some() => Form::Member,
        ("scoped_identifier" | "scoped_type_identifier" | "nested_type_identifier" | "qualified_type", "name") => {
            Form::Member
        }
        ("method_reference", _) if parent.range().end == name.range().end => Form::Member,
        _ => Form::Bare,
    }
}
