//! Which symbols or files a question is about.

use crate::tokens::{Shape, Token};
use crate::{Relation, vocabulary};

const MAX_NAMES: usize = 12;

fn is_word(token: &Token, words: &[&str]) -> bool {
    token.shape == Shape::Word && words.contains(&&*token.word)
}

/// Go's `(*Server).Start` is `Server.Start`, and `render(props)` is `render`.
fn spelling(token: &Token) -> String {
    match token.text.strip_prefix("(*") {
        Some(method) => method.replace(')', ""),
        None => token
            .text
            .split('(')
            .next()
            .filter(|name| !name.is_empty() && !token.is_file())
            .unwrap_or(token.text)
            .to_owned(),
    }
}

/// The names in a question that is little else.
pub(crate) fn bag(tokens: &[Token]) -> Vec<String> {
    let is_sentence = tokens.len() > 1
        && tokens.iter().any(|token| token.shape == Shape::Word && vocabulary::is_grammar(&token.word));
    tokens.iter().filter(|token| token.is_name() || !is_sentence).take(MAX_NAMES).map(spelling).collect()
}

/// The one thing that a phrase names: its most code-like word, or else its meaningful words together.
pub(crate) fn named_by(phrase: &[Token]) -> Option<String> {
    if let Some(at) = phrase.iter().skip(1).position(|token| is_word(token, &["of", "in", "on", "inside"])) {
        let (inner, outer) = (&phrase[..=at], &phrase[at + 2..]);
        let is_part =
            inner.iter().any(|token| is_word(token, &["parameter", "param", "argument", "arg", "option", "flag"]));
        let holder = outer
            .iter()
            .find(|token| token.is_name() || !vocabulary::is_filler(&token.word))
            .filter(|token| token.is_name());
        let is_member = inner.iter().any(|token| token.is_name() || vocabulary::is_kind(&token.word))
            || (at == 0 && phrase[1].word != "of");
        return match (named_by(inner).filter(|_| !is_part || holder.is_none()), holder) {
            (Some(name), Some(holder))
                if is_member && !name.contains([' ', '.', ':', '/']) && !vocabulary::is_library(holder) =>
            {
                Some(format!("{}{}{name}", spelling(holder), if holder.is_file() { ':' } else { '.' }))
            }
            (Some(name), _) if !outer.iter().any(Token::is_name) || inner.iter().any(Token::is_name) => Some(name),
            _ => named_by(outer),
        };
    }
    let first = |test: fn(&Token) -> bool| phrase.iter().find(|token| test(token)).map(spelling);
    let is_class_like = |token: &Token| token.shape == Shape::Proper && token.text.contains(char::is_lowercase);
    first(|token| token.is_code() && !token.text.starts_with("--")).or_else(|| first(is_class_like)).or_else(|| {
        let is_noise =
            |token: &&Token| token.shape == Shape::Word && vocabulary::is_filler(token.meant.unwrap_or(&token.word));
        // After another word, "repository" is a part of the name.
        let goes_on = |token: &&Token| !is_noise(token) || is_word(token, &["repository", "repo"]);
        let words: Vec<&str> = phrase.iter().skip_while(is_noise).take_while(goes_on).map(|token| token.text).collect();
        (!words.is_empty()).then(|| words.join(" "))
    })
}

/// What a cue's slot names. A symbol may be called `get` or `of`, so a lone word there counts even if it is common.
pub(crate) fn in_slot(slot: &[Token]) -> Option<String> {
    let is_pronoun = |token: &Token| {
        is_word(
            token,
            &["it", "this", "that", "them", "these", "those", "one", "there", "here", "anything", "something"],
        )
    };
    let mut bare = slot
        .iter()
        .filter(|token| slot.len() == 1 || !(is_word(token, &["the", "a"]) || vocabulary::is_kind(&token.word)));
    named_by(slot).or_else(|| bare.next().filter(|only| bare.next().is_none() && !is_pronoun(only)).map(spelling))
}

