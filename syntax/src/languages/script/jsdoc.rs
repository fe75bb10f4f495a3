//! The types that JavaScript declares in comments: `@param {T} name`, `@returns {T}` and `@type {T}`.

use super::Script;
use crate::builder::Exprs;
use crate::{Expr, ExprId, Name, Role, Space};

const MAX_NESTING: usize = 12;

/// A `/** … */` comment, and the line that it starts on.
#[derive(Clone, Copy, Default)]
pub(super) struct Doc<'t> {
    text: &'t str,
    line: u32,
}

impl<'t> Doc<'t> {
    /// Each use of a tag: the text in its braces, the word after them, and its line.
    fn tags(self, tag: &'static str) -> impl Iterator<Item = (&'t str, &'t str, u32)> {
        self.text.lines().zip(self.line..).filter_map(move |(text, line)| {
            let (declared, after) =
                text.split_once(tag)?.1.trim_start_matches('s').trim_start().strip_prefix('{')?.split_once('}')?;
            let name = after.trim_start().trim_start_matches('[').split([' ', ']', '=', '\r']).next()?;
            Some((declared, name, line))
        })
    }
}

impl<'t> Script<'t> {
    /// The comment that ends just above a line. In TypeScript, comments declare nothing.
    pub(super) fn doc_above(&self, line: u32) -> Doc<'t> {
        let comment = self.is_javascript.then(|| self.b.comment_above(line)).flatten();
        comment.filter(|(text, _)| text.starts_with("/**")).map(|(text, line)| Doc { text, line }).unwrap_or_default()
    }

    /// The type that a tag gives, to the parameter `name` or else to what the comment stands above.
    pub(super) fn documented(&mut self, doc: Doc<'t>, tag: &'static str, name: Option<&str>) -> ExprId {
        let found = doc.tags(tag).find(|(_, named, _)| name.is_none_or(|name| name == *named));
        // Nothing checks a comment, so it may be out of date.
        let declared = found.map_or(ExprId::UNKNOWN, |(text, _, line)| self.doc_type(text, line, 0));
        self.b.inferred(declared)
    }

    fn doc_type(&mut self, text: &str, line: u32, nesting: usize) -> ExprId {
        let text = text.trim().trim_matches(['?', '!', '=']);
        let alternatives = split_outside_brackets(text, '|');
        if nesting == MAX_NESTING {
            return ExprId::UNKNOWN;
        }
        let inner = |script: &mut Self, parts: &[&str]| {
            parts.iter().map(|part| script.doc_type(part, line, nesting + 1)).collect::<Exprs>()
        };
        if alternatives.len() > 1 {
            let alternatives = inner(self, &alternatives);
            return self.b.union(&alternatives);
        }
        if let Some(element) = text.strip_suffix("[]") {
            let element = inner(self, &[element]);
            return self.b.builtin("Array", &element);
        }
        if let Some(inside) = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
            return self.doc_type(inside, line, nesting + 1);
        }
        let (name, arguments) = text.strip_suffix('>').and_then(|text| text.split_once('<')).unwrap_or((text, ""));
        match name.trim_end_matches('.') {
            "string" | "number" | "boolean" => ExprId::PRIMITIVE,
            "null" | "undefined" | "void" => ExprId::NOTHING,
            name => {
                let arguments = inner(self, &split_outside_brackets(arguments, ','));
                let target = self.doc_name(name, line);
                // A name that is not in scope may be one of ours that the file never imports.
                let instance = self.b.instance(target, &arguments);
                self.b.wrap(instance, Expr::Ours)
            }
        }
    }

    /// `Name`, `module.Name` or `import("./module").Name`.
    fn doc_name(&mut self, text: &str, line: u32) -> ExprId {
        let (mut value, names) = match text.strip_prefix("import(").and_then(|rest| rest.split_once(')')) {
            Some((specifier, rest)) => {
                let import = self.b.import(specifier.trim_matches(['"', '\'']), line);
                (Some(self.b.add(Expr::Module(import))), rest)
            }
            None => (None, text),
        };
        for name in names.split('.').filter(|name| !name.is_empty()) {
            if !name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '$')) {
                return ExprId::UNKNOWN;
            }
            let next = match value {
                Some(object) => self.b.member(object, name),
                None => self.b.deferred(Name::of(name), Space::Value),
            };
            self.b.refer_at(Role::Mention, next, Some(Name::of(name)), line);
            value = Some(next);
        }
        value.unwrap_or(ExprId::UNKNOWN)
    }
}

fn split_outside_brackets(text: &str, separator: char) -> Vec<&str> {
    let mut depth = 0;
    let parts = text.split(|c| {
        depth += i32::from(matches!(c, '<' | '(' | '[')) - i32::from(matches!(c, '>' | ')' | ']'));
        c == separator && depth == 0
    });
    parts.filter(|part| !part.is_empty()).collect()
}
