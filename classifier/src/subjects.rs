//! Which symbols or files a question is about. The model weighs each token's looks, its neighbours, and whether the
//! index has it.

use std::ops::Range;

use crate::model::{DIRECTION, ROLE, Role, Sentence};
use crate::tokens::Token;
use crate::{Class, Intent, LookUp, Presence, Relation, vocabulary};

const MAX_NAMES: usize = 12;
/// Where a question must have a subject, a token this likely to be it will do.
const LEAST_PROBABILITY: f32 = 0.02;
/// A folder's name has few spaces.
const MAX_WORDS_BEFORE_PATH: usize = 3;
const PARAMETERS: [&str; 7] = ["parameter", "param", "argument", "arg", "option", "flag", "kwarg"];

/// A question's tokens, each with how likely it is to play each part.
pub(crate) struct Subjects<'a, 'q> {
    sentence: &'a Sentence<'q>,
    intent: Intent,
    index: Option<&'a dyn LookUp>,
    probabilities: Vec<Vec<f32>>,
}

impl<'a, 'q> Subjects<'a, 'q> {
    pub(crate) fn new(
        sentence: &'a Sentence<'q>,
        intent: Intent,
        index: Option<&'a dyn LookUp>,
        presence: Option<&[Presence]>,
    ) -> Subjects<'a, 'q> {
        let probabilities = sentence.role_features(intent, presence).iter().map(|token| ROLE.predict(token)).collect();
        Subjects { sentence, intent, index, probabilities }
    }

