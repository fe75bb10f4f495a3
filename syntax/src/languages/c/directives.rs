//! Includes and macros. A macro's body need not be whole code, so its names are taken from its tokens.

use super::Unit;
use super::conventions::KEYWORDS;
use crate::builder::Signature;
use crate::pack::lists;
use crate::preprocessor::lexer::{Sort, Token};
use crate::{DefId, Definition, Expr, ExprId, Kind, Name, Parameter, Role, ShapeId, Space};

impl Unit<'_> {
    pub(super) fn directive(&mut self, directive: &Token) {
        match directive.directive() {
            ("include" | "import" | "include_next", rest) => self.include(directive, rest),
            ("define", _) => self.define_macro(directive),
            _ => {}
        }
    }

    /// The specifier keeps its angle brackets, and loses its quotes.
    fn include(&mut self, directive: &Token, rest: &str) {
        let quoted = rest.strip_prefix('"').and_then(|rest| rest.split('"').next());
        let Some(specifier) = quoted.or(rest.find('>').map(|end| &rest[..=end])) else { return };
        let range = directive.range();
        let line = self.b.line_at(directive.start as u32);
        let header = self.b.imported_package(specifier, line);
        self.b.import_statements.push(range.start as u32..range.end as u32);
        self.b.refer_at(Role::Import, header, None, line);
        self.b.add_star(ShapeId::MODULE, header);
    }

    fn define_macro(&mut self, directive: &Token) {
        let tokens = directive.inside();
        // One with no value is a guard or a switch.
        let [_, name, rest @ ..] = &tokens[..] else { return };
        let Some(first) = rest.first().filter(|_| name.sort == Sort::Word) else { return };
        let is_function = first.text == "(" && first.start == name.range().end;
        let head =
            if is_function { rest.iter().position(|it| it.text == ")").map_or(rest.len(), |at| at + 1) } else { 0 };
        let (parameters, body) = rest.split_at(head);
        let def = self.macro_definition(if is_function { Kind::Function } else { Kind::Variable }, name, directive);
        let outer = self.b.enter(Some(def));
        self.names_in(body, parameters);
        self.b.leave(outer);
        let value = match body {
            _ if is_function => {
                let any = Parameter { optional: true, rest: true, ..Parameter::required("", ExprId::UNKNOWN) };
                self.b.function(Signature { parameters: [any].into_iter().collect(), ..Signature::new(Some(def)) })
            }
            [alias] if alias.sort == Sort::Word && alias.text != name.text => {
                let original = self.b.scoped(Name::of(alias.text), Space::Value);
                self.b.named(def, original)
            }
            _ => self.b.add(Expr::Named { def, value: ExprId::UNKNOWN }),
        };
        self.offer(Name::of(name.text), Name::ROOT, Space::Value, value, false);
    }

    fn macro_definition(&mut self, kind: Kind, name: &Token, directive: &Token) -> DefId {
        let lines = &self.b.tree.lines;
        let line = lines.at(name.start as u32);
        let column = lines.column(name.start as u32);
        let start_line = lines.at(directive.start as u32);
        let end_line = lines.at(directive.range().end as u32 - 1);
        self.b.facts.definitions.push(Definition {
            column,
            start_line,
            end_line,
            ..Definition::new(name.text.to_owned(), kind, line)
        });
        DefId(self.b.facts.definitions.len() as u32 - 1)
    }

    fn names_in(&mut self, body: &[Token], parameters: &[Token]) {
        for (at, word) in body.iter().enumerate().filter(|(_, token)| token.sort == Sort::Word) {
            let [before, after] = [at.wrapping_sub(1), at + 1].map(|at| body.get(at).map_or("", |it| it.text));
            let is_part = before == "#" || after == "#" || before == "::" || after == "::";
            if is_part || parameters.iter().any(|it| it.text == word.text) || lists(KEYWORDS, word.text) {
                continue;
            }
            let is_member = before == "." || (before == ">" && at > 1 && body[at - 2].text == "-");
            let name = Name::of(word.text);
            let is_tag = matches!(before, "struct" | "union" | "enum");
            let value = match is_member {
                true => self.b.member(ExprId::UNKNOWN, word.text),
                false => self.b.scoped(name, if is_tag { Space::Type } else { Space::Callable }),
            };
            self.b.refer_to_byte(if after == "(" { Role::Call } else { Role::Mention }, value, name, word.start as u32);
        }
    }
}
