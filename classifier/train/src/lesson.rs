//! An example as the models see it, with the right output of each.

use std::ops::Range;

use fastrand::Rng;
use quorum_classifier::model::network::TokenInput;
use quorum_classifier::model::{Features, Role, Sentence};
use quorum_classifier::{Intent, Presence};

use crate::examples::Example;
use crate::templates::{Fillers, Mark};

/// The share of questions that are read with no index, as `quorum classify` may read them.
const WITHOUT_INDEX: f32 = 0.35;

pub(crate) struct Lesson<'e> {
    example: &'e Example,
    sentence: Sentence<'e>,
    tokens: Vec<Range<usize>>,
    presence: Option<Vec<Presence>>,
}

impl<'e> Lesson<'e> {
    pub(crate) fn new(example: &'e Example, fillers: &Fillers, random: &mut Rng) -> Lesson<'e> {
        let sentence = Sentence::new(&example.text);
        let tokens: Vec<Range<usize>> = sentence.spans().collect();
        let has_index = random.f32() >= WITHOUT_INDEX;
        let presence =
            has_index.then(|| tokens.iter().map(|token| example.presence_at(token, fillers, random)).collect());
        Lesson { example, sentence, tokens, presence }
    }

    pub(crate) fn token_inputs(&self) -> Vec<TokenInput> {
        self.sentence.token_inputs(self.presence.as_deref())
    }

    pub(crate) fn intent_features(&self) -> Features {
        self.sentence.intent_features(self.presence.as_deref())
    }

    /// Its position in [`Intent::ALL`].
    pub(crate) fn intent(&self) -> usize {
        Intent::ALL.iter().position(|intent| *intent == self.example.intent).unwrap_or_default()
    }

    /// Each token's features and role. A question that only describes something has none.
    pub(crate) fn roles(&self) -> Vec<(Features, Role)> {
        if !self.example.intent.has_subjects() {
            return Vec::new();
        }
        let roles = self.tokens.iter().map(|token| self.example.role_at(token));
        self.sentence.role_features(self.example.intent, self.presence.as_deref()).into_iter().zip(roles).collect()
    }

    /// For a path, its features, and whether its end is named first.
    pub(crate) fn direction(&self) -> Option<(Features, bool)> {
        let from = self.marked(Mark::From)?;
        let to = self.marked(Mark::To)?;
        let is_reversed = to.start < from.start;
        let (first, second) = if is_reversed { (to, from) } else { (from, to) };
        Some((self.sentence.direction_features(first, second), is_reversed))
    }

    fn marked(&self, mark: Mark) -> Option<Range<usize>> {
        let is_marked = |token: &Range<usize>| self.example.mark_at(token) == Some(mark);
        let start = self.tokens.iter().position(is_marked)?;
        Some(start..start + self.tokens[start..].iter().take_while(|token| is_marked(token)).count())
    }
}
