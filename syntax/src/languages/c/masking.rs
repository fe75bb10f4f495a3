//! Blanks the macros that would confuse the grammar. No header is read, so they are known by their spelling and place.

use std::ops::Range;

use crate::pack::lists;
use crate::preprocessor::blank;
use crate::preprocessor::lexer::{Sort, Token};

/// A macro's arguments are at most so many tokens.
const MAX_ARGUMENT_TOKENS: usize = 400;
const MAX_TYPE_TOKENS: usize = 12;

pub(super) fn is_primitive(word: &str) -> bool {
    matches!(
        word,
        "void" | "int" | "char" | "long" | "short" | "float" | "double" | "bool" | "unsigned" | "signed" | "auto"
    )
}

fn is_qualifier(word: &str) -> bool {
    matches!(
        word,
        "const"
            | "volatile"
            | "static"
            | "extern"
            | "inline"
            | "constexpr"
            | "virtual"
            | "explicit"
            | "typedef"
            | "struct"
            | "class"
            | "union"
            | "enum"
            | "typename"
            | "mutable"
            | "friend"
            | "register"
            | "thread_local"
    )
}

/// Whether a name may follow the word without being declared by it.
fn leads_expression(word: &str) -> bool {
    matches!(
        word,
        "return"
            | "else"
            | "case"
            | "goto"
            | "new"
            | "delete"
            | "throw"
            | "do"
            | "sizeof"
            | "using"
            | "namespace"
            | "operator"
            | "if"
            | "while"
            | "for"
            | "switch"
            | "public"
            | "private"
            | "protected"
            | "co_return"
            | "co_await"
    )
}

pub(super) fn is_upper(word: &str) -> bool {
    word.len() > 2 && !word.bytes().any(|byte| byte.is_ascii_lowercase())
}

/// Such as `__init`, but not the compiler's own words, nor a type such as `__u32`.
fn is_reserved_attribute(word: &str) -> bool {
    let is_type = || word.ends_with(|c: char| c.is_ascii_digit()) || word.ends_with("_t");
    let is_of_grammar = || word.ends_with("__") && word != "__attribute__";
    (word.starts_with("__") && !is_type() && !is_of_grammar())
        || (word.starts_with(['a', 'n']) && lists("asmlinkage noinline notrace noinstr noinline_for_stack", word))
}

struct Masker<'m, 's> {
    source: &'s str,
    tokens: &'m [Token<'s>],
    /// The tokens so far that were not blanked.
    kept: Vec<Token<'s>>,
    /// For each parenthesis that is open, whether it starts a declared function's parameters.
    open: Vec<bool>,
    /// The same of the last one that was closed.
    has_closed_parameters: bool,
}

pub(super) fn mask(source: &str, tokens: &[Token], bytes: &mut [u8]) {
    let mut masker = Masker {
        source,
        tokens,
        kept: Vec::with_capacity(tokens.len()),
        open: Vec::new(),
        has_closed_parameters: false,
    };
    let mut at = 0;
    while let Some(&token) = tokens.get(at) {
        let is_macro = token.sort == Sort::Word && (is_upper(token.text) || is_reserved_attribute(token.text));
        if is_macro && let Some(end) = masker.end_of_attribute(at) {
            blank(bytes, token.start..tokens[end - 1].range().end);
            at = end;
            continue;
        }
        if let Some(hidden) = masker.type_in_first_argument(at, is_macro) {
            blank(bytes, tokens[hidden.start].start..tokens[hidden.end - 1].range().end);
        }
        if masker.is_empty_default(at) {
            (bytes[tokens[at + 1].start], bytes[tokens[at + 2].start]) = (b'0', b' ');
        }
        if token.sort == Sort::Word
            && let Some(gap) = masker.missing_semicolon(at, is_macro)
        {
            bytes[gap] = b';';
        }
        masker.keep(token);
        at += 1;
    }
}

