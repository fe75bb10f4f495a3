//! Which branches of each `#if` are parsed: all, one after the other, if each is made of whole statements.

use std::ops::Range;

use super::lexer::{Sort, Token};

/// A conditional that has not ended yet.
struct Open {
    start: usize,
    /// The place of the current branch's first token among those that are kept, and of its first byte.
    branch: (usize, usize),
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Reading,
    /// In `#if 0`.
    Disabled,
    /// An earlier branch has left something open, which this one would open again.
    Passing,
}

#[derive(Default)]
pub(crate) struct Branches<'s> {
    /// The tokens of the branches that are read.
    pub(crate) code: Vec<Token<'s>>,
    /// Their `#define` and `#include` lines, and the like.
    pub(crate) directives: Vec<Token<'s>>,
    /// All that the grammar must not see.
    pub(crate) hidden: Vec<Range<usize>>,
    /// The first conditional of which code that some build uses was left out.
    pub(crate) first_cut: Option<usize>,
}

pub(crate) fn branches<'s>(tokens: &[Token<'s>]) -> Branches<'s> {
    let mut out = Branches::default();
    let mut open = Vec::<Open>::new();
    let mut skipping = 0;
    for &token in tokens {
        if token.sort != Sort::Directive {
            out.code.extend((skipping == 0).then_some(token));
            continue;
        }
        out.hidden.push(token.range());
        let (name, condition) = token.directive();
        let branch = (out.code.len(), token.start);
        let is_disabled = condition.split(['/', ' ']).next() == Some("0");
        let mut state = if is_disabled { State::Disabled } else { State::Reading };
        match name {
            "if" | "ifdef" | "ifndef" => open.push(Open { start: token.start, branch, state }),
            "elif" | "elifdef" | "elifndef" | "else" | "endif" => {
                let Some(last) = open.pop() else { continue };
                if last.state != State::Reading {
                    skipping -= 1;
                    out.hidden.extend((skipping == 0).then_some(last.branch.1..token.start));
                }
                if name == "endif" {
                    continue;
                }
                if last.state == State::Passing || !is_whole(&out.code[last.branch.0..]) {
                    state = State::Passing;
                    out.first_cut.get_or_insert(last.start);
                }
                open.push(Open { start: last.start, branch, state });
            }
            _ => {
                out.directives.extend((skipping == 0).then_some(token));
                continue;
            }
        }
        skipping += usize::from(state != State::Reading);
    }
    out
}

/// Whether code closes what it opens, and ends where a statement or an item of a list does.
fn is_whole(code: &[Token]) -> bool {
    let step = |token: &Token| match token.text {
        "(" | "{" => 1,
        ")" | "}" => -1,
        _ => 0,
    };
    let ends_whole = |last: &Token| matches!(last.text, ";" | "}" | "," | ":" | "]") || last.text.ends_with('"');
    code.last().is_none_or(ends_whole) && code.iter().map(step).sum::<i64>() == 0
}
