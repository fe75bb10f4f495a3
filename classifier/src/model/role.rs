//! The features that tell what part a token plays.

use super::features::{Features, hash};
use super::{Sentence, mask};
use crate::tokens::{Shape, Token};
use crate::{Intent, Presence, vocabulary};

/// Words this near a token count for it wherever they stand.
const WINDOW: usize = 5;

/// What part a token plays in its question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A word of the question, or a name that only gives context.
    Other,
    /// What is asked about, or an end of a path.
    Subject,
    /// The class or the file that the subject is in.
    Holder,
    /// What a path must pass through.
    Waypoint,
}

impl Role {
    /// In the order of the model's outputs.
    pub const ALL: [Role; 4] = [Role::Other, Role::Subject, Role::Holder, Role::Waypoint];
}

pub(super) fn features(sentence: &Sentence, intent: Intent, presence: Option<&[Presence]>) -> Vec<Features> {
    let known = |at: usize| match presence.map(|presence| presence[at]) {
        None => "no index",
        Some(Presence::Absent) => "absent",
        Some(Presence::Minor) => "minor",
        Some(Presence::Defined) => "defined",
    };
    let goal = if intent == Intent::PATH { "two ends" } else { intent.class.as_str() };
    let token = |at| TokenInSentence { sentence, at, goal, intent: intent.name, known: &known }.features();
    (0..sentence.tokens.len()).map(token).collect()
}

struct TokenInSentence<'a> {
    sentence: &'a Sentence<'a>,
    at: usize,
    /// What kind of subjects the question has.
    goal: &'a str,
    intent: &'a str,
    known: &'a dyn Fn(usize) -> &'static str,
}

impl TokenInSentence<'_> {
    fn features(&self) -> Features {
        let mut features = Features::default();
        features.add_dense([1.0]);
        self.add_own(&mut features);
        self.add_neighbours(&mut features);
        self.add_rivals(&mut features);
        features
    }

    fn token(&self) -> &Token<'_> {
        &self.sentence.tokens[self.at]
    }

    fn look(&self) -> &'static str {
        match self.token().shape {
            Shape::Code | Shape::Quoted => "code",
            Shape::Proper => "proper",
            Shape::Word if vocabulary::is_grammar(&self.token().word) => "grammar",
            Shape::Word if vocabulary::is_filler(&self.token().word) => "filler",
            Shape::Word if self.token().text.starts_with(char::is_uppercase) => "capitalised",
            Shape::Word => "word",
        }
    }

    fn add_own(&self, features: &mut Features) {
        let mask = &self.sentence.masks[self.at];
        let look = self.look();
        let known = (self.known)(self.at);
        let kind = if mask::is_mask(mask) { mask } else { look };
        features.add(&["word", mask], 1.0);
        features.add(&["word", mask, self.goal], 0.7);
        features.add(&["known", look, known], 1.0);
        features.add(&["known", kind, known, self.goal], 0.7);
        features.add(&["kind", kind, look, self.goal, self.intent], 0.7);
        let ending = &mask[mask.floor_char_boundary(mask.len().saturating_sub(2))..];
        features.add(&["ending", ending], 0.5);
    }

    fn add_neighbours(&self, features: &mut Features) {
        let [before, after] = [true, false].map(|is_before| self.neighbours(is_before));
        let [b1, b2, b3] = [0, 1, 2].map(|at| before.get(at).copied().unwrap_or("|"));
        let [a1, a2] = [0, 1].map(|at| after.get(at).copied().unwrap_or("|"));
        let is_telling =
            |word: &&&str| !matches!(**word, "the" | "a" | "an" | "our" | "this") && !vocabulary::is_kind(word);
        let telling_before = before.iter().find(is_telling).unwrap_or(&"|");
        let telling_after = after.iter().find(is_telling).unwrap_or(&"|");
        let group = if self.token().is_name() { "name" } else { "plain" };
        let contexts: [&[&str]; 8] = [
            &["before", b1],
            &["after", a1],
            &["before", b2, b1],
            &["before", b3, b2, b1],
            &["after", a1, a2],
            &["around", b1, a1],
            &["telling before", telling_before, self.goal],
            &["telling after", telling_after, self.goal],
        ];
        for context in contexts {
            features.add(context, 0.7);
            features.add(&[context, &[group]].concat(), 0.7);
        }
        let mask = &self.sentence.masks[self.at];
        features.add(&["with before", b1, mask], 0.7);
        features.add(&["with after", mask, a1], 0.7);
        for (side, words) in [("left", &before), ("right", &after)] {
            features.add_block(words.iter().take(WINDOW).map(|word| hash(&[side, group, word])).collect(), 0.8);
        }
        if self.token().is_name() {
            let clause = before.iter().chain(&after);
            features.add_block(clause.map(|word| hash(&["clause", self.goal, word])).collect(), 1.0);
        }
    }

    /// The rest of the token's clause on one side, the nearest first.
    fn neighbours(&self, is_before: bool) -> Vec<&str> {
        let Sentence { tokens, masks, .. } = self.sentence;
        if is_before {
            let clause = (0..self.at).rev().take_while(|&at| !tokens[at].ends_clause);
            return clause.map(|at| masks[at].as_str()).collect();
        }
        let clause = (self.at + 1..tokens.len()).take_while(|&at| !tokens[at - 1].ends_clause);
        self.token().is_possessive.then_some("'s").into_iter().chain(clause.map(|at| masks[at].as_str())).collect()
    }

    /// A token is the subject less often where a likelier one stands in the sentence that asks.
    fn add_rivals(&self, features: &mut Features) {
        let Sentence { tokens, masks, asking } = self.sentence;
        let is_rival = |at: &usize| {
            let is_symbol = matches!(masks[*at].as_str(), mask::NAME | "<file>" | "<constant>" | "<route>");
            *at != self.at && is_symbol && (tokens[*at].is_code() || (self.known)(*at) != "absent")
        };
        let count = |range: std::ops::Range<usize>| range.filter(is_rival).count().min(2).to_string();
        let place = match self.at {
            at if at < asking.start => "context before",
            at if at >= asking.end => "context after",
            _ => "asking",
        };
        let has_pronoun = tokens[asking.clone()].iter().any(|token| token.is_one_of(&["it", "its", "that", "them"]));
        let pronoun = if has_pronoun { "pronoun" } else { "no pronoun" };
        let look = self.look();
        let known = (self.known)(self.at);
        let earlier = count(0..self.at);
        let later = count(self.at..tokens.len());
        let asked = count(asking.clone());
        features.add(&["rivals", look, place, &asked, pronoun], 1.0);
        features.add(&["rivals", look, place, &asked, self.goal], 1.0);
        features.add(&["order", look, &earlier, &later, self.goal, self.intent], 1.0);
        features.add(&["all rivals", look, known, &count(0..tokens.len()), self.goal], 1.0);
    }
}
