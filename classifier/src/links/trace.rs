//! Whether a question asks to be led from an action to its effect.

use super::LinkQuery;
use crate::tokens::Token;
use crate::{Class, Classification, Relation, SubQuery, sub_query};

const PHRASES: &str = "what happens, walk me, walk through, step by step, end to end, end-to-end, all the way, down to, \
    get from, gets from, end up, ends up, take me, path from, way from, chain from, happens when, happens after, \
    front to back, call chain, flow from, what runs, gets run, code runs, leads to, lead to, picks up, kicks off, \
    in between, the chain, see the path, data path, get its data, show me how, click to database, browser to, where does the request, trace it, trace that, trace how";
/// A question with one of these wants something changed, or asks what a change would do.
const OF_CHANGING: &str = "can we, can the, can i, could we, could they, could that, could it, should we, how do i, how can, \
    how to, how should, how would, happens if, would happen, break, breaks, affect, affects, affected";
/// They say how to answer, and not about what.
const OF_TRACING: &str = "happens happen walk step end ends way follow trace flow chain click clicks clicking press presses hit \
    hits button code path someone want need see down get gets show say never actually two reach reaches front back finally \
    runs one";
const OF_MOTION: &str = "get gets reach reaches become becomes turn turns trigger triggers go goes travel travels arrive \
    arrives cause causes into onto then sent i my";
/// A shorter question that starts with "how" names a topic.
const LEAST_WORDS_OF_HOW: usize = 7;
const MAX_WORDS_OF_OUTLINE: usize = 16;

/// How plainly it asks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Wish {
    None,
    /// It asks how something comes about.
    Implied,
    Stated,
}

pub(super) fn wish(text: &str, tokens: &[Token]) -> Wish {
    let lower = text.to_lowercase();
    let spaced = format!(" {} ", lower.replace(|c: char| !c.is_alphanumeric() && c != '-', " "));
    let says = |phrases: &str| phrases.split(", ").any(|phrase| spaced.contains(&format!(" {phrase} ")));
    let has = |words: &[&str]| tokens.iter().any(|token| token.is_one_of(words));
    let is_order = |token: &Token| token.starts_sentence && token.is_one_of(&["follow", "trace"]);
    let has_ends = has(&["from"]) && has(&["to", "into", "until"]);
    let asks_how =
        |pair: &[Token]| pair[0].is_one_of(&["how"]) && pair[1].is_one_of(&["does", "do", "is", "are", "did"]);
    let asks_after_story =
        tokens.iter().skip(1).any(|token| token.starts_sentence && token.is_one_of(&["what", "how"]))
            || (has(&["what"]) && has(&["makes", "triggers", "fires"]));
    // Without that, "how are passwords hashed" asks about a topic.
    let tells_of_motion = OF_MOTION.split(' ').any(|word| has(&[word]));
    // As in "checkout: form to receipt".
    let is_outline = (has_ends && text.contains(','))
        || text.split_once(": ").is_some_and(|(_, ends)| ends.contains(" to ") && !ends.starts_with('"'));
    if says(OF_CHANGING) {
        Wish::None
    } else if says(PHRASES)
        || tokens.iter().any(is_order)
        || lower.contains("flow:")
        || (has_ends && has(&["flow", "path", "how"]))
        || (tokens.iter().any(Token::is_arrow) && tokens.len() > 3)
    {
        Wish::Stated
    } else if tokens.len() >= LEAST_WORDS_OF_HOW
        && ((tokens.windows(2).any(asks_how) && tells_of_motion)
            || asks_after_story
            || (is_outline && tokens.len() <= MAX_WORDS_OF_OUTLINE))
    {
        Wish::Implied
    } else {
        Wish::None
    }
}

pub(crate) fn reading(tokens: &[Token], confidence: f32) -> Classification {
    let keys = tokens.iter().filter(|token| token.is_code()).map(|token| token.text.to_owned()).collect();
    let mut sub_query =
        SubQuery { links: Some(LinkQuery { keys, ..LinkQuery::default() }), ..SubQuery::new(Relation::Trace) };
    sub_query::add_details(&mut sub_query, tokens);
    sub_query.words.retain(|word| !OF_TRACING.split(' ').any(|own| word.eq_ignore_ascii_case(own)));
    // "three steps" and "top 5" are a part of the story.
    sub_query.depth = None;
    sub_query.count = None;
    let reason = "asks for the way from an action to its effect".to_owned();
    Classification { class: Class::PathQuery, confidence, reason, sub_query }
}
