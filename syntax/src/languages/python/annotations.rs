//! Type annotations. They are read from their text, as any part of one may be written inside a string.

use super::Python;
use crate::builder::{Builder, Exprs, Signature};
use crate::tree::Node;
use crate::{Expr, ExprId, Name, Parameter, Role, Space};

const MAX_NESTING: usize = 24;

impl<'t> Python<'t> {
    /// A value of the annotated type.
    pub(super) fn annotation(&mut self, node: Node<'t>) -> ExprId {
        if node.text().contains('(') {
            self.calls_in(node);
        }
        let this = self.classes.last().map_or(ExprId::UNKNOWN, |class| self.b.facts.shape(class.shape).this);
        Reader { b: &mut self.b, rest: node.text(), end: node.range().end, this, nesting: 0 }.union()
    }

    /// Walks the calls in such annotations as `Annotated[User, Depends(current_user)]`.
    fn calls_in(&mut self, node: Node<'t>) {
        match node.kind() {
            "call" => _ = self.expr(node),
            _ => {
                for child in node.children() {
                    self.calls_in(child);
                }
            }
        }
    }
}

struct Reader<'b, 't> {
    b: &'b mut Builder<'t>,
    rest: &'t str,
    /// Where in the file the annotation ends.
    end: u32,
    this: ExprId,
    nesting: usize,
}

impl<'t> Reader<'_, 't> {
    fn skip_filler(&mut self) {
        loop {
            self.rest =
                self.rest.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '*' | '\\'));
            if !self.rest.starts_with('#') {
                return;
            }
            self.rest = self.rest.split_once('\n').map_or("", |(_, after)| after);
        }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.skip_filler();
        self.rest.strip_prefix(token).map(|after| self.rest = after).is_some()
    }

    /// Skips to just after the bracket that closes the current one.
    fn close(&mut self) {
        let mut depth = 1;
        let closing = self.rest.find(|c| {
            depth += i32::from(matches!(c, '[' | '(')) - i32::from(matches!(c, ']' | ')'));
            depth == 0
        });
        self.rest = closing.map_or("", |at| &self.rest[at + 1..]);
    }

    fn word(&mut self) -> &'t str {
        self.skip_filler();
        let length = self.rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(self.rest.len());
        let (word, after) = self.rest.split_at(length);
        self.rest = after;
        word
    }

    fn union(&mut self) -> ExprId {
        if self.nesting == MAX_NESTING {
            return ExprId::UNKNOWN;
        }
        self.nesting += 1;
        let mut alternatives = Exprs::new();
        loop {
            alternatives.push(self.primary());
            if !self.eat("|") {
                self.nesting -= 1;
                return self.b.union(&alternatives);
            }
        }
    }

    /// The types up to the closing bracket, of which at most `wanted` are read.
    fn arguments(&mut self, wanted: usize) -> Exprs {
        let mut arguments = Exprs::new();
        while arguments.len() < wanted && (arguments.is_empty() || self.eat(",")) {
            self.skip_filler();
            if self.rest.starts_with([']', ')']) {
                break;
            }
            arguments.push(self.union());
        }
        self.close();
        arguments
    }

    fn primary(&mut self) -> ExprId {
        if self.eat("[") {
            let items = self.arguments(usize::MAX);
            return self.b.several(&items, Expr::Tuple);
        }
        if self.eat("(") {
            return self.arguments(1).first().copied().unwrap_or(ExprId::UNKNOWN);
        }
        if self.eat("...") {
            return ExprId::NOTHING;
        }
        let mut word = self.word();
        match word {
            "" => return ExprId::UNKNOWN,
            "None" => return ExprId::NOTHING,
            "str" | "int" | "bool" | "float" | "bytes" => return ExprId::PRIMITIVE,
            _ => {}
        }
        let mut target = self.b.name(word, Space::Value).0;
        loop {
            let line = self.b.line_at(self.end - self.rest.len() as u32);
            self.b.refer_at(Role::Mention, target, Some(Name::of(word)), line);
            if !self.eat(".") {
                return self.applied(word, target);
            }
            word = self.word();
            target = self.b.member(target, word);
        }
    }

    /// The type `target[...]`. The forms of `typing` are known by their last name.
    fn applied(&mut self, word: &str, target: ExprId) -> ExprId {
        let wanted = match word {
            "Literal" => 0,
            "Annotated" => 1,
            _ => usize::MAX,
        };
        let arguments = if self.eat("[") { self.arguments(wanted) } else { Exprs::new() };
        let first = arguments.first().copied().unwrap_or(ExprId::UNKNOWN);
        match (word, &arguments[..]) {
            ("Any" | "object" | "Final" | "ClassVar", []) => ExprId::UNKNOWN,
            ("Self", []) => self.this,
            ("Literal" | "TypeGuard" | "TypeIs", _) => ExprId::PRIMITIVE,
            ("Optional" | "Union", [_, ..]) => self.b.union(&arguments),
            ("Annotated" | "ClassVar" | "Final" | "Required" | "NotRequired" | "InitVar" | "Mapped", [_, ..]) => first,
            ("Type" | "type", [_]) => self.b.wrap(first, Expr::ClassOf),
            ("Tuple" | "tuple", [_, ExprId::NOTHING]) => self.b.builtin("tuple", &[first]),
            ("Tuple" | "tuple", [_, ..]) => self.b.several(&arguments, Expr::Tuple),
            ("Callable", &[parameters, returns]) => self.callable(parameters, returns),
            _ => self.b.instance(target, &arguments),
        }
    }

    fn callable(&mut self, parameters: ExprId, returns: ExprId) -> ExprId {
        let mut signature = Signature { returns, ..Signature::new(None) };
        if let Expr::Tuple(parameters) = self.b.facts.expr(parameters) {
            let unnamed = |&declared| Parameter { name: Name::of(""), declared, optional: false, rest: false };
            signature.parameters.extend(self.b.facts.list(parameters).iter().map(unnamed));
        }
        self.b.function(signature)
    }
}
