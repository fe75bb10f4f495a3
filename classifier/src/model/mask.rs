//! Hides what a name is, and keeps what kind of thing it looks like, so that a model learns the sentence around it.

use crate::tokens::{Shape, Token};
use crate::{literal, vocabulary};

const SERVICE_ENDINGS: [&str; 8] = ["-service", "-svc", "-api", "-app", "-frontend", "-backend", "-worker", "-gateway"];

pub(super) const NAME: &str = "<name>";

pub(super) fn of(token: &Token) -> String {
    kind(token).unwrap_or_else(|| token.meant()).to_owned()
}

pub(super) fn is_mask(mask: &str) -> bool {
    mask.starts_with('<')
}

fn kind(token: &Token) -> Option<&'static str> {
    let text = token.text;
    let is_upper_case = text.len() > 1 && !text.contains(char::is_lowercase);
    Some(match token.shape {
        _ if token.is_quoted_text() => "<text>",
        _ if token.is_version() => "<version>",
        _ if literal::is_commit(text) => "<hash>",
        _ if token.is_decision_record() => "<record>",
        _ if token.is_arrow() => "->",
        _ if text.parse().is_ok_and(|year: u32| (1990..2100).contains(&year)) => "<year>",
        _ if !text.contains(char::is_alphabetic) => "<number>",
        _ if vocabulary::is_library(token) && token.word != "git" => "<library>",
        _ if SERVICE_ENDINGS.iter().any(|ending| token.word.ends_with(ending)) => "<service>",
        Shape::Word => return None,
        // Acronyms, titles and shouted words mean what they say.
        Shape::Proper
            if is_upper_case || vocabulary::is_grammar(&token.word) || vocabulary::is_calendar(&token.word) =>
        {
            return None;
        }
        Shape::Proper => NAME,
        _ if token.is_route() => "<route>",
        _ if text.starts_with('-') => "<flag>",
        _ if text.starts_with('@') && text.contains('/') => "<package>",
        _ if token.word.ends_with(".md") || token.word.ends_with(".rst") => "<document>",
        _ if token.is_file() => "<file>",
        _ if is_upper_case && text.contains('-') => "<ticket>",
        _ if is_upper_case => "<constant>",
        _ if text.contains('=') => "<assignment>",
        _ => NAME,
    })
}
