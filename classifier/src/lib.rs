//! A question's class, and what it names. Rules and features only: there is no model.
//!
//! A question is first tried as a literal form: a regex, a path, a pasted error. If it is English, three things vote:
//! a cue, which is a phrase that may stand anywhere in it; loose signs, which add up; and its overall shape.

mod change;
mod class;
mod cues;
mod evidence;
mod literal;
mod names;
mod past;
mod pattern;
mod period;
mod sub_query;
mod tokens;
mod vocabulary;

pub use class::Class;
pub use past::{Aspect, Past};
pub use period::{Period, Point};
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
    let literal = literal::recognise(question, &tokens).filter(|found| only.is_none_or(|class| class == found.class));
    let mut found = literal.unwrap_or_else(|| match only {
        Some(class) => as_class(question, &tokens, class, String::new()),
        None => by_vote(question, &tokens),
    });
    sub_query::add_details(&mut found.sub_query, &tokens);
    // Whatever the verb, a decision record is wanted with the lines that name it.
    let is_record = |token: &&Token| {
        token.shape != Shape::Word
            && token
                .word
                .strip_prefix("adr")
                .is_some_and(|rest| rest.trim_start_matches(['-', '_', ' ']).parse::<u32>().is_ok())
    };
    if let Some(record) = tokens.iter().find(is_record).filter(|_| found.class != Class::History) {
        (found.sub_query.relation, found.sub_query.names) = (Relation::Mentions, vec![record.text.to_owned()]);
    }
    match found.class {
        Class::History => past::add_past(&mut found.sub_query, question, &tokens),
        Class::BlastRadius | Class::CrossRepoImpact => change::refine(found.class, &mut found.sub_query, &tokens),
        Class::Docs => {
            let library = tokens.iter().find(|token| vocabulary::is_library(token));
            found.sub_query.library = library.map(|token| token.text.to_owned());
        }
        _ => {}
    }
    found
}

fn by_vote(question: &str, tokens: &[Token]) -> Classification {
    let (cued, (shaped, shape)) = (cues::strongest(tokens, None), by_shape(tokens));
    let total = |signs: &evidence::Evidence| match &cued {
        Some(cued) if cued.class == signs.class => signs.weight.max(0) + evidence::CUE,
        _ if shaped == signs.class => signs.weight.max(0) + evidence::SHAPE,
        _ => signs.weight,
    };
    // One word is no sign of anything but itself.
    let all = if tokens.len() > 1 || cued.is_some() { evidence::weigh(tokens) } else { Vec::new() };
    // Of equals, the first wins.
    let Some(mut best) = all.iter().rev().max_by_key(|signs| total(signs)) else {
        return without_cue(question, tokens, shaped, shape);
    };
    if matches!(
        best.class,
        Class::BlastRadius | Class::TypedSymbol | Class::Docs | Class::Identifier | Class::PathQuery
    ) {
        let elsewhere = all
            .iter()
            .find(|signs| signs.class == Class::CrossRepoImpact && total(signs) >= evidence::PLAINLY_ELSEWHERE);
        best = elsewhere.unwrap_or(best);
    }
    match cued.clone().filter(|cued| cued.class == best.class) {
        Some(cued) => cued,
        None if best.class == shaped => without_cue(question, tokens, shaped, shape),
        None => as_class(question, tokens, best.class, format!("has the words {}", best.words.join(", "))),
    }
}

fn as_class(question: &str, tokens: &[Token], class: Class, reason: String) -> Classification {
    Classification {
        reason,
        ..cues::strongest(tokens, Some(class)).unwrap_or_else(|| without_cue(question, tokens, class, ""))
    }
}

fn by_shape<'q>(tokens: &[Token<'q>]) -> (Class, &'static str) {
    let count = |test: fn(&Token<'q>) -> bool| tokens.iter().filter(|token| test(token)).count();
    let (names, code) = (count(Token::is_name), count(Token::is_code));
    let capitalised = count(|token| token.text.starts_with(char::is_uppercase) || token.is_code());
    let grammar = count(|token| token.shape == Shape::Word && vocabulary::is_grammar(&token.word));
    let content = count(|token| token.is_code() || vocabulary::is_content(&token.word));
    let is_mostly_names = code * 2 >= tokens.len() || (names > 0 && capitalised * 3 >= tokens.len() * 2);
    if content == 0 {
        (Class::Unknown, "has no word to search for")
    } else if tokens.len() == 1 || (grammar == 0 && is_mostly_names) || (code > 0 && content == code) {
        (Class::Identifier, "is little but names")
    } else if content == 1 && !is_asking(tokens) {
        (Class::Unknown, "has too little to search for")
    } else {
        (Class::Conceptual, "describes something in words")
    }
}

/// "Where is caching?" has one word to search for, and wants it searched. "Who calls it?" has none.
fn is_asking(tokens: &[Token]) -> bool {
    let has_subject =
        tokens.iter().any(|token| vocabulary::is_content(&token.word) && !vocabulary::is_filler(&token.word));
    has_subject && (vocabulary::is_question_word(&tokens[0].word) || tokens.len() == 2)
}

fn without_cue(question: &str, tokens: &[Token], class: Class, reason: &str) -> Classification {
    let mut sub_query = SubQuery::new(evidence::relation(class, tokens));
    match class {
        Class::Identifier
            if let Some(quoted) =
                tokens.iter().find(|token| token.shape == Shape::Quoted && token.text.contains(' ')) =>
        {
            sub_query.text = Some(Text::Message(quoted.text.to_owned()));
        }
        Class::Identifier if tokens.iter().any(Token::is_name) || tokens.len() == 1 => {
            sub_query.names = names::bag(tokens)
        }
        Class::Identifier => sub_query.text = Some(Text::Message(question.to_owned())),
        Class::ArchitectureShape => sub_query.names = names::parts(sub_query.relation, tokens),
        Class::PathQuery => sub_query.names = names::ends(tokens),
        Class::TypedSymbol | Class::BlastRadius | Class::CrossRepoImpact => {
            sub_query.names = names::subjects(None, tokens)
        }
        _ => {}
    }
    Classification { class, reason: reason.to_owned(), sub_query }
}
