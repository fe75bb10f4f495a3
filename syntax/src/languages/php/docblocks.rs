//! The types in docblocks, which say what a declaration can't: an array's elements, generics and magic members.

use super::Php;
use crate::builder::{Exprs, Signature};
use crate::tree::Node;
use crate::{Expr, ExprId, Name, Parameter, Role, ShapeId, Space};

const MAX_NESTING: u8 = 8;

/// A line such as `@param Order[] $orders`.
pub(super) struct Tag<'t> {
    pub(super) name: &'t str,
    pub(super) written_type: &'t str,
    /// The word after that, without any `$`.
    pub(super) subject: &'t str,
    rest: &'t str,
    line: u32,
}

/// Splits at each sign that is in no brackets.
fn split_outside(text: &str, sign: char) -> Vec<&str> {
    let mut depth = 0;
    let is_split = |c: char| {
        depth += i32::from("<({[".contains(c)) - i32::from(">)}]".contains(c));
        c == sign && depth == 0
    };
    text.split(is_split).map(str::trim).collect()
}

impl<'t> Php<'t> {
    pub(super) fn tags_above(&self, node: Node<'t>) -> Vec<Tag<'t>> {
        let comment = self.b.comment_above(node.line()).filter(|(text, _)| text.starts_with("/*"));
        let lines = comment.into_iter().flat_map(|(text, first)| text.lines().zip(first..));
        let tag = |(text, line): (&'t str, u32)| {
            let (name, rest) =
                text.trim_start_matches([' ', '\t', '/', '*']).strip_prefix('@')?.split_once(char::is_whitespace)?;
            let name = name.trim_start_matches("phpstan-").trim_start_matches("psalm-");
            let rest = rest.trim().trim_end_matches("*/");
            let rest = rest.strip_prefix("static ").filter(|_| name == "method").unwrap_or(rest);
            let mut words = split_outside(rest, ' ').into_iter().filter(|word| !word.is_empty());
            let mut written_type = words.next()?;
            // `callable(Order): Invoice` has a space in it.
            if written_type.ends_with(':') {
                let result = words.next()?;
                written_type = &rest[..result.as_ptr() as usize - rest.as_ptr() as usize + result.len()];
            }
            Some(Tag {
                name,
                written_type,
                subject: words.next().unwrap_or_default().trim_start_matches(['.', '&', '$']),
                rest,
                line,
            })
        };
        lines.filter_map(tag).collect()
    }

    pub(super) fn tagged(&mut self, tags: &[Tag<'t>], name: &str, subject: Option<&str>) -> ExprId {
        let tag = tags.iter().rev().find(|tag| tag.name == name && subject.is_none_or(|it| it == tag.subject));
        tag.map_or(ExprId::UNKNOWN, |tag| self.type_of_tag(tag))
    }

    pub(super) fn type_of_tag(&mut self, tag: &Tag<'t>) -> ExprId {
        self.written_type(tag.written_type, tag.line, MAX_NESTING)
    }

    /// Binds each `@template` in the current scope.
    pub(super) fn templates(&mut self, tags: &[Tag<'t>]) -> Exprs {
        let mut parameters = Exprs::new();
        for tag in tags.iter().filter(|tag| matches!(tag.name, "template" | "template-covariant")) {
            let bound = tag
                .rest
                .split_once(" of ")
                .map_or(ExprId::UNKNOWN, |(_, it)| self.written_type(it.trim(), tag.line, MAX_NESTING));
            let parameter = self.b.type_parameter(tag.written_type, Space::Type);
            self.b.set(parameter, Expr::TypeParameter { bound, default: ExprId::UNKNOWN });
            parameters.push(parameter);
        }
        parameters
    }

    /// Those of `@property` and `@method`. What the class declares itself comes later, and replaces them.
    pub(super) fn magic_members(&mut self, tags: &[Tag<'t>], shape: ShapeId) {
        for tag in tags {
            if tag.name.starts_with("property") {
                let name = Name::of(tag.subject);
                let value = self.type_of_tag(tag);
                self.b.bind_member(shape, name, if name == Name::ELEMENT { Space::Value } else { Space::Field }, value);
            } else if let ("method", Some((name, _))) = (tag.name, tag.subject.split_once('(')) {
                let returns = self.type_of_tag(tag);
                let method = self.b.implied_function(&[], returns);
                self.b.bind_member(shape, Name::of(name), Space::Value, method);
            }
        }
    }

    fn written_type(&mut self, text: &str, line: u32, depth: u8) -> ExprId {
        let (text, Some(depth)) = (text.trim_start_matches('?'), depth.checked_sub(1)) else { return ExprId::UNKNOWN };
        let each = |php: &mut Self, parts: &[&str]| -> Exprs {
            parts.iter().map(|it| php.written_type(it, line, depth)).collect()
        };
        for sign in ['|', '&'] {
            if let parts @ [_, _, ..] = &split_outside(text, sign)[..] {
                let parts = each(self, parts);
                return if sign == '|' { self.b.union(&parts) } else { self.b.all_of(&parts) };
            }
        }
        if let Some(element) = text.strip_suffix("[]") {
            let element = each(self, &[element.trim_start_matches('(').trim_end_matches(')')]);
            return self.b.builtin("Arr", &element);
        }
        if let Some((parameters, result)) =
            text.strip_prefix("callable(").or(text.strip_prefix("Closure(")).and_then(|it| it.rsplit_once(')'))
        {
            let parameters =
                each(self, &split_outside(parameters, ',')).into_iter().map(|it| Parameter::required("", it)).collect();
            let returns = each(self, &[result.trim_start_matches([':', ' '])])[0];
            return self.b.function(Signature { parameters, returns, ..Signature::new(None) });
        }
        let (name, arguments) = text.strip_suffix('>').and_then(|it| it.split_once('<')).unwrap_or((text, ""));
        let arguments = if arguments.is_empty() { Exprs::new() } else { each(self, &split_outside(arguments, ',')) };
        self.named_type(name, &arguments, line)
    }

    fn named_type(&mut self, name: &str, arguments: &[ExprId], line: u32) -> ExprId {
        let last = &arguments[arguments.len().saturating_sub(1)..];
        match (name, last) {
            ("$this" | "static", _) => self.this(),
            ("null" | "void" | "false", _) => ExprId::NOTHING,
            ("string" | "int" | "bool" | "float", _) => ExprId::PRIMITIVE,
            ("class-string", &[class]) => self.b.wrap(class, Expr::ClassOf),
            ("array" | "list" | "iterable" | "non-empty-array" | "non-empty-list", [_]) => self.b.builtin("Arr", last),
            _ if let Some(parameter) = self.b.lexical_type(name) => parameter,
            _ if name == "self" || name.starts_with(|c: char| c.is_uppercase() || c == '\\') => {
                let class = self.resolved(name, Space::Type, line);
                let own_name = name.rsplit('\\').next().unwrap_or(name);
                self.b.refer_at(Role::Mention, class, Some(Name::of(own_name)), line);
                // The prelude's containers have no parameter for their keys.
                let is_keyed = arguments.len() == 2 && self.b.facts.expr(arguments[0]) == Expr::Primitive;
                self.b.instance(class, if is_keyed { last } else { arguments })
            }
            _ => ExprId::UNKNOWN,
        }
    }
}