/// What a question is about: what its cue's slot names, else what the rest of it does.
pub(crate) fn subjects<'q>(slot: Option<&[Token<'q>]>, tokens: &[Token<'q>]) -> Vec<String> {
    let is_separator = |token: &Token| is_word(token, &["and", "or"]);
    let listed: Vec<&[Token]> = slot.into_iter().flat_map(|slot| slot.split(is_separator)).collect();
    if listed.len() > 1 && listed.iter().all(|item| item.iter().any(Token::is_name)) {
        return listed.into_iter().filter_map(named_by).collect();
    }
    let is_lone = |slot: &[Token]| matches!(slot, [only] if !is_word(only, &["to", "of", "in", "is", "return"]) || only.ends_clause);
    let by_strength = [Token::is_code, Token::is_name, |_: &Token| true];
    let from_slot = |is_strong: fn(&Token<'q>) -> bool| {
        slot.filter(|slot| is_lone(slot) || slot.iter().any(is_strong)).and_then(in_slot)
    };
    let from_rest = |is_strong: fn(&Token<'q>) -> bool| {
        tokens
            .split_inclusive(|token| token.ends_clause)
            .filter(|clause| clause.iter().any(is_strong))
            .find_map(named_by)
    };
    let strong = from_slot(Token::is_code).or_else(|| from_rest(Token::is_code)).or_else(|| from_slot(Token::is_name));
    strong
        .or_else(|| slot.and_then(in_slot))
        .or_else(|| by_strength.into_iter().find_map(from_rest))
        .into_iter()
        .collect()
}

/// The start and the end of a path that no cue has marked. One name alone is the start of a flow.
pub(crate) fn ends<'q>(tokens: &[Token<'q>]) -> Vec<String> {
    let pick = |test: fn(&Token<'q>) -> bool| (0..tokens.len()).filter(|&at| test(&tokens[at])).collect::<Vec<_>>();
    let words = pick(|token| token.is_name() || !vocabulary::is_filler(&token.word));
    let is_marked =
        |at: usize, marks: &[&str]| tokens[at.saturating_sub(2)..at].iter().any(|before| is_word(before, marks));
    let (code, mut names) = (pick(Token::is_code), pick(Token::is_name));
    names.extend(
        words.iter().filter(|&&at| !tokens[at].is_name() && at > 0 && is_word(&tokens[at - 1], &["from", "to", "at"])),
    );
    names.sort_unstable();
    let found = if code.len() > 1 {
        code
    } else if names.is_empty() {
        words
    } else {
        names
    };
    match found[..] {
        [first, .., last] if is_marked(last, &["from", "starting"]) => {
            vec![spelling(&tokens[last]), spelling(&tokens[first])]
        }
        [first, .., last] => vec![spelling(&tokens[first]), spelling(&tokens[last])],
        _ => found.iter().map(|&only| spelling(&tokens[only])).collect(),
    }
}

/// The `X` of "via X".
pub(crate) fn waypoint(tokens: &[Token]) -> Option<String> {
    tokens
        .windows(2)
        .find(|pair| {
            is_word(&pair[0], &["via", "through"])
                && (pair[1].is_name() || (pair[1].ends_clause && !vocabulary::is_filler(&pair[1].word)))
        })
        .map(|pair| spelling(&pair[1]))
}

/// The `B` of "B via X".
pub(crate) fn before_waypoint<'t, 'q>(slot: &'t [Token<'q>]) -> &'t [Token<'q>] {
    let at = slot.iter().position(|token| is_word(token, &["via", "through"]));
    &slot[..at.filter(|&at| at > 0).unwrap_or(slot.len())]
}

/// The folders and files that a question about the whole is narrowed to, or the symbol that it may call dead.
pub(crate) fn parts(relation: Relation, tokens: &[Token]) -> Vec<String> {
    let is_part = |token: &&Token| token.is_file() || (token.is_code() && relation == Relation::DeadCode);
    tokens.iter().filter(is_part).map(spelling).collect()
}
