//! Patterns over tokens. They are interpreted as they stand: compiling some hundreds of regexes would take longer
//! than a whole search.
//!
//! | Element | Matches |
//! |---|---|
//! | `a\|b`, `affect*` | one of these words; `*` stands for any ending |
//! | `a?` | that, or nothing |
//! | `!a\|b` | nothing, where none of these words comes next |
//! | `$`, `$code`, `$file`, `$folder`, `$lib` | a name; one that is plainly code; a path; a folder; a well-known library |
//! | `$version`, `$hash`, `$route` | such as `v2.1`; a commit's hash; such as `POST /orders` |
//! | `$service`, `$record` | such as `billing-service`; such as `ADR-7` |
//! | `$word`, `$year`, `$sentence` | any word with a meaning of its own; a year; several words in quotes |
//! | `..`, `...` | up to three tokens of the sentence; any number of tokens |
//! | `{}` | a few tokens, which are captured; at the end of a pattern, the rest of the clause |
//! | `{$}` | the same, being a name or one word, with little else |
//! | `^`, `%` | the start of a sentence; the end of a clause |

use std::ops::Range;

use crate::tokens::{Shape, Token};
use crate::vocabulary;

const MAX_CAPTURE: usize = 9;

/// Where a pattern matched, and what it captured.
pub(crate) struct Found {
    pub(crate) span: Range<usize>,
    pub(crate) captures: Vec<Range<usize>>,
}

pub(crate) fn find(pattern: &str, tokens: &[Token]) -> Option<Found> {
    // Nearly every pattern fails here, at little cost.
    let mut required =
        pattern.split(' ').filter(|element| element.starts_with(char::is_alphabetic) && !element.ends_with('?'));
    if !required.all(|words| tokens.iter().any(|token| is_one_of(words, token))) {
        return None;
    }
    let elements: Vec<&str> = pattern.split(' ').collect();
    let mut matcher = Matcher { tokens, captures: Vec::new(), steps: 20_000 };
    let (start, end) = (0..tokens.len()).find_map(|start| Some((start, matcher.run(&elements, start)?)))?;
    Some(Found { span: start..end, captures: matcher.captures })
}

struct Matcher<'t> {
    tokens: &'t [Token<'t>],
    captures: Vec<Range<usize>>,
    /// Bounds the backtracking.
    steps: u32,
}

impl Matcher<'_> {
    /// Where the match ends.
    fn run(&mut self, elements: &[&str], at: usize) -> Option<usize> {
        self.steps = self.steps.checked_sub(1)?;
        let Some((&element, rest)) = elements.split_first() else { return Some(at) };
        let (tokens, next) = (self.tokens, self.tokens.get(at));
        let in_sentence =
            |most: usize| tokens[at..].iter().take(most).take_while(|token| !token.starts_sentence).count();
        match element {
            "^" => next.filter(|token| token.starts_sentence).and_then(|_| self.run(rest, at)),
            "%" => tokens[..at].last().filter(|token| token.ends_clause).and_then(|_| self.run(rest, at)),
            ".." => (at..=at + in_sentence(3)).find_map(|after| self.run(rest, after)),
            "..." => (at..=tokens.len()).find_map(|after| self.run(rest, after)),
            "{}" | "{$}" => self.capture(element == "{$}", rest, at),
            _ if element.starts_with('!') => {
                next.is_none_or(|token| !is_one_of(&element[1..], token)).then(|| self.run(rest, at))?
            }
            _ => {
                let (element, is_optional) =
                    element.strip_suffix('?').map_or((element, false), |element| (element, true));
                let taken = next.filter(|token| fits(element, token)).and_then(|_| self.run(rest, at + 1));
                taken.or_else(|| is_optional.then(|| self.run(rest, at))?)
            }
        }
    }

    fn capture(&mut self, needs_name: bool, rest: &[&str], at: usize) -> Option<usize> {
        let clause = &self.tokens[at..];
        let longest =
            clause.iter().position(|token| token.ends_clause).map_or(clause.len(), |last| last + 1).min(MAX_CAPTURE);
        let shortest = if rest.is_empty() { longest.max(1) } else { 1 };
        (shortest..=longest).find_map(|length| {
            let captured = &clause[..length];
            let words = captured.iter().filter(|token| !vocabulary::is_filler(&token.word)).count();
            let is_one_word = length == 1 || (words == 1 && !vocabulary::is_grammar(&captured[0].word));
            let is_kind_and_word = words == 1 && captured.iter().any(|token| vocabulary::is_kind(&token.word));
            let plain = captured.iter().filter(|token| !token.is_name() && !vocabulary::is_filler(&token.word)).count();
            // With no cue word before it, a slot could swallow a whole topic.
            let is_name = captured.iter().any(Token::is_name) && (plain == 0 || (plain == 1 && at > 0));
            if needs_name && !(is_name || is_one_word || is_kind_and_word) {
                return None;
            }
            self.captures.push(at..at + length);
            self.run(rest, at + length).or_else(|| self.captures.pop().and(None))
        })
    }
}

fn fits(element: &str, token: &Token) -> bool {
    match element {
        "$" => token.is_code() || (token.is_name() && token.text.contains(char::is_lowercase)),
        "$code" => token.is_code(),
        "$file" => token.is_file(),
        "$route" => token.text.starts_with('/') || token.text.contains(" /"),
        "$folder" => token.is_file() && !token.text.rsplit('/').next().is_some_and(|last| last.contains('.')),
        "$service" => ["-service", "-svc", "-api", "-app", "-frontend", "-backend", "-worker"]
            .iter()
            .any(|end| token.word.ends_with(end)),
        "$word" => !vocabulary::is_grammar(&token.word),
        "$year" => token.word.parse().is_ok_and(|year: u32| (2000..2040).contains(&year)),
        "$sentence" => token.shape == Shape::Quoted && token.text.contains(' '),
        "$record" => token.word.starts_with("adr") && token.is_code(),
        "$version" => token.is_version(),
        "$hash" => crate::literal::is_commit(token.text),
        "$lib" => vocabulary::is_library(token),
        _ => is_one_of(element, token),
    }
}

fn is_one_of(words: &str, token: &Token) -> bool {
    // A capitalised word is a name, unless it is an acronym or the title of a document.
    let is_word = match token.shape {
        Shape::Word => true,
        Shape::Proper => {
            token.text.chars().nth(1).is_none_or(|second| !second.is_lowercase()) || vocabulary::is_grammar(&token.word)
        }
        Shape::Code | Shape::Quoted => false,
    };
    let equals =
        |wanted: &str, word: &str| wanted.strip_suffix('*').map_or(wanted == word, |start| word.starts_with(start));
    is_word
        && words
            .split('|')
            .any(|wanted| equals(wanted, &token.word) || token.meant.is_some_and(|meant| equals(wanted, meant)))
}
