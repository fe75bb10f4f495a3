//! The parts of a bug report or a feature request that say most about where its fix belongs.

use crate::sub_query::meaningful_words;
use crate::tokens::{self, Token};
use crate::vocabulary;

/// A first line that is longer than this is no title, and its first sentence stands in.
const MAX_TITLE_TOKENS: usize = 30;

/// A bug report or a feature request.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// The meaningful words of its first line.
    pub title: Vec<String>,
    /// Those of all that its author wrote, without pasted code and logs.
    pub prose: Vec<String>,
    /// What that prose writes as code, such as `Cart.total` or `cart.py`.
    pub names: Vec<String>,
}

impl Report {
    pub(crate) fn of(text: &str, prose: &str) -> Report {
        let mut title = tokens::split(text.lines().next().unwrap_or_default());
        if title.len() > MAX_TITLE_TOKENS {
            let second_sentence = title.iter().skip(1).position(|token| token.starts_sentence);
            title.truncate(second_sentence.map_or(MAX_TITLE_TOKENS, |at| at + 1));
        }
        let prose = tokens::split(prose);
        let names = title.iter().chain(&prose).filter(|token| token.is_name() && !token.is_quoted_text());
        Report {
            names: names.map(Token::spelling).collect(),
            title: telling_words(&title),
            prose: telling_words(&prose),
        }
    }
}

/// The meaningful words, less those that any report has.
pub(crate) fn telling_words(tokens: &[Token]) -> Vec<String> {
    let mut words = meaningful_words(tokens);
    words.retain(|word| !vocabulary::is_said_of_any_bug(&word.to_lowercase()));
    words
}