    /// The names, in the order of a [`SubQuery`](crate::SubQuery).
    pub(crate) fn names(&self) -> Vec<String> {
        if self.intent == Intent::PATH {
            return self.ends();
        }
        let mut spans = self.spans(Role::Subject, usize::from(self.needs_subject()));
        if let Some(best) = spans.first().cloned() {
            let all = spans.clone();
            spans.retain(|span| *span == best || self.are_listed(&best, span, &all));
        }
        spans.sort_by_key(|span| span.start);
        let mut names: Vec<String> = Vec::new();
        for span in &spans {
            let name = if spans.len() == 1 { self.with_holder(span) } else { self.name(span) };
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// The likeliest subject, if it is one token.
    pub(crate) fn lone_token(&self) -> Option<&Token<'q>> {
        match self.spans(Role::Subject, 0).first().map(|span| &self.sentence.tokens[span.clone()]) {
            Some([token]) => Some(token),
            _ => None,
        }
    }

    fn needs_subject(&self) -> bool {
        let may_lack_one = matches!(self.intent.class, Class::ArchitectureShape | Class::History);
        !may_lack_one && self.intent.relation != Relation::Tests
    }

    /// Whether two subjects are items of one list, with only other items and words such as "and" between them.
    fn are_listed(&self, a: &Range<usize>, b: &Range<usize>, all: &[Range<usize>]) -> bool {
        let tokens = &self.sentence.tokens;
        let joins = |at: usize| {
            let is_link =
                tokens[at].is_one_of(&["and", "or", "the", "also", "plus"]) || vocabulary::is_kind(&tokens[at].word);
            is_link || all.iter().any(|span| span.contains(&at))
        };
        let mut between = a.end.min(b.end)..a.start.max(b.start);
        let last = a.start.max(b.start);
        let has_link = !between.is_empty() || tokens[last - 1].ends_clause || tokens[last].is_name();
        self.intent != Intent::FLOW && has_link && !tokens[last].starts_sentence && between.all(joins)
    }

    fn probability(&self, at: usize, role: Role) -> f32 {
        self.probabilities[at][role as usize]
    }

    /// The runs of tokens that play a part, the likeliest first. Doubtful ones are added until there are `wanted`.
    fn spans(&self, role: Role, wanted: usize) -> Vec<Range<usize>> {
        let mut order: Vec<usize> = (0..self.probabilities.len()).collect();
        order.sort_by(|&a, &b| self.probability(b, role).total_cmp(&self.probability(a, role)));
        let mut spans: Vec<Range<usize>> = Vec::new();
        for at in order {
            let token = &self.sentence.tokens[at];
            let least = if spans.len() >= wanted {
                0.5
            } else if token.is_code() {
                0.0
            } else {
                LEAST_PROBABILITY
            };
            let is_repeat =
                |span: &Range<usize>| span.contains(&at) || self.sentence.tokens[span.start].text == token.text;
            if self.probability(at, role) >= least && spans.len() < MAX_NAMES && !spans.iter().any(is_repeat) {
                spans.push(self.phrase_around(at, role));
            }
        }
        spans
    }

    /// A subject in words, such as "the mail queue", is several tokens.
    fn phrase_around(&self, at: usize, role: Role) -> Range<usize> {
        let tokens = &self.sentence.tokens;
        if tokens[at].is_code() {
            return at..at + 1;
        }
        let least = 0.3 * self.probability(at, role).min(0.6);
        let belongs = |other: &usize| {
            let token = &tokens[*other];
            !token.is_code() && !vocabulary::is_grammar(&token.word) && self.probability(*other, role) >= least
        };
        let before = (0..at).rev().take_while(|&other| belongs(&other) && !tokens[other].ends_clause).count();
        let after =
            (at + 1..tokens.len()).take_while(|&other| belongs(&other) && !tokens[other - 1].ends_clause).count();
        at - before..at + after + 1
    }

    fn name(&self, span: &Range<usize>) -> String {
        match &self.sentence.tokens[span.clone()] {
            [path] if path.is_file() && !path.is_route() => {
                self.path_with_spaces(span.start).unwrap_or(path.spelling())
            }
            [token] => token.spelling(),
            words => words.iter().map(|token| token.text).collect::<Vec<_>>().join(" "),
        }
    }

    /// `My App/main.ts`, where only `App/main.ts` looks like a path.
    fn path_with_spaces(&self, at: usize) -> Option<String> {
        let tokens = &self.sentence.tokens;
        let starting_at =
            |first: usize| tokens[first..=at].iter().map(|token| token.text).collect::<Vec<_>>().join(" ");
        let paths = (at.saturating_sub(MAX_WORDS_BEFORE_PATH)..=at).rev().map(starting_at);
        paths.into_iter().find(|path| self.is_defined(path) == Some(true))
    }

    /// None if there is no index to ask.
    fn is_defined(&self, name: &str) -> Option<bool> {
        self.index.map(|index| index.presence(&[name]) != [Presence::Absent])
    }

    /// `Cart.total` for "the total method of Cart", and `parse` for "the strict parameter of parse".
    fn with_holder(&self, span: &Range<usize>) -> String {
        let tokens = &self.sentence.tokens;
        let name = self.name(span);
        let holders = self.spans(Role::Holder, 0);
        let Some(holder) = holders.iter().find(|holder| *holder != span && tokens[holder.start].is_name()) else {
            return name;
        };
        let beside = &tokens[span.start.saturating_sub(1)..tokens.len().min(span.end + 1)];
        let is_file = tokens[holder.start].is_file();
        let holder = self.name(holder);
        if beside.iter().any(|token| token.is_one_of(&PARAMETERS)) && !is_file {
            return holder;
        }
        let joined = format!("{holder}{}{name}", if is_file { ':' } else { '.' });
        let can_join = !name.contains([' ', ':', '/']) && (is_file || !name.contains('.'));
        let is_text = self.intent.class == Class::Identifier;
        // A member that the holder lacks is still asked for as the holder's, unless the holder is no symbol here.
        let is_meant = || self.is_defined(&joined) != Some(false) || self.is_defined(&holder) == Some(true);
        if can_join && !is_text && is_meant() { joined } else { name }
    }

    /// A path's start, any waypoint, and its end.
    fn ends(&self) -> Vec<String> {
        let waypoint = self.spans(Role::Waypoint, 0).into_iter().next();
        let mut ends = self.spans(Role::Subject, 2);
        if ends.len() > 2 {
            ends.retain(|end| Some(end) != waypoint.as_ref());
        }
        ends.truncate(2);
        ends.sort_by_key(|end| end.start);
        if let [first, second] = &ends[..]
            && first.end <= second.start
        {
            let is_reversed =
                DIRECTION.predict(&self.sentence.direction_features(first.clone(), second.clone()))[1] > 0.5;
            if is_reversed {
                ends.reverse();
            }
            if let Some(waypoint) = waypoint.filter(|waypoint| !ends.contains(waypoint)) {
                ends.insert(1, waypoint);
            }
        }
        ends.iter().map(|end| self.end_with_holder(end)).collect()
    }

    /// With two ends, a holder is taken only where the index says whose it is.
    fn end_with_holder(&self, end: &Range<usize>) -> String {
        let joined = self.with_holder(end);
        if self.is_defined(&joined) == Some(true) { joined } else { self.name(end) }
    }
}

/// The names in a question that is little else.
pub(crate) fn bag(tokens: &[Token]) -> Vec<String> {
    tokens.iter().take(MAX_NAMES).map(Token::spelling).collect()
}