impl<'s> Masker<'_, 's> {
    fn text(&self, at: usize) -> &'s str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    fn is_word(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|token| token.sort == Sort::Word)
    }

    /// The token that many before the current one. The file starts as if after a statement.
    fn back(&self, count: usize) -> Token<'s> {
        let start = Token { sort: Sort::Sign, text: ";", start: 0 };
        self.kept.len().checked_sub(count).map_or(start, |at| self.kept[at])
    }

    fn keep(&mut self, token: Token<'s>) {
        match token.text {
            "(" => {
                let name = self.back(1);
                let before = self.back(2);
                let is_after_type = (before.sort == Sort::Word && !leads_expression(before.text))
                    || matches!(before.text, "*" | "&" | "~" | "::")
                    || (before.text == ">" && self.back(3).text != "-");
                self.open.push(name.sort == Sort::Word && !leads_expression(name.text) && is_after_type);
            }
            ")" => self.has_closed_parameters = self.open.pop().unwrap_or(false),
            _ => {}
        }
        self.kept.push(token);
    }

    /// The place after a word and its arguments, if it has any.
    fn after_arguments(&self, word: usize) -> usize {
        let mut depth = 0;
        for at in (word + 1..self.tokens.len()).take(MAX_ARGUMENT_TOKENS).take_while(|_| self.text(word + 1) == "(") {
            depth += i32::from(self.text(at) == "(") - i32::from(self.text(at) == ")");
            if depth == 0 {
                return at + 1;
            }
        }
        word + 1
    }

    fn end_of_attribute(&self, at: usize) -> Option<usize> {
        let end = self.after_arguments(at);
        let word = self.text(at);
        let is_bare = end == at + 1;
        let is_attribute = word == "__attribute__"
            || (!is_bare && self.is_part_of_string(end))
            || self.is_before_class_name(end)
            || self.is_after_declarator(end)
            || ((is_bare || !is_upper(word)) && self.is_before_type(end))
            || (is_bare && (self.is_before_name(at) || self.stands_alone(at)));
        is_attribute.then_some(end)
    }

    /// `"expected " QUOTED("=")`.
    fn is_part_of_string(&self, end: usize) -> bool {
        self.back(1).text.starts_with('"') || self.text(end).starts_with('"')
    }

    /// The `const auto` of `TRY_ASSIGN(const auto reply, …);`.
    fn type_in_first_argument(&self, at: usize, is_macro: bool) -> Option<Range<usize>> {
        if !(is_macro && self.text(at + 1) == "(" && self.starts_statement()) {
            return None;
        }
        let is_of_type = |at: usize| self.is_word(at) || matches!(self.text(at), "::" | "&" | "*");
        let comma = (at + 2..at + MAX_TYPE_TOKENS).find(|&it| !is_of_type(it)).filter(|&it| self.text(it) == ",")?;
        let is_declaration = comma > at + 3 && self.is_word(comma - 1) && self.is_word(comma - 2);
        (is_declaration && self.text(self.after_arguments(at)) == ";").then_some(at + 2..comma - 1)
    }

    /// The grammar has no braces as a parameter's default.
    fn is_empty_default(&self, at: usize) -> bool {
        self.text(at) == "=" && !self.open.is_empty() && [self.text(at + 1), self.text(at + 2)] == ["{", "}"]
    }

    /// `class EXPORT Table {`.
    fn is_before_class_name(&self, end: usize) -> bool {
        matches!(self.back(1).text, "class" | "struct")
            && self.is_word(end)
            && self.text(end) != "final"
            && matches!(self.text(end + 1), "{" | ":" | "final")
    }

    /// `int count GUARDED_BY(lock);` and `void stop() const NOEXCEPT {`.
    fn is_after_declarator(&self, end: usize) -> bool {
        let last = self.back(1);
        let before = self.back(2);
        let is_declarator = match last.text {
            ")" => self.has_closed_parameters,
            "const" | "override" | "noexcept" | "final" => matches!(before.text, ")" | "const" | "noexcept"),
            "]" => self.text(end) != "{",
            word if last.sort == Sort::Word
                && !is_primitive(word)
                && !is_qualifier(word)
                && !leads_expression(word) =>
            {
                let is_type = before.sort == Sort::Word && !is_qualifier(before.text) && !leads_expression(before.text);
                is_type
                    || matches!(before.text, "*" | "&" | ">")
                    || (before.text == "const" && self.back(3).text == "*")
            }
            _ => false,
        };
        let next = self.text(end);
        is_declarator
            && (matches!(next, ";" | "{" | "=" | "," | ":" | "override" | "const")
                || (self.is_word(end) && (is_upper(next) || is_reserved_attribute(next))))
    }

    /// `EXPORT const Table *open(…)`.
    fn is_before_type(&self, mut at: usize) -> bool {
        while matches!(self.text(at), "const" | "volatile") {
            at += 1;
        }
        let word = self.text(at);
        let next = self.text(at + 1);
        let is_declaring =
            (self.is_word(at + 1) && !is_reserved_attribute(next)) || matches!(next, "*" | "&" | "::" | "<");
        self.is_word(at)
            && !leads_expression(word)
            && (is_primitive(word) || is_qualifier(word) || (is_declaring && !self.is_method_name(at)))
    }

    /// Whether `Table::open(` starts here, which needs the type before it.
    fn is_method_name(&self, mut at: usize) -> bool {
        let first = at;
        while self.text(at + 1) == "::" {
            at += 2;
        }
        at > first && self.text(at + 1) == "("
    }

    /// `int __init start(void)`, `void __user *to` and `int CALLBACK run(…)`.
    fn is_before_name(&self, at: usize) -> bool {
        let last = self.back(1);
        let is_after_type = last.sort == Sort::Word && !is_qualifier(last.text) && !leads_expression(last.text);
        ((is_after_type || last.text == "*") && self.is_word(at + 1)) || (is_after_type && self.text(at + 1) == "*")
    }

    fn starts_statement(&self) -> bool {
        self.open.is_empty() && matches!(self.back(1).text, ";" | "{" | "}" | ":" | ")")
    }

    /// Whether the token at this place starts a later line, and a declaration or the end of a block.
    fn starts_anew(&self, at: usize) -> bool {
        let gap = self.tokens.get(at).map_or("\n", |next| &self.source[self.tokens[at - 1].range().end..next.start]);
        gap.contains('\n') && (self.is_word(at) || matches!(self.text(at), "}" | ""))
    }

    /// A macro on a line of its own that is no function's result type, nor the last item of a list.
    fn stands_alone(&self, at: usize) -> bool {
        self.starts_statement()
            && self.starts_anew(at + 1)
            && self.text(at + 2) != "("
            && self.text(at + 1) != "}"
            && !self.is_method_name(at + 1)
    }

    /// The space after a macro that is a whole statement, or the head of a loop, and needs no semicolon.
    fn missing_semicolon(&self, at: usize, is_macro: bool) -> Option<usize> {
        let word = self.text(at);
        let is_loop =
            word.len() > 6 && ["for_each", "foreach", "FOR_EACH", "FOREACH"].iter().any(|it| word.contains(it));
        if !(is_macro || is_loop) || !self.starts_statement() {
            return None;
        }
        let end = Some(self.after_arguments(at)).filter(|&end| end > at + 1)?;
        let is_missing = if is_loop {
            self.is_word(end) || self.text(end) == "{"
        } else {
            self.starts_anew(end) && self.text(end) != "}"
        };
        let gap = self.tokens[end - 1].range().end;
        (is_missing && self.source.as_bytes().get(gap).is_some_and(u8::is_ascii_whitespace)).then_some(gap)
    }
}
