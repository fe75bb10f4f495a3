//! A question's class, and what it names. Rules and features only: there is no model.
//!
//! A question is first tried as a literal form (a regex, a path, a pasted error), then against a table of cues,
//! which may stand anywhere in it, and last by its overall shape.

mod class;
mod cues;
mod literal;
mod names;
mod pattern;
mod sub_query;
mod tokens;
mod vocabulary;

pub use class::Class;
pub use sub_query::{Relation, SubQuery, Text};

use tokens::{Shape, Token};

/// How a question was read.
#[derive(Clone, Debug, PartialEq)]
pub struct Classification {
    /// What kind of question it is.
    pub class: Class,
    /// Why, in a few words.
    pub reason: String,
    /// What it asks for, so that no expert has to read English.
    pub sub_query: SubQuery,
}

/// Classifies a question.
pub fn classify(question: &str) -> Classification {
    read(question.trim(), None)
}

/// Reads a question whose class the caller has chosen.
pub fn classify_as(question: &str, class: Class) -> Classification {
    let natural = classify(question);
    let sub_query =
        if natural.class == class { natural.sub_query } else { read(question.trim(), Some(class)).sub_query };
    Classification { class, reason: "given by the caller".to_owned(), sub_query }
}

fn read(question: &str, only: Option<Class>) -> Classification {
    let tokens = tokens::split(question);
    let allowed = |found: &Classification| only.is_none_or(|class| class == found.class);
    let mut found = literal::recognise(question, &tokens)
        .filter(allowed)
        .or_else(|| cues::strongest(&tokens, only))
        .unwrap_or_else(|| match only {
            Some(class) => without_cue(question, &tokens, class, ""),
            None => by_shape(question, &tokens),
        });
    sub_query::add_details(&mut found.sub_query, &tokens);
    found
}

fn by_shape<'q>(question: &str, tokens: &[Token<'q>]) -> Classification {
    let count = |test: fn(&Token<'q>) -> bool| tokens.iter().filter(|token| test(token)).count();
    let (names, code) = (count(Token::is_name), count(Token::is_code));
    let capitalised = count(|token| token.text.starts_with(char::is_uppercase) || token.is_code());
    let grammar = count(|token| token.shape == Shape::Word && vocabulary::is_grammar(&token.word));
    let content = count(|token| token.is_code() || vocabulary::is_content(&token.word));
    let (class, reason) = if tokens.iter().any(vocabulary::is_library) && tokens.len() > 2 && code * 2 <= tokens.len() {
        (Class::Docs, "names an outside library or tool")
    } else if content == 0 {
        (Class::Unknown, "has no word to search for")
    } else if tokens.len() == 1
        || (grammar == 0 && (code * 2 >= tokens.len() || (names > 0 && capitalised * 3 >= tokens.len() * 2)))
    {
        (Class::Identifier, "is only names")
    } else if code > 0 && content == code {
        (Class::Identifier, "is only names, with a few common words")
    } else if content == 1 && grammar > 0 && !vocabulary::is_question_word(&tokens[0].word) {
        (Class::Unknown, "has too little to search for")
    } else {
        (Class::Conceptual, "describes something in words")
    };
    without_cue(question, tokens, class, reason)
}

fn without_cue(question: &str, tokens: &[Token], class: Class, reason: &str) -> Classification {
    let mut sub_query = SubQuery::new(class.usual_relation());
    match class {
        Class::Identifier if tokens.iter().any(Token::is_name) || tokens.len() == 1 => {
            sub_query.names = names::bag(tokens)
        }
        Class::Identifier => sub_query.text = Some(Text::Literal(question.to_owned())),
        Class::PathQuery => sub_query.names = names::ends(tokens),
        Class::TypedSymbol | Class::BlastRadius | Class::CrossRepoImpact => {
            sub_query.names = names::subjects(None, tokens)
        }
        _ => {}
    }
    Classification { class, reason: reason.to_owned(), sub_query }
}
